//! Checks that `Arbitrary` can be derived for a type, and that no `#[strategy]` is misplaced.

use syn::{Data, DeriveInput};

use super::ast::Item;
use crate::errors::Errors;

/// Reports to `errors` the mistakes that concern the whole type. `item` is the parsed form of `input`.
pub fn check(input: &DeriveInput, item: &Item, errors: &mut Errors) {
    let mut outside_fields = Vec::from_iter(&input.attrs);
    match &input.data {
        Data::Struct(_) => {}
        Data::Enum(data) => {
            outside_fields.extend(data.variants.iter().flat_map(|variant| &variant.attrs));
            if item.variants.is_empty() {
                let message = "this enum has no variant to generate; it needs one without `skip` or `weight = 0`";
                errors.add(&input.ident, message);
            }
        }
        Data::Union(data) => errors.add(
            data.union_token,
            "`Arbitrary` cannot be derived for a union; implement it, and draw the field to set",
        ),
    }
    for attr in outside_fields.into_iter().filter(|attr| attr.path().is_ident("strategy")) {
        errors.add(
            attr,
            "`#[strategy]` goes on a field; to use a strategy for the whole type, implement `Arbitrary`",
        );
    }
}
