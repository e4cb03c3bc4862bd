//! Edits that satisfy a comparison, by finding one of its operands among the case's choices and
//! writing the other operand in its place.

use super::edit::Editor;
use super::encoding::Encoding;
use crate::choice::draft::is_integer;
use crate::choice::{Kind, Node};
use crate::engine::case::trace::{BytesComparison, IntComparison};
use crate::generate::Dictionary;

/// How an operand of a comparison appears among the case's choices.
#[derive(Clone, Copy)]
enum OperandSource {
    /// As one number, length or index of an alternative.
    Node,
    /// As consecutive bytes or characters, in this encoding.
    Encoded(Encoding),
}

/// A guess at how an operand that is not itself among the choices depends on them. For example, the
/// compiler tests `5000..5010` by comparing `x - 5000` with 10, so adding the difference between
/// the operands to `x` satisfies it. Remaining lengths and checksums work alike.
#[derive(Clone, Copy)]
pub(super) struct OperandGuess {
    /// The position of the guessed choices, counted both from the start of the case and from its
    /// end. An edit may shift either.
    place: [usize; 2],
    field: Field,
    action: Action,
}

/// Which choices the operand is guessed to depend on.
#[derive(Clone, Copy, PartialEq)]
enum Field {
    Node,
    /// Consecutive byte choices that form a little-endian integer of the operand's width.
    Little,
    /// Consecutive byte choices that form a big-endian integer of the operand's width.
    Big,
}

/// How to apply the difference between the operands to the guessed choices. `Flip` applies their
/// exclusive or.
#[derive(Clone, Copy)]
enum Action {
    Add,
    Subtract,
    Flip,
}

impl Editor {
    /// Makes a random guess at what an operand depends on, applies it, and returns it.
    pub fn try_guess(&mut self, numbers: IntComparison) -> Option<OperandGuess> {
        let size = numbers.gap().unsigned_abs();
        let at =
            self.find(|node| is_symbol(node) || !node.is_group() && size <= node.domain.width())?;
        let field = match size <= self.case[at].domain.width() {
            true => Field::Node,
            false => [Field::Little, Field::Big][self.rng.below(2)],
        };
        let action = [Action::Add, Action::Add, Action::Subtract, Action::Flip][self.rng.below(4)];
        let guess = OperandGuess { place: [at, self.case.len() - at], field, action };
        self.apply_guess(guess, numbers).map(|()| guess)
    }

    /// Edits the case so that the comparison's operands become equal, if the guess is right.
    pub fn apply_guess(
        &mut self,
        OperandGuess { place, field, action }: OperandGuess,
        numbers: IntComparison,
    ) -> Option<()> {
        let at = [place[0], self.case.len().saturating_sub(place[1])][self.rng.below(2)];
        let by = |old: i128| match action {
            Action::Add => numbers.gap(),
            Action::Subtract => -numbers.gap(),
            Action::Flip => (old ^ i128::from(numbers.seen ^ numbers.other)).wrapping_sub(old),
        };
        if field == Field::Node {
            let node = self.case.get(at).filter(|node| !node.is_group())?;
            return self.set(at, wrapped(node, by(node.value)));
        }
        let len = u32::from(numbers.bits / 8);
        let row = self.case.get(at..at + len as usize).filter(|row| row.iter().all(is_symbol))?;
        let push = |number: u64, node: &Node| number << 8 | u64::from(node.value as u8);
        let (old, encoding) = match field {
            Field::Big => (row.iter().fold(0, push), Encoding::Big(len)),
            _ => (row.iter().rev().fold(0, push), Encoding::Little(len)),
        };
        self.write(at, row.len(), &encoding.of(old.wrapping_add(by(old.into()) as u64)))
    }

    /// Finds a place among the choices that holds one operand, and writes the other operand plus
    /// `offset` there.
    pub fn substitute(&mut self, numbers: IntComparison, offset: u64) -> Option<()> {
        let swapped = IntComparison { seen: numbers.other, other: numbers.seen, ..numbers };
        let ways = [numbers, swapped].into_iter().take(2 - usize::from(numbers.is_constant));
        let mut places = Vec::new();
        for way in ways {
            let way = way.plus(offset);
            let holds = |&at: &usize| value_for(&self.case[at], way).is_some();
            places.extend(
                (1..self.case.len()).filter(holds).map(|at| (way, OperandSource::Node, at)),
            );
            for encoding in Encoding::all_for(way).filter(|_| self.case.iter().any(is_symbol)) {
                let old = encoding.of(way.seen);
                places.extend(
                    self.occurrences(&old).map(|at| (way, OperandSource::Encoded(encoding), at)),
                );
            }
        }
        match *places.get(self.rng.below(places.len().max(1)))? {
            (way, OperandSource::Node, at) => self.set(at, value_for(&self.case[at], way)?),
            (way, OperandSource::Encoded(encoding), at) => {
                self.write(at, encoding.of(way.seen).len(), &encoding.of(way.other))
            }
        }
    }

