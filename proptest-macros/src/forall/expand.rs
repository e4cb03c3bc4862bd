//! Writes the code for a `forall!` block.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};

use super::ast::Block;
use crate::binding::Binding;
use crate::body::awaiting::{Asyncness, awaits};
use crate::body::exits;
use crate::body::nesting::Nesting;
use crate::tokens::{at, hidden, located};

/// Writes an expression that runs `block`.
///
/// A block that is nested or awaits draws its values in place, once, for the running test case. Any
/// other block becomes a closure for the runtime, which calls it once if a case is running, and
/// otherwise runs it as a whole property.
pub fn expand(block: &Block) -> TokenStream {
    let Block { krate, may_return, nesting, asyncness, bindings, body } = block;
    let draws = |call: &dyn ToTokens| -> TokenStream {
        let indexed = bindings.iter().enumerate();
        let bind = |(index, binding): (usize, &Binding)| {
            if *may_return {
                binding.bind_or(krate, &bindings[..index], &exits::leave(krate))
            } else {
                binding.bind(krate, &bindings[..index], call)
            }
        };
        indexed.map(bind).collect()
    };
    let is_async = match asyncness {
        Asyncness::Async => true,
        Asyncness::Sync => false,
        Asyncness::Inferred => awaits(body.tokens.clone(), *nesting, bindings),
    };
    let inline = quote!(#krate::__private::Call::INLINE);
    if is_async {
        let draws = draws(&inline);
        let run = body.run_async(krate, *may_return);
        return quote!({ #krate::__private::enter_async(); #draws #run });
    }
    if *nesting != Nesting::Outermost {
        let draws = draws(&inline);
        let run = if *may_return { body.run_or_return(krate) } else { body.run(krate, &inline) };
        return quote!({ #draws #run });
    }
    let call = hidden("call");
    let site = body.site(krate, bindings);
    let bind = |(index, binding): (usize, &Binding)| {
        binding
            .bind_argument(krate, &bindings[..index], &call, |drawn| binding.lend(krate, drawn, 0))
    };
    let draws: TokenStream = bindings.iter().enumerate().map(bind).collect();
    let run = body.run(krate, &call);
    let case = quote!({ #draws #run });
    let krate = located(krate, body.span);
    quote_spanned!(at(body.span)=> #krate::__private::Property::block(|| #site, &mut |#call| #case))
}
