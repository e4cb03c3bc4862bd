//! The body of a step: it draws the arguments of a rule, shows them, and calls it.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::ast::{Argument, Method, Rule, cfgs_of};
use crate::binding::{Binding, Origin, owned};
use crate::syntax::span;
use crate::tokens::{at, call, hidden, unraw};

/// A `Work` of these statements.
pub fn work(krate: &TokenStream, is_async: bool, statements: &TokenStream) -> TokenStream {
    let block = quote!({ #statements ::core::result::Result::Ok(()) });
    match is_async {
        true => quote!(#krate::__private::Work::later(async move #block)),
        false => quote!(#krate::__private::Work::now(move || #block)),
    }
}

fn called(
    Method { name, is_async, output, .. }: &Method,
    kind: &str,
    arguments: &TokenStream,
) -> TokenStream {
    let (what, wait) = (format!("the {kind} `{}`", unraw(name)), is_async.then(|| quote!(.await)));
    quote_spanned!(*output=> #what, Self::#name(#arguments) #wait)
}

/// A call of the method, whose outcome is judged at its return type.
pub fn judged(method: &Method, kind: &str, arguments: &TokenStream) -> TokenStream {
    let (trace, called) = (hidden("_trace"), called(method, kind, arguments));
    quote_spanned!(method.output=> #trace.judge(#called))
}

/// What the arguments add to a step, in the order of time.
#[derive(Default)]
struct Parts {
    draws: TokenStream,
    shown: TokenStream,
    takings: TokenStream,
    passed: TokenStream,
    returns: TokenStream,
}

pub fn step(krate: &TokenStream, rule @ Rule { method, into, .. }: &Rule) -> TokenStream {
    let (trace, gift, receiver) = (hidden("_trace"), hidden("_gift"), &method.receiver);
    let mut parts = Parts::default();
    (0..rule.arguments.len()).for_each(|nth| parts.add(krate, rule, nth));
    let Parts { draws, shown, takings, passed, returns } = parts;
    let arguments = quote!(#receiver, #passed);
    let (naming, name, run) = match into {
        None => {
            (quote!(), quote!(::core::option::Option::None), judged(method, "rule", &arguments))
        }
        Some(field) => {
            let letter = unraw(field).chars().find(|it| it.is_alphabetic()).unwrap_or('v');
            let called = called(method, "rule", &arguments);
            let run =
                quote_spanned!(method.output=> #trace.give(#called, &mut #receiver.#field, #gift));
            (
                quote!(let #gift = #trace.gift(#letter)?;),
                quote!(::core::option::Option::Some(#gift)),
                run,
            )
        }
    };
    let run = match (rule.has_opening, method.is_async) {
        (false, _) => run,
        (true, false) => quote!(#trace.attempt(|| #run)),
        (true, true) => quote!(#trace.attempt_async(async { #run }).await),
    };
    work(
        krate,
        method.is_async,
        &quote!(#draws #naming #trace.call(#name, &[#shown]); #takings #run; #returns),
    )
}

impl Parts {
    fn add(&mut self, krate: &TokenStream, Rule { method, arguments, .. }: &Rule, nth: usize) {
        let Argument { binding, from } = &arguments[nth];
        let (cfgs, name, receiver) = (cfgs_of(&binding.attrs), binding.name(), &method.receiver);
        // Later strategies see an argument that has a name.
        let local = binding.variable().unwrap_or_else(|| hidden(&format!("argument_{nth}")));
        let Some(field) = from else {
            let ty = match &binding.origin {
                Origin::Type(ty) | Origin::Strategy(Some(ty), _) => quote!(#ty),
                Origin::Strategy(None, _) => quote!(_),
            };
            let value = draw(krate, binding);
            let (owner, value) = binding.lend(krate, &quote!(#value?), 0);
            self.draws.extend(quote!(#owner #cfgs let #local: #ty = #value;));
            self.shown.extend(quote!(#cfgs (#name, &#local),));
            return self.passed.extend(quote!(#cfgs #local,));
        };
        let handle_of = |nth| hidden(&format!("_handle_{nth}"));
        let taken = (0..nth).filter(|&it| arguments[it].from == *from).map(|it| {
            let (cfgs, handle) = (cfgs_of(&arguments[it].binding.attrs), handle_of(it));
            quote!(#cfgs #handle)
        });
        let (trace, handle, value) =
            (hidden("_trace"), handle_of(nth), hidden(&format!("_value_{nth}")));
        self.draws.extend(quote_spanned! {at(field.span())=>
            #cfgs let #handle = #trace.handle(#name, &#receiver.#field, &[#(#taken),*])?;
            #cfgs #[allow(unused_variables)] let #local = #receiver.#field.__get(#handle);
        });
        self.shown.extend(quote!(#cfgs (#name, &#handle),));
        let mutability = binding.loan().and_then(|it| it.mutability);
        self.takings
            .extend(quote!(#cfgs let #mutability #value = #receiver.#field.__take(#handle);));
        let loan = binding.loan().map(|_| quote!(&#mutability));
        self.passed.extend(quote_spanned!(at(field.span())=> #cfgs #loan #value,));
        self.returns.extend(loan.map(|_| quote!(#cfgs #receiver.#field.__put(#handle, #value);)));
    }
}

fn draw(krate: &TokenStream, argument: &Binding) -> TokenStream {
    let (name, trace) = (argument.name(), hidden("_trace"));
    match &argument.origin {
        Origin::Type(ty) => {
            let owned = owned(ty);
            call(krate, span(ty), &quote!(argument_any::<#owned>), &quote!(#trace, #name))
        }
        Origin::Strategy(ty, strategy) => {
            let arguments = quote_spanned!(at(span(strategy))=> #trace, #name, &(#strategy));
            let ty = ty.as_ref().filter(|_| argument.loan().is_none());
            call(krate, span(strategy), &quote!(argument::<#ty>), &arguments)
        }
    }
}
