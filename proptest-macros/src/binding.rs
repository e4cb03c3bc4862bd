//! A pattern and where its value comes from: an argument, or a binding of `forall!`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, Meta, Pat, PatType, Result, Type, TypeReference, TypeSlice};

use crate::tokens::{at, call, hidden};

pub struct Binding {
    /// Those that are not ours, such as `cfg` and `allow`.
    pub attrs: Vec<Attribute>,
    pub pattern: Pat,
    pub origin: Origin,
}

pub enum Origin {
    Type(Type),
    Strategy(Option<Type>, Expr),
}

impl Binding {
    /// An argument of `what`, which is a property or a rule.
    pub fn of(mut argument: PatType, what: &str) -> Result<Self> {
        let origin = match (*argument.ty, take_strategy(&mut argument.attrs)?) {
            (ty @ Type::ImplTrait(_), _) => {
                let message = format!(
                    "{what} cannot generate an `impl Trait`; name a type, or use a type parameter"
                );
                return Err(Error::new_spanned(ty, message));
            }
            (ty, Some(strategy)) => Origin::Strategy(Some(ty), strategy),
            (ty, None) => Origin::Type(ty),
        };
        Ok(Self { attrs: argument.attrs, pattern: *argument.pat, origin })
    }

    pub fn name(&self) -> String {
        name_of(&self.pattern)
    }

    /// The name and the origin, in a form that does not depend on the compiler's spacing.
    pub fn text(&self) -> String {
        let origin = match &self.origin {
            Origin::Type(ty) => ty.to_token_stream(),
            Origin::Strategy(_, strategy) => strategy.to_token_stream(),
        };
        format!("{}:{origin},", self.name()).split_whitespace().collect()
    }

    /// An expression that draws the value for the `Call` that `caller` gives.
    pub fn draw(&self, krate: &TokenStream, caller: &dyn ToTokens) -> TokenStream {
        let name = self.name();
        match &self.origin {
            Origin::Type(ty) => {
                let owned = owned(ty);
                call(krate, ty.span(), &quote!(bind_any::<#owned>), &quote!(#name, #caller))
            }
            Origin::Strategy(_, strategy) => {
                let arguments = quote_spanned!(at(strategy.span())=> #name, &(#strategy), #caller);
                call(krate, strategy.span(), &quote!(bind), &arguments)
            }
        }
    }

    /// Its type, if that is a reference to a value that is drawn.
    pub fn loan(&self) -> Option<&TypeReference> {
        let (Origin::Type(ty) | Origin::Strategy(Some(ty), _)) = &self.origin else { return None };
        loan(ty)
    }

    /// Statements that draw the value, and bind the pattern to it.
    pub fn bind(&self, krate: &TokenStream, caller: &dyn ToTokens) -> TokenStream {
        let (owners, value) = self.lend(krate, &self.draw(krate, caller), 0);
        let declaration = self.declare(&value);
        quote!(#owners #declaration)
    }

    /// For a reference: declares the `nth` owner, and gives an expression that lends `value` from it.
    pub fn lend(
        &self,
        krate: &TokenStream,
        value: &TokenStream,
        nth: usize,
    ) -> (TokenStream, TokenStream) {
        let Some(TypeReference { mutability, elem, .. }) = self.loan() else {
            return (TokenStream::new(), value.clone());
        };
        let (attrs, owner) = (&self.attrs, hidden(&format!("owner_{nth}")));
        let reference = match (mutability, &**elem) {
            (Some(_), _) | (_, Type::Reference(_)) => quote!(&#mutability #owner),
            _ => quote!(#krate::__private::Loan::of(&#owner).reference()),
        };
        (
            quote!(#(#attrs)* #[allow(unused_mut)] let mut #owner;),
            quote!({ #owner = #value; #reference }),
        )
    }

    /// A `let` statement that binds the pattern to `value`.
    pub fn declare(&self, value: &TokenStream) -> TokenStream {
        let Self { attrs, pattern, .. } = self;
        match &self.origin {
            Origin::Type(ty) | Origin::Strategy(Some(ty), _) => {
                quote!(#(#attrs)* let #pattern: #ty = #value;)
            }
            Origin::Strategy(None, _) => quote!(#(#attrs)* let #pattern = #value;),
        }
    }
}

/// A reference that lasts for ever has no owner in a case, and is drawn as it is.
fn loan(ty: &Type) -> Option<&TypeReference> {
    match ty {
        Type::Group(group) => loan(&group.elem),
        Type::Reference(it) if it.lifetime.as_ref().is_none_or(|it| it.ident != "static") => {
            Some(it)
        }
        _ => None,
    }
}

/// The type to draw for an argument of type `ty`.
pub fn owned(ty: &Type) -> TokenStream {
    let Some(TypeReference { elem, .. }) = loan(ty) else { return ty.to_token_stream() };
    let last = match &**elem {
        Type::Slice(TypeSlice { elem, .. }) => {
            return quote_spanned!(at(ty.span())=> ::std::vec::Vec<#elem>);
        }
        Type::Path(it) => it.path.segments.last().map(|it| it.ident.to_string()),
        _ => None,
    };
    match last.as_deref() {
        Some("str" | "Path" | "OsStr" | "CStr") => {
            quote_spanned!(at(ty.span())=> ::std::boxed::Box<#elem>)
        }
        _ => elem.to_token_stream(),
    }
}

/// The pattern as a report shows it: without `mut`, `ref` or `r#`.
pub fn name_of(pattern: &Pat) -> String {
    let text = pattern.to_token_stream().to_string();
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '#';
    let words = text.split_inclusive(|c| !is_word(c));
    let kept = words.filter(|word| !matches!(*word, "mut " | "ref "));
    kept.map(|word| word.trim_start_matches("r#")).collect()
}

/// Takes the `#[strategy(..)]` out of `attrs`.
pub fn take_strategy(attrs: &mut Vec<Attribute>) -> Result<Option<Expr>> {
    let mut ours = attrs.extract_if(.., |attr| attr.path().is_ident("strategy"));
    let Some(attr) = ours.next() else {
        return Ok(None);
    };
    if let Some(second) = ours.next() {
        let message =
            "one value takes one `#[strategy]`; to pick among several, use `one_of![a, b]`";
        return Err(Error::new_spanned(second, message));
    }
    match &attr.meta {
        Meta::List(list) if !list.tokens.is_empty() => {
            list.parse_args_with(parse_strategy).map(Some)
        }
        _ => Err(Error::new_spanned(
            attr,
            "expected a strategy in parentheses, as in `#[strategy(0..10)]`",
        )),
    }
}

fn parse_strategy(input: syn::parse::ParseStream<'_>) -> Result<Expr> {
    let strategy = input.parse()?;
    input.parse::<Option<syn::Token![,]>>()?;
    if input.is_empty() {
        return Ok(strategy);
    }
    Err(input.error("expected one strategy; write a tuple as `#[strategy((a, b))]`, and alternatives as `one_of![a, b]`"))
}
