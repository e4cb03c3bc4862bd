//! Lets a strategy call a function that has the same name as an earlier binding.
//!
//! A strategy sees the bindings before it, so in `#[strategy(order())] order: Order` followed by
//! `#[strategy(order())] other: Order`, the variable would hide the function. Such a call is given a
//! span that sees items but not the user's variables. A binding may itself hold a function, though, and
//! a macro cannot see types, so the syntax has to decide which of the two is meant.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Expr, Type};

use super::{Binding, Origin};
use crate::syntax::fragments::{Context, edit, edit_group};
use crate::syntax::written::Written;
use crate::tokens::{is_group, is_punct, mentions, starts_with_operator};

/// A call `name(..)` in a strategy or in the value of an `#[example]`.
struct Call<'a> {
    name: &'a Ident,
    has_arguments: bool,
    /// True if the whole expression begins with this call.
    is_first: bool,
}

/// Prints `strategy` so that the `earlier` bindings do not hide the functions that it calls.
pub fn strategy<'a>(
    strategy: &Written<Expr>,
    earlier: impl IntoIterator<Item = &'a Binding>,
) -> TokenStream {
    let earlier = Vec::from_iter(earlier);
    bypass_variables(strategy.to_token_stream(), &|call| {
        means_function(call.name, call.is_first || !call.has_arguments, &earlier)
    })
}

/// Prints the `value` in an `#[example]` so that the `earlier` bindings do not hide the functions that it calls.
pub fn example(value: TokenStream, earlier: &[Binding]) -> TokenStream {
    let earlier = Vec::from_iter(earlier);
    bypass_variables(value, &|call| means_function(call.name, !call.has_arguments, &earlier))
}

/// Prints the `strategy` of a derived field so that the earlier fields `in_scope` do not hide the functions
/// that it calls. Each field comes with its type.
pub fn field_strategy(strategy: &Written<Expr>, in_scope: &[(&Ident, &Type)]) -> TokenStream {
    bypass_variables(strategy.to_token_stream(), &|call| {
        (call.is_first || !call.has_arguments)
            && in_scope.iter().any(|(name, ty)| *name == call.name && !looks_callable(ty))
    })
}

/// Returns true if `ty` names a function pointer or a closure trait.
fn looks_callable(ty: &Type) -> bool {
    mentions(ty.to_token_stream(), &|word| {
        ["fn", "Fn", "FnMut", "FnOnce"].iter().any(|name| word == name)
    })
}

/// Returns true if one of the `earlier` bindings is called `name`, but a call of `name` means a function.
/// `is_constructor_like` says that the call looks as if it builds a strategy or a value.
fn means_function(name: &Ident, is_constructor_like: bool, earlier: &[&Binding]) -> bool {
    let Some(binding) = earlier.iter().rfind(|binding| binding.variable() == Some(name)) else {
        return false;
    };
    if binding.ty().is_some_and(looks_callable) {
        return false;
    }
    // No callable type has a default strategy.
    let Origin::Strategy { ty, strategy } = &binding.origin else { return true };
    let function_exists = calls(strategy.source(), name);
    match ty {
        Some(_) => function_exists || is_constructor_like,
        None => function_exists && is_constructor_like,
    }
}

/// Makes each call in `code` that `is_function` accepts resolve to an item, whatever variables are in scope.
fn bypass_variables(code: TokenStream, is_function: &dyn Fn(&Call) -> bool) -> TokenStream {
    respan_calls(code.clone(), Context::Other, true, is_function).unwrap_or(code)
}

/// Returns `None` if `is_function` accepts no call in `code`.
fn respan_calls(
    code: TokenStream,
    context: Context,
    is_at_start: bool,
    is_function: &dyn Fn(&Call) -> bool,
) -> Option<TokenStream> {
    edit(code, context, |tokens, index| {
        let is_first = is_at_start && index == 0;
        let Some(call) = call_at(tokens, index, is_first) else {
            let is_first = is_first && is_group(&tokens[index], Delimiter::None);
            return edit_group(tokens, index, |inner, context| {
                respan_calls(inner, context, is_first, is_function)
            });
        };
        let mut name = call.name.clone();
        name.set_span(Span::mixed_site().located_at(name.span()));
        is_function(&call).then(|| name.into())
    })
}

/// Returns the call whose name is `tokens[index]`, or `None` if there is none. Calls of methods and of
/// longer paths do not count, as no variable can hide those.
fn call_at(tokens: &[TokenTree], index: usize, is_first: bool) -> Option<Call<'_>> {
    let [TokenTree::Ident(name), after @ ..] = &tokens[index..] else { return None };
    let last_two = &tokens[index.saturating_sub(2)..index];
    let is_method = last_two.last().is_some_and(|dot| is_punct(dot, '.'))
        && !starts_with_operator(last_two, '.', '.');
    if is_method || starts_with_operator(last_two, ':', ':') {
        return None;
    }
    match after.first()? {
        TokenTree::Group(arguments) if arguments.delimiter() == Delimiter::Parenthesis => {
            Some(Call { name, has_arguments: !arguments.stream().is_empty(), is_first })
        }
        _ => None,
    }
}

/// Returns true if `code` calls something by the bare name `name`.
fn calls(code: TokenStream, name: &Ident) -> bool {
    respan_calls(code, Context::Other, true, &|call| call.name == name).is_some()
}

/// Returns true if `code` may use `name` as a variable, if only in a format string. A call does not count.
pub fn reads(code: TokenStream, name: &Ident) -> bool {
    let tokens = Vec::from_iter(code);
    tokens.iter().enumerate().any(|(index, token)| match token {
        TokenTree::Ident(ident) => {
            ident == name
                && !tokens.get(index + 1).is_some_and(|next| is_group(next, Delimiter::Parenthesis))
        }
        TokenTree::Group(group) => reads(group.stream(), name),
        TokenTree::Literal(literal) => literal.to_string().contains(&format!("{{{name}")),
        TokenTree::Punct(_) => false,
    })
}
