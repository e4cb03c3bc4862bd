//! `#[path(flag, name = value)]`.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::ToTokens;

use super::error::{Error, Result};
use super::input::Input;

#[derive(Clone)]
pub struct Attribute {
    tokens: TokenStream,
    pub path: Vec<Ident>,
    /// What follows the path.
    pub rest: Input,
}

impl Attribute {
    pub fn is(&self, name: &str) -> bool {
        matches!(&self.path[..], [only] if only == name)
    }

    pub fn ends_in(&self, name: &str) -> bool {
        self.path.last().is_some_and(|last| last == name)
    }

    /// What is between its parentheses, if it has any.
    pub fn arguments(&self) -> Option<Input> {
        match self.rest.peek() {
            Some(TokenTree::Group(group)) => Some(Input::inside(group)),
            _ => None,
        }
    }

    /// Takes those of this `name` out of `all`.
    pub fn take(all: &mut Vec<Self>, name: &str) -> Vec<Self> {
        all.extract_if(.., |it| it.is(name)).collect()
    }
}

impl ToTokens for Attribute {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.tokens.to_tokens(tokens);
    }
}

impl Input {
    pub fn attributes(&mut self) -> Vec<Attribute> {
        let (mut all, mut ahead) = (Vec::new(), self.clone());
        while ahead.eat("#")
            && let Some(group) = ahead.group(Delimiter::Bracket)
        {
            let mut rest = Input::inside(&group);
            all.push(Attribute { tokens: ahead.since(self), path: rest.path(), rest });
            *self = ahead.clone();
        }
        all
    }

    /// Goes past each `#![..]`.
    pub fn skip_inner_attributes(&mut self) {
        let mut ahead = self.clone();
        while ahead.eat("#") && ahead.eat("!") && ahead.group(Delimiter::Bracket).is_some() {
            *self = ahead.clone();
        }
    }
}

/// An item of an attribute's list, of which only the name has been read.
pub struct Setting {
    pub name: Ident,
    start: Input,
    input: Input,
}

/// Has `read` take each item, whose name must not have been `seen`.
pub fn settings(
    mut input: Input,
    seen: &mut Vec<String>,
    read: &mut dyn FnMut(&str, &mut Setting) -> Result<()>,
) -> Result<()> {
    while !input.is_empty() {
        let start = input.clone();
        let name = input.word().ok_or_else(|| input.error("expected the name of an option"))?;
        let (text, mut setting) = (name.to_string(), Setting { name, start, input });
        if seen.contains(&text) {
            return Err(setting.error(&format!("`{text}` is given twice; remove one")));
        }
        read(&text, &mut setting)?;
        seen.push(text);
        input = setting.input;
        if !input.is_empty() {
            input.expect(",")?;
        }
    }
    Ok(())
}

impl Setting {
    pub fn error(&self, message: &str) -> Error {
        Error::on(&self.input.since(&self.start), message)
    }

    pub fn flag(&self) -> Result<bool> {
        if self.input.is_empty() || self.input.is(",") {
            return Ok(true);
        }
        Err(self
            .error(&format!("`{0}` takes no value; write just `{0}`, or leave it out", self.name)))
    }

    /// `example` is a value to show if there is none, or one that `parse` refuses.
    pub fn value<T>(&mut self, example: &str, parse: fn(&mut Input) -> Option<T>) -> Result<T> {
        let tokens = if self.input.eat("=") { self.input.expression() } else { TokenStream::new() };
        let mut input = Input::new(&tokens);
        let value = parse(&mut input).filter(|_| input.is_empty() && !tokens.is_empty());
        value.ok_or_else(|| {
            self.error(&format!("expected a value as in `{} = {example}`", self.name))
        })
    }

    pub fn expression(&mut self, example: &str) -> Result<TokenStream> {
        self.value(example, |it| Some(it.expression()))
    }

    pub fn path(&mut self, example: &str) -> Result<TokenStream> {
        self.value(example, |it| Some(it.rest()).filter(|_| !it.path().is_empty()))
    }
}
