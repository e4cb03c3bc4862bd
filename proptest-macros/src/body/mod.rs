//! The body of a `#[property]` or a `forall!` block: the code that runs for each test case.
//!
//! A body stays tokens. The submodules scan it for what the runtime needs to know before it runs.

pub mod awaiting;
mod covers;
pub mod exits;
mod literals;
pub mod nesting;
mod scope;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use crate::binding::Binding;
use crate::tokens::{at, located, mentions};
use nesting::{Nesting, mark_nested};

/// The code under test, with the return type that it declares.
pub struct Body {
    /// The `->` and the type, or nothing.
    pub output: TokenStream,
    /// An expression; a block if there is a return type.
    pub tokens: TokenStream,
    /// Where a `false` or an `Err` is reported.
    pub span: Span,
}

impl Body {
    /// Writes a statement that runs the body and checks its outcome. `call` is an expression for the
    /// runtime's `Call`. The body becomes a closure, so that `return` and `?` end only this body.
    pub fn run(&self, krate: &TokenStream, call: &dyn ToTokens) -> TokenStream {
        // A future that held the `Call` would not be `Send`.
        let is_async = mentions(self.tokens.clone(), &|word| word == "async");
        let held_call = (!is_async).then(|| call.to_token_stream());
        let (import, tokens) = self.rewritten(krate, Nesting::InSync, held_call.as_ref());
        let krate = located(krate, self.span);
        let output = &self.output;
        quote_spanned!(self.span=> #import #krate::__private::Call::body(#call, || #output #tokens);)
    }

    /// Like [`run`](Self::run), for a nested block that returns from the body around it if the case ends.
    pub fn run_or_return(&self, krate: &TokenStream) -> TokenStream {
        let (import, tokens) = self.rewritten(krate, Nesting::InSync, None);
        let leave = exits::leave(krate);
        let krate = located(krate, self.span);
        let has_ended = quote_spanned!(self.span=> #krate::__private::nested_body(|| #tokens));
        quote!(#import if #has_ended { #leave; })
    }

    /// Returns the body as it is to be compiled, after a `use` that it needs, if any.
    fn rewritten(
        &self,
        krate: &TokenStream,
        nesting: Nesting,
        call: Option<&TokenStream>,
    ) -> (Option<TokenStream>, TokenStream) {
        let tokens = covers::note_calls(krate, mark_nested(self.tokens.clone(), nesting));
        match exits::rewrite(krate, &quote!(#krate::__private::Exit::BODY), call, tokens.clone()) {
            Some(rewritten) => (Some(exits::import(krate)), rewritten),
            None => (None, tokens),
        }
    }

    /// Writes statements that await the body as an `async` block, and check its outcome. If the case
    /// ends, they return from the body around them if `may_return`, and otherwise unwind.
    pub fn run_async(&self, krate: &TokenStream, may_return: bool) -> TokenStream {
        let (import, tokens) = self.rewritten(krate, Nesting::InAsync, None);
        let leave = exits::leave(krate);
        let krate = located(krate, self.span);
        let outcome = quote_spanned!(at(self.span)=> async { #tokens }.await);
        let judge = if may_return {
            let has_ended = quote_spanned!(self.span=> #krate::__private::judge_nested(#outcome));
            quote!(if #has_ended { #leave; })
        } else {
            quote_spanned!(self.span=> #krate::__private::judge(#outcome);)
        };
        quote_spanned!(self.span=> #import #krate::__private::enter(); #judge)
    }

    /// Writes an expression for the runtime's `Site`, which tells where the property is and what its
    /// source code contains.
    pub fn site(&self, krate: &TokenStream, bindings: &[Binding]) -> TokenStream {
        let literals = literals::expand(krate, self.tokens.clone());
        let covers = covers::expand(krate, self.tokens.clone());
        // The type name of an inner function contains the path of the function around it.
        let item = quote_spanned!(at(self.span)=> {
            fn site() {}
            ::core::any::type_name_of_val(&site)
        });
        let bindings: String = bindings.iter().map(Binding::text).collect();
        let is_async = mentions(self.tokens.clone(), &|word| word == "async");
        quote!(#krate::__private::Site {
            item: #item,
            closure: ::core::any::type_name_of_val(&|| ()),
            is_test: ::core::cfg!(test),
            is_async: #is_async,
            package: (::core::option_env!("CARGO_PKG_NAME"), ::core::option_env!("CARGO_MANIFEST_DIR")),
            is_binary: ::core::option_env!("CARGO_BIN_NAME").is_some(),
            bindings: #bindings,
            literals: const { #literals },
            covers: const { #covers },
            file: ::core::file!(),
        })
    }
}
