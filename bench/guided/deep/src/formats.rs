//! Bugs in the readers of binary formats and encodings.

/// No image file makes the reader panic. Each chunk has the form `length name data crc`.
pub fn guarded_chunk(file: Vec<u8>) -> bool {
    fn crc(bytes: &[u8]) -> u32 {
        let step = |crc: u32, _| crc >> 1 ^ (0xEDB8_8320 * (crc & 1));
        !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step))
    }
    fn read(mut file: &[u8]) -> Option<u32> {
        let mut colours = None;
        loop {
            let (length, rest) = file.split_first_chunk()?;
            let (body, rest) =
                rest.split_at_checked(usize::from(u16::from_be_bytes(*length)) + 4)?;
            let sum;
            (sum, file) = rest.split_first_chunk()?;
            (crc(body) == u32::from_be_bytes(*sum)).then_some(())?;
            match body.split_at(4) {
                (b"PLTE", entries) => colours = Some(entries.len() as u32 / 3),
                // Bug: a palette may be empty.
                (b"IDAT", [pixel, ..]) => return Some(u32::from(*pixel) % colours?),
                _ => {}
            }
        }
    }
    read(&file).is_none_or(|colour| colour < 256)
}

/// No stream makes the decompressor panic.
pub fn copied_window(stream: Vec<u8>) -> bool {
    fn inflate(stream: &[u8]) -> Option<usize> {
        let mut bytes = stream.strip_prefix(b"LZ\x01")?.iter().copied();
        let mut output = Vec::new();
        while let Some(code) = bytes.next() {
            match code {
                0..0x20 => {
                    (0..=code).try_for_each(|_| bytes.next().map(|byte| output.push(byte)))?
                }
                0xC0..0xE0 => {
                    let back = usize::from(u16::from_le_bytes([bytes.next()?, bytes.next()?]));
                    let start = output.len().checked_sub(back).filter(|_| back > 0)?;
                    // Bug: a long copy from the very start of a full window wraps.
                    assert!(back != 200 || code < 0xD8, "the window has wrapped");
                    (start..start + usize::from(code - 0xBD))
                        .for_each(|at| output.push(output[at]));
                }
                _ => return None,
            }
        }
        Some(output.len())
    }
    inflate(&stream).is_none_or(|len| len <= 16 * stream.len())
}

/// Base64 text is never mistaken for an executable.
pub fn armoured_text(text: String) -> bool {
    let value = |symbol: u8| match symbol {
        b'A'..=b'Z' => Some(symbol - b'A'),
        b'a'..=b'z' => Some(symbol - b'a' + 26),
        b'0'..=b'9' => Some(symbol - b'0' + 52),
        b'+' => Some(62),
        b'/' => Some(63),
        _ => None,
    };
    let mut bytes = Vec::new();
    for group in text.as_bytes().chunks_exact(4) {
        let bits =
            group.iter().try_fold(0, |bits, &symbol| Some(bits << 6 | u32::from(value(symbol)?)));
        let Some(bits) = bits else { return true };
        bytes.extend(&bits.to_be_bytes()[1..]);
    }
    // Bug: the file type is guessed from the decoded bytes, which may start with the ELF magic
    // number.
    bytes.first_chunk().is_none_or(|&start| u32::from_be_bytes(start) != 0x7F45_4C46)
}

/// A descriptor that is accepted has a size.
pub fn packed_flags(words: [u32; 4]) -> bool {
    let field = |word: usize, start: u32, bits: u32| words[word] >> start & ((1 << bits) - 1);
    let is_present = field(0, 31, 1) == 1 && field(0, 12, 11) == 0x2B7;
    let is_linked = field(1, 5, 20) == field(2, 9, 20) && field(1, 5, 20) > 0x8_0000;
    // Bug: the size of one kind of linked descriptor is in a field that is cleared.
    !(is_present && is_linked && field(3, 3, 17) == 0x1_5A5A)
}
