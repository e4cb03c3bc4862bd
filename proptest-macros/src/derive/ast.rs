//! The type under `derive(Arbitrary)`, parsed and checked.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::attr::{Attrs, Position};
use crate::binding::take_strategy;
use crate::syntax::{self, Data, Error, Generics, Result};
use crate::tokens::{mentions, reads};

pub struct Item {
    pub name: Ident,
    pub generics: Generics,
    pub attrs: Attrs,
    pub is_enum: bool,
    /// Those that are generated, simplest first. A struct has one.
    pub variants: Vec<Variant>,
}

pub struct Variant {
    /// `Self` or `Self::Name`.
    pub path: TokenStream,
    pub weight: u32,
    pub fields: Vec<Field>,
}

pub struct Field {
    /// Its name or its index.
    pub member: TokenStream,
    /// The name by which later strategies see it.
    pub local: Ident,
    pub ty: TokenStream,
    pub origin: Origin,
}

pub enum Origin {
    Arbitrary,
    Default,
    Strategy(TokenStream),
}

impl Item {
    pub fn new(Data { attrs, keyword, name, generics, shapes }: Data) -> Result<Self> {
        let (attrs, is_enum) = (Attrs::parse(&attrs, Position::Type)?, keyword == "enum");
        if keyword == "union" {
            let message = "`Arbitrary` cannot be derived for a union; implement it, and draw the field to set";
            return Err(Error::on(&keyword, message));
        }
        let mut variants = Vec::new();
        for syntax::Shape { attrs, name, fields } in shapes {
            let attrs = Attrs::parse(&attrs, Position::Variant)?;
            let weight = if attrs.skip { 0 } else { attrs.weight.unwrap_or(1) };
            let fields = fields.into_iter().enumerate().map(Field::new).collect::<Result<_>>()?;
            variants.push(Variant {
                path: if is_enum { quote!(Self::#name) } else { quote!(Self) },
                weight,
                fields,
            });
        }
        variants.retain(|variant| variant.weight > 0);
        if variants.is_empty() {
            let message =
                "this enum has no variant to generate; it needs one without `skip` or `weight = 0`";
            return Err(Error::on(&name, message));
        }
        let recursive = Vec::from_iter(variants.extract_if(.., |it| it.is_recursive(&name)));
        variants.extend(recursive);
        Ok(Self { name, generics, attrs, is_enum, variants })
    }
}

impl Variant {
    /// As far as syntax can tell. The runtime deals with aliases and mutual recursion.
    fn is_recursive(&self, name: &Ident) -> bool {
        self.fields
            .iter()
            .any(|field| mentions(field.ty.clone(), &|ident| ident == name || ident == "Self"))
    }
}

impl Field {
    fn new((index, mut field): (usize, syntax::Field)) -> Result<Self> {
        let strategy = take_strategy(&mut field.attrs)?;
        let origin = match (strategy, Attrs::parse(&field.attrs, Position::Field)?.default) {
            (Some(strategy), true) => {
                let message =
                    "a `default` field draws nothing; keep `#[strategy]` or `#[generate(default)]`";
                return Err(Error::on(&strategy, message));
            }
            (Some(strategy), false) => Origin::Strategy(strategy),
            (None, true) => Origin::Default,
            (None, false) => Origin::Arbitrary,
        };
        let (member, local) = match field.name {
            Some(name) => (name.to_token_stream(), name),
            None => {
                (Literal::usize_unsuffixed(index).into_token_stream(), format_ident!("_{index}"))
            }
        };
        Ok(Self { member, local, ty: field.ty, origin })
    }

    /// Whether the field's strategy uses `name` as a value. A call of it is some function's.
    pub fn reads(&self, name: &Ident) -> bool {
        matches!(&self.origin, Origin::Strategy(strategy) if reads(strategy.clone(), name))
    }
}
