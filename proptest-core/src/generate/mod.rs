//! Random choices. Only results are recorded, so these distributions can change freely.
//!
//! Each case has a *style*: a few shapes of value that it keeps to, and sometimes a small pool of
//! variates that it reuses. Rare combinations, which even odds would never give, so become common.

mod bits;
mod echo;
mod float;
mod habit;
mod integer;
mod length;
mod list;
mod quote;
mod recipe;
mod rng;
mod sampler;
mod schedule_stats;
mod text;

use forall_protocol::wire;

use crate::choice::{Domain, Kind, Log, scramble};
use bits::{below, fields, spread};
use echo::Echo;
pub(crate) use habit::Habit;
pub(crate) use length::Room;
pub(crate) use quote::Dictionary;
use recipe::Recipes;
pub(crate) use rng::Rng;
pub(crate) use sampler::Sampler;
pub(crate) use schedule_stats::ScheduleStats;

/// The largest size hint.
pub(crate) const MAX_SIZE: usize = 100;

/// All that a random case depends on, so that any case of a run can be made without the others.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CaseSeed {
    pub run: u64,
    pub index: u64,
    pub size: usize,
    pub schedule_stats: ScheduleStats,
}

wire! { struct CaseSeed { run, index, size, schedule_stats } }

impl CaseSeed {
    /// For the gaps of a script.
    pub const FILLER: Self = Self::new(0, 0, 0);

    #[inline(always)]
    pub const fn new(run: u64, index: u64, size: usize) -> Self {
        Self { run, index, size, schedule_stats: ScheduleStats::UNKNOWN }
    }
}

/// A literal of the property's own source text, and so a value worth trying.
#[derive(Clone, Copy, Debug)]
pub enum Literal {
    /// An integer or a byte, without its sign.
    Integer(u128),
    /// A float, without its sign.
    Float(f64),
    /// A string or a character.
    Text(&'static str),
}

/// How many alternatives there are, and how likely each is. There is at least one.
#[derive(Clone, Copy, Debug)]
pub enum Odds<'a> {
    /// So many, all equally likely.
    Even(usize),
    /// No weight is zero.
    Weighted(&'a [u32]),
}

fields! {
    // Of the bits that give a case its style.
    slots_in_use: 0..3,
    pool_size: 3..8,
    echo_odds: 8..11,
    growth_odds: 8..9,
    room_row: 16..23,
    steps_odds: 24..29,
    spreading_odds: 34..37,
    one_recipe_odds: 30..34,
}

pub(crate) struct Random {
    pub rng: Rng,
    literals: &'static [Literal],
    has_literals: bool,
    pub dictionary: Option<&'static Dictionary>,
    /// Whether this case takes values from that, or else its first length.
    pub is_quoting: bool,
    quotes_length: bool,
    turn: quote::Turn,
    /// For each size of integer, once one is needed.
    recipes: [Option<&'static Recipes>; 5],
    size: usize,
    schedule_stats: ScheduleStats,
    /// Sixteen slots of four bits, each of which selects a shape of value.
    shapes: u64,
    /// For each slot, four bits that say how far it favours uniform values in a written range.
    evenness: u64,
    /// A mask of the shift to a slot: with fewer bits, fewer slots are in use.
    slots: u64,
    /// A mask of the bits that select a recipe: with none, a shape keeps to one for the whole case.
    variants: u64,
    /// How many distinct variates the case uses, or 0 for no limit.
    pool: u64,
    /// Whether values are uniform from the first long collection on.
    spreads: bool,
    /// Whether the case has no style at all.
    is_even: bool,
    pub room: Room,
    last_length: usize,
    last_floats: [f64; 4],
    /// Values for the next choices, last first.
    plan: Vec<i128>,
    pub echo: Echo,
}

impl Random {
    pub fn new(literals: &'static [Literal]) -> Self {
        Self {
            rng: Rng::new(0, 0),
            literals,
            has_literals: !literals.is_empty(),
            dictionary: None,
            is_quoting: false,
            quotes_length: false,
            turn: quote::Turn::default(),
            recipes: [None; 5],
            size: 0,
            schedule_stats: ScheduleStats::UNKNOWN,
            variants: 0,
            shapes: 0,
            evenness: 0,
            slots: 0,
            pool: 0,
            spreads: false,
            is_even: false,
            room: Room { length: 0, end: usize::MAX },
            last_length: 0,
            last_floats: [0.0; 4],
            plan: Vec::new(),
            echo: Echo::default(),
        }
    }

    #[inline]
    pub fn start(&mut self, seed: CaseSeed) {
        self.rng = Rng::new(seed.run, seed.index);
        (self.size, self.schedule_stats, self.is_even) = (seed.size, seed.schedule_stats, false);
        self.last_length = 0;
        self.last_floats = [0.0; 4];
        let bits = self.set_style();
        self.room = Room { length: length::room(room_row(bits), seed), end: usize::MAX };
        self.spreads = spreading_odds(bits) > 0 && steps_odds(bits) > 0 && self.pool != 1;
        if steps_odds(bits) == 0 {
            (self.shapes, self.variants, self.pool) = (recipe::ONLY_STEPS, 0, 0);
        }
        self.plan.clear();
        self.echo.start(echo_odds(bits) == 0);
        if self.dictionary.is_some() {
            self.start_quoting(seed);
        }
    }

