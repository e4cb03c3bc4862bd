//! Bindings whose type is a reference. The generated code draws an owned value and lends it.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{Token, Type};

use crate::syntax::fragments::ungrouped_type;
use crate::tokens::at;

/// The unsized types of the standard library that are drawn in a `Box`.
const BOXED_TYPES: [&str; 4] = ["str", "Path", "OsStr", "CStr"];

/// The parts of a reference type `&T` or `&mut T` whose value the test case owns.
pub struct Borrow<'a> {
    pub mutability: Option<Token![mut]>,
    pub target: &'a Type,
}

impl<'a> Borrow<'a> {
    /// Returns `None` if `ty` is not a reference, or is a `&'static` one, which no local variable can lend.
    pub fn of(ty: &'a Type) -> Option<Self> {
        let Type::Reference(reference) = ungrouped_type(ty) else { return None };
        if reference.lifetime.as_ref().is_some_and(|lifetime| lifetime.ident == "static") {
            return None;
        }
        Some(Self { mutability: reference.mutability, target: ungrouped_type(&reference.elem) })
    }
}

/// Returns the type to draw for a binding of type `ty`: `Vec<T>` for `&[T]`, `Box<str>` for `&str`,
/// `T` for any other `&T`, and `ty` itself if it is not borrowed.
pub fn owned_type(ty: &Type) -> TokenStream {
    let Some(Borrow { target, .. }) = Borrow::of(ty) else { return ty.to_token_stream() };
    let is_boxed = |path: &syn::Path| {
        path.segments.last().is_some_and(|last| BOXED_TYPES.iter().any(|name| last.ident == name))
    };
    match target {
        Type::Slice(slice) => {
            let element = &slice.elem;
            quote_spanned!(at(ty.span())=> ::std::vec::Vec<#element>)
        }
        Type::Path(path) if is_boxed(&path.path) => {
            quote_spanned!(at(ty.span())=> ::std::boxed::Box<#target>)
        }
        _ => target.to_token_stream(),
    }
}
