//! The parsed form of a type under `#[derive(Arbitrary)]`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Data, DeriveInput, Expr, Fields, Generics, Member, Type};

use super::attr::{Options, Position};
use crate::binding::{shadowing, take_strategy};
use crate::errors::Errors;
use crate::syntax::written::Written;
use crate::tokens::mentions;

/// A struct or an enum, with what our attributes say about it.
pub struct Item {
    pub name: Ident,
    pub generics: Generics,
    pub options: Options,
    pub is_enum: bool,
    /// The variants that are generated: first those that do not contain the type itself, then the others,
    /// each in the order of the source. A struct has one. Saved cases refer to variants by position in this
    /// list, so the order must never change.
    pub variants: Vec<Variant>,
}

/// A variant of an enum, or the only shape of a struct.
pub struct Variant {
    /// `Self::Name`, or `Self` for a struct.
    pub path: TokenStream,
    pub weight: u32,
    pub fields: Vec<Field>,
}

/// A field of a struct or a variant.
pub struct Field {
    pub member: Member,
    /// The name by which the strategies of later fields see this field: its own, or `_0`, `_1` and so on.
    pub variable: Ident,
    pub ty: Type,
    pub origin: Origin,
}

/// Where the value of a field comes from.
pub enum Origin {
    /// The default strategy of the field's type.
    Arbitrary,
    /// `Default::default()`, because of `#[generate(default)]`.
    Default,
    /// The expression in `#[strategy(..)]`.
    Strategy(Box<Written<Expr>>),
}

impl Item {
    /// Reads our attributes on `input`, its variants and its fields. Mistakes in them go to `errors`.
    pub fn new(input: &DeriveInput, errors: &mut Errors) -> Self {
        let options = Options::parse(&input.attrs, Position::Type, errors);
        let mut variants = match &input.data {
            Data::Struct(data) => vec![Variant::new(quote!(Self), 1, &data.fields, errors)],
            Data::Enum(data) => {
                data.variants.iter().map(|variant| Variant::of_enum(variant, errors)).collect()
            }
            Data::Union(_) => Vec::new(),
        };
        variants.retain(|variant| variant.weight > 0);
        variants.sort_by_key(|variant| variant.is_recursive(&input.ident));
        Self {
            name: input.ident.clone(),
            generics: input.generics.clone(),
            options,
            is_enum: matches!(input.data, Data::Enum(_)),
            variants,
        }
    }
}

impl Variant {
    fn of_enum(variant: &syn::Variant, errors: &mut Errors) -> Self {
        let options = Options::parse(&variant.attrs, Position::Variant, errors);
        let weight = options.weight.unwrap_or(if options.is_skipped { 0 } else { 1 });
        let name = &variant.ident;
        Self::new(quote!(Self::#name), weight, &variant.fields, errors)
    }

    fn new(path: TokenStream, weight: u32, fields: &Fields, errors: &mut Errors) -> Self {
        let fields = fields
            .iter()
            .zip(fields.members())
            .map(|(field, member)| Field::new(field, member, errors));
        Self { path, weight, fields: fields.collect() }
    }

    /// Returns true if the type of a field mentions `Self` or the enum's `name`. The runtime deals with
    /// recursion through aliases and other types, which syntax does not show.
    fn is_recursive(&self, name: &Ident) -> bool {
        let is_own_name = |ident: &Ident| ident == name || ident == "Self";
        self.fields.iter().any(|field| mentions(field.ty.to_token_stream(), &is_own_name))
    }
}

impl Field {
    fn new(field: &syn::Field, member: Member, errors: &mut Errors) -> Self {
        let strategy = take_strategy(&mut field.attrs.clone(), errors);
        let is_default = Options::parse(&field.attrs, Position::Field, errors).is_default;
        let origin = match strategy {
            Some(strategy) => {
                if is_default {
                    let message = "a `default` field draws nothing; keep `#[strategy]` or `#[generate(default)]`";
                    errors.add(&strategy, message);
                }
                Origin::Strategy(Box::new(strategy))
            }
            None if is_default => Origin::Default,
            None => Origin::Arbitrary,
        };
        let variable = match &member {
            Member::Named(name) => name.clone(),
            Member::Unnamed(position) => format_ident!("_{}", position.index),
        };
        Self { member, variable, ty: field.ty.clone(), origin }
    }

    /// Returns true if this field has a strategy that uses `name` as a variable.
    pub fn reads(&self, name: &Ident) -> bool {
        matches!(&self.origin, Origin::Strategy(strategy) if shadowing::reads(strategy.source(), name))
    }
}
