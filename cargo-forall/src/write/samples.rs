//! Finds valid inputs for a library's functions: the literals that its docs, tests and examples
//! pass to them, and the data files among its tests.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use heck::ToSnakeCase;
use ignore::WalkBuilder;
use proc_macro2::{TokenStream, TokenTree};

use super::api::{Function, Input};
use crate::discover::tokens;
use crate::util::files;
use crate::workspace::project::relative;

/// An input is given at most this many literals.
const MAX_LITERALS: usize = 4;
/// A longer literal would make the written file hard to read.
const MAX_LITERAL_BYTES: usize = 160;
/// The sizes of the data files that are taken as samples. Larger ones would slow every run down.
const FILE_BYTES: std::ops::RangeInclusive<u64> = 16..=32 << 10;
/// A property is given at most this many data files.
const MAX_FILES: usize = 3;
/// The words in the names of the folders that hold a package's test data.
const DATA_FOLDERS: [&str; 6] = ["corpus", "data", "example", "fixture", "sample", "test"];
/// The extensions of files that are code, its output or the choices of a corpus, and so are no samples.
const NOT_DATA: &str = "c case h lock py rs sh snap stderr stdout";

/// The samples in one package.
#[derive(Default)]
pub struct Samples {
    /// The literals that are passed to functions, by the function's name. Each has the name that
    /// came before the function's in the call, such as its type's.
    passed: BTreeMap<String, Vec<(String, Vec<u8>)>>,
    /// The literals that fields are given, by the field's name.
    fields: BTreeMap<String, Vec<Vec<u8>>>,
    /// The data files, by their paths from the package's folder, each with whether it is text.
    files: Vec<(String, bool)>,
}

impl Samples {
    /// Reads the files of the package in `folder`, except `written`, those in cargo's `target` folder, and those
    /// that git ignores.
    pub fn find(folder: &Path, written: &Path, target: &Path) -> Self {
        let mut samples = Self::default();
        let mut data = BTreeMap::<_, Vec<_>>::new();
        let target = target.to_owned();
        let is_own = move |entry: &ignore::DirEntry| {
            let is_other = entry.path() == target
                || ["Cargo.toml", "CACHEDIR.TAG"]
                    .iter()
                    .any(|name| entry.path().join(name).exists());
            entry.depth() == 0
                || !is_other && entry.file_name() != forall_protocol::regressions::FOLDER
        };
        let walk =
            WalkBuilder::new(folder).sort_by_file_name(Ord::cmp).filter_entry(is_own).build();
        for path in walk
            .flatten()
            .map(ignore::DirEntry::into_path)
            .filter(|path| path.is_file() && path != written)
        {
            let extension = path.extension().unwrap_or_default().to_string_lossy().into_owned();
            let text = || files::read(&path).unwrap_or_default();
            let size = path.metadata().map_or(0, |metadata| metadata.len());
            match extension.as_str() {
                "rs" => samples.scan(tokens::lex(&text()).unwrap_or_default()),
                "md" => code_blocks(&text()).for_each(|block| samples.scan(block)),
                _ if is_data(&relative(&path, folder), &extension)
                    && FILE_BYTES.contains(&size) =>
                {
                    data.entry(extension).or_default().push((size, path));
                }
                _ => {}
            }
        }
        // The most common kind of file is the likeliest to be the format that the library reads.
        let mut of_format: Vec<(u64, PathBuf)> =
            data.into_values().max_by_key(Vec::len).unwrap_or_default();
        of_format.sort();
        for (_, path) in of_format.iter().take(MAX_FILES) {
            samples.files.push((relative(path, folder), fs::read_to_string(path).is_ok()));
        }
        samples
    }

    /// The paths of the data files that can be a value of this kind of input.
    pub fn files(&self, input: Input) -> impl Iterator<Item = &str> {
        let fitting =
            self.files.iter().filter(move |(_, is_text)| *is_text || input == Input::Bytes);
        fitting.map(|(path, _)| path.as_str())
    }

    /// The literals that are likely to be valid inputs of `function`, the likeliest first.
    pub fn of(&self, function: &Function) -> Vec<Vec<u8>> {
        let path = function.label.split('(').next().unwrap_or_default();
        let qualifier = path.rsplit("::").nth(1).unwrap_or_default();
        let names = match function.standard_trait() {
            Some("FromStr") => vec!["from_str", "parse"],
            _ => vec![function.name.as_str()],
        };
        let passed = |name: &str| self.passed.get(name).into_iter().flatten();
        let mut calls = Vec::from_iter(names.iter().flat_map(|name| passed(name)));
        calls.retain(|(before, _)| before == qualifier);
        if function.owner().is_some() && function.receiver().is_none() {
            // A type's constructors tend to take one format, and tests often wrap them in a function
            // that is named after the type.
            let of_siblings = ["new", "parse", "from_str"].into_iter().flat_map(passed);
            calls.extend(of_siblings.filter(|(before, _)| before == qualifier));
            calls.extend(passed(&qualifier.to_snake_case()));
        }
        if calls.is_empty() {
            let all = names.iter().flat_map(|name| passed(name));
            calls.extend(all.filter(|(before, _)| !before.starts_with(char::is_uppercase)));
        }
        let documented = code_blocks(&function.docs).flat_map(literals);
        distinct(calls.into_iter().map(|(_, sample)| sample.clone()).chain(documented))
    }

