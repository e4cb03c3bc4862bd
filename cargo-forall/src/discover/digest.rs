//! Prints of the parts of a file, by which a later run knows what has changed. Spaces and comments do not count.

use std::collections::HashSet;
use std::ops::Range;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Block, ImplItem, ImplItemFn, Item, ItemFn, Lit, Signature, TraitItemFn};

use super::tokens::{Outline, mentions};
use super::{attributes, tokens};
use crate::util::hash;
use crate::util::hash::hash;

/// These mark a function that is one test, or a module of tests of its name.
const TESTS: [&str; 5] = ["test", "property", "quickcheck", "rstest", "test_case"];

#[derive(Default)]
pub struct Digest {
    /// All that is in no other part: types, constants, macros and imports.
    pub declarations: Part,
    /// The same, of the code that only tests use.
    pub test_declarations: Part,
    /// Those that do nothing unless they run.
    pub functions: Vec<Function>,
    pub tests: Vec<(String, Part)>,
    /// The text of doc comments, and so the doctests.
    pub docs: Part,
    pub signatures: u64,
    /// Properties take values from these.
    pub literals: u64,
    /// The words outside `functions`, other than the names of `tests` where they are defined.
    pub words: HashSet<String>,
    pub words_in_functions: HashSet<String>,
}

#[derive(Default)]
pub struct Part {
    pub fingerprint: u64,
    /// Its strings that may be paths.
    pub paths: Vec<String>,
}

pub struct Function {
    pub name: String,
    pub end: usize,
    /// The fingerprint of the headings of the items around it.
    pub context: u64,
    /// Whether a new function of its name could be called in its place. None can for the likes of `Stack::new`.
    pub can_be_shadowed: bool,
    pub text: Part,
}

#[derive(Clone, Copy)]
enum Owner {
    Declarations,
    TestDeclarations,
    Function(usize),
    Test(usize),
}

#[derive(Default)]
struct Reader {
    digest: Digest,
    /// In the order of their starts. One may lie within another.
    stretches: Vec<(Range<usize>, Owner)>,
    is_in_tests: bool,
    /// Whether it is in an `impl` of no trait.
    is_inherent: bool,
    context: u64,
    /// Where the names of tests stand.
    names: HashSet<usize>,
}

impl Digest {
    /// Every part of the file.
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        let functions = self.functions.iter().map(|function| &function.text);
        let tests = self.tests.iter().map(|(_, test)| test);
        [&self.declarations, &self.test_declarations, &self.docs]
            .into_iter()
            .chain(functions)
            .chain(tests)
    }

    /// A file that is no list of items is all declarations.
    pub fn of(text: &str) -> Self {
        let mut reader = Reader::default();
        match tokens::lex(text).and_then(|it| tokens::literals(it.clone()).map(|_| it)) {
            Ok(tokens) => {
                if let Ok(file) = syn::parse2(tokens.clone()) {
                    reader.visit_file(&file);
                }
                reader.read(tokens, Owner::Declarations);
            }
            Err(_) => reader.digest.declarations.fingerprint = hash(text),
        }
        proc_macro2::extra::invalidate_current_thread_spans();
        reader.digest
    }
}

impl Reader {
    fn claim(&mut self, node: &impl ToTokens, owner: Owner) {
        let Outline { start, code, .. } = Outline::of(node);
        self.stretches.push((start..code.end, owner));
    }

    fn function(&mut self, node: &impl ToTokens, signature: &Signature, body: &Block) {
        let outline = Outline::of(node);
        hash::add(&mut self.digest.signatures, signature.to_token_stream().to_string());
        if mentions(body, &["impl", "macro_export", "no_mangle", "export_name"]) && has_item(body) {
            return;
        }
        if outline.attributes.iter().any(|it| TESTS.contains(&&*tokens::name(it.path()))) {
            self.claim(node, Owner::Test(self.digest.tests.len()));
            self.names.insert(signature.ident.span().byte_range().start);
            self.digest.tests.push((signature.ident.to_string(), Part::default()));
        } else if !self.is_in_tests && !outline.has(attributes::may_be_macro) {
            self.claim(node, Owner::Function(self.digest.functions.len()));
            let name = signature.ident.to_string();
            let end = outline.code.end;
            self.digest.functions.push(Function {
                name,
                end,
                context: self.context,
                can_be_shadowed: !self.is_inherent || signature.receiver().is_some(),
                text: Part::default(),
            });
        }
    }

    fn read(&mut self, tokens: TokenStream, outer: Owner) {
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            let start = token.span().byte_range().start;
            let owner = *tokens::at(&self.stretches, start).unwrap_or(&outer);
            match token {
                TokenTree::Group(group) if is_doc(&group) => {
                    // A derive may read those of a type.
                    if let Owner::Declarations | Owner::TestDeclarations = owner {
                        hash::add(&mut self.part(owner).fingerprint, group.to_string());
                    }
                    self.digest.docs.add_all(group.stream());
                }
                TokenTree::Group(group) => {
                    if is_attribute(&group, "cfg_attr") {
                        self.digest.docs.add_all(group.stream());
                    }
                    hash::add(&mut self.part(owner).fingerprint, group.delimiter() as u8);
                    self.read(group.stream(), owner);
                    hash::add(&mut self.part(owner).fingerprint, ')');
                }
                TokenTree::Punct(_) if matches!(tokens.peek(), Some(TokenTree::Group(it)) if is_doc(it)) =>
                    {}
                token => self.leaf(&token, owner),
            }
        }
    }

    fn leaf(&mut self, token: &TokenTree, owner: Owner) {
        match (token, owner) {
            (TokenTree::Literal(it), _) => hash::add(&mut self.digest.literals, it.to_string()),
            (TokenTree::Ident(it), Owner::Function(_)) => {
                self.digest.words_in_functions.insert(it.to_string());
            }
            (TokenTree::Ident(it), _) if !self.names.contains(&it.span().byte_range().start) => {
                self.digest.words.insert(it.to_string());
            }
            _ => {}
        }
        self.part(owner).add(token);
    }

    fn part(&mut self, owner: Owner) -> &mut Part {
        match owner {
            Owner::Declarations => &mut self.digest.declarations,
            Owner::TestDeclarations => &mut self.digest.test_declarations,
            Owner::Function(nth) => &mut self.digest.functions[nth].text,
            Owner::Test(nth) => &mut self.digest.tests[nth].1,
        }
    }
}

