//! Keeps the target folder of the scratch copy from growing without limit. Cargo never deletes what
//! it has built with other flags, dependencies or compilers.

use std::fs;
use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;

use crate::util::files;

/// The target folder is emptied once it is this many times its first size, and has also grown by
/// [`MIN_GROWTH_BYTES`].
const MAX_GROWTH_FACTOR: u64 = 3;
const MIN_GROWTH_BYTES: u64 = 1 << 30;

/// Empties the target folder if it has grown too much since the first call that found it non-empty.
pub fn empty_if_overgrown(target: &Path) -> Result<()> {
    let note = target.join("first-size");
    let files =
        WalkDir::new(target).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let size: u64 = files.flat_map(|file| file.metadata()).map(|metadata| metadata.len()).sum();
    match fs::read_to_string(&note).ok().and_then(|text| text.parse::<u64>().ok()) {
        Some(first) if size > (first * MAX_GROWTH_FACTOR).max(first + MIN_GROWTH_BYTES) => {
            files::empty_folder(target)
        }
        None if size > 0 => files::update(&note, &size.to_string()),
        _ => Ok(()),
    }
}

#[test]
fn a_build_is_deleted_once_it_has_outgrown_its_first_size() {
    let build = tempfile::tempdir().unwrap();
    let is_kept = |size| {
        fs::File::create(build.path().join("part")).unwrap().set_len(size).unwrap();
        empty_if_overgrown(build.path()).unwrap();
        build.path().join("part").exists()
    };
    assert_eq!([1 << 30, 2 << 30, 4 << 30, 4 << 30].map(is_kept), [true, true, false, true]);
}
