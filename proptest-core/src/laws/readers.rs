//! Laws of code that reads from a stream.

use std::fmt::Debug;
use std::io::Cursor;

use super::Law;
use crate::io::{FaultStrategy, Faults, Faulty, faults};
use crate::strategy::Strategy;

/// `read` gives the same result however its input is cut into pieces.
///
/// The inputs are text or bytes. `read` gets them as a `Read` and a `BufRead`, which with the feature `tokio` is also
/// an `AsyncRead` that may be `Pending`. An `io::Error` cannot be compared, so turn it into its kind or its text.
///
/// ```
/// use proptest_core::{laws, prelude::*};
/// use std::io::BufRead;
///
/// laws::chunk_independent(any::<Vec<u8>>(), |reader| {
///     Vec::from_iter(reader.lines().map(|line| line.map_err(|error| error.kind())))
/// });
/// ```
#[track_caller]
pub fn chunk_independent<T: AsRef<[u8]> + Debug, U: PartialEq + Debug>(
    inputs: impl Strategy<Value = T>,
    read: impl Fn(Faulty<Cursor<Vec<u8>>>) -> U,
) {
    reads_alike(&Law::new("chunk independent"), &faults().without_interrupts(), inputs, read);
}

/// Like [`chunk_independent`], and reads may also fail with `ErrorKind::Interrupted`, which `read` must retry.
#[track_caller]
pub fn retries_interrupted<T: AsRef<[u8]> + Debug, U: PartialEq + Debug>(
    inputs: impl Strategy<Value = T>,
    read: impl Fn(Faulty<Cursor<Vec<u8>>>) -> U,
) {
    reads_alike(&Law::new("retries interrupted"), &faults(), inputs, read);
}

#[track_caller]
fn reads_alike<T: AsRef<[u8]> + Debug, U: PartialEq + Debug>(
    law: &Law,
    strategy: &FaultStrategy,
    inputs: impl Strategy<Value = T>,
    read: impl Fn(Faulty<Cursor<Vec<u8>>>) -> U,
) {
    forall!(input in &inputs, faults in strategy.clone().within(input.as_ref().len()) => {
        let read_with = |faults: &Faults| read(faults.reader(Cursor::new(input.as_ref().to_vec())));
        let whole = read_with(&Faults::default());
        law.equal(("read(with faults)", &read_with(&faults)), ("read(whole)", &whole), &[]);
    });
}
