//! Checks that a case which a hunt has found kills its mutant by itself, and saves it for the user.

use std::path::Path;

use anyhow::{Error, Result};
use forall_protocol::hunt::Step;
use forall_protocol::regressions::RegressionFile;

use super::trials::UncheckedKill;
use super::{Hunt, HuntState};
use crate::mutate::grading::BaselineTest;
use crate::report::results::{Counterexample, Retry};
use crate::testing::switch::Mode;
use crate::workspace::project;

/// How reports say when a hunt's counterexample was found.
const FOUND: &str = "in the hunt";

/// Runs the test as it would run if the kill's case were saved: first on the real code, and then on the
/// mutant. The mutant is caught if the first passes and the second fails. Either way it is hunted no more.
pub fn check(hunt: &Hunt, state: &mut HuntState, kill: &UncheckedKill) -> Result<()> {
    let Some(&baseline) = state.tests.iter().find(|test| test.number == kill.test) else {
        return Ok(());
    };
    let run = |step, mode| {
        hunt.grader.try_test(baseline, &state.test_for(baseline.test, step, &kill.findings), mode)
    };
    let confirmed = match run(Step::Describe, Mode::Idle)?.map(|failure| failure.counterexample) {
        None => run(Step::Verify, Mode::Mutant(kill.mutant))?,
        Some(None) => None,
        Some(Some(case)) => {
            state.add_real_failure(baseline, case);
            return Ok(());
        }
    };
    state.survivors.remove(&kill.mutant);
    let Some(mut confirmed) = confirmed else {
        eprintln!(
            "warning: `{}` failed under a mutant in the hunt, and that case alone does not kill it. It may keep state \
             from case to case, or not replay saved ones",
            baseline.test.name.name
        );
        return Ok(());
    };
    if let Some(case) = &mut confirmed.counterexample {
        case.found = FOUND.to_owned();
    }
    let mut saved_to = None;
    if hunt.saves {
        match save(hunt, baseline, &kill.findings) {
            Ok(file) => saved_to = file,
            Err(error) => eprintln!("warning: a case of the hunt was not saved: {error:#}"),
        }
    }
    state.results.retries.insert(kill.mutant, Retry::Caught(confirmed, saved_to));
    Ok(())
}

/// Adds the cases under `findings` to the user's own regression files. Returns the path of the file,
/// from the root of the workspace, or `None` if there were no cases.
fn save(hunt: &Hunt, baseline: &BaselineTest, findings: &Path) -> Result<Option<String>> {
    // Cargo runs a test in the folder of its package.
    let package = hunt.builder.cargo.scratch.original_of(&baseline.test.invocation.folder)?;
    let mut saved_to = None;
    for found in RegressionFile::all_in(findings) {
        let users = found.moved_to(&package);
        for case in found.load().map_err(Error::msg)?.cases {
            users.add(case.entry(), &case.comment, case.marks, None).map_err(Error::msg)?;
        }
        saved_to = Some(project::relative(users.path(), hunt.builder.project.root()));
    }
    Ok(saved_to)
}

impl HuntState<'_> {
    /// Records that a test fails on the real code with this `case`, and takes it out of the hunt.
    pub(super) fn add_real_failure(&mut self, baseline: &BaselineTest, case: Counterexample) {
        let case = Counterexample { found: FOUND.to_owned(), ..case };
        self.results.failures.push(format!("`{}` failed {case}", baseline.test.name.name));
        self.tests.retain(|test| test.number != baseline.number);
    }
}
