//! Writes the test that a `#[property]` becomes: a function without arguments that hands the runtime
//! a closure, which draws the arguments and runs the body once.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{
    Expr, GenericArgument, PathArguments, ReturnType, Type, Visibility, parse_quote_spanned,
};

use super::ast::Property;
use super::samples::Samples;
use crate::binding::shadowing;
use crate::body::Body;
use crate::syntax::function::Function;
use crate::syntax::lifetimes;
use crate::syntax::written::Written;
use crate::tokens::{at, hidden, located};

/// Writes the function that runs `property`.
pub fn expand(property: &Property) -> TokenStream {
    let function = &property.function;
    let statement = run(property);
    let generated = at(function.name.span());
    if function.first_type_or_const_parameter().is_some() {
        // A generic function cannot be a test, so tests must call it. rustc warns of an unused function
        // only if it has the user's spans. Outside test builds, its callers are rightly absent.
        let in_tests = define(function, function.fn_token.span, function.body.span(), &statement);
        let elsewhere = define(function, generated, generated, &statement);
        return quote!(#[cfg(test)] #in_tests #[cfg(not(test))] #elsewhere);
    }
    let test = match function.vis {
        _ if function.attribute("test").is_some() => TokenStream::new(),
        // A fuzz target calls a `pub` property, in a build that is not a test.
        Visibility::Public(_) => quote!(#[cfg_attr(test, ::core::prelude::v1::test)]),
        _ => quote!(#[::core::prelude::v1::test]),
    };
    let definition = define(function, generated, generated, &statement);
    quote!(#test #definition)
}

/// Writes `function` without its arguments and return type, and with `statement` as its body.
fn define(
    function: &Function,
    header_span: Span,
    body_span: Span,
    statement: &TokenStream,
) -> TokenStream {
    let Function { attrs, vis, name, generics, .. } = function;
    let where_clause = &generics.where_clause;
    let block = quote_spanned!(body_span=> { #statement });
    quote_spanned!(header_span=> #(#attrs)* #vis fn #name #generics () #where_clause #block)
}

/// Writes the statement that builds the runtime's `Property` and runs it.
fn run(property: &Property) -> TokenStream {
    let Property { options, function, arguments, examples, samples } = property;
    let krate = &options.krate;
    let tokens = match (&options.executor, &function.body) {
        (Some(executor), block) => {
            quote_spanned!(at(executor.start())=> { (#executor)(async #block) })
        }
        (None, block) => block.to_token_stream(),
    };
    let mut output = function.output.clone();
    if let ReturnType::Type(_, ty) = &mut output {
        infer_impl_traits(ty);
    }
    let body = Body { output: output.into_token_stream(), tokens, span: function.output_span() };
    let expectation = match function.attribute("should_panic") {
        Some(_) => quote!(Panic),
        None if options.should_fail => quote!(Counterexample),
        None => quote!(Pass),
    };
    let call = hidden("call");
    let bindings = (0..arguments.len()).map(|index| bind(property, index));
    let run = body.run(krate, &call);
    let span = at(function.name.span());
    let case = lifetimes::erase(quote_spanned!(span=> { #(#bindings)* #run }), &function.generics);
    let site = body.site(krate, arguments);
    let fields = options.fields();
    let samples = samples.iter().map(|Samples { argument, path }| quote!((#argument, #path)));
    let example_count = examples.len();
    let krate = located(krate, function.name.span());
    quote_spanned! {span=>
        #krate::__private::Property {
            #fields
            expectation: #krate::__private::Expectation::#expectation,
            examples: #example_count,
            samples: &[#(#samples),*],
            is_function: true,
            ..#krate::__private::Property::new(#site)
        }
        .run(&mut |#call| #case);
    }
}

/// Replaces each `impl Trait` in the return type `ty` with `_`, since the body becomes a closure,
/// whose return type cannot have one.
fn infer_impl_traits(ty: &mut Type) {
    match ty {
        Type::ImplTrait(_) => *ty = parse_quote_spanned!(at(ty.span())=> _),
        Type::Array(array) => infer_impl_traits(&mut array.elem),
        Type::Group(group) => infer_impl_traits(&mut group.elem),
        Type::Paren(paren) => infer_impl_traits(&mut paren.elem),
        Type::Ptr(pointer) => infer_impl_traits(&mut pointer.elem),
        Type::Reference(reference) => infer_impl_traits(&mut reference.elem),
        Type::Slice(slice) => infer_impl_traits(&mut slice.elem),
        Type::Tuple(tuple) => tuple.elems.iter_mut().for_each(infer_impl_traits),
        Type::Path(path) => {
            for segment in &mut path.path.segments {
                let PathArguments::AngleBracketed(generics) = &mut segment.arguments else {
                    continue;
                };
                for argument in &mut generics.args {
                    if let GenericArgument::Type(argument) = argument {
                        infer_impl_traits(argument);
                    }
                }
            }
        }
        _ => {}
    }
}

/// Writes statements that bind the argument at `index`: to the value that the running example gives
/// it, or else to a drawn one.
fn bind(property: &Property, index: usize) -> TokenStream {
    let Property { options, arguments, .. } = property;
    arguments[index].bind_argument(&options.krate, &arguments[..index], &hidden("call"), |drawn| {
        example_or(property, index, &sample_or(property, index, drawn))
    })
}

/// Writes the value of the argument at `index`, which is `drawn` unless the running example gives one. Returns it after
/// the statements that declare its owners, if the argument is a reference.
fn example_or(
    property: &Property,
    index: usize,
    drawn: &TokenStream,
) -> (TokenStream, TokenStream) {
    let krate = &property.options.krate;
    let argument = &property.arguments[index];
    let earlier = &property.arguments[..index];
    let call = hidden("call");
    let name = argument.name();
    let (mut owners, drawn) = argument.lend(krate, drawn, 0);
    let mut arms = TokenStream::new();
    for (number, example) in property.examples.iter().enumerate() {
        let Some(value) = &example.values[index] else { continue };
        let value =
            if argument.borrow().is_some() { referent(value) } else { value.to_token_stream() };
        let value = shadowing::example(value, earlier);
        let (owner, value) =
            argument.lend(krate, &quote!(#krate::__private::given(#name, #value)), number + 1);
        owners.extend(owner);
        arms.extend(quote!(::core::option::Option::Some(#number) => #value,));
    }
    let value =
        if arms.is_empty() { drawn } else { quote!(match #call.example { #arms _ => #drawn }) };
    (owners, value)
}

/// Writes an expression that is `drawn` for the argument at `index`, unless the running case has a sample that the
/// argument is to take as it is.
fn sample_or(property: &Property, index: usize, drawn: &TokenStream) -> TokenStream {
    let krate = &property.options.krate;
    let argument = &property.arguments[index];
    let earlier = &property.arguments[..index];
    let call = hidden("call");
    let name = argument.name();
    if property.samples.iter().all(|samples| samples.argument != name) {
        return drawn.clone();
    }
    let ty = hidden("ty");
    let sample = if argument.depends_on(earlier) {
        quote!(#krate::__private::dependent_sample(#call))
    } else {
        quote!(#ty.sample(#call))
    };
    // The draw comes first, so that the compiler knows the type when it looks up `sample`.
    quote!({
        let #ty = #krate::__private::ArgumentType::UNKNOWN;
        match #call.has_sample_for(#name) {
            false => #ty.of(#drawn),
            true => #sample,
        }
    })
}

/// Returns `x` for an example's value `&x` or `&mut x`, and any other value unchanged. A temporary `x`
/// would not outlive its `match` arm, so it is stored in a variable and lent like a drawn value.
fn referent(value: &Written<Expr>) -> TokenStream {
    let Expr::Reference(reference) = &value.tree else { return value.to_token_stream() };
    match &*reference.expr {
        // The parentheses of `&(a + b)` are needless without the `&`, and rustc would warn of them.
        Expr::Paren(inner) => inner.expr.to_token_stream(),
        other => other.to_token_stream(),
    }
}
