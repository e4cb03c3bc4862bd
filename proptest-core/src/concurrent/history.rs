//! What the calls of a program gave, and when.

use std::fmt::{self, Debug, Display};
use std::ops::Range;

use crate::panics::Panic;

pub(super) const THREADS: [&str; 8] = [
    "thread 1", "thread 2", "thread 3", "thread 4", "thread 5", "thread 6", "thread 7", "thread 8",
];

pub(super) struct Event<'a, C, O> {
    pub call: &'a C,
    /// There is none if it never returned.
    pub result: Option<Result<O, Panic>>,
    /// On a clock that ticks before and after each call of any thread.
    pub time: Range<usize>,
}

/// The events of the prefix, of each thread, and of the suffix. A lane ends at a panic.
pub(super) struct History<'a, C, O>(pub Vec<Vec<Event<'a, C, O>>>);

impl<C, O> History<'_, C, O> {
    /// Whether any call began while another was under way, which is when two ticks of one are not adjacent.
    pub fn has_overlap(&self) -> bool {
        self.0.iter().flatten().any(|event| event.time.len() > 1)
    }

    /// The first, since others may follow from a lock that it poisoned.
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
