//! Parses lists of options, as in `#[property(cases = 10, exhaustive)]`, for all the attributes.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, ExprLit, Lit, LitStr, Result, Token};

use super::fragments::ungrouped_expr;
use super::written::Written;
use crate::errors::Errors;

/// One option of a list: `name` or `name = value`.
pub struct Setting {
    pub name: Ident,
    value: Value,
    /// The whole option, for errors to underline.
    tokens: TokenStream,
}

/// What follows the name of an option.
enum Value {
    Absent,
    Expression(Box<Written<Expr>>),
    /// Tokens that are not `= expression`. The error comes when the value is read, with an example.
    Malformed,
}

/// Parses the options in `lists`, which are the arguments of one or more attributes on the same item.
/// Mistakes go to `errors`, and an option that is repeated is left out.
pub fn parse(lists: impl IntoIterator<Item = TokenStream>, errors: &mut Errors) -> Vec<Setting> {
    let mut settings: Vec<Setting> = Vec::new();
    for list in lists {
        let parse_list = |input: ParseStream| {
            while !input.is_empty() {
                let setting = parse_setting(input)?;
                if settings.iter().any(|earlier| earlier.name == setting.name) {
                    errors.add(
                        &setting.name,
                        format!("`{}` is given twice; remove one", setting.name),
                    );
                } else {
                    settings.push(setting);
                }
                if !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
                    errors.push(input.error("expected `,` before this option"));
                }
            }
            Ok(())
        };
        let result = parse_list.parse2(list);
        errors.recover(result);
    }
    settings
}

/// Parses one option. Stops before a comma, or before the name of the next option if the comma is missing.
fn parse_setting(input: ParseStream) -> Result<Setting> {
    if !input.peek(Ident::peek_any) {
        return Err(input.error("expected the name of an option"));
    }
    let name = input.call(Ident::parse_any)?;
    let mut tokens = name.to_token_stream();
    let mut value = Value::Absent;
    if let Some(equals) = input.parse::<Option<Token![=]>>()? {
        equals.to_tokens(&mut tokens);
        value = match input.parse::<Written<Expr>>() {
            Ok(expr) => {
                tokens.extend(expr.source());
                Value::Expression(Box::new(expr))
            }
            Err(_) => Value::Malformed,
        };
    }
    if input.peek(Ident::peek_any) && !matches!(value, Value::Malformed) {
        return Ok(Setting { name, value, tokens });
    }
    while !input.is_empty() && !input.peek(Token![,]) {
        input.parse::<TokenTree>()?.to_tokens(&mut tokens);
        value = Value::Malformed;
    }
    Ok(Setting { name, value, tokens })
}

/// Each method that reads a value takes an `example` of a valid one, to show in its error.
impl Setting {
    /// Returns an error that underlines the whole option.
    pub fn error(&self, message: &str) -> Error {
        Error::new_spanned(&self.tokens, message)
    }

    /// Returns an error that underlines the name of the option.
    pub fn name_error(&self, message: &str) -> Error {
        Error::new_spanned(&self.name, message)
    }

    /// Reads an option that has no value, such as `exhaustive`. Its presence means true.
    pub fn flag(&self) -> Result<bool> {
        let name = &self.name;
        match self.value {
            Value::Absent => Ok(true),
            _ => Err(self
                .error(&format!("`{name}` takes no value; write just `{name}`, or leave it out"))),
        }
    }

    /// Reads the option's value as any expression.
    pub fn expression(&self, example: &str) -> Result<Written<Expr>> {
        match &self.value {
            Value::Expression(expr) => Ok((**expr).clone()),
            _ => Err(self.expected(example)),
        }
    }

    /// Reads the option's value as a string literal.
    pub fn string(&self, example: &str) -> Result<LitStr> {
        match ungrouped_expr(&self.expression(example)?.tree) {
            Expr::Lit(ExprLit { lit: Lit::Str(string), .. }) => Ok(string.clone()),
            _ => Err(self.expected(example)),
        }
    }

    /// Reads the option's value as a path, and returns its tokens.
    pub fn path(&self, example: &str) -> Result<TokenStream> {
        match ungrouped_expr(&self.expression(example)?.tree) {
            Expr::Path(path) => Ok(path.to_token_stream()),
            _ => Err(self.expected(example)),
        }
    }

    /// Reads the option's value as a single identifier.
    pub fn ident(&self, example: &str) -> Result<Ident> {
        syn::parse2(self.path(example)?).map_err(|_| self.expected(example))
    }

    fn expected(&self, example: &str) -> Error {
        self.error(&format!("expected a value as in `{} = {example}`", self.name))
    }
}
