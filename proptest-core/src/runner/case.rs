//! The case that is running on this thread.

use std::cell::{Cell, RefCell, RefMut};
use std::fmt::{self, Debug};
use std::panic::{self, Location};
use std::rc::Rc;

use super::fault::{Fault, Manner, Stop};
use super::marks::Marks;
use super::outcome::Outcome;
use super::watch::{Description, Watch};
use crate::choice::{Literal, Reject, Source};
use crate::quiet::{Panic, Place};
use crate::report::Binding;
use crate::report::late::Gaps;
use crate::strategy::Strategy;

thread_local! {
    static CURRENT: RefCell<Option<Rc<Case>>> = const { RefCell::new(None) };
}

/// What a drawn value is called in the report.
#[derive(Clone, Copy)]
pub(super) enum Name {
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

/// One is reused for all the cases of a run.
pub(super) struct Case {
    pub source: RefCell<Source>,
    /// The index of the `#[example]` that is running.
    pub example: Cell<Option<usize>>,
    watch: RefCell<Watch>,
    is_watched: Cell<bool>,
    gaps: Cell<Gaps>,
    marks: RefCell<Marks>,
    pub is_marked: Cell<bool>,
    /// The draw under way, if the case is watched.
    generating: Cell<Option<Name>>,
    /// Latched before unwinding, since the user's code may catch the unwind.
    stop: Cell<Option<Stop>>,
    is_stopped: Cell<bool>,
}

/// Makes a case the current one for as long as it lives.
pub(super) struct Current(Option<Rc<Case>>);

impl Current {
    pub fn set(case: &Rc<Case>) -> Self {
        Self(CURRENT.replace(Some(Rc::clone(case))))
    }
}

impl Drop for Current {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

impl Case {
    pub fn new(literals: &'static [Literal]) -> Self {
        Self {
            source: RefCell::new(Source::new(literals)),
            example: Cell::new(None),
            watch: RefCell::default(),
            is_watched: Cell::new(false),
            gaps: Cell::default(),
            marks: RefCell::default(),
            is_marked: Cell::new(false),
            generating: Cell::new(None),
            stop: Cell::new(None),
            is_stopped: Cell::new(false),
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

    #[inline(always)]
    pub fn bind<S: Strategy + ?Sized>(&self, name: Name, strategy: &S) -> S::Value {
        match self.draw(name, strategy) {
            Ok(value) => {
                if self.is_watched.get() {
                    self.describe(name, &value);
                }
                value
            }
            Err(reject) => self.reject(reject),
        }
    }

    #[inline(always)]
    pub fn draw<S: Strategy + ?Sized>(&self, name: Name, strategy: &S) -> Result<S::Value, Reject> {
        let mut source = self.source();
        if !self.is_watched.get() {
            return source.draw(strategy);
        }
        self.begin_draw(name, &source);
        let result = source.draw(strategy);
        drop(source);
        self.end_draw(name);
        result
    }

    #[inline(always)]
    pub fn source(&self) -> RefMut<'_, Source> {
        match self.source.try_borrow_mut() {
            Ok(source) => source,
            Err(_) => self.reject(inside_a_strategy()),
        }
    }

    fn begin_draw(&self, name: Name, source: &Source) {
        self.watch.borrow_mut().begin_draw(source);
        self.generating.set(Some(name));
    }

    pub fn end_draw(&self, name: Name) {
        self.generating.set(None);
        self.consult(&|watch, source| watch.end_draw(&name, source));
    }

    /// Formats a value before the body has a chance to change it.
    pub fn describe(&self, name: Name, value: &dyn Debug) {
        if self.describes() {
            let mut gaps = self.gaps.take();
            let mut binding = gaps.leave(|| Binding::new(name.to_string(), value));
            if let Name::Step(step) = name {
                binding.step = Some(step);
            }
            self.gaps.set(gaps);
            self.watch.borrow_mut().bind(binding);
        }
    }

    pub fn mark(&self, mark: impl FnOnce(&mut Marks)) {
        self.is_marked.set(true);
        mark(&mut self.marks.borrow_mut());
    }

    pub fn take_marks(&self) -> Marks {
        self.is_marked.set(false);
        self.marks.take()
    }

    pub fn note(&self, note: fmt::Arguments<'_>) {
        if self.describes() {
            let note = note.to_string();
            self.amend(|description| description.notes.push(note));
            self.consult(&Watch::tick);
        }
    }

    #[inline(always)]
    fn describes(&self) -> bool {
        self.is_watched.get() && self.watch.borrow().description.is_some()
    }

    fn amend(&self, amend: impl FnOnce(&mut Description)) {
        self.watch.borrow_mut().description.as_mut().map(amend);
    }

    /// Called when values have been drawn and the user's code is about to run on them.
    #[inline(always)]
    pub fn enter(&self) {
        if self.is_watched.get() {
            self.consult(&Watch::enter);
        }
    }

    /// Lets the watch stop the case, unless that is in the middle of a strategy.
    fn consult(&self, watch: &dyn Fn(&mut Watch, &Source) -> Option<Stop>) {
        let source = self.source.try_borrow().ok();
        if let Some(stop) = source.and_then(|source| watch(&mut self.watch.borrow_mut(), &source)) {
            self.stop(stop);
        }
    }

    /// Runs a case under `watch`, and gives that back.
    pub fn watched<T>(&self, watch: Watch, run: impl FnOnce() -> T) -> (T, Watch) {
        self.watch.replace(watch);
        self.is_watched.set(true);
        let result = run();
        self.is_watched.set(false);
        let gaps = self.gaps.take();
        self.amend(|description| description.bindings.iter_mut().for_each(|it| it.fill(&gaps)));
        (result, self.watch.take())
    }

    /// Ends the case if `outcome` is a failure.
    #[inline(always)]
    pub fn judge(&self, outcome: impl Outcome, place: &Location<'_>) {
        if let Some(given) = outcome.complaint() {
            self.fail(format!("the property gave `{given}`"), Some(place.into()));
        }
    }

    #[cold]
    pub fn fail(&self, message: String, place: Option<Place>) -> ! {
        let mut fault = Fault::new(Manner::Body, message);
        fault.place = place;
        self.stop(Stop::Failed(fault))
    }

    #[cold]
    pub fn reject(&self, reject: Reject) -> ! {
        self.stop(Stop::Rejected(reject))
    }

    /// Unwinds without calling the panic hook. The first reason given stands.
    fn stop(&self, stop: Stop) -> ! {
        if !self.is_stopped.replace(true) {
            self.stop.set(Some(stop));
        }
        panic::resume_unwind(Box::new(()))
    }

    /// Why the case did not pass, given how its body ended.
    #[inline(always)]
    pub fn conclude(&self, ending: Result<(), Box<Panic>>) -> Result<(), Stop> {
        match ending {
            Ok(()) if !self.is_stopped.get() => Ok(()),
            Ok(()) => Err(self.take_stop(None)),
            Err(panic) => Err(self.take_stop(Some(*panic))),
        }
    }

    #[cold]
    fn take_stop(&self, panic: Option<Panic>) -> Stop {
        self.is_stopped.set(false);
        let generator = self.generating.take().map(|name| name.to_string());
        match (self.stop.take(), panic) {
            (Some(stop), _) => stop,
            (None, Some(panic)) => Stop::Failed(Box::new(Fault {
                message: panic.message().to_owned(),
                place: panic.place,
                backtrace: panic.backtrace.map(|backtrace| backtrace.to_string()),
                manner: if generator.is_some() {
                    Manner::Generator(generator)
                } else {
                    Manner::Body
                },
            })),
            (None, None) => Stop::Skipped,
        }
    }
}

#[cold]
fn inside_a_strategy() -> Reject {
    Reject::misuse(
        "`draw` and `forall!` cannot be used inside a strategy; \
         write it with `from_fn` and `source.draw(..)`, or with `prop_flat_map`",
    )
}
