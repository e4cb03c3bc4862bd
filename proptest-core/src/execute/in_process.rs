//! Runs the cases of a body on this thread.

use std::rc::Rc;
use std::time::Instant;

use super::memo::Memo;
use super::{Detail, Execution, Executor, Purpose, Request};
use crate::case::{Case, Current, Description, Gate, Inspection, Verdict};
use crate::panics::{self, Panics};
use crate::random::{CaseSeed, Literal};
use crate::report::Origin;
use crate::source::{Cause, DeadFilter, End};

pub(crate) struct InProcess<'a> {
    pub(super) case: Rc<Case>,
    body: &'a mut dyn FnMut(&Case),
    memo: Memo,
    _current: Current,
}

impl<'a> InProcess<'a> {
    pub fn new(body: &'a mut dyn FnMut(&Case), literals: &'static [Literal]) -> Self {
        panics::install();
        let case = Rc::new(Case::new(literals));
        Self { _current: Current::set(&case), case, body, memo: Memo::default() }
    }

    fn call(&mut self) -> Execution {
        let case = &*self.case;
        case.signals.borrow_mut().0.iter_mut().for_each(|signal| signal.begin());
        conclude(case, panics::watch(|| (self.body)(case)))
    }
}

impl Executor for InProcess<'_> {
    fn run(&mut self, Request { input, keep, purpose, example, detail }: Request) -> Execution {
        panics::install();
        self.case.source.borrow_mut().start(input, keep);
        self.case.example.set(example);
        let is_new = matches!(purpose, Purpose::Search(Origin::Generated(_) | Origin::Example(_)));
        self.case.is_suspect.set(!is_new);
        let gate: Option<Gate> = match &purpose {
            Purpose::Probe => Some(Box::new(|_| Some(Verdict::Skipped))),
            Purpose::Shrink(bar, _) => Some(self.memo.gate(bar.clone())),
            _ => None,
        };
        let start = (!matches!(detail, Detail::Bare)).then(Instant::now);
        self.case.inspect(Inspection {
            description: start.map(|_| Description::default()),
            printing: if let Detail::Printed(heading) = detail { Some((heading, 0)) } else { None },
            gate,
            ..Inspection::default()
        });
        let mut execution = panics::with_backtraces(purpose.is_shown(), || self.call());
        execution.description.seconds.1 = start.map_or(0.0, |it| it.elapsed().as_secs_f64());
        if let Purpose::Shrink(..) = purpose {
            self.memo.remember(&self.case.source.borrow(), &execution.verdict);
        }
        self.case.example.set(None);
        self.case.is_suspect.set(false);
        execution
    }

    fn sample(&mut self, seed: CaseSeed) -> Option<Box<Execution>> {
        let (case, body) = (&*self.case, &mut *self.body);
        case.source.borrow_mut().start_random(seed);
        if case.is_eventful.get() {
            return Some(Box::new(self.call()));
        }
        match panics::watch(|| body(case)) {
            None if !case.is_eventful.get() => None,
            panics => Some(Box::new(conclude(case, panics))),
        }
    }

    fn dead_filter(&self) -> Option<DeadFilter> {
        self.case.source.borrow().dead_filter()
    }
}

/// Ends the running case, and gives all that is known of it.
pub(super) fn conclude(case: &Case, panics: Option<Box<Panics>>) -> Execution {
    let (mut verdict, marks, Inspection { description, cut_by, has_arguments, .. }) =
        case.conclude(*panics.unwrap_or_default());
    let mut feedback = Vec::new();
    case.signals.borrow_mut().0.iter_mut().for_each(|signal| signal.end(&mut feedback));
    let mut source = case.source.borrow_mut();
    let has_failed = matches!(verdict, Verdict::Failed(_));
    let wants_values = description.is_some() || has_failed;
    let values = if wants_values { source.values().to_vec() } else { Vec::new() };
    let (recording, trail) = source.finish();
    let is_misuse = matches!(&verdict, Verdict::Rejected(it) if it.cause() == Cause::Misuse);
    if trail.end == End::Pruned && !has_failed && !is_misuse {
        verdict = Verdict::Skipped;
    }
    let (recording, description) = (Rc::new(recording), description.unwrap_or_default());
    Execution {
        verdict,
        values,
        recording,
        description,
        marks,
        feedback,
        trail,
        cut_by,
        has_arguments,
    }
}
