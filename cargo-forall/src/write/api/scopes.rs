//! Resolves paths through the modules, imports and globs of a crate, and finds the public path of
//! each item.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// The index of the crate's root module.
pub const ROOT: usize = 0;

/// The names that every module has without importing them.
const PRELUDE: &str = "AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq Err \
    ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Into IntoIterator Iterator None Ok \
    Option Ord PartialEq PartialOrd Result Send Sized Some String Sync ToOwned ToString TryFrom \
    TryInto Vec bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize";

/// What a name refers to. Each number is an index into the list of such items.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Module(usize),
    Definition(usize),
    Alias(usize),
    /// A function, a constant or a static.
    Function(usize),
    /// An item of another crate, by its path.
    Foreign(String),
}

/// Rust has one namespace for types and modules, and another for functions and constants.
#[derive(Clone, Copy, PartialEq)]
pub enum Namespace {
    Types,
    Values,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    /// The name is part of the API.
    Public,
    /// Other modules can use the name, but it is `pub(crate)` or `#[doc(hidden)]`.
    Internal,
    Private,
}

/// What a name in a module stands for.
pub enum Link {
    Item(Target),
    /// A `use` of this path. A leading `::` is an empty first segment.
    Import(Vec<String>),
}

struct Glob {
    path: Vec<String>,
    visibility: Visibility,
    /// What the path refers to, or `None` until [`Scopes::resolve_globs`] has run.
    target: Option<Target>,
}

#[derive(Default)]
struct Module {
    parent: usize,
    names: BTreeMap<String, Vec<(Link, Visibility)>>,
    globs: Vec<Glob>,
}

/// The modules of a crate, and the names in each.
pub struct Scopes {
    modules: Vec<Module>,
    /// Whether the paths of imports start at the crate's root, as they do in edition 2015.
    imports_from_root: bool,
}

/// The imports that are being followed, each as its module and its name. Meeting one again is a cycle.
type Trail = Vec<(usize, String)>;

impl Scopes {
    pub fn new(imports_from_root: bool) -> Self {
        Self { modules: vec![Module::default()], imports_from_root }
    }

    /// Adds an empty module inside `parent`, and returns its index.
    pub fn add_module(&mut self, parent: usize) -> usize {
        self.modules.push(Module { parent, ..Module::default() });
        self.modules.len() - 1
    }

    pub fn declare(&mut self, module: usize, name: String, link: Link, visibility: Visibility) {
        self.modules[module].names.entry(name).or_default().push((link, visibility));
    }

    pub fn declare_glob(&mut self, module: usize, path: Vec<String>, visibility: Visibility) {
        self.modules[module].globs.push(Glob { path, visibility, target: None });
    }

    /// Works out which module each glob imports from. Call this once all names are declared.
    pub fn resolve_globs(&mut self) {
        // The path of a glob may itself start with a name that another glob brings in.
        for _ in 0..3 {
            for module in 0..self.modules.len() {
                for index in 0..self.modules[module].globs.len() {
                    let path = &self.modules[module].globs[index].path;
                    let target = self.import(module, path, Namespace::Types, &mut Trail::new());
                    self.modules[module].globs[index].target = target;
                }
            }
        }
    }

