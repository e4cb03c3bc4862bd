//! Status lines and progress bars on standard error, which every command shows while it works.

use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use anyhow::Result;
use indicatif::{HumanDuration, MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

/// All visible progress bars, so that they can be hidden while a line is printed.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Prints a status line in cargo's style: a right-aligned verb, and then its object.
pub fn stage(verb: &str, what: &str) {
    BARS.suspend(|| eprintln!("{verb:>12} {what}"));
}

/// Hides the progress bars while `write` prints, so that its output ends up above them.
pub fn above<T>(write: impl FnOnce() -> T) -> T {
    BARS.suspend(write)
}

/// Creates an area of the terminal that shows a message of any number of lines until it is dropped.
pub fn panel() -> Result<ProgressBar> {
    show(ProgressBar::new_spinner(), "{msg}")
}

/// Shows a spinner and the elapsed time until the result is dropped.
pub fn spinner() -> Result<ProgressBar> {
    show(ProgressBar::new_spinner(), "{spinner:>12} {elapsed}")
}

/// Runs `work`, and prints that `what` is slow as soon as it has taken longer than `limit`.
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

/// Prints that a file was written. A path below the current folder is shown relative to it.
pub fn wrote(path: &Path) {
    let here = env::current_dir().unwrap_or_default();
    stage("Wrote", &path.strip_prefix(here).unwrap_or(path).display().to_string());
}

/// Runs [`parallel::map`](super::parallel::map) while a progress bar counts the finished items.
pub fn parallel<T: Sync, R: Send>(
    jobs: usize,
    items: &[T],
    work: impl Fn(usize, &T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let bar = Bar::new(items.len())?;
    super::parallel::map(jobs, items, |job, item| {
        let result = work(job, item);
        bar.advance();
        result
    })
}

/// A progress bar that counts finished items. Where standard error is not a terminal, as in CI, it
/// prints a line each minute instead.
pub struct Bar {
    bar: ProgressBar,
    /// The number of whole minutes that had passed when the last such line was printed.
    logged_minutes: AtomicU64,
}

impl Bar {
    pub fn new(items: usize) -> Result<Self> {
        let template = "{elapsed:>12} [{bar:30}] {pos}/{len}, about {eta} left";
        let bar = show(ProgressBar::new(items as u64), template)?;
        Ok(Self { bar, logged_minutes: AtomicU64::new(0) })
    }

    /// Counts one more item as finished.
    pub fn advance(&self) {
        self.bar.inc(1);
        let elapsed = self.bar.elapsed();
        let done = self.bar.position();
        let all = self.bar.length().unwrap_or(0);
        let minutes = elapsed.as_secs() / 60;
        if self.bar.is_hidden() && self.logged_minutes.fetch_max(minutes, Relaxed) < minutes {
            let left = HumanDuration(elapsed.mul_f64((all - done) as f64 / done as f64));
            stage("Done", &format!("{done} of {all}, about {left} left"));
        }
    }
}

fn show(bar: ProgressBar, template: &str) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template(template)?.progress_chars("=> ");
    let bar = BARS.add(bar.with_style(style).with_finish(ProgressFinish::AndClear));
    bar.enable_steady_tick(Duration::from_millis(200));
    Ok(bar)
}
