//! `mod name;`, and the files that it may mean.

use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{Ident, Meta};

use super::{Skip, attributes};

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

/// A module whose text is in another file.
#[derive(Debug)]
pub struct Module {
    /// The inline modules around it, outermost first.
    pub(super) within: Vec<Name>,
    pub(super) name: Name,
    pub skip: Option<Skip>,
}

impl Module {
    /// The files that it may be in, each with the folder of its own modules.
    /// It is declared in `file`, whose modules are in `folder`.
    pub fn candidates(&self, file: &Path, folder: &Path) -> Vec<(PathBuf, PathBuf)> {
        let beside = |file: &Path| file.parent().unwrap_or(file).to_owned();
        let (mut folder, mut base_of_paths) = (folder.to_owned(), beside(file));
        for Name { name, paths } in &self.within {
            folder = paths.first().map_or(folder.join(name), |path| base_of_paths.join(path));
            base_of_paths.clone_from(&folder);
        }
        let Name { name, paths } = &self.name;
        let own = folder.join(name);
        let usual = [folder.join(format!("{name}.rs")), own.join("mod.rs")];
        let given = paths.iter().map(|path| base_of_paths.join(path));
        given
            .map(|file| (file.clone(), beside(&file)))
            .chain(usual.map(|it| (it, own.clone())))
            .collect()
    }
}

/// The modules declared among the arguments of a macro such as `cfg_if!`.
pub fn in_macro(tokens: TokenStream) -> Vec<Name> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let (mut names, mut metas) = (Vec::new(), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        match (token, &tokens[index.saturating_sub(2)..index]) {
            (TokenTree::Group(group), _) if group.delimiter() == Delimiter::Bracket => {
                metas.extend(syn::parse2::<Meta>(group.stream()));
            }
            (TokenTree::Group(group), before) if group.delimiter() == Delimiter::Brace => {
                let is_inline = matches!(before, [TokenTree::Ident(word), _] if word == "mod");
                if !is_inline && !metas.iter().any(attributes::is_test) {
                    names.extend(in_macro(group.stream()));
                }
                metas.clear();
            }
            (TokenTree::Punct(end), before) if end.as_char() == ';' => {
                if let [TokenTree::Ident(word), TokenTree::Ident(name)] = before
                    && word == "mod"
                    && !metas.iter().any(attributes::is_test)
                {
                    names.push(Name::new(name, &metas));
                }
                metas.clear();
            }
            _ => {}
        }
    }
    names
}
