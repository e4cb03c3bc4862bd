//! Templates of woven text. The finder writes them, and `mutate::build::weave` fills in their
//! signs, whose values depend on which hooks are woven.
//!
//! | Sign | Stands for |
//! |---|---|
//! | `@` | the path of the switch |
//! | `#` | the number of the hook |
//! | `~` | a `bool` that is false in the fast path of a function, where all hooks are off |
//! | `«`, `»` | nothing. They enclose what only the mutant runs, so a type error there makes it unviable |
//!
//! A sign that is doubled stands for itself.

use std::ops::Range;

use proc_macro2::{Group, Literal, TokenStream, TokenTree};
use syn::Lit;

use super::tokens::{Outline, range};
use super::{attributes, tokens};

const SIGNS: [char; 5] = ['@', '#', '~', '«', '»'];

/// The template of a scope's marker. It is a statement that makes the compiler print a warning that
/// ends with the hook's number, unless a `cfg` has removed the code around it.
pub(super) const SCOPE_MARKER: &str =
    r#"const _: () = { ##[deprecated = "forall #"] const C: () = (); C };"#;

/// The number of the scope marker that caused a compiler warning, or `None` if no marker did.
pub fn marked(warning: &str) -> Option<usize> {
    warning.rsplit_once(": forall ")?.1.parse().ok()
}

/// The values of the signs in a template.
pub struct Values<'a> {
    /// The value of `@`, such as `::forall_switch::`.
    pub path: &'a str,
    /// The value of `#`.
    pub hook: usize,
    /// The value of `~`, as source text.
    pub is_live: &'a str,
}

/// Prepares a piece of the user's code for use in a template. It is put on one line, so that no
/// line changes its number, and each sign in it is doubled.
pub(super) fn quoted(code: &str) -> String {
    let is_flat = !code.contains('\n') && !code.contains("//");
    let tokens = (!is_flat).then(|| tokens::lex(code).ok()).flatten();
    let code = tokens.map_or(code.to_owned(), |tokens| escaped(tokens).to_string());
    SIGNS.iter().fold(code, |code, &sign| code.replace(sign, &format!("{sign}{sign}")))
}

/// The `cfg` attributes of an item or a statement in `text`, as a template, so that woven text
/// beside it can have the same conditions.
pub(super) fn conditions(outline: &Outline, text: &str) -> String {
    let conditions = outline.attributes.iter().filter(|meta| attributes::is_conditional(meta));
    conditions.map(|meta| quoted(&format!("#[{}] ", &text[range(meta)]))).collect()
}

/// The same tokens, with each line break inside a string literal written as an escape.
fn escaped(tokens: TokenStream) -> TokenStream {
    let escape = |token| match token {
        TokenTree::Group(group) => Group::new(group.delimiter(), escaped(group.stream())).into(),
        TokenTree::Literal(literal) => TokenTree::Literal(match Lit::new(literal.clone()) {
            Lit::Str(text) => Literal::string(&text.value()),
            Lit::ByteStr(text) => Literal::byte_string(&text.value()),
            Lit::CStr(text) => Literal::c_string(&text.value()),
            _ => literal,
        }),
        other => other,
    };
    tokens.into_iter().map(escape).collect()
}

/// The templates before and after an expression that a mutant replaces with the expression `other`.
/// The original branch comes first, so that the compiler blames a type error on the mutant's.
///
/// `probe` names the function of the switch that tells whether the mutant is on. Use `on` if
/// `other` always has a different value, and `blind` if it may not.
pub(super) fn either(probe: &str, other: &str) -> [String; 2] {
    [format!("(if !(~ && @{probe}(#)) {{ "), format!(" }} else {{ « {} » }})", quoted(other))]
}

/// Appends `template` to `text`, with its signs filled in. Returns the byte range in `text` of what
/// was between `«` and `»`.
pub fn fill(template: &str, values: &Values, text: &mut String) -> Range<usize> {
    let mut signs = template.chars().peekable();
    let mut own = 0..0;
    while let Some(sign) = signs.next() {
        match sign {
            _ if !SIGNS.contains(&sign) || signs.next_if_eq(&sign).is_some() => text.push(sign),
            '@' => *text += values.path,
            '#' => *text += &values.hook.to_string(),
            '~' => *text += values.is_live,
            '«' => own.start = text.len(),
            _ => own.end = text.len(),
        }
    }
    own
}
