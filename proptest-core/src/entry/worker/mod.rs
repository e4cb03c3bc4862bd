//! What a test does for `cargo forall fuzz`, and for a hunt. Only the tool's own build has this.

mod autopsy;
mod black_box;
mod hunt;
mod orders;
mod shelf;
mod turn;
mod watchdog;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use forall_sensor::Quarry;

use super::env::Environment;
use super::property::{Expectation, Property};
use super::runner::fresh_seed;
use super::site::Identity;
use crate::choice::scramble;
use crate::engine::case::coverage::Coverage;
use crate::engine::execute::isolate::{Assignment, Isolated};
use crate::engine::execute::{Executor, InProcess};
use crate::engine::search::Plan;
use crate::engine::search::explore::guided::{Guided, RANDOM_SHARE};
use crate::report::{Failure, FailureKind, Manner, Origin, Report};
use black_box::BlackBox;
use hunt::{Hunter, Witness};
use orders::{Block, Orders, Task};
use turn::Watched;

/// Instrumented code is slow, and a step may take a process. `cargo test` shrinks a saved case further.
const SHRINK_TIME: Duration = Duration::from_secs(30);
/// A hunt may have hundreds of cases to shrink.
const HASTY_SHRINK_TIME: Duration = Duration::from_secs(1);

thread_local! {
    /// The last that this thread has come to.
    static BLOCK: Cell<Block> = Cell::default();
}

/// Gives the executor back if the block is to run as usual. After the one that the orders name, the test
/// goes on with no more blocks, and so cleans up.
pub(super) fn take_over<'a>(
    property: &Property,
    test: &Identity,
    in_function: u64,
    executor: InProcess<'a>,
) -> Option<InProcess<'a>> {
    static IS_DONE: AtomicBool = AtomicBool::new(false);
    let Some(orders) = Orders::given() else { return Some(executor) };
    let block = arrive(test);
    let is_named = orders.task != Task::Survey && orders.block == block;
    if test.assignment().given_block().is_some() {
        if is_named {
            watchdog::start(orders);
        }
        let is_twin = Block { twins: block.twins, ..orders.block } == block && !is_named;
        return (!is_twin || orders.task != Task::Autopsy).then_some(executor);
    }
    if is_named {
        IS_DONE.store(true, Relaxed);
        orders.say("began");
        let report = work(orders, property, test, in_function, executor);
        conclude(orders, property, test, report.unwrap_or_else(Report::misuse));
        return None;
    }
    if property.expectation != Expectation::Pass && property.is_function {
        return Some(executor);
    }
    if orders.task == Task::Survey {
        orders.say(&format!("block {block} {}", test.name));
    }
    let runs = orders.runs_others && !IS_DONE.load(Relaxed) && !property.is_whole(test);
    runs.then(|| watchdog::start(orders)).and(Some(executor))
}

fn arrive(test: &Identity) -> Block {
    static ARRIVALS: Mutex<BTreeMap<(u32, u64), u64>> = Mutex::new(BTreeMap::new());
    let mut all = ARRIVALS.lock().unwrap_or_else(PoisonError::into_inner);
    let twins = *all.entry((test.hash(), test.block)).and_modify(|count| *count += 1).or_default();
    BLOCK.set(Block { test: test.hash(), number: test.block, twins });
    BLOCK.get()
}

