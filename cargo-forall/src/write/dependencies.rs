//! Finds the dependencies of a package that may have side effects, by a search of their sources and
//! of those of their own dependencies. No property calls a function that uses one of them.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{DependencyKind, Metadata, NodeDep, Package, PackageId};
use walkdir::WalkDir;

use crate::testing::cargo::Cargo;
use crate::util::files;

/// Code that has one of these texts may change files, use the network, start or change a process, or wait.
const EFFECT_PATTERNS: &str = "Command::new( DirBuilder::new( File::create File::options( OpenOptions::new( \
    TcpListener::bind TcpStream::connect UdpSocket::bind UnixDatagram:: UnixListener::bind UnixStream::connect \
    create_dir( create_dir_all fs::copy fs::create_dir fs::hard_link fs::remove_ fs::rename fs::symlink( fs::write \
    io::stdin( libc::connect libc::exec libc::fork libc::kill libc::rmdir libc::system libc::unlink \
    process::exit remove_dir( remove_dir_all remove_file( set_current_dir( set_permissions( thread::sleep";
/// The names of the files and folders beside a library's sources that hold other targets, or tests.
const OTHER_TARGETS: &str =
    "benches bin build.rs examples main.rs target test test.rs tests tests.rs";

/// The crates that offer system calls. Many harmless crates use them to read the time or random bits,
/// so they count only as direct dependencies.
const SYSTEM_CRATES: [&str; 6] = ["libc", "mio", "nix", "rustix", "socket2", "syscalls"];

/// The names by which the code of `package` refers to the dependencies that may have side effects.
pub fn effectful(package: &Package, cargo: &Cargo) -> Result<BTreeSet<String>> {
    let mut command = cargo.command("metadata", &[]);
    let log = cargo.run(command.args([
        "--format-version=1",
        "--filter-platform",
        &cargo.config.triple,
    ]))?;
    ensure!(log.is_success(), "cargo cannot resolve the dependencies\n\n{}", log.errors());
    let metadata: Metadata = serde_json::from_str(&log.lines.concat())?;
    let copy = metadata.workspace_packages().into_iter().find(|member| member.name == package.name);
    let mut search = Search { metadata: &metadata, known: HashMap::new() };
    let mut direct =
        search.dependencies(&copy.context("the workspace's copy lacks the package")?.id);
    direct.retain(|dependency| {
        SYSTEM_CRATES.contains(&metadata[&dependency.pkg].name.as_str())
            || search.has_effect(&metadata[&dependency.pkg].id)
    });
    Ok(direct.iter().map(|dependency| dependency.name.clone()).collect())
}

struct Search<'a> {
    metadata: &'a Metadata,
    /// Whether each package that has been searched may have a side effect.
    known: HashMap<&'a PackageId, bool>,
}

impl<'a> Search<'a> {
    /// The packages that are linked into the library of `package`.
    fn dependencies(&self, package: &PackageId) -> Vec<&'a NodeDep> {
        let nodes = self.metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
        let all = nodes.filter(|node| node.id == *package).flat_map(|node| &node.deps);
        let is_linked = |dependency: &&NodeDep| {
            dependency.dep_kinds.iter().any(|kind| kind.kind == DependencyKind::Normal)
                && !self.metadata[&dependency.pkg]
                    .targets
                    .iter()
                    .any(|target| target.is_proc_macro())
        };
        all.filter(is_linked).collect()
    }

    fn has_effect(&mut self, id: &'a PackageId) -> bool {
        if let Some(&known) = self.known.get(id) {
            return known;
        }
        let package = &self.metadata[id];
        let has_effect = package.name.ends_with("-sys") && !package.name.contains("linux-raw")
            || has_mark(package)
            || self.dependencies(id).into_iter().any(|dependency| self.has_effect(&dependency.pkg));
        self.known.insert(id, has_effect);
        has_effect
    }
}

/// Whether the library of `package` has one of the [`EFFECT_PATTERNS`], outside comments and tests.
fn has_mark(package: &Package) -> bool {
    let libraries = package.targets.iter().filter(|target| target.is_lib() || target.is_rlib());
    let folders = libraries.filter_map(|target| target.src_path.parent());
    let is_other_target = |name: &str| OTHER_TARGETS.split(' ').any(|other| other == name);
    let walk = |folder| {
        let entries = WalkDir::new(folder).into_iter();
        entries.filter_entry(move |entry| {
            entry.depth() == 0 || !is_other_target(&entry.file_name().to_string_lossy())
        })
    };
    let sources = folders
        .flat_map(walk)
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|kind| kind == "rs"));
    sources.flat_map(|entry| files::read(entry.path())).any(|text| is_marked(&text))
}

/// Whether the source `text` has one of the [`EFFECT_PATTERNS`], outside comments and inline modules of tests.
fn is_marked(text: &str) -> bool {
    let mut is_in_tests = false;
    let mut previous = "";
    for line in text.lines() {
        if previous == "#[cfg(test)]" && line.starts_with("mod ") && line.ends_with('{') {
            is_in_tests = true;
        } else if line == "}" {
            is_in_tests = false;
        }
        let is_code = !is_in_tests && !line.trim_start().starts_with("//");
        if is_code && EFFECT_PATTERNS.split_whitespace().any(|mark| line.contains(mark)) {
            return true;
        }
        previous = line;
    }
    false
}

#[test]
fn only_the_inside_of_a_module_of_tests_is_passed_over() {
    let erase = "fn erase() { names.for_each(fs::remove_file) }\n";
    assert!(!is_marked(&format!("#[cfg(test)]\nmod tests {{\n    {erase}}}\n")));
    assert!(is_marked(&format!("#[cfg(test)]\nmod tests {{\n}}\n{erase}")));
    assert!(is_marked(&format!("#[cfg(test)]\nmod test_support;\n{erase}")));
    assert!(is_marked("fn fatal() { std::process::exit(1) }"));
}
