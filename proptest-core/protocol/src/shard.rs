//! Splits work among machines, for `FORALL_SHARD` and `cargo forall mutate --shard`.

use std::fmt;
use std::str::FromStr;

use crate::text::parse_integer;

/// What a shard must look like, worded to follow "it takes" in an error message.
pub const EXPECTED: &str = "k/n with k from 1 to n, such as 1/4";

/// One of `count` disjoint parts of a numbered list of items, written `k/n`. Items are dealt to the
/// shards in turn, so shard `1/4` gets items 0, 4, 8 and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// The index of this shard's first item, from 0. Users write this number plus one.
    pub first: u64,
    /// The number of shards.
    pub count: u64,
}

impl Shard {
    /// The shard `1/1`, which has every item.
    pub const WHOLE: Self = Self { first: 0, count: 1 };

    /// Whether the item with this index belongs to this shard.
    pub fn contains(self, index: u64) -> bool {
        index % self.count == self.first
    }

    /// How many of `total` items belong to this shard, but at least one, so that no shard of a
    /// property passes without running a case.
    pub fn share(self, total: u64) -> u64 {
        total.saturating_sub(self.first).div_ceil(self.count).max(1)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| parse_integer(text.trim());
        text.split_once('/')
            .and_then(|(nth, count)| number(nth).zip(number(count)))
            .filter(|(nth, count)| (1..=*count).contains(nth))
            .map(|(nth, count)| Self { first: nth - 1, count })
            .ok_or_else(|| format!("it takes {EXPECTED}"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.first + 1, self.count)
    }
}

#[test]
fn a_shard_is_read_as_people_write_it() {
    assert_eq!(" 2 / 1_000".parse(), Ok(Shard { first: 1, count: 1000 }));
    assert_eq!(Shard { first: 1, count: 4 }.to_string(), "2/4");
    for wrong in ["0/4", "5/4", "1", "1/0", "-1/2", "a/b"] {
        assert!(wrong.parse::<Shard>().is_err(), "{wrong}");
    }
}
