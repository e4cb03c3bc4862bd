//! The files of libraries and programs, found by following their modules.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::{Edition, Package, Target};

use super::{Found, Hook, Surroundings};
use crate::util::files;
use crate::util::text::Text;
use crate::workspace::project;
use crate::workspace::project::Project;

pub struct Source {
    /// With no link in it.
    pub path: PathBuf,
    /// From the root of the workspace.
    pub name: String,
    /// The first file of its crate, and the edition of that.
    pub root: PathBuf,
    pub edition: Edition,
    pub text: Text,
    pub found: Found,
    /// Why nothing was found in it.
    pub problem: Option<String>,
    /// The number of its first hook. They are counted through all files.
    pub first: usize,
}

impl Source {
    pub fn hooks(&self) -> impl Iterator<Item = (usize, &Hook)> {
        (self.first..).zip(&self.found.hooks)
    }

    /// The lines of each stretch of code that we cannot parse.
    pub fn unread(&self) -> impl Iterator<Item = [usize; 2]> {
        let whole = self.problem.as_ref().map(|_| [1, usize::MAX]);
        let stretches = self.found.unread.iter();
        stretches.map(|it| [it.start, it.end].map(|at| self.text.line_of(at))).chain(whole)
    }

    fn read(path: &Path, project: &Project, target: &Target, surroundings: Surroundings) -> Self {
        let name = project::relative(path, project.root());
        let root = target.src_path.clone().into();
        let edition = target.edition;
        let (text, unread) = match files::read(path) {
            Ok(text) => (Text::from(text), None),
            Err(error) => (Text::from(String::new()), Some(format!("{error:#}"))),
        };
        let (found, problem) = match super::find(&text, surroundings) {
            Ok(found) => (found, unread),
            Err(error) => (Found::default(), Some(format!("cannot parse {name}:{error}"))),
        };
        proc_macro2::extra::invalidate_current_thread_spans();
        Self { path: path.to_owned(), name, root, edition, text, found, problem, first: 0 }
    }
}

/// Those of `packages`, in the order of their paths.
pub fn discover(project: &Project, packages: &[&Package]) -> Result<Vec<Source>> {
    let mut sources = super::on_a_deep_stack(|| walk(project, packages))?;
    let mut hooks = 0;
    for source in &mut sources {
        source.first = hooks;
        // With room to spare, an edit seldom changes the woven text of the files after it.
        hooks += source.found.hooks.len().next_power_of_two().max(128);
    }
    Ok(sources)
}

fn walk<'a>(project: &Project, packages: &[&'a Package]) -> Vec<Source> {
    let is_product =
        |it: &&Target| !(it.is_test() || it.is_example() || it.is_bench() || it.is_custom_build());
    let targets = packages.iter().flat_map(|package| &package.targets).filter(is_product);
    let start = |target: &'a Target| {
        let file = PathBuf::from(&target.src_path);
        (file.with_file_name(""), file, target, Surroundings::default())
    };
    let mut pending: Vec<_> = targets.map(start).collect();
    let mut sources = BTreeMap::new();
    while let Some((folder, file, target, surroundings)) = pending.pop() {
        let Some(path) = file.canonicalize().ok().filter(|it| !sources.contains_key(it)) else {
            continue;
        };
        let source = Source::read(&path, project, target, surroundings);
        for module in &source.found.modules {
            let candidates = module.candidates(&file, &folder).into_iter();
            pending.extend(
                candidates.map(|(file, folder)| (folder, file, target, module.surroundings)),
            );
        }
        sources.insert(path, source);
    }
    sources.into_values().collect()
}
