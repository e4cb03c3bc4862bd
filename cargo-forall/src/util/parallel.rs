//! Runs work on several threads, for `--jobs`. [`super::progress::parallel`] adds a progress bar.

use anyhow::Result;
use rayon::ThreadPoolBuilder;
use rayon::iter::{ParallelBridge, ParallelIterator};

/// Calls `work` for each item on up to `jobs` threads, and returns the results in the items' order.
/// Items are started in order, and an error keeps the remaining ones from starting.
///
/// `work` is also given a job number below `jobs`. No two calls run at once with the same number,
/// so it can name temporary files.
pub fn map<T: Sync, R: Send>(
    jobs: usize,
    items: &[T],
    work: impl Fn(usize, &T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let pool = ThreadPoolBuilder::new().num_threads(jobs.min(items.len()).max(1)).build()?;
    let run = |(index, item)| Ok((index, work(pool.current_thread_index().unwrap_or(0), item)?));
    let mut results: Vec<(usize, R)> =
        pool.install(|| items.iter().enumerate().par_bridge().map(run).collect::<Result<_>>())?;
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

#[test]
fn results_are_in_order_and_an_error_stops_the_work() {
    let items = Vec::from_iter(0..100);
    assert_eq!(map(3, &items, |job, &item| Ok(item + job / 3)).unwrap(), items);
    let outcome = map(1, &items, |_, &item| {
        assert!(item <= 5, "{item} was started after the error");
        anyhow::ensure!(item != 5, "five");
        Ok(())
    });
    assert_eq!(outcome.unwrap_err().to_string(), "five");
}
