//! What `cargo forall fuzz` tells a test to do, and how the test answers. The tool's `search/protocol.rs`
//! is the other end.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fmt};

pub(super) struct Orders {
    pub task: Task,
    pub block: Block,
    /// Whether the blocks before it run as usual. If not, they are skipped.
    pub runs_others: bool,
    /// How many turns the block has had.
    pub turns: u64,
    /// How long this one is, and how long it may get if the corpus is slow.
    pub length: Duration,
    pub longest: Duration,
    /// What one case may take.
    pub timeout: Duration,
    pub mebibytes: u64,
    /// As libtest knows it, whichever thread the block is on.
    pub test: String,
    /// That of this job, and that of the corpus of this package.
    pub folder: PathBuf,
    pub corpus: PathBuf,
    events: File,
}

/// An outermost block.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Block {
    /// The hash of its test, and its number on its thread.
    pub test: u32,
    pub number: u64,
    /// How many other threads have come to a block with those two before.
    pub twins: u64,
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.test, self.number, self.twins)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Task {
    /// To name each block.
    Survey,
    Search,
    /// To look into the case that a search did not live through.
    Autopsy,
    /// To find the smallest case on which a mutant differs.
    Witness,
}

impl Orders {
    pub fn given() -> Option<&'static Self> {
        static ORDERS: LazyLock<Option<Orders>> = LazyLock::new(Orders::read);
        ORDERS.as_ref()
    }

    fn read() -> Option<Self> {
        let text = env::var("__FORALL_ORDERS").ok()?;
        let mut words = text.splitn(11, ' ');
        let task = match words.next()? {
            "survey" => Task::Survey,
            "search" => Task::Search,
            "autopsy" => Task::Autopsy,
            "witness" => Task::Witness,
            _ => return None,
        };
        let mut number = || words.next()?.parse::<u64>().ok();
        let folder = PathBuf::from(env::var_os("__FORALL_JOB")?);
        Some(Self {
            task,
            block: Block { test: number()? as u32, number: number()?, twins: number()? },
            runs_others: number()? == 1,
            turns: number()?,
            length: Duration::from_micros(number()?),
            longest: Duration::from_micros(number()?),
            timeout: Duration::from_micros(number()?),
            mebibytes: number()?,
            test: words.next()?.to_owned(),
            events: File::options().append(true).open(folder.join("events")).ok()?,
            corpus: env::var_os("__FORALL_CORPUS")?.into(),
            folder,
        })
    }

    /// An event is a word and what goes with it, and ends with a zero byte.
    pub fn say(&self, event: &str) {
        let _ = (&self.events).write_all((event.replace('\0', "\\0") + "\0").as_bytes());
    }

    /// In an autopsy: what the case stands accused of, even if it passes now.
    pub fn charge(&self) -> Option<String> {
        fs::read_to_string(self.folder.join("charge")).ok()
    }

    /// Whether the user has pressed Ctrl-C, or another job has found a failure.
    pub fn are_withdrawn(&self) -> bool {
        self.folder.join("stop").exists()
    }
}
