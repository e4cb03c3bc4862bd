//! Traits that make a strategy for a container from any strategies for its contents.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::Debug;
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use crate::collection::{self, SizeRange};
use crate::option::{self, Probability};
use crate::result;
use crate::strategy::{BoxedStrategy, Strategy};

pub trait ArbitraryF1<A: Debug>: Debug + Sized {
    type Parameters: Default;

    fn lift1<AS: Strategy<Value = A> + 'static>(base: AS) -> BoxedStrategy<Self> {
        Self::lift1_with(base, Default::default())
    }

    fn lift1_with<AS: Strategy<Value = A> + 'static>(
        base: AS,
        args: Self::Parameters,
    ) -> BoxedStrategy<Self>;
}

pub trait ArbitraryF2<A: Debug, B: Debug>: Debug + Sized {
    type Parameters: Default;

    fn lift2<AS, BS>(fst: AS, snd: BS) -> BoxedStrategy<Self>
    where
        AS: Strategy<Value = A> + 'static,
        BS: Strategy<Value = B> + 'static,
    {
        Self::lift2_with(fst, snd, Default::default())
    }

    fn lift2_with<AS, BS>(fst: AS, snd: BS, args: Self::Parameters) -> BoxedStrategy<Self>
    where
        AS: Strategy<Value = A> + 'static,
        BS: Strategy<Value = B> + 'static;
}

macro_rules! impl_arbitrary_f1 {
    ($($container:ident [$($bound:tt)*] $parameters:ty, $lift:expr;)*) => {$(
        impl<A: Debug + 'static + $($bound)*> ArbitraryF1<A> for $container<A> {
            type Parameters = $parameters;

            fn lift1_with<AS: Strategy<Value = A> + 'static>(base: AS, args: $parameters) -> BoxedStrategy<Self> {
                $lift(base, args).boxed()
            }
        }
    )*};
}

impl_arbitrary_f1! {
    Vec [] SizeRange, collection::vec;
    VecDeque [] SizeRange, collection::vec_deque;
    LinkedList [] SizeRange, collection::linked_list;
    BinaryHeap [Ord] SizeRange, collection::binary_heap;
    BTreeSet [Ord] SizeRange, collection::btree_set;
    HashSet [Hash + Eq] SizeRange, collection::hash_set;
    Option [] Probability, |base, odds| option::weighted(odds, base);
    Box [] (), |base: AS, ()| base.prop_map_into::<Self>();
    Rc [] (), |base: AS, ()| base.prop_map_into::<Self>();
    Arc [] (), |base: AS, ()| base.prop_map_into::<Self>();
}

macro_rules! impl_arbitrary_f2 {
    ($($container:ident [$($bound:tt)*] $parameters:ty, $lift:expr;)*) => {$(
        impl<A: Debug + $($bound)*, B: Debug> ArbitraryF2<A, B> for $container<A, B> {
            type Parameters = $parameters;

            fn lift2_with<AS, BS>(fst: AS, snd: BS, args: $parameters) -> BoxedStrategy<Self>
            where
                AS: Strategy<Value = A> + 'static,
                BS: Strategy<Value = B> + 'static,
            {
                $lift(fst, snd, args).boxed()
            }
        }
    )*};
}

impl_arbitrary_f2! {
    BTreeMap [Ord] SizeRange, collection::btree_map;
    HashMap [Hash + Eq] SizeRange, collection::hash_map;
    Result [] Probability, |ok, error, odds| result::maybe_ok_weighted(odds, ok, error);
}