fn is_doc(group: &Group) -> bool {
    is_attribute(group, "doc")
        && group.stream().into_iter().nth(1).is_some_and(|it| it.to_string() == "=")
}

fn is_attribute(group: &Group, name: &str) -> bool {
    let first = group.stream().into_iter().next();
    group.delimiter() == Delimiter::Bracket
        && matches!(first, Some(TokenTree::Ident(it)) if it == name)
}

/// Such as an `impl`, which holds whether or not the function around it runs.
fn has_item(body: &Block) -> bool {
    struct Search(bool);
    impl Visit<'_> for Search {
        fn visit_item(&mut self, _: &Item) {
            self.0 = true;
        }
    }
    let mut search = Search(false);
    search.visit_block(body);
    search.0
}

impl Part {
    fn add(&mut self, token: &TokenTree) {
        let spacing = if let TokenTree::Punct(it) = token { it.spacing() as u8 } else { 0 };
        hash::add(&mut self.fingerprint, (token.to_string(), spacing));
        if let TokenTree::Literal(literal) = token
            && let Lit::Str(text) = Lit::new(literal.clone())
        {
            let is_path = |it: &String| it.len() < 200 && !it.contains('\n');
            self.paths.extend(Some(text.value()).filter(is_path));
        }
    }

    fn add_all(&mut self, tokens: TokenStream) {
        tokens.into_iter().for_each(|token| match token {
            TokenTree::Group(group) => self.add_all(group.stream()),
            token => self.add(&token),
        });
    }
}

impl Visit<'_> for Reader {
    fn visit_item(&mut self, item: &Item) {
        let was_in_tests = self.is_in_tests;
        let context = self.context;
        if !was_in_tests && Outline::of(item).has(attributes::is_test) {
            self.claim(item, Owner::TestDeclarations);
            self.is_in_tests = true;
        }
        let heading = match item {
            Item::Mod(it) => it.ident.to_string(),
            Item::Trait(it) => it.ident.to_string(),
            Item::Impl(it) => {
                // A new method of a trait takes the place of one that we may never have seen run.
                for item in it.items.iter().filter(|_| it.trait_.is_some() && !self.is_in_tests) {
                    if let ImplItem::Fn(method) = item {
                        hash::add(
                            &mut self.digest.declarations.fingerprint,
                            method.sig.ident.to_string(),
                        );
                    }
                }
                let mut heading = it.self_ty.to_token_stream();
                it.trait_.iter().for_each(|(path, _)| path.to_tokens(&mut heading));
                heading.to_string()
            }
            _ => String::new(),
        };
        hash::add(&mut self.context, heading);
        self.is_inherent = matches!(item, Item::Impl(it) if it.trait_.is_none());
        visit::visit_item(self, item);
        (self.is_in_tests, self.context) = (was_in_tests, context);
    }

    fn visit_item_fn(&mut self, item: &ItemFn) {
        self.function(item, &item.sig, &item.block);
    }

    fn visit_impl_item_fn(&mut self, item: &ImplItemFn) {
        self.function(item, &item.sig, &item.block);
    }

    fn visit_trait_item_fn(&mut self, item: &TraitItemFn) {
        item.default.iter().for_each(|body| self.function(item, &item.sig, body));
    }

    fn visit_expr(&mut self, _: &syn::Expr) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "const A: u8 = 1; /** Doc */ fn f() -> u8 { 2 } impl B { fn g() { impl C for D {} } } \
        #[cfg(test)] mod tests { fn helper() { 3; } #[test] fn t() { 4; } use x; }";

    /// The parts that an edit changes.
    fn changed(old: &str, new: &str) -> String {
        let fingerprints = |text: &str| {
            let it = Digest::of(text);
            [
                &it.declarations,
                &it.test_declarations,
                &it.functions[0].text,
                &it.tests[0].1,
                &it.docs,
            ]
            .map(|it| it.fingerprint)
        };
        let before = fingerprints(TEXT);
        let after = fingerprints(&TEXT.replace(old, new));
        let names = ["declarations", "test_declarations", "function", "test", "docs"]
            .into_iter()
            .enumerate();
        Vec::from_iter(names.filter(|&(nth, _)| before[nth] != after[nth]).map(|it| it.1)).join(" ")
    }

    #[test]
    fn an_edit_changes_the_fingerprint_of_its_own_part_alone() {
        for (old, new, part) in [
            ("1", "9", "declarations"),
            ("2", "9", "function"),
            ("3", "9", "test_declarations"),
            ("4", "9", "test"),
            ("use x", "use y", "test_declarations"),
            ("#[test]", "#[test] #[should_panic]", "test"),
            ("Doc", "More", "docs"),
            ("for D", "for E", "declarations"),
            ("{ 2 }", "{\n // Two\n 2 } fn new() {}", ""),
            ("use x;", "use x; #[test] fn new() {}", ""),
        ] {
            assert_eq!(changed(old, new), part, "{new}");
        }
    }
}
