//! The crates that instrumented code is linked with. `probe.rs` and `silence.rs` are their roots.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::util::files;

pub const PROBE: &str = "forall_sensor";
pub const SILENCE: &str = "forall_silence";

pub const SOURCES: [(&str, &str); 5] = [
    ("sensor/forall_sensor.rs", include_str!("../../runtime/sensor/probe.rs")),
    ("sensor/forall_silence.rs", include_str!("../../runtime/sensor/silence.rs")),
    ("sensor/quarry.rs", include_str!("../../runtime/sensor/quarry.rs")),
    ("shared/layout.rs", include_str!("../../runtime/shared/layout.rs")),
    ("shared/mmap.rs", include_str!("../../runtime/shared/mmap.rs")),
];

/// Compiles them into `folder`, unless they are there.
pub fn install(folder: &Path, rustc: &Path, triple: &str) -> Result<()> {
    for (name, text) in SOURCES {
        files::create_folder(&folder.join(name).with_file_name(""))?;
        files::update(&folder.join(name), text)?;
    }
    for name in [PROBE, SILENCE].into_iter().filter(|name| !library(folder, name).exists()) {
        let source = folder.join("sensor").join(name).with_extension("rs");
        let mut command = Command::new(rustc);
        command.args(["--edition=2024", "--crate-type=rlib", "-Copt-level=3", "-Ccodegen-units=1"]);
        command.args(["--cap-lints=allow", "--target", triple]).arg(source);
        let output = command.arg("--out-dir").arg(folder).output();
        let output = output.with_context(|| format!("cannot run {}", rustc.display()))?;
        ensure!(
            output.status.success(),
            "cannot build the code that receives coverage, which needs Rust 1.89 or later\n\n{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
    Ok(())
}

pub fn library(folder: &Path, name: &str) -> std::path::PathBuf {
    folder.join(format!("lib{name}.rlib"))
}
