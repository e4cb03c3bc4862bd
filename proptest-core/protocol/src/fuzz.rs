//! How `cargo forall` directs a fuzz worker, and how the worker answers.
//!
//! A fuzz worker is a test program, built with coverage instrumentation, that the tool starts to work
//! on one `forall!` block. The two share a [`JobFolder`]. The tool writes [`Orders`] there before it
//! starts the worker, and the worker appends [`Event`]s to a file there while it runs.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use crate::wire;

/// The version of this protocol. The tool compiles the library with this value of
/// `cfg(forall_fuzz)`, and a library that expects another value leaves its worker out. Raise it
/// whenever orders, events or the sensor's functions change.
pub const VERSION: &str = "3";

/// Identifies an outermost `forall!` block or `#[property]` within a run of one test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockId {
    /// The stable hash of the test's target and name.
    pub test: u32,
    /// The position of the block, from 1, among those that its thread runs.
    pub number: u64,
    /// Tells apart threads that run the same block: how many other threads reached a block with this
    /// `test` and `number` earlier.
    pub thread: u64,
}

wire!(struct BlockId { test, number, thread });

/// What a fuzz worker is started for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Task {
    /// Run the test, and report each block that it reaches with [`Event::BlockReached`].
    ListBlocks,
    /// Fuzz one block for one time slice. The number is a fingerprint of the test program, by which
    /// the corpus tells the cases that this build has found from those of other builds.
    Fuzz(BlockId, TimeSlice, u32),
    /// Rerun, in a child process, the case during which the job's previous worker died, and shrink
    /// it. If a reason for the crash is given, the case is reported with it even if it now passes.
    ReproduceCrash(BlockId, Option<String>),
}

wire!(
    enum Task {
        ListBlocks,
        Fuzz(block, slice, build),
        ReproduceCrash(block, reason),
    }
);

impl Task {
    /// The block to work on, or `None` if the task is to list all blocks.
    pub fn block(&self) -> Option<BlockId> {
        match *self {
            Self::ListBlocks => None,
            Self::Fuzz(block, ..) | Self::ReproduceCrash(block, _) => Some(block),
        }
    }
}

/// The time for which one worker fuzzes one block, before another block gets the processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeSlice {
    /// How many slices the block has had before this one.
    pub index: u64,
    /// How long the slice should last.
    pub length: Duration,
    /// How long the slice may last if replaying the corpus takes up much of `length`.
    pub max_length: Duration,
}

wire!(struct TimeSlice { index, length, max_length });

/// What a fuzz worker does with the blocks that its test reaches before the one that it works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OtherBlocks {
    /// Run them as `cargo test` would, since the test may depend on what they do.
    Run,
    /// Skip them, so that one that fails or is slow cannot hide the later ones.
    Skip,
}

wire!(
    enum OtherBlocks {
        Run,
        Skip,
    }
);

/// Which cases a fuzz worker keeps in the corpus on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CorpusKind {
    /// The cases that cover something which no other case does.
    Coverage,
    /// Also the cases that bring the operands of some comparison closest together. A hunt needs
    /// them, since many mutants differ from the real code only on such a boundary.
    CoverageAndComparisons,
}

wire!(
    enum CorpusKind {
        Coverage,
        CoverageAndComparisons,
    }
);

/// Everything that the tool tells a fuzz worker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Orders {
    /// What the worker is to do.
    pub task: Task,
    /// What to do with the test's other blocks.
    pub other_blocks: OtherBlocks,
    /// The name of the test as libtest lists it. A block on a spawned thread cannot find this out.
    pub test: String,
    /// How long one case may run before it counts as a hang, or `None` if the user has not said.
    pub case_timeout: Option<Duration>,
    /// How much memory the worker may hold, in MiB.
    pub max_mebibytes: u64,
    /// Which cases to keep in the corpus on disk.
    pub corpus_kind: CorpusKind,
    /// Whether the worker runs in the tool's sandbox.
    pub is_sandboxed: bool,
    /// The paths of the files to run as samples before the search begins.
    pub samples: Vec<String>,
    /// The folders of other packages whose literals are to join the search.
    pub packages: Vec<String>,
}

wire!(struct Orders { task, other_blocks, test, case_timeout, max_mebibytes, corpus_kind, is_sandboxed, samples, packages });

/// A message from a fuzz worker to the tool.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// While listing blocks, the test reached this block. The text is the name of its property.
    BlockReached(BlockId, String),
    /// This block failed while it ran as it does under `cargo test`. The text is its report.
    BlockFailed(BlockId, String),
    /// The test reached the block that the orders name, and the worker has begun its task.
    Started,
    /// How far the current time slice has come.
    Progress(Progress),
    /// The sample with this path was offered to the property. The flag is true if an argument took it unchanged.
    SampleTried(String, bool),
    /// A warning for the user.
    Warning(String),
    /// A case failed with this message, and is about to be shrunk.
    FailureFound(String),
    /// A case exceeded a limit, and the worker is about to exit.
    LimitExceeded(Limit),
    /// The task ended without a failure.
    Passed,
    /// The task ended with a failure, of which this is the report.
    Failed(String),
    /// The property could not be run, for the reason in this report.
    CouldNotRun(String),
}

wire!(
    enum Event {
        BlockReached(block, name),
        BlockFailed(block, report),
        Started,
        Progress(progress),
        SampleTried(path, has_fitted),
        Warning(text),
        FailureFound(message),
        LimitExceeded(limit),
        Passed,
        Failed(report),
        CouldNotRun(report),
    }
);

/// A limit that a fuzz worker enforces on each case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The limit of [`Orders::case_timeout`].
    Time,
    /// The limit of [`Orders::max_mebibytes`].
    Memory,
}

