//! Edits that turn one side of a comparison into the other, where it can be found among the choices.

use super::edit::Editor;
use super::spell::Spelling;
use crate::case::trace::{Numbers, Texts};
use crate::recording::draft::is_number;
use crate::recording::{Kind, Node};
use crate::search::explore::vary::moved;

/// Where an operand may have come from.
#[derive(Clone, Copy)]
enum Origin {
    /// One number, length or alternative.
    Node,
    /// Bytes or characters in a row.
    Spelt(Spelling),
}

impl Editor<'_> {
    /// Makes the operands equal, or puts them to either side of that.
    pub fn solve(&mut self, numbers: Numbers) -> Option<()> {
        let offset = [0, 0, 0, 0, 1, u64::MAX][self.rng.below(6)];
        let offset = if numbers.gap() == 0 { [1, u64::MAX][self.rng.below(2)] } else { offset };
        if self.rng.below(4) > 0 && self.substitute(numbers, offset).is_some() {
            return Some(());
        }
        // An optimised `5000..5010` is compared as `x - 5000` with 10, and a length as what is left of it.
        let sign = if numbers.is_constant && self.rng.below(4) > 0 {
            1
        } else {
            [1, -1][self.rng.below(2)]
        };
        let by = sign * (numbers.gap() + offset as i64 as i128);
        let at = self.find(|node| !node.is_group() && by.unsigned_abs() <= node.domain.width())?;
        self.set(at, wrapped(&self.case[at], by))
    }

    /// Writes one operand, plus `offset`, over one of the places that hold the other.
    pub fn substitute(&mut self, numbers: Numbers, offset: u64) -> Option<()> {
        let swapped = Numbers { seen: numbers.other, other: numbers.seen, ..numbers };
        let ways = [numbers, swapped].into_iter().take(2 - usize::from(numbers.is_constant));
        let mut places = Vec::new();
        for way in ways {
            let way = Numbers { other: way.other.wrapping_add(offset) & way.mask(), ..way };
            let holds = |&at: &usize| value_for(&self.case[at], way).is_some();
            places.extend((1..self.case.len()).filter(holds).map(|at| (way, Origin::Node, at)));
            for spelling in Spelling::all_for(way).filter(|_| self.case.iter().any(is_symbol)) {
                let old = spelling.of(way.seen);
                places.extend(self.occurrences(&old).map(|at| (way, Origin::Spelt(spelling), at)));
            }
        }
        match *places.get(self.rng.below(places.len().max(1)))? {
            (way, Origin::Node, at) => self.set(at, value_for(&self.case[at], way)?),
            (way, Origin::Spelt(it), at) => {
                self.write(at, it.of(way.seen).len(), &it.of(way.other))
            }
        }
    }

    /// Writes one side over the other, or else anywhere in a text.
    pub fn solve_texts(&mut self, Texts { sides, .. }: &Texts) -> Option<()> {
        let any = self.find(is_symbol)?;
        let is_text = self.case[any].kind() == Kind::Char;
        let sides = sides.each_ref().map(|bytes| match is_text {
            true => String::from_utf8_lossy(bytes).chars().map(u32::from).collect(),
            false => Vec::from_iter(bytes.iter().copied().map(u32::from)),
        });
        let found = |side: usize| self.occurrences(&sides[side]).map(move |at| (side, at));
        let places = Vec::from_iter(found(0).chain(found(1)));
        let place =
            places.get(self.rng.below(places.len().max(1))).filter(|_| self.rng.below(8) > 0);
        let (side, at) = place.copied().unwrap_or((self.rng.below(2), any));
        let is_inserted = place.is_none() && self.rng.below(2) == 0;
        self.write(at, if is_inserted { 0 } else { sides[side].len() }, &sides[1 - side])
    }

    /// The number at `at` was `old` when the operands were `before`, and with its new value they are `after`.
    /// Moves it to where they would meet, if they go on in a straight line.
    pub fn extrapolate(
        &mut self,
        at: usize,
        old: i128,
        [before, after]: [Numbers; 2],
    ) -> Option<()> {
        let node = *self.case.get(at).filter(|node| is_number(node))?;
        let closed = after.signed((before.gap() - after.gap()) as u64);
        let slope = closed.checked_div(node.value.wrapping_sub(old)).filter(|&it| it != 0)?;
        let (steps, rest) = (after.gap() / slope, after.gap() % slope);
        let by = match after.signed(inverse(slope as u64).wrapping_mul(after.gap() as u64)) {
            // In arithmetic that wraps, an odd slope leads everywhere.
            exact if rest != 0 && slope % 2 != 0 && node.domain.width() >= after.mask().into() => {
                exact
            }
            _ => steps + self.rng.below(2) as i128 * (rest * slope.signum()).signum(),
        };
        let wraps = node.domain.width() >= after.mask().into() || self.rng.below(4) == 0;
        self.set(at, if wraps { wrapped(&node, by) } else { moved(&node, by) })
    }

    fn set(&mut self, at: usize, value: i128) -> Option<()> {
        let node = self.case[at];
        match node.kind() {
            Kind::Sequence => self.resize(at, value - node.value),
            Kind::Pick => self.pick(at, value),
            _ => (value != node.value).then(|| self.case.nodes[at].value = value),
        }
    }

    /// Where `symbols` stand in a row, in either case of their letters.
    fn occurrences(&self, symbols: &[u32]) -> impl Iterator<Item = usize> {
        let fold = |code: u32| u8::try_from(code).map_or(code, |it| it.to_ascii_lowercase().into());
        let is = move |(node, &symbol): (&Node, &u32)| {
            let code =
                if node.kind() == Kind::Char { node.value as u32 } else { node.value as u8 as u32 };
            fold(code) == fold(symbol) && is_symbol(node)
        };
        let rows = self.case.windows(symbols.len().max(1)).enumerate();
        rows.filter(move |(_, row)| !symbols.is_empty() && row.iter().zip(symbols).all(is))
            .map(|(at, _)| at)
    }

    /// Puts `symbols` in the place of up to `len` others from `at` on. Only in a list may they be more or fewer.
    fn write(&mut self, at: usize, len: usize, symbols: &[u32]) -> Option<()> {
        let (parent, model) = (self.case.parent(at)?, self.case[at]);
        let node = |model: &Node, symbol: u32| {
            let is_negative = model.domain.min < 0 && !model.domain.contains(symbol.into());
            Node::new(model.domain, if is_negative { (symbol as i8).into() } else { symbol.into() })
        };
        if self.case[parent].kind() == Kind::Sequence && len != symbols.len() {
            let end = (at + len).min(self.case.end(parent));
            let nodes = Vec::from_iter(symbols.iter().map(|&symbol| node(&model, symbol)));
            return self.splice(parent, at..end, &nodes);
        }
        let row = self.case.nodes[at..].iter_mut().take_while(|node| is_symbol(node));
        row.zip(symbols).for_each(|(old, &symbol)| *old = node(old, symbol));
        Some(())
    }
}

