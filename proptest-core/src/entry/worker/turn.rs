//! One turn of the guided search for one block, in this process.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{io, process, thread};

use super::black_box::BlackBox;
use super::orders::{Orders, Task};
use super::shelf::Shelf;
use super::watchdog;
use crate::choice::Node;
use crate::engine::execute::{Execution, Executor, Purpose, Request};
use crate::engine::search::explore::guided::{Guided, Progress};
use crate::engine::search::explore::{Explorer, Next};
use crate::engine::search::run::{Abort, Run};
use crate::engine::search::{Plan, Search};
use crate::report::{Failure, Report};
use crate::source::DeadEnd;

/// How often the tool hears from us, and how often the corpus is stored.
const NEWS: Duration = Duration::from_millis(100);
const STORING: Duration = Duration::from_millis(500);

/// Leaves word of each case before it runs.
pub(super) struct Watched<'a> {
    pub executor: Box<dyn Executor + 'a>,
    pub orders: &'static Orders,
    pub black_box: BlackBox,
    pub timeout: Duration,
    /// Whether the property wants each failing case in a process of its own.
    pub isolates: bool,
    pub has_failed: bool,
}

impl Executor for Watched<'_> {
    fn run(&mut self, request: Request) -> Execution {
        self.black_box.record(&request);
        let counts = matches!(request.purpose, Purpose::Search(_)) && !self.has_failed;
        let execution = watchdog::watch(self.timeout, || self.executor.run(request));
        if let Some(fault) = execution.fault().filter(|_| counts) {
            self.orders.say(&format!("failing {}", fault.panic));
            self.has_failed = true;
            if self.isolates {
                // On this thread, it would run destructors that may wait for the test's own locks.
                let _ = thread::spawn(|| process::exit(1)).join();
            }
        }
        execution
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.executor.dead_end()
    }
}

struct Turn {
    guided: Guided,
    shelf: Shelf,
    orders: &'static Orders,
    folder: PathBuf,
    start: Instant,
    /// When each is due next.
    news: Duration,
    storing: Duration,
    end: Duration,
    cases: u64,
    /// None counts until each state machine has taken a step.
    valid: u64,
    /// How many cases the corpus had, and how many finds were theirs, once they have run.
    stored: u64,
    old_finds: Option<u64>,
}

/// `guided` is given the seed, and the stored cases.
pub(super) fn search(
    mut watched: Watched<'_>,
    plan: Plan,
    guided: impl FnOnce(u64, Vec<Vec<Node>>) -> Guided,
    folder: PathBuf,
) -> Report {
    let orders = watched.orders;
    let (shelf, cases) =
        match Shelf::open(folder.clone(), |it| orders.say(&format!("warning {it}"))) {
            Ok(opened) => opened,
            Err(error) => return Report::misuse(unusable(&folder, &error)),
        };
    let mut turn = Turn {
        stored: cases.len() as u64,
        guided: guided(plan.seed, cases),
        shelf,
        orders,
        folder,
        start: Instant::now(),
        news: Duration::ZERO,
        storing: STORING,
        end: orders.longest,
        cases: 0,
        valid: 0,
        old_finds: None,
    };
    Search::new(&mut watched, plan).given_and(&mut turn)
}

fn unusable(folder: &std::path::Path, error: &io::Error) -> String {
    format!(
        "its corpus cannot be kept in {}: {error}. Name another folder with --corpus",
        folder.display()
    )
}

impl Turn {
    fn tell(&mut self, report: &Report) {
        if report.has_each_machine_stepped() {
            self.valid = report.cases();
        }
        let Progress { edges, finds } = self.guided.progress();
        let cases = self.cases;
        let valid = self.valid;
        let finds = finds - self.old_finds.unwrap_or(finds);
        let kept = self.guided.cases().map_or(self.stored, |cases| cases.len() as u64);
        self.orders.say(&format!("status {cases} {valid} {edges} {finds} {kept}"));
    }

    /// A property that rejects all for now is not to lose its corpus.
    fn store(&mut self) -> Result<(), Abort> {
        let cases =
            self.guided.cases().filter(|_| self.valid > 0 && self.orders.task == Task::Search);
        let stored = cases.map_or(Ok(()), |cases| self.shelf.store(cases));
        stored.map_err(|error| Failure::misuse(unusable(&self.folder, &error)))
    }
}

impl Explorer for Turn {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        let now = self.start.elapsed();
        if self.cases == self.stored {
            self.old_finds = Some(self.guided.progress().finds);
            // The corpus is to take no more than a quarter of a turn.
            self.end = self.orders.length.max(4 * now).min(self.orders.longest);
            self.news = self.news.min(self.end);
        }
        if now >= self.news && self.cases > 0 {
            let is_over = now >= self.end || self.orders.are_withdrawn();
            self.tell(&run.report);
            self.news = self.end.min(now + NEWS.min(now));
            if is_over || now >= self.storing {
                self.store()?;
                self.storing = self.start.elapsed() + STORING;
            }
            if now >= self.end && self.old_finds.is_none() && self.orders.turns == 0 {
                let folder = self.folder.display();
                run.report.warn(format!("no new case was tried, as those in {folder} take longer than their share of --time"));
            }
            if is_over {
                return Ok(Next::Done);
            }
        }
        self.cases += 1;
        self.guided.next(run)
    }

    fn learn(&mut self, execution: &mut Execution, run: &mut Run) -> Result<(), Abort> {
        self.guided.learn(execution, run)?;
        if execution.fault().is_some() {
            self.tell(&run.report);
            // A folder that cannot be written must not hide the failure.
            let _ = self.store();
        }
        Ok(())
    }
}