    /// Changes the style and makes room, after a value was refused.
    pub fn restyle(&mut self) {
        let bits = self.set_style();
        if self.room.length < length::ROOM_TO_RETRY && growth_odds(bits) == 0 {
            self.room.length += 1;
        }
        self.room.end = usize::MAX;
        self.size = (self.size + 1).min(MAX_SIZE);
    }

    /// Turns to shapes that seldom repeat a value, after a set drew a duplicate.
    pub fn vary(&mut self) {
        (self.shapes, self.pool) = (self.shapes & recipe::ONLY_VARIED, 0);
    }

    /// Gives the bits of the style, for the fields that last longer than it does.
    #[inline]
    pub fn set_style(&mut self) -> u64 {
        static SLOTS: [u64; 8] = [0, 0, 4, 4, 12, 12, 60, 60];
        static POOLS: [u64; 32] = [
            1, 2, 2, 3, 4, 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, //
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        ];
        let bits = self.rng.bits();
        self.shapes = scramble(bits);
        self.evenness = scramble(!bits);
        self.slots = SLOTS[slots_in_use(bits) as usize];
        self.pool = POOLS[pool_size(bits) as usize];
        self.variants = if one_recipe_odds(bits) == 0 { 0 } else { u64::MAX };
        if self.is_even {
            self.even_out();
        }
        bits
    }

    /// Has the rest of the case come from even odds.
    pub fn even_out(&mut self) {
        (self.shapes, self.evenness, self.pool) = (recipe::ONLY_UNIFORM, 0, 0);
        (self.is_even, self.is_quoting, self.quotes_length) = (true, false, false);
        self.echo.start(false);
    }

    /// The random bits for one choice. Those from a pool repeat, but are just as evenly spread
    /// over many cases, so weights keep their meaning.
    #[inline(always)]
    fn variate(&mut self) -> u64 {
        let bits = self.rng.bits();
        if self.pool == 0 { bits } else { scramble(self.shapes ^ below(bits, self.pool)) }
    }

    /// The four bits of `word` in the slot that the lowest six of `bits` select.
    #[inline(always)]
    fn slot(&self, word: u64, bits: u64) -> usize {
        (word >> (bits & self.slots) & 15) as usize
    }

    #[inline(always)]
    pub fn choose(&mut self, domain: &Domain, log: &Log) -> i128 {
        if self.is_quoting
            && let Some(value) = self.quote(*domain)
        {
            return value;
        }
        self.unquoted(domain, log)
    }

    #[inline(always)]
    fn unquoted(&mut self, domain: &Domain, log: &Log) -> i128 {
        match domain.kind {
            Kind::Char => self.character(domain, log),
            Kind::Float(precision) => self.float(precision, domain),
            Kind::Size => self.size as i128,
            _ => self.integer(domain, log),
        }
    }

    #[inline]
    pub fn pick(&mut self, odds: Odds<'_>) -> usize {
        let bits = self.variate();
        match odds {
            // The count is mixed in, or a pool would give every enum the same few indices.
            Odds::Even(count) => below(scramble(bits ^ count as u64), count as u64) as usize,
            Odds::Weighted(weights) => {
                let mut total = 0;
                let mut index = 0;
                while index < weights.len() {
                    total += weights[index] as u64;
                    index += 1;
                }
                let mut rest = below(bits, total);
                index = 0;
                while rest >= weights[index] as u64 {
                    rest -= weights[index] as u64;
                    index += 1;
                }
                index
            }
        }
    }

    /// A uniform number below `bound`, whatever the style.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        self.rng.below(bound)
    }

    /// The same, with `max` among them.
    #[inline(always)]
    pub fn up_to(&mut self, max: u64) -> u64 {
        if max == u64::MAX { self.rng.bits() } else { below(self.rng.bits(), max + 1) }
    }

    #[inline(always)]
    pub fn has_plan(&self) -> bool {
        !self.plan.is_empty()
    }

    /// The next value of the plan. One that does not fit ends the plan.
    pub fn planned(&mut self, domain: &Domain) -> Option<i128> {
        let value = self.plan.pop()?;
        let fits = match domain.kind {
            Kind::Sequence => value <= self.plan.len() as i128,
            _ => true,
        };
        if !(fits && domain.contains(value) && domain.canonical(value) == value) {
            self.plan.clear();
            return None;
        }
        // An echo is often a near copy: one value differs, or the length.
        (matches!(domain.kind, Kind::Pick) || !self.echo.strays()).then_some(value)
    }

    pub fn forget_after(&mut self, choices: usize) {
        self.plan.clear();
        self.echo.forget_after(choices);
    }

    fn literal(&self, bits: u64) -> Option<Literal> {
        let index = below(scramble(bits), self.literals.len() as u64);
        self.literals.get(index as usize).copied()
    }
}