fn work(
    orders: &'static Orders,
    property: &Property,
    test: &Identity,
    in_function: u64,
    executor: InProcess<'_>,
) -> Result<Report, String> {
    let environment = Environment::read()?;
    let isolates = property.isolates();
    let timeout = property.timeout.unwrap_or(orders.timeout);
    let unmapped = |error| format!("no file can be mapped: {error}");
    let black_box = BlackBox::open(&orders.folder).map_err(unmapped)?;
    let quarry = Quarry::open();
    let is_hunt = quarry.is_some();
    let plan = || {
        let mut plan = property.plan(&environment, test, in_function, false);
        plan.triage.fresh = plan.triage.fresh.filter(|_| orders.task == Task::Search);
        plan.triage.shrink_time.get_or_insert(SHRINK_TIME);
        if is_hunt {
            let triage = &mut plan.triage;
            (triage.fresh, triage.explains, triage.max_failures) = (None, false, 1);
            triage.shrink_time = Some(HASTY_SHRINK_TIME);
            triage.store = Some(crate::regressions::Store {
                file: test.store().file.moved_to(&orders.folder.join("catch")),
                block: test.block,
            });
        }
        let seed = environment.seed.unwrap_or_else(fresh_seed) ^ scramble(orders.turns);
        // Sizes are to grow as in a usual run, and the shares of classes mean nothing here.
        Plan { name: Some(test.name.clone()), seed, cases: 256, covers: &[], ..plan }
    };
    if orders.task != Task::Autopsy {
        watchdog::check_room(orders)?;
        watchdog::start(orders);
        drop(executor.case.signal::<Coverage>());
        let isolates = isolates && orders.task == Task::Search;
        let executor: Box<dyn Executor> = match quarry {
            Some(quarry) if orders.task == Task::Witness => Box::new(Witness { executor, quarry }),
            Some(quarry) => Box::new(Hunter::new(executor, quarry, orders).map_err(unmapped)?),
            None => Box::new(executor),
        };
        let watched = Watched { executor, orders, black_box, timeout, isolates, has_failed: false };
        let twins = Some(orders.block.twins).filter(|&it| it > 0);
        let twins = twins.map_or(String::new(), |it| format!("-{it}"));
        let corpus = orders.corpus.join(format!("{}.{}{twins}", test.file_stem(), test.block));
        let share = if is_hunt { hunt::RANDOM_SHARE } else { RANDOM_SHARE };
        let guided = |seed, cases| Guided::new(seed, property.site.dictionary(test), cases, share);
        return Ok(turn::search(watched, plan(), guided, corpus));
    }
    let assignment = Assignment { test: orders.test.clone(), ..test.assignment() };
    let isolated = Isolated::new(assignment, Some(timeout));
    let request = black_box.request().ok_or("its process ended before its first case")?;
    let mut report = autopsy::examine(isolated, executor, &plan, request, orders.charge());
    if !isolates && report.failure().is_some_and(|failure| failure.manner != Manner::Panic) {
        report.warn(
            "`cargo test` replays this case with no limits, so it may crash, hang or end early, unless the \
             property has a `timeout`. If the case is only slow or large, raise --timeout or --memory"
                .to_owned(),
        );
    }
    Ok(report)
}

fn conclude(orders: &Orders, property: &Property, test: &Identity, mut report: Report) {
    if let Some(failure) = report
        .failure()
        .filter(|it| orders.task == Task::Witness && it.kind == FailureKind::Falsified)
    {
        orders.say(&format!("witness {}\n{}", failure.panic.message, failure.values()));
    }
    // What a hunt saves is for the tool.
    if Quarry::open().is_some() {
        report.failures.iter_mut().for_each(|failure| failure.saved_to = None);
    }
    property.sign(&mut report, test);
    let is_unsaved =
        |it: &Failure| it.saved_to.is_none() && matches!(it.origin, Origin::Generated(_));
    if report.failure().is_some_and(|it| is_unsaved(it) && it.kind != FailureKind::Misuse) {
        report.warn(
            "this failure is not saved, so a plain `cargo test` will not replay it".to_owned(),
        );
    }
    report.classes = Default::default();
    if report.passed() {
        report.warnings().for_each(|warning| orders.say(&format!("warning {warning}")));
    }
    orders.say(&match report.failure().map(|failure| failure.kind()) {
        None => "passed".to_owned(),
        Some(FailureKind::Misuse) => format!("refused {report}"),
        Some(_) => format!("failed {report}"),
    });
}

/// A block has run as usual. If it fails in a test that passes, it is meant to.
pub(super) fn ran(report: &Report) {
    if let Some(orders) = Orders::given().filter(|_| !report.passed()) {
        orders.say(&format!("falsified {} {report}", BLOCK.get()));
    }
}
