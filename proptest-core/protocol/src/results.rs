//! The file in which properties tell `cargo forall mutate` how they ended.
//!
//! The tool names the file in [`RESULTS`](crate::variables::internal::RESULTS). Each property
//! appends one line with tabs between its fields. The first field is the version, 1. The second is
//! `ran` or `falsified`. After `falsified` come the time of the failure, and then one field for each
//! line of the counterexample.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// How one run of a property ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PropertyResult {
    /// The property ran, and has no counterexample that fails its test.
    Ran,
    /// The property found a counterexample that fails its test.
    Falsified {
        /// When the counterexample was found, in words such as "after 32 cases".
        found: String,
        /// The values of the counterexample, as lines of `name = value`.
        bindings: String,
    },
}

impl PropertyResult {
    /// Appends this result to the results file at `path`.
    pub fn append_to(&self, path: &Path) -> io::Result<()> {
        File::options().create(true).append(true).open(path)?.write_all(self.line().as_bytes())
    }

    /// Reads the results in the text of a results file. Lines of other versions are skipped.
    pub fn parse_all(text: &str) -> impl Iterator<Item = Self> {
        text.lines().filter_map(|line| line.strip_prefix("1\t")).map(|fields| {
            match fields.strip_prefix("falsified\t").and_then(|rest| rest.split_once('\t')) {
                Some((found, bindings)) => {
                    Self::Falsified { found: found.into(), bindings: bindings.replace('\t', "\n") }
                }
                None => Self::Ran,
            }
        })
    }

    fn line(&self) -> String {
        match self {
            Self::Ran => "1\tran\n".to_owned(),
            Self::Falsified { found, bindings } => {
                let fields = bindings.replace('\t', " ").replace('\n', "\t");
                format!("1\tfalsified\t{found}\t{fields}\n")
            }
        }
    }
}

#[test]
fn results_read_back_and_other_versions_are_skipped() {
    let falsified = PropertyResult::Falsified {
        found: "after 2 cases".into(),
        bindings: "a = 1\nb = 2".into(),
    };
    let text = [falsified.line(), "2\tunknown\n".into(), PropertyResult::Ran.line()].concat();
    assert_eq!(Vec::from_iter(PropertyResult::parse_all(&text)), [falsified, PropertyResult::Ran]);
}
