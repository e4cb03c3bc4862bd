//! The items of an attribute's list: `flag` and `name = value`.

use quote::ToTokens;
use syn::meta::ParseNestedMeta;
use syn::parse::Parse;
use syn::{Result, Token};

/// The item's name, which must not have been `seen`.
pub fn name(meta: &ParseNestedMeta<'_>, seen: &mut Vec<String>) -> Result<String> {
    let name = text(meta);
    if seen.contains(&name) {
        return Err(meta.error(format!("`{name}` is given twice; remove one")));
    }
    seen.push(name.clone());
    Ok(name)
}

pub fn flag(meta: &ParseNestedMeta<'_>) -> Result<bool> {
    if meta.input.is_empty() || meta.input.peek(Token![,]) {
        return Ok(true);
    }
    Err(meta.error(format!("`{0}` takes no value; write just `{0}`, or leave it out", text(meta))))
}

/// `example` is a value to show if there is none, or one of the wrong form.
pub fn value<T: Parse>(meta: &ParseNestedMeta<'_>, example: &str) -> Result<T> {
    let parsed = meta.value().and_then(|value| value.parse());
    parsed.map_err(|_| meta.error(format!("expected a value as in `{} = {example}`", text(meta))))
}

fn text(meta: &ParseNestedMeta<'_>) -> String {
    meta.path.to_token_stream().to_string()
}
