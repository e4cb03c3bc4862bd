//! Strategies for the standard collections. A `Vec` of strategies is a strategy too.

mod size;

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::Hash;

use proptest_core::ext::Chooser;

pub use size::{size_range, SizeRange};

use crate::strategy::{NewTree, Strategy, ValueTree};
use crate::test_runner::{Reason, TestRunner};
use crate::tuple::TupleValueTree;

#[derive(Clone, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct VecStrategy<T: Strategy>(T, SizeRange);

pub fn vec<T: Strategy>(element: T, size: impl Into<SizeRange>) -> VecStrategy<T> {
    VecStrategy(element, size.into())
}

#[derive(Clone, Debug)]
pub struct VecValueTree<T: ValueTree>(Vec<T>);

// The loop is written by hand because it runs for every passing case, and in an unoptimised build
// an iterator would cost more than generating the values.
fixed_tree!([T: ValueTree] VecValueTree<T> => Vec<T::Value>, |list| {
    let trees = &*list.0;
    let mut at = 0;
    let mut values = Vec::with_capacity(trees.len());
    while at < trees.len() {
        values.push(trees[at].current());
        at += 1;
    }
    values
});

impl<T: Strategy> Strategy for VecStrategy<T> {
    type Tree = VecValueTree<T::Tree>;
    type Value = Vec<T::Value>;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(VecValueTree(self.0.__trees(self.1.inclusive(), runner)?))
    }
}

impl<T: Strategy> Strategy for Vec<T> {
    type Tree = VecValueTree<T::Tree>;
    type Value = Vec<T::Value>;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        self.iter()
            .map(|element| runner.part_of(element))
            .collect::<Result<_, _>>()
            .map(VecValueTree)
    }
}

impl<T: Strategy> VecStrategy<T> {
    /// Generates the elements of a set or a map, keeping only those that `is_new` accepts. If the
    /// minimum size is 0 or 1, duplicates cannot make the collection too small, so they are not
    /// checked for.
    fn distinct(
        &self,
        runner: &mut TestRunner,
        mut is_new: impl FnMut(T::Value) -> bool,
    ) -> Result<VecValueTree<T::Tree>, Reason> {
        if self.1.start() <= 1 {
            return self.new_tree(runner);
        }
        let element = |runner: &mut TestRunner| {
            Ok(Some(runner.tree(&self.0)?).filter(|tree| is_new(tree.current())))
        };
        Ok(VecValueTree(runner.set(self.1.inclusive(), element)?))
    }
}

/// Defines the function, strategy and value tree of a collection that is built from a list of
/// elements. `$trees` generates that list.
macro_rules! collections {
    ($($function:ident $strategy:ident $tree:ident: $collection:ident [$($bound:tt)*], |$list:ident, $runner:ident| $trees:expr;)*) => {$(
        #[derive(Clone, Debug)]
        #[must_use = "strategies do nothing unless used"]
        pub struct $strategy<T: Strategy>(VecStrategy<T>);

        pub fn $function<T: Strategy<Value: $($bound)*>>(element: T, size: impl Into<SizeRange>) -> $strategy<T> {
            $strategy(vec(element, size))
        }

        #[derive(Clone, Debug)]
        pub struct $tree<T: ValueTree>(VecValueTree<T>);

        fixed_tree!([T: ValueTree<Value: $($bound)*>] $tree<T> => $collection<T::Value>, |tree| {
            $collection::from_iter(tree.0.current())
        });

        impl<T: Strategy<Value: $($bound)*>> Strategy for $strategy<T> {
            type Tree = $tree<T::Tree>;
            type Value = $collection<T::Value>;

            fn new_tree(&self, $runner: &mut TestRunner) -> NewTree<Self> {
                let $list = &self.0;
                $trees.map($tree)
            }
        }
    )*};
}

collections! {
    vec_deque VecDequeStrategy VecDequeValueTree: VecDeque [Sized], |list, runner| list.new_tree(runner);
    linked_list LinkedListStrategy LinkedListValueTree: LinkedList [Sized], |list, runner| list.new_tree(runner);
    binary_heap BinaryHeapStrategy BinaryHeapValueTree: BinaryHeap [Ord], |list, runner| list.new_tree(runner);
    btree_set BTreeSetStrategy BTreeSetValueTree: BTreeSet [Ord], |list, runner| {
        let mut seen = BTreeSet::new();
        list.distinct(runner, |value| seen.insert(value))
    };
    hash_set HashSetStrategy HashSetValueTree: HashSet [Hash + Eq], |list, runner| {
        let mut seen = HashSet::new();
        list.distinct(runner, |value| seen.insert(value))
    };
}

/// Defines the function, strategy and value tree of a map. `$set` is the set type that detects
/// duplicate keys.
macro_rules! maps {
    ($($function:ident $strategy:ident $tree:ident: $map:ident $set:ident [$($bound:tt)*];)*) => {$(
        #[derive(Clone, Debug)]
        #[must_use = "strategies do nothing unless used"]
        pub struct $strategy<K: Strategy, V: Strategy>(VecStrategy<(K, V)>);

        pub fn $function<K: Strategy<Value: $($bound)*>, V: Strategy>(
            key: K,
            value: V,
            size: impl Into<SizeRange>,
        ) -> $strategy<K, V> {
            $strategy(vec((key, value), size))
        }

        #[derive(Clone, Debug)]
        pub struct $tree<K: ValueTree, V: ValueTree>(VecValueTree<TupleValueTree<(K, V)>>);

        fixed_tree!([K: ValueTree<Value: $($bound)*>, V: ValueTree] $tree<K, V> => $map<K::Value, V::Value>, |tree| {
            $map::from_iter(tree.0.current())
        });

        impl<K: Strategy<Value: $($bound)*>, V: Strategy> Strategy for $strategy<K, V> {
            type Tree = $tree<K::Tree, V::Tree>;
            type Value = $map<K::Value, V::Value>;

            fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
                let mut seen = $set::new();
                self.0.distinct(runner, |(key, _)| seen.insert(key)).map($tree)
            }
        }
    )*};
}

maps! {
    btree_map BTreeMapStrategy BTreeMapValueTree: BTreeMap BTreeSet [Ord];
    hash_map HashMapStrategy HashMapValueTree: HashMap HashSet [Hash + Eq];
}
