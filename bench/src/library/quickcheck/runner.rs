//! Runs quickcheck with closures as the generator, shrinker and property. quickcheck accepts only
//! plain functions and `Arbitrary` types, so the closures reach it through a thread-local.

use std::any::Any;
use std::cell::RefCell;
use std::fmt::Debug;
use std::rc::Rc;

use super::api::{Arbitrary, Gen, QuickCheck};
use forall_problems::{Body, Run};

/// The candidates that one step of shrinking offers.
pub type Shrinks<T> = Box<dyn Iterator<Item = T>>;

/// quickcheck's default generator size, which must be given explicitly when a seed is.
const SIZE: usize = 100;

pub fn runner(run: Run) -> QuickCheck {
    let generator = Gen::from_size_and_seed(SIZE, run.seed);
    QuickCheck::new().rng(generator).tests(run.cases.into())
}

pub fn check<T: Clone + Debug + 'static>(
    run: Run,
    generate: impl Fn(&mut Gen) -> T + 'static,
    shrink: impl Fn(&T) -> Shrinks<T> + 'static,
    body: Body<T>,
) {
    let generate = Box::new(generate);
    let shrink = Box::new(shrink);
    CURRENT.set(Rc::new(Property { generate, shrink, body }));
    let test: fn(Input<T>) -> bool = |input| (current().body)(input.0);
    let _ = runner(run).quicktest(test);
}

type Shrinker<T> = dyn Fn(&T) -> Shrinks<T>;

struct Property<T> {
    generate: Box<dyn Fn(&mut Gen) -> T>,
    shrink: Box<Shrinker<T>>,
    body: Body<T>,
}

thread_local! {
    static CURRENT: RefCell<Rc<dyn Any>> = RefCell::new(Rc::new(()));
}

fn current<T: 'static>() -> Rc<Property<T>> {
    CURRENT.with_borrow(Rc::clone).downcast().expect("`check` has set the property")
}

#[derive(Clone, Debug)]
struct Input<T>(T);

impl<T: Clone + 'static> Arbitrary for Input<T> {
    fn arbitrary(g: &mut Gen) -> Self {
        Self((current().generate)(g))
    }

    fn shrink(&self) -> Shrinks<Self> {
        Box::new((current().shrink)(&self.0).map(Self))
    }
}
