//! Runs the cases of a body on this thread.

use std::rc::Rc;
use std::time::Instant;

use super::memo::Memo;
use super::{Detail, Execution, Executor, Purpose, Repeats, Request, Sample};
use crate::engine::case::{Case, Current, Depth, Description, Feedback, Gate, Inspection, Verdict};
use crate::generate::{CaseSeed, Dictionary, Literal};
use crate::panics::{self, Panics};
use crate::report::{Origin, Way};
use crate::source::{Cause, DeadEnd, End};

pub(crate) struct InProcess<'a> {
    pub case: Rc<Case>,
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

    pub fn use_dictionary(&mut self, dictionary: &'static Dictionary) {
        self.case.source.borrow_mut().use_dictionary(dictionary);
    }

    fn call(&mut self, depth: Depth) -> Execution {
        let case = &*self.case;
        case.tell_signals(&mut |signal| signal.begin(depth));
        conclude(case, panics::watch(|| (self.body)(case)))
    }

    /// A body that draws can be known for a repeat only when it has run. A race is never one.
    fn remember(&self, Execution { verdict, marks, .. }: &mut Execution) {
        let has_passed = matches!(verdict, Verdict::Passed) && !marks.is_race();
        if has_passed && !self.case.source.borrow_mut().remember() && self.case.skips_repeats.get()
        {
            *verdict = Verdict::Skipped;
        }
    }
}

impl Executor for InProcess<'_> {
    fn run(
        &mut self,
        Request { input, keep, purpose, example, detail, depth, repeats }: Request,
    ) -> Execution {
        panics::install();
        self.case.source.borrow_mut().start(input, keep);
        self.case.example.set(example);
        self.case.skips_repeats.set(matches!(repeats, Repeats::Skip));
        let is_new = matches!(purpose, Purpose::Search(Origin::Generated(_) | Origin::Example(_)));
        self.case.is_suspect.set(!is_new);
        let gate: Option<Gate> = match &purpose {
            Purpose::Probe => Some(Box::new(|_| Some(Verdict::Skipped))),
            Purpose::Shrink(bar, _) => Some(self.memo.gate(bar.clone(), example)),
            _ => None,
        };
        let start = (!matches!(detail, Detail::Bare)).then(Instant::now);
        self.case.inspect(Inspection {
            description: start.map(|_| Description::default()),
            printing: if let Detail::Printed(heading) = detail { Some((heading, 0)) } else { None },
            gate,
            is_shown: purpose.is_shown(),
            ..Inspection::default()
        });
        let mut execution = panics::with_backtraces(purpose.is_shown(), || self.call(depth));
        execution.description.seconds.1 = start.map_or(0.0, |it| it.elapsed().as_secs_f64());
        match purpose {
            Purpose::Shrink(..) => {
                self.memo.remember(&self.case.source.borrow(), example, &execution.verdict)
            }
            Purpose::Search(Origin::Generated(way)) if way != Way::Guided => {
                self.remember(&mut execution)
            }
            _ => {}
        }
        self.case.example.set(None);
        self.case.is_suspect.set(false);
        execution
    }

    fn sample(&mut self, seed: CaseSeed, repeats: Repeats) -> Sample {
        let case = &*self.case;
        let body = &mut *self.body;
        let skips_repeats = matches!(repeats, Repeats::Skip);
        case.source.borrow_mut().start_random(seed);
        case.skips_repeats.set(skips_repeats);
        let mut execution = if case.is_eventful.get() {
            self.call(Depth::Edges)
        } else {
            match panics::watch(|| body(case)) {
                None if !case.is_eventful.get() => {
                    if !skips_repeats || case.source.borrow_mut().remember() {
                        return Sample::Passed;
                    }
                    return Sample::Repeat { has_run: !case.was_spared.take() };
                }
                panics => conclude(case, panics),
            }
        };
        self.remember(&mut execution);
        execution.into()
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.case.source.borrow().dead_ends.worst()
    }
}

/// Ends the running case, and gives all that is known of it.
pub(super) fn conclude(case: &Case, panics: Option<Box<Panics>>) -> Execution {
    let mut feedback = Feedback::default();
    case.tell_signals(&mut |signal| signal.end(&mut feedback));
    let (mut verdict, marks, Inspection { description, cut_by, has_arguments, .. }) =
        case.conclude(panics.map(|it| *it).unwrap_or_default());
    let mut source = case.source.borrow_mut();
    let has_failed = matches!(verdict, Verdict::Failed(_));
    let wants_values =
        description.is_some() || has_failed || feedback.is_traced() && !source.is_recording();
    let values = if wants_values { source.values().to_vec() } else { Vec::new() };
    let (recording, trail) = source.finish();
    let is_misuse = matches!(&verdict, Verdict::Rejected(it) if it.cause() == Cause::Misuse);
    if trail.end == End::Pruned && !has_failed && !is_misuse {
        verdict = Verdict::Skipped;
    }
    let recording = Rc::new(recording);
    let description = description.unwrap_or_default();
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
