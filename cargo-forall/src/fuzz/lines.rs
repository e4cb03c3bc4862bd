//! Works out which lines of the user's code the fuzzed cases reached, from the counts of
//! `-Cinstrument-coverage`.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::{fs, slice};

use anyhow::Result;
use llvm_profparser::CoverageMapping;
use llvm_profparser::instrumentation_profile::types::InstrumentationProfile;

use crate::discover::{HookKind, Source};
use crate::report::fuzzing::FileCoverage;

/// A position in a source file: its line, and its column in bytes, both from 1.
type Point = (usize, usize);
/// The regions of one file that the compiler counts, by their start and end, each with whether it
/// ran.
type Regions = BTreeMap<[Point; 2], bool>;

/// One line of a source file, with its number and its text.
pub struct SourceLine {
    pub file: String,
    pub line: usize,
    pub text: String,
}

/// Reads the line counts of one instrumented build.
pub struct LineReader<'a> {
    pub sources: &'a [Source],
    /// The shared libraries of the workspace, whose counts lie among those of the program that loaded them.
    pub libraries: &'a [PathBuf],
    /// The folder of the workspace, in which cargo runs the compiler.
    pub root: &'a Path,
    /// The user's flags for the compiler.
    pub rustflags: &'a [String],
}

impl LineReader<'_> {
    /// The line coverage of each source file. `counts` pairs a test program with a folder of its counts, and
    /// may name a program several times. A source file that no program contains is left out.
    pub fn coverage(&self, counts: &[(&PathBuf, PathBuf)]) -> Result<Vec<FileCoverage>> {
        let mut profiles = BTreeMap::<_, Vec<_>>::new();
        for (program, folder) in counts {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                profiles.entry(*program).or_default().push(entry.path());
            }
        }
        let files = self.regions(profiles)?;
        let coverage = |source: &Source| Some(file_coverage(source, files.get(&*source.path)?));
        Ok(self.sources.iter().filter_map(coverage).collect())
    }

    /// The lines that ran by the counts in the file `failing` and not by those in `passing`, which are both of
    /// `program`. Of consecutive such lines, only the first is returned.
    pub fn only_in(
        &self,
        program: &PathBuf,
        failing: PathBuf,
        passing: PathBuf,
    ) -> Result<Vec<SourceLine>> {
        let failing = self.regions([(program, vec![failing])].into())?;
        let passing = self.regions([(program, vec![passing])].into())?;
        let mut found = Vec::new();
        for source in self.sources {
            let [Some(failing), Some(passing)] =
                [&failing, &passing].map(|files| files.get(&*source.path))
            else {
                continue;
            };
            let passing = reached_lines(source, passing);
            let mut follows_one = false;
            for (line, has_run) in reached_lines(source, failing) {
                let is_only_failing = has_run && passing.get(&line) == Some(&false);
                if is_only_failing && !follows_one {
                    let text = source.text[source.text.line(line)].trim().to_owned();
                    found.push(SourceLine { file: source.name.clone(), line, text });
                }
                follows_one = is_only_failing;
            }
        }
        Ok(found)
    }

    /// The regions of each source file, by the files of counts that `profiles` has for each program.
    fn regions(
        &self,
        profiles: BTreeMap<&PathBuf, Vec<PathBuf>>,
    ) -> Result<HashMap<&Path, Regions>> {
        let mut files = HashMap::<&Path, Regions>::new();
        for (program, profiles) in profiles {
            let profile = total_counts(&profiles)?;
            let report = |object| {
                CoverageMapping::new(slice::from_ref(object), &profile, false)?.generate_report()
            };
            // A library that has no code of its own has no counts to read.
            let of_libraries = self.libraries.iter().filter_map(|library| report(library).ok());
            for (path, file) in
                of_libraries.chain([report(program)?]).flat_map(|report| report.files)
            {
                let Some(source) = self.source_at(&path) else { continue };
                let regions = files.entry(&source.path).or_default();
                for (region, hits) in file.hits {
                    let start = (region.line_start, region.column_start);
                    let end = (region.line_end, region.column_end);
                    *regions.entry([start, end]).or_default() |= hits > 0;
                }
            }
        }
        Ok(files)
    }

    /// The source file that the compiler has recorded under `path`, which `--remap-path-prefix` may have
    /// changed. It is `None` if that is no source file of the workspace.
    fn source_at(&self, path: &Path) -> Option<&Source> {
        let unmapped = self.remapped_prefixes().filter_map(|(from, to)| {
            let rest = path.strip_prefix(to).or(path.strip_prefix(self.root.join(to))).ok()?;
            Some(Path::new(from).join(rest))
        });
        let candidates = unmapped.chain([path.to_owned()]);
        let mut real = candidates.filter_map(|path| self.root.join(path).canonicalize().ok());
        real.find_map(|real| self.sources.iter().find(|source| source.path == real))
    }

    /// The real and the recorded prefix of each `--remap-path-prefix`, starting with the last, which wins.
    fn remapped_prefixes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.rustflags.iter().enumerate().rev().filter_map(|(index, flag)| {
            let value = match flag.strip_prefix("--remap-path-prefix")? {
                "" => self.rustflags.get(index + 1)?,
                joined => joined.strip_prefix('=')?,
            };
            value.rsplit_once('=')
        })
    }
}

/// The sum of the counts in `files`.
///
/// A function has a record for each crate that it is inlined in. `llvm_profparser::merge_profiles` would
/// keep only one of those from the first file.
fn total_counts(files: &[PathBuf]) -> Result<InstrumentationProfile> {
    let mut total = InstrumentationProfile::default();
    for file in files {
        total.merge(&llvm_profparser::parse(file)?);
    }
    Ok(total)
}

/// Each line of a file on which a statement begins, with whether it was reached. It is if any such statement
/// is, and a statement is judged by its first region.
fn reached_lines(Source { text, found, .. }: &Source, regions: &Regions) -> BTreeMap<usize, bool> {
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
    lines
}

fn file_coverage(source @ Source { name, text, .. }: &Source, regions: &Regions) -> FileCoverage {
    let lines = reached_lines(source, regions);
    let missed = lines.iter().filter(|(_, has_run)| !**has_run);
    let missed =
        missed.map(|(&line, _)| (line, text[text.line(line)].trim_end().to_owned())).collect();
    FileCoverage { name: name.clone(), lines: lines.len(), missed }
}
