//! The order of characters: letters, digits, the rest of ASCII, then all others by code point.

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

/// ASCII in order, and the position of each code in that order.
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

pub(crate) fn position(code: i128) -> i128 {
    permute(&ASCII.1, code)
}

pub(crate) fn at(position: i128) -> i128 {
    permute(&ASCII.0, position)
}

fn permute(table: &[u8; 128], index: i128) -> i128 {
    match index {
        0..128 => table[index as usize].into(),
        _ => index,
    }
}

pub(crate) fn simplest(min: i128, max: i128) -> i128 {
    ASCII_RUNS
        .iter()
        .find(|&&(first, last)| min <= last.into() && max >= first.into())
        .map_or(min, |&(first, _)| min.max(first.into()))
}

/// Moves a surrogate, which is no `char`, down to the character before the gap.
#[inline(always)]
pub(crate) fn skip_surrogates(code: i128) -> i128 {
    match code {
        0xD800..=0xDFFF => 0xD7FF,
        _ => code,
    }
}
