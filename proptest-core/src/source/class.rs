//! Chooses a character from a class, such as a regular expression's `\d` or `[a-z_]`.
//!
//! The recorded choice is the character itself. Its index in the class would change with new
//! versions of Unicode, and saved cases with it.

use super::Source;
use super::capture::Capture;
use crate::choice::{Domain, Kind, alphabet};
#[cfg(feature = "regex")]
use crate::choice::{Lengths, Node};
use crate::generate::Sampler;

/// A non-empty set of code points.
pub(crate) struct Class {
    /// The range from the least member to the greatest, which may include code points that are no
    /// members.
    domain: Domain,
    /// The simplest member, and the range of members around it. It is `None` if that member is the
    /// simplest value of `domain` too.
    simplest_run: Option<(i128, Domain)>,
    /// The ASCII members, simplest first.
    ascii: Vec<i128>,
    /// A bit for each ASCII member, which spares most characters a search.
    ascii_bits: u128,
    /// The members outside ASCII, as sorted inclusive ranges.
    runs: Vec<(i128, i128)>,
}

impl Class {
    /// Makes the class of these sorted, disjoint, inclusive ranges. Returns `None` if there are
    /// none.
    pub fn new(runs: &[(char, char)]) -> Option<Self> {
        let min = runs.first()?.0 as i128;
        let max = runs.last()?.1 as i128;
        let runs = runs.iter().map(|&(first, last)| (first as i128, last as i128));
        let ascii_runs = runs.clone().take_while(|run| run.0 < 128);
        let mut ascii = Vec::from_iter(ascii_runs.flat_map(|(first, last)| first..=last.min(127)));
        ascii.sort_by_cached_key(|&code| alphabet::position(code));
        let ascii_bits = ascii.iter().fold(0, |bits, code| bits | 1 << code);
        let domain = Domain { kind: Kind::Char, min, max };
        let simplest = ascii.first().copied().unwrap_or(min);
        let (min, max) = runs.clone().find(|run| run.1 >= simplest)?;
        let simplest_run =
            (simplest != domain.simplest()).then_some((simplest, Domain { min, max, ..domain }));
        let runs = runs.filter(|run| run.1 > 127).map(|(first, last)| (first.max(128), last));
        Some(Self { domain, simplest_run, ascii, ascii_bits, runs: runs.collect() })
    }

    pub fn has(&self, code: i128) -> bool {
        self.at_or_before(code) == code
    }

    /// The domain with which `member` is recorded. The simplest member gets the domain in
    /// `simplest_run`, if there is one, in which it is the simplest value. The shrinker would
    /// otherwise try at length to lower each `0` of `\d` to an `a`.
    #[inline(always)]
    fn domain_of(&self, member: i128) -> &Domain {
        match &self.simplest_run {
            Some((simplest, domain)) if member == *simplest => domain,
            _ => &self.domain,
        }
    }

    /// Returns the least simple member that is at least as simple as `code`, or else the simplest
    /// member. As the shrinker lowers a choice, it thus passes through every simpler member.
    fn at_or_before(&self, code: i128) -> i128 {
        if (code as u128) < 128 && self.ascii_bits >> code & 1 == 1 {
            return code;
        }
        if let Some(run) = self.runs.partition_point(|run| run.0 <= code).checked_sub(1) {
            return code.min(self.runs[run].1);
        }
        let position = alphabet::position(code);
        let count = self.ascii.partition_point(|&member| alphabet::position(member) <= position);
        self.ascii.get(count.saturating_sub(1)).copied().unwrap_or_else(|| self.runs[0].0)
    }

    /// Returns a random member. Half of them are ASCII if any member is, however few those are.
    fn random_member(&self, sampler: &mut Sampler<'_>) -> i128 {
        if self.runs.is_empty() || !self.ascii.is_empty() && sampler.one_in(2) {
            return sampler.one_of(&self.ascii);
        }
        let (first, last) = sampler.one_of(&self.runs);
        alphabet::skip_surrogates(sampler.within(first..=last))
    }
}

impl Source {
    /// Copies a whole sequence of members of `class` from the replayed recording, and returns their
    /// code points. Returns `None`, having chosen nothing, unless this case is being recorded and
    /// the next span there is exactly such a sequence.
    #[cfg(feature = "regex")]
    pub(crate) fn replayed_members(&mut self, lengths: Lengths, class: &Class) -> Option<&[i128]> {
        self.recorded_list(lengths, |node: &Node| {
            class.has(node.value)
                && node.domain.canonical(node.value) == node.value
                && node.domain.is(class.domain_of(node.value))
        })
    }

    /// Chooses a member of `class`.
    pub(crate) fn member(&mut self, class: &Class) -> char {
        let checkpoint = self.checkpoint();
        let choose = |source: &mut Self| {
            source.choose_by(&class.domain, &|random, log| random.choose(&class.domain, log))
        };
        let mut code = choose(self);
        while !class.has(code) && self.take_next_path(&checkpoint) {
            code = choose(self);
        }
        Self::look_ahead(self, &checkpoint, &mut |source| {
            let code = choose(source);
            class.at_or_before(code) == code
        });
        let mut member = class.at_or_before(code);
        if member != code && self.feed.is_random() {
            member = class.random_member(&mut Sampler::new(&mut self.random, &self.log));
        }
        self.log.buffer[self.log.len - 1] = member;
        if let Capture::Tree(recorder) = &mut self.capture
            && let Some(node) = recorder.recording.nodes.last_mut()
        {
            node.value = member;
            node.domain = *class.domain_of(member);
        }
        char::from_u32(member as u32).expect("a member is a character")
    }
}
