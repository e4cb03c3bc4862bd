//! `Arbitrary` for OS strings, paths and C strings. They make the same choices on every platform,
//! so a saved case can be shared.

use std::ffi::{CString, OsString};
use std::path::{MAIN_SEPARATOR, PathBuf};

use super::Arbitrary;
use crate::generate::{Odds, Sampler};
use crate::source::{Reject, Source};
use crate::strategy::Strategy;
use crate::strategy::catalog::string::string;

/// The components that generated paths are often built from. All are Latin-1, so each can also be
/// used as bytes, where the non-ASCII ones are invalid UTF-8.
const NAMES: &[&str] = &[
    "a", "a", "b", "A", "src", "dir", "dir", "0", "a.txt", "b.txt", "main.rs", "a.tar.gz", "a.",
    ".hidden", "a b", "-a", "café", "é.txt", "..", "..", "..", ".", "...", "",
];

impl Arbitrary for OsString {
    #[inline]
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        os_string(source, |_| None)
    }

    fn __may_have_user_drop() -> bool {
        false
    }
}

impl Arbitrary for PathBuf {
    #[inline]
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        os_string(source, usual_path).map(Self::from)
    }

    fn __may_have_user_drop() -> bool {
        false
    }
}

impl Arbitrary for CString {
    #[inline]
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        Ok(Self::new(bytes_from('\x01', source)?).expect("no byte is zero"))
    }

    fn __may_have_user_drop() -> bool {
        false
    }
}

/// Draws bytes that are no less than `least`. Each byte is drawn as the character with the same
/// number, so that byte strings resemble text and can shrink into text.
#[inline]
fn bytes_from(least: char, source: &mut Source) -> Result<Vec<u8>, Reject> {
    Ok(string(least..='\u{FF}', ..).generate(source)?.chars().map(|c| c as u8).collect())
}

/// Draws an OS string. Most are valid text, and now and then one holds arbitrary bytes.
#[inline]
fn os_string(
    source: &mut Source,
    usual: fn(&mut Sampler<'_>) -> Option<String>,
) -> Result<OsString, Reject> {
    source.alternative(Odds::Weighted(&[4, 1]), |source, index| {
        source.text(
            |random, log| random.plan_text(usual, log),
            |source| match index {
                0 => String::arbitrary(source).map(OsString::from),
                _ => bytes_from('\0', source).map(from_bytes),
            },
        )
    })
}

#[inline]
fn usual_path(sampler: &mut Sampler<'_>) -> Option<String> {
    if sampler.one_in(4) {
        return None;
    }
    let roots: &[&str] = if cfg!(windows) { &["C:\\", "C:", "\\", "\\\\?\\C:\\"] } else { &["/"] };
    let mut path = String::from(if sampler.one_in(3) { sampler.one_of(roots) } else { "" });
    for depth in 0..sampler.one_of(&[0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 6, 12]) {
        if depth > 0 {
            path.push(MAIN_SEPARATOR);
        }
        path.push_str(sampler.one_of(NAMES));
    }
    Some(path)
}

#[cfg(unix)]
#[inline]
fn from_bytes(bytes: Vec<u8>) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes)
}

/// Converts bytes to a Windows string. A byte outside ASCII becomes an unpaired surrogate, so the
/// result is not valid Unicode, as on Unix.
#[cfg(windows)]
#[inline]
fn from_bytes(bytes: Vec<u8>) -> OsString {
    let widen = |byte: u8| u16::from(byte) + if byte.is_ascii() { 0 } else { 0xDC00 };
    std::os::windows::ffi::OsStringExt::from_wide(&Vec::from_iter(bytes.into_iter().map(widen)))
}

#[cfg(not(any(unix, windows)))]
#[inline]
fn from_bytes(bytes: Vec<u8>) -> OsString {
    String::from_utf8_lossy(&bytes).into_owned().into()
}
