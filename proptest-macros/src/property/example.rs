//! Parses `#[example(name = value, ..)]`, a test case that runs before any generated one.

use syn::parse::ParseStream;
use syn::{Attribute, Error, Expr, Meta, Pat, Result, Token};

use crate::binding::{Binding, name_of};
use crate::errors::Errors;
use crate::syntax::written::Written;

/// The values that one `#[example]` gives to the arguments of a property.
pub struct Example {
    /// One entry for each argument, in order. `None` means that the value is generated, which is allowed
    /// only for an argument named `_`.
    pub values: Vec<Option<Written<Expr>>>,
}

impl Example {
    /// Parses `attr` and matches its names with the property's `arguments`. Mistakes go to `errors`.
    pub fn parse(attr: &Attribute, arguments: &[Binding], errors: &mut Errors) -> Self {
        let names: Vec<_> = arguments.iter().map(Binding::name).collect();
        let template: Vec<_> = names.iter().map(|name| format!("{name} = ..")).collect();
        let usage = format!("write `#[example({})]`", template.join(", "));
        let mut values = vec![None; names.len()];
        let Some(pairs) = errors.recover(parse_pairs(attr, &usage)) else { return Self { values } };

        let mut has_wrong_name = false;
        for (pattern, value) in pairs {
            let name = name_of(&pattern);
            match names
                .iter()
                .zip(&mut values)
                .find(|(known, slot)| **known == name && slot.is_none())
            {
                Some((_, slot)) => *slot = Some(value),
                None => {
                    let problem =
                        if names.contains(&name) { "is given twice" } else { "is not an argument" };
                    errors.add(&pattern, format!("`{name}` {problem}; {usage}"));
                    has_wrong_name = true;
                }
            }
        }
        // A misspelt name also leaves an argument without a value, which is not a second mistake.
        if !has_wrong_name {
            for (name, _) in
                names.iter().zip(&values).filter(|(name, value)| value.is_none() && *name != "_")
            {
                errors.add(attr, format!("this example has no value for `{name}`; {usage}"));
            }
        }
        Self { values }
    }
}

/// Parses the `pattern = value` pairs in `attr`. `usage` ends each error message.
fn parse_pairs(attr: &Attribute, usage: &str) -> Result<Vec<(Written<Pat>, Written<Expr>)>> {
    if !matches!(attr.meta, Meta::List(_)) {
        return Err(Error::new_spanned(attr, format!("expected values; {usage}")));
    }
    attr.parse_args_with(|input: ParseStream| {
        let mut pairs = Vec::new();
        while !input.is_empty() {
            let malformed = Error::new(input.span(), format!("expected `name = value`; {usage}"));
            let pattern = input.call(Written::parse_pattern).map_err(|_| malformed.clone())?;
            if input.parse::<Token![=]>().is_err() || input.is_empty() || input.peek(Token![,]) {
                return Err(malformed);
            }
            pairs.push((pattern, input.parse()?));
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(pairs)
    })
}
