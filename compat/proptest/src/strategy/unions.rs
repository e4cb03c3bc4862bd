//! Strategies that pick one of several alternatives. Values shrink towards earlier alternatives.

use std::sync::Arc;

use proptest_core::ext::Chooser;

use super::{NewTree, Strategy, ValueTree};
use crate::test_runner::TestRunner;

/// A value with its weight.
pub type W<T> = (u32, T);
pub type WA<T> = (u32, Arc<T>);

#[derive(Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct Union<T: Strategy> {
    weights: Vec<u32>,
    options: Vec<Arc<T>>,
}

pub type UnionValueTree<T> = <T as Strategy>::Tree;

impl<T: Strategy> Union<T> {
    pub fn new(options: impl IntoIterator<Item = T>) -> Self {
        Self::new_weighted(options.into_iter().map(|option| (1, option)).collect())
    }

    pub fn new_weighted(options: Vec<W<T>>) -> Self {
        assert!(!options.is_empty(), "a union needs at least one option");
        let (weights, options) =
            options.into_iter().map(|(weight, option)| (weight, Arc::new(option))).unzip();
        Self { weights, options }
    }

    pub fn or(mut self, other: T) -> Self {
        self.weights.push(1);
        self.options.push(Arc::new(other));
        self
    }
}

impl<T: Strategy> Clone for Union<T> {
    fn clone(&self) -> Self {
        Self { weights: self.weights.clone(), options: self.options.clone() }
    }
}

impl<T: Strategy> Strategy for Union<T> {
    type Tree = T::Tree;
    type Value = T::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(runner.one_of(&self.weights, |runner, at| runner.tree(&*self.options[at]))?)
    }
}

/// A union of up to ten strategies of different types.
#[derive(Clone, Copy, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct TupleUnion<T>(T);

impl<T> TupleUnion<T> {
    pub fn new(tuple: T) -> Self {
        Self(tuple)
    }
}

/// The value tree of a [`TupleUnion`]: a tuple of `Option`s, in which only the chosen alternative
/// is `Some`.
#[derive(Clone, Copy, Debug)]
pub struct TupleUnionValueTree<T>(T);

/// Implements `Strategy` for `TupleUnion`, and `ValueTree` for its tree, for two to ten
/// alternatives.
macro_rules! tuple_unions {
    ([$($name:ident $index:tt)*]) => {};
    ([$($name:ident $index:tt)*] $next:ident $at:tt $($rest:tt)*) => {
        tuple_unions!(@one $($name $index)* $next $at);
        tuple_unions!([$($name $index)* $next $at] $($rest)*);
    };
    (@one $($name:ident $index:tt)*) => {
        impl<A: Strategy, $($name: Strategy<Value = A::Value>),*> Strategy for TupleUnion<(WA<A>, $(WA<$name>),*)> {
            type Tree = TupleUnionValueTree<(Option<A::Tree>, $(Option<$name::Tree>),*)>;
            type Value = A::Value;

            fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
                let options = &self.0;
                let mut trees = (None, $(None::<$name::Tree>),*);
                runner.one_of(&[options.0.0, $(options.$index.0),*], |runner, at| {
                    match at {
                        $($index => trees.$index = Some(runner.tree(&*options.$index.1)?),)*
                        _ => trees.0 = Some(runner.tree(&*options.0.1)?),
                    }
                    Ok(())
                })?;
                Ok(TupleUnionValueTree(trees))
            }
        }

        impl<A: ValueTree, $($name: ValueTree<Value = A::Value>),*> ValueTree
            for TupleUnionValueTree<(Option<A>, $(Option<$name>),*)>
        {
            type Value = A::Value;

            fn current(&self) -> A::Value {
                $(if let Some(tree) = &self.0.$index {
                    return tree.current();
                })*
                self.0.0.as_ref().expect("one option was taken").current()
            }

            fn simplify(&mut self) -> bool {
                self.0.0.as_mut().is_some_and(A::simplify) $(|| self.0.$index.as_mut().is_some_and($name::simplify))*
            }

            fn complicate(&mut self) -> bool {
                self.0.0.as_mut().is_some_and(A::complicate)
                    $(|| self.0.$index.as_mut().is_some_and($name::complicate))*
            }
        }
    };
}

tuple_unions!([] B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9);

/// Converts the probability `f` to two weights: first for the event happening, then for it not
/// happening. Panics unless `f` is strictly between 0 and 1.
pub fn float_to_weight(f: f64) -> (u32, u32) {
    assert!(f > 0.0 && f < 1.0, "a probability for a union lies between 0 and 1, and {f} does not");
    let weight = ((f * f64::from(u32::MAX)) as u32).clamp(1, u32::MAX - 1);
    (weight, u32::MAX - weight)
}
