//! Keeps the line counts of failing cases apart from those of the others, so that the tool can list the lines
//! that only failing cases ran.
//!
//! Copying the counts around each case would be slow, so that begins only with the first failure. Triage
//! then runs that case again, which shows what it had added.

use std::fs;

use forall_protocol::fuzz::JobFolder;
use forall_sensor::line_counts::Snapshot;

use crate::engine::execute::Execution;

/// The line counts of the failing cases that have run since the first one. They are missing from the
/// program's own counts until [`Self::restore`].
#[derive(Default)]
pub(super) struct FailureLines(Option<Counts>);

struct Counts {
    of_all: Snapshot,
    /// The counts of the latest failing case, which in the end is the shrunk one.
    of_latest: Snapshot,
}

impl FailureLines {
    /// Calls `run`, which runs one case of triage, and sets aside that case's counts if it fails.
    pub fn measure(&mut self, run: impl FnOnce() -> Execution) -> Execution {
        let before = Snapshot::take();
        let execution = run();
        if execution.fault().is_some() {
            let of_latest = Snapshot::take().minus(&before);
            let of_all = match &self.0 {
                Some(counts) => {
                    before.restore();
                    counts.of_all.plus(&of_latest)
                }
                None => {
                    before.minus(&of_latest).restore();
                    of_latest.clone()
                }
            };
            self.0 = Some(Counts { of_all, of_latest });
        }
        execution
    }

    /// Writes the counts of the passing cases and of the shrunk case to `folder`. The files only add to a
    /// report, so an error is ignored.
    pub fn write(&self, folder: &JobFolder) {
        let Some(Counts { of_latest, .. }) = &self.0 else { return };
        for (counts, path) in [
            (&Snapshot::take(), folder.passing_counts_file()),
            (of_latest, folder.failing_counts_file()),
        ] {
            if let Some(profile) = counts.to_profile() {
                let _ = fs::write(path, profile);
            }
        }
    }

    /// Adds the counts of the failing cases back to the program's.
    pub fn restore(self) {
        if let Some(Counts { of_all, .. }) = self.0 {
            Snapshot::take().plus(&of_all).restore();
        }
    }
}
