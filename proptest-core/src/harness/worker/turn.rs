//! One turn of the guided search for one block, in this process.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::black_box::BlackBox;
use super::orders::Orders;
use super::shelf::Shelf;
use super::watchdog;
use crate::case::coverage::Coverage;
use crate::execute::{Execution, Executor, InProcess, Request};
use crate::random::Dictionary;
use crate::report::{Failure, Report};
use crate::search::explore::guided::{Guided, Progress};
use crate::search::explore::{Explorer, Next};
use crate::search::run::{Abort, Run};
use crate::search::{Plan, Search};
use crate::source::DeadEnd;

/// How often the tool hears from us, and how often the corpus is stored.
const NEWS: Duration = Duration::from_millis(100);
const STORING: Duration = Duration::from_millis(500);

/// Leaves word of each case before it runs.
pub(super) struct Watched<'a> {
    pub executor: InProcess<'a>,
    pub orders: &'static Orders,
    pub black_box: BlackBox,
    /// Whether the property wants each failing case in a process of its own.
    pub isolates: bool,
    pub has_failed: bool,
}

impl Executor for Watched<'_> {
    fn run(&mut self, request: Request) -> Execution {
        self.black_box.record(&request);
        let execution = watchdog::watch(|| self.executor.run(request));
        if let Some(fault) = execution.fault().filter(|_| !self.has_failed) {
            self.orders.say(&format!("failing {}", fault.panic));
            self.has_failed = true;
            if self.isolates {
                std::process::exit(1);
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
    cases: u64,
    /// How many of the cases, and of the finds, are those of the corpus.
    stored: (u64, Option<u64>),
}

pub(super) fn search(
    mut watched: Watched<'_>,
    plan: Plan,
    dictionary: &'static Dictionary,
    folder: PathBuf,
) -> Report {
    let orders = watched.orders;
    let (shelf, cases) =
        match Shelf::open(folder.clone(), |it| orders.say(&format!("warning {it}"))) {
            Ok(opened) => opened,
            Err(error) => return Report::misuse(unusable(&folder, &error)),
        };
    let stored = (cases.len() as u64, None);
    let (guided, start) = (Guided::new(plan.seed, dictionary, cases), Instant::now());
    let (news, storing) = (Duration::ZERO, STORING);
    let mut turn = Turn { guided, shelf, orders, folder, start, news, storing, cases: 0, stored };
    drop(watched.executor.case.signal::<Coverage>());
    Search::new(&mut watched, plan).given_and(&mut turn)
}

fn unusable(folder: &std::path::Path, error: &io::Error) -> String {
    format!(
        "its corpus cannot be kept in {}: {error}. Name another folder with --corpus",
        folder.display()
    )
}

impl Turn {
    fn tell(&self, report: &Report) {
        let (Progress { edges, finds }, cases) = (self.guided.progress(), self.cases);
        let (valid, finds) = (report.cases(), finds - self.stored.1.unwrap_or(finds));
        let kept = self.guided.cases().map_or(self.stored.0, |cases| cases.len() as u64);
        self.orders.say(&format!("status {cases} {valid} {edges} {finds} {kept}"));
    }

    fn store(&mut self) -> Result<(), Abort> {
        let stored = self.guided.cases().map_or(Ok(()), |cases| self.shelf.store(cases));
        stored.map_err(|error| Failure::misuse(unusable(&self.folder, &error)))
    }
}

impl Explorer for Turn {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        if self.cases == self.stored.0 {
            self.stored.1 = Some(self.guided.progress().finds);
        }
        let (now, length) = (self.start.elapsed(), self.orders.turn.1);
        if now >= self.news && self.cases > 0 {
            let is_over = now >= length || self.orders.are_withdrawn();
            self.tell(&run.report);
            self.news = length.min(now + NEWS.min(now));
            if is_over || now >= self.storing {
                self.store()?;
                self.storing = self.start.elapsed() + STORING;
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
