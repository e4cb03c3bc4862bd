//! A function with a body: a `#[property]`, or a method of a `#[state_machine]`.
//!
//! syn's `ItemFn` does not serve here, as it parses the body and forgets the tokens of each argument.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{
    Abi, Attribute, Error, GenericParam, Generics, Pat, Receiver, Result, ReturnType, Token, Type,
    Visibility, parenthesized, token,
};

use super::written::Written;

/// A function whose signature is parsed and whose body is still tokens.
#[derive(Clone)]
pub struct Function {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub qualifiers: Qualifiers,
    pub fn_token: Token![fn],
    pub name: Ident,
    pub generics: Generics,
    pub parentheses: token::Paren,
    pub parameters: Punctuated<Parameter, Token![,]>,
    pub output: ReturnType,
    pub body: Group,
}

/// The keywords between a function's visibility and its `fn`.
#[derive(Clone)]
pub struct Qualifiers {
    pub constness: Option<Token![const]>,
    pub asyncness: Option<Token![async]>,
    pub unsafety: Option<Token![unsafe]>,
    abi: Option<Abi>,
}

/// An item of a function's parameter list.
#[derive(Clone)]
pub enum Parameter {
    Receiver(Receiver),
    Argument(Box<Argument>),
}

/// A parameter of the form `pattern: Type`.
#[derive(Clone)]
pub struct Argument {
    pub attrs: Vec<Attribute>,
    pub pattern: Written<Pat>,
    colon: Token![:],
    pub ty: Written<Type>,
}

impl Function {
    /// Returns true if the next item in `input` is a function.
    pub fn is_next(input: ParseStream) -> bool {
        let ahead = input.fork();
        ahead.call(Attribute::parse_outer).is_ok()
            && ahead.parse::<Visibility>().is_ok()
            && ahead.parse::<Qualifiers>().is_ok()
            && ahead.peek(Token![fn])
    }

    /// Finds the attribute whose path ends in `name`, so that `test` also finds `#[tokio::test]`.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        let ends_in_name =
            |attr: &&Attribute| attr.path().segments.last().is_some_and(|last| last.ident == name);
        self.attrs.iter().find(ends_in_name)
    }

    /// Returns the function's `self` parameter, or `None` if it is not a method.
    pub fn receiver(&self) -> Option<&Receiver> {
        self.parameters.iter().find_map(|parameter| match parameter {
            Parameter::Receiver(receiver) => Some(receiver),
            Parameter::Argument(_) => None,
        })
    }

    /// Iterates over the parameters other than `self`.
    pub fn arguments(&self) -> impl Iterator<Item = &Argument> {
        self.parameters.iter().filter_map(|parameter| match parameter {
            Parameter::Argument(argument) => Some(&**argument),
            Parameter::Receiver(_) => None,
        })
    }

    /// Returns the attribute lists of the function and of each of its parameters.
    pub fn attribute_lists(&mut self) -> impl Iterator<Item = &mut Vec<Attribute>> {
        let of_parameters = self.parameters.iter_mut().map(|parameter| match parameter {
            Parameter::Receiver(receiver) => &mut receiver.attrs,
            Parameter::Argument(argument) => &mut argument.attrs,
        });
        std::iter::once(&mut self.attrs).chain(of_parameters)
    }

    /// Returns the first type or const parameter, or `None` if the function has at most lifetimes.
    pub fn first_type_or_const_parameter(&self) -> Option<&GenericParam> {
        self.generics.params.iter().find(|param| !matches!(param, GenericParam::Lifetime(_)))
    }

    /// Returns where a failing return value is reported: at the return type, or else at the name.
    pub fn output_span(&self) -> Span {
        match &self.output {
            ReturnType::Type(_, ty) => ty.span(),
            ReturnType::Default => self.name.span(),
        }
    }
}

impl Parse for Function {
    fn parse(input: ParseStream) -> Result<Self> {
        let attrs = input.call(Attribute::parse_outer)?;
        let vis = input.parse()?;
        let qualifiers = input.parse()?;
        let fn_token = input.parse()?;
        let name = input.parse()?;
        let mut generics = parse_generics(input)?;
        let list;
        let parentheses = parenthesized!(list in input);
        let parameters = list.call(Punctuated::parse_terminated)?;
        let output = if input.peek(Token![->]) {
            input.parse::<Written<ReturnType>>()?.tree
        } else {
            ReturnType::Default
        };
        parse_where_clause(input, &mut generics)?;
        let body = parse_braces(input)?;
        Ok(Self {
            attrs,
            vis,
            qualifiers,
            fn_token,
            name,
            generics,
            parentheses,
            parameters,
            output,
            body,
        })
    }
}

/// Parses the generic parameters of a function or an `impl`, if it has any.
pub fn parse_generics(input: ParseStream) -> Result<Generics> {
    if !input.peek(Token![<]) {
        return Ok(Generics::default());
    }
    Ok(input.parse::<Written<Generics>>()?.tree)
}

/// Parses a `where` clause into `generics`, if one is next.
pub fn parse_where_clause(input: ParseStream, generics: &mut Generics) -> Result<()> {
    if input.peek(Token![where]) {
        generics.where_clause = Some(input.parse::<Written<_>>()?.tree);
    }
    Ok(())
}

/// Takes a `{ .. }` group whole, looking inside a `block` fragment if need be.
fn parse_braces(input: ParseStream) -> Result<Group> {
    match input.parse()? {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Ok(group),
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            parse_braces.parse2(group.stream())
        }
        other => Err(Error::new_spanned(other, "expected the body of the function")),
    }
}

impl Parse for Qualifiers {
    fn parse(input: ParseStream) -> Result<Self> {
        Ok(Self {
            constness: input.parse()?,
            asyncness: input.parse()?,
            unsafety: input.parse()?,
            abi: input.parse()?,
        })
    }
}

impl Parse for Parameter {
    fn parse(input: ParseStream) -> Result<Self> {
        let attrs = input.call(Attribute::parse_outer)?;
        if input.fork().parse::<Receiver>().is_ok() {
            let mut receiver: Receiver = input.parse()?;
            receiver.attrs = attrs;
            return Ok(Self::Receiver(receiver));
        }
        let pattern = input.call(Written::parse_pattern)?;
        if !input.peek(Token![:]) {
            return Err(input.error("an argument is `x: u8` or `#[strategy(0..10)] x: u8`"));
        }
        let argument = Argument { attrs, pattern, colon: input.parse()?, ty: input.parse()? };
        Ok(Self::Argument(Box::new(argument)))
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, output: &mut TokenStream) {
        let Self { attrs, vis, qualifiers, fn_token, name, generics, .. } = self;
        let Qualifiers { constness, asyncness, unsafety, abi } = qualifiers;
        output.extend(
            quote!(#(#attrs)* #vis #constness #asyncness #unsafety #abi #fn_token #name #generics),
        );
        self.parentheses.surround(output, |list| self.parameters.to_tokens(list));
        self.output.to_tokens(output);
        generics.where_clause.to_tokens(output);
        self.body.to_tokens(output);
    }
}

impl ToTokens for Parameter {
    fn to_tokens(&self, output: &mut TokenStream) {
        match self {
            Self::Receiver(receiver) => receiver.to_tokens(output),
            Self::Argument(argument) => argument.to_tokens(output),
        }
    }
}

impl ToTokens for Argument {
    fn to_tokens(&self, output: &mut TokenStream) {
        let Self { attrs, pattern, colon, ty } = self;
        let pattern = pattern.to_single_pattern();
        output.extend(quote!(#(#attrs)* #pattern #colon #ty));
    }
}
