//! Implements `Strategy` for tuples of up to twelve strategies.

use crate::strategy::{NewTree, Strategy, ValueTree};
use crate::test_runner::TestRunner;

#[derive(Clone, Copy, Debug)]
pub struct TupleValueTree<T> {
    trees: T,
    /// The index of the element that is being simplified.
    at: usize,
}

impl<T> TupleValueTree<T> {
    pub fn new(inner: T) -> Self {
        Self { trees: inner, at: 0 }
    }
}

/// Calls the macro `$call` once for each tuple length from 1 to 12, with that tuple's type
/// parameters and field indices.
macro_rules! each_tuple {
    ($call:ident) => {
        each_tuple!($call [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
    };
    ($call:ident [$($done:tt)*]) => {};
    ($call:ident [$($done:tt)*] $name:ident $index:tt $($rest:tt)*) => {
        $call!($($done)* $name $index);
        each_tuple!($call [$($done)* $name $index] $($rest)*);
    };
}

pub(crate) use each_tuple;

macro_rules! tuple {
    ($($name:ident $index:tt)*) => {
        impl<$($name: Strategy),*> Strategy for ($($name,)*) {
            type Tree = TupleValueTree<($($name::Tree,)*)>;
            type Value = ($($name::Value,)*);

            #[inline]
            fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
                Ok(TupleValueTree::new(($(runner.part_of(&self.$index)?,)*)))
            }
        }

        impl<$($name: ValueTree),*> ValueTree for TupleValueTree<($($name,)*)> {
            type Value = ($($name::Value,)*);

            #[inline(always)]
            fn current(&self) -> Self::Value {
                ($(self.trees.$index.current(),)*)
            }

            fn simplify(&mut self) -> bool {
                $(if self.at == $index {
                    if self.trees.$index.simplify() {
                        return true;
                    }
                    self.at += 1;
                })*
                false
            }

            fn complicate(&mut self) -> bool {
                $(self.at == $index && self.trees.$index.complicate())||*
            }
        }
    };
}

each_tuple!(tuple);
