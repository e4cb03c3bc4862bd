//! The history of one concurrent execution: what each call returned, and when it began and ended.

use std::fmt::{self, Debug, Display};
use std::ops::Range;

use crate::panics::Panic;

/// The names of the threads in reports. A model may have at most this many.
pub(super) const THREADS: [&str; 8] = [
    "thread 1", "thread 2", "thread 3", "thread 4", "thread 5", "thread 6", "thread 7", "thread 8",
];

/// One call that was made on the system under test.
pub(super) struct Event<'a, C, O> {
    pub call: &'a C,
    /// What the call returned or the panic that ended it, or `None` if it never returned.
    pub result: Option<Result<O, Panic>>,
    /// When the call began and ended, on a logical clock that ticks before and after each call of
    /// any thread.
    pub time: Range<usize>,
}

/// The events of each *lane*: first the prefix, then each thread, and last the suffix. A lane ends
/// early at a panic.
pub(super) struct History<'a, C, O>(pub Vec<Vec<Event<'a, C, O>>>);

impl<C, O> History<'_, C, O> {
    /// Whether any call began while another was in progress. The start and end of such a call are
    /// not adjacent ticks.
    pub fn has_overlap(&self) -> bool {
        self.0.iter().flatten().any(|event| event.time.len() > 1)
    }

    /// The earliest panic of any call. Later ones may only be due to a lock that it poisoned.
    pub fn panic(&self) -> Option<&Panic> {
        let failed = self.0.iter().flatten().filter(|event| matches!(event.result, Some(Err(_))));
        failed.min_by_key(|event| event.time.end)?.result.as_ref()?.as_ref().err()
    }
}

impl<C: Debug, O: Debug> Display for History<'_, C, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = ["prefix"].iter().chain(&THREADS[..self.0.len() - 2]).chain(&["suffix"]);
        f.write_str("                time  call")?;
        for (name, events) in names.zip(&self.0) {
            for (nth, Event { call, result, time }) in events.iter().enumerate() {
                let end = result.as_ref().map_or(String::new(), |_| time.end.to_string());
                let name = if nth == 0 { name } else { "" };
                let time = format!("{}-{end}", time.start);
                write!(f, "\n    {name:<8}  {time:>6}  {call:?} ")?;
                match result {
                    Some(Ok(output)) => write!(f, "-> {output:?}")?,
                    Some(Err(_)) => f.write_str("panicked")?,
                    None => f.write_str("did not return")?,
                }
            }
        }
        Ok(())
    }
}
