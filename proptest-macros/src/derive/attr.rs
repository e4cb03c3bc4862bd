//! `#[generate(..)]` on a type, a variant or a field.

use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Expr, LitInt, LitStr, Meta, Path, Result, Token, WherePredicate};

use crate::meta::{flag, name, value};

#[derive(Clone, Copy, PartialEq, Eq)]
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

    fn options(self) -> &'static [&'static str] {
        match self {
            Self::Type => &["filter", "bound", "crate"],
            Self::Variant => &["weight", "skip"],
            Self::Field => &["default"],
        }
    }

    fn refusal(self, name: &str) -> String {
        let mut others = [Self::Type, Self::Variant, Self::Field].into_iter();
        match others.find(|other| other.options().contains(&name)) {
            Some(other) => format!("`{name}` goes on {}, not on {}", other.noun(), self.noun()),
            None => format!("unknown option `{name}`; {}", self.usage()),
        }
    }

    fn usage(self) -> String {
        format!("on {}, `#[generate(..)]` takes `{}`", self.noun(), self.options().join("`, `"))
    }
}

#[derive(Default)]
pub struct Attrs {
    pub filter: Option<Expr>,
    pub bound: Option<Punctuated<WherePredicate, Token![,]>>,
    pub krate: Option<Path>,
    pub weight: Option<u32>,
    pub skip: bool,
    pub default: bool,
}

pub fn parse(attrs: &[Attribute], position: Position) -> Result<Attrs> {
    let (mut parsed, mut seen) = (Attrs::default(), Vec::new());
    if let Some(attr) = attrs.iter().find(|attr| attr.path().is_ident("strategy")) {
        let message = "`#[strategy]` goes on a field; to use a strategy for the whole type, implement `Arbitrary`";
        return Err(Error::new_spanned(attr, message));
    }
    for attr in attrs.iter().filter(|attr| attr.path().is_ident("generate")) {
        if !matches!(attr.meta, Meta::List(_)) {
            return Err(Error::new_spanned(attr, position.usage()));
        }
        attr.parse_nested_meta(|meta| {
            let name = name(&meta, &mut seen)?;
            match name.as_str() {
                name if !position.options().contains(&name) => {
                    return Err(meta.error(position.refusal(name)));
                }
                "filter" => parsed.filter = Some(value(&meta, "|value| value.is_valid()")?),
                "bound" => {
                    let bound: LitStr = value(&meta, "\"T: Arbitrary + Ord\"")?;
                    parsed.bound = Some(bound.parse_with(Punctuated::parse_terminated)?);
                }
                "crate" => parsed.krate = Some(value(&meta, "my_name")?),
                "weight" => {
                    let weight: LitInt = value(&meta, "3")?;
                    let message = "a weight is a whole number from 0 to `u32::MAX`";
                    parsed.weight = Some(
                        weight.base10_parse().map_err(|_| Error::new(weight.span(), message))?,
                    );
                }
                "skip" => parsed.skip = flag(&meta)?,
                _ => parsed.default = flag(&meta)?,
            }
            if parsed.skip && parsed.weight.is_some() {
                return Err(meta.error("a skipped variant has no weight; keep `skip` or `weight`"));
            }
            Ok(())
        })?;
    }
    Ok(parsed)
}
