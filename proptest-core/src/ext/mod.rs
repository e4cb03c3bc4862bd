//! Support for offering another library's API on this engine, as `forall-proptest` does.
//!
//! That library's generator type holds a [`Supply`] and is a [`Chooser`]. Its tests run in a [`Harness`].
//!
//! ```
//! use proptest_core::ext::{Chooser, Harness, Supply, Verdict};
//!
//! struct Dice(Supply);
//!
//! impl Chooser for Dice {
//!     fn supply(&mut self) -> &mut Supply {
//!         &mut self.0
//!     }
//! }
//!
//! let mut dice = Dice(Supply::new(None));
//! let report = Harness::default().run("doc::rolls::Body", &mut |trial| {
//!     let rolls = trial.bind("rolls", |source| {
//!         dice.borrowing(source, |dice| dice.list(0..=9, |dice| dice.draw(&(1..=6))))
//!     });
//!     trial.judge(|| if rolls.contains(&5) { Verdict::Fail("five".into(), None) } else { Verdict::Pass });
//! });
//! assert_eq!(report.unwrap().failure().unwrap().shrunk()[0].value(), "[5]");
//! ```

mod chooser;
mod prefer;

pub use chooser::{Chooser, Supply};
pub use prefer::prefer;

pub use crate::engine::search::RecordedCase;
pub use crate::entry::harness::{Harness, Trial, Verdict, is_called_by_attribute};
pub use crate::platform::{Host, set_host};
#[cfg(feature = "regex")]
pub use crate::strategy::catalog::regex::{parsed_bytes_regex, parsed_regex};
use crate::{panics, report};

/// What the platform offers. WebAssembly and Miri lack some of what a test usually has.
pub mod platform {
    pub use crate::platform::{CAN_UNWIND, IS_INTERPRETED, can_read_files, variables};
}

/// Prints a warning past libtest's capture, unless this process has printed it before.
pub fn warn(warning: &str) {
    report::warn_once(warning);
}

/// Runs `work`. If it panics, returns the panic's message instead of printing it.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panics::install();
    panics::catch(work).map_err(|panic| panic.message)
}
