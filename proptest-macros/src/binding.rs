//! A pattern and where its value comes from: an argument, or a binding of `forall!`.

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use crate::syntax::{Attribute, Error, Input, Parameter, Result, span};
use crate::tokens::{at, call, hidden};

pub struct Binding {
    /// Those that are not ours, such as `cfg` and `allow`.
    pub attrs: Vec<Attribute>,
    pub pattern: TokenStream,
    pub origin: Origin,
}

pub enum Origin {
    Type(TokenStream),
    /// The type, if it is written, and the strategy.
    Strategy(Option<TokenStream>, TokenStream),
}

/// A reference to a value that is drawn.
pub struct Loan {
    pub mutability: Option<Ident>,
    target: TokenStream,
}

impl Binding {
    /// An argument of `what`, which is a property or a rule.
    pub fn of(Parameter { mut attrs, pattern, ty, .. }: Parameter, what: &str) -> Result<Self> {
        let origin = match take_strategy(&mut attrs)? {
            _ if Input::new(&ty).is("impl") => {
                let message = format!(
                    "{what} cannot generate an `impl Trait`; name a type, or use a type parameter"
                );
                return Err(Error::on(&ty, &message));
            }
            Some(strategy) => Origin::Strategy(Some(ty), strategy),
            None => Origin::Type(ty),
        };
        Ok(Self { attrs, pattern, origin })
    }

    /// The variable that takes the whole value, if there is one.
    pub fn variable(&self) -> Option<Ident> {
        let mut input = Input::new(&self.pattern);
        while input.eat("ref") || input.eat("mut") {}
        input.word().filter(|it| it != "_" && (input.is_empty() || input.is("@")))
    }

    pub fn name(&self) -> String {
        name_of(&self.pattern)
    }

    /// The name and the origin, in a form that does not depend on the compiler's spacing.
    pub fn text(&self) -> String {
        let (Origin::Type(origin) | Origin::Strategy(_, origin)) = &self.origin;
        format!("{}:{origin},", self.name()).split_whitespace().collect()
    }

    /// An expression that draws the value for the `Call` that `caller` gives.
    pub fn draw(&self, krate: &TokenStream, caller: &dyn ToTokens) -> TokenStream {
        let name = self.name();
        match &self.origin {
            Origin::Type(ty) => {
                let owned = owned(ty);
                call(krate, span(ty), &quote!(bind_any::<#owned>), &quote!(#name, #caller))
            }
            Origin::Strategy(_, strategy) => {
                let arguments = quote_spanned!(at(span(strategy))=> #name, &(#strategy), #caller);
                call(krate, span(strategy), &quote!(bind), &arguments)
            }
        }
    }

    /// Its type, if that is a reference to a value that is drawn.
    pub fn loan(&self) -> Option<Loan> {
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
        let Some(Loan { mutability, target }) = self.loan() else {
            return (TokenStream::new(), value.clone());
        };
        let (attrs, owner) = (&self.attrs, hidden(&format!("owner_{nth}")));
        let reference = match mutability.is_some() || Input::new(&target).is("&") {
            true => quote!(&#mutability #owner),
            false => quote!(#krate::__private::Loan::of(&#owner).reference()),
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
fn loan(ty: &TokenStream) -> Option<Loan> {
    let mut input = Input::new(ty);
    if !input.eat("&") || input.lifetime().is_some_and(|it| it == "static") {
        return None;
    }
    let mutability = if input.is("mut") { input.word() } else { None };
    Some(Loan { mutability, target: input.rest() })
}

/// The type to draw for an argument of type `ty`.
pub fn owned(ty: &TokenStream) -> TokenStream {
    let Some(Loan { target, .. }) = loan(ty) else { return ty.clone() };
    let mut input = Input::new(&target);
    if let Some(brackets) = input.group(Delimiter::Bracket) {
        let mut inside = Input::inside(&brackets);
        let (element, is_slice) = (inside.ty(), inside.is_empty());
        return if is_slice {
            quote_spanned!(at(span(ty))=> ::std::vec::Vec<#element>)
        } else {
            target
        };
    }
    match input.path().last().map(Ident::to_string).as_deref() {
        Some("str" | "Path" | "OsStr" | "CStr") => {
            quote_spanned!(at(span(ty))=> ::std::boxed::Box<#target>)
        }
        _ => target,
    }
}

/// The pattern as a report shows it: without `mut`, `ref` or `r#`, and however it was spaced.
pub fn name_of(pattern: &TokenStream) -> String {
    let text = respaced(Input::new(pattern)).to_string();
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '#';
    let words = text.split_inclusive(|c| !is_word(c));
    let kept = words.filter(|word| !matches!(*word, "mut " | "ref "));
    kept.map(|word| word.trim_start_matches("r#")).collect()
}

fn respaced(mut input: Input) -> TokenStream {
    let mut tokens = TokenStream::new();
    while let Some(token) = input.opened().peek().cloned() {
        input = input.opened();
        tokens.extend([match token {
            TokenTree::Group(it) => {
                Group::new(it.delimiter(), respaced(Input::inside(&it))).into_token_stream()
            }
            TokenTree::Punct(_) if input.is("::") => quote!(::),
            TokenTree::Punct(_) if input.is("..=") => quote!(..=),
            TokenTree::Punct(it) if input.is("-") || input.is("'") => {
                Punct::new(it.as_char(), Spacing::Joint).into_token_stream()
            }
            TokenTree::Punct(it) if !input.spells("..") => {
                Punct::new(it.as_char(), Spacing::Alone).into_token_stream()
            }
            token => token.into(),
        }]);
        input.skip();
    }
    tokens
}

/// Takes the `#[strategy(..)]` out of `attrs`.
pub fn take_strategy(attrs: &mut Vec<Attribute>) -> Result<Option<TokenStream>> {
    let attr = match &Attribute::take(attrs, "strategy")[..] {
        [] => return Ok(None),
        [attr] => attr.clone(),
        [_, second, ..] => {
            let message =
                "one value takes one `#[strategy]`; to pick among several, use `one_of![a, b]`";
            return Err(Error::on(second, message));
        }
    };
    let Some(mut input) = attr.arguments().filter(|it| !it.is_empty()) else {
        return Err(Error::on(
            &attr,
            "expected a strategy in parentheses, as in `#[strategy(0..10)]`",
        ));
    };
    let strategy = input.expression();
    input.eat(",");
    if input.is_empty() {
        return Ok(Some(strategy));
    }
    Err(input.error("expected one strategy; write a tuple as `#[strategy((a, b))]`, and alternatives as `one_of![a, b]`"))
}
