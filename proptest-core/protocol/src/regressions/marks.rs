//! The marks that may end the comment of a saved case, as in `n = 7  # crash`. They tell a later run how
//! to treat the case. A line without marks is an ordinary failure that has been shrunk.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use crate::{duration, wire};

/// The text before each mark.
const SEPARATOR: &str = "  # ";

/// What a later run needs to know about a saved case, besides its choices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// How the case ended its process, or `None` if it only panicked.
    pub process_failure: Option<ProcessFailure>,
    /// True if the case was saved before it was shrunk, so that a later run is to shrink it.
    pub is_unshrunk: bool,
}

wire! { struct Marks { process_failure, is_unshrunk } }

/// A failure that a test's own process would not survive, so that its case must be replayed in a child.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProcessFailure {
    /// The case killed its process, or called `exit`.
    Crash,
    /// The case was still running after this long.
    Hang(Duration),
}

wire! { enum ProcessFailure { Crash, Hang(limit) } }

impl Marks {
    /// Splits the text after a line's first `#` into the values and the marks.
    pub(super) fn split_off(mut comment: &str) -> (&str, Self) {
        let mut marks = Self::default();
        while let Some((values, mark)) = comment.rsplit_once('#') {
            let limit = mark.trim().strip_prefix("hang ").and_then(duration::parse);
            match (mark.trim(), limit) {
                ("crash", _) => marks.process_failure = Some(ProcessFailure::Crash),
                ("unshrunk", _) => marks.is_unshrunk = true,
                (_, Some(limit)) => marks.process_failure = Some(ProcessFailure::Hang(limit)),
                _ => break,
            }
            comment = values;
        }
        (comment.trim(), marks)
    }

    /// The marks of a case that has these marks in its file, and is now saved again with the `new` ones.
    /// A case that has crashed once may do so again, and one that has been shrunk stays so.
    pub(super) fn updated(self, new: Self) -> Self {
        Self {
            process_failure: new.process_failure.or(self.process_failure),
            is_unshrunk: self.is_unshrunk && new.is_unshrunk,
        }
    }
}

impl Display for Marks {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.process_failure {
            Some(ProcessFailure::Crash) => write!(f, "{SEPARATOR}crash")?,
            Some(ProcessFailure::Hang(limit)) => write!(f, "{SEPARATOR}hang {limit:?}")?,
            None => {}
        }
        if self.is_unshrunk { write!(f, "{SEPARATOR}unshrunk") } else { Ok(()) }
    }
}

#[test]
fn marks_are_read_back_whatever_the_values_are() {
    use proptest_core::prelude::*;

    let hang = (1..100_000_000_000u64)
        .prop_map(|nanos| Some(ProcessFailure::Hang(Duration::from_nanos(nanos))));
    let process_failures = one_of![Just(None), Just(Some(ProcessFailure::Crash)), hang];
    let texts = one_of![any::<String>(), Just("a  # crash".to_owned())];
    let report = Runner::new().seed(1).check(
        (texts, process_failures, any()),
        |(text, process_failure, is_unshrunk)| {
            let values = format!("text = {text:?}");
            let marks = Marks { process_failure, is_unshrunk };
            assert_eq!(Marks::split_off(&format!("{values}{marks}")), (&*values, marks));
        },
    );
    report.assert_passed();
}
