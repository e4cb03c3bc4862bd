//! The usual mode: a whole search for a counterexample, under `cargo test` or cargo-nextest.

use super::block::Block;
use crate::engine::execute::InProcess;
use crate::engine::search::Search;
use crate::entry::env::Environment;
use crate::entry::orphans;
use crate::regressions::unreached_blocks;
use crate::report::Report;

/// Runs the block's examples, saved cases and generated cases. Then warns about any saved cases of
/// this test program that no longer run.
pub(super) fn run(block: &Block<'_>, environment: &Environment, executor: InProcess<'_>) -> Report {
    let plan = block.plan(environment);
    let report =
        block.with_executor(environment, block.isolation(), executor, plan, |executor, plan| {
            Search::new(executor, plan).run_all()
        });
    let test = &block.test;
    if block.property.site.is_test && test.is_libtest && environment.persists && !cfg!(miri) {
        let ran_in_full = report.passed() && environment.replay.is_none();
        unreached_blocks::note_block_ended(ran_in_full.then(|| test.store()));
        orphans::check_files(test);
    }
    report
}
