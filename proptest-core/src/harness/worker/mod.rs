//! What a test does for `cargo forall fuzz`. Only the tool's own build has this.

mod autopsy;
mod black_box;
mod orders;
mod shelf;
mod turn;
mod watchdog;

use std::process;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::env::Environment;
use super::property::{Expectation, Property};
use super::runner::fresh_seed;
use super::site::Identity;
use crate::execute::InProcess;
use crate::execute::isolate::{Assignment, Isolated};
use crate::recording::scramble;
use crate::report::{FailureKind, Manner, Report};
use crate::search::Plan;
use black_box::BlackBox;
use orders::{Orders, Task};
use turn::Watched;

/// Never returns for the block that the orders name. For any other, gives the executor back if it is
/// to run as usual.
pub(super) fn take_over<'a>(
    property: &Property,
    test: &Identity,
    in_function: u64,
    executor: InProcess<'a>,
) -> Option<InProcess<'a>> {
    static IS_TAKEN: AtomicBool = AtomicBool::new(false);
    let Some(orders) = Orders::given() else { return Some(executor) };
    let is_named = orders.task != Task::Survey && orders.block == (test.hash(), test.block);
    if test.assignment().given_block().is_some() {
        if is_named {
            watchdog::start(orders, property.timeout.unwrap_or(orders.timeout));
        }
        return Some(executor);
    }
    if property.is_function && property.expectation != Expectation::Pass {
        return Some(executor);
    }
    if orders.task == Task::Survey {
        orders.say(&format!("block {} {} {}", test.hash(), test.block, test.name));
    }
    // Several threads may come to one block.
    if !is_named || IS_TAKEN.swap(true, Relaxed) {
        return orders.runs_others.then_some(executor);
    }
    orders.say("began");
    let mut report =
        work(orders, property, test, in_function, executor).unwrap_or_else(Report::misuse);
    property.sign(&mut report, test);
    conclude(orders, report)
}

fn work(
    orders: &'static Orders,
    property: &Property,
    test: &Identity,
    in_function: u64,
    executor: InProcess<'_>,
) -> Result<Report, String> {
    let (environment, isolates) = (Environment::read()?, property.isolates());
    let timeout = property.timeout.unwrap_or(orders.timeout);
    let black_box =
        BlackBox::open(&orders.folder).map_err(|it| format!("no file can be mapped: {it}"))?;
    let plan = || {
        let mut plan = property.plan(&environment, test, in_function, false);
        plan.triage.fresh = plan.triage.fresh.filter(|_| orders.task == Task::Search);
        let seed = environment.seed.unwrap_or_else(fresh_seed) ^ scramble(orders.turns);
        // Sizes are to grow as in a usual run, and the shares of classes mean nothing here.
        Plan { name: Some(test.name.clone()), seed, cases: 256, covers: &[], ..plan }
    };
    if orders.task == Task::Search {
        watchdog::check_room(orders)?;
        watchdog::start(orders, timeout);
        let watched = Watched { executor, orders, black_box, isolates, has_failed: false };
        let corpus = orders.corpus.join(format!("{}.{}", test.file_stem(), test.block));
        return Ok(turn::search(watched, plan(), property.site.dictionary(test), corpus));
    }
    let assignment = Assignment { test: orders.test.clone(), ..test.assignment() };
    let isolated = Isolated::new(assignment, Some(timeout));
    let request = black_box.request().ok_or("its process ended before its first case")?;
    let mut report = autopsy::examine(isolated, &plan, request, orders.charge());
    if !isolates && report.failure().is_some_and(|failure| failure.manner != Manner::Panic) {
        report.warn(
            "`cargo test` replays this case with no limits, and may crash or hang on it. A property with \
             a `timeout` runs its cases in a child process, where that is a plain failure"
                .to_owned(),
        );
    }
    Ok(report)
}

fn conclude(orders: &Orders, mut report: Report) -> ! {
    report.classes = Default::default();
    if report.passed() {
        report.warnings().for_each(|warning| orders.say(&format!("warning {warning}")));
    }
    orders.say(&match report.failure().map(|failure| failure.kind()) {
        None => "passed".to_owned(),
        Some(FailureKind::Misuse) => format!("refused {report}"),
        Some(_) => format!("failed {report}"),
    });
    process::exit(0)
}

/// A block has run as usual. If it fails in a test that passes, it is meant to.
pub(super) fn ran(test: &Identity, report: &Report) {
    if let Some(orders) = Orders::given().filter(|_| !report.passed()) {
        orders.say(&format!("falsified {} {}", test.hash(), test.block));
    }
}
