//! Strategies for a container, from any strategies for what it holds.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::Debug;
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use crate::collection::{self as of, SizeRange};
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

macro_rules! of_one {
    ($($container:ident [$($bound:tt)*] $parameters:ty, $lift:expr;)*) => {$(
        impl<A: Debug + 'static + $($bound)*> ArbitraryF1<A> for $container<A> {
            type Parameters = $parameters;

            fn lift1_with<AS: Strategy<Value = A> + 'static>(base: AS, args: $parameters) -> BoxedStrategy<Self> {
                $lift(base, args).boxed()
            }
        }
    )*};
}

of_one! {
    Vec [] SizeRange, of::vec;
    VecDeque [] SizeRange, of::vec_deque;
    LinkedList [] SizeRange, of::linked_list;
    BinaryHeap [Ord] SizeRange, of::binary_heap;
    BTreeSet [Ord] SizeRange, of::btree_set;
    HashSet [Hash + Eq] SizeRange, of::hash_set;
    Option [] Probability, |base, odds| option::weighted(odds, base);
    Box [] (), |base: AS, ()| base.prop_map_into::<Self>();
    Rc [] (), |base: AS, ()| base.prop_map_into::<Self>();
    Arc [] (), |base: AS, ()| base.prop_map_into::<Self>();
}

macro_rules! of_two {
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

of_two! {
    BTreeMap [Ord] SizeRange, of::btree_map;
    HashMap [Hash + Eq] SizeRange, of::hash_map;
    Result [] Probability, |ok, error, odds| result::maybe_ok_weighted(odds, ok, error);
}
