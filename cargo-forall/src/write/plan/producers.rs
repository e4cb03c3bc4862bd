//! Finds the functions that give a value of one of the crate's types, and calls them in the body of
//! a property. That is how a test gets a value that borrows, or that has no `Debug`.

use std::rc::Rc;

use super::Planner;
use super::body::{self, Body, Place};
use super::call::Call;
use super::draws::Hint;
use crate::write::api::{Access, Api, Ban, Bindings, Ty, Variant};
use crate::write::code;

/// A value is built by a chain of at most this many calls.
const MAX_DEPTH: usize = 3;
/// At most this many producers of a type are tried for one value.
const MAX_TRIES: usize = 5;

/// A call whose result is or holds a value of some type.
#[derive(Clone)]
pub struct Producer<'a> {
    pub call: Call<'a>,
    pub location: Location,
    /// Whether the function is known to panic on some arguments.
    pub may_panic: bool,
}

/// Where a value lies within another one.
#[derive(Clone)]
pub struct Location {
    /// A pattern for the outer value, with `{}` in place of the inner one.
    pub pattern: String,
    /// Whether the pattern may fail to match.
    pub is_refutable: bool,
    /// The type of what the pattern binds, which may be a reference.
    pub ty: Ty,
    /// Whether the pattern is for the first item of the outer value, which is an iterator.
    pub is_first_item: bool,
}

/// Finds the first value within `outer` whose type satisfies `is_wanted`. It looks through `Result`s,
/// `Option`s and tuples. `None` if there is no such value.
pub fn locate(outer: &Ty, is_wanted: &mut dyn FnMut(&Ty) -> bool) -> Option<Location> {
    if is_wanted(outer) {
        return Some(Location {
            pattern: "{}".to_owned(),
            is_refutable: false,
            ty: outer.clone(),
            is_first_item: false,
        });
    }
    if let Ty::Tuple(parts) = outer {
        // A parser may return the rest of its input before its result, so the last part goes first.
        return parts.iter().enumerate().rev().find_map(|(position, part)| {
            let inner = locate(part, is_wanted)?;
            let mut patterns = vec!["_"; parts.len()];
            patterns[position] = &inner.pattern;
            Some(Location { pattern: format!("({})", patterns.join(", ")), ..inner })
        });
    }
    match outer.standard()? {
        ("Result", [content, ..]) => Some(locate(content, is_wanted)?.within("Ok")),
        ("Option", [content]) => Some(locate(content, is_wanted)?.within("Some")),
        _ => None,
    }
}

impl Location {
    /// The location within a value of the tuple variant `variant`, whose only field holds this one.
    fn within(self, variant: &str) -> Self {
        Self { pattern: format!("{variant}({})", self.pattern), is_refutable: true, ..self }
    }

    /// The statement that binds `variable` to the value within `expression`, or else runs `otherwise`.
    pub fn bind(&self, variable: &str, expression: &str, otherwise: &str) -> String {
        let pattern = self.pattern.replace("{}", variable);
        let next = if self.is_first_item { ".next()" } else { "" };
        let otherwise =
            if self.is_refutable { format!(" else {{ {otherwise} }}") } else { String::new() };
        format!("let {pattern} = {expression}{next}{otherwise};\n")
    }
}

