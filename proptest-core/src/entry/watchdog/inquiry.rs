//! How the watchdog asks a new copy of a test about one case. `modes::inquiry` answers in that process.
//!
//! The question travels in a temporary file, which the new process deletes when it reaches the block. It
//! prints its answer to the standard error that it inherits, and exits with [`ANSWERED`].

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{env, thread};

use forall_protocol::variables::internal::INQUIRY;
use forall_protocol::wire;

use super::run::RunningCase;
use crate::engine::execute::isolate::{CRASH_STARTUP_TIMEOUT, ChildTarget};
use crate::entry::under_tool;

/// The exit status of a process that has printed its answer. Neither libtest nor a panic gives this one.
pub(in crate::entry) const ANSWERED: i32 = 3;
/// How long a process may take to show a case's arguments. Drawing them may be what hangs.
const ARGUMENTS_TIMEOUT: Duration = Duration::from_secs(5);
/// How often the watchdog checks whether the process has ended.
const WAIT_INTERVAL: Duration = Duration::from_millis(5);

/// A question about one case of a run.
pub(in crate::entry) struct Inquiry {
    /// The seed of the run.
    pub seed: u64,
    pub case: RunningCase,
    pub question: Question,
}

wire! { struct Inquiry { seed, case, question } }

/// What the watchdog wants to know about a case.
pub(in crate::entry) enum Question {
    /// Show the values of the case's arguments, without running its body.
    Arguments,
    /// Reproduce, shrink, save and report the case's crash. The text says how the process died, if the case's
    /// own thread caused that. With `None`, the case is only a suspect, and nothing is reported if it passes.
    Crash(Option<String>),
}

wire! { enum Question { Arguments, Crash(reason) } }

impl Inquiry {
    /// Starts the test of `target` again, and waits for it. Returns whether it has printed an answer.
    pub(super) fn ask(&self, target: &ChildTarget) -> bool {
        if under_tool::is_supervised() {
            return false;
        }
        let path = env::temp_dir()
            .join(format!("forall-inquiry-{:016x}", RandomState::new().hash_one(())));
        let is_answered = self.ask_through(&path, target).unwrap_or(false);
        let _ = fs::remove_file(path);
        is_answered
    }

    fn ask_through(&self, path: &Path, target: &ChildTarget) -> io::Result<bool> {
        File::create_new(path)?.write_all(wire::encode(self).as_bytes())?;
        // Standard input stays open until this process ends, which tells the child to end too.
        let mut child = target
            .command()?
            .env(INQUIRY, path)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn()?;
        let start = Instant::now();
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status.code() == Some(ANSWERED));
            }
            let is_stuck = match self.question {
                Question::Arguments => start.elapsed() > ARGUMENTS_TIMEOUT,
                Question::Crash(_) => start.elapsed() > CRASH_STARTUP_TIMEOUT && path.exists(),
            };
            if is_stuck {
                child.kill()?;
            }
            forall_crash_handler::keep_waiting();
            thread::sleep(WAIT_INTERVAL);
        }
    }

    /// Reads and deletes the inquiry that this process was started for. Returns `None` if there is none.
    pub fn received() -> Option<Self> {
        let path = env::var_os(INQUIRY)?;
        let text = fs::read_to_string(&path).ok()?;
        let _ = fs::remove_file(path);
        wire::decode(&text)
    }
}
