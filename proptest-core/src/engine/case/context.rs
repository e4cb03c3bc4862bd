//! The context of the running case: how it draws values, and how it decides whether its body runs.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::fmt::{self, Debug};
use std::panic::Location;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use super::annotations::Annotations;
use super::inspection::{Inspection, Name, Repeats};
use super::outcome::Outcome;
use super::signal::{Signal, Signals};
use super::state::{CaseState, Marker, Phase, Poisoning, RunState};
use super::status::Status;
use crate::generate::{CaseSeed, Literal, MAX_SIZE};
use crate::panics;
use crate::platform;
use crate::report::Binding;
use crate::source::{Cause, PathEnd, Reject, RejectSite, Source};
use crate::strategy::Strategy;

thread_local! {
    static CURRENT: RefCell<Option<Rc<CaseContext>>> = const { RefCell::new(None) };
}

/// The number of runs that are in progress, on all threads together.
pub(super) static ACTIVE_RUNS: AtomicUsize = AtomicUsize::new(0);

/// The number of times that `assume!`, `draw` or the like has panicked on a thread that a property may
/// have spawned, because that thread runs no case.
pub(super) static STRAY_CALLS: AtomicUsize = AtomicUsize::new(0);

/// The number of random draws that are tried for a value to stand in for a rejected one.
const STAND_IN_TRIES: u64 = 4;

/// A function that is called each time the user's code is about to run in an inspected case. The
/// name is that of the value being drawn if the code is a strategy, and `None` if it is the body.
type CheckpointListener = Box<dyn Fn(&CaseContext, Option<Name>)>;

/// Everything that a property's body can reach of the engine. One context serves all cases of a run.
///
/// `phase` and `needs_full_result` are plain cells outside [`CaseState`], because every passing case
/// reads them, and borrowing a `RefCell` is slow in an unoptimised build.
pub(crate) struct CaseContext {
    pub source: RefCell<Source>,
    /// Set in a child process, whose parent needs to know how far a case got before it crashed.
    pub checkpoint_listener: OnceCell<CheckpointListener>,
    /// Set when the case has recorded an annotation, a rejection or a failure, or a signal is on.
    /// While it is false, a passing case can skip building an `Execution`.
    pub needs_full_result: Cell<bool>,
    pub(super) phase: Cell<Phase>,
    pub(super) marker: Cell<Marker>,
    pub(super) run: RunState,
    pub(super) state: RefCell<CaseState>,
}

/// A guard that makes a context the current one of this thread, and restores the previous one when
/// it is dropped.
pub(crate) struct Current(Option<Rc<CaseContext>>);

impl Current {
    pub fn set(case: &Rc<CaseContext>) -> Self {
        ACTIVE_RUNS.fetch_add(1, Relaxed);
        Self(CURRENT.replace(Some(Rc::clone(case))))
    }
}

impl Drop for Current {
    fn drop(&mut self) {
        ACTIVE_RUNS.fetch_sub(1, Relaxed);
        CURRENT.set(self.0.take());
    }
}

impl CaseContext {
    /// Makes the context for a run of a property whose body contains these `literals`.
    pub fn new(literals: &'static [Literal]) -> Self {
        Self {
            source: RefCell::new(Source::new(literals)),
            checkpoint_listener: OnceCell::new(),
            needs_full_result: Cell::new(false),
            phase: Cell::new(Phase::Sampling(Repeats::Run)),
            marker: Cell::new(Marker::None),
            run: RunState {
                poisoning: Cell::new(Poisoning::None),
                stray_calls: STRAY_CALLS.load(Relaxed),
                may_have_user_drop: Cell::new(false),
                signals: RefCell::default(),
                began_while_panicking: thread::panicking(),
            },
            state: RefCell::default(),
        }
    }

    /// Whether a property is running on this thread.
    #[inline]
    pub fn is_running() -> bool {
        CURRENT.with_borrow(Option::is_some)
    }

    /// The context of the property that is running on this thread, if there is one.
    #[inline]
    pub fn current() -> Option<Rc<Self>> {
        CURRENT.with(|current| current.borrow().clone())
    }

    /// The context that a block which begins now is a part of, or `None` if the block is a property of its own. It
    /// always is where a context may be left over from an earlier test, since a part of that would pass untested.
    #[inline(always)]
    pub fn enclosing() -> Option<Rc<Self>> {
        if platform::may_have_abandoned_runs() { None } else { Self::current() }
    }

