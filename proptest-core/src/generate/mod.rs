//! The distributions of random choices. `Source` calls [`Random`] whenever a choice is left to chance.
//!
//! Saved cases hold the results of choices and not the bits behind them, so these distributions can be
//! tuned freely. The exception is described in [`format_v1`].
//!
//! Values are biased towards those that find bugs, in three ways: each case has a [`style`], some
//! cases take constants from the code under test ([`dictionary`]), and some repeat earlier values
//! ([`copy`]).
//!
//! This module runs for every choice of every passing case, and users build it without optimisation,
//! where each iterator adapter and small function is a real call. That is why it has `while` loops and
//! `#[inline(always)]` on the paths that make integers, characters, lengths and lists.

mod bits;
mod copy;
mod dictionary;
mod float;
pub(crate) mod format_v1;
mod formula;
mod integer;
mod length;
mod list;
mod rng;
mod rules;
mod sampler;
mod schedule_stats;
mod style;
mod text;

use forall_protocol::wire;

use crate::choice::{Domain, Kind, Log};
use bits::{below, fields, weighted_index};
use copy::EarlierValues;
pub(crate) use dictionary::Dictionary;
use dictionary::DictionaryCursor;
use formula::Formulas;
pub(crate) use length::LengthBudget;
pub(crate) use rng::Rng;
pub(crate) use rules::RuleBias;
pub(crate) use sampler::Sampler;
pub(crate) use schedule_stats::ScheduleStats;
use style::Style;

/// The largest size hint that a case can have. Strategies read the hint through `from_size`.
pub(crate) const MAX_SIZE: usize = 100;

/// Everything that a random case depends on, so that any case of a run can be made without the others.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CaseSeed {
    /// The seed of the whole run.
    pub run: u64,
    /// The number of the case within the run.
    pub index: u64,
    /// The size hint, from 0 to [`MAX_SIZE`].
    pub size: usize,
    /// What earlier cases have shown about the property's threads or futures.
    pub schedule_stats: ScheduleStats,
}

wire! { struct CaseSeed { run, index, size, schedule_stats } }

impl CaseSeed {
    /// The fixed seed of a replayed case. It decides only the random choices that fill gaps in the replay.
    pub const FILLER: Self = Self::new(0, 0, 0);

    #[inline(always)]
    pub const fn new(run: u64, index: u64, size: usize) -> Self {
        Self { run, index, size, schedule_stats: ScheduleStats::UNKNOWN }
    }
}

/// A literal in the source text of a property. Random choices sometimes take its value.
#[derive(Clone, Copy, Debug)]
pub enum Literal {
    /// An integer or a byte, without its sign.
    Integer(u128),
    /// A float, without its sign.
    Float(f64),
    /// A string or a character.
    Text(&'static str),
}

/// The number of alternatives in a choice, which is at least one, and how likely each is.
#[derive(Clone, Copy, Debug)]
pub enum Odds<'a> {
    /// This number of alternatives, all equally likely.
    Even(usize),
    /// One alternative for each weight, as likely as that weight says. No weight is zero.
    Weighted(&'a [u32]),
}

fields! {
    // Fields of the word from which the style is made. `Style` reads other bits of that word.
    copying_odds: 8..11,
    growth_odds: 8..9,
    budget_row: 16..23,
}

/// Makes the random choices of one case after another.
pub(crate) struct Random {
    pub rng: Rng,
    style: Style,
    pub dictionary: DictionaryCursor,
    pub earlier_values: EarlierValues,
    pub length_budget: LengthBudget,
    /// The seed of the running case. Its size hint grows when a filter refuses values.
    seed: CaseSeed,
    /// The literals in the property's own source text.
    literals: &'static [Literal],
    /// False if `literals` is empty. Reading a field is quicker than `is_empty` in unoptimised builds.
    has_literals: bool,
    /// The table of formulas for each of the five integer widths, or `None` until it is first needed.
    formulas: [Option<&'static Formulas>; 5],
    /// The length of the latest collection, which the next one sometimes repeats.
    last_length: usize,
    /// The latest floats, newest first, which the next one sometimes repeats.
    last_floats: [f64; 4],
    /// The values that the next choices are to take, with the next one last. A whole value that is decided
    /// at once, such as a copy or a phrase, is put here and then handed out choice by choice.
    plan: Vec<i128>,
}

impl Random {
    pub fn new(literals: &'static [Literal]) -> Self {
        Self {
            rng: Rng::new(0, 0),
            style: Style::default(),
            dictionary: DictionaryCursor::default(),
            earlier_values: EarlierValues::default(),
            length_budget: LengthBudget { length: 0, end: usize::MAX },
            seed: CaseSeed::FILLER,
            literals,
            has_literals: !literals.is_empty(),
            formulas: [None; 5],
            last_length: 0,
            last_floats: [0.0; 4],
            plan: Vec::new(),
        }
    }

    /// Makes a generator without biases, which takes its bits from `rng` and belongs to no case.
    pub fn unbiased(rng: Rng) -> Self {
        // The length budget is drawn from fixed words, since `rng` may come from a saved seed.
        let mut random = Self::new(&[]);
        random.rng = Rng::format_v1(0);
        random.seed.size = MAX_SIZE;
        random.reset();
        random.make_uniform();
        random.rng = rng;
        random
    }

