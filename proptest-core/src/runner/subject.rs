//! A property's body, and the running of one case of it.

use std::mem;
use std::rc::Rc;
use std::time::Instant;

use super::case::{Case, Current};
use super::fault::Stop;
use super::isolate::Isolation;
use super::job::{Detail, Job, Run};
use super::memo::Memo;
use super::watch::{Description, Watch};
use crate::choice::{CaseSeed, Literal};
use crate::quiet;

pub(super) struct Subject<'a> {
    case: Rc<Case>,
    body: &'a mut dyn FnMut(&Case),
    /// The name under which every case is printed before it runs, if they are.
    pub verbose: Option<String>,
    /// If there is one, it runs the cases in our place.
    pub isolation: Option<Isolation>,
    pub on_tick: Option<fn()>,
    memo: Memo,
    _current: Current,
}

impl<'a> Subject<'a> {
    pub fn new(body: &'a mut dyn FnMut(&Case), literals: &'static [Literal]) -> Self {
        quiet::install();
        let case = Rc::new(Case::new(literals));
        let (verbose, isolation, on_tick, memo) = Default::default();
        Self { _current: Current::set(&case), case, body, verbose, isolation, on_tick, memo }
    }

    /// Whether [`sample`](Self::sample) may stand in for [`run`](Self::run).
    pub fn is_plain(&self) -> bool {
        self.verbose.is_none() && self.isolation.is_none()
    }

    /// Runs a random case at the least cost. It gives nothing if the case passed and said nothing.
    #[inline(always)]
    pub fn sample(&mut self, seed: CaseSeed) -> Option<Box<Run>> {
        let (case, body) = (&*self.case, &mut *self.body);
        case.source.borrow_mut().start(seed);
        match case.conclude(quiet::catch(|| body(case))) {
            Ok(()) if !case.is_marked.get() => None,
            result => Some(Box::new(self.sampled(result, true))),
        }
    }

    /// `heading` says what the case is, in verbose output.
    pub fn run(&mut self, heading: &dyn std::fmt::Display, job: Job) -> Run {
        let heading = self.verbose.as_ref().map(|name| format!("{name}: {heading}\n"));
        self.run_unseen(Job { heading, ..job })
    }

    pub fn run_unseen(&mut self, job: Job) -> Run {
        match &mut self.isolation {
            Some(isolation) => isolation.run(job),
            None => self.run_here(job),
        }
    }

    pub fn run_here(&mut self, job: Job) -> Run {
        quiet::install();
        let case = &*self.case;
        match job.detail {
            Detail::Values => case.source.borrow_mut().start_from(job.input),
            _ => case.source.borrow_mut().start_recording(job.input),
        }
        case.example.set(job.example);
        let is_candidate = job.bar.is_some();
        let describes =
            job.detail >= Detail::Description || job.heading.is_some() || job.is_observed;
        let start = describes.then(Instant::now);
        let (result, watch) = quiet::with_backtraces(job.detail == Detail::Backtrace, || {
            let watch = Watch {
                description: describes.then(Description::default),
                memo: job.bar.map(|bar| mem::take(&mut self.memo).with_bar(bar)),
                printing: job.heading.map(|heading| (heading, 0)),
                halt: job.halt,
                on_tick: self.on_tick,
                ..Watch::default()
            };
            case.watched(watch, || case.conclude(quiet::catch(|| (self.body)(case))))
        });
        case.example.set(None);
        if let Some(memo) = watch.memo {
            self.memo = memo;
            self.memo.remember(&case.source.borrow(), &result);
        }
        let mut run = self.sampled(result, !is_candidate);
        let mut source = case.source.borrow_mut();
        (run.trail, run.cut_by) = (source.finish_walk(), watch.cut_by);
        if let (Some(description), Some(start)) = (watch.description, start) {
            run.description = Description { choices: source.values().len(), ..description };
            run.description.seconds.1 = start.elapsed().as_secs_f64();
        }
        if source.recording().is_some() {
            run.recording = Rc::new(source.finish());
        }
        run
    }

    fn sampled(&self, result: Result<(), Stop>, wants_values: bool) -> Run {
        let mut run = Run { marks: self.case.take_marks(), ..Run::new(result) };
        if wants_values && matches!(run.result, Err(Stop::Failed(_) | Stop::Skipped)) {
            run.values = self.case.source.borrow().values().to_vec();
        }
        run
    }

    /// The filter that has rejected most cases without ever passing a value, and how many.
    pub fn dead_filter(&self) -> Option<(String, u64)> {
        match &self.isolation {
            Some(isolation) => isolation.dead_filter.clone(),
            None => self.case.source.borrow().dead_filter(),
        }
    }
}
