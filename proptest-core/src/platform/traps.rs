//! Catches panics on WebAssembly, where a panic is a trap that only the [`Host`](super::Host) can stop.
//!
//! The two functions that have the names of `std`'s differ from those in two ways. The destructors between the panic
//! and the catch do not run. And `thread::panicking()` stays true for good, since `std` never learns of the catch.

use std::any::Any;
use std::cell::Cell;
use std::panic::AssertUnwindSafe;
use std::process;

use super::{PANICS_TRAP, host};

type Payload = Box<dyn Any + Send>;

thread_local! {
    /// The payload of the panic that is about to trap. A trap itself carries nothing.
    static PAYLOAD: Cell<Option<Payload>> = const { Cell::new(None) };
}

/// Runs `work`, and returns the payload of the panic that ends it, or the host's text for any other trap.
/// Without a host, a trap is not caught.
pub(crate) fn catch_unwind<T>(work: AssertUnwindSafe<impl FnOnce() -> T>) -> Result<T, Payload> {
    let Some(host) = host() else { return Ok(work()) };
    let mut work = Some(work);
    let mut value = None;
    PAYLOAD.set(None);
    match host.catch(&mut || value = work.take().map(|work| work())) {
        Ok(()) => Ok(value.expect("`Host::catch` must call its argument once")),
        Err(error) => Err(PAYLOAD.take().unwrap_or_else(|| Box::new(error))),
    }
}

/// Traps without calling the panic hook. The innermost [`catch_unwind`] returns `payload`.
pub(crate) fn resume_unwind(payload: Payload) -> ! {
    PAYLOAD.set(Some(payload));
    process::abort()
}

/// Called by the panic hook, so that the panic's `message` becomes the payload of its trap.
pub(crate) fn note_panic(message: &str) {
    if PANICS_TRAP {
        PAYLOAD.set(Some(Box::new(message.to_owned())));
    }
}

/// Runs `work`, and then drops `guard`, even if `work` traps.
pub(crate) fn with_guard<G, T>(mut guard: G, work: impl FnOnce(&mut G) -> T) -> T {
    let result = super::catch_unwind(AssertUnwindSafe(|| work(&mut guard)));
    drop(guard);
    result.unwrap_or_else(|payload| super::resume_unwind(payload))
}
