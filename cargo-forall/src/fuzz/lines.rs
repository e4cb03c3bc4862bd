//! The lines of the subject that no case reached, from the compiler's own counts.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use llvm_profparser::{CoverageMapping, merge_profiles};

use crate::discover::{HookKind, Source};
use crate::report::fuzzing::FileCoverage;

/// A line and a column in bytes, both from 1.
type Point = (usize, usize);
/// For the start and end of each stretch of code that the compiler counts, whether it ran.
type Regions = BTreeMap<[Point; 2], bool>;

/// Each of the `programs` comes with the folder of its counts. Code that none of them has is left out.
pub fn reach(
    sources: &[Source],
    programs: BTreeSet<(&Path, PathBuf)>,
) -> Result<Vec<FileCoverage>> {
    let mut files = HashMap::<PathBuf, Regions>::new();
    for (program, folder) in programs {
        let counts = Vec::from_iter(
            fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()),
        );
        if counts.is_empty() {
            continue;
        }
        let program = [program.to_owned()];
        let counts = merge_profiles(&counts)?;
        for (path, file) in CoverageMapping::new(&program, &counts, false)?.generate_report()?.files
        {
            let regions = files.entry(path.canonicalize().unwrap_or(path)).or_default();
            for (it, hits) in file.hits {
                *regions
                    .entry([(it.line_start, it.column_start), (it.line_end, it.column_end)])
                    .or_default() |= hits > 0;
            }
        }
    }
    Ok(sources
        .iter()
        .filter_map(|source| Some(reach_in(source, files.get(&source.path)?)))
        .collect())
}

/// A line is reached if any statement that begins on it is. A statement is judged by its first region.
fn reach_in(Source { name, text, found, .. }: &Source, regions: &Regions) -> FileCoverage {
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
