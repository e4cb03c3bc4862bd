//! Keeps the copy and its build from taking more room than they need.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use crate::util::files;
use crate::workspace::git::git;

/// In bytes. A file or folder of this size is not copied or compared without cause.
pub const LARGE: u64 = 16 << 20;
/// A build is deleted when it has grown to so many times its first size, and by so many bytes.
const GROWTH: (u64, u64) = (3, 1 << 30);

/// The files and folders below `root` that git ignores, and that are large.
pub fn ignored(root: &Path, target: &Path) -> Vec<PathBuf> {
    let names = git(root, "ls-files -z --others --ignored --exclude-standard --directory", &[]);
    let names = names.unwrap_or_default();
    let paths = names.split_terminator('\0').map(|name| root.join(name.trim_end_matches('/')));
    let is_cache = |path: &Path| {
        path.starts_with(target) || target.starts_with(path) || path.join("CACHEDIR.TAG").exists()
    };
    let is_large = |path: &Path| {
        let mut sum = 0;
        sizes(path).any(|size| {
            sum += size;
            sum >= LARGE
        })
    };
    paths.filter(|path| !is_cache(path) && is_large(path)).collect()
}

/// Cargo keeps what it has built with other flags, dependencies and compilers for ever.
pub fn sweep(build: &Path) -> Result<()> {
    let note = build.join("first-size");
    let size = sizes(build).sum::<u64>();
    match fs::read_to_string(&note).ok().and_then(|it| it.parse::<u64>().ok()) {
        Some(first) if size > (first * GROWTH.0).max(first + GROWTH.1) => {
            files::empty_folder(build)
        }
        None if size > 0 => files::update(&note, &size.to_string()),
        _ => Ok(()),
    }
}

fn sizes(top: &Path) -> impl Iterator<Item = u64> {
    let entries = WalkDir::new(top).into_iter().flatten().filter(|it| it.file_type().is_file());
    entries.filter_map(|it| Some(it.metadata().ok()?.len()))
}

#[test]
fn a_build_is_deleted_once_it_has_outgrown_its_first_size() {
    let build = tempfile::tempdir().unwrap();
    let is_kept = |size| {
        fs::File::create(build.path().join("part")).unwrap().set_len(size).unwrap();
        sweep(build.path()).unwrap();
        build.path().join("part").exists()
    };
    assert_eq!([1 << 30, 2 << 30, 4 << 30, 4 << 30].map(is_kept), [true, true, false, true]);
}
