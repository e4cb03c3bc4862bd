//! The function under `#[property]`, parsed and checked.

use proc_macro2::{Delimiter, Group, TokenTree};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, FnArg, GenericParam, Result, Safety, Signature, Token, Visibility};

use super::example::Example;
use super::options::Options;
use crate::binding::Binding;

/// A function whose body is left unparsed.
pub struct Function {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub sig: Signature,
    pub body: Group,
}

impl Parse for Function {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let (attrs, vis) = (input.call(Attribute::parse_outer)?, input.parse()?);
        let start = input.span();
        let misplaced = || Error::new(start, "`#[property]` goes on a function with a body");
        let is_function = input.peek(Token![fn]) || input.peek2(Token![fn]);
        let sig = input.parse().map_err(|error: Error| match is_function {
            true => {
                Error::new(error.span(), "an argument is `x: u8` or `#[strategy(0..10)] x: u8`")
            }
            false => misplaced(),
        })?;
        match input.parse()? {
            TokenTree::Group(body)
                if matches!(body.delimiter(), Delimiter::Brace | Delimiter::None) =>
            {
                Ok(Self { attrs, vis, sig, body })
            }
            _ => Err(misplaced()),
        }
    }
}

pub struct Property {
    pub options: Options,
    /// Without its arguments, and without the attributes that are ours.
    pub function: Function,
    pub arguments: Vec<Binding>,
    pub examples: Vec<Example>,
}

impl Property {
    pub fn new(options: Options, mut function: Function) -> Result<Self> {
        check(&options, &function)?;
        let inputs = std::mem::take(&mut function.sig.inputs);
        let arguments = inputs.into_iter().map(argument).collect::<Result<Vec<_>>>()?;
        let examples = function.attrs.extract_if(.., |attr| attr.path().is_ident("example"));
        let examples =
            examples.map(|attr| Example::parse(&attr, &arguments)).collect::<Result<_>>()?;
        Ok(Self { options, function, arguments, examples })
    }
}

impl Function {
    /// The attribute whose path ends in `name`.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attrs
            .iter()
            .find(|attr| attr.path().segments.last().is_some_and(|last| last.ident == name))
    }

    /// Takes out an attribute such as `#[tokio::test]`, if the function is waiting for one.
    pub fn take_async_test(&mut self) -> Option<Attribute> {
        let is_executor = |attr: &mut Attribute| {
            let path = &attr.path().segments;
            path.len() > 1 && path.last().is_some_and(|last| last.ident == "test")
        };
        self.sig.asyncness.as_ref().and_then(|_| self.attrs.extract_if(.., is_executor).next())
    }

    /// A generic function cannot be a test. It is a helper that tests call.
    pub fn is_generic(&self) -> bool {
        self.sig.generics.params.iter().any(|param| !matches!(param, GenericParam::Lifetime(_)))
    }
}

fn check(options: &Options, function: &Function) -> Result<()> {
    let sig = &function.sig;
    let error = |tokens: &dyn quote::ToTokens, message| Err(Error::new_spanned(tokens, message));
    match (&sig.asyncness, &options.executor) {
        (Some(keyword), None) => {
            return error(
                keyword,
                "an `async` property needs an executor; add `#[tokio::test]` or the like, \
             or name one as in `#[property(executor = futures::executor::block_on)]`",
            );
        }
        (None, Some(executor)) => {
            return error(executor, "`executor` is for an `async fn` that has no other; remove it");
        }
        _ => {}
    }
    if let Some(keyword) = &sig.constness {
        return error(keyword, "a property cannot be `const`; remove this");
    }
    if let Safety::Unsafe(keyword) = &sig.safety {
        return error(keyword, "a property cannot be `unsafe`; use an `unsafe` block in its body");
    }
    if let Some(attr) = function.attribute("property") {
        return error(attr, "one `#[property]` is enough; put all the options in the first");
    }
    if let Some(attr) = function.attribute("strategy") {
        return error(
            attr,
            "`#[strategy]` goes on an argument, as in `fn f(#[strategy(0..10)] x: u8)`",
        );
    }
    match function.attribute("should_panic") {
        Some(attr) if options.should_fail => {
            error(attr, "`should_fail` already expects a failure; remove this")
        }
        _ => Ok(()),
    }
}

fn argument(argument: FnArg) -> Result<Binding> {
    let argument = match argument {
        FnArg::Typed(argument) => argument,
        FnArg::Receiver(receiver) => {
            let message = "a property cannot take `self`; make it a free function with an argument of this type";
            return Err(Error::new_spanned(receiver, message));
        }
    };
    if let Some(attr) = argument.attrs.iter().find(|attr| attr.path().is_ident("example")) {
        return Err(Error::new_spanned(attr, "`#[example(name = value)]` goes on the function"));
    }
    Binding::of(argument, "a property")
}
