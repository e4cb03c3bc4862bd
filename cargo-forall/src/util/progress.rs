//! What is said on standard error while the work goes on, and work that is shared among jobs.

use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, panic, thread};

use anyhow::Result;
use indicatif::{HumanDuration, MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

/// Lets a line be printed above whatever bar is shown.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// A line in the manner of cargo.
pub fn stage(verb: &str, what: &str) {
    BARS.suspend(|| eprintln!("{verb:>12} {what}"));
}

/// Lets `write` have the terminal for a moment.
pub fn above<T>(write: impl FnOnce() -> T) -> T {
    BARS.suspend(write)
}

/// Shows its message, of any number of lines, until it is dropped.
pub fn panel() -> Result<ProgressBar> {
    shown(ProgressBar::new_spinner(), "{msg}")
}

/// Does `work`, and says `what` is slow as soon as it has taken longer than `limit`.
pub fn if_slower<T>(limit: Duration, what: &str, work: impl FnOnce() -> T) -> T {
    let (working, end) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            if end.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                stage("Slow", what);
            }
        });
        let _until_done = working;
        work()
    })
}

/// The path is shown from here, if it is below.
pub fn wrote(path: &Path) {
    let here = env::current_dir().unwrap_or_default();
    stage("Wrote", &path.strip_prefix(here).unwrap_or(path).display().to_string());
}

/// Turns until it is dropped.
pub fn spinner() -> Result<ProgressBar> {
    shown(ProgressBar::new_spinner(), "{spinner:>12} {elapsed}")
}

fn shown(bar: ProgressBar, template: &str) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template(template)?.progress_chars("=> ");
    let bar = BARS.add(bar.with_style(style).with_finish(ProgressFinish::AndClear));
    bar.enable_steady_tick(Duration::from_millis(200));
    Ok(bar)
}

/// A log, as of CI, shows no bar, and gets a line each minute. `minutes` is when it got the last.
fn log_now_and_then(bar: &ProgressBar, minutes: &AtomicU64) {
    let elapsed = bar.elapsed();
    let done = bar.position();
    let all = bar.length().unwrap_or(0);
    let now = elapsed.as_secs() / 60;
    if bar.is_hidden() && minutes.fetch_max(now, Relaxed) < now {
        let left = HumanDuration(elapsed.mul_f64((all - done) as f64 / done as f64));
        stage("Done", &format!("{done} of {all}, about {left} left"));
    }
}

/// Does `work` for each item under a progress bar. It is given the number of its job.
pub fn parallel<T: Sync, R: Send>(
    jobs: usize,
    items: &[T],
    work: impl Fn(usize, &T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let template = "{elapsed:>12} [{bar:30}] {pos}/{len}, about {eta} left";
    let bar = shown(ProgressBar::new(items.len() as u64), template)?;
    let minutes = AtomicU64::new(0);
    quietly(jobs, items, |job, item| {
        let result = work(job, item);
        bar.inc(1);
        log_now_and_then(&bar, &minutes);
        result
    })
}

/// The same, with no bar.
pub fn quietly<T: Sync, R: Send>(
    jobs: usize,
    items: &[T],
    work: impl Fn(usize, &T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let next = AtomicUsize::new(0);
    let job = |number| {
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(item) = items.get(index) else { return done };
            done.push((
                index,
                work(number, item).inspect_err(|_| next.store(items.len(), Relaxed)),
            ));
        }
    };
    let mut done: Vec<_> = thread::scope(|scope| {
        let start = |number| scope.spawn(move || job(number));
        let threads: Vec<_> = (0..jobs.min(items.len())).map(start).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined.flat_map(|done| done.unwrap_or_else(|it| panic::resume_unwind(it))).collect()
    });
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
