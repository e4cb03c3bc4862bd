//! Parses the arguments of `forall!`.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, Result, Token};

use super::valid::{self, USAGE};
use crate::binding::{Binding, Origin, name_of};
use crate::body::Body;
use crate::body::awaiting::Asyncness;
use crate::body::nesting::{Nesting, parse_returns};
use crate::errors::Errors;
use crate::syntax::attributes;
use crate::syntax::fragments::{self, Context};
use crate::syntax::written::Written;
use crate::tokens::{at, is_punct};

/// A `forall!` block without mistakes.
pub struct Block {
    /// The path of the library, which the declarative `forall!` passes first.
    pub krate: TokenStream,
    /// True if a `return` at this block leaves the body in which the block is nested.
    pub may_return: bool,
    pub nesting: Nesting,
    pub asyncness: Asyncness,
    pub bindings: Vec<Binding>,
    pub body: Body,
}

impl Parse for Block {
    fn parse(input: ParseStream) -> Result<Self> {
        let krate = input.parse::<TokenTree>()?.into_token_stream();
        let may_return = parse_returns(input)?;
        let nesting = input.parse()?;
        let asyncness = input.parse()?;
        valid::check_outline(&remaining(input))?;

        let mut errors = Errors::default();
        let mut bindings = Vec::new();
        while !input.peek(Token![=>]) {
            match parse_binding(input, &mut errors) {
                Ok(binding) => bindings.extend(binding),
                // After a syntax error there is no telling where the next binding begins.
                Err(error) => {
                    errors.push(error);
                    while !input.peek(Token![=>]) {
                        input.parse::<TokenTree>()?;
                    }
                }
            }
        }
        let arrow: Token![=>] = input.parse()?;
        let mut tokens = Vec::from_iter(input.parse::<TokenStream>()?);
        tokens.pop_if(|last| is_punct(last, ','));
        let is_expression = errors.recover(valid::check_body(&tokens, arrow.spans[0]));
        errors.finish()?;
        Ok(Self {
            krate,
            may_return,
            nesting,
            asyncness,
            bindings,
            body: body(&tokens, is_expression == Some(true)),
        })
    }
}

/// Parses one binding and the comma after it. Returns `None` for a binding that has neither a type nor
/// a strategy, which is reported to `errors`.
fn parse_binding(input: ParseStream, errors: &mut Errors) -> Result<Option<Binding>> {
    let attrs = input.call(Attribute::parse_outer)?;
    valid::check_attributes(&attrs, errors);
    let pattern = input
        .call(Written::parse_pattern)
        .map_err(|_| Error::new(input.span(), format!("expected a binding, {USAGE}")))?;
    let mut ty = None;
    if let Some(colon) = input.parse::<Option<Token![:]>>()? {
        ty = Some(
            input
                .parse()
                .map_err(|error| valid::explain_type(&remaining(input), colon.span, error))?,
        );
    }
    let mut strategy = None;
    if let Some(keyword) = input.parse::<Option<Token![in]>>()? {
        let explain = |error| valid::explain_strategy(&remaining(input), keyword.span, error);
        strategy = Some(input.parse().map_err(explain)?);
    }
    if input.parse::<Option<Token![,]>>()?.is_none() && !input.peek(Token![=>]) {
        return Err(input.error("expected `,` or `=>` after a binding"));
    }
    let origin = match (ty, strategy) {
        (ty, Some(strategy)) => Origin::Strategy { ty, strategy },
        (Some(ty), None) => Origin::Type(ty),
        (None, None) => {
            let name = name_of(&pattern);
            errors.add(
                &pattern,
                format!("`{name}` needs a type or a strategy: `{name}: u8` or `{name} in 0..10`"),
            );
            return Ok(None);
        }
    };
    Ok(Some(Binding { attrs, pattern, origin }))
}

/// Returns the tokens that `input` has not consumed yet.
fn remaining(input: ParseStream) -> Vec<TokenTree> {
    input.cursor().token_stream().into_iter().collect()
}

/// Builds the body from the `tokens` after the `=>`. `is_expression` says that they parse as one.
fn body(tokens: &[TokenTree], is_expression: bool) -> Body {
    let span = tokens.first().map_or(Span::call_site(), TokenTree::span);
    let tokens = match tokens {
        [TokenTree::Group(block)] if block.delimiter() == Delimiter::Brace => {
            let mut block = block.clone();
            let attrs = attributes::take_inner(&mut block);
            if attrs.is_empty() { block.into_token_stream() } else { quote!({ #(#attrs)* #block }) }
        }
        // An async body opens a block, where `match x { .. } == y` would be read as a statement.
        _ if is_expression => {
            let mut group =
                Group::new(Delimiter::Parenthesis, fragments::collect(tokens, Context::Other));
            group.set_span(at(span));
            group.into_token_stream()
        }
        _ => fragments::collect(tokens, Context::Block),
    };
    Body { output: TokenStream::new(), tokens, span }
}
