//! The crate that woven code calls, and the file through which we talk to it.
//!
//! `layout`, `probes`, `shared` and `arithmetic` are that crate's source. They use only `core`
//! and the C library, so they link into `no_std` crates and run inside a global allocator.

#[cfg(test)]
mod arithmetic;
#[allow(dead_code)]
mod layout;
#[cfg(test)]
#[allow(dead_code)]
mod probes;
#[cfg(test)]
#[allow(dead_code)]
mod shared;
mod trace;

use std::path::Path;

use anyhow::Result;

pub use layout::Reach;
pub use trace::{Mode, Runaway, Setting, Trace};

use crate::files;

/// The package's name in manifests.
pub const PACKAGE: &str = "forall-switch";
/// Its name in code.
pub const CRATE: &str = "forall_switch";

const MANIFEST: &str = r#"
[package]
name = "forall-switch"
edition = "2024"
[lib]
path = "lib.rs"
[workspace]
"#;
const ROOT: &str = "#![no_std] mod arithmetic; mod layout; mod probes; mod shared;
pub use {arithmetic::*, probes::*};";

/// Writes the crate into `folder`.
pub fn install(folder: &Path) -> Result<()> {
    files::create_folder(folder)?;
    [
        ("Cargo.toml", MANIFEST),
        ("lib.rs", ROOT),
        ("arithmetic.rs", include_str!("arithmetic.rs")),
        ("layout.rs", include_str!("layout.rs")),
        ("probes.rs", include_str!("probes.rs")),
        ("shared.rs", include_str!("shared.rs")),
    ]
    .iter()
    .try_for_each(|(name, text)| files::update(&folder.join(name), text))
}