wire!(
    enum Limit {
        Time,
        Memory,
    }
);

/// A fuzz worker's counts since the start of its time slice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The number of cases that were started.
    pub cases: u64,
    /// The number of cases that were not rejected.
    pub valid: u64,
    /// The number of control-flow edges that any case has covered.
    pub edges: u64,
    /// How often a new case has covered something that no case of the corpus had.
    pub finds: u64,
    /// The number of cases in the corpus.
    pub corpus_size: u64,
}

wire!(struct Progress { cases, valid, edges, finds, corpus_size });

/// The folder through which the tool and one fuzz worker at a time communicate.
pub struct JobFolder(pub PathBuf);

impl JobFolder {
    /// Prepares the folder for a new worker with these `orders`, and opens its events for reading.
    pub fn give_orders(&self, orders: &Orders) -> io::Result<EventReader> {
        for file in [self.stop_file(), self.passing_counts_file(), self.failing_counts_file()] {
            let _ = fs::remove_file(file);
        }
        if !matches!(orders.task, Task::ReproduceCrash(..)) {
            let _ = fs::remove_file(self.last_input_file());
        }
        fs::write(self.orders_file(), wire::encode(orders))?;
        File::create(self.events_file())?;
        Ok(EventReader { file: File::open(self.events_file())?, unread: Vec::new() })
    }

    /// Reads the worker's orders, and opens its events for writing. Returns `None` if the folder has
    /// no orders that this release understands.
    pub fn take_orders(&self) -> Option<(Orders, EventWriter)> {
        let orders = wire::decode(&fs::read_to_string(self.orders_file()).ok()?)?;
        Some((orders, EventWriter(File::options().append(true).open(self.events_file()).ok()?)))
    }

    /// Asks the worker to end its time slice after the case that is running.
    pub fn request_stop(&self) {
        let _ = File::create(self.stop_file());
    }

    /// Whether the tool has asked the worker to end its time slice early.
    pub fn is_stop_requested(&self) -> bool {
        self.stop_file().exists()
    }

    /// The file in which a worker keeps the input of its running case, so that it survives a crash.
    pub fn last_input_file(&self) -> PathBuf {
        self.0.join("last-input")
    }

    /// The file in which a worker that has shrunk a failure leaves the line counts of its other cases.
    pub fn passing_counts_file(&self) -> PathBuf {
        self.0.join("passing.profraw")
    }

    /// The file in which a worker that has shrunk a failure leaves the line counts of the shrunk case.
    pub fn failing_counts_file(&self) -> PathBuf {
        self.0.join("failing.profraw")
    }

    fn orders_file(&self) -> PathBuf {
        self.0.join("orders")
    }

    fn events_file(&self) -> PathBuf {
        self.0.join("events")
    }

    fn stop_file(&self) -> PathBuf {
        self.0.join("stop")
    }
}

/// The worker's end of the events file.
pub struct EventWriter(File);

impl EventWriter {
    /// Appends `event` as one line, in one write, so that the events of different threads do not mix.
    pub fn send(&self, event: &Event) {
        let _ = (&self.0).write_all((wire::encode(event) + "\n").as_bytes());
    }
}

/// The tool's end of the events file, which grows while it is read.
pub struct EventReader {
    file: File,
    /// The start of a line that the worker has not finished writing.
    unread: Vec<u8>,
}

impl EventReader {
    /// Returns the events that were completed since the last call. A line that is not an event is an
    /// error, since skipping it could lose a failure.
    pub fn receive(&mut self) -> io::Result<Vec<Event>> {
        self.file.read_to_end(&mut self.unread)?;
        let end = self.unread.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let complete = Vec::from_iter(self.unread.drain(..end));
        let parse = |line: &str| {
            wire::decode(line).ok_or_else(|| {
                io::Error::other(format!(
                    "a test sent the unknown message `{line:.100}`. Use proptest-core and \
                     cargo-forall of the same release"
                ))
            })
        };
        String::from_utf8_lossy(&complete).split_terminator('\n').map(parse).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::regressions::stable_hash;

    fn orders() -> Orders {
        Orders {
            task: Task::ReproduceCrash(BlockId::default(), Some("a b\n\0".into())),
            other_blocks: OtherBlocks::Skip,
            test: "tests::name".into(),
            case_timeout: Some(Duration::MAX),
            max_mebibytes: 7,
            corpus_kind: CorpusKind::Coverage,
            is_sandboxed: true,
            samples: vec!["a file".into()],
            packages: Vec::new(),
        }
    }

    #[test]
    fn orders_and_events_arrive_whole_and_an_unknown_event_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let job = JobFolder(folder.path().into());
        let mut reader = job.give_orders(&orders()).unwrap();
        let (received, mut writer) = job.take_orders().unwrap();
        assert_eq!(received, orders());

        let event = Event::Failed("two\r\nlines, 100%".into());
        writer.send(&event);
        writer.0.write_all(b"Pass").unwrap();
        assert_eq!(reader.receive().unwrap(), [event]);
        writer.0.write_all(b"ed \n").unwrap();
        assert_eq!(reader.receive().unwrap(), [Event::Passed]);
        writer.0.write_all(b"Unheard \n").unwrap();
        assert!(reader.receive().unwrap_err().to_string().contains("same release"));
    }

    #[test]
    fn the_version_is_raised_when_a_message_changes() {
        let declarations = include_str!("fuzz.rs").split("\nwire!(").skip(1);
        let words =
            declarations.flat_map(|text| text.split(';').next().unwrap().split_whitespace());
        let hash = stable_hash(&words.collect::<String>());
        assert_eq!(
            (VERSION, hash),
            ("3", 4_291_727_685),
            "raise VERSION, and then update this test"
        );
    }
}
