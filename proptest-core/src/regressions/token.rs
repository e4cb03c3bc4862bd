//! Replay tokens: a test case as one word that needs no quoting in any shell,
//! `version.test.block.choices.checksum`.

use forall_protocol::regressions::{VERSION, stable_hash};

use super::Choices;

/// Each punctuation mark of the notation of choices, with the character that stands for it in a
/// token.
const SPELLING: [(char, char); 10] = [
    (' ', '_'),
    ('[', 'L'),
    (']', 'J'),
    ('(', 'C'),
    (')', 'D'),
    ('@', 'A'),
    ('~', 'S'),
    ('\'', 'Q'),
    ('*', 'X'),
    ('.', 'P'),
];

/// The contents of a replay token.
#[derive(Clone, Debug)]
pub(crate) struct Token {
    /// The [`stable_hash`] of the test's target and name.
    pub test: u32,
    /// The number of the `forall!` block within its test, from 1.
    pub block: u64,
    pub choices: Choices,
}

impl Token {
    /// The token as one word, or `None` if its choices take more than `max_bytes`.
    pub fn text(&self, max_bytes: usize) -> Option<String> {
        let choices =
            Some(self.choices.text_up_to(max_bytes)).filter(|text| text.len() <= max_bytes)?;
        let spell = |c| SPELLING.iter().find(|pair| pair.0 == c).map_or(c, |pair| pair.1);
        let choices: String = choices.chars().map(spell).collect();
        let body = format!("{VERSION}.{:08x}.{}.{choices}", self.test, self.block);
        Some(format!("{body}.{}", checksum(&body)))
    }

    /// Parses a token and checks its checksum. The error says what is wrong, as a clause for a
    /// message.
    pub fn parse(text: &str) -> Result<Self, String> {
        let damaged = || "it is not one, or was not copied whole".to_owned();
        let (body, sum) = text.rsplit_once('.').ok_or_else(damaged)?;
        let parts: Vec<_> = body.splitn(4, '.').collect();
        match (parts[0].parse::<u64>(), parts.as_slice()) {
            (Ok(version), _) if version > VERSION => Err(format!(
                "it has format version {version}, and this release reads version {VERSION}; \
                 update proptest-core"
            )),
            (Ok(VERSION), [_, test, block, choices]) if sum == checksum(body) => {
                let unspell = |c| SPELLING.iter().find(|pair| pair.1 == c).map_or(c, |pair| pair.0);
                Ok(Self {
                    test: u32::from_str_radix(test, 16).map_err(|_| damaged())?,
                    block: block.parse().map_err(|_| damaged())?,
                    choices: Choices::parse(&choices.chars().map(unspell).collect::<String>())?,
                })
            }
            _ => Err(damaged()),
        }
    }
}

pub(super) fn checksum(body: &str) -> String {
    format!("{:04x}", stable_hash(body) % 0xFFFF)
}
