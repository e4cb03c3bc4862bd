//! Keeps the meaning of `macro_rules!` fragments in tokens that the macros take apart.
//!
//! A fragment such as `$n:expr` reaches a procedural macro as a group with invisible delimiters. rustc
//! honours those delimiters only while the token stream around them is passed on whole. Once a macro has
//! iterated over that stream and collected it again, rustc ignores them: with `$n` = `1 + 2`, `$n * 2`
//! becomes 5. Streams inside the stream's groups are unaffected until they are collected again too.
//!
//! The rule for this crate is therefore: **leave a stream of the user's whole, or rebuild it through this
//! module**, which replaces the invisible delimiters with visible ones where the meaning depends on them.
//! The arguments of a macro call are left whole wherever possible, so `stringify!` and other
//! `macro_rules!` macros see the fragment itself.
//!
//! A group does not say which kind of fragment it is, so its content and neighbours decide. Every
//! function here replaces one token tree with one token tree, so positions stay valid.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Expr, Pat, PathArguments, Token, Type, TypePath};

use crate::tokens::{
    at, current_statement, ends_with_braces, is_group, is_punct, is_word, last_token, macro_name,
    starts_with_operator, with_stream,
};

/// What surrounds a token stream, as far as that matters to the fragments in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    /// Braces, in which a fragment may be a statement.
    Block,
    /// The delimiters of a macro call or an attribute, in which a fragment may be matched as one `tt`.
    MacroArguments,
    /// Any other place.
    Other,
}

impl Context {
    /// Returns the context inside `group`, which follows the tokens `before`.
    fn inside(group: &Group, before: &[TokenTree]) -> Self {
        let is_attribute = group.delimiter() == Delimiter::Bracket
            && before.iter().rev().take(2).any(|token| is_punct(token, '#'));
        let is_definition = matches!(before, [.., word, bang, _] if is_word(word, "macro_rules") && is_punct(bang, '!'));
        match group.delimiter() {
            Delimiter::None => Self::Other,
            _ if is_attribute || is_definition || macro_name(before).is_some() => {
                Self::MacroArguments
            }
            Delimiter::Brace => Self::Block,
            _ => Self::Other,
        }
    }
}

/// Collects `tokens` into a stream in which the fragments among them keep their meaning.
pub fn collect(tokens: &[TokenTree], context: Context) -> TokenStream {
    let mut output = Vec::with_capacity(tokens.len());
    for (index, token) in tokens.iter().enumerate() {
        let replacement = match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                Fragment { group, before: &output, after: &tokens[index + 1..], context }
                    .delimited()
            }
            _ => None,
        };
        output.push(replacement.map_or_else(|| token.clone(), TokenTree::from));
    }
    output.into_iter().collect()
}

/// Protects the fragments at every depth of `stream`, except in the arguments of macros and attributes.
/// This prepares tokens for syn, which rebuilds all other groups when it prints a tree.
pub fn protect_all(stream: TokenStream, context: Context) -> TokenStream {
    let mut tokens = Vec::from_iter(stream);
    for index in 0..tokens.len() {
        let protected = edit_group(&tokens, index, |inner, context| {
            (context != Context::MacroArguments).then(|| protect_all(inner, context))
        });
        if let Some(group) = protected {
            tokens[index] = group;
        }
    }
    collect(&tokens, context)
}

/// Replaces each token of `stream` for which `replace(tokens, index)` returns a new one. Returns `None`
/// if no token was replaced; the caller must then keep the original stream.
pub fn edit(
    stream: TokenStream,
    context: Context,
    mut replace: impl FnMut(&[TokenTree], usize) -> Option<TokenTree>,
) -> Option<TokenStream> {
    let mut tokens = Vec::from_iter(stream);
    let mut is_changed = false;
    for index in 0..tokens.len() {
        if let Some(replacement) = replace(&tokens, index) {
            tokens[index] = replacement;
            is_changed = true;
        }
    }
    is_changed.then(|| collect(&tokens, context))
}

