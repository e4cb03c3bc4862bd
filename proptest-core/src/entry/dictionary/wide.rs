//! Reads what a guided search takes from the sources, beyond the dictionary of an ordinary run: the
//! literals of all instrumented packages, of their doc examples and of their tests. A string there is often
//! a whole valid input, which the search might never find by itself.

use std::collections::HashSet;
use std::fs;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use forall_protocol::files;

use super::literals::{Constants, decode, end_of, end_of_line, integer, literal_end};
use crate::generate::Dictionary;

/// The folders of a package that are read.
const FOLDERS: [&str; 3] = ["src", "tests", "examples"];
/// At most this many bytes are read of each package.
const MAX_SOURCE_BYTES: usize = 2 << 20;
/// The lengths, in bytes, of the strings that are taken for whole inputs.
const INPUT_LENGTHS: RangeInclusive<usize> = 2..=4096;
/// A row of at least this many numbers below 256 is taken for a list of bytes.
const MIN_BYTES_IN_A_ROW: usize = 3;

/// The constants and the whole inputs in some packages.
#[derive(Default)]
pub(in crate::entry) struct WideLiterals {
    constants: Constants,
    inputs: Vec<Vec<u8>>,
    seen: HashSet<Vec<u8>>,
}

impl WideLiterals {
    /// Reads the packages in these folders. Returns their dictionary, and their strings and lists of bytes.
    #[cfg_attr(not(forall_fuzz = "3"), expect(dead_code, reason = "only a fuzz worker calls it"))]
    pub fn of(packages: &[PathBuf]) -> (Dictionary, Vec<Vec<u8>>) {
        let mut all = Self::default();
        for package in packages {
            let mut bytes_left = MAX_SOURCE_BYTES;
            for file in FOLDERS
                .iter()
                .flat_map(|folder| files::find_by_extension(&package.join(folder), "rs"))
            {
                if fs::metadata(&file).is_ok_and(|metadata| metadata.len() <= bytes_left as u64) {
                    let text = fs::read_to_string(file).unwrap_or_default();
                    bytes_left = bytes_left.saturating_sub(text.len());
                    all.read(&text);
                }
            }
            let readme = fs::read_to_string(package.join("README.md")).unwrap_or_default();
            all.read_code(&code_blocks(readme.lines()));
        }
        (all.constants.dictionary, all.inputs)
    }

    /// Reads the source `text` of one file.
    fn read(&mut self, text: &str) {
        let docs = text.lines().filter_map(|line| {
            let line = line.trim_start();
            let doc = line.strip_prefix("///").or(line.strip_prefix("//!"))?;
            Some(doc.strip_prefix(' ').unwrap_or(doc))
        });
        self.read_code(text);
        self.read_code(&code_blocks(docs));
    }

    fn read_code(&mut self, text: &str) {
        self.constants.read(text);
        let bytes = text.as_bytes();
        let mut row = Vec::new();
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            let start = at;
            at = match byte {
                b' ' | b'\n' | b'\r' | b'\t' | b',' => {
                    at += 1;
                    continue;
                }
                b'/' if text[start..].starts_with("//") => end_of_line(text, start),
                b'/' if text[start..].starts_with("/*") => end_of(text, start, "*/"),
                b'"' | b'\'' | b'0'..=b'9' => literal_end(text, start),
                _ => {
                    start
                        + bytes[start..]
                            .iter()
                            .take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_')
                            .count()
                            .max(1)
                }
            };
            let number = byte
                .is_ascii_digit()
                .then(|| u8::try_from(integer(&text[start..at])?).ok())
                .flatten();
            if let Some(number) = number {
                row.push(number);
            } else if byte != b'/' {
                let row = std::mem::take(&mut row);
                self.add(if byte == b'"' {
                    string(&text[..start], &text[start..at])
                } else if row.len() >= MIN_BYTES_IN_A_ROW {
                    row
                } else {
                    continue;
                });
            }
        }
    }

    fn add(&mut self, input: Vec<u8>) {
        if INPUT_LENGTHS.contains(&input.len()) && self.seen.insert(input.clone()) {
            self.inputs.push(input);
        }
    }
}

/// The bytes of the string `literal`, whose prefix is at the end of the text `before` it.
fn string(before: &str, literal: &str) -> Vec<u8> {
    let prefix = before.trim_end_matches('#');
    let is_raw = prefix.ends_with('r');
    let inside = literal.trim_end_matches('#')[1..].strip_suffix('"').unwrap_or_default();
    // A backslash at the end of a line continues the string at the next character that is no space.
    let mut parts = inside.split(if is_raw { "\0" } else { "\\\n" });
    let joined = String::from_iter(parts.next().into_iter().chain(parts.map(str::trim_start)));
    let codes = decode(&joined, is_raw).into_iter();
    if prefix.trim_end_matches('r').ends_with('b') {
        codes.map(|code| code as u8).collect()
    } else {
        String::from_iter(codes.filter_map(|code| char::from_u32(code as u32))).into_bytes()
    }
}

/// The code between the fences in some `lines` of Markdown.
fn code_blocks<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut code = String::new();
    let mut is_inside = false;
    for line in lines {
        if line.trim_start().starts_with("```") {
            is_inside = !is_inside;
        } else if is_inside {
            code.extend([line, "\n"]);
        }
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prelude::*;

    fn inputs(text: &str) -> Vec<Vec<u8>> {
        let mut literals = WideLiterals::default();
        literals.read(text);
        literals.inputs
    }

    #[test]
    fn strings_and_rows_of_bytes_are_read_from_code_and_from_doc_examples() {
        let text = "/// Says \"no\".\n/// ```\n/// f(r#\"{\"a\":\n/// 1}\"#);\n/// ```\n\
                    fn t() { f(\"é\\n\\\n   b\"); g(b\"\\xFFz\", &[0x89, 1, // one\n 2u8], [1, 2], x1, \"no\\u{e9}\") } // \"no\"";
        let wanted: [&[u8]; 5] =
            ["é\nb".as_bytes(), b"\xFFz", &[0x89, 1, 2], "noé".as_bytes(), b"{\"a\":\n1}"];
        assert_eq!(inputs(text), wanted);
    }

    #[test]
    fn any_text_can_be_read() {
        let parts =
            select(["\"", "'", "\\", "r", "b", "#", "é", "0", ",", "/", "*", "/// ", "```", "\n"]);
        let reads = |parts: Vec<&str>| inputs(&parts.concat()).len() <= parts.len();
        Runner::new().seed(1).cases(3000).check(vec(parts, ..14), reads).assert_passed();
    }
}
