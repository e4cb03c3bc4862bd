//! Saves the failures of one `forall!` block to its test's regression file.

use std::path::Path;

use forall_protocol::regressions::{Entry, Marks, RegressionFile, SavedCase};

use super::Choices;

/// Where the failures of one outermost `forall!` block or `#[property]` are saved.
#[derive(Clone)]
pub(crate) struct Store {
    /// The regression file, which all blocks of the test share.
    pub file: RegressionFile,
    /// The number of the block within its test, from 1.
    pub block: u64,
}

/// The choices and marks that this run has added to a regression file for one failure, if any. A failure is
/// saved as soon as it is found, and that line is replaced once the failure has been shrunk.
#[derive(Default)]
pub(crate) struct Added(Option<(String, Marks)>);

impl Store {
    /// The store of the numbered `block` of the test `name`, in the package at `root`.
    pub fn new(root: &Path, name: &str, block: u64) -> Self {
        Self { file: RegressionFile::new(root, name), block }
    }

    /// Replaces the line of `case` with one that has these `choices`, `comment` and `marks`.
    pub fn rewrite(
        &self,
        case: &SavedCase,
        choices: &str,
        comment: &str,
        marks: Marks,
    ) -> Result<(), String> {
        self.file.rewrite(case.entry(), Entry { block: self.block, choices }, comment, marks)
    }

    /// Saves a case, replacing the line that `added` remembers, and updates `added`. A line that was
    /// in the file before this run is never replaced, though its marks may change. The error is a message for the user.
    pub fn save(
        &self,
        added: &mut Added,
        choices: &Choices,
        comment: &str,
        marks: Marks,
    ) -> Result<(), String> {
        let text = choices.text();
        if matches!(&added.0, Some((old_text, old_marks)) if *old_text == text && *old_marks == marks)
        {
            return Ok(());
        }
        // A case that is too large to be read back is refused here.
        Choices::parse(&text)?;
        let entry = |choices| Entry { block: self.block, choices };
        let replaced = added.0.as_ref().map(|(old_text, _)| entry(old_text));
        let is_new = self.file.add(entry(&text), comment, marks, replaced)?;
        added.0 = is_new.then_some((text, marks));
        Ok(())
    }
}
