//! Bindings: patterns whose values are generated. The arguments of properties and rules are bindings,
//! and so are the items before the `=>` of a `forall!` block.

mod name;
pub mod reference;
pub mod shadowing;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Meta, Pat, Token, Type};

use crate::errors::Errors;
use crate::syntax::attributes;
use crate::syntax::fragments::ungrouped_type;
use crate::syntax::function::Argument;
use crate::syntax::written::Written;
use crate::tokens::{at, hidden, mentions, private_call};
pub use name::name_of;
use reference::Borrow;

/// A pattern, and where its value comes from.
pub struct Binding {
    /// The attributes that are not ours, such as `cfg` and `allow`.
    pub attrs: Vec<Attribute>,
    pub pattern: Written<Pat>,
    pub origin: Origin,
}

/// Where the value of a binding comes from.
pub enum Origin {
    /// The default strategy of a type.
    Type(Written<Type>),
    /// A strategy that the user wrote. Only a `forall!` block may leave out the type.
    Strategy { ty: Option<Written<Type>>, strategy: Box<Written<Expr>> },
}

impl Binding {
    /// Makes a binding of a function's argument. `owner` is "a property" or "a rule", for messages.
    pub fn from_argument(argument: Argument, owner: &str, errors: &mut Errors) -> Self {
        let Argument { mut attrs, pattern, ty, .. } = argument;
        if matches!(ungrouped_type(&ty.tree), Type::ImplTrait(_)) {
            let message = format!(
                "{owner} cannot generate an `impl Trait`; name a type, or use a type parameter"
            );
            errors.add(&ty, message);
        }
        let origin = match take_strategy(&mut attrs, errors) {
            Some(strategy) => Origin::Strategy { ty: Some(ty), strategy: Box::new(strategy) },
            None => Origin::Type(ty),
        };
        Self { attrs, pattern, origin }
    }

    /// Returns the variable that takes the whole value, or `None` if the pattern only destructures it.
    pub fn variable(&self) -> Option<&Ident> {
        let mut pattern = &self.pattern.tree;
        while let Pat::Paren(inner) = pattern {
            pattern = &inner.pat;
        }
        match pattern {
            Pat::Ident(variable) => Some(&variable.ident),
            _ => None,
        }
    }

    /// Returns the type that the user wrote, or `None` for `pattern in strategy`.
    pub fn ty(&self) -> Option<&Type> {
        match &self.origin {
            Origin::Type(ty) => Some(&ty.tree),
            Origin::Strategy { ty, .. } => ty.as_ref().map(|ty| &ty.tree),
        }
    }

    /// Returns the name under which reports show the binding's value.
    pub fn name(&self) -> String {
        name_of(&self.pattern)
    }

    /// Returns the binding's name and its type or strategy as text, without any whitespace.
    ///
    /// A hash of this text names the saved cases and replay tokens of a doctest, so it must never change.
    pub fn text(&self) -> String {
        let origin = match &self.origin {
            Origin::Type(ty) => ty.source(),
            Origin::Strategy { strategy, .. } => strategy.source(),
        };
        format!("{}:{origin},", self.name()).split_whitespace().collect()
    }

    /// Returns true if the binding's strategy may read one of the `earlier` bindings.
    pub fn depends_on(&self, earlier: &[Self]) -> bool {
        let Origin::Strategy { strategy, .. } = &self.origin else { return false };
        let is_read = |word: &Ident| shadowing::reads(strategy.source(), word);
        earlier.iter().any(|binding| mentions(binding.pattern.source(), &is_read))
    }

