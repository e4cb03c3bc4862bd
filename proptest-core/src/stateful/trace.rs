//! Draws and records the steps of a state machine within the running case. The code that
//! `#[state_machine]` generates calls this.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Debug};
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, Location};
use std::pin::pin;
use std::rc::Rc;
use std::task::Poll;

use super::bundle::{Bundle, Handle, IntoBundle};
use crate::engine::case::body::running;
use crate::engine::case::{CaseContext, Name, Outcome};
use crate::platform::{self, catch_unwind, resume_unwind};
use crate::report::{RuleCount, Rules};
use crate::source::{Cause, Reject, Steps, TagList};
use crate::strategy::arbitrary::{Arbitrary, any};
use crate::strategy::{Strategy, from_fn};

/// One run of a state machine. Each rule draws its arguments from the trace, and tells it just
/// before it is called.
pub struct Trace {
    case: Rc<CaseContext>,
    steps: Steps,
    names: Vec<&'static str>,
    /// The index of the rule of the current step.
    rule: usize,
    /// The index of this run among the case's runs of state machines.
    nth: usize,
    /// The number of state machines that are running while this one is, itself included.
    depth: usize,
    given: RefCell<GivenHandles>,
}

/// The handles of all the values that the steps of one run have put into bundles.
#[derive(Default)]
struct GivenHandles {
    tags: HashSet<usize>,
    /// The number of handles whose names begin with each letter.
    counts: BTreeMap<char, usize>,
}

impl Trace {
    pub(crate) fn begin(machine: &str, names: Vec<&'static str>, max_steps: usize) -> Self {
        let case = running("stateful::run");
        let steps = case.source().begin_steps(max_steps, names.len());
        let counts = names
            .iter()
            .map(|&name| RuleCount { name: name.to_owned(), tried: 0, ran: 0 })
            .collect();
        let mut nth = 0;
        case.annotate(|annotations| {
            nth = annotations.rules.len();
            annotations.rules.push(Rules { machine: machine.to_owned(), counts });
        });
        case.add_machine_depth(1);
        Self {
            depth: case.machine_depth(),
            case,
            steps,
            names,
            rule: 0,
            nth,
            given: RefCell::default(),
        }
    }

    /// Whether the case has failed or been rejected where it cannot be unwound, so that the machine must stop by itself.
    #[inline(always)]
    pub fn has_ended(&self) -> bool {
        self.case.runs_past_its_end()
    }

    /// Stops the run if this machine's steps are interleaved with another's. One machine's choices
    /// must lie wholly within a step of the other.
    fn check_nesting(&self) {
        if self.case.machine_depth() != self.depth {
            self.case.reject(Reject::misuse(
                "two state machines cannot run at once. Run one after the other, or make one whose rule \
                 calls `concurrent::interleave` or `concurrent::scheduled`",
            ));
        }
    }

    /// Begins the next step, and returns its rule, whose weight is not 0. Returns `None` if the
    /// sequence of steps is over.
    pub(crate) fn next(&mut self, weights: &[u32]) -> Option<usize> {
        self.check_nesting();
        let rule = self.case.source().next_step(&mut self.steps, weights);
        self.case.end_draw(self.name());
        self.rule = rule?;
        rule
    }

    /// Ends the current step. If a strategy had no value for it, the step is dropped from the case.
    pub(crate) fn end(&mut self, step: Result<(), Reject>) {
        self.check_nesting();
        match &step {
            Err(reject) if reject.cause() == Cause::Misuse => self.case.reject(reject.clone()),
            Err(_) => self.case.enter(),
            Ok(()) => {}
        }
        self.case.source().close_step(&mut self.steps, step.is_ok());
    }

    /// Runs a rule whose body starts with `assume!`s. If one of those fails, the step does not
    /// count as run. It stays in the trace, since evaluating the conditions may have changed the
    /// machine.
    pub fn attempt(&self, rule: impl FnOnce()) {
        self.case.begin_rule_preconditions();
        self.catch_failed_precondition(rule);
        if self.has_ended() {
            self.skip_step_if_precondition_failed();
        }
    }

    /// Like [`Self::attempt`], for an `async` rule.
    pub async fn attempt_async(&self, rule: impl Future<Output = ()>) {
        self.case.begin_rule_preconditions();
        if !platform::CAN_UNWIND {
            // A trap is not caught here, since a future that has trapped must not be dropped.
            rule.await;
            if self.has_ended() {
                self.skip_step_if_precondition_failed();
            }
            return;
        }
        let mut rule = pin!(rule);
        poll_fn(|context| {
            self.catch_failed_precondition(|| rule.as_mut().poll(context))
                .unwrap_or(Poll::Ready(()))
        })
        .await;
    }

    /// Runs `part` of a rule. Returns `None` if one of the rule's opening `assume!`s ended it.
    fn catch_failed_precondition<T>(&self, part: impl FnOnce() -> T) -> Option<T> {
        match catch_unwind(AssertUnwindSafe(part)) {
            Ok(value) => Some(value),
            Err(_) if self.skip_step_if_precondition_failed() => None,
            Err(payload) => resume_unwind(payload),
        }
    }