/// A character or a byte.
fn is_symbol(node: &Node) -> bool {
    match node.kind() {
        Kind::Char => true,
        Kind::Signed | Kind::Unsigned => node.domain.width() < 256,
        _ => false,
    }
}

/// The value at which a node would give the other operand, if it looks like the source of the one that was seen.
fn value_for(node: &Node, numbers @ Numbers { seen, other, .. }: Numbers) -> Option<i128> {
    let (domain, mask) = (node.domain, numbers.mask());
    let old =
        if let Kind::Float(it) = domain.kind { it.value(node.value) as i128 } else { node.value };
    if old as u64 & mask != seen || node.is_group() {
        return None;
    }
    let readings =
        [old & !i128::from(mask) | i128::from(other), other.into(), numbers.signed(other)];
    let values =
        readings.map(|it| if let Kind::Float(_) = domain.kind { domain.value_at(it) } else { it });
    values.into_iter().find(|&it| domain.contains(it)).map(|it| domain.canonical(it))
}

/// The value that lies so far from that of `node`, if its range were a circle.
fn wrapped(&Node { domain, value, .. }: &Node, by: i128) -> i128 {
    let offset = value.wrapping_sub(domain.min).wrapping_add(by);
    let count = i128::try_from(domain.width()).ok().and_then(|width| width.checked_add(1));
    domain.canonical(domain.min.wrapping_add(count.map_or(offset, |it| offset.rem_euclid(it))))
}

/// What an odd number is multiplied by to give 1. Each round doubles the bits that are right.
fn inverse(odd: u64) -> u64 {
    (0..5).fold(odd, |it, _| it.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(it))))
}
