//! Finds the macros' helper attributes, such as `#[strategy]` and `#[rule]`, among a user's attributes.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{AttrStyle, Attribute, Meta, Token};

use super::fragments::{self, Context};
use super::written::parse_prefix;
use crate::tokens::{is_punct, with_stream};

/// Returns true if `attr` has one of the given names.
pub fn is_any(attr: &Attribute, names: &[&str]) -> bool {
    names.iter().any(|name| attr.path().is_ident(name))
}

/// Removes the attributes called `name` from `attrs`, and returns them.
pub fn take(attrs: &mut Vec<Attribute>, name: &str) -> Vec<Attribute> {
    attrs.extract_if(.., |attr| attr.path().is_ident(name)).collect()
}

/// Returns the `#[cfg]` attributes among `attrs`, to repeat on the code that is generated for their item.
pub fn cfgs(attrs: &[Attribute]) -> TokenStream {
    attrs.iter().filter(|attr| attr.path().is_ident("cfg")).map(ToTokens::to_token_stream).collect()
}

/// Removes the `#![..]` attributes that open `block`, and returns them as outer attributes. A body
/// becomes a closure, where inner attributes are not allowed.
pub fn take_inner(block: &mut Group) -> Vec<Attribute> {
    let tokens = Vec::from_iter(block.stream());
    if !matches!(&tokens[..], [pound, bang, ..] if is_punct(pound, '#') && is_punct(bang, '!')) {
        return Vec::new();
    }
    // rustc reports a malformed attribute.
    let Ok((mut attrs, length)) = parse_prefix(&tokens, Attribute::parse_inner) else {
        return Vec::new();
    };
    *block = with_stream(block, fragments::collect(&tokens[length..], Context::Block));
    for attr in &mut attrs {
        attr.style = AttrStyle::Outer;
    }
    attrs
}

/// An item that has attributes on its parts, where rustc expands `#[cfg_attr]` only after our macro has run.
pub trait NestedAttributes: Clone + ToTokens {
    /// Returns every list of attributes in which a helper attribute may appear.
    fn lists(&mut self) -> Vec<&mut Vec<Attribute>>;
}

/// Lets rustc evaluate the first `#[cfg_attr]` in `item` that wraps one of the `helpers`, since a macro
/// cannot evaluate conditions. Returns `None` if there is no such attribute.
///
/// The result is two copies of the item under opposite `#[cfg]`s, one with the wrapped attributes and
/// one without. Each has `invocation`, the macro's own attribute, so the macro runs again on the copy
/// that rustc keeps, and deals with the next condition in the same way.
pub fn split_on_cfg_attr(
    item: &impl NestedAttributes,
    helpers: &[&str],
    invocation: &TokenStream,
) -> Option<TokenStream> {
    let mut enabled = item.clone();
    let condition = enabled
        .lists()
        .into_iter()
        .flat_map(|attrs| attrs.iter())
        .filter_map(|attr| CfgAttr::parse(&attr.meta))
        .find(|cfg_attr| cfg_attr.wraps(helpers))?
        .condition;
    let mut disabled = item.clone();
    for attrs in enabled.lists() {
        resolve(attrs, &condition, true);
    }
    for attrs in disabled.lists() {
        resolve(attrs, &condition, false);
    }
    Some(quote! {
        #[cfg(#condition)] #invocation #enabled
        #[cfg(not(#condition))] #invocation #disabled
    })
}

/// Replaces each `#[cfg_attr(condition, ..)]` in `attrs` with the attributes that it wraps if the
/// condition `holds`, and removes it if not.
fn resolve(attrs: &mut Vec<Attribute>, condition: &TokenStream, holds: bool) {
    for attr in std::mem::take(attrs) {
        match CfgAttr::parse(&attr.meta) {
            Some(cfg_attr) if cfg_attr.condition.to_string() == condition.to_string() => {
                if holds {
                    attrs.extend(
                        cfg_attr.wrapped.into_iter().map(|meta| Attribute { meta, ..attr.clone() }),
                    );
                }
            }
            _ => attrs.push(attr),
        }
    }
}

/// The arguments of a `#[cfg_attr(condition, wrapped, ..)]`.
struct CfgAttr {
    condition: TokenStream,
    wrapped: Punctuated<Meta, Token![,]>,
}

impl CfgAttr {
    /// Returns `None` for any other attribute, and for a malformed `cfg_attr`, which rustc reports.
    fn parse(meta: &Meta) -> Option<Self> {
        let list = meta.require_list().ok().filter(|list| list.path.is_ident("cfg_attr"))?;
        let parse = |input: ParseStream| {
            let mut condition = TokenStream::new();
            while input.parse::<Option<Token![,]>>()?.is_none() {
                input.parse::<TokenTree>()?.to_tokens(&mut condition);
            }
            Ok(Self { condition, wrapped: input.call(Punctuated::parse_terminated)? })
        };
        list.parse_args_with(parse).ok()
    }

    /// Returns true if one of the `helpers` is among the wrapped attributes, at any depth of `cfg_attr`.
    fn wraps(&self, helpers: &[&str]) -> bool {
        self.wrapped.iter().any(|meta| {
            helpers.iter().any(|name| meta.path().is_ident(name))
                || Self::parse(meta).is_some_and(|inner| inner.wraps(helpers))
        })
    }
}