    /// Calls `visit` on the marker of the running case. Returns `None` if this thread runs no case.
    #[inline(always)]
    pub(super) fn with_marker<T>(visit: impl FnOnce(&Cell<Marker>) -> T) -> Option<T> {
        CURRENT.with(|current| Some(visit(&current.borrow().as_ref()?.marker)))
    }

    /// Starts a sampled case, which records nothing but its choices.
    #[inline(always)]
    pub fn begin_sampled(&self, repeats: Repeats) {
        self.phase.set(Phase::Sampling(repeats));
    }

    /// Starts an inspected case, which does the extra work that `inspection` asks for.
    pub fn begin_inspected(&self, inspection: Inspection) {
        self.state.borrow_mut().inspection = inspection;
        self.phase.set(Phase::Arguments);
    }

    #[inline(always)]
    fn is_inspected(&self) -> bool {
        matches!(self.phase.get(), Phase::Arguments | Phase::Body)
    }

    /// Whether the latest sampled case skipped its body because its arguments had passed before.
    pub fn has_skipped_repeat(&self) -> bool {
        matches!(self.phase.get(), Phase::SkippedRepeat)
    }

    /// The index of the `#[example]` that the running case is to bind, if it is an example.
    #[inline(always)]
    pub fn example(&self) -> Option<usize> {
        if self.is_inspected() { self.state.borrow().inspection.example } else { None }
    }

    /// Draws a value that the report shows under `name`. If the strategy has no value to give, the
    /// case is rejected and unwound.
    #[track_caller]
    #[inline(always)]
    pub fn bind<S: Strategy + ?Sized>(&self, name: Name, strategy: &S) -> S::Value {
        match self.draw(name, Some(Location::caller()), strategy) {
            Ok(value) => {
                if self.is_inspected() {
                    self.note_binding(name, &value, strategy.__may_have_user_drop());
                }
                value
            }
            Err(reject) if !platform::CAN_UNWIND => {
                self.reject_with_stand_in(with_name(reject, name), strategy)
            }
            Err(reject) => self.reject(with_name(reject, name)),
        }
    }

    /// Rejects a case that cannot be unwound, and returns some other value of `strategy` for its body to finish with.
    /// A filter often refuses the choices of a shrink candidate, and yet accepts random ones.
    #[cold]
    fn reject_with_stand_in<S: Strategy + ?Sized>(&self, reject: Reject, strategy: &S) -> S::Value {
        let tries = if reject.cause() == Cause::Misuse { 0 } else { STAND_IN_TRIES };
        self.discard(reject);
        let mut source = Source::new(&[]);
        let attempt = |index| {
            source.start_random(CaseSeed::new(0, index, MAX_SIZE));
            source.draw(strategy).ok()
        };
        (0..tries).find_map(attempt).unwrap_or_else(|| self.unwind())
    }

    /// Draws an argument of the outermost body. A rejected case is unwound if it can be, since the destructor of an
    /// earlier argument may insist that it was used. Otherwise this returns `None`, and the body must not run.
    #[track_caller]
    #[inline(always)]
    pub fn bind_argument<S: Strategy + ?Sized>(
        &self,
        name: Name,
        strategy: &S,
    ) -> Option<S::Value> {
        if platform::CAN_UNWIND {
            Some(self.bind(name, strategy))
        } else {
            self.try_bind(name, strategy)
        }
    }

    /// Like [`bind`](Self::bind), but returns `None` for a rejected case. The body must then return.
    #[track_caller]
    #[inline(always)]
    pub fn try_bind<S: Strategy + ?Sized>(&self, name: Name, strategy: &S) -> Option<S::Value> {
        match self.draw(name, Some(Location::caller()), strategy) {
            Ok(value) => {
                if self.is_inspected() {
                    self.note_binding(name, &value, strategy.__may_have_user_drop());
                }
                Some(value)
            }
            Err(reject) => {
                self.discard(with_name(reject, name));
                self.marker.set(Marker::Ended);
                None
            }
        }
    }

    fn note_binding(&self, name: Name, value: &dyn Debug, may_have_user_drop: bool) {
        if may_have_user_drop && matches!(self.phase.get(), Phase::Arguments) {
            self.run.may_have_user_drop.set(true);
        }
        self.describe(name, value);
    }

