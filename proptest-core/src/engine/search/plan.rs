//! The options of one run, after the code's options, the environment and the defaults have been
//! combined.

use std::path::PathBuf;
use std::time::Duration;

use forall_protocol::files;
use forall_protocol::shard::Shard;

use crate::engine::case::sample_file::SampleFile;
use crate::engine::triage::TriageOptions;
use crate::generate::{CaseSeed, Dictionary, MAX_SIZE};
use crate::platform;
use crate::regressions::Store;
use crate::report::Cover;

/// Everything that the search loop needs to know about a run.
#[derive(Clone)]
pub(crate) struct Plan {
    /// The name of the test, or `None` for a `Runner`.
    pub name: Option<String>,
    /// The number of cases that must pass, over all shards together.
    pub cases: u64,
    /// True if the user chose `cases`. That many cases then run even if the whole domain is
    /// smaller.
    pub is_count_given: bool,
    /// How long to run. If this is set, `cases` only controls how fast sizes grow.
    pub time: Option<Duration>,
    pub is_exhaustive: bool,
    /// The user's limit on preemptions in an enumerated schedule, if they gave one.
    pub preemptions: Option<usize>,
    /// The number of cases that may be rejected, however few are valid. The engine's own limit
    /// applies if it is higher.
    pub rejections: u64,
    pub shard: Shard,
    pub seed: u64,
    /// The number of `#[example]`s.
    pub examples: usize,
    pub samples: Vec<SampleSource>,
    /// The constants that edits of examples and samples may write.
    pub dictionary: &'static Dictionary,
    /// The `cover!`s that are written in the body, so that one which no case reaches is noticed.
    pub covers: &'static [Cover],
    /// True if the run ends after the examples and the saved cases.
    pub only_replays: bool,
    /// Further regression files whose cases are replayed, but to which no failure is saved.
    pub replay_only_stores: Vec<Store>,
    /// Failures that another library has recorded as text.
    pub recorded: Vec<RecordedCase>,
    /// Whether a saved case that can no longer be run fails the run. If not, it gives a warning.
    pub fails_on_stale_case: bool,
    pub triage: TriageOptions,
}

/// The file or folder that `#[samples]` names for one argument.
#[derive(Clone)]
pub(crate) struct SampleSource {
    pub argument: &'static str,
    /// The folder of the package's manifest.
    pub package: PathBuf,
    /// The path as the user wrote it, which is relative to `package`.
    pub path: &'static str,
}

impl SampleSource {
    /// The files of all `sources`, in the order in which they run. The error says which has none.
    pub fn files(sources: &[Self]) -> Result<Vec<SampleFile>, String> {
        let mut all = Vec::new();
        for Self { argument, package, path } in sources {
            let files = files::samples(&package.join(path)).map_err(|problem| {
                format!(
                    "`#[samples({argument} = {path:?})]` gives nothing to run: {problem}.\n\
                     The path is relative to the folder of Cargo.toml. Correct it, or add a file."
                )
            })?;
            all.extend(files.into_iter().map(|file| SampleFile {
                argument,
                name: file.strip_prefix(package).unwrap_or(&file).display().to_string(),
                path: file,
            }));
        }
        Ok(all)
    }
}

/// A failing case of which only the text is known. It is run by each test that can generate those values.
#[derive(Clone, Debug)]
pub struct RecordedCase {
    /// Where the case is written, as `file:line`.
    pub location: String,
    /// The name and the `Debug` text of each argument, as in `n = 7, text = "a"`.
    pub values: String,
    /// True if only one test can have arguments of these names, so that the case is stale if that one cannot run it.
    pub is_unambiguous: bool,
}

impl Plan {
    /// Keeps the run from the saved cases that this platform cannot write, or cannot even read.
    pub(super) fn leave_out_inaccessible_files(&mut self) {
        if !platform::CAN_WRITE_FILES {
            self.replay_only_stores.extend(self.triage.store.take());
        }
        if !platform::can_read_files() {
            self.replay_only_stores.clear();
        }
    }

    /// Returns an error if the user has asked for something that this platform cannot do.
    pub(super) fn check_platform(&self) -> Result<(), String> {
        if self.time.is_some() && !platform::HAS_CLOCK {
            return Err(platform::refusal("`time` or FORALL_TIME", "a clock"));
        }
        if !self.samples.is_empty() && !platform::can_read_files() {
            return Err(platform::refusal("`#[samples]`", "files"));
        }
        Ok(())
    }

    /// The most preemptions that an enumerated schedule may have.
    pub fn max_preemptions(&self) -> usize {
        self.preemptions.unwrap_or(2)
    }

    /// The seed and size hint of the random case with this index. Sizes grow over the planned
    /// cases, and start small again if the run goes on.
    #[inline(always)]
    pub fn case(&self, index: u64) -> CaseSeed {
        let step = if index < self.cases { index } else { index % self.cases };
        let size = match self.cases - 1 {
            0 => MAX_SIZE,
            last => (step.wrapping_mul(MAX_SIZE as u64) / last) as usize,
        };
        CaseSeed::new(self.seed, index, size)
    }
}
