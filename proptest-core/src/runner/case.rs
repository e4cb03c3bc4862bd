//! The case that is running on this thread.

use std::backtrace::Backtrace;
use std::cell::{Cell, RefCell};
use std::fmt::{self, Debug};
use std::io::{self, Write};
use std::panic::{self, Location};
use std::rc::Rc;

use super::memo::Memo;
use super::outcome::Outcome;
use crate::choice::{Literal, Reject, Source};
use crate::quiet::{Panic, Place};
use crate::report::Binding;
use crate::strategy::Strategy;

thread_local! {
    static CURRENT: RefCell<Option<Rc<Case>>> = const { RefCell::new(None) };
}

/// What a drawn value is called in the report.
#[derive(Clone, Copy)]
pub(super) enum Name {
    Pattern(&'static str),
    Draw(&'static Location<'static>),
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pattern(pattern) => f.write_str(pattern),
            Self::Draw(place) => write!(f, "draw at {}:{}", place.file(), place.line()),
        }
    }
}

/// Why a case did not pass.
pub(super) enum Stop {
    Rejected(Reject),
    Failed(Box<Fault>),
    /// The body was not run, as it could tell the shrinker nothing new.
    Skipped,
}

pub(super) struct Fault {
    pub message: String,
    pub place: Option<Place>,
    pub backtrace: Option<Backtrace>,
    /// The value whose strategy panicked, if the body is not to blame.
    pub generator: Option<String>,
}

/// What a case says of itself, when it is asked to.
#[derive(Default)]
pub(super) struct Description {
    pub bindings: Vec<Binding>,
    pub notes: Vec<String>,
}

/// The work that a case does besides running. There is none while cases pass.
#[derive(Default)]
pub(super) struct Watch {
    pub description: Option<Description>,
    pub memo: Option<Memo>,
    /// For verbose output: the heading, until it is printed, and how many bindings have been.
    pub printing: Option<(Option<String>, usize)>,
}

/// One is reused for all the cases of a run.
pub(super) struct Case {
    pub source: RefCell<Source>,
    /// The index of the `#[example]` that is running.
    pub example: Cell<Option<usize>>,
    pub watch: RefCell<Watch>,
    pub is_watched: Cell<bool>,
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
            generating: Cell::new(None),
            stop: Cell::new(None),
            is_stopped: Cell::new(false),
        }
    }

    #[inline]
    pub fn current() -> Option<Rc<Self>> {
        CURRENT.with(|current| current.borrow().clone())
    }

    #[inline]
    pub fn bind<S: Strategy + ?Sized>(&self, name: Name, strategy: &S) -> S::Value {
        let Ok(mut source) = self.source.try_borrow_mut() else {
            self.reject(Reject::misuse(
                "`draw` and `forall!` cannot be used inside a strategy; \
                 write it with `from_fn` and `source.draw(..)`, or with `prop_flat_map`",
            ));
        };
        self.generating.set(Some(name));
        let result = source.draw(strategy);
        self.generating.set(None);
        drop(source);
        match result {
            Ok(value) => {
                self.describe(name, &value);
                value
            }
            Err(reject) => self.reject(reject),
        }
    }

    /// Formats a value before the body has a chance to change it.
    #[inline(always)]
    pub fn describe(&self, name: Name, value: &dyn Debug) {
        if self.is_watched.get() && self.watch.borrow().description.is_some() {
            let binding = Binding::new(name.to_string(), value);
            self.amend(|description| description.bindings.push(binding));
        }
    }

    pub fn note(&self, note: fmt::Arguments<'_>) {
        if self.is_watched.get() && self.watch.borrow().description.is_some() {
            let note = note.to_string();
            self.amend(|description| description.notes.push(note));
        }
    }

    fn amend(&self, amend: impl FnOnce(&mut Description)) {
        self.watch.borrow_mut().description.as_mut().map(amend);
    }

    /// Called when values have been drawn and the user's code is about to run on them.
    #[inline(always)]
    pub fn enter(&self) {
        if self.is_watched.get() {
            self.enter_watched();
        }
    }

    fn enter_watched(&self) {
        let mut watch = self.watch.borrow_mut();
        let known = watch.memo.as_mut().and_then(|memo| memo.recall(&self.source.borrow()));
        if let Some(stop) = known {
            drop(watch);
            self.stop(stop);
        }
        if let Watch {
            description: Some(description), printing: Some((heading, printed)), ..
        } = &mut *watch
        {
            let mut text = heading.take().unwrap_or_default();
            for binding in &description.bindings[*printed..] {
                text += &format!("    {binding}\n");
            }
            *printed = description.bindings.len();
            print_uncaptured(&text);
        }
    }

    /// Ends the case if `outcome` is a failure.
    #[inline(always)]
    pub fn judge(&self, outcome: impl Outcome, place: &Location<'_>) {
        if let Some(message) = outcome.complaint() {
            self.fail(message, place);
        }
    }

    #[cold]
    fn fail(&self, message: String, place: &Location<'_>) -> ! {
        self.stop(Stop::Failed(Box::new(Fault {
            message,
            place: Some(place.into()),
            backtrace: None,
            generator: None,
        })))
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
                backtrace: panic.backtrace,
                generator,
            })),
            (None, None) => Stop::Skipped,
        }
    }
}

/// Writes past libtest's capture, so that the text survives a crash.
pub(super) fn print_uncaptured(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