    /// Describes the reference if the binding borrows its value, and returns `None` if it owns it.
    pub fn borrow(&self) -> Option<Borrow<'_>> {
        Borrow::of(self.ty()?)
    }

    /// Writes an expression that draws the binding's value. `earlier` are the bindings in scope, and
    /// `call` is an expression for the runtime's `Call`.
    fn draw(&self, krate: &TokenStream, earlier: &[Self], call: &dyn ToTokens) -> TokenStream {
        self.draw_with(krate, earlier, [quote!(bind), quote!(bind_any)], call)
    }

    /// Writes a call of the runtime's `from_strategy` or `from_type`, whichever suits the binding.
    fn draw_with(
        &self,
        krate: &TokenStream,
        earlier: &[Self],
        [from_strategy, from_type]: [TokenStream; 2],
        call: &dyn ToTokens,
    ) -> TokenStream {
        let name = self.name();
        match &self.origin {
            Origin::Type(ty) => {
                let owned = reference::owned_type(&ty.tree);
                private_call(
                    krate,
                    ty.tree.span(),
                    &quote!(#from_type::<#owned>),
                    &quote!(#name, #call),
                )
            }
            Origin::Strategy { strategy, .. } => {
                let span = strategy.start();
                let strategy = shadowing::strategy(strategy, earlier);
                let arguments = quote_spanned!(at(span)=> #name, &(#strategy), #call);
                private_call(krate, span, &from_strategy, &arguments)
            }
        }
    }

    /// Writes statements that [draw](Self::draw) the value and bind the pattern to it.
    pub fn bind(&self, krate: &TokenStream, earlier: &[Self], call: &dyn ToTokens) -> TokenStream {
        let (owner, value) = self.lend(krate, &self.draw(krate, earlier, call), 0);
        let declaration = self.declare(&value);
        quote!(#owner #declaration)
    }

    /// Like [`bind`](Self::bind) in a nested block, but evaluates `leave` if the strategy has no value.
    pub fn bind_or(
        &self,
        krate: &TokenStream,
        earlier: &[Self],
        leave: &TokenStream,
    ) -> TokenStream {
        let (owner, value) = self.lend(krate, &self.draw_or(krate, earlier, leave), 0);
        let declaration = self.declare(&value);
        quote!(#owner #declaration)
    }

    /// Like [`draw`](Self::draw), but evaluates `leave` if the strategy has no value.
    fn draw_or(&self, krate: &TokenStream, earlier: &[Self], leave: &TokenStream) -> TokenStream {
        let drawn =
            self.draw_with(krate, earlier, [quote!(try_bind), quote!(try_bind_any)], &quote!());
        let value = hidden("value");
        quote!(match #drawn {
            ::core::option::Option::Some(#value) => #value,
            ::core::option::Option::None => #leave,
        })
    }

    /// Writes statements that bind an argument of a `#[property]` or of an outermost block. `value_of` turns the
    /// expression that draws it into its whole value, after any statements that this needs, as [`lend`](Self::lend) does.
    ///
    /// A rejected case is unwound, since the destructor of an earlier argument may insist that it was used. Where
    /// panics abort, it returns from the closure of the case instead.
    pub fn bind_argument(
        &self,
        krate: &TokenStream,
        earlier: &[Self],
        call: &dyn ToTokens,
        value_of: impl Fn(&TokenStream) -> (TokenStream, TokenStream),
    ) -> TokenStream {
        let (owners, unwinding) = value_of(&self.draw(krate, earlier, call));
        let (_, returning) = value_of(&self.draw_or(krate, earlier, &quote!(return)));
        let unwinding = self.declare(&unwinding);
        let returning = self.declare(&returning);
        quote!(#owners #[cfg(panic = "unwind")] #unwinding #[cfg(not(panic = "unwind"))] #returning)
    }

    /// Adapts the owned `value` to a binding that may be a reference. Returns a statement that declares
    /// a variable to own the value, and an expression that stores the value there and borrows it. `slot`
    /// tells several such variables apart. For an owning binding, returns no statement and `value` itself.
    pub fn lend(
        &self,
        krate: &TokenStream,
        value: &TokenStream,
        slot: usize,
    ) -> (TokenStream, TokenStream) {
        let Some(Borrow { mutability, target }) = self.borrow() else {
            return (TokenStream::new(), value.clone());
        };
        let cfgs = attributes::cfgs(&self.attrs);
        let owner = hidden(&format!("owner_{slot}"));
        let mutability = mutability.map(|_| quote!(mut));
        let reference = if mutability.is_some() || matches!(target, Type::Reference(_)) {
            quote!(&#mutability #owner)
        } else {
            quote!(#krate::__private::Loan::of(&#owner).reference())
        };
        (quote!(#cfgs let #mutability #owner;), quote!({ #owner = #value; #reference }))
    }

    /// Writes a `let` statement that binds the pattern to `value`.
    pub fn declare(&self, value: &TokenStream) -> TokenStream {
        let attrs = &self.attrs;
        let pattern = self.pattern.to_single_pattern();
        let annotation = self.ty().map(|ty| quote!(: #ty));
        quote!(#(#attrs)* let #pattern #annotation = #value;)
    }
}

/// Removes `#[strategy(..)]` from `attrs` and returns its expression. Returns `None` if there is no
/// such attribute, or if it has a mistake, which goes to `errors`.
pub fn take_strategy(attrs: &mut Vec<Attribute>, errors: &mut Errors) -> Option<Written<Expr>> {
    let taken = attributes::take(attrs, "strategy");
    let (attr, extra) = taken.split_first()?;
    for second in extra {
        errors.add(
            second,
            "one value takes one `#[strategy]`; to pick among several, use `one_of![a, b]`",
        );
    }
    if !matches!(&attr.meta, Meta::List(list) if !list.tokens.is_empty()) {
        errors.add(attr, "expected a strategy in parentheses, as in `#[strategy(0..10)]`");
        return None;
    }
    let parse = |input: ParseStream| {
        let strategy = input.parse()?;
        input.parse::<Option<Token![,]>>()?;
        if !input.is_empty() {
            return Err(input.error(
                "expected one strategy; write a tuple as `#[strategy((a, b))]`, and alternatives as `one_of![a, b]`",
            ));
        }
        Ok(strategy)
    };
    errors.recover(attr.parse_args_with(parse))
}
