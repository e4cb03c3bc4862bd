//! The strategies of `prop_filter` and `prop_filter_map`, which reject some values of another
//! strategy.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::Debug;
use std::panic::Location;
use std::sync::Arc;

use proptest_core::ext::Chooser;

use super::{NewTree, Strategy, ValueTree};
use crate::test_runner::{Reason, TestRunner};

/// Where a filter was created, and the reason that the user gave for it. A report names the filter
/// by these if it never accepts a value.
#[derive(Clone, Debug)]
pub(super) struct FilterSite {
    location: &'static Location<'static>,
    reason: Cow<'static, str>,
}

impl FilterSite {
    #[track_caller]
    pub fn new(reason: Reason) -> Self {
        Self { location: Location::caller(), reason: reason.into_message() }
    }

    /// Draws trees from `source` until `accept` returns `Some` for one, and returns that result.
    /// Returns an error if the engine gives up first.
    pub fn draw_accepted<S: Strategy, T>(
        &self,
        source: &S,
        runner: &mut TestRunner,
        accept: impl Fn(S::Tree) -> Option<T>,
    ) -> Result<T, Reason> {
        Ok(runner.filter(self.location, &self.reason, |runner| Ok(accept(runner.tree(source)?)))?)
    }
}

adapter!(Filter, site: FilterSite);

impl<S: Strategy, F: Fn(&S::Value) -> bool> Strategy for Filter<S, F> {
    type Tree = Filter<S::Tree, F>;
    type Value = S::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        self.site.draw_accepted(&self.source, runner, |tree| {
            (self.fun)(&tree.current()).then(|| Filter {
                source: tree,
                fun: Arc::clone(&self.fun),
                site: self.site.clone(),
            })
        })
    }
}

fixed_tree!([S: ValueTree, F] Filter<S, F> => S::Value, |tree| tree.source.current());

adapter!(FilterMap, site: FilterSite);

impl<S: Strategy, F: Fn(S::Value) -> Option<O>, O: Debug> Strategy for FilterMap<S, F> {
    type Tree = FilterMapValueTree<S::Tree, F, O>;
    type Value = O;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        self.site.draw_accepted(&self.source, runner, |source| {
            let first = Cell::new(Some((self.fun)(source.current())?));
            Some(FilterMapValueTree { source, fun: Arc::clone(&self.fun), first })
        })
    }
}

pub struct FilterMapValueTree<V, F, O> {
    source: V,
    fun: Arc<F>,
    /// The value that the filter returned. The first call of `current` takes it, and later calls
    /// compute it again.
    first: Cell<Option<O>>,
}

opaque_debug!(FilterMapValueTree [V, F, O] FilterMapValueTree<V, F, O>);

impl<V: Clone, F, O> Clone for FilterMapValueTree<V, F, O> {
    fn clone(&self) -> Self {
        Self { source: self.source.clone(), fun: Arc::clone(&self.fun), first: Cell::new(None) }
    }
}

fixed_tree!([V: ValueTree, F: Fn(V::Value) -> Option<O>, O: Debug] FilterMapValueTree<V, F, O> => O, |tree| {
    let value = tree.first.take().or_else(|| (tree.fun)(tree.source.current()));
    value.expect("the function of `prop_filter_map` refuses a value that it has accepted")
});
