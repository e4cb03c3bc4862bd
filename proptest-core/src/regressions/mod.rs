//! What outlives a run: the files under `forall-regressions/`, and replay tokens.
//! Every later release must read them; `docs/failures.md` describes the format.

pub(crate) mod comment;
mod file;
mod notation;
mod store;
#[cfg(test)]
mod tests;
mod token;

pub(crate) use notation::Choices;
#[cfg(any(feature = "observe", forall_fuzz = "1"))]
pub(crate) use store::file_name;
pub(crate) use store::{Added, Case, Store};
pub(crate) use token::Token;

/// The version of files, of tokens, and of the choices that built-in strategies make for a value.
const VERSION: u64 = 1;

/// 32-bit FNV-1a. Unlike the hashers of `std`, it is the same in every release.
pub(crate) fn stable_hash(text: &str) -> u32 {
    text.bytes().fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
