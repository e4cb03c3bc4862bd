//! What each test depends on. A function counts for the tests that run it, and a test's function for that test. All
//! else in a package counts for all tests that can use it, data files included. Prose counts only where code names it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::{Package, Target};

use super::Tree;
use crate::discover;
use crate::discover::{Digest, Function, HookKind, Part, Spot};
use crate::mutate::build::WovenHooks;
use crate::mutate::grading::{Code, Prints};
use crate::mutate::plan::Plan;
use crate::testing::listing::Test;
use crate::util::hash::hash;
use crate::util::{files, hash};

pub struct Digests<'a> {
    tree: &'a Tree<'a>,
    /// Of the members.
    files: BTreeMap<&'a Path, File<'a>>,
    /// Of all other code, and of the data that no one member has to itself.
    shared: u64,
    /// Of the other data, by its package.
    data: BTreeMap<&'a str, u64>,
    /// For each name, the print of where functions have it. One may come to be called in place of another.
    namesakes: HashMap<String, u64>,
}

struct File<'a> {
    package: &'a Package,
    digest: Digest,
}

/// What the tests of one program have in common.
#[derive(Default)]
struct Program<'a> {
    frame: u64,
    functions: u64,
    literals: u64,
    tests: HashMap<&'a str, u64>,
}

