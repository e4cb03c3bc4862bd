//! [`Fun`], a generated function that a property can take as an argument.

use std::collections::HashMap;
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::report::placeholders;
use crate::source::{Reject, Source};
use crate::strategy::arbitrary::{Arbitrary, any};
use crate::strategy::catalog::collection::vec;

/// A pure function from `A` to `B`. It prints and shrinks as a table of the calls that were made.
///
/// Arguments are told apart by their `Debug` text, so equal ones must print alike, as hash
/// collections do not. For several arguments, take a tuple.
///
/// ```
/// use proptest_core::prelude::*;
/// use proptest_core::Fun;
///
/// let report = Runner::new().run(|| forall!(f: Fun<u8, u8> => f.call(&1) == f.call(&2)));
/// assert_eq!(report.failure().unwrap().shrunk()[0].value(), "{2 => 1, _ => 0}");
/// ```
pub struct Fun<A: ?Sized, B> {
    /// The function's results. The n-th distinct argument that it is called with gets the n-th
    /// result, starting over at the end of the list. The list is never empty.
    outputs: Vec<B>,
    calls: Arc<Calls>,
    argument: PhantomData<fn(&A)>,
}

/// The distinct arguments that a [`Fun`] was called with. Maps the `Debug` text of each argument to
/// its position in the order of first calls.
#[derive(Default)]
struct Calls(Mutex<HashMap<String, usize>>);

impl Calls {
    fn lock(&self) -> MutexGuard<'_, HashMap<String, usize>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Formats the calls as a table of arguments and results, for a report. Calls that gave the
    /// first output are left out, because the table's default row covers them.
    fn table(&self, outputs: &[String]) -> String {
        let calls = self.lock();
        let mut arguments = std::vec![""; calls.len()];
        calls.iter().for_each(|(argument, &nth)| arguments[nth] = argument);
        let rows = arguments.iter().zip(outputs.iter().cycle()).filter(|row| *row.1 != outputs[0]);
        let rows: String =
            rows.map(|(argument, output)| format!("{argument} => {output}, ")).collect();
        format!("{{{rows}_ => {}}}", outputs[0])
    }
}

impl<A: Debug + ?Sized, B: Clone> Fun<A, B> {
    /// Calls the function. Equal arguments give equal results.
    pub fn call(&self, argument: &A) -> B {
        let text = format!("{argument:?}");
        let mut calls = self.calls.lock();
        let next = calls.len();
        self.outputs[*calls.entry(text).or_insert(next) % self.outputs.len()].clone()
    }
}

impl<A: ?Sized, B: Arbitrary> Arbitrary for Fun<A, B> {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        let outputs = source.draw(&vec(any(), 1..))?;
        Ok(Self { outputs, calls: Arc::default(), argument: PhantomData })
    }
}

/// A clone of a [`Fun`] gives the same results as the original, and shares its record of calls.
impl<A: ?Sized, B: Clone> Clone for Fun<A, B> {
    fn clone(&self) -> Self {
        Self {
            outputs: self.outputs.clone(),
            calls: Arc::clone(&self.calls),
            argument: PhantomData,
        }
    }
}

impl<A: ?Sized, B: Debug> Debug for Fun<A, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outputs: Vec<_> = self.outputs.iter().map(|output| format!("{output:?}")).collect();
        let calls = Arc::clone(&self.calls);
        placeholders::write(f, move || calls.table(&outputs))
    }
}