/// Like [`locate`], but also looks into the errors, the first item of an iterator, and the variants of
/// one of the crate's enums.
fn locate_deeply(
    api: &Api,
    output: &Ty,
    is_wanted: &mut dyn FnMut(&Ty) -> bool,
) -> Option<Location> {
    let in_variant = |is_wanted: &mut dyn FnMut(&Ty) -> bool| {
        let Ty::Named(name, _) = output else { return None };
        api.definition_of(output)?.variants.iter().find_map(|variant| {
            let [field] = &api.fields_of(output, variant)[..] else { return None };
            let path = format!("{}::{}", api.path(name)?, variant.name.as_ref()?);
            Some(
                locate(&field.ty, is_wanted)
                    .filter(|_| field.name == "0" && variant.is_open)?
                    .within(&path),
            )
        })
    };
    let in_item = |is_wanted: &mut dyn FnMut(&Ty) -> bool| {
        let location = locate(&api.item_of(output)?, is_wanted)?.within("Some");
        Some(Location { is_first_item: true, ..location })
    };
    let in_error = |is_wanted: &mut dyn FnMut(&Ty) -> bool| match output.standard()? {
        ("Result", [_, error]) => Some(locate(error, is_wanted)?.within("Err")),
        _ => None,
    };
    locate(output, is_wanted)
        .or_else(|| in_variant(is_wanted))
        .or_else(|| in_item(is_wanted))
        .or_else(|| in_error(is_wanted))
}

impl<'a> Planner<'a> {
    /// The calls that give a value of `ty` or a reference to one, and take none. The best are first.
    pub(super) fn producers(&mut self, ty: &Ty) -> Rc<[Producer<'a>]> {
        if let Some(known) = self.producers.get(ty) {
            return known.clone();
        }
        let mut found = Vec::new();
        for (index, function) in self.api.functions.iter().enumerate() {
            let may_panic =
                function.ban == Some(Ban::Panics) || self.decisions.asserting.contains_key(&index);
            let mut bindings = Bindings::new();
            let mut gives = |part: &Ty| {
                part.referent().local().is_some() && part.referent().unify(ty, &mut bindings)
            };
            if self.is_skipped(function)
                || function.ban.is_some() && !may_panic
                || locate_deeply(self.api, &function.output, &mut gives).is_none()
            {
                continue;
            }
            let call = Call::new(self.api, index, bindings);
            let takes_one = call.params.iter().any(|param| param.ty.parts().contains(ty));
            let location = locate_deeply(self.api, &call.output, &mut |part| part.referent() == ty);
            found.extend(location.filter(|_| !takes_one).map(|location| Producer {
                call,
                location,
                may_panic,
            }));
        }
        found.sort_by_cached_key(|Producer { call, location, may_panic }| {
            let has_samples = !self.samples.of(call.function).is_empty();
            let is_unlikely = location.is_refutable && call.takes_input() && !has_samples;
            let is_indirect = location.is_first_item
                || location.pattern.contains("::")
                || location.pattern.starts_with("Err");
            let is_conversion = call.function.standard_trait().is_some();
            let consumes =
                call.receiver().is_some_and(|receiver| receiver.access() != Some(Access::Shared));
            (
                *may_panic,
                is_indirect,
                call.receiver().is_some(),
                is_unlikely,
                !call.takes_input(),
                is_conversion,
                consumes,
                call.params.len(),
            )
        });
        self.producers.entry(ty.clone()).or_insert(found.into()).clone()
    }

    /// An expression for a value of the crate's type `ty`, or with `access` for a reference to one.
    /// The statements that build it are added to `body`. `None` if nothing gives such a value.
    pub(super) fn produce(
        &mut self,
        body: &mut Body,
        ty: &Ty,
        access: Option<Access>,
        hint: &Hint,
    ) -> Option<String> {
        let definition = self.api.usable_definition(ty)?;
        let attempt = (ty.clone(), access, body.depth);
        if body.place == Place::Arm
            || body.depth >= MAX_DEPTH
            || self.unproducible.contains(&attempt)
        {
            return None;
        }
        let fits = |producer: &&Producer| match (access, producer.location.ty.access()) {
            (Some(Access::Static), given) => given == access || producer.call.function.is_constant,
            (_, None) | (Some(Access::Shared), _) => true,
            (needed, given) => needed == given,
        };
        let producers = self.producers(ty);
        let mut is_refused = false;
        for producer in producers.iter().filter(fits).take(MAX_TRIES) {
            let key = format!("{}/{}", body.key, producer.call.function.label);
            is_refused |= self.is_refused(&key);
            if !self.is_refused(&key)
                && let Some(value) = self.attempt(body, |planner, body| {
                    planner.call_producer(body, producer, &key, access, hint)
                })
            {
                return Some(value);
            }
        }
        for variant in definition
            .variants
            .iter()
            .filter(|variant| variant.is_open && access != Some(Access::Static))
        {
            let literal = self.attempt(body, |planner, body| {
                body.depth += 1;
                let literal = planner.literal(body, ty, variant)?;
                body.depth -= 1;
                let name = body.bind(&hint.name, &literal, access == Some(Access::Mutable));
                Some(borrow(&name, access))
            });
            if literal.is_some() {
                return literal;
            }
        }
        if !is_refused {
            self.unproducible.insert(attempt);
        }
        None
    }

