//! The choice of a character from a set with fallback.
//!
//! What is recorded is the character, never its place in the set, which a new version of Unicode
//! would move.

use super::Source;
use crate::choice::{Domain, Kind, alphabet};
use crate::generate::Sampler;

/// A set of code points that is not empty.
pub(crate) struct Class {
    /// From the least member to the greatest.
    domain: Domain,
    /// The simplest member and its run, unless it is the simplest value of `domain` too.
    floor: Option<(i128, Domain)>,
    /// The ASCII members, simplest first.
    ascii: Vec<i128>,
    /// The first and last of each run of other members, in order.
    runs: Vec<(i128, i128)>,
}

impl Class {
    /// `runs` are in order and apart, and include both their ends. `None` if there are none.
    pub fn new(runs: &[(char, char)]) -> Option<Self> {
        let min = runs.first()?.0 as i128;
        let max = runs.last()?.1 as i128;
        let runs = runs.iter().map(|&(first, last)| (first as i128, last as i128));
        let mut ascii: Vec<_> =
            runs.clone().flat_map(|(first, last)| first..=last.min(127)).collect();
        ascii.sort_by_key(|&code| alphabet::position(code));
        let domain = Domain { kind: Kind::Char, min, max };
        let simplest = ascii.first().copied().unwrap_or(min);
        let (min, max) = runs.clone().find(|run| run.1 >= simplest)?;
        let floor =
            (simplest != domain.simplest()).then_some((simplest, Domain { min, max, ..domain }));
        let runs = runs.filter(|run| run.1 > 127).map(|(first, last)| (first.max(128), last));
        Some(Self { domain, floor, ascii, runs: runs.collect() })
    }

    pub fn has(&self, code: i128) -> bool {
        self.at_or_before(code) == code
    }

    /// The last member that is no less simple than `code`, or else the simplest. Lowering a choice
    /// thus passes through every simpler member.
    fn at_or_before(&self, code: i128) -> i128 {
        if let Some(run) = self.runs.partition_point(|run| run.0 <= code).checked_sub(1) {
            return code.min(self.runs[run].1);
        }
        let position = alphabet::position(code);
        let count = self.ascii.partition_point(|&member| alphabet::position(member) <= position);
        self.ascii.get(count.saturating_sub(1)).copied().unwrap_or_else(|| self.runs[0].0)
    }

    /// ASCII half of the time, however few of the members it holds.
    fn roll(&self, sampler: &mut Sampler<'_>) -> i128 {
        if self.runs.is_empty() || !self.ascii.is_empty() && sampler.one_in(2) {
            return sampler.one_of(&self.ascii);
        }
        let (first, last) = sampler.one_of(&self.runs);
        alphabet::skip_surrogates(sampler.within(first..=last))
    }
}

impl Source {
    /// Chooses a member of `class`.
    pub(crate) fn member(&mut self, class: &Class) -> char {
        let mark = self.mark();
        let choose = |source: &mut Self| {
            source.choose_by(&class.domain, &|random, log| random.choose(&class.domain, log))
        };
        let mut code = choose(self);
        while !class.has(code) && self.walk_past(&mark) {
            code = choose(self);
        }
        Self::look_past(self, &mark, &mut |source| {
            let code = choose(source);
            class.at_or_before(code) == code
        });
        let mut member = class.at_or_before(code);
        if member != code && self.feed.is_random() {
            member = class.roll(&mut Sampler::new(&mut self.random, &self.log));
        }
        self.log.buffer[self.log.len - 1] = member;
        if let Some(recorder) = &mut self.recorder
            && let Some(node) = recorder.recording.nodes.last_mut()
        {
            node.value = member;
            // Or the shrinker would try at length to lower each `0` of `\d` to an `a`.
            if let Some((simplest, domain)) = class.floor
                && member == simplest
            {
                node.domain = domain;
            }
        }
        char::from_u32(member as u32).expect("a member is a character")
    }
}
