//! What we tell a test to do, and how it answers. The library's `harness/worker/orders.rs` is the other
//! end. A change to either needs a new value of `forall_fuzz`, with which the library is compiled.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use crate::cli::TestLimits;
use crate::report::results::Evidence;
use crate::testing::switch::Reach;

/// An outermost block.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Block {
    /// The hash of its test, and its number on its thread.
    test: u64,
    pub number: u64,
    /// How many other threads have come to a block with those two before.
    pub twins: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    /// To name each block.
    Survey,
    Search,
    /// To look into the case that the job's last search did not live through.
    Autopsy,
    /// To find the smallest case on which a mutant differs.
    Witness,
}

#[derive(Clone, Copy)]
pub struct Orders {
    pub task: Task,
    pub block: Block,
    /// Whether the blocks before it run as usual. If not, they are skipped.
    pub runs_others: bool,
    pub stint: Stint,
}

#[derive(Clone, Copy, Default)]
pub struct Stint {
    /// How many turns the block has had.
    pub nth: u64,
    /// How long this one is, and how long it may get if the corpus is slow.
    pub length: Duration,
    pub longest: Duration,
}

pub enum Event {
    Block(Block, String),
    /// A block has failed in a usual run.
    Falsified(Block, String),
    Began,
    Status(Status),
    Warning(String),
    /// The first failure, which is yet to be shrunk.
    Failing(String),
    Overdrawn(Excess),
    /// A hunt has come so far with a mutant.
    Sign(usize, Reach),
    /// This process is about to run its first mutant.
    Tainted,
    Witness(Evidence),
    /// These end a task, the last two with a report.
    Passed,
    Failed(String),
    Refused(String),
}

#[derive(Clone, Copy)]
pub enum Excess {
    Time,
    Memory,
}

/// Of one turn so far.
#[derive(Clone, Copy, Default)]
pub struct Status {
    pub cases: u64,
    pub valid: u64,
    pub edges: u64,
    /// How often a case has done what none of the corpus does.
    pub finds: u64,
    pub kept: u64,
}

impl Orders {
    /// `folder` is that of the job, and `corpus` that of the test's package.
    pub fn give(
        self,
        command: &mut Command,
        test: &str,
        test_limits: TestLimits,
        folder: &Path,
        corpus: &Path,
    ) -> Result<Events> {
        let Self { task, block: Block { test: hash, number, twins }, runs_others, stint } = self;
        let task = match task {
            Task::Survey => "survey",
            Task::Search => "search",
            Task::Autopsy => "autopsy",
            Task::Witness => "witness",
        };
        let others = u8::from(runs_others);
        let nth = stint.nth;
        let [length, longest, timeout] = [stint.length, stint.longest, test_limits.case_timeout()]
            .map(|it| it.as_micros().min(u64::MAX.into()));
        let text = format!(
            "{task} {hash} {number} {twins} {others} {nth} {length} {longest} {timeout} {} {test}",
            test_limits.memory
        );
        command
            .env("__FORALL_ORDERS", text)
            .env("__FORALL_JOB", folder)
            .env("__FORALL_CORPUS", corpus);
        let stale =
            if self.task == Task::Autopsy { &["stop"][..] } else { &["stop", "case", "charge"] };
        stale.iter().for_each(|name| drop(fs::remove_file(folder.join(name))));
        File::create(folder.join("events"))?;
        Ok(Events { file: File::open(folder.join("events"))?, unread: Vec::new() })
    }
}

/// Has the search of the job with this folder end after its running case.
pub fn withdraw(folder: &Path) {
    let _ = File::create(folder.join("stop"));
}

/// Has the next autopsy of the job with this folder report its case with this `message`, even if it passes.
pub fn charge(folder: &Path, message: &str) -> Result<()> {
    Ok(fs::write(folder.join("charge"), message)?)
}

/// A file that grows while we read it. Each event ends with a zero byte.
pub struct Events {
    file: File,
    unread: Vec<u8>,
}

impl Events {
    pub fn news(&mut self) -> Vec<Event> {
        let _ = self.file.read_to_end(&mut self.unread);
        let end = self.unread.iter().rposition(|&byte| byte == 0).map_or(0, |at| at + 1);
        let whole = Vec::from_iter(self.unread.drain(..end));
        String::from_utf8_lossy(&whole).split('\0').filter_map(Event::parse).collect()
    }
}

impl Event {
    fn parse(text: &str) -> Option<Self> {
        let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
        let mut numbers = rest.split(' ').map_while(|it| it.parse::<u64>().ok());
        let mut next = || numbers.next();
        let mut block = || {
            let block = Block { test: next()?, number: next()?, twins: next()? };
            Some((block, rest.splitn(4, ' ').nth(3)?.to_owned()))
        };
        Some(match word {
            "block" => block().map(|(block, name)| Self::Block(block, name))?,
            "falsified" => block().map(|(block, report)| Self::Falsified(block, report))?,
            "began" => Self::Began,
            "status" => Self::Status(Status {
                cases: next()?,
                valid: next()?,
                edges: next()?,
                finds: next()?,
                kept: next()?,
            }),
            "warning" => Self::Warning(rest.to_owned()),
            "failing" => Self::Failing(rest.to_owned()),
            "hang" => Self::Overdrawn(Excess::Time),
            "memory" => Self::Overdrawn(Excess::Memory),
            "sign" => {
                let signs = [Reach::Same, Reach::Unmeasured, Reach::Different];
                Self::Sign(next()? as usize, *signs.get(next()? as usize)?)
            }
            "tainted" => Self::Tainted,
            "witness" => {
                let (values, lines) = rest.split_once('\n')?;
                let lines = lines.lines().map(|it| it.strip_prefix("    ").unwrap_or(it));
                Self::Witness(Evidence {
                    bindings: Vec::from_iter(lines).join("\n"),
                    values: values.split_once(' ').map(|(old, new)| [old.into(), new.into()]),
                })
            }
            "passed" => Self::Passed,
            "failed" => Self::Failed(rest.to_owned()),
            "refused" => Self::Refused(rest.to_owned()),
            _ => return None,
        })
    }
}
