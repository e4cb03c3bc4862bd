//! Generates a match of a compiled grammar. It draws an alternative for each `/`, a sequence for each repetition, and a
//! character for each class.
//!
//! When a recursive rule may go no deeper, or the match has grown too large, the rest takes the
//! *shortest way*: the first arm of each alternation, and the fewest rounds of each repetition.
//! Those are still recorded as choices, so that a replay gives the same text even if it would have
//! reached the limit at another point.

use super::grammar::{Expression, Grammar};
use crate::choice::{Domain, Kind, Lengths};
use crate::generate::Odds;
use crate::source::{Obstacle, Reject, Source};

/// Once a match has passed through this many expressions, its random repetitions are short.
const LARGE: usize = 3000;
/// Once a match has passed through this many expressions, it takes the shortest way.
const HUGE: usize = 500_000;

pub(super) fn generate(grammar: &Grammar, source: &mut Source) -> Result<Vec<u8>, Reject> {
    let mut writer = Writer { grammar, bytes: Vec::new(), size: 0, is_ending: false };
    writer.rule(0, source)?;
    Ok(writer.bytes)
}

struct Writer<'a> {
    grammar: &'a Grammar,
    bytes: Vec<u8>,
    /// The number of expressions that have been written.
    size: usize,
    /// True while a recursive rule takes the shortest way.
    is_ending: bool,
}

impl Writer<'_> {
    fn takes_shortest_way(&self) -> bool {
        self.is_ending || self.size > HUGE
    }

    fn rule(&mut self, index: usize, source: &mut Source) -> Result<(), Reject> {
        let rule = &self.grammar.rules[index];
        if !rule.is_recursive {
            return self.write(&rule.body, source);
        }
        if self.is_ending {
            return self.in_span(&rule.body, source);
        }
        let mut was_entered = false;
        let result =
            source.nested(("a rule of a grammar", std::ptr::from_ref(rule).addr()), |source| {
                was_entered = true;
                self.in_span(&rule.body, source)
            });
        if was_entered {
            return result;
        }
        self.is_ending = true;
        let result = self.in_span(&rule.body, source);
        self.is_ending = false;
        result
    }

    /// Writes `expression` in a span of its own, so that the shrinker can delete it, or put a part of it in its place.
    fn in_span(&mut self, expression: &Expression, source: &mut Source) -> Result<(), Reject> {
        source.in_group("a part of a grammar", |source| self.write(expression, source))
    }

    fn write(&mut self, expression: &Expression, source: &mut Source) -> Result<(), Reject> {
        self.size += 1;
        match expression {
            Expression::Literal(bytes) => self.bytes.extend_from_slice(bytes),
            Expression::AnyCase(text) => return self.any_case(text, source),
            Expression::Char(class, _) => {
                self.bytes
                    .extend_from_slice(source.member(class).encode_utf8(&mut [0; 4]).as_bytes());
            }
            Expression::Byte(class) => self.bytes.push(source.member(class) as u8),
            Expression::Concat(parts) => {
                return parts.iter().try_for_each(|part| self.write(part, source));
            }
            Expression::Alternation(arms) => {
                let count = if self.takes_shortest_way() { 1 } else { arms.len() };
                return source.alternative(Odds::Even(count), |source, index| {
                    self.write(&arms[index], source)
                });
            }
            Expression::Repetition(body, rounds) => return self.repeat(body, *rounds, source),
            Expression::Rule(index) => return self.rule(*index, source),
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        body: &Expression,
        rounds: Lengths,
        source: &mut Source,
    ) -> Result<(), Reject> {
        let max = if self.takes_shortest_way() { rounds.min } else { rounds.max };
        let mut done = 0;
        source.short_sequence(Lengths { max, ..rounds }, self.size < LARGE, |source| {
            if done >= rounds.min && self.size > HUGE {
                // This rejection makes the sequence end here.
                source.cut(Obstacle::Recursion);
                return Err(Reject::ENDLESS);
            }
            done += 1;
            self.in_span(body, source)
        })
    }

    /// Writes `text` as it is, or at times with some of its letters in the other case.
    fn any_case(&mut self, text: &str, source: &mut Source) -> Result<(), Reject> {
        source.alternative(Odds::Weighted(&[7, 1]), |source, index| {
            for byte in text.bytes() {
                let is_flipped = index == 1
                    && byte.is_ascii_alphabetic()
                    && source.choose(&Domain::up_to(Kind::Unsigned, 1)) == 1;
                self.bytes.push(if is_flipped { byte ^ b'a' ^ b'A' } else { byte });
            }
            Ok(())
        })
    }
}
