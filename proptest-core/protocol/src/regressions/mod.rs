//! The files under `forall-regressions/`, which hold the cases on which each test once failed.
//!
//! Users commit these files, so every later release must read them. `docs/failures.md` describes the
//! format. This module knows their names and their lines. Only the library understands the choices
//! within a line.

mod file;
mod lines;
mod marks;
pub mod orphans;

pub use file::{Contents, DamagedLine, RegressionFile, SavedCase};
pub use lines::Entry;
pub use marks::{Marks, ProcessFailure};

/// The version of the format of regression files and replay tokens. It also covers the choices that
/// each built-in strategy makes for a value.
pub const VERSION: u64 = 1;

/// The name of the folder, beside a package's manifest, that holds its regression files.
pub const FOLDER: &str = "forall-regressions";
/// The subfolder for doctests, which have no target name of their own.
pub const DOCTESTS: &str = "doctests";
/// The subfolder for failures that libFuzzer found, which are filed by function rather than by test.
pub const FUZZED: &str = "fuzz";

/// A shortened file name keeps this many characters. File systems allow 255 bytes, and a character
/// takes up to four.
const MAX_NAME_CHARS: usize = 50;

/// The 32-bit FNV-1a hash of `text`. File names and replay tokens contain this hash, so unlike the
/// hashers of `std`, it must never change.
pub fn stable_hash(text: &str) -> u32 {
    text.bytes().fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Turns one segment of a test's path into a name that every file system accepts. If the segment has
/// to be changed, a dash and its hash are appended, so that different segments stay distinct.
pub fn file_name(segment: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() || c == '_' { c } else { '-' };
    let name: String = segment.chars().map(plain).collect();
    let is_windows_device = matches!(
        name.to_ascii_lowercase().trim_end_matches(|c: char| c.is_ascii_digit()),
        "con" | "prn" | "aux" | "nul" | "com" | "lpt"
    );
    if name == segment && (1..=4 * MAX_NAME_CHARS).contains(&name.len()) && !is_windows_device {
        return name;
    }
    let start: String = name.chars().take(MAX_NAME_CHARS).collect();
    format!("{start}-{:08x}", stable_hash(segment))
}

#[test]
fn the_hash_is_fnv_1a() {
    assert_eq!(stable_hash("foobar"), 0xBF9C_F968);
}
