//! Parses the benchmark's command line.

use std::str::FromStr;

use crate::Result;
use crate::library::{self, Library};

pub const USAGE: &str = "\
usage: forall-bench TABLE [OPTION VALUE]...

tables:
  shrinking   runs that end on the minimum, and their evaluations
  scale       time and memory to shrink a huge list
  large       large failures and other jobs on the proptest layer, beside proptest
  features    how the time of each feature grows at ten times the size
  commands    the same for `write`, `cargo test`, `fuzz` and `mutate`
  bugs        seeds that find real bugs
  speed       CPU time for each generated element, in the profile of this build
  build       CPU time to build a crate of one test from nothing
  guided      seeds that find bugs behind magic values, checksums and protocols, beside libFuzzer
  guided-real seconds for `cargo forall fuzz` to find the real bugs
  guided-cost time for each guided case, beside a blind one
  mutation    CPU time for each mutant beside cargo-mutants, and whether the verdicts agree
  hunting     survivors that a minute of hunting kills, beside a minute of more cases
  reuse       CPU time of a second run of the mutants, and its verdicts beside a fresh one
  edits       verdicts on mutants, beside `cargo test` on the same edits
  crates      whether `mutate` and `fuzz` finish on published crates, with no extra flag
  weaving     CPU time of a tight loop with mutants woven in, and none on
  one-line    how the time and memory of `mutate` grow with a table on one line

options:
  --libraries A,B   of forall, proptest, forall-proptest, quickcheck, forall-quickcheck, hegel, chaos
                    (default: all that are built in)
  --seeds N         runs for each figure (shrinking 100, scale 3, bugs 30, speed 9, build 1,
                    features and large 3, others 5)
  --filter TEXT     only the rows whose name contains TEXT
  --sample N        how many mutants of each crate are compared (mutation 80, edits 40, crates 30)
  --seed N          which sample of edits (default 1)
  --seconds N       when to give up on a run at scale (default 20)";

pub struct Options {
    pub libraries: Vec<&'static Library>,
    pub seeds: Option<u64>,
    pub seconds: u64,
    pub sample: Option<u64>,
    pub seed: u64,
    filter: String,
}

impl Options {
    pub fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Self> {
        let mut options = Self {
            libraries: library::ALL.iter().collect(),
            seeds: None,
            seconds: 20,
            sample: None,
            seed: 1,
            filter: String::new(),
        };
        while let Some(option) = arguments.next() {
            match (option.as_str(), arguments.next()) {
                ("--libraries", Some(names)) => {
                    options.libraries = names.split(',').map(named).collect::<Result<_>>()?;
                }
                ("--seeds", Some(count)) => options.seeds = Some(positive(&option, &count)?),
                ("--seconds", Some(count)) => options.seconds = positive(&option, &count)?,
                ("--sample", Some(count)) => options.sample = Some(positive(&option, &count)?),
                ("--seed", Some(seed)) => options.seed = positive(&option, &seed)?,
                ("--filter", Some(text)) => options.filter = text,
                _ => return Err(format!("`{option}` is unknown or has no value\n\n{USAGE}").into()),
            }
        }
        Ok(options)
    }

    /// Returns true if `--filter` selects the row with this name.
    pub fn wants(&self, row: &str) -> bool {
        row.contains(&self.filter)
    }

    /// Returns the names of the libraries that `--libraries` selects.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.libraries.iter().map(|library| library.name)
    }
}

fn named(name: &str) -> Result<&'static Library> {
    let library = library::ALL.iter().find(|library| library.name == name);
    Ok(library.ok_or(format!("no library `{name}` is built in; is its feature off?"))?)
}

fn positive(option: &str, text: &str) -> Result<u64> {
    let number = u64::from_str(text).ok().filter(|&number| number > 0);
    Ok(number.ok_or(format!("`{option}` takes a positive whole number, not `{text}`"))?)
}
