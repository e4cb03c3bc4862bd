//! The usual mode: a whole search for a counterexample, under `cargo test` or cargo-nextest.

use super::block::Block;
use crate::engine::execute::InProcess;
use crate::engine::search::Search;
use crate::entry::env::Environment;
use crate::entry::orphans;
use crate::regressions::unreached_blocks;
use crate::report::{Failure, Report};

/// Runs the block's examples, saved cases and generated cases. Then warns about any saved cases of
/// this test program that no longer run.
pub(super) fn run(block: &Block<'_>, environment: &Environment, executor: InProcess<'_>) -> Report {
    let plan = block.plan(environment);
    let fails_on_stale_case = plan.fails_on_stale_case;
    let mut report =
        block.with_executor(environment, block.isolation(), executor, plan, |executor, plan| {
            Search::new(executor, plan).run_all()
        });
    let test = &block.test;
    if block.is_under_libtest() && environment.persists {
        let store = (report.passed() && environment.replay.is_none()).then(|| test.store());
        // Only a block that is the whole test is known to be its last while the test can still fail.
        let last = store.as_ref().filter(|_| fails_on_stale_case && block.is_whole_test());
        match last.and_then(|store| unreached_blocks::stale_cases(store).pop()) {
            Some(message) => report.abort(*Failure::stale_case(&message)),
            None => unreached_blocks::note_block_ended(store),
        }
        orphans::check_files(test);
    }
    report
}
