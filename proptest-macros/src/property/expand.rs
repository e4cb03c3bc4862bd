//! The test that a `#[property]` becomes.

use proc_macro2::{Delimiter, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::ast::Property;
use crate::binding::Binding;
use crate::case::Body;
use crate::syntax::{Function, Input, span};
use crate::tokens::{at, hidden, located};

pub fn expand(property: &Property) -> TokenStream {
    let Property { options, function, arguments, examples } = property;
    let Function { attrs, vis, name, generics, output, body, .. } = function;
    let (krate, fields) = (&options.krate, options.fields());
    let tokens = match &options.executor {
        Some(executor) => quote_spanned!(at(span(executor))=> { (#executor)(async #body) }),
        None => body.to_token_stream(),
    };
    let body = Body { output: output.clone(), tokens, span: function.output_span() };
    // A generic function cannot be a test. It is a helper that tests call.
    let is_test = generics.first_generic().is_none() && function.attribute("test").is_none();
    let mut visibility = Input::new(vis);
    let test = is_test.then(|| match visibility.eat("pub") && visibility.is_empty() {
        true => quote!(#[cfg_attr(test, ::core::prelude::v1::test)]),
        false => quote!(#[::core::prelude::v1::test]),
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
    let [generics, _, where_clause] = generics.split();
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
        let Some(value) = &example.0[index] else { continue };
        // What a reference refers to may be a temporary, which would not outlive the arm.
        let value = argument.loan().and_then(|_| referent(value)).unwrap_or_else(|| value.clone());
        let (owner, value) =
            argument.lend(krate, &quote!(#krate::__private::given(#name, #value)), nth + 1);
        owners.extend(owner);
        arms.extend(quote!(::core::option::Option::Some(#nth) => #value,));
    }
    let declaration = argument.declare(&quote!(match #call.example { #arms _ => #draw }));
    quote!(#owners #declaration)
}

/// What follows the `&` of a `value` that is only a reference.
fn referent(value: &TokenStream) -> Option<TokenStream> {
    let mut input = Input::new(value);
    if input.text() != "&" {
        return None;
    }
    input.eat("&");
    input.eat("mut");
    let (mut inner, whole) = (input.clone(), input.rest());
    input.operand();
    // Those of `&(a + b)` would be needless without the `&`, and rustc would warn of them.
    let parentheses = inner.group(Delimiter::Parenthesis).filter(|_| inner.is_empty());
    let bare = parentheses.and_then(|it| {
        let mut inside = Input::inside(&it);
        Some(inside.expression()).filter(|it| inside.is_empty() && !it.is_empty())
    });
    input.is_empty().then(|| bare.unwrap_or(whole))
}
