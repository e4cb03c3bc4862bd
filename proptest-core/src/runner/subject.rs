//! A property's body, and the ways in which one case of it can be run.

use std::mem;
use std::rc::Rc;

use super::case::{Case, Current, Description, Stop, Watch};
use super::memo::Memo;
use crate::choice::{CaseSeed, Input, Literal, Recording};
use crate::quiet;
use crate::shrink::Candidate;

pub(super) struct Subject<'a> {
    pub case: Rc<Case>,
    body: &'a mut dyn FnMut(&Case),
    /// The name under which every case is printed before it runs, if they are.
    pub verbose: Option<String>,
    memo: Memo,
    _current: Current,
}

/// A case that was recorded.
pub(super) struct Run {
    pub result: Result<(), Stop>,
    pub recording: Rc<Recording>,
    pub description: Description,
}

impl<'a> Subject<'a> {
    pub fn new(body: &'a mut dyn FnMut(&Case), literals: &'static [Literal]) -> Self {
        quiet::install();
        let case = Rc::new(Case::new(literals));
        Self { _current: Current::set(&case), case, body, verbose: None, memo: Memo::default() }
    }

    /// Runs a random case, at the least cost.
    #[inline(always)]
    pub fn sample(&mut self, seed: CaseSeed) -> Result<(), Stop> {
        let case = &*self.case;
        case.source.borrow_mut().start(seed);
        if self.verbose.is_some() {
            let watch = self.watch(&format!("case {}", seed.index + 1), true);
            return self.execute(watch).0;
        }
        let body = &mut *self.body;
        case.conclude(quiet::catch(|| body(case)))
    }

    /// The choices of the case that was sampled last.
    pub fn sampled(&self) -> Input {
        Input::Values(self.case.source.borrow().values().to_vec())
    }

    /// Runs a case, and has it describe itself.
    pub fn describe(&mut self, input: Input, heading: &str) -> Run {
        let watch = self.watch(heading, true);
        self.record(input, watch)
    }

    /// Runs a candidate of the shrinker, unless its result is known or of no interest.
    pub fn attempt(&mut self, candidate: Candidate) -> Run {
        self.memo.begin(Some(candidate.bar));
        let mut watch = self.watch("shrinking", false);
        watch.memo = Some(mem::take(&mut self.memo));
        self.record(Input::Script(candidate.nodes), watch)
    }

    fn watch(&self, heading: &str, describes: bool) -> Watch {
        let heading = self.verbose.as_ref().map(|name| format!("{name}: {heading}\n"));
        Watch {
            description: (describes || heading.is_some()).then(Description::default),
            memo: None,
            printing: heading.map(|heading| (Some(heading), 0)),
        }
    }

    fn record(&mut self, input: Input, watch: Watch) -> Run {
        quiet::install();
        self.case.source.borrow_mut().start_recording(input);
        let (result, watch) = self.execute(watch);
        let mut source = self.case.source.borrow_mut();
        if let Some(memo) = watch.memo {
            self.memo = memo;
            self.memo.remember(&source, &result);
            self.memo.begin(None);
        }
        Run {
            result,
            recording: Rc::new(source.finish()),
            description: watch.description.unwrap_or_default(),
        }
    }

    fn execute(&mut self, watch: Watch) -> (Result<(), Stop>, Watch) {
        let case = &*self.case;
        case.watch.replace(watch);
        case.is_watched.set(true);
        let result = case.conclude(quiet::catch(|| (self.body)(case)));
        case.is_watched.set(false);
        (result, case.watch.take())
    }
}
