//! A request to run one case, and its result. Both can cross to another process.

use std::rc::Rc;

use super::fault::{Fault, Stop};
use super::watch::{Description, Halt};
use crate::choice::{Input, Recording};
use crate::shrink::Bar;

#[derive(Clone)]
pub(super) struct Job {
    pub input: Input,
    /// The index of the `#[example]` to bind.
    pub example: Option<usize>,
    pub detail: Detail,
    pub halt: Halt,
    /// The body runs only on new choices that beat this.
    pub bar: Option<Bar>,
    /// If there is one, the case is printed under it before it runs.
    pub heading: Option<String>,
}

/// How much is kept of a case. Each level adds to the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    Values,
    Recording,
    Description,
    Backtrace,
}

impl Job {
    pub fn new(input: Input, detail: Detail) -> Self {
        Self { input, example: None, detail, halt: Halt::Never, bar: None, heading: None }
    }
}

pub(super) struct Run {
    pub result: Result<(), Stop>,
    /// The results of the choices, unless the case passed and is of no further use.
    pub values: Vec<i128>,
    pub recording: Rc<Recording>,
    pub description: Description,
}

impl Run {
    /// A run of which nothing else is known.
    pub fn new(result: Result<(), Stop>) -> Self {
        let (values, recording, description) = Default::default();
        Self { result, values, recording, description }
    }

    pub fn fault(&self) -> Option<&Fault> {
        match &self.result {
            Err(Stop::Failed(fault)) => Some(fault),
            _ => None,
        }
    }
}
