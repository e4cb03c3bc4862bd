//! Parses `#[generate(..)]` on a type, a variant or a field.

use proc_macro2::TokenStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Expr, ExprLit, Lit, Meta, Result, Token, WherePredicate};

use crate::errors::Errors;
use crate::syntax::fragments::ungrouped_expr;
use crate::syntax::options::{self, Setting};
use crate::syntax::written::Written;

/// What a `#[generate]` attribute is attached to, which decides the options that it takes.
#[derive(Clone, Copy)]
pub enum Position {
    Type,
    Variant,
    Field,
}

impl Position {
    fn noun(self) -> &'static str {
        match self {
            Self::Type => "the type",
            Self::Variant => "a variant",
            Self::Field => "a field",
        }
    }

    fn option_names(self) -> &'static [&'static str] {
        match self {
            Self::Type => &["filter", "bound", "crate"],
            Self::Variant => &["weight", "skip"],
            Self::Field => &["default"],
        }
    }

    /// Returns the error message for the option `name`, which this position does not take.
    fn refusal(self, name: &str) -> String {
        let mut positions = [Self::Type, Self::Variant, Self::Field].into_iter();
        match positions.find(|other| other.option_names().contains(&name)) {
            Some(other) => format!("`{name}` goes on {}, not on {}", other.noun(), self.noun()),
            None => format!("unknown option `{name}`; {}", self.usage()),
        }
    }

    fn usage(self) -> String {
        format!(
            "on {}, `#[generate(..)]` takes `{}`",
            self.noun(),
            self.option_names().join("`, `")
        )
    }
}

/// The options of all `#[generate]` attributes on one type, variant or field.
#[derive(Default)]
pub struct Options {
    pub filter: Option<Written<Expr>>,
    /// The `where` predicates that replace the inferred ones, if the user gave any.
    pub bound: Option<Punctuated<WherePredicate, Token![,]>>,
    /// The path of the library, if the user gave one.
    pub krate: Option<TokenStream>,
    pub weight: Option<u32>,
    pub is_skipped: bool,
    pub is_default: bool,
}

impl Options {
    /// Parses the `#[generate]` attributes among `attrs`. An option with a mistake goes to `errors`, and
    /// keeps its default.
    pub fn parse(attrs: &[Attribute], position: Position, errors: &mut Errors) -> Self {
        let mut lists = Vec::new();
        for attr in attrs.iter().filter(|attr| attr.path().is_ident("generate")) {
            match &attr.meta {
                Meta::List(list) => lists.push(list.tokens.clone()),
                _ => errors.add(attr, position.usage()),
            }
        }
        let mut options = Self::default();
        for setting in options::parse(lists, errors) {
            errors.recover(options.set(&setting, position));
        }
        options
    }

    fn set(&mut self, setting: &Setting, position: Position) -> Result<()> {
        match (position, setting.name.to_string().as_str()) {
            (Position::Type, "filter") => {
                self.filter = Some(setting.expression("|value| value.is_valid()")?)
            }
            (Position::Type, "bound") => {
                let text = setting.string("\"T: Arbitrary + Ord\"")?;
                self.bound = Some(text.parse_with(Punctuated::parse_terminated)?);
            }
            (Position::Type, "crate") => self.krate = Some(setting.path("my_name")?),
            (Position::Variant, "weight") => self.weight = Some(weight(&setting.expression("3")?)?),
            (Position::Variant, "skip") => self.is_skipped = setting.flag()?,
            (Position::Field, "default") => self.is_default = setting.flag()?,
            (_, name) => return Err(setting.name_error(&position.refusal(name))),
        }
        if self.is_skipped && self.weight.is_some() {
            return Err(setting.error("a skipped variant has no weight; keep `skip` or `weight`"));
        }
        Ok(())
    }
}

/// Reads the value of a `weight` option, which must be a literal.
fn weight(value: &Written<Expr>) -> Result<u32> {
    let number = match ungrouped_expr(&value.tree) {
        Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
        _ => None,
    };
    number
        .ok_or_else(|| Error::new(value.start(), "a weight is a whole number from 0 to `u32::MAX`"))
}