    fn call_producer(
        &mut self,
        body: &mut Body,
        producer: &Producer,
        key: &str,
        access: Option<Access>,
        hint: &Hint,
    ) -> Option<String> {
        body.depth += 1;
        let mut expression = self.invoke(body, &producer.call, None)?;
        body.depth -= 1;
        let mut location = producer.location.clone();
        if producer.call.function.is_constant && access == Some(Access::Static) {
            return Some(if location.ty.access().is_some() {
                expression
            } else {
                format!("&{expression}")
            });
        }
        if producer.may_panic && !location.is_first_item {
            expression = format!("unless_panic(|| {expression})");
            location = location.within("Some");
        }
        let name = body.name(&hint.name);
        let is_reference = location.ty.access().is_some();
        let pattern = body::pattern(&name, access == Some(Access::Mutable) && !is_reference);
        body.setup += &code::part(key, &location.bind(&pattern, &expression, "return"));
        Some(if is_reference { name } else { borrow(&name, access) })
    }

    /// The literal for `variant` of `ty`, whose fields are added to `body`. `None` if a field cannot
    /// be supplied.
    pub(super) fn literal(
        &mut self,
        body: &mut Body,
        ty: &Ty,
        variant: &Variant,
    ) -> Option<String> {
        let Ty::Named(name, _) = ty else { return None };
        let mut path = self.api.path(name)?;
        path.extend(variant.name.as_ref().map(|name| format!("::{name}")));
        let fields = self.api.fields_of(ty, variant);
        let is_tuple = fields.first().is_some_and(|field| field.name == "0");
        // A method that gives a number is likely to do arithmetic on the fields.
        let takes_any_number = variant.name.is_some()
            || !self
                .methods(ty)
                .iter()
                .any(|method| method.output.is_integer() || method.output == *ty);
        let mut values = Vec::new();
        for field in &fields {
            let hint = Hint {
                takes_any_number,
                samples: self.samples.of_field(&field.name),
                ..Hint::named(&field.name)
            };
            let value = self.argument(body, &field.ty, &hint)?;
            values.push(if is_tuple || value == field.name {
                value
            } else {
                format!("{}: {value}", field.name)
            });
        }
        Some(match values.join(", ") {
            list if is_tuple => format!("{path}({list})"),
            list if variant.is_unit => format!("{path}{list}"),
            list => format!("{path} {{ {list} }}"),
        })
    }

    /// The first variant of `ty` that has no fields, as an expression. `None` if it has none.
    pub(super) fn simplest_literal(&mut self, ty: &Ty) -> Option<String> {
        let variants = &self.api.definition_of(ty)?.variants;
        let variant =
            variants.iter().find(|variant| variant.is_open && variant.fields.is_empty())?;
        self.literal(&mut Body::new("", Place::Arm), ty, variant)
    }
}

/// The expression that gives `access` to the variable `name`, or moves it if there is no `access`.
fn borrow(name: &str, access: Option<Access>) -> String {
    match access {
        None => name.to_owned(),
        Some(Access::Mutable) => format!("&mut {name}"),
        Some(_) => format!("&{name}"),
    }
}
