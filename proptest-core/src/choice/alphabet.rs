//! The order in which characters count as simpler: letters, digits, the rest of ASCII, and then all
//! others by code point.

/// The inclusive ranges that make up ASCII, simplest first.
const ASCII_RUNS: [(u8, u8); 9] = [
    (b'a', b'z'),
    (b'A', b'Z'),
    (b'0', b'9'),
    (b' ', b'/'),
    (b':', b'@'),
    (b'[', b'`'),
    (b'{', b'~'),
    (0, 31),
    (127, 127),
];

/// Two tables for ASCII that are inverses: the code at each position of the order, and the position
/// of each code.
static ASCII: ([u8; 128], [u8; 128]) = {
    let mut codes = [0; 128];
    let mut positions = [0; 128];
    let mut run = 0;
    let mut position = 0;
    while run < ASCII_RUNS.len() {
        let mut code = ASCII_RUNS[run].0;
        while code <= ASCII_RUNS[run].1 {
            codes[position] = code;
            positions[code as usize] = position as u8;
            code += 1;
            position += 1;
        }
        run += 1;
    }
    (codes, positions)
};

/// The position of the code point `code` in the order of simplicity.
pub(crate) fn position(code: i128) -> i128 {
    permute(&ASCII.1, code)
}

/// The code point at `position` in the order of simplicity.
pub(crate) fn at(position: i128) -> i128 {
    permute(&ASCII.0, position)
}

fn permute(table: &[u8; 128], index: i128) -> i128 {
    match index {
        0..128 => table[index as usize].into(),
        _ => index,
    }
}

/// The simplest code point in `min..=max`.
pub(crate) fn simplest(min: i128, max: i128) -> i128 {
    ASCII_RUNS
        .iter()
        .find(|&&(first, last)| min <= last.into() && max >= first.into())
        .map_or(min, |&(first, _)| min.max(first.into()))
}

/// Maps a surrogate, which is no valid `char`, to the last character before the surrogates. Other
/// codes stay.
#[inline(always)]
pub(crate) fn skip_surrogates(code: i128) -> i128 {
    match code {
        0xD800..=0xDFFF => 0xD7FF,
        _ => code,
    }
}
