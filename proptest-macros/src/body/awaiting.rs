//! Decides whether the body of a `forall!` block awaits, for a block that does not say so itself.
//!
//! A body that awaits must become an `async` block, which compiles only in an async context. Any other
//! body becomes a closure. A written `.await` settles the question, but macros such as `tokio::join!`
//! await without showing it, so those are recognised by their names and arguments.

use proc_macro2::{Ident, Spacing, TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream};
use syn::{ExprClosure, Result, Token};

use super::nesting::Nesting;
use crate::binding::{Binding, Origin};
use crate::syntax::written::parse_prefix;
use crate::tokens::{ends_with_braces, is_punct, is_word, macro_name};

/// What a `forall!` block says about awaiting, before its bindings.
#[derive(Clone, Copy)]
pub enum Asyncness {
    /// `forall!(async ..)`: the body awaits.
    Async,
    /// `forall!(!async ..)`: the body does not await.
    Sync,
    /// The block says nothing, and [`awaits`] decides.
    Inferred,
}

impl Parse for Asyncness {
    fn parse(input: ParseStream) -> Result<Self> {
        let is_negated =
            input.peek2(Token![async]) && input.parse::<Option<Token![!]>>()?.is_some();
        Ok(match input.parse::<Option<Token![async]>>()? {
            None => Self::Inferred,
            Some(_) if is_negated => Self::Sync,
            Some(_) => Self::Async,
        })
    }
}

/// Returns true if `body` awaits, other than inside an `async` block, closure or function of its own.
pub fn awaits(body: TokenStream, nesting: Nesting, bindings: &[Binding]) -> bool {
    let typed = bindings.iter().filter(|binding| matches!(binding.origin, Origin::Type(_)));
    let mut scan = Scan {
        guesses_macros: nesting != Nesting::InSync,
        plain_values: typed.filter_map(Binding::variable).cloned().collect(),
        local_macros: Vec::new(),
    };
    scan.awaits(body)
}

/// The state of a scan through a body's tokens, which decides whether the body awaits.
struct Scan {
    /// False where nothing can await, so that no macro is taken to await because of its name.
    guesses_macros: bool,
    /// The variables that surely hold no future: they were drawn by type, and the body has not mentioned
    /// them yet, so it has not shadowed them.
    plain_values: Vec<Ident>,
    /// The macros that the body has defined so far.
    local_macros: Vec<Ident>,
}

impl Scan {
    fn awaits(&mut self, stream: TokenStream) -> bool {
        let tokens = Vec::from_iter(stream);
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let before = &tokens[..index];
            match token {
                TokenTree::Ident(word) if word == "await" => return true,
                TokenTree::Ident(word) if word == "async" => {
                    self.plain_values.clear();
                    index += async_length(&tokens[index..]);
                    continue;
                }
                TokenTree::Ident(word) => {
                    self.plain_values.retain(|value| value != word);
                    if macro_name(before).is_some_and(|name| name == "macro_rules") {
                        self.local_macros.push(word.clone());
                    }
                }
                TokenTree::Group(group)
                    if self.group_awaits(macro_name(before), group.stream()) =>
                {
                    return true;
                }
                _ => {}
            }
            index += 1;
        }
        false
    }

    /// Returns true if the `content` of a group awaits. `called` is the macro whose arguments it is, if any.
    fn group_awaits(&mut self, called: Option<&Ident>, content: TokenStream) -> bool {
        let Some(name) = called.filter(|name| !self.local_macros.contains(name)) else {
            return self.awaits(content);
        };
        let arguments = Vec::from_iter(content.clone());
        let awaits_unseen = match name.to_string().as_str() {
            "forall" => {
                match parse_prefix(&arguments[..arguments.len().min(2)], Asyncness::parse) {
                    Ok((Asyncness::Async, _)) => return true,
                    Ok((Asyncness::Sync, _)) => return false,
                    _ => false,
                }
            }
            "join" | "try_join" => !self.has_plain_argument(&arguments),
            "select" | "select_biased" => has_future_arms(&arguments),
            _ => false,
        };
        awaits_unseen && self.guesses_macros || self.awaits(content)
    }

    /// Returns true if one of a macro's `arguments` is surely not a future.
    fn has_plain_argument(&self, arguments: &[TokenTree]) -> bool {
        arguments.split(|token| is_punct(token, ',')).any(|argument| match argument {
            [TokenTree::Literal(_)] => !arguments.iter().any(|token| is_punct(token, '<')),
            [TokenTree::Ident(name)] => self.plain_values.contains(name),
            _ => false,
        })
    }
}

/// Returns the number of tokens in the `async` block, closure or function with which `tokens` begin.
fn async_length(tokens: &[TokenTree]) -> usize {
    let after_keywords = tokens[1..].iter().find(|token| !is_word(token, "move"));
    if after_keywords.is_some_and(|token| is_punct(token, '|'))
        && let Ok((_, length)) = parse_prefix(tokens, ExprClosure::parse)
    {
        return length;
    }
    let end = tokens.iter().position(|token| ends_with_braces(token) || is_punct(token, ';'));
    end.map_or(tokens.len(), |end| end + 1)
}

/// Returns true if the `arguments` of a `select!` have arms like `pattern = future => ..`, as in tokio
/// and futures. The `select!` of a channel library has `recv(r) -> pattern => ..`, and does not await.
fn has_future_arms(arguments: &[TokenTree]) -> bool {
    let mut operators = Vec::new();
    let mut operator = String::new();
    for token in arguments {
        if let TokenTree::Punct(punct) = token {
            operator.push(punct.as_char());
            if punct.spacing() == Spacing::Alone {
                operators.push(std::mem::take(&mut operator));
            }
        }
    }
    let has = |start: &str| operators.iter().any(|operator| operator.starts_with(start));
    let binds = operators.iter().any(|operator| ["=", "=&", "=*"].contains(&operator.as_str()));
    binds && has("=>") && !has("->")
}