    /// Finds one side of a string comparison in the case's text or bytes, and writes the other side
    /// over it. If neither is found, writes one side at a random place.
    pub fn solve_texts(&mut self, BytesComparison { sides, .. }: &BytesComparison) -> Option<()> {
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

    /// Writes a constant from the dictionary into a text, or into some bytes of a wide number. This
    /// helps where the instrumentation reports no operands: comparisons of 128 bits, and searches
    /// within a text.
    pub fn insert_constant(&mut self, at: usize) -> Option<()> {
        let node = self.case[at];
        let Dictionary { integers, texts, bytes, .. } = self.dictionary;
        if is_symbol(&node) {
            let all = if node.kind() == Kind::Char { texts } else { bytes };
            let text = all.get(self.rng.below(all.len().max(1)))?;
            let len = text.len() * self.rng.below(2);
            return self.write(at, len, &Vec::from_iter(text.iter().map(|&byte| byte as u32)));
        }
        let constant =
            *integers.get(self.rng.below(integers.len().max(1))).filter(|_| is_integer(&node))?;
        let bits = (constant.checked_ilog2()? + 1).next_power_of_two().max(8) << self.rng.below(2);
        let fields = (node.domain.width().checked_ilog2()? + 1) / bits;
        let shift = bits * self.rng.below(fields.max(1) as usize) as u32;
        let mask = u128::MAX >> 128u32.saturating_sub(bits) << shift;
        self.set(at, node.domain.fit(node.value & !mask as i128 | constant << shift))
    }

    fn set(&mut self, at: usize, value: i128) -> Option<()> {
        let node = self.case[at];
        match node.kind() {
            Kind::Sequence => self.resize(at, value - node.value),
            Kind::Pick => self.pick(at, value),
            _ => (value != node.value).then(|| self.case.nodes[at].value = value),
        }
    }

    /// The indices at which `symbols` occur as consecutive nodes, ignoring ASCII case.
    fn occurrences(&self, symbols: &[u32]) -> impl Iterator<Item = usize> {
        let fold =
            |code: u32| u8::try_from(code).map_or(code, |byte| byte.to_ascii_lowercase().into());
        let is = move |(node, &symbol): (&Node, &u32)| {
            let code =
                if node.kind() == Kind::Char { node.value as u32 } else { node.value as u8 as u32 };
            fold(code) == fold(symbol) && is_symbol(node)
        };
        let rows = self.case.windows(symbols.len().max(1)).enumerate();
        rows.filter(move |(_, row)| !symbols.is_empty() && row.iter().zip(symbols).all(is))
            .map(|(at, _)| at)
    }

    /// Replaces up to `len` bytes or characters from the node `at` on with `symbols`. The length
    /// can change only inside a list.
    fn write(&mut self, at: usize, len: usize, symbols: &[u32]) -> Option<()> {
        let parent = self.case.parent(at)?;
        let model = self.case[at];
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

/// Whether a node is a character or a byte.
fn is_symbol(node: &Node) -> bool {
    match node.kind() {
        Kind::Char => true,
        Kind::Signed | Kind::Unsigned => node.domain.width() < 256,
        _ => false,
    }
}

/// If `node` looks like the source of the operand `seen`, the value at which it would give `other`
/// instead.
fn value_for(
    node: &Node,
    numbers @ IntComparison { seen, other, .. }: IntComparison,
) -> Option<i128> {
    let domain = node.domain;
    let mask = numbers.mask();
    let old =
        if let Kind::Float(it) = domain.kind { it.value(node.value) as i128 } else { node.value };
    if old as u64 & mask != seen || node.is_group() {
        return None;
    }
    let readings =
        [old & !i128::from(mask) | i128::from(other), other.into(), numbers.signed(other)];
    let values = readings.map(|reading| {
        if let Kind::Float(_) = domain.kind { domain.value_at(reading) } else { reading }
    });
    values.into_iter().find(|&value| domain.contains(value)).map(|value| domain.canonical(value))
}

/// The node's value moved by `by`, wrapping around at the ends of its range.
fn wrapped(&Node { domain, value, .. }: &Node, by: i128) -> i128 {
    let offset = value.wrapping_sub(domain.min).wrapping_add(by);
    let count = i128::try_from(domain.width()).ok().and_then(|width| width.checked_add(1));
    domain
        .canonical(domain.min.wrapping_add(count.map_or(offset, |count| offset.rem_euclid(count))))
}
