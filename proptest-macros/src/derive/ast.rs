//! The type under `derive(Arbitrary)`, parsed and checked.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Data, DeriveInput, Error, Expr, Fields, Generics, Ident, Member, Result, Type};

use super::attr::{self, Attrs, Position};
use crate::binding::take_strategy;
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
    pub member: Member,
    pub ty: Type,
    pub origin: Origin,
}

pub enum Origin {
    Arbitrary,
    Default,
    Strategy(Box<Expr>),
}

impl Item {
    pub fn new(input: DeriveInput) -> Result<Self> {
        let name = input.ident;
        let attrs = attr::parse(&input.attrs, Position::Type)?;
        let is_enum = matches!(input.data, Data::Enum(_));
        let mut variants = Vec::new();
        match input.data {
            Data::Struct(data) => variants.push(Variant::new(quote!(Self), 1, data.fields)?),
            Data::Enum(data) => {
                for variant in data.variants {
                    let (name, attrs) =
                        (variant.ident, attr::parse(&variant.attrs, Position::Variant)?);
                    let weight = if attrs.skip { 0 } else { attrs.weight.unwrap_or(1) };
                    variants.push(Variant::new(quote!(Self::#name), weight, variant.fields)?);
                }
            }
            Data::Union(data) => {
                let message = "`Arbitrary` cannot be derived for a union; implement it, and draw the field to set";
                return Err(Error::new_spanned(data.union_token, message));
            }
        }
        variants.retain(|variant| variant.weight > 0);
        if variants.is_empty() {
            let message =
                "this enum has no variant to generate; it needs one without `skip` or `weight = 0`";
            return Err(Error::new_spanned(name, message));
        }
        variants.sort_by_cached_key(|variant| variant.is_recursive(&name));
        Ok(Self { name, generics: input.generics, attrs, is_enum, variants })
    }
}

impl Variant {
    fn new(path: TokenStream, weight: u32, fields: Fields) -> Result<Self> {
        let fields = fields.into_iter().enumerate().map(Field::new).collect::<Result<_>>()?;
        Ok(Self { path, weight, fields })
    }

    /// As far as syntax can tell. The runtime deals with aliases and mutual recursion.
    fn is_recursive(&self, name: &Ident) -> bool {
        let mut types = self.fields.iter().map(|field| field.ty.to_token_stream());
        types.any(|ty| mentions(ty, &|ident| ident == name || ident == "Self"))
    }
}

impl Field {
    fn new((index, mut field): (usize, syn::Field)) -> Result<Self> {
        let strategy = take_strategy(&mut field.attrs)?;
        let origin = match (strategy, attr::parse(&field.attrs, Position::Field)?.default) {
            (Some(strategy), true) => {
                let message =
                    "a `default` field draws nothing; keep `#[strategy]` or `#[generate(default)]`";
                return Err(Error::new_spanned(strategy, message));
            }
            (Some(strategy), false) => Origin::Strategy(Box::new(strategy)),
            (None, true) => Origin::Default,
            (None, false) => Origin::Arbitrary,
        };
        let member = field.ident.map_or(index.into(), Member::Named);
        Ok(Self { member, ty: field.ty, origin })
    }

    /// Whether the field's strategy uses `name` as a value. A call of it is some function's.
    pub fn reads(&self, name: &Ident) -> bool {
        matches!(&self.origin, Origin::Strategy(strategy) if reads(strategy.to_token_stream(), name))
    }

    /// The name by which later strategies see the field.
    pub fn local(&self) -> Ident {
        match &self.member {
            Member::Named(name) => name.clone(),
            Member::Unnamed(index) => format_ident!("_{}", index.index),
        }
    }
}
