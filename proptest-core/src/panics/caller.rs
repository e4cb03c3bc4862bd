//! Finds the line of the user's code that led to a panic inside `std` or a dependency. The panic hook calls this
//! for the one run of a case that a report shows.

use std::backtrace::Backtrace;
use std::env;
use std::path::{Path, PathBuf};

use super::panic::SourceLocation;
use super::std_text;

/// The folders that hold other people's code even when they lie inside the user's workspace.
const FOREIGN_FOLDERS: [&str; 6] =
    ["vendor", "registry/src", "git/checkouts", "lib/rustlib", ".cargo", ".rustup"];
/// The crates of the standard library, whose locations may be relative paths such as `library/core/src/time.rs`.
const STD_FOLDERS: [&str; 3] = ["library/core", "library/alloc", "library/std"];

/// Within a panic hook, the innermost line of the user's workspace on the stack. Returns `None` if the panic's own
/// `file` is in that workspace, or the build has no debug information.
pub(super) fn users_caller(file: &str) -> Option<SourceLocation> {
    // Cargo gives the compiler relative paths for the workspace's files only.
    if !Path::new(file).has_root() && !is_foreign(Path::new(file)) {
        return None;
    }
    let folders = Folders::of_process()?;
    if folders.in_workspace(file).is_some() {
        return None;
    }
    let backtrace = Backtrace::force_capture();
    let frames = std_text::case_locations(&backtrace);
    frames.iter().find_map(|location| folders.in_workspace(location))
}

/// Whether a path that is relative to the user's workspace is that of other people's code.
fn is_foreign(path: &Path) -> bool {
    STD_FOLDERS.iter().any(|folder| path.starts_with(folder))
        || path
            .ancestors()
            .any(|above| FOREIGN_FOLDERS.iter().any(|folder| above.ends_with(folder)))
}

/// The folders against which the paths in a backtrace are resolved.
struct Folders {
    current: PathBuf,
    /// The root of the user's workspace.
    root: PathBuf,
}

impl Folders {
    /// Takes the nearest folder with a lock file, from the tested package upwards, for the root of the workspace.
    fn of_process() -> Option<Self> {
        let current = env::current_dir().ok()?;
        let package =
            env::var_os("CARGO_MANIFEST_DIR").map_or_else(|| current.clone(), PathBuf::from);
        let root = package.ancestors().find(|folder| folder.join("Cargo.lock").is_file());
        Some(Self { root: root.unwrap_or(&package).to_owned(), current })
    }

    /// Makes `location` relative to the workspace, as the locations of its panics are. Returns `None` if it is not
    /// in the user's own code.
    fn in_workspace(&self, location: &str) -> Option<SourceLocation> {
        let path = match Path::new(location).strip_prefix(".") {
            Ok(rest) => self.current.join(rest),
            Err(_) => self.root.join(location),
        };
        let relative = path.strip_prefix(&self.root).ok()?;
        let is_ours = path.starts_with(concat!(env!("CARGO_MANIFEST_DIR"), "/src"));
        (!is_ours && !is_foreign(relative)).then(|| SourceLocation(relative.display().to_string()))
    }
}

#[cfg(unix)]
#[test]
fn only_the_workspaces_own_files_are_the_users() {
    let folders = Folders { current: "/shop/api".into(), root: "/shop".into() };
    let users = |location| folders.in_workspace(location).map(|location| location.0);
    assert_eq!(users("./src/lib.rs:3:5").unwrap(), "api/src/lib.rs:3:5");
    assert_eq!(users("/shop/store/src/lib.rs:3:5").unwrap(), "store/src/lib.rs:3:5");
    for foreign in [
        "/rustc/0123/library/core/src/time.rs:1:1",
        "library/core/src/time.rs:1:1",
        "/home/me/.cargo/registry/src/index/log-0.4.0/src/lib.rs:1:1",
        "/shop/cargo-home/git/checkouts/log/src/lib.rs:1:1",
        "/shop/vendor/log/src/lib.rs:1:1",
        "/elsewhere/log/src/lib.rs:1:1",
    ] {
        assert_eq!(users(foreign), None, "{foreign}");
    }
}
