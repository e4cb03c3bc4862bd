//! The steps of a state machine, within the running case.

use std::cell::Cell;
use std::fmt::{self, Debug};
use std::panic::{AssertUnwindSafe, Location, catch_unwind, resume_unwind};
use std::rc::Rc;

use crate::arbitrary::{Arbitrary, any};
use crate::case::body::running;
use crate::case::{Case, Name, Outcome};
use crate::report::{RuleCount, Rules};
use crate::source::{Cause, Reject, Steps};
use crate::strategy::Strategy;

/// What `#[state_machine]` says of the type `M`.
#[doc(hidden)]
pub struct Machine<M> {
    pub max_steps: usize,
    pub rules: Vec<Rule<M>>,
    /// Checks every invariant.
    pub check: fn(&mut M, &Trace),
}

#[doc(hidden)]
pub struct Rule<M> {
    pub name: &'static str,
    /// 0 when its precondition does not hold.
    pub weight: fn(&M) -> u32,
    /// Whether its body begins with an `assume!`.
    pub has_opening: bool,
    pub step: fn(&mut M, &Trace) -> Result<(), Reject>,
}

/// One run of a machine. A rule draws its arguments from it, and says when it is called.
pub struct Trace {
    case: Rc<Case>,
    steps: Steps,
    names: Vec<&'static str>,
    /// The rule of the open step.
    rule: usize,
    has_opening: Cell<bool>,
    /// Which of the case's runs of a machine this is.
    nth: usize,
}

impl Trace {
    #[track_caller]
    pub(crate) fn begin(machine: &str, names: Vec<&'static str>, max_steps: usize) -> Self {
        let case = running("stateful::run");
        let steps = case.source().begin_steps(max_steps, names.len());
        let counts = names
            .iter()
            .map(|&name| RuleCount { name: name.to_owned(), tried: 0, ran: 0 })
            .collect();
        let mut nth = 0;
        case.mark(|marks| {
            nth = marks.rules.len();
            marks.rules.push(Rules { machine: machine.to_owned(), counts });
        });
        Self { case, steps, names, rule: 0, has_opening: Cell::new(false), nth }
    }

    /// The rule of the next step, among those whose weight is not 0.
    pub(crate) fn next(&mut self, weights: &[u32]) -> Option<usize> {
        let rule = self.case.source().next_step(&mut self.steps, weights);
        self.case.end_draw(self.name());
        self.rule = rule?;
        rule
    }

    /// A step for which a strategy had no value is dropped.
    pub(crate) fn end(&mut self, step: Result<(), Reject>) {
        match &step {
            Err(reject) if reject.cause() == Cause::Misuse => self.case.reject(reject.clone()),
            Err(_) => self.case.enter(),
            Ok(()) => {}
        }
        self.case.source().close_step(&mut self.steps, step.is_ok());
    }

    /// Takes a step. One that its opening `assume!` turns down stays in the trace, as its condition
    /// may have changed the machine, but does not count as run.
    pub(crate) fn take<M>(&self, rule: &Rule<M>, machine: &mut M) -> Result<(), Reject> {
        if !rule.has_opening {
            return (rule.step)(machine, self);
        }
        self.has_opening.set(true);
        let step = catch_unwind(AssertUnwindSafe(|| (rule.step)(machine, self)));
        self.has_opening.set(false);
        let is_forgiven = self.case.forgive_opening();
        step.unwrap_or_else(|payload| {
            if !is_forgiven {
                resume_unwind(payload);
            }
            self.count(|rule| rule.ran = rule.ran.saturating_sub(1));
            Ok(())
        })
    }

    fn count(&self, count: fn(&mut RuleCount)) {
        self.case.mark(|marks| count(&mut marks.rules[self.nth].counts[self.rule]));
    }

    fn name(&self) -> Name {
        Name::Step(self.steps.len() + 1)
    }

    /// Shows the step in the report. Its rule is about to run.
    pub fn call(&self, arguments: &[(&str, &dyn Debug)]) {
        self.count(|rule| (rule.tried, rule.ran) = (rule.tried + 1, rule.ran + 1));
        self.case.describe(self.name(), &Call(self.names[self.rule], arguments));
        self.case.enter();
        self.case.is_opening.set(self.has_opening.get());
    }

    /// `what` is the rule or the invariant that gave `outcome`.
    #[track_caller]
    pub fn judge(&self, what: &str, outcome: impl Outcome) {
        if let Some(given) = outcome.complaint() {
            self.case.fail(format!("{what} gave `{given}`"), Some(Location::caller().into()));
            self.case.leave();
        }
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

struct Call<'a>(&'a str, &'a [(&'a str, &'a dyn Debug)]);

impl Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(", self.0)?;
        for (nth, (name, value)) in self.1.iter().enumerate() {
            write!(f, "{}{name} = ", if nth == 0 { "" } else { ", " })?;
            value.fmt(f)?;
        }
        f.write_str(")")
    }
}
