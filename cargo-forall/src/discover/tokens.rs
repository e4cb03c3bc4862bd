//! Tokens, and where in the text a piece of syntax lies.

use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Meta, Path};

/// How deep brackets may nest. Parsing and weaving both take time for each level.
const DEEPEST: usize = 256;

/// A shebang line is blanked, not cut, so that offsets stay true.
pub fn lex(text: &str) -> syn::Result<TokenStream> {
    let is_script = text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('['));
    let shebang = text.lines().next().filter(|_| is_script).map_or(0, str::len);
    Ok((" ".repeat(shebang) + &text[shebang..]).parse()?)
}

/// Where the literals and doc comments are, in order. Refuses brackets that nest too deep.
pub fn literals(tokens: TokenStream) -> syn::Result<Vec<Range<usize>>> {
    let mut open = vec![tokens.into_iter()];
    let mut literals = Vec::new();
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(TokenTree::Group(group)) if open.len() > DEEPEST => {
                let message = format!("brackets nest more than {DEEPEST} deep");
                return Err(syn::Error::new(group.span(), message));
            }
            Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
            Some(TokenTree::Literal(literal)) => literals.push(literal.span().byte_range()),
            Some(_) => {}
            None => drop(open.pop()),
        }
    }
    Ok(literals)
}

/// What any item, statement or expression has.
pub struct Outline {
    pub attributes: Vec<Meta>,
    /// Where its first attribute is, or else its code.
    pub start: usize,
    pub code: Range<usize>,
}

impl Outline {
    pub fn of(node: &impl ToTokens) -> Self {
        let tokens: Vec<_> = node.to_token_stream().into_iter().collect();
        let mut attributes = Vec::new();
        let mut code = &tokens[..];
        while let [TokenTree::Punct(hash), TokenTree::Group(meta), rest @ ..] = code
            && hash.as_char() == '#'
        {
            attributes.extend(syn::parse2(meta.stream()));
            code = rest;
        }
        let bytes = |token: Option<&TokenTree>| token.map_or(0..0, |it| it.span().byte_range());
        let code = bytes(code.first()).start..bytes(code.last()).end;
        Self { attributes, start: bytes(tokens.first()).start, code }
    }

    pub fn has(&self, test: fn(&Meta) -> bool) -> bool {
        self.attributes.iter().any(test)
    }
}

/// Whether one of `words` is anywhere in `node`.
pub fn mentions(node: &impl ToTokens, words: &[&str]) -> bool {
    node.to_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(word) => words.iter().any(|it| word == it),
        TokenTree::Group(group) => mentions(&group.stream(), words),
        _ => false,
    })
}

/// The bytes of `node`, without its attributes.
pub fn range(node: &impl ToTokens) -> Range<usize> {
    Outline::of(node).code
}

/// What belongs to the last of the `stretches` that starts by `offset`, if that reaches so far. They are in the order of their starts.
pub fn at<T>(stretches: &[(Range<usize>, T)], offset: usize) -> Option<&T> {
    let latest = stretches[..stretches.partition_point(|it| it.0.start <= offset)].last();
    latest.filter(|it| it.0.contains(&offset)).map(|it| &it.1)
}

/// The last word of a path.
pub fn name(path: &Path) -> String {
    path.segments.last().map(|last| last.ident.unraw().to_string()).unwrap_or_default()
}

/// With `::` between its names, and without their arguments.
pub fn written(path: &Path) -> String {
    Vec::from_iter(path.segments.iter().map(|it| it.ident.to_string())).join("::")
}
