//! A request to run one case, and its result. Both can cross to another process.

use std::rc::Rc;

use super::fault::{Fault, Stop};
use super::marks::Marks;
use super::watch::{Description, Halt};
use crate::choice::{Input, Recording, Trail};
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
    /// Whether it is described at any level of detail. Recording it would change what a seed gives.
    pub is_observed: bool,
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
        let (example, halt, bar, heading, is_observed) = Default::default();
        Self { input, example, detail, halt, bar, heading, is_observed }
    }
}

pub(super) struct Run {
    pub result: Result<(), Stop>,
    /// The results of the choices, unless the case passed and is of no further use.
    pub values: Vec<i128>,
    pub recording: Rc<Recording>,
    pub description: Description,
    pub marks: Marks,
    /// Of a walk, with the name of the draw that cut it.
    pub trail: Trail,
    pub cut_by: Option<String>,
}

impl Run {
    /// A run of which nothing else is known.
    pub fn new(result: Result<(), Stop>) -> Self {
        let (values, recording, description, marks, trail, cut_by) = Default::default();
        Self { result, values, recording, description, marks, trail, cut_by }
    }

    pub fn fault(&self) -> Option<&Fault> {
        match &self.result {
            Err(Stop::Failed(fault)) => Some(fault),
            _ => None,
        }
    }
}
