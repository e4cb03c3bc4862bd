//! `forall!(bindings => body)`.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, Pat, Result, Token};

use crate::binding::{Binding, Origin};
use crate::case::Body;
use crate::nesting::{Setting, awaits};
use crate::tokens::{at, hidden, located};

const USAGE: &str = "as in `forall!(xs: Vec<u8>, i in 0..=xs.len() => { .. })`";

struct Forall {
    krate: TokenStream,
    setting: Setting,
    bindings: Vec<Binding>,
    body: Body,
}

pub fn expand(input: TokenStream) -> TokenStream {
    let Forall { krate, setting, bindings, body } = match syn::parse2(input) {
        Ok(forall) => forall,
        Err(error) => return error.into_compile_error(),
    };
    let draws = |call: &dyn ToTokens| -> TokenStream {
        bindings.iter().map(|binding| binding.bind(&krate, call)).collect()
    };
    let inline = quote!(#krate::__private::Call::INLINE);
    if awaits(body.tokens.clone(), setting) {
        let (draws, run) = (draws(&inline), body.run_async(&krate));
        return quote!({ #krate::__private::enter_async(); #draws #run });
    }
    if setting != Setting::Outermost {
        let (draws, run) = (draws(&inline), body.run(&krate, &inline));
        return quote!({ #draws #run });
    }
    let call = hidden("call");
    let (site, draws, run) = (body.site(&krate, &bindings), draws(&call), body.run(&krate, &call));
    let case = quote!({ #draws #run });
    let krate = located(&krate, body.span);
    quote_spanned!(at(body.span)=> #krate::__private::Property::block(|| #site, &mut |#call| #case))
}

impl Parse for Forall {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let krate = TokenStream::from(input.parse::<TokenTree>()?);
        let setting = match input.parse::<Option<Token![@]>>()? {
            Some(_) => Setting::of(&input.parse()?),
            None => Setting::Outermost,
        };
        if input.is_empty() || input.peek(Token![=>]) || input.peek(Token![|]) {
            return Err(input.error(format!("expected a binding, {USAGE}")));
        }
        let mut bindings = Vec::new();
        let arrow: Token![=>] = loop {
            let start = input.span();
            bindings.push(parse_binding(input)?);
            let has_comma = input.parse::<Option<Token![,]>>()?.is_some();
            if input.peek(Token![=>]) {
                break input.parse()?;
            } else if input.is_empty() || !has_comma {
                let message = format!("expected `=>` and a body after the bindings, {USAGE}");
                return Err(Error::new(
                    if input.is_empty() { start } else { input.span() },
                    message,
                ));
            }
        };
        let (span, tokens) = (input.span(), parse_body(input, arrow.spans[0])?);
        let body = Body { output: TokenStream::new(), tokens, span };
        Ok(Self { krate, setting, bindings, body })
    }
}

fn parse_binding(input: ParseStream<'_>) -> Result<Binding> {
    let pattern = Pat::parse_single(input)?;
    let ty = match input.parse::<Option<Token![:]>>()? {
        Some(_) => Some(input.parse()?),
        None => None,
    };
    let origin = match (ty, input.parse::<Option<Token![in]>>()?) {
        (_, Some(keyword))
            if input.is_empty() || input.peek(Token![=>]) || input.peek(Token![,]) =>
        {
            return Err(Error::new_spanned(
                keyword,
                "expected a strategy after `in`, such as `0..10`",
            ));
        }
        (ty, Some(_)) => Origin::Strategy(ty, parse_strategy(input)?),
        (Some(ty), None) => Origin::Type(ty),
        (None, None) => {
            let name = crate::binding::name_of(&pattern);
            let message =
                format!("`{name}` needs a type or a strategy: `{name}: u8` or `{name} in 0..10`");
            return Err(Error::new_spanned(pattern, message));
        }
    };
    Ok(Binding { attrs: Vec::new(), pattern, origin })
}

/// In `x in 0..n { .. }` the braces are a body that lacks its `=>`, not the fields of a struct `n`.
fn parse_strategy(input: ParseStream<'_>) -> Result<Expr> {
    let ahead = input.fork();
    if ahead.parse::<Expr>().is_ok() && !ahead.is_empty() {
        input.parse()
    } else {
        Expr::parse_without_eager_brace(input)
    }
}

/// The body stays unparsed, so that rustc reports its errors, and an editor can complete in it.
fn parse_body(input: ParseStream<'_>, arrow: Span) -> Result<TokenStream> {
    let mut tokens: Vec<_> = input.parse::<TokenStream>()?.into_iter().collect();
    tokens.pop_if(|last| matches!(last, TokenTree::Punct(p) if p.as_char() == ','));
    if tokens.is_empty() {
        return Err(Error::new(
            arrow,
            "expected a body after `=>`: a condition, or a block with assertions",
        ));
    }
    Ok(tokens.into_iter().collect())
}
