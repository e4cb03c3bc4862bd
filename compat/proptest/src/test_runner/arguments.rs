//! The named arguments of a test, as `proptest!` and `prop_compose!` pass them to the runner.

use std::fmt::Debug;

use proptest_core::ext::{Chooser, Trial};

use super::reason::Reason;
use super::runner::TestRunner;
use crate::strategy::{Strategy, ValueTree};

/// A list of named strategies, written as nested tuples: either `()` or `(name, strategy, rest)`.
#[doc(hidden)]
pub trait Arguments: Debug {
    type Trees;
    type Values: Debug;
    const COUNT: usize;

    /// Generates a value tree for each argument.
    fn trees(&self, runner: &mut TestRunner) -> Result<Self::Trees, Reason>;
    /// Returns the current value of each tree.
    fn values(trees: &Self::Trees) -> Self::Values;
    /// Formats each argument as `name = value`.
    fn texts(&self, values: &Self::Values) -> Vec<String>;
    /// Simplifies or complicates the tree of the argument at index `at`. Returns whether the tree
    /// changed, or `None` if there is no such argument.
    fn step(trees: &mut Self::Trees, at: usize, step: Step) -> Option<bool>;
    /// Generates each argument within the running test case, so that a report shows it by name. Returns
    /// `None` if the case was rejected and has not been unwound.
    fn bind(
        &self,
        runner: &mut TestRunner,
        trial: Trial<'_>,
    ) -> Option<(Self::Trees, Self::Values)>;
}

impl Arguments for () {
    type Trees = ();
    type Values = ();
    const COUNT: usize = 0;

    fn trees(&self, _: &mut TestRunner) -> Result<(), Reason> {
        Ok(())
    }

    fn values((): &()) {}

    fn texts(&self, (): &()) -> Vec<String> {
        Vec::new()
    }

    fn step((): &mut (), _: usize, _: Step) -> Option<bool> {
        None
    }

    #[inline(always)]
    fn bind(&self, _: &mut TestRunner, _: Trial<'_>) -> Option<((), ())> {
        Some(((), ()))
    }
}

impl<S: Strategy, R: Arguments> Arguments for (&'static str, S, R) {
    type Trees = (S::Tree, R::Trees);
    type Values = (S::Value, R::Values);
    const COUNT: usize = R::COUNT + 1;

    fn trees(&self, runner: &mut TestRunner) -> Result<Self::Trees, Reason> {
        Ok((runner.part_of(&self.1)?, self.2.trees(runner)?))
    }

    fn values((first, rest): &Self::Trees) -> Self::Values {
        (first.current(), R::values(rest))
    }

    fn texts(&self, (first, rest): &Self::Values) -> Vec<String> {
        [vec![format!("{} = {first:?}", self.0)], self.2.texts(rest)].concat()
    }

    fn step((first, rest): &mut Self::Trees, at: usize, step: Step) -> Option<bool> {
        match (at, step) {
            (0, Step::Simplify) => Some(first.simplify()),
            (0, Step::Complicate) => Some(first.complicate()),
            _ => R::step(rest, at - 1, step),
        }
    }

    #[inline]
    #[expect(clippy::question_mark, reason = "`?` is a function call in an unoptimised build")]
    fn bind(
        &self,
        runner: &mut TestRunner,
        trial: Trial<'_>,
    ) -> Option<(Self::Trees, Self::Values)> {
        let mut tree = None;
        let value = trial.try_bind(self.0, |source| {
            runner.borrowing(source, |runner| Ok(tree.insert(runner.tree(&self.1)?).current()))
        });
        let (Some(tree), Some(value)) = (tree, value) else { return None };
        let Some((trees, values)) = self.2.bind(runner, trial) else { return None };
        Some(((tree, trees), (value, values)))
    }
}

/// The value trees of a list of arguments, which are simplified one after the other.
pub struct Trees<A: Arguments> {
    trees: A::Trees,
    /// The index of the argument that is being simplified.
    at: usize,
}

impl<A: Arguments> Trees<A> {
    pub(crate) fn new(trees: A::Trees) -> Self {
        Self { trees, at: 0 }
    }
}

impl<A: Arguments> ValueTree for Trees<A> {
    type Value = A::Values;

    fn current(&self) -> A::Values {
        A::values(&self.trees)
    }

    fn simplify(&mut self) -> bool {
        while A::step(&mut self.trees, self.at, Step::Simplify) == Some(false) {
            self.at += 1;
        }
        self.at < A::COUNT
    }

    fn complicate(&mut self) -> bool {
        A::step(&mut self.trees, self.at, Step::Complicate) == Some(true)
    }
}

/// The method of `ValueTree` that [`Arguments::step`] calls.
#[derive(Clone, Copy)]
pub enum Step {
    Simplify,
    Complicate,
}
