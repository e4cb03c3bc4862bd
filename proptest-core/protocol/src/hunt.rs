//! What `cargo forall mutate --hunt` asks of a test.
//!
//! A hunt first fuzzes the real code, which leaves a corpus for each property. It then runs the tests
//! of the ordinary mutation build with a [`Step`] in [`HUNT`](crate::variables::internal::HUNT). Cases
//! that kill a mutant are saved as regression files under a *findings* folder, apart from the user's.

use std::time::Duration;

use crate::wire;

/// One run of a test during a hunt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Run each property's corpus, edits of it, and then its usual cases. Save a failure in the findings.
    Search,
    /// Like `Search`, but run the cases in a child process, each with this time limit. This saves the
    /// case on which a mutant crashes or hangs.
    SearchIsolated(Duration),
    /// With no mutant on, rewrite the comments of the findings to show the values that the real code
    /// generates. Then go on as for `Verify`.
    Describe,
    /// Run the test as usual, but also replay the findings, as if the user had saved them.
    Verify,
}

wire!(
    enum Step {
        Search,
        SearchIsolated(timeout),
        Describe,
        Verify,
    }
);
