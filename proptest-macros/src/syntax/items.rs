//! Types and `impl` blocks.

use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::attribute::Attribute;
use super::error::Result;
use super::function::Function;
use super::generics::Generics;
use super::input::Input;

/// A struct, an enum or a union.
pub struct Data {
    pub attrs: Vec<Attribute>,
    pub keyword: Ident,
    pub name: Ident,
    pub generics: Generics,
    /// One for each variant of an enum, and otherwise only one, which has the name of the type.
    pub shapes: Vec<Shape>,
}

pub struct Shape {
    pub attrs: Vec<Attribute>,
    pub name: Ident,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub attrs: Vec<Attribute>,
    pub name: Option<Ident>,
    pub ty: TokenStream,
}

impl Data {
    /// rustc has checked what it gives to a derive.
    pub fn read(input: &mut Input) -> Option<Self> {
        let (attrs, _) = (input.attributes(), input.visibility());
        let (keyword, name, mut generics) = (input.word()?, input.word()?, Generics::read(input));
        generics.read_where_clause(input);
        let mut shapes = Vec::new();
        if keyword == "enum" {
            let mut input = Input::inside(&input.group(Delimiter::Brace)?);
            while !input.is_empty() {
                let (attrs, _) = (input.attributes(), input.visibility());
                shapes.push(Shape { attrs, name: input.word()?, fields: fields(&mut input) });
                past_value(&mut input);
            }
        } else {
            shapes.push(Shape { attrs: Vec::new(), name: name.clone(), fields: fields(input) });
            generics.read_where_clause(input);
        }
        Some(Self { attrs, keyword, name, generics, shapes })
    }
}

fn fields(input: &mut Input) -> Vec<Field> {
    let are_named = input.is_group(Delimiter::Brace);
    let group = input.group(if are_named { Delimiter::Brace } else { Delimiter::Parenthesis });
    let (mut input, mut fields) = (Input::new(&group.map(|it| it.stream())), Vec::new());
    while !input.is_empty() {
        let (attrs, _) = (input.attributes(), input.visibility());
        let name = if are_named { input.word().filter(|_| input.eat(":")) } else { None };
        fields.push(Field { attrs, name, ty: input.ty() });
        past_value(&mut input);
    }
    fields
}

/// Goes past a discriminant or a default, and the comma.
fn past_value(input: &mut Input) {
    input.expression();
    input.skip();
}

#[derive(Clone)]
pub struct Impl {
    pub generics: Generics,
    pub of_trait: Option<TokenStream>,
    pub ty: TokenStream,
    pub members: Vec<Member>,
    /// What stands before the members, and around them.
    written: (TokenStream, Span),
}

#[derive(Clone)]
pub enum Member {
    Method(Box<Function>),
    /// Another item, or a part of one.
    Other(TokenStream),
}

impl Impl {
    /// There is none if another item is next.
    pub fn read(input: &mut Input) -> Result<Option<Self>> {
        let start = input.clone();
        input.attributes();
        input.eat("unsafe");
        if !input.eat("impl") {
            return Ok(None);
        }
        let (mut generics, first) = (Generics::read(input), input.until(&["for", "where"]));
        let (of_trait, ty) =
            if input.eat("for") { (Some(first), input.ty()) } else { (None, first) };
        generics.read_where_clause(input);
        let head = input.since(&start);
        let Some(block) = input.group(Delimiter::Brace) else { return Ok(None) };
        let mut input = Input::inside(&block);
        let start = input.clone();
        input.skip_inner_attributes();
        let mut members = vec![Member::Other(input.since(&start))];
        while !input.is_empty() {
            members.push(Member::read(&mut input)?);
        }
        Ok(Some(Self { generics, of_trait, ty, members, written: (head, block.span()) }))
    }

    pub fn methods(&mut self) -> impl Iterator<Item = &mut Function> {
        self.members.iter_mut().filter_map(|member| match member {
            Member::Method(method) => Some(&mut **method),
            Member::Other(_) => None,
        })
    }
}

impl Member {
    fn read(input: &mut Input) -> Result<Self> {
        let start = input.clone();
        if let Some(method) = Function::read(input)? {
            return Ok(Self::Method(Box::new(method)));
        }
        *input = start.clone();
        let mut is_over = false;
        while !is_over && !input.is_empty() {
            // A fragment may be a whole item.
            is_over = input.is_group(Delimiter::Brace)
                || input.is_group(Delimiter::None)
                || input.is(";");
            input.skip();
        }
        Ok(Self::Other(input.since(&start)))
    }
}

impl ToTokens for Impl {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (head, braces) = &self.written;
        let members = self.members.iter().map(|member| match member {
            Member::Method(method) => method.to_token_stream(),
            Member::Other(tokens) => tokens.clone(),
        });
        let block = quote_spanned!(*braces=> { #(#members)* });
        tokens.extend(quote!(#head #block));
    }
}
