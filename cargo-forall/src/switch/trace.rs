//! Our side of the file: what we ask of a test run, and what it leaves there.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::layout::{Reach, VARIABLE, WORDS, Word};

const WORD: usize = size_of::<u64>();

/// What becomes of code that takes too many steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runaway {
    Exits,
    /// A property can then shrink its input.
    Panics,
}

/// The position of the switch for one run of a test.
#[derive(Clone, Copy)]
pub struct Setting {
    pub mutant: Option<usize>,
    pub compares: bool,
    pub memory: u64,
    pub steps: u64,
    pub runaway: Runaway,
}

impl Setting {
    /// Makes `command` use this, by way of `file`.
    pub fn apply(&self, command: &mut Command, file: &Path, hooks: usize) -> Result<()> {
        let mut bytes = vec![0; WORDS * WORD + hooks];
        if let Some(mutant) = self.mutant {
            // The other hooks then have nothing to find out.
            bytes[WORDS * WORD..].fill(Reach::Different as u8);
            bytes[WORDS * WORD + mutant] = Reach::Never as u8;
        }
        for (word, value) in [
            (Word::Active, self.mutant.map_or(0, |mutant| mutant as u64 + 1)),
            (Word::Compares, self.compares.into()),
            (Word::Memory, self.memory),
            (Word::Limit, self.steps),
            (Word::Unwinds, (self.runaway == Runaway::Panics).into()),
        ] {
            bytes[word as usize * WORD..][..WORD].copy_from_slice(&value.to_ne_bytes());
        }
        // A new file, lest a process that outlived the last run still write to it.
        let _ = fs::remove_file(file);
        fs::write(file, bytes)?;
        command.env(OsStr::from_bytes(VARIABLE.to_bytes()), file);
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

    pub fn ran_away(&self) -> bool {
        self.steps() >= self.word(Word::Limit)
    }

    pub fn reach(&self, hook: usize) -> Reach {
        [Reach::Never, Reach::Same, Reach::Unsure, Reach::Different]
            [usize::from(self.0[WORDS * WORD + hook] & 3)]
    }

    /// The hooks that ran, in order.
    pub fn reached(&self) -> impl Iterator<Item = (usize, Reach)> {
        let all = (0..self.0.len() - WORDS * WORD).map(|hook| (hook, self.reach(hook)));
        all.filter(|&(_, reach)| reach != Reach::Never)
    }

    fn word(&self, word: Word) -> u64 {
        u64::from_ne_bytes(self.0.as_chunks().0[word as usize])
    }
}
