//! Strategies that refuse some values of another.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::Debug;
use std::panic::Location;
use std::sync::Arc;

use proptest_core::ext::Chooser;

use super::{Frozen, NewTree, Strategy, ValueTree};
use crate::test_runner::{Reason, TestRunner};

/// What names a filter if it never accepts a value.
#[derive(Clone, Debug)]
pub(super) struct Sieve(&'static Location<'static>, Cow<'static, str>);

impl Sieve {
    #[track_caller]
    pub fn new(reason: Reason) -> Self {
        Self(Location::caller(), reason.into_message())
    }

    /// Draws trees of `source` until `keep` makes something of one.
    pub fn sift<S: Strategy, T>(
        &self,
        source: &S,
        runner: &mut TestRunner,
        keep: impl Fn(S::Tree) -> Option<T>,
    ) -> Result<T, Reason> {
        Ok(runner.filter(self.0, &self.1, |runner| Ok(keep(runner.tree(source)?)))?)
    }
}

adapter!(Filter, sieve: Sieve);

impl<S: Strategy, F: Fn(&S::Value) -> bool> Strategy for Filter<S, F> {
    type Tree = Frozen<S::Tree>;
    type Value = S::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        self.sieve
            .sift(&self.source, runner, |tree| (self.fun)(&tree.current()).then_some(Frozen(tree)))
    }
}

adapter!(FilterMap, sieve: Sieve);

impl<S: Strategy, F: Fn(S::Value) -> Option<O>, O: Debug> Strategy for FilterMap<S, F> {
    type Tree = FilterMapValueTree<S::Tree, F, O>;
    type Value = O;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        self.sieve.sift(&self.source, runner, |source| {
            let first = Cell::new(Some((self.fun)(source.current())?));
            Some(FilterMapValueTree { source, fun: Arc::clone(&self.fun), first })
        })
    }
}

pub struct FilterMapValueTree<V, F, O> {
    source: V,
    fun: Arc<F>,
    /// The value that was accepted, until it is asked for.
    first: Cell<Option<O>>,
}

opaque!(FilterMapValueTree [V, F, O] FilterMapValueTree<V, F, O>);

impl<V: Clone, F, O> Clone for FilterMapValueTree<V, F, O> {
    fn clone(&self) -> Self {
        Self { source: self.source.clone(), fun: Arc::clone(&self.fun), first: Cell::new(None) }
    }
}

frozen!([V: ValueTree, F: Fn(V::Value) -> Option<O>, O: Debug] FilterMapValueTree<V, F, O> => O, |tree| {
    let value = tree.first.take().or_else(|| (tree.fun)(tree.source.current()));
    value.expect("the function of `prop_filter_map` refuses a value that it has accepted")
});
