//! Measures CPU time and memory use, and silences output.

use std::time::Duration;

use gag::Gag;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use crate::Result;

/// Runs `work`, and returns its result and the CPU time that `who` spent meanwhile.
pub fn cpu_time<T>(who: UsageWho, work: impl FnOnce() -> T) -> Result<(T, Duration)> {
    let spent = || getrusage(who).map(|usage| usage.user_time() + usage.system_time());
    let before = spent()?;
    let result = work();
    let microseconds = (spent()? - before).num_microseconds();
    Ok((result, Duration::from_micros(microseconds.try_into()?)))
}

/// Returns the peak resident memory of `who`, in MiB. For children, it is that of the largest.
pub fn peak_memory(who: UsageWho) -> Result<i64> {
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    Ok((getrusage(who)?.max_rss() * unit) >> 20)
}

/// Runs `work` with its output thrown away, since some libraries always print their reports.
pub fn muted<T>(work: impl FnOnce() -> T) -> Result<T> {
    let _gags = (Gag::stdout()?, Gag::stderr()?);
    Ok(work())
}
