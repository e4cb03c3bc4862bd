//! The mutants of a hunt, through the file that woven code has mapped too.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::layout::{FIRST_VALUE, Form, Reach, VARIABLE, WORDS, Word};

pub struct Quarry {
    words: &'static [AtomicU64],
    /// The words that hold the marks of the mutants, with what they held at first.
    marks: Vec<(usize, u64)>,
}

/// What a run has shown of a mutant that it reached.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    Same,
    Unknown,
    Different,
}

impl Quarry {
    /// There is none unless this is a hunt.
    pub fn open() -> Option<Self> {
        let path = std::env::var_os(OsStr::from_bytes(VARIABLE.to_bytes()))?;
        let file = File::options().read(true).write(true).open(path).ok()?;
        let words = crate::map(&file, file.metadata().ok()?.len().div_ceil(8) as usize).ok()?;
        let marks = (WORDS..words.len()).map(|at| {
            // The test may have reached some on its way here.
            let clear = |mark| if mark == Reach::Entered as u8 { mark } else { Reach::Never as u8 };
            (at, words[at].load(Relaxed).to_ne_bytes().map(clear))
        });
        let marks = marks.filter(|it| it.1.contains(&(Reach::Never as u8)));
        Some(Self { words, marks: marks.map(|it| (it.0, u64::from_ne_bytes(it.1))).collect() })
    }

    /// More than the number of any of them.
    pub fn hooks(&self) -> usize {
        8 * (self.words.len() - WORDS)
    }

    /// The first of them.
    pub fn first(&self) -> Option<u32> {
        let &(at, marks) = self.marks.first()?;
        let nth = marks.to_ne_bytes().iter().position(|&it| it == Reach::Never as u8)?;
        Some((8 * (at - WORDS) + nth) as u32)
    }

    /// Begins a run with one mutant on, or none. Past so many `steps`, it panics.
    pub fn begin(&self, mutant: Option<u32>, steps: u64) {
        self.marks.iter().for_each(|&(at, blank)| self.words[at].store(blank, Relaxed));
        self.set(Word::Active, mutant.map_or(0, |it| u64::from(it) + 1));
        self.set(Word::Limit, steps);
        self.set(Word::Unwinds, 1);
        self.set(Word::Steps, 0);
        self.set(Word::Told, 0);
    }

    pub fn steps(&self) -> u64 {
        self.words[Word::Steps as usize].load(Relaxed)
    }

    /// Gives `visit` each mutant that the run has reached.
    pub fn signs(&self, mut visit: impl FnMut(u32, Sign)) {
        for &(at, blank) in &self.marks {
            let marks = self.words[at].load(Relaxed) ^ blank;
            for (nth, mark) in marks.to_ne_bytes().into_iter().enumerate().filter(|it| it.1 != 0) {
                let sign = match mark {
                    _ if mark == Reach::Same as u8 => Sign::Same,
                    _ if mark == Reach::Different as u8 => Sign::Different,
                    _ => Sign::Unknown,
                };
                visit((8 * (at - WORDS) + nth) as u32, sign);
            }
        }
    }

    /// Has the site of this mutant tell its values.
    pub fn watch(&self, mutant: u32) {
        self.set(Word::Watched, u64::from(mutant) + 1);
    }

    /// The first few that it has told in this run.
    pub fn values(&self) -> Vec<String> {
        let text = |row: &[AtomicU64]| {
            let [form, low, high] = [0, 1, 2].map(|at| row[at].load(Relaxed));
            match form {
                _ if form == Form::Flag as u64 => (low == 1).to_string(),
                _ if form == Form::Integer as u64 => {
                    (i128::from(high) << 64 | i128::from(low)).to_string()
                }
                _ if form == Form::Single as u64 => format!("{:?}", f64::from_bits(low) as f32),
                _ => format!("{:?}", f64::from_bits(low)),
            }
        };
        let told = self.words[Word::Told as usize].load(Relaxed) as usize;
        self.words[FIRST_VALUE..WORDS].chunks(3).take(told).map(text).collect()
    }

    fn set(&self, word: Word, value: u64) {
        self.words[word as usize].store(value, Relaxed);
    }
}
