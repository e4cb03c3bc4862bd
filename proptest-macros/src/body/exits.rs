//! Wraps each expression that can return from a body in calls of the library's `Exit`. Properties,
//! `forall!` blocks and the methods of state machines are all rewritten here.
//!
//! - `assume!`, `draw(..)` and a nested `forall!` get a `return` beside them. A rejected case then
//!   leaves without unwinding, which would poison the locks that the body holds.
//! - `?`, `return` and macros such as `bail!` record their place, where the failure is then reported.
//!
//! A macro cannot tell whose `assume!` or `draw` a name means, so each call is kept as it is written.
//! Code that is [not part of the body itself](super::scope) is left alone.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::parse::{Parse, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, Token};

use super::scope::{ends_operand, separate_length};
use crate::syntax::fragments::{self, Context, edit_group, protect_all};
use crate::syntax::written::parse_prefix;
use crate::tokens::{
    at, current_statement, hidden, is_group, is_punct, is_word, is_written, macro_name, mentions,
    starts_with_operator, with_stream,
};

/// Rewrites the exits of `body`. `exit` is an expression for the runtime's `Exit`. Returns `None` if
/// the body has no exit to rewrite. The result needs [`import`] in scope.
///
/// `call` is the runtime's `Call`, if the body may hold that. It spares `assume!` a thread-local lookup.
pub fn rewrite(
    krate: &TokenStream,
    exit: &TokenStream,
    call: Option<&TokenStream>,
    body: TokenStream,
) -> Option<TokenStream> {
    Rewriter { krate, exit, marker: call.unwrap_or(exit) }.stream(body, Context::Other)
}

