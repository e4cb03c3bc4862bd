//! The steps of a state machine, within the running case.

use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, Location, catch_unwind, resume_unwind};
use std::pin::pin;
use std::rc::Rc;
use std::task::Poll;

use super::bundle::{Bundle, Gift, Handle};
use crate::engine::case::body::running;
use crate::engine::case::{CaseContext, Name, Outcome};
use crate::report::{RuleCount, Rules};
use crate::source::{Cause, Reject, Steps};
use crate::strategy::arbitrary::{Arbitrary, any};
use crate::strategy::{Strategy, from_fn};

/// One run of a machine. A rule draws its arguments from it, and says when it is called.
pub struct Trace {
    case: Rc<CaseContext>,
    steps: Steps,
    names: Vec<&'static str>,
    /// The rule of the open step.
    rule: usize,
    /// Which of the case's runs of a machine this is, and how many are under way with it.
    nth: usize,
    depth: usize,
    given: RefCell<Vec<Handle>>,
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

    /// The choices of one machine must lie wholly within a step of another.
    fn check_nesting(&self) {
        if self.case.machine_depth() != self.depth {
            self.case.reject(Reject::misuse(
                "two state machines cannot run at once. Run one after the other, or make one whose rule \
                 calls `concurrent::interleave` or `concurrent::scheduled`",
            ));
        }
    }

    /// The rule of the next step, among those whose weight is not 0.
    pub(crate) fn next(&mut self, weights: &[u32]) -> Option<usize> {
        self.check_nesting();
        let rule = self.case.source().next_step(&mut self.steps, weights);
        self.case.end_draw(self.name());
        self.rule = rule?;
        rule
    }

    /// A step for which a strategy had no value is dropped.
    pub(crate) fn end(&mut self, step: Result<(), Reject>) {
        self.check_nesting();
        match &step {
            Err(reject) if reject.cause() == Cause::Misuse => self.case.reject(reject.clone()),
            Err(_) => self.case.enter(),
            Ok(()) => {}
        }
        self.case.source().close_step(&mut self.steps, step.is_ok());
    }

    /// Runs a rule that opens with `assume!`s. A step that those turn down stays in the trace, as their
    /// conditions may have changed the machine, but does not count as run.
    pub fn attempt(&self, rule: impl FnOnce()) {
        self.case.begin_rule_preconditions();
        self.forgiving(rule);
    }

    /// The same, for one that is `async`.
    pub async fn attempt_async(&self, rule: impl Future<Output = ()>) {
        self.case.begin_rule_preconditions();
        let mut rule = pin!(rule);
        poll_fn(|context| {
            self.forgiving(|| rule.as_mut().poll(context)).unwrap_or(Poll::Ready(()))
        })
        .await;
    }

    fn forgiving<T>(&self, part: impl FnOnce() -> T) -> Option<T> {
        match catch_unwind(AssertUnwindSafe(part)) {
            Ok(value) => return Some(value),
            Err(_) if self.case.take_failed_precondition() => {
                self.count(|rule| rule.ran = rule.ran.saturating_sub(1))
            }
            Err(payload) => resume_unwind(payload),
        }
        None
    }

    fn count(&self, count: fn(&mut RuleCount)) {
        self.case.annotate(|annotations| count(&mut annotations.rules[self.nth].counts[self.rule]));
    }

    fn name(&self) -> Name {
        Name::Step(self.steps.len() + 1)
    }

    /// Draws the name of what the step is to give to the bundle whose field begins with `letter`.
    pub fn gift(&self, letter: char) -> Result<Handle, Reject> {
        let given = self.given.borrow();
        let tags = Vec::from_iter(given.iter().map(|it| it.tag));
        let tag =
            self.case.draw(self.name(), None, &from_fn(|source| Ok(source.new_tag(&tags))))?;
        Ok(Handle {
            tag,
            name: (letter, given.iter().filter(|it| it.name.0 == letter).count() + 1),
        })
    }

    /// Draws an argument from `bundle`, other than those that are `taken`.
    pub fn handle<T>(
        &self,
        name: &'static str,
        bundle: &Bundle<T>,
        taken: &[Handle],
    ) -> Result<Handle, Reject> {
        self.handle_among(name, bundle.handles().collect(), taken)
    }

    fn handle_among(
        &self,
        name: &'static str,
        mut all: Vec<Handle>,
        taken: &[Handle],
    ) -> Result<Handle, Reject> {
        all.retain(|handle| taken.iter().all(|it| it.tag != handle.tag));
        let tags = Vec::from_iter(all.iter().map(|it| it.tag));
        let tag = self.case.draw(
            Name::Pattern(name),
            None,
            &from_fn(|source| Ok(source.known_tag(&tags))),
        )?;
        all.into_iter()
            .find(|it| Some(it.tag) == tag)
            .ok_or_else(|| Reject::new("its value is gone"))
    }

    /// Shows the step in the report. Its rule is about to run.
    pub fn call(&self, gift: Option<Handle>, arguments: &[(&str, &dyn Debug)]) {
        self.given.borrow_mut().extend(gift);
        self.count(|rule| (rule.tried, rule.ran) = (rule.tried + 1, rule.ran + 1));
        self.case.describe(self.name(), &Call(gift, self.names[self.rule], arguments));
        self.case.enter();
    }

    /// `what` is the rule or the invariant that gave `outcome`.
    #[track_caller]
    pub fn judge(&self, what: &str, outcome: impl Outcome) {
        if let Some(given) = outcome.complaint() {
            self.fail(what, &given);
        }
    }

    /// Puts what the rule `what` gave into its bundle.
    #[track_caller]
    pub fn give<T>(&self, what: &str, gift: impl Gift<T>, bundle: &mut Bundle<T>, handle: Handle) {
        match gift.unwrap() {
            Ok(value) => value.into_iter().for_each(|value| bundle.__put(handle, value)),
            Err(given) => self.fail(what, &given),
        }
    }

    #[track_caller]
    fn fail(&self, what: &str, given: &str) {
        self.case.fail(format!("{what} gave `{given}`"), Some(Location::caller().into()));
        self.case.leave();
    }
}

impl Drop for Trace {
    fn drop(&mut self) {
        self.case.add_machine_depth(-1);
    }
}

/// Draws an argument of a rule.
pub fn argument<T: Debug>(
    trace: &Trace,
    name: &'static str,
    strategy: &(impl Strategy<Value = T> + ?Sized),
) -> Result<T, Reject> {
    trace.case.draw(Name::Pattern(name), None, strategy)
}

/// With `argument(.., &any())`, a type without a default strategy would give two errors.
pub fn argument_any<T: Arbitrary>(trace: &Trace, name: &'static str) -> Result<T, Reject> {
    argument(trace, name, &any())
}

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