    /// The item that the start of `path` refers to in `module`, and the segments that follow it,
    /// such as the name of a method. `None` if a module of the crate lacks the name.
    pub fn resolve<'p>(
        &self,
        module: usize,
        path: &'p [String],
        namespace: Namespace,
    ) -> Option<(Target, &'p [String])> {
        self.walk(module, path, namespace, &mut Trail::new())
    }

    /// The paths of the foreign modules whose names a glob brings into `module`.
    pub fn foreign_globs(&self, module: usize) -> Vec<&str> {
        let globs = self.globbed(module).into_iter().flat_map(|from| &self.modules[from].globs);
        let paths = globs.filter_map(|glob| match &glob.target {
            Some(Target::Foreign(path)) if !path.contains("::prelude::") => Some(path.as_str()),
            _ => None,
        });
        paths.collect()
    }

    /// The paths of the items of other crates that `module` imports by name for its own use.
    pub fn foreign_imports(&self, module: usize) -> Vec<String> {
        let mut paths = Vec::new();
        for from in self.globbed(module) {
            for (link, visibility) in self.modules[from].names.values().flatten() {
                let is_for_own_use = match visibility {
                    Visibility::Public => false,
                    Visibility::Internal => true,
                    Visibility::Private => self.is_inside(module, from),
                };
                if let (Link::Import(path), true) = (link, is_for_own_use)
                    && let Some(Target::Foreign(path)) =
                        self.import(from, path, Namespace::Types, &mut Trail::new())
                {
                    paths.push(path);
                }
            }
        }
        paths
    }

    /// The shortest public path of each item that has one, without the crate's name.
    pub fn public_paths(&self) -> BTreeMap<Target, String> {
        let mut paths = BTreeMap::from([(Target::Module(ROOT), String::new())]);
        let mut pending = VecDeque::from([(ROOT, String::new())]);
        let mut seen = BTreeSet::new();
        while let Some((module, prefix)) = pending.pop_front() {
            if !seen.insert(module) {
                continue;
            }
            for (name, links) in &self.modules[module].names {
                let public =
                    links.iter().filter(|(_, visibility)| *visibility == Visibility::Public);
                let targets = public.flat_map(|(link, _)| {
                    [Namespace::Types, Namespace::Values].map(|namespace| {
                        self.follow(module, name, link, namespace, &mut Trail::new())
                    })
                });
                for target in targets.flatten() {
                    if let Target::Module(inner) = target {
                        pending.push_back((inner, format!("{prefix}{name}::")));
                    }
                    paths.entry(target).or_insert(format!("{prefix}{name}"));
                }
            }
            for glob in &self.modules[module].globs {
                if let (Some(Target::Module(inner)), Visibility::Public) =
                    (&glob.target, glob.visibility)
                {
                    pending.push_front((*inner, prefix.clone()));
                }
            }
        }
        paths
    }

    fn walk<'p>(
        &self,
        module: usize,
        path: &'p [String],
        namespace: Namespace,
        trail: &mut Trail,
    ) -> Option<(Target, &'p [String])> {
        let namespace_before =
            |rest: &[String]| if rest.is_empty() { namespace } else { Namespace::Types };
        let (first, mut rest) = path.split_first()?;
        let mut target = match first.as_str() {
            "" if self.imports_from_root => {
                let local = self.walk(ROOT, rest, namespace, trail);
                return local.or_else(|| Some((foreign(&rest.join("::")), &[])));
            }
            "" => return Some((foreign(&rest.join("::")), &[])),
            "crate" => Target::Module(ROOT),
            "self" => Target::Module(module),
            "super" => Target::Module(self.modules[module].parent),
            name => {
                let own = self.lookup(module, name, namespace_before(rest), trail);
                // An `extern crate` in the root names that crate in every module.
                let of_root = || self.lookup(ROOT, name, Namespace::Types, &mut trail.clone());
                let is_crate = |target: &Target| matches!(target, Target::Foreign(path) if !path.contains("::"));
                own.or_else(|| of_root().filter(is_crate)).unwrap_or_else(|| foreign(name))
            }
        };
        while let Some((name, after)) = rest.split_first() {
            target = match target {
                Target::Module(inner) if name == "super" => {
                    Target::Module(self.modules[inner].parent)
                }
                Target::Module(inner) => {
                    match self.lookup(inner, name, namespace_before(after), trail) {
                        Some(found) => found,
                        None => foreign(&format!("{}::{name}", self.foreign_globs(inner).first()?)),
                    }
                }
                Target::Foreign(path) => foreign(&format!("{path}::{name}")),
                _ => break,
            };
            rest = after;
        }
        Some((target, rest))
    }

    /// The item that `module` declares or imports under `name`, or `None` if it has none.
    fn lookup(
        &self,
        module: usize,
        name: &str,
        namespace: Namespace,
        trail: &mut Trail,
    ) -> Option<Target> {
        for from in self.globbed(module) {
            let links = self.modules[from].names.get(name).into_iter().flatten();
            let is_visible =
                |visibility| visibility != Visibility::Private || self.is_inside(module, from);
            let visible = links.filter(|(_, visibility)| is_visible(*visibility));
            // A foreign import is taken to be in both namespaces, so an item of the crate goes first.
            let found = visible
                .filter_map(|(link, _)| self.follow(from, name, link, namespace, trail))
                .min();
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// `module`, and then the modules whose names its globs bring in, directly or not.
    fn globbed(&self, module: usize) -> Vec<usize> {
        let mut modules = vec![module];
        let mut next = 0;
        while let Some(&from) = modules.get(next) {
            for glob in &self.modules[from].globs {
                if let Some(Target::Module(inner)) = glob.target
                    && (glob.visibility != Visibility::Private || self.is_inside(module, from))
                    && !modules.contains(&inner)
                {
                    modules.push(inner);
                }
            }
            next += 1;
        }
        modules
    }

    fn is_inside(&self, module: usize, outer: usize) -> bool {
        module == outer || module != ROOT && self.is_inside(self.modules[module].parent, outer)
    }

    /// The item that `link`, which `module` has under `name`, leads to in `namespace`, if any.
    fn follow(
        &self,
        module: usize,
        name: &str,
        link: &Link,
        namespace: Namespace,
        trail: &mut Trail,
    ) -> Option<Target> {
        match link {
            Link::Item(target) => {
                let is_value = matches!(target, Target::Function(_));
                (is_value == (namespace == Namespace::Values)).then(|| target.clone())
            }
            Link::Import(path) => {
                let step = (module, name.to_owned());
                if trail.contains(&step) {
                    return None;
                }
                trail.push(step);
                let target = self.import(module, path, namespace, trail);
                trail.pop();
                target
            }
        }
    }

    /// The item that a `use` of `path` in `module` brings in, or `None` if that is a variant or is
    /// not in `namespace`.
    fn import(
        &self,
        module: usize,
        path: &[String],
        namespace: Namespace,
        trail: &mut Trail,
    ) -> Option<Target> {
        let is_relative = matches!(path.first()?.as_str(), "self" | "super");
        let start = if self.imports_from_root && !is_relative { ROOT } else { module };
        let (target, rest) = self.walk(start, path, namespace, trail)?;
        rest.is_empty().then_some(target)
    }
}

/// Whether every module has `name` without importing it.
pub fn is_in_prelude(name: &str) -> bool {
    PRELUDE.split_whitespace().any(|known| known == name)
}

/// The foreign item at `path`, with `std` in place of `core` and `alloc`.
fn foreign(path: &str) -> Target {
    let (root, rest) = path.split_at(path.find("::").unwrap_or(path.len()));
    let root = if matches!(root, "core" | "alloc") { "std" } else { root };
    Target::Foreign(format!("{root}{rest}"))
}
