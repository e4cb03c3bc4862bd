//! The woven text of a hook, in which some signs stand for what only the weaver knows.
//!
//! | Sign | Stands for |
//! |---|---|
//! | `@` | the path of the switch |
//! | `#` | the number of the hook |
//! | `~` | whether the probes of this function have work to do |
//! | `«`, `»` | nothing. Between them is what only the mutant does, so a type error there is its own |
//!
//! A sign that is doubled stands for itself.

use std::ops::Range;

use proc_macro2::{Group, Literal, TokenStream, TokenTree};
use syn::Lit;

use super::tokens::{Outline, range};
use super::{attributes, tokens};

const SIGNS: [char; 5] = ['@', '#', '~', '«', '»'];

/// A statement. The compiler's warning about it tells that no `cfg` removed the code around it, and has
/// the number of the hook at its end.
pub(super) const MARK: &str =
    r#"const _: () = { ##[deprecated = "forall #"] const C: () = (); C };"#;

/// The hook whose `MARK` drew this warning.
pub fn marked(warning: &str) -> Option<usize> {
    warning.rsplit_once(": forall ")?.1.parse().ok()
}

/// What the signs stand for.
pub struct Values<'a> {
    pub path: &'a str,
    pub hook: usize,
    pub is_live: &'a str,
}

/// A user's code as a part of a template: on one line, and with no sign in force.
pub(super) fn quoted(code: &str) -> String {
    let is_flat = !code.contains('\n') && !code.contains("//");
    let tokens = (!is_flat).then(|| tokens::lex(code).ok()).flatten();
    let code = tokens.map_or(code.to_owned(), |it| escaped(it).to_string());
    SIGNS.iter().fold(code, |code, &sign| code.replace(sign, &format!("{sign}{sign}")))
}

/// The `cfg` attributes of some code in `text`.
pub(super) fn conditions(outline: &Outline, text: &str) -> String {
    let conditions = outline.attributes.iter().filter(|it| attributes::is_conditional(it));
    conditions.map(|it| quoted(&format!("#[{}] ", &text[range(it)]))).collect()
}

/// With no line break inside a literal.
fn escaped(tokens: TokenStream) -> TokenStream {
    let escape = |token| match token {
        TokenTree::Group(it) => Group::new(it.delimiter(), escaped(it.stream())).into(),
        TokenTree::Literal(it) => TokenTree::Literal(match Lit::new(it.clone()) {
            Lit::Str(it) => Literal::string(&it.value()),
            Lit::ByteStr(it) => Literal::byte_string(&it.value()),
            Lit::CStr(it) => Literal::c_string(&it.value()),
            _ => it,
        }),
        other => other,
    };
    tokens.into_iter().map(escape).collect()
}

/// The text around an expression that gives way to `other`. `probe` says whether the mutant is on.
/// The original comes first, so that a type error points at the mutant.
pub(super) fn either(probe: &str, other: &str) -> [String; 2] {
    [format!("(if !(~ && @{probe}(#)) {{ "), format!(" }} else {{ « {} » }})", quoted(other))]
}

/// Adds to `text`, and gives the bytes of it that are between `«` and `»`.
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
