//! The case that is running on this thread, and what a body calls to reach it.

pub(crate) mod body;
#[cfg(forall_fuzz = "1")]
pub(crate) mod coverage;
mod fault;
mod inspection;
pub(crate) mod marks;
mod outcome;
mod signal;
pub(crate) mod stray;
pub(crate) mod target;
#[cfg(any(test, forall_fuzz = "1"))]
pub(crate) mod trace;

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::fmt::{self, Debug};
use std::panic::Location;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use crate::generate::Literal;
use crate::panics::{self, Panic, Panics, Place};
use crate::report::late::Gaps;
use crate::report::{Binding, Manner};
use crate::source::{Cause, End, Reject, Source, Spot, is_fragile};
use crate::strategy::Strategy;
pub(crate) use fault::{Fault, Phase, Verdict};
pub(crate) use inspection::{Description, Gate, Inspection};
use marks::Marks;
pub use outcome::Outcome;
use signal::Signals;
pub(crate) use signal::{Depth, Feedback, Signal};

thread_local! {
    static CURRENT: RefCell<Option<Rc<Case>>> = const { RefCell::new(None) };
}

/// For when a rejection has aborted the process.
const CARE: &str = "That unwinds the body, so a destructor must not panic then. Put `assume!` and draws \
    before such a value is made, or have its destructor check `std::thread::panicking()`.";

/// What a drawn value is called in the report.
#[derive(Clone, Copy)]
pub(crate) enum Name {
    Pattern(&'static str),
    Draw(&'static Location<'static>),
    Step(usize),
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pattern(pattern) => f.write_str(pattern),
            Self::Step(step) => write!(f, "step {step}"),
            Self::Draw(place) => write!(f, "draw at {}:{}", place.file(), place.line()),
        }
    }
}

/// Is told each time that the user's code is about to run, and of which draw if that is a strategy.
type Follower = Box<dyn Fn(&Case, Option<Name>)>;

/// One is reused for all the cases of a run.
pub(crate) struct Case {
    pub source: RefCell<Source>,
    /// The index of the `#[example]` that is running.
    pub example: Cell<Option<usize>>,
    /// Whether it has failed before or is near one that has, and so is worth many tries.
    pub is_suspect: Cell<bool>,
    /// Whether it is to be skipped if it has passed before.
    pub skips_repeats: Cell<bool>,
    /// Whether its body was left out for that reason.
    pub was_spared: Cell<bool>,
    /// Whether a rule is in the `assume!`s that open it.
    pub is_opening: Cell<bool>,
    /// How many state machines are under way, one within a step of another.
    pub machines: Cell<usize>,
    pub follower: OnceCell<Follower>,
    inspection: RefCell<Inspection>,
    is_inspected: Cell<bool>,
    /// Whether an inspected case is past its arguments.
    has_begun: Cell<bool>,
    /// Whether it has had an argument that must be left to the body to use.
    is_fragile: Cell<bool>,
    gaps: Cell<Gaps>,
    marks: RefCell<Marks>,
    signals: RefCell<Signals>,
    /// Whether there is more to a pass than that: a mark, a signal, or a verdict after all.
    pub is_eventful: Cell<bool>,
    /// The draw under way, if the case is inspected.
    drawing: Cell<Option<Name>>,
    /// Latched before unwinding, since the user's code may catch the unwind.
    verdict: RefCell<Option<Verdict>>,
    /// One from a destructor, which yields to the panic that ran it.
    late_verdict: RefCell<Option<Verdict>>,
    /// Whether the whole run is within a destructor that a panic ran.
    began_panicking: bool,
}

/// Makes a case the current one for as long as it lives.
pub(crate) struct Current(Option<Rc<Case>>);

impl Current {
    pub fn set(case: &Rc<Case>) -> Self {
        stray::RUNS.fetch_add(1, Relaxed);
        Self(CURRENT.replace(Some(Rc::clone(case))))
    }
}

