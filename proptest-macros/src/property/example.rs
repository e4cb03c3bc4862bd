//! `#[example(name = value, ..)]`.

use proc_macro2::TokenStream;

use crate::binding::{Binding, name_of};
use crate::syntax::{Attribute, Error, Result};

/// A value for each argument. One named `_` may have none, and is then generated.
pub struct Example(pub Vec<Option<TokenStream>>);

impl Example {
    pub fn parse(attr: &Attribute, arguments: &[Binding]) -> Result<Self> {
        let names: Vec<_> = arguments.iter().map(Binding::name).collect();
        let usage = names.iter().map(|name| format!("{name} = ..")).collect::<Vec<_>>().join(", ");
        let usage = format!("write `#[example({usage})]`");
        let error = |tokens: &dyn quote::ToTokens, problem: &str| {
            Err(Error::on(tokens, &format!("{problem}; {usage}")))
        };
        let Some(mut input) = attr.arguments() else { return error(attr, "expected values") };
        let mut values = vec![None; names.len()];
        while !input.is_empty() {
            let (pattern, has_sign, value) = (input.pattern(), input.eat("="), input.expression());
            if !has_sign || value.is_empty() {
                return error(&pattern, "expected `name = value`");
            }
            let name = name_of(&pattern);
            match (0..names.len()).find(|&it| names[it] == name && values[it].is_none()) {
                Some(index) => values[index] = Some(value),
                None if names.contains(&name) => {
                    return error(&pattern, &format!("`{name}` is given twice"));
                }
                None => return error(&pattern, &format!("`{name}` is not an argument")),
            }
            if !input.is_empty() {
                input.expect(",")?;
            }
        }
        match (0..names.len()).find(|&it| values[it].is_none() && names[it] != "_") {
            Some(index) => {
                error(attr, &format!("this example has no value for `{}`", names[index]))
            }
            None => Ok(Self(values)),
        }
    }
}
