//! File operations whose errors name the file.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use anyhow::{Context, Result};
use forall_protocol::files::{Durability, write_atomically};

use super::progress;

/// Without its byte order mark, if it has one.
pub fn read(path: &Path) -> Result<String> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

/// Leaves a file that has this text alone, so that cargo does not build it again. Any other is
/// replaced, never written through: it may be read-only, or a link.
pub fn update(path: &Path, text: &str) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    write_atomically(path, text.as_bytes(), Durability::Buffered)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Creates the folder, without anything that was in it.
pub fn empty_folder(path: &Path) -> Result<()> {
    if path.exists() {
        fs::remove_dir_all(path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    create_folder(path)
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))
}

/// Creates a folder, and has it to ourselves for as long as the result lives.
pub fn lock(folder: &Path) -> Result<File> {
    create_folder(folder)?;
    let lock = File::create(folder.join("lock"))
        .with_context(|| format!("cannot write in {}", folder.display()))?;
    if let Err(TryLockError::WouldBlock) = lock.try_lock() {
        progress::stage("Waiting", "for another `cargo forall` in this target folder");
        lock.lock()?;
    }
    Ok(lock)
}
