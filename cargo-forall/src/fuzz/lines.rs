//! Works out which lines of the user's code the fuzzed cases reached, from the counts of
//! `-Cinstrument-coverage`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use llvm_profparser::{CoverageMapping, merge_profiles};

use crate::discover::{HookKind, Source};
use crate::report::fuzzing::FileCoverage;

/// A position in a source file: its line, and its column in bytes, both from 1.
type Point = (usize, usize);
/// The regions of one file that the compiler counts, by their start and end, each with whether it
/// ran.
type Regions = BTreeMap<[Point; 2], bool>;

/// The line coverage of each of `sources`. Each test program in `programs` is paired with the
/// folder of its counts. A source file that none of them contains is left out.
pub fn coverage(
    sources: &[Source],
    programs: BTreeSet<(&Path, PathBuf)>,
) -> Result<Vec<FileCoverage>> {
    let mut files = HashMap::<PathBuf, Regions>::new();
    for (program, folder) in programs {
        let counts = Vec::from_iter(
            fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()),
        );
        if counts.is_empty() {
            continue;
        }
        let program = [program.to_owned()];
        let counts = merge_profiles(&counts)?;
        for (path, file) in CoverageMapping::new(&program, &counts, false)?.generate_report()?.files
        {
            let regions = files.entry(path.canonicalize().unwrap_or(path)).or_default();
            for (region, hits) in file.hits {
                *regions
                    .entry([
                        (region.line_start, region.column_start),
                        (region.line_end, region.column_end),
                    ])
                    .or_default() |= hits > 0;
            }
        }
    }
    Ok(sources
        .iter()
        .filter_map(|source| Some(file_coverage(source, files.get(&source.path)?)))
        .collect())
}

/// The coverage of one file. A line is reached if any statement that begins on it is, and a
/// statement is judged by its first region.
fn file_coverage(Source { name, text, found, .. }: &Source, regions: &Regions) -> FileCoverage {
    let point = |offset| (text.line_of(offset), offset - text.line(text.line_of(offset)).start + 1);
    let mut lines = BTreeMap::<usize, bool>::new();
    for hook in found.hooks.iter().filter(|hook| matches!(hook.kind, HookKind::Line)) {
        let [start, end] = [hook.range.start, hook.range.end].map(point);
        let around =
            regions.range(..[start, start]).next_back().filter(|(span, _)| span[1] > start);
        let within = regions.range([start, start]..).next().filter(|(span, _)| span[0] < end);
        if let Some((_, has_run)) =
            within.filter(|(span, _)| span[0] == start).or(around).or(within)
        {
            *lines.entry(start.0).or_default() |= has_run;
        }
    }
    let missed = lines.iter().filter(|(_, has_run)| !**has_run);
    let missed =
        missed.map(|(&line, _)| (line, text[text.line(line)].trim_end().to_owned())).collect();
    FileCoverage { name: name.clone(), lines: lines.len(), missed }
}