impl<'a> Digests<'a> {
    pub fn read(tree: &'a Tree<'a>, plan: &Plan) -> Result<Self> {
        let texts =
            HashMap::<&Path, &str>::from_iter(plan.sources.iter().map(|it| (&*it.path, &*it.text)));
        let is_code =
            |path: &Path| path.extension().is_some_and(|it| it == "rs") || texts.contains_key(path);
        let read = |path: &'a PathBuf| {
            let package = owner(tree, path).filter(|_| is_code(path))?;
            let digest = match texts.get(&**path) {
                Some(text) => Digest::of(text),
                None => files::read(&tree.scratch.copy_of(path)).map_or_else(
                    |_| Digest::of(&tree.files[path].to_string()),
                    |it| Digest::of(&it),
                ),
            };
            Some((&**path, File { package, digest }))
        };
        let files =
            discover::on_a_deep_stack(|| BTreeMap::from_iter(tree.files.keys().filter_map(read)))?;
        let mut shared = 0;
        let mut data = BTreeMap::new();
        let mut namesakes = HashMap::new();
        for (path, print) in tree.files.iter().filter(|it| !files.contains_key(&**it.0)) {
            let package = owner(tree, path);
            let folder = package.map_or(tree.project.root(), folder_of);
            let sum = match package.filter(|_| folder != tree.project.root()) {
                _ if !is_code(path) && path.strip_prefix(folder).is_ok_and(is_prose) => continue,
                Some(package) => data.entry(package.name.as_str()).or_default(),
                None => &mut shared,
            };
            hash::add(sum, (tree.name(path), print));
        }
        // Those in a folder of tests are a part of every test that could call them.
        for (path, file) in files.iter().filter(|(path, it)| !is_in_tests(path, it.package)) {
            for Function { name, home, .. } in &file.digest.functions {
                hash::add(namesakes.entry(name.clone()).or_default(), (tree.name(path), home));
            }
        }
        Ok(Self { tree, files, shared, data, namesakes })
    }

    /// Of all that decides whether a mutant compiles, but for its own function.
    pub fn types(&self) -> u64 {
        let files = self.files.iter().filter(|(path, it)| !is_in_tests(path, it.package));
        let frame = |(path, File { package, digest }): (&&Path, &File)| {
            let makes_code =
                |it: &Target| it.is_proc_macro() || it.is_custom_build() && it.src_path == **path;
            let bodies = digest.functions.iter().filter(|_| package.targets.iter().any(makes_code));
            (digest.frame.print, digest.signatures, Vec::from_iter(bodies.map(|it| it.text.print)))
        };
        hash((self.shared, &self.data, Vec::from_iter(files.map(frame))))
    }

    /// Of the functions outside the folders of tests that are not traced, by their files and ends.
    pub(super) fn untraced(&self, is_traced: impl Fn(&Path, usize) -> bool) -> u64 {
        let mut print = 0;
        for (path, file) in self.files.iter().filter(|(path, it)| !is_in_tests(path, it.package)) {
            let functions = file.digest.functions.iter().filter(|it| !is_traced(path, it.end));
            functions.for_each(|it| hash::add(&mut print, self.print(&it.text, path)));
        }
        print
    }

    /// Of all tests and doctests, even those that are only compiled.
    pub(super) fn tests(&self) -> u64 {
        let mut print = self.docs(None);
        for (path, File { package, digest }) in &self.files {
            let whole = is_in_tests(path, package).then(|| self.tree.files[*path]);
            let tests = Vec::from_iter(digest.tests.iter().map(|it| it.1.print));
            hash::add(&mut print, (whole, digest.test_frame.print, tests));
        }
        print
    }

    /// Where a name stands in the code of the members. All of a folder of tests counts as tests.
    pub(super) fn spots(&self, name: &str) -> impl Iterator<Item = (&Path, &Spot)> {
        self.files.iter().flat_map(move |(&path, file)| {
            let spots = file.digest.uses.spots(name);
            spots.map(move |it| {
                (path, if is_in_tests(path, file.package) { &Spot::Tests } else { it })
            })
        })
    }

    pub(super) fn spot_at(&self, path: &Path, offset: usize) -> &Spot {
        self.files.get(path).map_or(&Spot::Elsewhere, |it| it.digest.uses.at(offset))
    }

    pub fn code(&self, plan: &Plan, hooks: &WovenHooks, tests: &[Test]) -> Code {
        let mut code = Code::default();
        let mut followed = HashSet::new();
        for source in &plan.sources {
            let Some(file) = self.files.get(&*source.path) else { continue };
            let is_entry = |(id, hook): &(usize, &discover::Hook)| {
                matches!(hook.kind, HookKind::Entry)
                    && hooks.woven.contains(id)
                    && !hooks.reached.contains_key(id)
            };
            let entries = HashMap::<_, _>::from_iter(
                source.hooks().filter(is_entry).map(|(id, it)| (it.function.end, id)),
            );
            let mut counts = HashMap::new();
            for Function { name, end, home, can_be_displaced, text } in &file.digest.functions {
                let Some(&entry) = entries.get(end) else { continue };
                let namesakes = self.namesakes.get(name).filter(|_| *can_be_displaced);
                let print = hash((self.print(text, &source.path), home, namesakes));
                let nth = *counts.entry(print).and_modify(|it| *it += 1).or_insert(0);
                code.functions.insert(entry, hash((&source.name, print, nth)));
                followed.insert((&*source.path, *end));
            }
        }
        let names = HashSet::from_iter(tests.iter().flat_map(|it| it.name.name.split("::")));
        let mut programs = HashMap::new();
        let mut counts = HashMap::new();
        for Test { name, invocation, .. } in tests {
            let root = self.tree.project.root().join(&name.file);
            let folder = invocation
                .variables
                .iter()
                .find(|it| it.0 == "CARGO_MANIFEST_DIR")
                .map(|it| Path::new(&it.1));
            let package = self
                .tree
                .project
                .members()
                .iter()
                .find(|it| Some(&*self.tree.scratch.copy_of(folder_of(it))) == folder);
            let own = (!name.is_doctest()).then_some(root.clone());
            let program = programs
                .entry((folder, own.clone()))
                .or_insert_with(|| self.program(package, own.as_deref(), &followed, &names));
            let (label, own) = match name.name.rsplit_once("(line ").filter(|_| name.is_doctest()) {
                Some((label, _)) => (label, self.docs(package)),
                None => (
                    &*name.name,
                    hash(Vec::from_iter(name.name.split("::").map(|it| program.tests.get(it)))),
                ),
            };
            let nth = *counts.entry((&name.file, label)).and_modify(|it| *it += 1).or_insert(0);
            let print = hash((self.shared, program.frame, &name.file, label, nth, own));
            let property = hash((print, program.literals));
            code.tests.push(Prints { plain: print, property, within_reach: program.functions });
        }
        code
    }

    /// Of a part of the file at `path`, with the files that it names.
    fn print(&self, Part { print, paths }: &Part, path: &Path) -> u64 {
        let package = self.files[path].package;
        let folders = [path.parent().unwrap_or(path), folder_of(package)];
        let named = paths
            .iter()
            .flat_map(|text| folders.into_iter().flat_map(|it| self.tree.named(it, text)));
        let is_known = |other: &Path| {
            self.files.get(other).is_some_and(|it| {
                it.package == package && is_in_tests(other, package) == is_in_tests(path, package)
            })
        };
        let mut print = *print;
        for (other, own) in named.filter(|it| !is_known(it.0)) {
            hash::add(&mut print, own);
            // It may have modules of its own.
            if let Some(folder) = other.parent().filter(|_| self.files.contains_key(&**other)) {
                hash::add(&mut print, self.tree.print(|it| it.starts_with(folder)));
            }
        }
        print
    }

    fn docs(&self, package: Option<&Package>) -> u64 {
        let files = self.files.iter().filter(|(path, it)| {
            package.is_none_or(|own| it.package == own && !is_in_tests(path, own))
        });
        hash(Vec::from_iter(files.map(|(path, it)| self.print(&it.digest.docs, path))))
    }

    /// A doctest has no `root`. One of no known `package` may use any.
    fn program(
        &self,
        package: Option<&Package>,
        root: Option<&Path>,
        followed: &HashSet<(&Path, usize)>,
        names: &HashSet<&str>,
    ) -> Program<'_> {
        let used = package.map(|it| self.tree.project.used_by(it));
        let root_is_apart = root.zip(package).is_some_and(|(root, it)| is_in_tests(root, it));
        let is_own = |path: &Path, it: &File| {
            root.is_some()
                && package
                    .is_none_or(|own| it.package == own && is_in_tests(path, own) == root_is_apart)
        };
        let own = || self.files.iter().filter(|(path, it)| is_own(path, it)).map(|it| &it.1.digest);
        let called = own().filter(|_| root_is_apart).flat_map(|it| &it.words_in_functions);
        let words = BTreeSet::from_iter(own().flat_map(|it| &it.words).chain(called));
        let paths = own().flat_map(|it| it.frame.paths.iter().chain(&it.test_frame.paths));
        let included = BTreeSet::from_iter(paths.map(|it| Path::new(it).file_name()));
        let is_another_root = |path: &Path, it: &File| {
            let is_its = |it: &Target| (it.is_test() || it.is_bench()) && it.src_path == path;
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            Some(path) != root
                && it.package.targets.iter().any(is_its)
                && !words.contains(&stem)
                && !included.contains(&path.file_name())
                && path.file_name() != Some("mod.rs".as_ref())
        };
        let mut program = Program::default();
        for (&path, file @ File { digest, .. }) in &self.files {
            let is_own = is_own(path, file);
            let is_used = used.as_ref().is_none_or(|it| it.contains(&file.package.name.as_str()))
                && !is_in_tests(path, file.package);
            if !(is_used || is_own && !is_another_root(path, file)) {
                continue;
            }
            let unfollowed = digest
                .functions
                .iter()
                .filter(|it| !followed.contains(&(path, it.end)))
                .map(|it| &it.text);
            for Function { home, text, .. } in &digest.functions {
                hash::add(&mut program.functions, (home, self.print(text, path)));
            }
            let parts =
                unfollowed.chain([&digest.frame]).chain(is_own.then_some(&digest.test_frame));
            hash::add(
                &mut program.frame,
                (self.tree.name(path), Vec::from_iter(parts.map(|it| self.print(it, path)))),
            );
            hash::add(&mut program.literals, digest.literals);
            for (name, part) in digest.tests.iter().filter(|_| is_own) {
                let is_alone = names.contains(&**name) && !words.contains(name);
                hash::add(
                    if is_alone {
                        program.tests.entry(name).or_default()
                    } else {
                        &mut program.frame
                    },
                    self.print(part, path),
                );
            }
        }
        let is_used = |name: &str| used.as_ref().is_none_or(|it| it.contains(&name));
        hash::add(&mut program.frame, Vec::from_iter(self.data.iter().filter(|it| is_used(it.0))));
        program
    }
}