impl Drop for Current {
    fn drop(&mut self) {
        stray::RUNS.fetch_sub(1, Relaxed);
        CURRENT.set(self.0.take());
    }
}

impl Case {
    pub fn new(literals: &'static [Literal]) -> Self {
        Self {
            source: RefCell::new(Source::new(literals)),
            example: Cell::default(),
            is_suspect: Cell::default(),
            skips_repeats: Cell::default(),
            was_spared: Cell::default(),
            is_opening: Cell::default(),
            machines: Cell::default(),
            follower: OnceCell::new(),
            inspection: RefCell::default(),
            is_inspected: Cell::default(),
            has_begun: Cell::default(),
            is_fragile: Cell::default(),
            gaps: Cell::default(),
            marks: RefCell::default(),
            signals: RefCell::default(),
            is_eventful: Cell::default(),
            drawing: Cell::default(),
            verdict: RefCell::default(),
            late_verdict: RefCell::default(),
            began_panicking: thread::panicking(),
        }
    }

    #[inline]
    pub fn is_running() -> bool {
        CURRENT.with_borrow(Option::is_some)
    }

    #[inline]
    pub fn current() -> Option<Rc<Self>> {
        CURRENT.with(|current| current.borrow().clone())
    }

    #[track_caller]
    #[inline(always)]
    pub fn bind<S: Strategy + ?Sized>(&self, name: Name, strategy: &S) -> S::Value {
        match self.draw(name, Some(Location::caller()), strategy) {
            Ok(value) => {
                if self.is_inspected.get() {
                    self.is_fragile
                        .update(|it| it || !self.has_begun.get() && is_fragile::<S::Value>());
                    self.describe(name, &value);
                }
                value
            }
            Err(reject) => self.reject(named(reject, name)),
        }
    }

    /// One with a `place` must give a value at some time in the run.
    #[inline(always)]
    pub fn draw<S: Strategy + ?Sized>(
        &self,
        name: Name,
        place: Option<&'static Location<'static>>,
        strategy: &S,
    ) -> Result<S::Value, Reject> {
        let is_inspected = self.is_inspected.get();
        if is_inspected {
            self.begin_draw(name);
        }
        let result = {
            let source = &mut *self.source();
            let result = source.draw(strategy);
            if let Some(place) = place {
                source.dead_ends.note(Spot { what: "the draw", place, part: 0 }, &result);
            }
            result
        };
        if is_inspected {
            self.end_draw(name);
        }
        result
    }

