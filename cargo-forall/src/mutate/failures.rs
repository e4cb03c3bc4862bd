//! Tests that fail with no mutant on.

use anyhow::{Result, bail};

use super::build::Builder;
use crate::testing::listing::Failure;
use crate::testing::outcome::TestName;
use crate::util::progress;
use crate::util::text::count;

/// How many failing tests have their output shown.
const SHOWN: usize = 3;

/// Finds out whose fault it is, if any do.
pub(super) fn ensure_none_fail(
    failures: &[Failure],
    left_out: &[TestName],
    builder: &Builder,
) -> Result<()> {
    if failures.is_empty() {
        return Ok(());
    }
    failures.iter().take(SHOWN).for_each(|it| progress::stage("Failing", &it.name.to_string()));
    progress::stage("Checking", "whether a plain `cargo test` fails too");
    let outputs: String = failures.iter().take(SHOWN).map(|it| format!("\n{it}")).collect();
    let names: String = failures.iter().map(|it| format!("    {}\n", it.name)).collect();
    let tests = count(failures.len(), "test");
    // Rustdoc splits an argument at its spaces, and no test that fails may be skipped with the others.
    let can_skip = |name: &&str| !name.contains(' ') && !names.contains(name);
    if builder.passes(left_out.iter().map(|it| &*it.name).filter(can_skip))? {
        bail!(
            "cargo forall cannot run {tests} that `cargo test` can\n{outputs}\nFailing:\n{names}\n\
             This is our limit, and no fault of the tests: we run each in a process of its own, on sources \
             with mutants woven in. Leave such a test out with --skip-test"
        );
    }
    bail!(
        "{tests} {} already failing, with no mutant on\n{outputs}\nFailing:\n{names}\n\
         `cargo test` fails too, in our copy of the workspace. Fix that first, or leave a test out with \
         --skip-test. If it passes in your own folder, the fault is in our copy: {}",
        if failures.len() == 1 { "is" } else { "are" },
        builder.cargo.scratch.root.display()
    )
}
