//! The compiled form of an ABNF grammar, and the analysis that ensures that generating from it
//! always ends.
//!
//! The *cost* of an expression is the number of expressions that its smallest match passes through.

use crate::choice::Lengths;
use crate::source::Class;

/// The cost of an expression that has no finite match.
pub(super) const ENDLESS: usize = usize::MAX;

/// Whether the numbers of a grammar stand for characters or for bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Output {
    Text,
    Bytes,
}

/// The start rule, which comes first, and the rules that it needs.
pub(super) struct Grammar {
    pub rules: Vec<Rule>,
}

pub(super) struct Rule {
    pub name: String,
    pub body: Expression,
    /// True if a match of this rule may contain another.
    pub is_recursive: bool,
}

pub(super) enum Expression {
    Literal(Vec<u8>),
    /// ASCII text whose letters may have either case.
    AnyCase(String),
    /// One character of the class, which has these ranges.
    Char(Class, Vec<(char, char)>),
    /// One byte of a class. It is drawn as the character with the same number.
    Byte(Class),
    Concat(Vec<Expression>),
    /// A choice between several arms. Once the grammar is [finished](Grammar::finish), the first arm has the lowest cost.
    Alternation(Vec<Expression>),
    Repetition(Box<Expression>, Lengths),
    /// The rule with this index.
    Rule(usize),
}

impl Expression {
    /// One character of these ranges, which may overlap. Returns `None` if there are none.
    pub fn character(mut ranges: Vec<(char, char)>) -> Option<Self> {
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let overlaps = next.0 <= kept.1;
            if overlaps {
                kept.1 = kept.1.max(next.1);
            }
            overlaps
        });
        Some(Self::Char(Class::new(&ranges)?, ranges))
    }

    /// The number of expressions that the smallest match passes through, given that number for each rule.
    fn cost(&self, costs: &[usize]) -> usize {
        // A sum that overflows stops just below `ENDLESS`, since its match is still finite.
        let add = |sum: usize, cost: usize| {
            if sum.max(cost) == ENDLESS {
                ENDLESS
            } else {
                sum.saturating_add(cost).min(ENDLESS - 1)
            }
        };
        let inner = match self {
            Self::Literal(_) | Self::AnyCase(_) | Self::Char(..) | Self::Byte(_) => 0,
            Self::Concat(parts) => parts.iter().map(|part| part.cost(costs)).fold(0, add),
            Self::Alternation(arms) => {
                arms.iter().map(|arm| arm.cost(costs)).min().unwrap_or(ENDLESS)
            }
            Self::Repetition(_, rounds) if rounds.min == 0 => 0,
            Self::Repetition(body, rounds) => match body.cost(costs) {
                ENDLESS => ENDLESS,
                cost => cost.saturating_mul(rounds.min).min(ENDLESS - 1),
            },
            Self::Rule(rule) => costs[*rule],
        };
        add(inner, 1)
    }

    fn parts(&mut self) -> &mut [Self] {
        match self {
            Self::Concat(parts) | Self::Alternation(parts) => parts,
            Self::Repetition(body, _) => std::slice::from_mut(body),
            _ => &mut [],
        }
    }

    /// Moves the cheapest arm of each alternation to the front. Adds to `referred` the index of
    /// each rule that this expression names.
    fn finish(&mut self, costs: &[usize], referred: &mut Vec<usize>) {
        match self {
            Self::Rule(rule) => referred.push(*rule),
            Self::Alternation(arms) => {
                let cheapest = (0..arms.len()).min_by_key(|&arm| arms[arm].cost(costs));
                arms[..cheapest.map_or(0, |arm| arm + 1)].rotate_right(1);
            }
            _ => {}
        }
        self.parts().iter_mut().for_each(|part| part.finish(costs, referred));
    }
}

impl Grammar {
    /// The cost of each rule, as [`Expression::cost`] defines it.
    pub fn costs(&self) -> Vec<usize> {
        let mut costs = vec![ENDLESS; self.rules.len()];
        loop {
            let before = costs.clone();
            for (index, rule) in self.rules.iter().enumerate().rev() {
                costs[index] = rule.body.cost(&costs);
            }
            if costs == before {
                return costs;
            }
        }
    }

    /// Orders the alternations so that always taking the first arm ends, and marks the recursive rules.
    pub fn finish(&mut self, costs: &[usize]) {
        let mut referred = vec![Vec::new(); self.rules.len()];
        for (rule, referred) in self.rules.iter_mut().zip(&mut referred) {
            rule.body.finish(costs, referred);
        }
        for (index, rule) in self.rules.iter_mut().enumerate() {
            let mut is_reached = vec![false; referred.len()];
            let mut open = referred[index].clone();
            while let Some(next) = open.pop() {
                if !std::mem::replace(&mut is_reached[next], true) {
                    open.extend(&referred[next]);
                }
            }
            rule.is_recursive = is_reached[index];
        }
    }
}
