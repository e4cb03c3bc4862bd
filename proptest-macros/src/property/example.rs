//! `#[example(name = value, ..)]`.

use syn::parse::ParseStream;
use syn::{Attribute, Error, Expr, Meta, Pat, Result, Token};

use crate::binding::{Binding, name_of};

/// A value for each argument. One named `_` may have none, and is then generated.
pub struct Example(pub Vec<Option<Expr>>);

impl Example {
    pub fn parse(attr: &Attribute, arguments: &[Binding]) -> Result<Self> {
        let names: Vec<_> = arguments.iter().map(Binding::name).collect();
        let usage = names.iter().map(|name| format!("{name} = ..")).collect::<Vec<_>>().join(", ");
        let usage = format!("write `#[example({usage})]`");
        let Meta::List(list) = &attr.meta else {
            return Err(Error::new_spanned(attr, format!("expected values; {usage}")));
        };
        let mut values: Vec<_> = names.iter().map(|_| None).collect();
        list.parse_args_with(|input: ParseStream<'_>| {
            while !input.is_empty() {
                let start = input.span();
                let pattern =
                    Pat::parse_single(input).and_then(|it| input.parse::<Token![=]>().map(|_| it));
                let pattern = pattern
                    .map_err(|_| Error::new(start, format!("expected `name = value`; {usage}")))?;
                let name = name_of(&pattern);
                let Some(index) =
                    (0..names.len()).find(|&i| names[i] == name && values[i].is_none())
                else {
                    let problem =
                        if names.contains(&name) { "is given twice" } else { "is not an argument" };
                    return Err(Error::new_spanned(
                        pattern,
                        format!("`{name}` {problem}; {usage}"),
                    ));
                };
                values[index] = Some(input.parse()?);
                if !input.is_empty() {
                    input.parse::<Token![,]>()?;
                }
            }
            Ok(())
        })?;
        match names.iter().zip(&values).find(|(name, value)| value.is_none() && *name != "_") {
            Some((name, _)) => Err(Error::new_spanned(
                attr,
                format!("this example has no value for `{name}`; {usage}"),
            )),
            None => Ok(Self(values)),
        }
    }
}
