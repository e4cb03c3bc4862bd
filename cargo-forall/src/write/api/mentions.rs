//! Scans the tokens of expanded code for the paths and methods that it uses, and for the messages
//! with which it panics on purpose.

use proc_macro2::{TokenStream, TokenTree};

use super::model::Assertion;
use super::pieces::{is_punct, is_word};

/// The functions that `panic!`, `assert!` and the like expand to, and the method `expect`.
const PANICKING: [&str; 5] = ["begin_panic", "expect", "panic", "panic_display", "panic_fmt"];
/// The keywords that a path with a leading `::` may follow.
const KEYWORDS_BEFORE_PATHS: [&str; 12] =
    ["as", "break", "dyn", "for", "if", "impl", "in", "match", "mut", "return", "use", "while"];
/// A message must start with this many fixed characters, or it could not be told from others.
const MIN_MESSAGE_LEN: usize = 6;

/// A use of a name in code.
pub enum Mention {
    /// A path, in which a leading `::` is an empty first segment.
    Path(Vec<String>),
    /// A method or a field, whose type is not known.
    Method(String),
    /// The operator `?`.
    Try,
}

/// Adds each use of a name in `tokens` to `found`.
pub fn scan(tokens: TokenStream, found: &mut Vec<Mention>) {
    let tokens = Vec::from_iter(tokens);
    let is_separator = |at: usize| {
        tokens.get(at..at + 2).is_some_and(|pair| pair.iter().all(|token| is_punct(token, ':')))
    };
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let before = |steps: usize| at.checked_sub(steps).map(|index| &tokens[index]);
        let follows =
            |steps, character| before(steps).is_some_and(|token| is_punct(token, character));
        match token {
            TokenTree::Group(_) if follows(1, '#') => {}
            TokenTree::Group(group) => scan(group.stream(), found),
            TokenTree::Punct(_) if is_punct(token, '?') => found.push(Mention::Try),
            TokenTree::Ident(name) => {
                let is_after_separator = at >= 2 && is_separator(at - 2);
                let is_after_type =
                    is_after_separator && follows(3, '>') && !follows(4, '=') && !follows(4, '-');
                let is_method = follows(1, '.') && !follows(2, '.');
                if is_method || is_after_type && !is_separator(at + 1) {
                    let is_call = is_separator(at + 1)
                        || matches!(tokens.get(at + 1), Some(TokenTree::Group(_)));
                    found
                        .extend((is_call || !is_method).then(|| Mention::Method(name.to_string())));
                } else if !is_word(token, "fn")
                    && !before(1).is_some_and(|last| is_word(last, "fn"))
                {
                    let mut path = Vec::from_iter(is_after_separator.then(String::new));
                    path.push(name.to_string());
                    while let (true, Some(TokenTree::Ident(next))) =
                        (is_separator(at + 1), tokens.get(at + 3))
                    {
                        path.push(next.to_string());
                        at += 3;
                    }
                    // The `if` of `if ::std::fs::exists(..)` is no part of the path.
                    if path.len() > 1 && KEYWORDS_BEFORE_PATHS.contains(&path[0].as_str()) {
                        path[0].clear();
                    }
                    found.push(Mention::Path(path));
                }
            }
            _ => {}
        }
        at += 1;
    }
}

/// Adds to `found` the fixed start of each message with which `tokens` panic on purpose. The checks
/// of `debug_assert!` and `unreachable!` are left out, since those state invariants.
pub fn assertions(tokens: TokenStream, found: &mut Vec<Assertion>) {
    let tokens = Vec::from_iter(tokens);
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        match &tokens[..at] {
            // This is the expansion of `debug_assert!`.
            [.., keyword, condition] if is_word(keyword, "if") && is_word(condition, "true") => {}
            [.., callee] if is_word(callee, "assert_failed") => found.push(Assertion {
                message: "assertion `left ".to_owned(),
                is_own: true,
                is_expect: false,
            }),
            [.., callee] if PANICKING.iter().any(|name| is_word(callee, name)) => {
                let message = first_string(group.stream()).unwrap_or_default();
                let start = message.split(['{', '\n']).next().unwrap_or_default();
                if start.len() >= MIN_MESSAGE_LEN && !start.starts_with("internal error") {
                    found.push(Assertion {
                        message: start.to_owned(),
                        is_own: !is_word(callee, "expect"),
                        is_expect: is_word(callee, "expect"),
                    });
                }
            }
            _ => assertions(group.stream(), found),
        }
    }
}

fn first_string(tokens: TokenStream) -> Option<String> {
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Group(group) => first_string(group.stream()),
        other => syn::parse2::<syn::LitStr>(other.into()).ok().map(|literal| literal.value()),
    })
}
