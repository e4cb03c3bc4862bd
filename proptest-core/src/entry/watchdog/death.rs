//! Reports on the case that is killing the process, by a fatal signal or by calling `exit`. The dying
//! thread waits in `forall_crash_handler` meanwhile.
//!
//! The heap may be damaged, and the dying thread may hold any lock. So this process only prints a few
//! lines and starts another, which reproduces, shrinks and saves the case.

use std::sync::Arc;

use forall_crash_handler::{Cause, Death, ExitPolicy, next_death, print, resume};

use super::inquiry::{Inquiry, Question};
use super::run::{Run, WatchedTest};

/// If a thread is dying, reports on it and on any others that crash or exit meanwhile, and then lets the
/// process end.
pub(super) fn report_any() {
    let Some(first) = next_death() else { return };
    let mut policy = report(first);
    while let Some(death) = next_death() {
        policy = policy.max(report(death));
    }
    // Other threads may have found failures, and will have no time to finish shrinking them.
    let runs = Run::all().clone();
    let mut threads = Vec::new();
    for run in runs {
        let unreported = run.unreported();
        if !unreported.is_empty() && !threads.contains(&run.thread_key) {
            threads.push(run.thread_key);
            let subject = run.subject();
            print(&format!(
                "\nThe process ended before {subject} could report this:\n{unreported}\n"
            ));
        }
    }
    resume(policy);
}

/// Reports on one dying thread. Returns whether an `exit` of the process must count as a failure.
fn report(death: Death) -> ExitPolicy {
    let runs = Run::all().clone();
    // The first run on a thread is the outermost one, and the only one that a test can reach again.
    match runs.iter().find(|run| run.thread_key == Some(death.thread)) {
        Some(run) => {
            let reason = format!("the process {}", death.cause);
            print(&format!("\nIn a case of {}, {reason}.\n", run.subject()));
            let reproduce = |(test, case): (&WatchedTest, _)| {
                Inquiry { seed: run.seed, case, question: Question::Crash(Some(reason)) }
                    .ask(&test.target)
            };
            if !run.test.as_ref().zip(run.running_case()).is_some_and(reproduce) {
                print(&format!("{}\n", run.repeat_advice()));
            }
            ExitPolicy::Failure
        }
        // `main` has returned, so the tests are over. A property on a thread that nobody joins is merely cut off.
        None if death.is_main_thread && death.cause == Cause::Exit => ExitPolicy::AsCalled,
        None => report_other_thread(&runs, death),
    }
}

/// Reports on a dying thread that runs no property. A case may have spawned it, or it may belong to another
/// test. So each running case is tried again, and is blamed only if it then fails.
fn report_other_thread(runs: &[Arc<Run>], death: Death) -> ExitPolicy {
    let suspects = Vec::from_iter(runs.iter().filter_map(|run| Some((run, run.running_case()?))));
    let mut policy = ExitPolicy::AsCalled;
    for (run, case) in &suspects {
        let Some(test) = &run.test else { continue };
        let inquiry =
            Inquiry { seed: run.seed, case: case.clone(), question: Question::Crash(None) };
        if inquiry.ask(&test.target) {
            policy = ExitPolicy::Failure;
        }
    }
    if policy == ExitPolicy::AsCalled {
        for run in runs {
            let subject = run.subject();
            let advice = run.repeat_advice();
            print(&format!(
                "\nOn another thread, the process {} while {subject} was running. That case may not be to blame.\n{advice}\n",
                death.cause
            ));
            policy = ExitPolicy::Failure;
        }
    }
    policy
}