    #[inline(always)]
    pub fn source(&self) -> RefMut<'_, Source> {
        match self.source.try_borrow_mut() {
            Ok(source) => source,
            Err(_) => self.reject(inside_a_strategy()),
        }
    }

    fn begin_draw(&self, name: Name) {
        let source = self.source();
        self.inspection.borrow_mut().begin_draw(&source);
        drop(source);
        if self.has_begun.get() {
            self.tell_follower(Some(name));
            self.tell_signals(&mut |signal| signal.pause());
        }
        self.drawing.set(Some(name));
    }

    pub fn end_draw(&self, name: Name) {
        self.drawing.set(None);
        self.inspection.borrow_mut().end_draw(&name, &self.source());
    }

    /// Formats a value before the body has a chance to change it.
    pub fn describe(&self, name: Name, value: &dyn Debug) {
        if self.describes() {
            let mut gaps = self.gaps.take();
            let mut binding = gaps.leave(|| Binding::new(name.to_string(), value));
            if let Name::Step(step) = name {
                binding.step = Some(step);
            }
            binding.is_in_step = self.machines.get() > usize::from(binding.step.is_some());
            self.gaps.set(gaps);
            self.inspection.borrow_mut().bind(binding);
        }
    }

    /// The index of the latest binding, if a report may show this very run.
    pub fn shown_binding(&self) -> Option<usize> {
        let inspection = self.inspection.borrow();
        inspection
            .description
            .as_ref()
            .filter(|_| inspection.is_shown)?
            .bindings
            .len()
            .checked_sub(1)
    }

    /// Lays a binding out anew, with what came of it. Its value, which is saved, stays.
    pub fn retell(&self, binding: usize, text: String) {
        if let Some(description) = &mut self.inspection.borrow_mut().description {
            description
                .bindings
                .get_mut(binding)
                .into_iter()
                .for_each(|it| it.pretty = Some(text.clone()));
        }
    }

    pub fn mark(&self, mark: impl FnOnce(&mut Marks)) {
        self.is_eventful.set(true);
        mark(&mut self.marks.borrow_mut());
    }

    /// Turns a signal on for the rest of the run, and lends it.
    pub fn signal<S: Signal + Default>(&self) -> RefMut<'_, S> {
        self.is_eventful.set(true);
        RefMut::map(self.signals.borrow_mut(), Signals::on)
    }

    fn note(&self, note: fmt::Arguments<'_>) {
        if self.describes() {
            let note = panics::catch(|| note.to_string())
                .unwrap_or_else(|panic| format!("<formatting a note panicked: {}>", panic.message));
            if let Some(description) = &mut self.inspection.borrow_mut().description {
                description.notes.push(note);
            }
            self.tell_follower(None);
        }
    }

    #[inline(always)]
    fn describes(&self) -> bool {
        self.is_inspected.get() && self.inspection.borrow().description.is_some()
    }

    /// Whether the outermost body is to run, now that its arguments are drawn. A repeat passes unrun.
    #[inline(always)]
    pub fn is_admitted(&self) -> bool {
        if self.skips_repeats.get() && self.source().is_repeat() && !self.is_fragile.get() {
            self.was_spared.set(true);
            return false;
        }
        !self.is_inspected.get() || self.passes_gate()
    }

    fn passes_gate(&self) -> bool {
        let source = self.source();
        let mut inspection = self.inspection.borrow_mut();
        inspection.has_arguments = !source.values().is_empty() && !self.is_fragile.get();
        let verdict = match source.walk_end() {
            End::Pruned if !self.is_fragile.get() => Some(Verdict::Skipped),
            _ => inspection.gate.take().and_then(|gate| gate(&source)),
        };
        verdict.map(|verdict| self.latch(verdict)).is_none()
    }

    /// Called when values have been drawn and the user's code is about to run on them.
    #[inline(always)]
    pub fn enter(&self) {
        if self.is_inspected.get() {
            self.has_begun.set(true);
            self.inspection.borrow_mut().enter();
            self.tell_follower(None);
            self.tell_signals(&mut |signal| signal.resume());
        }
    }

    pub fn tell_signals(&self, tell: &mut dyn FnMut(&mut dyn Signal)) {
        self.signals.borrow_mut().0.iter_mut().for_each(|signal| tell(&mut **signal));
    }

    fn tell_follower(&self, draw: Option<Name>) {
        if let Some(follower) = self.follower.get().filter(|_| self.drawing.get().is_none()) {
            follower(self, draw);
        }
    }

    /// Runs the outermost body on its arguments, unless the case is not wanted.
    #[inline(always)]
    pub fn run_body<T: Outcome>(&self, body: impl FnOnce() -> T, place: &Location<'_>) {
        if self.is_admitted() {
            self.enter();
            self.judge(body(), place);
        }
    }

    /// Fails the case if `outcome` is a failure, and says whether it is.
    #[inline(always)]
    pub fn judge(&self, outcome: impl Outcome, place: &Location<'_>) -> bool {
        let Some(given) = outcome.complaint() else { return false };
        self.fail(format!("the property gave `{given}`"), Some(place.into()));
        true
    }

    #[cold]
    pub fn fail(&self, message: String, place: Option<Place>) {
        self.fail_by(Manner::Panic, Panic::new(message, place));
    }

    pub fn fail_by(&self, manner: Manner, panic: Panic) {
        self.latch(Verdict::Failed(Fault::new(manner, panic)));
    }

    pub fn discard(&self, reject: Reject) {
        self.latch(Verdict::Rejected(reject));
    }

    /// For a draw that has no value to give, and so cannot return.
    #[cold]
    pub fn reject(&self, reject: Reject) -> ! {
        self.discard(reject);
        self.unwind()
    }

    /// The first verdict stands.
    fn latch(&self, verdict: Verdict) {
        self.is_eventful.set(true);
        let slot = if self.is_unwinding() { &self.late_verdict } else { &self.verdict };
        slot.borrow_mut().get_or_insert(verdict);
    }

    /// Takes back the rejection of an `assume!` that opens a rule, and says whether there was one.
    pub fn forgive_opening(&self) -> bool {
        let is_assumed =
            |it: &mut Verdict| matches!(it, Verdict::Rejected(it) if it.cause() == Cause::Assumed);
        self.is_opening.take() && self.verdict.borrow_mut().take_if(is_assumed).is_some()
    }

    /// Whether it can end with no unwinding: nothing of ours waits to catch that, or holds the source.
    #[cfg(feature = "shuttle")]
    pub fn may_be_abandoned(&self) -> bool {
        !self.is_opening.get() && self.source.try_borrow_mut().is_ok()
    }

    fn is_unwinding(&self) -> bool {
        thread::panicking() && !self.began_panicking
    }

    /// Leaves a case whose own assertion or assumption does not hold.
    /// It returns if the case is unwinding already, as a second unwinding would abort the process.
    #[cold]
    pub fn leave(&self) {
        if !self.is_unwinding() {
            self.unwind();
        }
    }

    pub fn unwind(&self) -> ! {
        let reason = match self.verdict.borrow().as_ref().or(self.late_verdict.borrow().as_ref()) {
            Some(Verdict::Rejected(reject)) => {
                Panic::new(format!("the case was rejected by: {reject}\n{CARE}"), None)
            }
            Some(Verdict::Failed(fault)) => fault.panic.clone(),
            _ => Panic::new(CARE, None),
        };
        panics::unwind(reason)
    }

    pub fn inspect(&self, inspection: Inspection) {
        self.inspection.replace(inspection);
        self.is_inspected.set(true);
        self.has_begun.set(false);
    }

    pub fn conclude(&self, Panics { uncaught, caught }: Panics) -> (Verdict, Marks, Inspection) {
        let phase = self.drawing.take().map_or(Phase::Body, |name| Phase::Draw(name.to_string()));
        let failed = uncaught
            .map(|panic| Verdict::Failed(Fault { manner: Manner::Panic, phase, panic }.into()));
        let verdict = self.verdict.take().or(failed).or(self.late_verdict.take());
        let mut inspection = self.inspection.take();
        let gaps = self.gaps.take();
        if let Some(description) = &mut inspection.description {
            description.bindings.iter_mut().for_each(|binding| binding.fill(&gaps));
        }
        self.is_inspected.set(false);
        self.is_opening.set(false);
        self.machines.set(0);
        self.was_spared.set(false);
        self.is_eventful.set(!self.signals.borrow().0.is_empty());
        (verdict.unwrap_or_default(), Marks { caught, ..self.marks.take() }, inspection)
    }
}

#[cold]
fn named(reject: Reject, name: Name) -> Reject {
    match reject.cause() {
        Cause::Misuse => Reject::misuse(format!("{reject}\n  in the draw of `{name}`")),
        _ => reject,
    }
}

#[cold]
fn inside_a_strategy() -> Reject {
    Reject::misuse(
        "`draw` and `forall!` cannot be used inside a strategy; \
         write it with `from_fn` and `source.draw(..)`, or with `prop_flat_map`",
    )
}
