//! Writes the code for one step of a state machine: it gets the arguments of a rule, records them for
//! the report, and calls the rule.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::ast::{Argument, Method, Rule};
use crate::binding::reference::owned_type;
use crate::binding::{Origin, shadowing};
use crate::tokens::{at, hidden, private_call};

/// Wraps `statements` in the runtime's `Work`, which is a future if `is_async` and a closure otherwise.
pub fn work(krate: &TokenStream, is_async: bool, statements: &TokenStream) -> TokenStream {
    let block = quote!({ #statements ::core::result::Result::Ok(()) });
    if is_async {
        quote!(#krate::__private::Work::later(async move #block))
    } else {
        quote!(#krate::__private::Work::now(move || #block))
    }
}

/// Writes a call of `method` that fails the test case if it returns `false` or an `Err`. `role` is
/// "rule" or "invariant", for the report.
pub fn checked_call(method: &Method, role: &str, arguments: &TokenStream) -> TokenStream {
    let trace = hidden("trace");
    let described_call = described_call(method, role, arguments);
    let announced = method.has_exits.then(|| quote!(.calling_method()));
    quote_spanned!(method.output_span=> #trace #announced.judge(#described_call))
}

/// Writes two arguments for the runtime: a description of `method` for the report, and a call of it.
fn described_call(method: &Method, role: &str, arguments: &TokenStream) -> TokenStream {
    let name = &method.name;
    let description = format!("the {role} `{}`", method.display_name());
    let wait = method.is_async.then(|| quote!(.await));
    quote_spanned!(method.output_span=> #description, Self::#name(#arguments) #wait)
}

/// Writes an expression for the `Work` that takes one step with `rule`.
pub fn step(krate: &TokenStream, rule: &Rule) -> TokenStream {
    let Rule { method, arguments, into, .. } = rule;
    let trace = hidden("trace");
    let receiver = &method.receiver;
    let mut code = ArgumentCode::default();
    for (index, argument) in arguments.iter().enumerate() {
        match &argument.from {
            Some(field) => code.add_from_bundle(rule, index, field),
            None => code.add_drawn(krate, rule, index),
        }
    }
    let ArgumentCode { mut draws, shown, takes, passed, returns } = code;
    let arguments = quote!(#receiver, #passed);
    let (result_name, call) = match into {
        None => (quote!(::core::option::Option::None), checked_call(method, "rule", &arguments)),
        Some(field) => {
            // The report names the values of a bundle by its first letter, as in `t1 = begin()`.
            let letter =
                field.unraw().to_string().chars().find(|c| c.is_alphabetic()).unwrap_or('v');
            let handle = hidden("result_handle");
            draws.extend(quote!(let #handle = #trace.gift(#letter)?;));
            let described_call = described_call(method, "rule", &arguments);
            let call = quote_spanned!(method.output_span=> #trace.give(#described_call, &mut #receiver.#field, #handle));
            (quote!(::core::option::Option::Some(#handle)), call)
        }
    };
    let call = match (rule.begins_with_assumption, method.is_async) {
        (false, _) => call,
        (true, false) => quote!(#trace.attempt(|| #call)),
        (true, true) => quote!(#trace.attempt_async(async { #call }).await),
    };
    let statements = quote!(#draws #trace.call(#result_name, &[#shown]); #takes #call; #returns);
    work(krate, method.is_async, &statements)
}

/// The pieces of code that the arguments of a rule add to its step, in the order in which they run.
#[derive(Default)]
struct ArgumentCode {
    /// Statements that draw each value, or choose it from its bundle.
    draws: TokenStream,
    /// The `(name, value)` pairs that the report shows.
    shown: TokenStream,
    /// Statements that take the chosen values out of their bundles.
    takes: TokenStream,
    /// The arguments in the call of the rule.
    passed: TokenStream,
    /// Statements that put borrowed values back into their bundles.
    returns: TokenStream,
}

impl ArgumentCode {
    /// Adds the argument of `rule` at `index`, whose value is drawn from a strategy.
    fn add_drawn(&mut self, krate: &TokenStream, rule: &Rule, index: usize) {
        let argument = &rule.arguments[index];
        let binding = &argument.binding;
        let cfgs = argument.cfgs();
        let name = binding.name();
        let local = local(argument, index);
        let ty = binding.ty();
        let value = draw(krate, rule, index);
        let (owner, value) = binding.lend(krate, &quote!(#value?), 0);
        self.draws.extend(quote!(#owner #cfgs let #local: #ty = #value;));
        self.shown.extend(quote!(#cfgs (#name, &#local),));
        self.passed.extend(quote!(#cfgs #local,));
    }

    /// Adds the argument of `rule` at `index`, whose value comes from the bundle in `field`.
    fn add_from_bundle(&mut self, rule: &Rule, index: usize, field: &Ident) {
        let argument = &rule.arguments[index];
        let receiver = &rule.method.receiver;
        let cfgs = argument.cfgs();
        let name = argument.binding.name();
        let local = local(argument, index);
        let handle_at = |index| hidden(&format!("handle_{index}"));
        // Two arguments never get the same value, so the handles of earlier ones are excluded.
        let earlier = rule.arguments[..index].iter().enumerate();
        let excluded =
            earlier.filter(|(_, other)| other.from == argument.from).map(|(index, other)| {
                let cfgs = other.cfgs();
                let handle = handle_at(index);
                quote!(#cfgs #handle)
            });
        let trace = hidden("trace");
        let handle = handle_at(index);
        let value = hidden(&format!("value_{index}"));
        // The variable is there for later strategies. `let _` counts as a use if there is none.
        self.draws.extend(quote_spanned! {at(field.span())=>
            #cfgs let #handle = #trace.handle(#name, &#receiver.#field, &[#(#excluded),*])?;
            #cfgs let #local = #receiver.#field.__get(#handle);
            #cfgs let _ = #local;
        });
        self.shown.extend(quote!(#cfgs (#name, &#handle),));
        let borrow = argument.binding.borrow();
        let mutability = borrow.as_ref().and_then(|borrow| borrow.mutability);
        self.takes.extend(quote!(#cfgs let #mutability #value = #receiver.#field.__take(#handle);));
        let reference = borrow.as_ref().map(|_| quote!(&#mutability));
        self.passed.extend(quote_spanned!(at(field.span())=> #cfgs #reference #value,));
        if borrow.is_some() {
            self.returns.extend(quote!(#cfgs #receiver.#field.__put(#handle, #value);));
        }
    }
}

/// Names the variable that holds an argument during the step. An argument that is a plain variable
/// keeps its name, so that the strategies of later arguments see it.
fn local(argument: &Argument, index: usize) -> Ident {
    argument.binding.variable().cloned().unwrap_or_else(|| hidden(&format!("argument_{index}")))
}

/// Writes an expression that draws the argument of `rule` at `index`, as a `Result`.
fn draw(krate: &TokenStream, rule: &Rule, index: usize) -> TokenStream {
    let binding = &rule.arguments[index].binding;
    let name = binding.name();
    let trace = hidden("trace");
    match &binding.origin {
        Origin::Type(ty) => {
            let owned = owned_type(&ty.tree);
            private_call(
                krate,
                ty.tree.span(),
                &quote!(argument_any::<#owned>),
                &quote!(#trace, #name),
            )
        }
        Origin::Strategy { strategy, .. } => {
            let span = strategy.start();
            let earlier = rule.arguments[..index].iter().map(|argument| &argument.binding);
            let strategy = shadowing::strategy(strategy, earlier);
            let arguments = quote_spanned!(at(span)=> #trace, #name, &(#strategy));
            // The strategy of a reference may give the reference or an owned value.
            let ty = binding.ty().filter(|_| binding.borrow().is_none());
            private_call(krate, span, &quote!(argument::<#ty>), &arguments)
        }
    }
}
