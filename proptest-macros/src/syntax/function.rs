//! A function that has a body, which stays tokens.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::attribute::Attribute;
use super::error::{Result, span};
use super::generics::Generics;
use super::input::Input;

const QUALIFIERS: [&str; 6] = ["default", "const", "async", "safe", "unsafe", "extern"];

/// As tokens, it has its `attrs`, `parameters` and `body` as they are now, and the rest as it was written.
#[derive(Clone)]
pub struct Function {
    pub attrs: Vec<Attribute>,
    pub vis: TokenStream,
    qualifiers: Vec<Ident>,
    pub name: Ident,
    pub generics: Generics,
    pub parameters: Vec<Parameter>,
    /// The arrow and the type, if it has them.
    pub output: TokenStream,
    pub body: Group,
    /// What stands before the parameters, around them and after them.
    written: (TokenStream, Span, TokenStream),
}

#[derive(Clone)]
pub struct Parameter {
    pub attrs: Vec<Attribute>,
    pub pattern: TokenStream,
    pub ty: TokenStream,
    /// Its `self`, if it is one.
    pub receiver: Option<Ident>,
    written: TokenStream,
}

impl Function {
    /// There is none if another item is next.
    pub fn read(input: &mut Input) -> Result<Option<Self>> {
        let attrs = input.attributes();
        let (start, vis, mut qualifiers) = (input.clone(), input.visibility(), Vec::new());
        while QUALIFIERS.iter().any(|it| input.is(it)) {
            qualifiers.extend(input.word());
            input.literal();
        }
        let (true, Some(name)) = (input.eat("fn"), input.word()) else { return Ok(None) };
        let mut generics = Generics::read(input);
        let head = input.since(&start);
        let Some(list) = input.group(Delimiter::Parenthesis) else { return Ok(None) };
        let (mut inside, mut parameters) = (Input::inside(&list), Vec::new());
        while !inside.is_empty() {
            parameters.push(Parameter::read(&mut inside)?);
        }
        let start = input.clone();
        if input.eat("->") {
            input.ty();
        }
        let output = input.since(&start);
        generics.read_where_clause(input);
        let written = (head, list.span(), input.since(&start));
        let Some(body) = input.group(Delimiter::Brace) else { return Ok(None) };
        Ok(Some(Self { attrs, vis, qualifiers, name, generics, parameters, output, body, written }))
    }

    /// Such as `async`, if it has that.
    pub fn qualifier(&self, word: &str) -> Option<&Ident> {
        self.qualifiers.iter().find(|it| *it == word)
    }

    /// The attribute whose path ends in `name`.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attrs.iter().find(|attr| attr.ends_in(name))
    }

    /// That of its return type, or else of its name.
    pub fn output_span(&self) -> Span {
        let mut input = Input::new(&self.output);
        if input.eat("->") { span(&input.rest()) } else { self.name.span() }
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { attrs, parameters, body, written: (head, parentheses, tail), .. } = self;
        let list = quote_spanned!(*parentheses=> (#(#parameters),*));
        tokens.extend(quote!(#(#attrs)* #head #list #tail #body));
    }
}

impl Parameter {
    fn read(input: &mut Input) -> Result<Self> {
        let attrs = input.attributes();
        let (start, pattern) = (input.clone(), input.pattern());
        let mut ahead = Input::new(&pattern);
        while ahead.eat("&") || ahead.lifetime().is_some() || ahead.eat("mut") {}
        let receiver = ahead.word().filter(|it| it == "self" && ahead.is_empty());
        let ty = if input.eat(":") { input.ty() } else { TokenStream::new() };
        let written = input.since(&start);
        if ty.is_empty() && receiver.is_none() || !(input.is_empty() || input.eat(",")) {
            return Err(input.error("an argument is `x: u8` or `#[strategy(0..10)] x: u8`"));
        }
        Ok(Self { attrs, pattern, ty, receiver, written })
    }
}

impl ToTokens for Parameter {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { attrs, written, .. } = self;
        tokens.extend(quote!(#(#attrs)* #written));
    }
}