    /// If one of the rule's opening `assume!`s has rejected the case, takes that back, and returns true.
    fn skip_step_if_precondition_failed(&self) -> bool {
        let has_failed = self.case.take_failed_precondition();
        if has_failed {
            self.count(|rule| rule.ran = rule.ran.saturating_sub(1));
        }
        has_failed
    }

    fn count(&self, count: fn(&mut RuleCount)) {
        self.case.annotate(|annotations| count(&mut annotations.rules[self.nth].counts[self.rule]));
    }

    fn name(&self) -> Name {
        Name::Step(self.steps.len() + 1)
    }

    /// Draws the handle for the value that this step will put into a bundle, whose field begins
    /// with `letter`.
    pub fn gift(&self, letter: char) -> Result<Handle, Reject> {
        let given = self.given.borrow();
        let tag = self.case.draw(
            self.name(),
            None,
            &from_fn(|source| Ok(source.new_tag(&given.tags))),
        )?;
        Ok(Handle { tag, name: (letter, given.counts.get(&letter).unwrap_or(&0) + 1) })
    }

    /// Draws the handle of a value in `bundle` for the argument `name`, other than those that are
    /// `taken` by the step's earlier arguments.
    pub fn handle<T>(
        &self,
        name: &'static str,
        bundle: &Bundle<T>,
        taken: &[Handle],
    ) -> Result<Handle, Reject> {
        let available = bundle.available(taken);
        Ok(available.handle(self.draw_place(name, &available)?))
    }

    fn draw_place(&self, name: &'static str, tags: &dyn TagList) -> Result<usize, Reject> {
        let place = self.case.draw(
            Name::Pattern(name),
            None,
            &from_fn(|source| Ok(source.known_tag(tags))),
        )?;
        place.ok_or_else(|| Reject::new("its value is gone"))
    }

    /// Adds the step to the report, just before its rule runs. `gift` is the handle of the value
    /// that it will put into a bundle, if any.
    pub fn call(&self, gift: Option<Handle>, arguments: &[(&str, &dyn Debug)]) {
        if let Some(Handle { tag, name: (letter, number) }) = gift {
            let given = &mut *self.given.borrow_mut();
            given.tags.insert(tag);
            given.counts.insert(letter, number);
        }
        self.count(|rule| {
            rule.tried += 1;
            rule.ran += 1;
        });
        self.case.describe(self.name(), &Call(gift, self.names[self.rule], arguments));
        self.case.enter();
    }

    /// Fails the case if `outcome` is `false` or an `Err`. `what` names the rule or invariant that
    /// returned it.
    #[track_caller]
    pub fn judge(&self, what: &str, outcome: impl Outcome) {
        let place = self.case.end_method();
        if let Some(given) = outcome.complaint() {
            self.fail(what, &given, place.unwrap_or(Location::caller()));
        }
    }

    /// Tells the rule or invariant that is called next that it returns to the engine.
    pub fn calling_method(&self) -> &Self {
        self.case.begin_method();
        self
    }

    /// Puts the value that the rule `what` returned into `bundle`, or fails the case if it returned
    /// an `Err`.
    #[track_caller]
    pub fn give<T>(
        &self,
        what: &str,
        gift: impl IntoBundle<T>,
        bundle: &mut Bundle<T>,
        handle: Handle,
    ) {
        match gift.into_value() {
            Ok(value) => value.into_iter().for_each(|value| bundle.__put(handle, value)),
            Err(given) => self.fail(what, &given, Location::caller()),
        }
    }

    fn fail(&self, what: &str, given: &str, place: &Location<'_>) {
        self.case.fail(format!("{what} gave `{given}`"), Some(place.into()));
        self.case.leave();
    }
}

impl Drop for Trace {
    fn drop(&mut self) {
        self.case.add_machine_depth(-1);
    }
}

/// Draws the argument `name` of a rule from `strategy`.
pub fn argument<T: Debug>(
    trace: &Trace,
    name: &'static str,
    strategy: &(impl Strategy<Value = T> + ?Sized),
) -> Result<T, Reject> {
    trace.case.draw(Name::Pattern(name), None, strategy)
}

/// Like [`argument`], with the default strategy of `T`. Calling `argument(.., &any())` instead
/// would give two compile errors for a type that has none.
pub fn argument_any<T: Arbitrary>(trace: &Trace, name: &'static str) -> Result<T, Reject> {
    argument(trace, name, &any())
}

/// Displays a step as a call, from the handle of its result, its rule's name, and its arguments.
struct Call<'a>(Option<Handle>, &'a str, &'a [(&'a str, &'a dyn Debug)]);

impl Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|gift| write!(f, "{gift:?} = "))?;
        write!(f, "{}(", self.1)?;
        for (nth, (name, value)) in self.2.iter().enumerate() {
            write!(f, "{}{name} = ", if nth == 0 { "" } else { ", " })?;
            value.fmt(f)?;
        }
        f.write_str(")")
    }
}
