//! Names the file of a sample, for the search that reads it and for the case that it is given to.

use std::path::PathBuf;

/// One file of a `#[samples]`, and the argument that takes it.
#[derive(Clone)]
pub(crate) struct SampleFile {
    pub argument: &'static str,
    /// What reports call the file.
    pub name: String,
    pub path: PathBuf,
}

impl SampleFile {
    /// The message for a sample that its argument cannot take, because of `problem`.
    pub fn refusal(&self, problem: &str) -> String {
        format!("the sample {} cannot be `{}`, as {problem}.", self.name, self.argument)
    }
}
