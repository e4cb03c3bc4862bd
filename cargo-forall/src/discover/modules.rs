//! `mod name;` and `include!`, and the files that they may mean.

use std::path::{Path, PathBuf};

use syn::ext::IdentExt;
use syn::{Ident, Meta};

use super::{Surroundings, attributes};

/// The header of a module.
#[derive(Clone, Debug)]
pub struct Name {
    name: String,
    /// From `#[path]`.
    paths: Vec<String>,
}

impl Name {
    pub fn new<'a>(name: &Ident, metas: impl IntoIterator<Item = &'a Meta>) -> Self {
        let paths = metas.into_iter().flat_map(attributes::paths).collect();
        Self { name: name.unraw().to_string(), paths }
    }
}

/// Code whose text is in another file.
#[derive(Debug)]
pub struct Module {
    pub(super) link: Link,
    pub surroundings: Surroundings,
}

#[derive(Debug)]
pub(super) enum Link {
    /// After the inline modules around it, outermost first.
    Mod(Vec<Name>, Name),
    Include(String),
}

impl Module {
    /// The files that it may be in, each with the folder of its own modules.
    /// It is declared in `file`, whose modules are in `folder`.
    pub fn candidates(&self, file: &Path, folder: &Path) -> Vec<(PathBuf, PathBuf)> {
        let beside = |file: &Path| file.parent().unwrap_or(file).to_owned();
        let (within, Name { name, paths }) = match &self.link {
            Link::Mod(within, name) => (within, name),
            Link::Include(path) => {
                let file = beside(file).join(path);
                return vec![(file.clone(), beside(&file))];
            }
        };
        let mut folder = folder.to_owned();
        let mut base_of_paths = beside(file);
        for Name { name, paths } in within {
            folder = paths.first().map_or(folder.join(name), |path| base_of_paths.join(path));
            base_of_paths.clone_from(&folder);
        }
        let own = folder.join(name);
        let usual = [folder.join(format!("{name}.rs")), own.join("mod.rs")];
        let given = paths.iter().map(|path| base_of_paths.join(path));
        given
            .map(|file| (file.clone(), beside(&file)))
            .chain(usual.map(|it| (it, own.clone())))
            .collect()
    }
}