    /// Starts the case that `seed` describes.
    #[inline(always)]
    pub fn start(&mut self, seed: &CaseSeed) {
        self.rng = Rng::new(seed.run, seed.index);
        self.seed = *seed;
        self.reset();
    }

    /// Forgets the last case, and draws the style and the length budget of the next.
    #[inline(always)]
    fn reset(&mut self) {
        let bits = self.style.start(&mut self.rng);
        self.length_budget = LengthBudget::of_case(budget_row(bits), &self.seed);
        self.last_length = 0;
        self.last_floats = const { [0.0; 4] };
        self.plan.clear();
        self.earlier_values.start(copying_odds(bits) == 0);
        self.dictionary.start(&self.seed);
    }

    /// Draws a new style. A long case needs this now and then, as one style may never give the value
    /// that a loop is waiting for.
    pub fn redraw_style(&mut self) {
        self.style.redraw(&mut self.rng);
    }

    /// Draws a new style and allows slightly larger values, so that the next try after a refused value
    /// has a better chance.
    pub fn prepare_retry(&mut self) {
        let bits = self.style.redraw(&mut self.rng);
        if self.length_budget.length < length::MAX_RETRY_LENGTH && growth_odds(bits) == 0 {
            self.length_budget.length += 1;
        }
        self.length_budget.end = usize::MAX;
        self.seed.size = (self.seed.size + 1).min(MAX_SIZE);
    }

    /// Makes equal values unlikely for the rest of the case. A set calls this after it drew a duplicate.
    pub fn avoid_repeats(&mut self) {
        self.style.avoid_repeats();
    }

    /// Turns off the style, the dictionary and copies for the rest of the case.
    pub fn make_uniform(&mut self) {
        self.style.make_uniform();
        self.dictionary.stop();
        self.earlier_values.start(false);
    }

    /// Returns the random word from which one choice is made. If the style has a pool, the word is one of
    /// a few. Those are still uniform over many cases, so weights keep their meaning.
    #[inline(always)]
    fn variate(&mut self) -> u64 {
        let bits = self.rng.bits();
        match self.style.pool_size {
            0 => bits,
            pool_size => self.rng.derive(self.style.shapes ^ below(bits, pool_size)),
        }
    }

    /// Returns a random value of `domain`. `log` holds the earlier choices, which the value may repeat.
    #[inline(always)]
    pub fn choose(&mut self, domain: &Domain, log: &Log) -> i128 {
        if self.dictionary.gives_values
            && let Some(value) = self.dictionary_value(*domain)
        {
            return value;
        }
        self.styled_value(domain, log)
    }

    /// Returns a random value of `domain` in the style of the case, without consulting the dictionary.
    #[inline(always)]
    fn styled_value(&mut self, domain: &Domain, log: &Log) -> i128 {
        match domain.kind {
            Kind::Char => self.character(domain, log),
            Kind::Float(precision) => self.float(precision, domain),
            Kind::Size => self.seed.size as i128,
            _ => self.integer(domain, log),
        }
    }

    /// Returns the index of a random alternative.
    #[inline]
    pub fn pick(&mut self, odds: Odds<'_>) -> usize {
        let bits = self.variate();
        match odds {
            // The count is mixed in, or a pool would give every enum the same few indices.
            Odds::Even(count) => below(self.rng.derive(bits ^ count as u64), count as u64) as usize,
            Odds::Weighted(weights) => weighted_index(bits, weights),
        }
    }

    /// Returns a uniform number in `0..bound`, whatever the style of the case.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        self.rng.below(bound)
    }

    /// Returns a uniform number in `0..=max`, whatever the style of the case.
    #[inline(always)]
    pub fn up_to(&mut self, max: u64) -> u64 {
        if max == u64::MAX { self.rng.bits() } else { below(self.rng.bits(), max + 1) }
    }

    /// Whether values for the next choices have been decided in advance.
    #[inline(always)]
    pub fn has_plan(&self) -> bool {
        !self.plan.is_empty()
    }

    /// Decides the `results` of the next choices in advance.
    pub fn plan_results(&mut self, results: Vec<i128>) {
        self.plan.extend(results.into_iter().rev());
    }

    /// Takes the value that was decided in advance for the next choice. Returns `None` if the choice is
    /// to be random after all: there is no plan, the value does not fit `domain` (which drops the rest of
    /// the plan), or this is the one choice in which a near copy differs from its original.
    pub fn planned(&mut self, domain: &Domain) -> Option<i128> {
        let value = self.plan.pop()?;
        let has_enough_elements =
            !matches!(domain.kind, Kind::Sequence) || value <= self.plan.len() as i128;
        if !(has_enough_elements && domain.contains(value) && domain.canonical(value) == value) {
            self.plan.clear();
            return None;
        }
        if !matches!(domain.kind, Kind::Pick) && self.earlier_values.count_copied_choice() {
            return None;
        }
        Some(value)
    }

    /// Drops the plan, and forgets the earlier values that end after the first `choices` of the log,
    /// which is being rewound to that length.
    pub fn forget_after(&mut self, choices: usize) {
        self.plan.clear();
        self.earlier_values.forget_after(choices);
    }

    /// Picks one of the property's literals by `bits`, or returns `None` if it has none.
    fn literal(&self, bits: u64) -> Option<Literal> {
        let index = below(self.rng.derive(bits), self.literals.len() as u64);
        self.literals.get(index as usize).copied()
    }
}
