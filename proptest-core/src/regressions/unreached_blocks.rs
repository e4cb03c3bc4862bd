//! Warns about saved cases that never run, because their test no longer has as many `forall!` blocks.

use std::cell::RefCell;

use forall_protocol::regressions::SavedCase;

use super::Store;
use crate::panics;
use crate::report::warn_once;

thread_local! {
    static BLOCK_CHECK: RefCell<BlockCheck> = RefCell::default();
}

/// Warns about saved cases whose block number is higher than that of the test's last block. It does
/// so when it is dropped with the test's thread, since only then is the last block known.
#[derive(Default)]
struct BlockCheck {
    /// The store of the latest block, if that block ran in full and passed. Otherwise the test may
    /// have ended early, and nothing is known about later blocks.
    latest: Option<Store>,
    /// The locations of saved cases that a block ran although they have another block's number.
    adopted: Vec<String>,
}

/// Notes that a block has ended. `store` holds the block's saved cases, and is `None` unless the block
/// ran in full and passed.
pub(crate) fn note_block_ended(store: Option<Store>) {
    BLOCK_CHECK.with_borrow_mut(|check| check.latest = store);
}

/// Notes that the running block has run the saved case at `location`, which has another block's number.
pub(crate) fn note_adopted(location: String) {
    BLOCK_CHECK.with_borrow_mut(|check| check.adopted.push(location));
}

/// A message for each case in `store` whose block would come after that of the store, and that no block has run.
pub(crate) fn stale_cases(store: &Store) -> Vec<String> {
    BLOCK_CHECK.with_borrow(|check| check.stale_cases(store))
}

impl BlockCheck {
    fn stale_cases(&self, store: &Store) -> Vec<String> {
        let mut cases = store.file.load().unwrap_or_default().cases;
        cases.retain(|case| case.block > store.block && !self.adopted.contains(&case.location));
        let message = |SavedCase { location, block, comment, .. }| {
            format!(
                "{location}: this saved case is stale: it was `{comment}` in block {block}, and the \
                 test now ends after block {}. Give it the number of its block, or delete the line",
                store.block
            )
        };
        cases.into_iter().map(message).collect()
    }
}

impl Drop for BlockCheck {
    fn drop(&mut self) {
        if let Some(store) = self.latest.as_ref().filter(|_| !panics::has_panicked()) {
            self.stale_cases(store).iter().for_each(|message| warn_once(message));
        }
    }
}