/// Whether a file at this path from its package is for people, or for other tools.
fn is_prose(path: &Path) -> bool {
    let top = path.iter().next().unwrap_or_default().to_string_lossy();
    let is_at_top = path.iter().count() == 1;
    let is_text = path.extension().is_some_and(|it| it == "md") || top.starts_with("LICEN");
    is_text && (is_at_top || top == "docs") || top.starts_with('.') && !is_at_top
}

fn folder_of(package: &Package) -> &Path {
    package.manifest_path.parent().map_or(Path::new("/"), |it| it.as_std_path())
}

/// The member whose folder is the innermost around `path`, unless that of another package is.
fn owner<'a>(tree: &Tree<'a>, path: &Path) -> Option<&'a Package> {
    let member = |folder: &Path| tree.project.members().iter().find(|it| folder_of(it) == folder);
    let is_foreign = |folder: &Path| tree.scratch.dependencies.iter().any(|it| it == folder);
    member(path.ancestors().find(|it| is_foreign(it) || member(it).is_some())?)
}

/// Whether it lies in a folder that has the roots of tests or benchmarks, and no other.
fn is_in_tests(path: &Path, package: &Package) -> bool {
    let top = path.strip_prefix(folder_of(package)).ok().and_then(|it| it.iter().next());
    let top = folder_of(package).join(top.unwrap_or_default());
    let mut targets = package.targets.iter().filter(|it| it.src_path.starts_with(&top)).peekable();
    targets.peek().is_some() && top != path && targets.all(|it| it.is_test() || it.is_bench())
}
