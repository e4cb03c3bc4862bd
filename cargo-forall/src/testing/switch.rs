//! Our side of the file: what we ask of a test run, and what it leaves there.

#[allow(dead_code, reason = "some of it is only for the crates in runtime/")]
#[path = "../../runtime/shared/layout.rs"]
mod layout;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

pub use layout::Reach;
use layout::{MAGIC, VARIABLE, WORDS, Word};

const WORD: usize = size_of::<u64>();

/// What becomes of code that takes too many steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runaway {
    Exits,
    /// A property can then shrink its input.
    Panics,
}

/// What woven code does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// It records what it reaches, and may also evaluate comparisons as their mutants would.
    Tracing {
        compares: bool,
    },
    Idle,
    Mutant(usize),
}

/// The position of the switch for one run of a test.
#[derive(Clone, Copy)]
pub struct Setting {
    pub mode: Mode,
    pub steps: u64,
    pub runaway: Runaway,
}

impl Setting {
    pub const TRACING: Self =
        Self { mode: Mode::Tracing { compares: true }, steps: u64::MAX, runaway: Runaway::Exits };

    /// Makes `command` use this, by way of `file`.
    pub fn apply(&self, command: &mut Command, file: &Path, hooks: usize) -> Result<()> {
        let mut marks = vec![Reach::Never; hooks];
        if let Mode::Mutant(mutant) = self.mode {
            // The other hooks, but for entries, then have nothing to find out.
            marks.fill(Reach::Different);
            marks[mutant] = Reach::Never;
        }
        self.write(command, file, &marks)
    }

    /// The same for a hunt, which turns the mutants of the `quarry` on and off itself, and reads whole words.
    pub fn apply_to(
        command: &mut Command,
        file: &Path,
        hooks: usize,
        quarry: &[usize],
    ) -> Result<()> {
        let mut marks = vec![Reach::Entered; hooks.next_multiple_of(WORD)];
        quarry.iter().for_each(|&mutant| marks[mutant] = Reach::Never);
        Self::TRACING.write(command, file, &marks)
    }

    fn write(&self, command: &mut Command, file: &Path, marks: &[Reach]) -> Result<()> {
        let mut bytes = vec![0; WORDS * WORD];
        bytes.extend(marks.iter().map(|&it| it as u8));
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
        // A new file, lest a process that outlived the last run still write to it.
        let _ = fs::remove_file(file);
        let mut input = File::create_new(file)?;
        input.write_all(&bytes)?;
        command.env(OsStr::from_bytes(VARIABLE.to_bytes()), file).stdin(input);
        Ok(())
    }
}

/// What a run recorded.
pub struct Trace(Vec<u8>);

impl Trace {
    pub fn read(file: &Path) -> Result<Self> {
        Ok(Self(fs::read(file)?))
    }

    pub fn steps(&self) -> u64 {
        self.word(Word::Steps)
    }

    /// The mutant that was on at its end.
    pub fn active(&self) -> Option<usize> {
        (self.word(Word::Active) as usize).checked_sub(1)
    }

    pub fn ran_away(&self) -> bool {
        self.steps() >= self.word(Word::Limit)
    }

    pub fn reach(&self, hook: usize) -> Reach {
        let known = [Reach::Never, Reach::Same, Reach::Unsure, Reach::Unmeasured];
        known.get(usize::from(self.0[WORDS * WORD + hook])).copied().unwrap_or(Reach::Different)
    }

    /// The hooks that ran, in order.
    pub fn reached(&self) -> impl Iterator<Item = (usize, Reach)> {
        let all = (0..self.0.len() - WORDS * WORD).map(|hook| (hook, self.reach(hook)));
        all.filter(|&(_, reach)| reach != Reach::Never)
    }

    /// The entries of the functions that ran, in order.
    pub fn entered(&self) -> Vec<usize> {
        let marks = self.0[WORDS * WORD..].iter().enumerate();
        marks.filter(|(_, mark)| **mark == Reach::Entered as u8).map(|(hook, _)| hook).collect()
    }

    fn word(&self, word: Word) -> u64 {
        u64::from_ne_bytes(self.0.as_chunks().0[word as usize])
    }
}