    /// Draws a value without adding it to the report. If a source `place` is given, the run fails
    /// should the draw at that place never give a value in any case.
    #[inline(always)]
    pub fn draw<S: Strategy + ?Sized>(
        &self,
        name: Name,
        place: Option<&'static Location<'static>>,
        strategy: &S,
    ) -> Result<S::Value, Reject> {
        let is_inspected = self.is_inspected();
        if is_inspected {
            self.begin_draw(name);
        }
        let result = if platform::PANICS_TRAP {
            platform::with_guard(self.source(), |source| self.draw_from(source, place, strategy))
        } else {
            self.draw_from(&mut self.source(), place, strategy)
        };
        if is_inspected {
            self.end_draw(name);
        }
        result
    }

    #[inline(always)]
    fn draw_from<S: Strategy + ?Sized>(
        &self,
        source: &mut Source,
        place: Option<&'static Location<'static>>,
        strategy: &S,
    ) -> Result<S::Value, Reject> {
        let result = source.draw(strategy);
        if let Some(place) = place {
            source.dead_ends.note(RejectSite { what: "the draw", place, part: 0 }, &result);
        }
        if source.has_refused_larger {
            self.needs_full_result.set(true);
        }
        result
    }

    /// Borrows the source of choices. If a strategy already has it, the user has called `draw` inside
    /// that strategy, and the run is stopped with an explanation.
    #[inline(always)]
    pub fn source(&self) -> RefMut<'_, Source> {
        match self.source.try_borrow_mut() {
            Ok(source) => source,
            Err(_) => self.reject(inside_a_strategy()),
        }
    }

    fn begin_draw(&self, name: Name) {
        let source = self.source();
        self.state.borrow_mut().inspection.begin_draw(&source);
        drop(source);
        if matches!(self.phase.get(), Phase::Body) {
            self.checkpoint(Some(name));
        }
        self.for_each_signal(|signal| signal.pause());
        self.state.borrow_mut().drawing = Some(name);
    }

    /// Notes that the choices for `name` have been made. Code that takes choices straight from
    /// [`Self::source`] calls this itself, so that an enumeration can name the draw that it gave up on.
    pub fn end_draw(&self, name: Name) {
        let source = self.source();
        let mut state = self.state.borrow_mut();
        state.drawing = None;
        state.inspection.end_draw(&name, &source);
    }

    /// Adds the `Debug` text of a value to the case's description, if one is being kept. The value is
    /// formatted at once, before the body has a chance to change it.
    pub fn describe(&self, name: Name, value: &dyn Debug) {
        if !self.is_described() {
            return;
        }
        // The state must not be borrowed while the user's `Debug` code runs.
        let mut placeholders = std::mem::take(&mut self.state.borrow_mut().placeholders);
        let mut binding = placeholders.collect(|| Binding::new(name.to_string(), value));
        if let Name::Step(step) = name {
            binding.step = Some(step);
        }
        let mut state = self.state.borrow_mut();
        binding.is_in_step = state.machine_depth > usize::from(binding.step.is_some());
        state.placeholders = placeholders;
        state.inspection.add_binding(binding);
    }

    /// The index of the value that was described last. Returns `None` unless this run of the case is
    /// the one that a failure report will show.
    pub fn shown_binding(&self) -> Option<usize> {
        let inspection = &self.state.borrow().inspection;
        let description = inspection.description.as_ref().filter(|_| inspection.is_shown)?;
        description.bindings.len().checked_sub(1)
    }

    /// Sets the text that the report shows for the described value at `index`, such as the account
    /// of what a schedule did. The value's `Debug` text, which is saved with the case, is unchanged.
    pub fn set_pretty(&self, index: usize, text: String) {
        if let Some(description) = &mut self.state.borrow_mut().inspection.description
            && let Some(binding) = description.bindings.get_mut(index)
        {
            binding.pretty = Some(text);
            binding.is_narrated = true;
        }
    }

    /// Lets `change` add to the case's annotations, such as its class labels.
    pub fn annotate(&self, change: impl FnOnce(&mut Annotations)) {
        self.needs_full_result.set(true);
        change(&mut self.state.borrow_mut().annotations);
    }

    /// Borrows the signal of type `S`, first turning it on for the rest of the run if it is off.
    pub fn signal<S: Signal + Default>(&self) -> RefMut<'_, S> {
        self.needs_full_result.set(true);
        RefMut::map(self.run.signals.borrow_mut(), Signals::get_or_enable)
    }

    /// Calls `visit` on each signal that is on.
    pub fn for_each_signal(&self, mut visit: impl FnMut(&mut dyn Signal)) {
        for signal in &mut self.run.signals.borrow_mut().0 {
            visit(&mut **signal);
        }
    }

    /// Adds the text of a `note!` to the case's description, if one is being kept.
    pub(super) fn note(&self, note: fmt::Arguments<'_>) {
        if self.is_described() {
            let note = panics::catch(|| note.to_string())
                .unwrap_or_else(|panic| format!("<formatting a note panicked: {}>", panic.message));
            if let Some(description) = &mut self.state.borrow_mut().inspection.description {
                description.notes.push(note);
            }
            self.checkpoint(None);
        }
    }

    #[inline(always)]
    fn is_described(&self) -> bool {
        self.is_inspected() && self.state.borrow().inspection.description.is_some()
    }

    /// The pre-body check: returns whether the outermost body should run, now that its arguments are
    /// drawn. It should not if the same arguments passed earlier, or the inspection stops the case.
    #[inline(always)]
    pub fn should_run_body(&self) -> bool {
        match self.phase.get() {
            Phase::Sampling(Repeats::Skip) if self.is_skippable_repeat() => {
                self.phase.set(Phase::SkippedRepeat);
                false
            }
            Phase::Sampling(_) | Phase::SkippedRepeat => true,
            Phase::Arguments | Phase::Body => self.should_run_inspected_body(),
        }
    }

    #[inline(always)]
    fn is_skippable_repeat(&self) -> bool {
        self.source().is_repeat() && !self.run.may_have_user_drop.get()
    }

    fn should_run_inspected_body(&self) -> bool {
        let repeats = self.state.borrow().inspection.repeats;
        if repeats == Repeats::Skip && self.is_skippable_repeat() {
            return false;
        }
        let may_drop_arguments = !self.run.may_have_user_drop.get();
        let source = self.source();
        let mut state = self.state.borrow_mut();
        state.inspection.can_probe_arguments = may_drop_arguments && !source.values().is_empty();
        let status = match source.path_end() {
            PathEnd::Pruned if may_drop_arguments => Some(Status::Skipped),
            _ => state.inspection.pre_body_check.take().and_then(|check| check(&source)),
        };
        drop(state);
        let Some(status) = status else { return true };
        self.set_status(status);
        false
    }

    /// Notes that values have been drawn, and that the user's code is about to run on them.
    #[inline(always)]
    pub fn enter(&self) {
        if self.is_inspected() {
            self.enter_inspected();
        }
    }

    fn enter_inspected(&self) {
        self.phase.set(Phase::Body);
        self.state.borrow_mut().inspection.enter();
        self.checkpoint(None);
        self.for_each_signal(|signal| signal.resume());
    }

    fn checkpoint(&self, draw: Option<Name>) {
        let is_drawing = self.state.borrow().drawing.is_some();
        if let Some(listener) = self.checkpoint_listener.get().filter(|_| !is_drawing) {
            listener(self, draw);
        }
    }

    /// Runs the outermost body, whose arguments are drawn, unless the pre-body check stops the case.
    /// If the body gives `false` or an `Err`, the case fails at `location`.
    #[inline(always)]
    pub fn run_body<T: Outcome>(&self, body: impl FnOnce() -> T, location: &Location<'_>) {
        if self.should_run_body() {
            self.enter();
            self.judge(body(), location);
        }
    }

    /// The number of state machines that are running, each within a step of the one before.
    pub fn machine_depth(&self) -> usize {
        self.state.borrow().machine_depth
    }

    /// Changes [`Self::machine_depth`] by `change`, when a state machine starts or ends.
    pub fn add_machine_depth(&self, change: isize) {
        let depth = &mut self.state.borrow_mut().machine_depth;
        *depth = depth.saturating_add_signed(change);
    }
}

/// Adds the name of the value being drawn to the message of a misused strategy.
#[cold]
fn with_name(reject: Reject, name: Name) -> Reject {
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
