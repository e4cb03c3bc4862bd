//! The strategy of `prop_shuffle`. A shuffled list shrinks towards its original order.

use std::collections::VecDeque;

use proptest_core::ext::Chooser;

use super::{NewTree, Strategy, ValueTree};
use crate::test_runner::TestRunner;

pub trait Shuffleable {
    fn shuffle_len(&self) -> usize;
    fn shuffle_swap(&mut self, a: usize, b: usize);
}

macro_rules! shuffleable {
    ($([$($generics:tt)*] $list:ty),*) => {$(
        impl<T, $($generics)*> Shuffleable for $list {
            fn shuffle_len(&self) -> usize {
                self.len()
            }

            fn shuffle_swap(&mut self, a: usize, b: usize) {
                self.swap(a, b);
            }
        }
    )*};
}

shuffleable!([] [T], [] Vec<T>, [] VecDeque<T>, [const N: usize] [T; N]);

#[derive(Clone, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct Shuffle<S>(pub(super) S);

impl<S: Strategy<Value: Shuffleable>> Strategy for Shuffle<S> {
    type Tree = ShuffleValueTree<S::Tree>;
    type Value = S::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let source = runner.part_of(&self.0)?;
        let len = source.current().shuffle_len();
        let partners = runner.part(|runner| {
            (0..len.saturating_sub(1)).map(|at| at + runner.supply().index(len - at)).collect()
        });
        Ok(ShuffleValueTree { source, partners })
    }
}

#[derive(Clone, Debug)]
pub struct ShuffleValueTree<V> {
    source: V,
    /// The swaps of a Fisher-Yates shuffle: position `i` is swapped with position `partners[i]`, in
    /// order of `i`.
    partners: Vec<usize>,
}

fixed_tree!([V: ValueTree<Value: Shuffleable>] ShuffleValueTree<V> => V::Value, |tree| {
    let mut list = tree.source.current();
    for (at, &partner) in tree.partners.iter().enumerate() {
        list.shuffle_swap(at, partner);
    }
    list
});