/// Writes the `use` that a rewritten body needs.
pub fn import(krate: &TokenStream) -> TokenStream {
    quote!(use #krate::__private::Fallible as _;)
}

/// Writes the expression that leaves a body whose case has already been rejected or has failed.
pub fn leave(krate: &TokenStream) -> TokenStream {
    quote!(return #krate::__private::stand_in().0)
}

struct Rewriter<'a> {
    krate: &'a TokenStream,
    exit: &'a TokenStream,
    /// The `Call` or the `Exit` through which macro calls are marked.
    marker: &'a TokenStream,
}

/// The code that takes the place of the next `length` tokens.
struct Replacement {
    length: usize,
    code: TokenStream,
}

impl Rewriter<'_> {
    /// Returns `None` if `stream` has no exit.
    fn stream(&self, stream: TokenStream, context: Context) -> Option<TokenStream> {
        let tokens = Vec::from_iter(stream);
        let mut output = Vec::new();
        let mut is_changed = false;
        let mut index = 0;
        while index < tokens.len() {
            let (before, rest) = tokens.split_at(index);
            if let Some(length) = separate_length(before, rest) {
                output.extend_from_slice(&rest[..length]);
                index += length;
            } else if let Some(Replacement { length, code }) = self.replace(&tokens, index, context)
            {
                output.extend(code);
                index += length;
                is_changed = true;
            } else {
                output.push(rest[0].clone());
                index += 1;
            }
        }
        is_changed.then(|| fragments::collect(&output, context))
    }

    /// Rewrites `tokens`, which are a part of a larger stream.
    fn part(&self, tokens: &[TokenTree]) -> TokenStream {
        let part = fragments::collect(tokens, Context::Other);
        self.stream(part.clone(), Context::Other).unwrap_or(part)
    }

    /// Returns `None` unless an exit, or a group that has one, begins at `tokens[index]`.
    fn replace(&self, tokens: &[TokenTree], index: usize, context: Context) -> Option<Replacement> {
        let (before, rest) = tokens.split_at(index);
        let exit = self.exit;
        match &rest[0] {
            TokenTree::Group(_) => {
                // The name of a macro may be a `macro_rules!` fragment.
                let is_call = matches!(before, [.., name, bang] if is_group(name, Delimiter::None) && is_punct(bang, '!'));
                let group = edit_group(tokens, index, |inner, context| {
                    if is_call || context == Context::MacroArguments {
                        return None;
                    }
                    self.stream(inner, context)
                })?;
                Some(Replacement { length: 1, code: group.into() })
            }
            question if is_punct(question, '?') && is_written(question) => {
                let is_postfix = ends_operand(before)
                    || before.last().is_some_and(|last| is_group(last, Delimiter::Brace));
                let code = quote_spanned!(question.span()=> .__forall_mark_error(#exit) #question);
                is_postfix.then_some(Replacement { length: 1, code })
            }
            keyword if is_word(keyword, "return") && is_written(keyword) => {
                let end = rest.iter().position(|token| is_punct(token, ';')).unwrap_or(rest.len());
                let (_, length) = parse_prefix(&rest[1..end], Expr::parse).ok()?;
                let value = self.part(&rest[1..=length]);
                let code = quote_spanned!(keyword.span()=> #keyword #exit.returning(#value));
                Some(Replacement { length: length + 1, code })
            }
            _ => {
                let (name, length) = path(before, rest)?;
                match &rest[length..] {
                    [_, TokenTree::Group(_), ..] if macro_name(&rest[..=length]).is_some() => {
                        let is_first =
                            context == Context::Block && current_statement(before).is_empty();
                        self.macro_call(name, rest, length + 2, is_first)
                    }
                    [TokenTree::Group(arguments), ..] if name == "draw" => {
                        self.draw(&rest[..length], arguments)
                    }
                    _ => None,
                }
            }
        }
    }

    /// Rewrites the call of the macro `name` that fills the first `length` of `tokens`. `is_first` says
    /// that the call begins a statement. Returns `None` for a macro that is not known to leave a body.
    fn macro_call(
        &self,
        name: &Ident,
        tokens: &[TokenTree],
        length: usize,
        is_first: bool,
    ) -> Option<Replacement> {
        let marker = self.marker;
        let (call, after) = tokens.split_at(length);
        let [head @ .., TokenTree::Group(arguments)] = call else { return None };
        let name = name.to_string();
        if name == "forall" {
            // Only a block that is marked as nested runs in place, where it can return.
            let inner = arguments.stream();
            inner.clone().into_iter().next().filter(|first| is_punct(first, '@'))?;
            let arguments = with_stream(arguments, quote!(@returns #inner));
            return Some(Replacement { length, code: quote!(#(#head)* #arguments) });
        }
        let mark = quote_spanned!(call[0].span()=> #marker.mark());
        let leave = leave(self.krate);
        let is_assertion = name.starts_with("assert") || name.ends_with("println");
        let afterwards = if name == "assume" {
            Some(quote!(if #marker.has_ended() { #leave; }))
        } else if name.starts_with("ensure") || is_assertion && has_exit(arguments.stream()) {
            Some(quote!(#marker.unmark()))
        } else if name == "bail" {
            None
        } else {
            return None;
        };
        let has_semicolon = after.first().is_some_and(|next| is_punct(next, ';'));
        let is_braced = arguments.delimiter() == Delimiter::Brace && !after.is_empty();
        // A statement is not put in a block, since the macro may declare variables.
        if is_first && (has_semicolon || is_braced) {
            let length = length + usize::from(has_semicolon);
            let statement = &tokens[..length];
            let afterwards = afterwards.map(|code| quote!(#code;));
            return Some(Replacement { length, code: quote!(#mark; #(#statement)* #afterwards) });
        }
        let code = match afterwards {
            _ if is_braced && !has_semicolon && !is_punct(&after[0], ',') => return None,
            Some(afterwards) => quote!((#mark, { #(#call)* }, #afterwards).1),
            None => quote!({ #mark; #(#call)* }),
        };
        Some(Replacement { length, code })
    }

    /// Rewrites a call of `function`, whose name is `draw`, so that a rejection unwinds that call alone.
    /// Returns `None` if the call cannot be of the library's `draw`, or cannot be put in a closure.
    fn draw(&self, function: &[TokenTree], arguments: &Group) -> Option<Replacement> {
        let is_ours =
            function.len() == 1 || function.iter().any(|part| is_word(part, "proptest_core"));
        let parsable = protect_all(arguments.stream(), Context::Other);
        let list = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(parsable).ok()?;
        if !is_ours || arguments.delimiter() != Delimiter::Parenthesis || list.len() != 1 {
            return None;
        }
        let exit = self.exit;
        let leave = leave(self.krate);
        let value = hidden("value");
        let caught = |arguments: &Group| {
            quote!(match #exit.catch(|| #(#function)* #arguments) {
                ::core::option::Option::Some(#value) => #value,
                ::core::option::Option::None => #leave,
            })
        };
        let expression = if depends_on_parameter(&list[0]) {
            (!has_jump(arguments.stream())).then(|| caught(arguments))?
        } else {
            // The argument stays outside the closure, where its temporaries live as long as before.
            let mut argument = Vec::from_iter(arguments.stream());
            argument.pop_if(|last| is_punct(last, ','));
            let argument = self.part(&argument);
            let call = caught(&with_stream(arguments, quote!(#value)));
            quote!(match (#argument,) { (#value,) => #call })
        };
        let code = quote_spanned!(at(function[0].span())=> (#expression));
        Some(Replacement { length: function.len() + 1, code })
    }
}

/// Returns the last name of the path with which `rest` begins, and the number of tokens in the path.
/// Returns `None` if no path begins there, as in the middle of one or at the name of a method.
fn path<'a>(before: &[TokenTree], rest: &'a [TokenTree]) -> Option<(&'a Ident, usize)> {
    let last_two = &before[before.len().saturating_sub(2)..];
    let is_member = last_two.last().is_some_and(|last| is_punct(last, '.'))
        && !starts_with_operator(last_two, '.', '.');
    let is_global = starts_with_operator(rest, ':', ':');
    let follows_type =
        ends_operand(before) || last_two.last().is_some_and(|last| is_punct(last, '>'));
    if is_member || starts_with_operator(last_two, ':', ':') || is_global && follows_type {
        return None;
    }
    let mut index = if is_global { 2 } else { 0 };
    loop {
        let TokenTree::Ident(name) = rest.get(index)? else { return None };
        if !starts_with_operator(&rest[index + 1..], ':', ':') {
            return Some((name, index + 1));
        }
        // In `return ::module::name`, the keyword is not a part of the path.
        if index == 0 && !ends_operand(&rest[..1]) {
            return None;
        }
        index += 3;
    }
}

/// Returns true if `argument` may mean something else once it is bound to a variable, because the type
/// of its parameter decides how it is borrowed, coerced or inferred.
fn depends_on_parameter(argument: &Expr) -> bool {
    match fragments::ungrouped_expr(argument) {
        Expr::Paren(inner) => depends_on_parameter(&inner.expr),
        Expr::Reference(reference) => matches!(*reference.expr, Expr::Array(_)),
        Expr::Array(_)
        | Expr::Block(_)
        | Expr::Closure(_)
        | Expr::Field(_)
        | Expr::If(_)
        | Expr::Index(_)
        | Expr::Macro(_)
        | Expr::Match(_)
        | Expr::Path(_) => true,
        _ => false,
    }
}

/// Returns true if `code` has a `?` or a `return`, at any depth.
fn has_exit(code: TokenStream) -> bool {
    code.into_iter().any(|token| match &token {
        TokenTree::Group(group) => has_exit(group.stream()),
        _ => is_punct(&token, '?') || is_word(&token, "return"),
    })
}

/// Returns true if `code` has control flow that would mean something else in a closure.
fn has_jump(code: TokenStream) -> bool {
    let is_jump = |word: &Ident| ["await", "break", "continue"].iter().any(|jump| word == jump);
    has_exit(code.clone()) || mentions(code, &is_jump)
}
