//! The test that a `#[property]` becomes.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ReturnType, Visibility};

use super::ast::{Function, Property};
use crate::binding::Binding;
use crate::case::Body;
use crate::tokens::{at, hidden, located};

pub fn expand(property: &Property) -> TokenStream {
    let Property { options, function, arguments, examples } = property;
    let Function { attrs, vis, sig, body } = function;
    let (krate, fields) = (&options.krate, options.fields());
    let tokens = match &options.executor {
        Some(executor) => quote_spanned!(at(executor.span())=> { (#executor)(async #body) }),
        None => body.to_token_stream(),
    };
    let body = Body {
        output: sig.output.to_token_stream(),
        tokens,
        span: match &sig.output {
            ReturnType::Type(_, ty) => ty.span(),
            ReturnType::Default => sig.ident.span(),
        },
    };
    let test =
        (!function.is_generic() && function.attribute("test").is_none()).then(|| match vis {
            Visibility::Public(_) => quote!(#[cfg_attr(test, ::core::prelude::v1::test)]),
            _ => quote!(#[::core::prelude::v1::test]),
        });
    let expectation = match function.attribute("should_panic") {
        Some(_) => quote!(Panic),
        None if options.should_fail => quote!(Counterexample),
        None => quote!(Pass),
    };
    let (call, examples) = (hidden("call"), examples.len());
    let (site, run) = (body.site(krate, arguments), body.run(krate, &call));
    let bindings =
        arguments.iter().enumerate().map(|(index, argument)| bind(property, index, argument));
    let (name, generics, where_clause) = (&sig.ident, &sig.generics, &sig.generics.where_clause);
    let krate = located(krate, name.span());
    quote_spanned! {at(name.span())=>
        #test
        #(#attrs)*
        #vis fn #name #generics () #where_clause {
            #krate::__private::Property {
                #fields
                expectation: #krate::__private::Expectation::#expectation,
                examples: #examples,
                is_function: true,
                ..#krate::__private::Property::new(#site)
            }
            .run(&mut |#call| { #(#bindings)* #run });
        }
    }
}

/// Binds the argument to the value that the running example gives it, or else draws one.
fn bind(property: &Property, index: usize, argument: &Binding) -> TokenStream {
    let (krate, name, call) = (&property.options.krate, argument.name(), hidden("call"));
    if property.examples.iter().all(|example| example.0[index].is_none()) {
        return argument.bind(krate, &call);
    }
    let (mut owners, draw) = argument.lend(krate, &argument.draw(krate, &call), 0);
    let mut arms = TokenStream::new();
    for (nth, example) in property.examples.iter().enumerate() {
        let given = |value: &Expr| quote!(#krate::__private::given(#name, #value));
        let (owner, value) = match &example.0[index] {
            None => continue,
            // What it refers to may be a temporary, which would not outlive the arm.
            Some(Expr::Reference(it)) if argument.loan().is_some() => {
                argument.lend(krate, &given(without_parentheses(&it.expr)), nth + 1)
            }
            Some(value) => argument.lend(krate, &given(value), nth + 1),
        };
        owners.extend(owner);
        arms.extend(quote!(::core::option::Option::Some(#nth) => #value,));
    }
    let declaration = argument.declare(&quote!(match #call.example { #arms _ => #draw }));
    quote!(#owners #declaration)
}

/// Those of `&(a + b)` would be needless without the `&`, and rustc would warn of them.
fn without_parentheses(value: &Expr) -> &Expr {
    if let Expr::Paren(inner) = value { &inner.expr } else { value }
}
