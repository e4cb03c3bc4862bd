//! Writes the crate `forall-switch` beside the scratch copy, so that woven code can call it. Its
//! sources are in `runtime/`, and are embedded in this program.

use std::path::Path;

use anyhow::Result;

use crate::util::files;

/// The name of the switch's package, as manifests write it.
pub const PACKAGE: &str = "forall-switch";
/// The name of the switch's crate, as woven code writes it.
pub const CRATE: &str = "forall_switch";

const MANIFEST: &str = r#"
[package]
name = "forall-switch"
edition = "2024"
[lib]
path = "switch/lib.rs"
[workspace]
"#;

/// The source files of the switch, each with its path from the crate's folder.
const SOURCES: [(&str, &str); 6] = [
    ("shared/layout.rs", include_str!("../../runtime/shared/layout.rs")),
    ("shared/mmap.rs", include_str!("../../runtime/shared/mmap.rs")),
    ("switch/arithmetic.rs", include_str!("../../runtime/switch/arithmetic.rs")),
    ("switch/control.rs", include_str!("../../runtime/switch/control.rs")),
    ("switch/lib.rs", include_str!("../../runtime/switch/lib.rs")),
    ("switch/probes.rs", include_str!("../../runtime/switch/probes.rs")),
];

/// Writes the switch's manifest and sources into `folder`.
pub fn install(folder: &Path) -> Result<()> {
    for (name, text) in SOURCES {
        files::create_folder(&folder.join(name).with_file_name(""))?;
        files::update(&folder.join(name), text)?;
    }
    files::update(&folder.join("Cargo.toml"), MANIFEST)
}
