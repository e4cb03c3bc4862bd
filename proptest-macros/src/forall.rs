//! `forall!(bindings => body)`.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use crate::binding::{Binding, Origin};
use crate::case::Body;
use crate::nesting::{Place, awaits};
use crate::syntax::{Error, Input, Result};
use crate::tokens::{at, hidden, located};

const USAGE: &str = "as in `forall!(xs: Vec<u8>, i in 0..=xs.len() => { .. })`";

struct Forall {
    krate: TokenStream,
    place: Place,
    bindings: Vec<Binding>,
    body: Body,
}

pub fn expand(input: TokenStream) -> TokenStream {
    let Forall { krate, place, bindings, body } = match Forall::read(Input::new(&input)) {
        Ok(forall) => forall,
        Err(error) => return error.into_token_stream(),
    };
    let draws = |call: &dyn ToTokens| -> TokenStream {
        bindings.iter().map(|binding| binding.bind(&krate, call)).collect()
    };
    let inline = quote!(#krate::__private::Call::INLINE);
    if awaits(body.tokens.clone(), place) {
        let (draws, run) = (draws(&inline), body.run_async(&krate));
        return quote!({ #krate::__private::enter_async(); #draws #run });
    }
    if place != Place::Outermost {
        let (draws, run) = (draws(&inline), body.run(&krate, &inline));
        return quote!({ #draws #run });
    }
    let call = hidden("call");
    let (site, draws, run) = (body.site(&krate, &bindings), draws(&call), body.run(&krate, &call));
    let case = quote!({ #draws #run });
    let krate = located(&krate, body.span);
    quote_spanned!(at(body.span)=> #krate::__private::Property::block(|| #site, &mut |#call| #case))
}

impl Forall {
    fn read(mut input: Input) -> Result<Self> {
        let krate = input.peek().to_token_stream();
        input.skip();
        let mark = if input.eat("@") { input.word() } else { None };
        let place = mark.map_or(Place::Outermost, |it| Place::of(&it));
        if input.is_empty() || input.is("=>") || input.is("|") {
            return Err(input.error(&format!("expected a binding, {USAGE}")));
        }
        let mut bindings = Vec::new();
        while !input.is("=>") {
            let start = input.clone();
            bindings.push(read_binding(&mut input)?);
            if !(input.eat(",") && !input.is_empty() || input.is("=>")) {
                // In `x in 0..n { .. }` the braces are a body that lacks its `=>`.
                let place = match input.since(&start).into_iter().last() {
                    _ if !input.is_empty() => input.span(),
                    Some(TokenTree::Group(it)) if it.delimiter() == Delimiter::Brace => {
                        it.span_open()
                    }
                    _ => start.span(),
                };
                return Err(Error::at(
                    place,
                    &format!("expected `=>` and a body after the bindings, {USAGE}"),
                ));
            }
        }
        let arrow = input.span();
        input.skip();
        let (span, tokens) = (input.span(), read_body(&input, arrow)?);
        let body = Body { output: TokenStream::new(), tokens, span };
        Ok(Self { krate, place, bindings, body })
    }
}

fn read_binding(input: &mut Input) -> Result<Binding> {
    let pattern = input.pattern();
    if pattern.is_empty() {
        return Err(input.error(&format!("expected a binding, {USAGE}")));
    }
    let ty = input.eat(":").then(|| input.ty()).filter(|it| !it.is_empty());
    let keyword = input.span();
    let origin = match (ty, input.eat("in").then(|| input.expression())) {
        (_, Some(strategy)) if strategy.is_empty() => {
            return Err(Error::at(keyword, "expected a strategy after `in`, such as `0..10`"));
        }
        (ty, Some(strategy)) => Origin::Strategy(ty, strategy),
        (Some(ty), None) => Origin::Type(ty),
        (None, None) => {
            let name = crate::binding::name_of(&pattern);
            let message =
                format!("`{name}` needs a type or a strategy: `{name}: u8` or `{name} in 0..10`");
            return Err(Error::on(&pattern, &message));
        }
    };
    Ok(Binding { attrs: Vec::new(), pattern, origin })
}

/// The body stays unparsed, so that rustc reports its errors, and an editor can complete in it.
fn read_body(input: &Input, arrow: Span) -> Result<TokenStream> {
    let mut tokens: Vec<_> = input.rest().into_iter().collect();
    tokens.pop_if(|last| matches!(last, TokenTree::Punct(p) if p.as_char() == ','));
    if tokens.is_empty() {
        return Err(Error::at(
            arrow,
            "expected a body after `=>`: a condition, or a block with assertions",
        ));
    }
    Ok(tokens.into_iter().collect())
}
