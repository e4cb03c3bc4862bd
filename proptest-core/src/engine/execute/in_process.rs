//! The executor that runs a property's cases on the current thread.

use std::rc::Rc;

use super::shrink_cache::ShrinkCache;
use super::{Detail, Execution, Executor, Purpose, RandomOutcome, Request};
use crate::engine::case::{
    CaseContext, Current, Description, Feedback, Inspection, PreBodyCheck, Printer, Repeats,
    Status, TraceDepth,
};
use crate::generate::{CaseSeed, Dictionary, Literal};
use crate::panics::{self, Panics};
use crate::platform::Instant;
use crate::report::{Origin, SearchMethod};
use crate::source::{Cause, DeadEnd, PathEnd};

/// Runs cases by calling the property directly and catching its panics. While this value lives, its
/// context is the current one of the thread.
pub(crate) struct InProcess<'a> {
    pub case: Rc<CaseContext>,
    /// Draws the arguments and runs the body, once for each call.
    body: &'a mut dyn FnMut(&CaseContext),
    shrink_cache: ShrinkCache,
    _current: Current,
}

impl<'a> InProcess<'a> {
    /// Makes an executor for `body`. The `literals` in its source are tried among the random values.
    pub fn new(body: &'a mut dyn FnMut(&CaseContext), literals: &'static [Literal]) -> Self {
        panics::install();
        let case = Rc::new(CaseContext::new(literals));
        Self { _current: Current::set(&case), case, body, shrink_cache: ShrinkCache::default() }
    }

    /// Makes random generation also try the constants in `dictionary`.
    pub fn use_dictionary(&mut self, dictionary: &'static Dictionary) {
        self.case.source.borrow_mut().use_dictionary(dictionary);
    }

    fn call(&mut self, depth: TraceDepth) -> Execution {
        let case = &*self.case;
        case.for_each_signal(|signal| signal.begin(depth));
        conclude(case, panics::watch(|| (self.body)(case)))
    }

    /// Remembers a passing case, and turns its status to skipped if it repeats an earlier one. This
    /// catches the repeats of a body that draws, which the pre-body check cannot see. A case with real
    /// threads is never a repeat, since the same choices may interleave differently.
    fn remember_pass(&self, execution: &mut Execution, repeats: Repeats) {
        if matches!(execution.status, Status::Passed) && !execution.annotations.is_race() {
            let is_new = self.case.source.borrow_mut().remember();
            if !is_new && repeats == Repeats::Skip {
                execution.status = Status::Skipped;
            }
        }
    }
}

impl Executor for InProcess<'_> {
    fn run(&mut self, request: Request) -> Execution {
        let Request { input, keep, purpose, example, detail, depth, repeats } = request;
        panics::install();
        self.case.source.borrow_mut().start(input, keep);
        let is_new = matches!(purpose, Purpose::Search(Origin::Generated(_) | Origin::Example(_)));
        let pre_body_check: Option<PreBodyCheck> = match &purpose {
            Purpose::Probe => Some(Box::new(|_| Some(Status::Skipped))),
            Purpose::Shrink(bound, ..) => Some(self.shrink_cache.check(bound.clone(), example)),
            _ => None,
        };
        let start = (!matches!(detail, Detail::Bare)).then(Instant::now);
        self.case.begin_inspected(Inspection {
            example,
            repeats,
            is_likely_to_fail: !is_new,
            description: start.map(|_| Description::default()),
            pre_body_check,
            is_shown: purpose.is_shown(),
            printer: match detail {
                Detail::Printed(heading) => Some(Printer::new(heading)),
                Detail::Bare | Detail::Described => None,
            },
            ..Inspection::default()
        });
        let mut execution = panics::with_backtraces(purpose.is_shown(), || self.call(depth));
        execution.description.total_seconds =
            start.map_or(0.0, |start| start.elapsed().as_secs_f64());
        match purpose {
            Purpose::Shrink(..) => {
                self.shrink_cache.insert(&self.case.source.borrow(), example, &execution.status);
            }
            Purpose::Search(Origin::Generated(method)) if method != SearchMethod::Guided => {
                self.remember_pass(&mut execution, repeats);
            }
            _ => {}
        }
        execution
    }

    fn run_random(&mut self, seed: CaseSeed, repeats: Repeats) -> RandomOutcome {
        let case = &*self.case;
        let body = &mut *self.body;
        case.source.borrow_mut().start_random(seed);
        case.begin_sampled(repeats);
        let mut execution = if case.needs_full_result.get() {
            self.call(TraceDepth::Edges)
        } else {
            match panics::watch(|| body(case)) {
                None if !case.needs_full_result.get() => {
                    if matches!(repeats, Repeats::Run) || case.source.borrow_mut().remember() {
                        return RandomOutcome::Passed;
                    }
                    return RandomOutcome::Repeat { has_run: !case.has_skipped_repeat() };
                }
                panics => conclude(case, panics),
            }
        };
        self.remember_pass(&mut execution, repeats);
        execution.into()
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.case.source.borrow().dead_ends.worst()
    }
}

/// Ends the running case, and collects everything that is known about it.
pub(super) fn conclude(case: &CaseContext, panics: Option<Box<Panics>>) -> Execution {
    let mut feedback = Feedback::default();
    case.for_each_signal(|signal| signal.end(&mut feedback));
    let (mut status, mut annotations, inspection) =
        case.conclude(panics.map(|panics| *panics).unwrap_or_default());
    let Inspection { description, cut_by, can_probe_arguments, .. } = inspection;
    let mut source = case.source.borrow_mut();
    annotations.has_refused_larger = std::mem::take(&mut source.has_refused_larger);
    let has_failed = matches!(status, Status::Failed(_));
    let wants_values =
        description.is_some() || has_failed || feedback.is_traced() && !source.is_recording();
    let values = if wants_values { source.values().to_vec() } else { Vec::new() };
    let (recording, choice_path) = source.finish();
    let is_misuse = matches!(&status, Status::Rejected(reject) if reject.cause() == Cause::Misuse);
    if choice_path.end == PathEnd::Pruned && !has_failed && !is_misuse {
        status = Status::Skipped;
    }
    Execution {
        status,
        values,
        recording: Rc::new(recording),
        description: description.unwrap_or_default(),
        annotations,
        feedback,
        choice_path,
        cut_by,
        can_probe_arguments,
    }
}
