//! `--shard k/n`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub nth: usize,
    pub count: usize,
}

impl Shard {
    /// Whether it has the mutant at `index` among those of a function. They are dealt in turn, so that each shard gets some
    /// of the slow ones. The names say where that starts, so that an edit moves no mutant of another function away from its record.
    pub fn has(self, file: &str, function: &str, index: usize) -> bool {
        // All shards have to agree, even if they were built by different compilers.
        let start = file
            .bytes()
            .chain(function.bytes())
            .fold(0, |sum, byte| (31 * sum + usize::from(byte)) % 65_521);
        (start + index) % self.count == self.nth - 1
    }

    pub fn file_name(self) -> String {
        format!("shard-{}-of-{}.json", self.nth, self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse().ok();
        let shard = text.split_once('/').and_then(|(nth, count)| number(nth).zip(number(count)));
        shard
            .filter(|(nth, count)| (1..=*count).contains(nth))
            .map(|(nth, count)| Self { nth, count })
            .ok_or("it takes k/n with k from 1 to n, such as 1/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.nth, self.count)
    }
}
