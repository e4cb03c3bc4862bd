//! The function under `#[property]`, parsed and checked.

use super::example::Example;
use super::options::Options;
use crate::binding::Binding;
use crate::syntax::{Attribute, Error, Function, Parameter, Result};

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
        let parameters = std::mem::take(&mut function.parameters);
        let arguments = parameters.into_iter().map(argument).collect::<Result<Vec<_>>>()?;
        let mut examples = Vec::new();
        for attr in &Attribute::take(&mut function.attrs, "example") {
            examples.push(Example::parse(attr, &arguments)?);
        }
        Ok(Self { options, function, arguments, examples })
    }
}

fn check(options: &Options, function: &Function) -> Result<()> {
    let error = |tokens: &dyn quote::ToTokens, message| Err(Error::on(tokens, message));
    match (function.qualifier("async"), &options.executor) {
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
    if let Some(keyword) = function.qualifier("const") {
        return error(keyword, "a property cannot be `const`; remove this");
    }
    if let Some(keyword) = function.qualifier("unsafe") {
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

fn argument(parameter: Parameter) -> Result<Binding> {
    if parameter.receiver.is_some() {
        let message =
            "a property cannot take `self`; make it a free function with an argument of this type";
        return Err(Error::on(&parameter, message));
    }
    if let Some(attr) = parameter.attrs.iter().find(|attr| attr.is("example")) {
        return Err(Error::on(attr, "`#[example(name = value)]` goes on the function"));
    }
    Binding::of(parameter, "a property")
}
