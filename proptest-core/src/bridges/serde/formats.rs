//! The string formats that types commonly require. `learn` tries each on a field that refuses
//! arbitrary text.
//!
//! Saved cases refer to the formats that a field accepts by their order. So a format must never change, and a new one
//! goes at the end.

use std::fmt::Write;

use crate::choice::{Domain, Kind};
use crate::source::{Reject, Source};
use crate::strategy::catalog::collection::vec;
use crate::strategy::from_fn;
use Piece::{Chars, Fixed, Number, Pieces};

/// A format of strings, as the pieces that are joined to make one.
#[derive(Clone, Copy)]
pub(super) struct Format(&'static [Piece]);

#[derive(Clone, Copy)]
enum Piece {
    Fixed(&'static str),
    /// A number from `min` to `max`, padded with zeros to `digits`.
    Number {
        min: u32,
        max: u32,
        digits: usize,
    },
    /// From `min` to `max` characters of an ASCII alphabet, whose first character is the simplest.
    Chars {
        alphabet: &'static str,
        min: usize,
        max: usize,
    },
    Pieces(&'static [Piece]),
}

const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DIGITS: &str = "0123456789";
const HEX: &str = "0123456789abcdef";
const ALPHANUMERIC: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

const fn number(min: u32, max: u32, digits: usize) -> Piece {
    Number { min, max, digits }
}

const fn exactly(count: usize, alphabet: &'static str) -> Piece {
    Chars { alphabet, min: count, max: count }
}

const WORD: Piece = Chars { alphabet: LOWER, min: 1, max: 12 };
const CAPITALS: Piece = Chars { alphabet: UPPER, min: 1, max: 8 };
const COUNT: Piece = number(0, 1_000_000, 1);
const SMALL: Piece = number(0, 99, 1);
const OCTET: Piece = number(0, 255, 1);
const PORT: Piece = Pieces(&[Fixed(":"), number(0, 65535, 1)]);
const SIXTY: Piece = number(0, 59, 2);
const DATE: Piece =
    Pieces(&[number(1970, 2100, 4), Fixed("-"), number(1, 12, 2), Fixed("-"), number(1, 31, 2)]);
const TIME: Piece = Pieces(&[number(0, 23, 2), Fixed(":"), SIXTY, Fixed(":"), SIXTY]);
const DATE_TIME: Piece = Pieces(&[DATE, Fixed("T"), TIME]);
const OFFSET: Piece = Pieces(&[number(0, 12, 2), Fixed(":"), SIXTY]);
const IPV4: Piece = Pieces(&[OCTET, Fixed("."), OCTET, Fixed("."), OCTET, Fixed("."), OCTET]);
const HEXTET: Piece = Chars { alphabet: HEX, min: 1, max: 4 };
const IPV6: Piece = Pieces(&[HEXTET, Fixed(":"), HEXTET, Fixed("::"), HEXTET, Fixed(":"), HEXTET]);
const HEX_PAIR: Piece = Pieces(&[Fixed(":"), exactly(2, HEX)]);
const HEX_QUAD: Piece = Pieces(&[Fixed("-"), exactly(4, HEX)]);
const HOST: Piece = Pieces(&[WORD, Fixed(".example")]);
const VERSION: Piece = Pieces(&[SMALL, Fixed("."), SMALL, Fixed("."), SMALL]);

pub(super) const FORMATS: &[Format] = &[
    Format(&[WORD]),
    Format(&[Chars { alphabet: ALPHANUMERIC, min: 8, max: 40 }]),
    Format(&[exactly(2, LOWER)]),
    Format(&[exactly(3, LOWER)]),
    Format(&[exactly(2, UPPER)]),
    Format(&[exactly(3, UPPER)]),
    Format(&[CAPITALS]),
    Format(&[COUNT]),
    Format(&[Fixed("-"), COUNT]),
    Format(&[COUNT, Fixed("."), Chars { alphabet: DIGITS, min: 2, max: 6 }]),
    Format(&[exactly(5, DIGITS)]),
    Format(&[Fixed("+1"), exactly(10, DIGITS)]),
    Format(&[DATE]),
    Format(&[TIME]),
    Format(&[DATE_TIME]),
    Format(&[DATE, Fixed(" "), TIME]),
    Format(&[DATE_TIME, Fixed("Z")]),
    Format(&[
        DATE_TIME,
        Fixed("."),
        Chars { alphabet: DIGITS, min: 1, max: 9 },
        Fixed("+"),
        OFFSET,
    ]),
    Format(&[DATE_TIME, Fixed("-"), OFFSET]),
    Format(&[DATE_TIME, Fixed("+00:00[UTC]")]),
    Format(&[DATE, Fixed(" "), TIME, Fixed(".0 +00:00:00")]),
    Format(&[COUNT, Fixed("s")]),
    Format(&[Fixed("PT"), COUNT, Fixed("S")]),
    Format(&[
        exactly(8, HEX),
        HEX_QUAD,
        Fixed("-4"),
        exactly(3, HEX),
        Fixed("-8"),
        exactly(3, HEX),
        HEX_QUAD,
        exactly(8, HEX),
    ]),
    Format(&[exactly(8, HEX)]),
    Format(&[exactly(24, HEX)]),
    Format(&[exactly(26, DIGITS)]),
    Format(&[exactly(32, HEX)]),
    Format(&[exactly(40, HEX)]),
    Format(&[exactly(64, HEX)]),
    Format(&[Fixed("0x"), Chars { alphabet: HEX, min: 2, max: 8 }]),
    Format(&[Fixed("0x"), exactly(40, HEX)]),
    Format(&[Fixed("#"), exactly(6, HEX)]),
    Format(&[Fixed("sha256:"), exactly(64, HEX)]),
    Format(&[IPV4]),
    Format(&[IPV6]),
    Format(&[IPV4, PORT]),
    Format(&[Fixed("["), IPV6, Fixed("]"), PORT]),
    Format(&[IPV4, Fixed("/"), number(0, 32, 1)]),
    Format(&[IPV6, Fixed("/"), number(0, 128, 1)]),
    Format(&[exactly(2, HEX), HEX_PAIR, HEX_PAIR, HEX_PAIR, HEX_PAIR, HEX_PAIR]),
    Format(&[HOST]),
    Format(&[HOST, PORT]),
    Format(&[WORD, Fixed("@"), HOST]),
    Format(&[
        Fixed("https://"),
        HOST,
        Fixed("/"),
        Chars { alphabet: ALPHANUMERIC, min: 0, max: 20 },
    ]),
    Format(&[
        Fixed("http://"),
        HOST,
        PORT,
        Fixed("/"),
        WORD,
        Fixed("?"),
        WORD,
        Fixed("="),
        SMALL,
        Fixed("#"),
        WORD,
    ]),
    Format(&[Fixed("/"), WORD]),
    Format(&[WORD, Fixed("/"), WORD]),
    Format(&[WORD, Fixed("-"), WORD]),
    Format(&[WORD, Fixed("_"), COUNT]),
    Format(&[WORD, Fixed("="), WORD]),
    Format(&[CAPITALS, Fixed("-"), COUNT]),
    Format(&[exactly(3, UPPER), Fixed("-"), Chars { alphabet: DIGITS, min: 3, max: 4 }]),
    Format(&[exactly(2, LOWER), Fixed("-"), exactly(2, UPPER)]),
    Format(&[VERSION]),
    Format(&[VERSION, Fixed("-"), WORD]),
    Format(&[Fixed("v"), VERSION]),
    Format(&[Fixed(">="), VERSION]),
];

impl Format {
    /// A short and a long string of this format. A field that accepts neither is taken not to have the format.
    pub fn samples(self) -> [String; 2] {
        let whole = Pieces(self.0);
        [whole.sample(false), whole.sample(true)]
    }

    pub fn generate(self, source: &mut Source) -> Result<String, Reject> {
        let mut text = String::new();
        Pieces(self.0).write(&mut text, source)?;
        Ok(text)
    }
}

impl Piece {
    /// The simplest text of this piece, or if `is_long` one with the greatest numbers and lengths.
    fn sample(self, is_long: bool) -> String {
        match self {
            Fixed(text) => text.to_owned(),
            Number { min, max, digits } => format!("{:0digits$}", if is_long { max } else { min }),
            Chars { alphabet, max, .. } if is_long => {
                alphabet.chars().rev().cycle().take(max).collect()
            }
            Chars { alphabet, min, .. } => alphabet[..1].repeat(min),
            Pieces(pieces) => pieces.iter().map(|piece| piece.sample(is_long)).collect(),
        }
    }

    fn write(self, text: &mut String, source: &mut Source) -> Result<(), Reject> {
        match self {
            Fixed(fixed) => *text += fixed,
            Number { min, max, digits } => {
                let number = source.draw(&(min..=max))?;
                write!(text, "{number:0digits$}").expect("a string takes any text");
            }
            Chars { alphabet, min, max } => {
                let positions = Domain::up_to(Kind::Unsigned, alphabet.len() - 1);
                let character =
                    from_fn(|source| Ok(alphabet.as_bytes()[source.choose(&positions) as usize]));
                text.extend(source.draw(&vec(character, min..=max))?.into_iter().map(char::from));
            }
            Pieces(pieces) => pieces.iter().try_for_each(|piece| piece.write(text, source))?,
        }
        Ok(())
    }
}
