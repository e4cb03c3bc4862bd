//! The tool's side of the switch file, through which it talks to woven code in a test process. A
//! [`Setting`] is written to the file before the test starts, and a [`Trace`] is read from it
//! afterwards.

#[allow(dead_code, reason = "some of it is only for the crates in runtime/")]
#[path = "../../runtime/shared/layout.rs"]
mod layout;

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use forall_protocol::variables::internal;

pub use layout::Reach;
use layout::{MAGIC, WORDS, Word};

/// The size of a word of the file, in bytes.
const WORD: usize = size_of::<u64>();

/// What woven code does when it exceeds its limit of steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runaway {
    /// The process ends at once.
    Exits,
    /// The code panics, which lets a property shrink its case.
    Panics,
}

/// What the hooks in woven code do during one run of a test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// No mutant is on, and every hook records that it was reached. If `compares` is set, each
    /// comparison is also evaluated as its mutant would be, to see whether the results differ.
    Tracing { compares: bool },
    /// No mutant is on, and only the entries of functions are recorded.
    Idle,
    /// The mutant with this number is on.
    Mutant(usize),
}

/// The instructions to woven code for one run of a test.
#[derive(Clone, Copy)]
pub struct Setting {
    pub mode: Mode,
    /// The limit on steps, which count calls and turns of loops.
    pub steps: u64,
    pub runaway: Runaway,
}

impl Setting {
    /// The setting of a baseline run, which records everything and has no limit.
    pub const TRACING: Self =
        Self { mode: Mode::Tracing { compares: true }, steps: u64::MAX, runaway: Runaway::Exits };

    /// Writes this setting to the switch file `file`, and makes `command` use that. `hooks` is the
    /// number of hooks in the plan.
    pub fn apply(&self, command: &mut Command, file: &Path, hooks: usize) -> Result<()> {
        let mut marks = vec![Reach::Never; hooks];
        if let Mode::Mutant(mutant) = self.mode {
            // The other hooks are marked as reached from the start, so that they spend no time on
            // recording. Only the entries of functions still record.
            marks.fill(Reach::Different);
            marks[mutant] = Reach::Never;
        }
        let mut bytes = vec![0; WORDS * WORD];
        bytes.extend(marks.iter().map(|&reach| reach as u8));
        let active = if let Mode::Mutant(mutant) = self.mode { mutant as u64 + 1 } else { 0 };
        for (word, value) in [
            (Word::Magic, MAGIC),
            (Word::Hooks, marks.len() as u64),
            (Word::Active, active),
            (Word::Traces, matches!(self.mode, Mode::Tracing { .. }).into()),
            (Word::Compares, (self.mode == Self::TRACING.mode).into()),
            (Word::Limit, self.steps),
            (Word::Unwinds, (self.runaway == Runaway::Panics).into()),
        ] {
            bytes[word as usize * WORD..][..WORD].copy_from_slice(&value.to_ne_bytes());
        }
        // The file is created anew, in case a process that outlived the last test still has the old
        // one mapped.
        let _ = fs::remove_file(file);
        let mut input = File::create_new(file)?;
        input.write_all(&bytes)?;
        command.env(internal::SWITCH, file).stdin(input);
        Ok(())
    }
}

/// The contents of the switch file after a test has run, which record what the woven code did.
pub struct Trace(Vec<u8>);

impl Trace {
    pub fn read(file: &Path) -> Result<Self> {
        Ok(Self(fs::read(file)?))
    }

    /// The number of steps that the woven code took.
    pub fn steps(&self) -> u64 {
        self.word(Word::Steps)
    }

    /// Whether the woven code reached its limit of steps.
    pub fn exceeded_steps(&self) -> bool {
        self.steps() >= self.word(Word::Limit)
    }

    /// The most that happened at the hook with this number.
    pub fn reach(&self, hook: usize) -> Reach {
        let known = [Reach::Never, Reach::Same, Reach::Unsure, Reach::Unmeasured];
        known.get(usize::from(self.0[WORDS * WORD + hook])).copied().unwrap_or(Reach::Different)
    }

    /// The number of each hook that ran, in ascending order, with the most that happened there.
    pub fn reached(&self) -> impl Iterator<Item = (usize, Reach)> {
        let all = (0..self.0.len() - WORDS * WORD).map(|hook| (hook, self.reach(hook)));
        all.filter(|&(_, reach)| reach != Reach::Never)
    }

    /// The numbers of the entry hooks of the functions that ran, in ascending order.
    pub fn entered(&self) -> Vec<usize> {
        let marks = self.0[WORDS * WORD..].iter().enumerate();
        marks.filter(|(_, mark)| **mark == Reach::Entered as u8).map(|(hook, _)| hook).collect()
    }

    fn word(&self, word: Word) -> u64 {
        u64::from_ne_bytes(self.0.as_chunks().0[word as usize])
    }
}

/// Woven code cannot depend on `forall_protocol`, so it has its own copy of the variable's name.
#[test]
fn woven_code_reads_the_variable_that_the_tool_sets() {
    assert_eq!(layout::VARIABLE.to_str(), Ok(internal::SWITCH));
}