/// Returns the group `tokens[index]` with the content that `replace` gives it, for use with [`edit`].
/// Returns `None` if the token is not a group, or if `replace` returns `None`.
pub fn edit_group(
    tokens: &[TokenTree],
    index: usize,
    replace: impl FnOnce(TokenStream, Context) -> Option<TokenStream>,
) -> Option<TokenTree> {
    let TokenTree::Group(group) = &tokens[index] else { return None };
    let stream = replace(group.stream(), Context::inside(group, &tokens[..index]))?;
    Some(with_stream(group, stream).into())
}

/// Returns the expression inside any invisible delimiters around `expr`.
pub fn ungrouped_expr(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => ungrouped_expr(&group.expr),
        _ => expr,
    }
}

/// Returns the type inside any parentheses or invisible delimiters around `ty`.
pub fn ungrouped_type(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungrouped_type(&group.elem),
        Type::Paren(paren) => ungrouped_type(&paren.elem),
        _ => ty,
    }
}

/// A group with invisible delimiters, and its neighbours in the stream that is being rebuilt.
struct Fragment<'a> {
    group: &'a Group,
    before: &'a [TokenTree],
    after: &'a [TokenTree],
    context: Context,
}

impl Fragment<'_> {
    /// Returns a group that means the same without invisible delimiters, or `None` if the fragment
    /// already does.
    fn delimited(&self) -> Option<Group> {
        let stream = self.group.stream();
        let parsable = protect_all(stream.clone(), Context::Other);
        let expr = syn::parse2::<Expr>(parsable.clone()).ok();
        let expr = expr.as_ref().map(ungrouped_expr);
        let ty = syn::parse2::<Type>(parsable.clone()).ok();
        let ty = ty.as_ref().map(ungrouped_type);

        let (delimiter, content) = if self.needs_semicolon(expr) {
            (Delimiter::None, quote!(#stream;))
        } else if self.needs_parentheses(expr, ty, parsable) {
            (Delimiter::Parenthesis, stream)
        } else if let (None, Some(Type::Path(path))) = (expr, ty) {
            (Delimiter::None, with_turbofish(path.clone()))
        } else {
            return None;
        };
        let mut group = Group::new(delimiter, content);
        // Lints such as `unused_parens` skip delimiters that come from a macro.
        group.set_span(at(self.group.span()));
        Some(group)
    }

    /// Returns true for a `stmt` fragment that has no `;` after it, and cannot do without one.
    fn needs_semicolon(&self, expr: Option<&Expr>) -> bool {
        let last = last_token(&self.group.clone().into());
        if self.context != Context::Block || is_punct(&last, ';') || self.next_is(&[';']) {
            return false;
        }
        let begins_with_let = |input: ParseStream| {
            input.call(Attribute::parse_outer)?;
            input.parse::<Token![let]>()?;
            input.parse::<TokenStream>()
        };
        if begins_with_let.parse2(self.group.stream()).is_ok() {
            return true;
        }
        let is_before_statement = match self.after.first() {
            Some(TokenTree::Ident(word)) => word != "as",
            Some(TokenTree::Literal(_)) => true,
            Some(next) => is_group(next, Delimiter::None) || is_punct(next, '#'),
            None => false,
        };
        let is_match_arm =
            || (0..self.after.len()).any(|at| starts_with_operator(&self.after[at..], '=', '>'));
        expr.is_some()
            && is_before_statement
            && !ends_with_braces(&last)
            && current_statement(self.before).is_empty()
            && !is_match_arm()
    }

    /// Returns true if a neighbour could bind to a part of the fragment. `expr` and `ty` are its
    /// content parsed as an expression and as a type, where that succeeds.
    fn needs_parentheses(
        &self,
        expr: Option<&Expr>,
        ty: Option<&Type>,
        content: TokenStream,
    ) -> bool {
        let tokens = Vec::from_iter(content.clone());
        // A negative literal may be the end of a range pattern, where parentheses are not allowed.
        if matches!(&tokens[..], [minus, TokenTree::Literal(_)] if is_punct(minus, '-')) {
            return self.is_before_postfix();
        }
        if self.stands_alone() {
            // `name = value` may be a `meta` fragment, and `..` a rest pattern.
            return self.context == Context::MacroArguments
                && matches!(
                    expr,
                    Some(
                        Expr::Binary(_)
                            | Expr::Cast(_)
                            | Expr::Closure(_)
                            | Expr::Range(_)
                            | Expr::Unary(_)
                    )
                )
                && !is_rest_pattern(&tokens);
        }
        let ends_cast = self.before.last().is_some_and(|token| is_word(token, "as"));
        if ends_cast && self.next_is(&['<']) {
            return true;
        }
        match (expr, ty) {
            (Some(Expr::Range(_)), _) => !(self.previous_is(&['@']) && is_rest_pattern(&tokens)),
            // `a.f` followed by `()` would become a method call.
            (Some(Expr::Field(_)), _) if self.is_before_postfix() => true,
            (Some(expr), _) => is_open_ended(expr, &tokens),
            (None, Some(ty)) => {
                matches!(ty, Type::TraitObject(_) | Type::ImplTrait(_) | Type::FnPtr(_))
            }
            (None, None) => matches!(
                Pat::parse_multi_with_leading_vert.parse2(content),
                Ok(Pat::Or(_) | Pat::Ident(_) | Pat::Range(_) | Pat::Reference(_))
            ),
        }
    }

    /// Returns true if the fragment fills a whole statement or a whole item of a list.
    fn stands_alone(&self) -> bool {
        (self.before.is_empty() || self.previous_is(&[',', ';']))
            && (self.after.is_empty() || self.next_is(&[',', ';']))
    }

    /// Returns true if a method call, field, call, index or `?` follows the fragment.
    fn is_before_postfix(&self) -> bool {
        let is_call_or_index = self.after.first().is_some_and(|next| {
            is_group(next, Delimiter::Parenthesis) || is_group(next, Delimiter::Bracket)
        });
        is_call_or_index || self.next_is(&['.', '?']) && !starts_with_operator(self.after, '.', '.')
    }

    fn previous_is(&self, wanted: &[char]) -> bool {
        matches!(self.before.last(), Some(TokenTree::Punct(punct)) if wanted.contains(&punct.as_char()))
    }

    fn next_is(&self, wanted: &[char]) -> bool {
        matches!(self.after.first(), Some(TokenTree::Punct(punct)) if wanted.contains(&punct.as_char()))
    }
}

/// Returns true if `expr`, which consists of `tokens`, may change its meaning next to an operator or
/// in the condition of an `if`.
fn is_open_ended(expr: &Expr, tokens: &[TokenTree]) -> bool {
    match expr {
        Expr::Assign(_)
        | Expr::Binary(_)
        | Expr::Break(_)
        | Expr::Cast(_)
        | Expr::Closure(_)
        | Expr::RawAddr(_)
        | Expr::Reference(_)
        | Expr::Return(_)
        | Expr::Struct(_)
        | Expr::Unary(_) => true,
        // These may begin with a struct literal, whose braces would end a condition.
        Expr::Await(_)
        | Expr::Call(_)
        | Expr::Field(_)
        | Expr::Index(_)
        | Expr::MethodCall(_)
        | Expr::Try(_) => tokens.iter().any(ends_with_braces),
        _ => false,
    }
}

/// Returns true if `tokens` are just `..`.
fn is_rest_pattern(tokens: &[TokenTree]) -> bool {
    tokens.len() == 2 && starts_with_operator(tokens, '.', '.')
}

/// Writes `Wrapper<u8>` as `Wrapper::<u8>`, which is valid in expressions and patterns as well as in types.
fn with_turbofish(mut ty: TypePath) -> TokenStream {
    for segment in &mut ty.path.segments {
        if let PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
            arguments.colon2_token.get_or_insert_default();
        }
    }
    ty.into_token_stream()
}