    /// The literals that are likely to be valid values of a field called `name`.
    pub fn of_field(&self, name: &str) -> Vec<Vec<u8>> {
        distinct(self.fields.get(name).into_iter().flatten().cloned())
    }

    /// Notes the literals that the calls in `code`, and in its doc examples, are given.
    fn scan(&mut self, code: TokenStream) {
        let mut docs = String::new();
        self.scan_calls(code, &mut BTreeMap::new(), &mut docs);
        for block in code_blocks(&docs) {
            self.scan_calls(block, &mut BTreeMap::new(), &mut String::new());
        }
    }

    /// Notes the literals that the calls in `code` are given, directly or through `variables`. The
    /// text of doc comments is added to `docs`.
    fn scan_calls(
        &mut self,
        code: TokenStream,
        variables: &mut BTreeMap<String, Vec<u8>>,
        docs: &mut String,
    ) {
        let code = Vec::from_iter(code);
        let text = |at: Option<usize>| match at.and_then(|at| code.get(at)) {
            None | Some(TokenTree::Group(_)) => String::new(),
            Some(token) => token.to_string(),
        };
        for (at, token) in code.iter().enumerate() {
            let before = |steps| text(at.checked_sub(steps));
            let after = |steps| text(Some(at + steps));
            let value = |token: &TokenTree| {
                literal(token).or_else(|| variables.get(&token.to_string()).cloned())
            };
            if let TokenTree::Group(group) = token {
                let inner = Vec::from_iter(group.stream());
                let first = inner.iter().find(|token| !matches!(token, TokenTree::Punct(_)));
                let argument =
                    first.filter(|_| before(1).starts_with(char::is_alphabetic)).and_then(value);
                let qualifier = if before(2) == ":" { before(4) } else { String::new() };
                self.passed
                    .entry(before(1))
                    .or_default()
                    .extend(argument.map(|sample| (qualifier, sample)));
                self.scan_calls(group.stream(), variables, docs);
            } else if let Some(sample) = value(token) {
                if after(1) == "." && after(2) == "parse" {
                    let target = if after(5) == "<" { after(6) } else { String::new() };
                    self.passed.entry(after(2)).or_default().push((target, sample));
                } else if before(1) == "=" && before(2) == "doc" {
                    *docs += &(String::from_utf8_lossy(&sample) + "\n");
                } else if before(1) == ":" && before(2) != ":" {
                    self.fields.entry(before(2)).or_default().push(sample);
                } else if before(1) == "=" {
                    variables.insert(before(2), sample);
                }
            }
        }
    }
}

/// The first few of `literals` that are short enough to be written, without repeats.
fn distinct(literals: impl Iterator<Item = Vec<u8>>) -> Vec<Vec<u8>> {
    let mut seen = BTreeSet::new();
    let short = literals.filter(|literal| (1..=MAX_LITERAL_BYTES).contains(&literal.len()));
    short.filter(|literal| seen.insert(literal.clone())).take(MAX_LITERALS).collect()
}

/// Whether the file at `path`, from its package's folder, may be test data.
fn is_data(path: &str, extension: &str) -> bool {
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    DATA_FOLDERS.iter().any(|word| folder.contains(word))
        && !NOT_DATA.split(' ').any(|code| code == extension)
}

/// The tokens of each code block in `markdown`.
fn code_blocks(markdown: &str) -> impl Iterator<Item = TokenStream> {
    let blocks = markdown.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.split_once('\n')?.1.parse().ok())
}

/// The bytes of all string literals in `code`.
fn literals(code: TokenStream) -> Vec<Vec<u8>> {
    let of_token = |token| match token {
        TokenTree::Group(group) => literals(group.stream()),
        other => Vec::from_iter(literal(&other)),
    };
    code.into_iter().flat_map(of_token).collect()
}

/// The bytes of `token` if it is a string, a byte string or a list of bytes, and otherwise `None`.
fn literal(token: &TokenTree) -> Option<Vec<u8>> {
    match token {
        TokenTree::Literal(literal) => match syn::Lit::new(literal.clone()) {
            syn::Lit::Str(text) => Some(text.value().into_bytes()),
            syn::Lit::ByteStr(bytes) => Some(bytes.value()),
            _ => None,
        },
        TokenTree::Group(list) if list.delimiter() == proc_macro2::Delimiter::Bracket => {
            let byte = |token: TokenTree| {
                syn::parse2::<syn::LitInt>(token.into()).ok()?.base10_parse().ok()
            };
            list.stream().into_iter().step_by(2).map(byte).collect()
        }
        _ => None,
    }
}
