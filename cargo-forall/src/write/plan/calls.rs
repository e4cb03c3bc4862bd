//! Writes the properties that say that a function does not panic. Each function gets its own, so that
//! one failure does not hide another.

use std::collections::BTreeSet;

use super::body::{Body, Place};
use super::call::Call;
use super::draws::Hint;
use super::generics;
use super::results::is_getter;
use super::{Kind, Planner, TestKind, names};
use crate::write::api::{Access, Api, Bindings, Function, Param, Ty};
use crate::write::code::{self, CHECK_START};

/// The end of the name of a function's property.
const CLAIM: &str = "does_not_panic";
/// The messages of std's panics that by convention blame the caller for a bad index, divisor or factor.
const BAD_NUMBERS: [&str; 7] = [
    "out of bounds",
    "out of range",
    "divide by zero",
    "divisor of zero",
    "multiply with overflow",
    "shift left with overflow",
    "shift right with overflow",
];
/// The messages of std's panics that blame the caller for a bad position in text or bytes.
const BAD_POSITIONS: [&str; 3] = ["out of bounds", "out of range", "char boundary"];

/// The messages with which std refuses a size that memory cannot hold.
const BAD_SIZES: [&str; 2] = ["capacity overflow", "memory allocation of"];

/// The name of the property of the function with this `label`.
pub fn no_panic_name(label: &str) -> String {
    names::of_test(label, CLAIM)
}

/// The messages with which a panic of the function number `index` is the caller's fault. A function
/// that reads input must take any, so only its checks of other arguments count.
///
/// With `is_indirect`, the panic may be due to an earlier call or to a later one, so only the
/// function's own assertions count.
pub fn refusal_messages(api: &Api, index: usize, is_indirect: bool) -> Vec<String> {
    let call = Call::new(api, index, Bindings::new());
    let assertions =
        call.function.assertions.iter().filter(|assertion| assertion.is_own || !is_indirect);
    // A getter has no argument to refuse, so its `expect` states an invariant of the value.
    let assertions = assertions.filter(|assertion| !(assertion.is_expect && is_getter(&call)));
    let mut messages = Vec::from_iter(assertions.map(|assertion| assertion.message.clone()));
    if call.takes_input() {
        messages.retain(|message| {
            let words = code::words(message);
            let named =
                Vec::from_iter(call.params.iter().filter(|param| words.contains(&param.name)));
            !named.is_empty() && named.iter().all(|param| param.ty.input().is_none())
        });
        let is_position = |param: &Param| {
            param.ty.is("usize")
                && (Hint::named(&param.name).is_index() || param.name.ends_with("_len"))
        };
        if call.params.iter().any(is_position) && !call.output.is_fallible() {
            messages.extend(BAD_POSITIONS.map(String::from));
        }
    } else if has_number(&call) {
        messages.extend(BAD_SIZES.map(String::from));
        if !is_indirect && !call.output.is_fallible() {
            messages.extend(BAD_NUMBERS.map(String::from));
        }
    }
    messages
}

/// Whether the function number `index` reads text, bytes or a reader.
pub fn takes_input(api: &Api, index: usize) -> bool {
    Call::new(api, index, Bindings::new()).takes_input()
}

/// Whether an argument of `call` is an integer that the function can compute with. A generic element for
/// which `u8` was chosen does not count.
fn has_number(call: &Call) -> bool {
    let Function { generics, params, .. } = call.function;
    let is_element = |declared: &Ty| {
        let mut bounds = generics.bounds.iter().filter(|(ty, _)| ty == declared);
        matches!(declared, Ty::Param(_)) && bounds.all(|(_, bound)| generics::is_plain(bound))
    };
    call.params.iter().zip(params).any(|(param, declared)| {
        param.name != "self" && param.ty.is_integer() && !is_element(&declared.ty)
    })
}

impl Planner<'_> {
    /// Writes a property for each function that reads input, and for each other one that no inspector
    /// or state machine calls.
    pub(super) fn plan_calls(&mut self) {
        for ty in self.subject_types() {
            self.inspector(&ty);
        }
        let callers = self.items.iter().filter(|item| item.kind != Kind::Strategy);
        let shared = BTreeSet::from_iter(callers.flat_map(|item| item.members.clone()));
        for (index, function) in self.api.functions.iter().enumerate() {
            if function.is_constant || !self.may_call(index) || !self.is_selected(&function.label) {
                continue;
            }
            let call = Call::new(self.api, index, Bindings::new());
            if call.takes_input()
                || function.is_counted() && !shared.contains(&index) && !call.params.is_empty()
            {
                self.plan_call(&call);
            }
        }
    }

    /// Writes a property for each function without parameters that no other property calls.
    pub(super) fn plan_constant_calls(&mut self) {
        let reachable = self.reachable();
        let items = self.items.iter().filter(|item| reachable.contains(&item.name));
        let called = BTreeSet::from_iter(items.flat_map(|item| code::calls(&item.code())));
        for (index, function) in self.api.functions.iter().enumerate() {
            let is_wanted = function.is_counted()
                && function.params.is_empty()
                && self.is_selected(&function.label);
            if is_wanted && self.may_call(index) && !called.contains(&index) {
                self.plan_call(&Call::new(self.api, index, Bindings::new()));
            }
        }
    }

    fn plan_call(&mut self, call: &Call) {
        let label = &call.function.label;
        let name = self.function_test_name(label, CLAIM);
        let mut body = Body::new(&name, Place::Property);
        let Some(expression) = self.invoke(&mut body, call, None) else {
            let missing = self.missing_argument(call);
            self.unsupplied.insert(call.index, missing);
            return;
        };
        let mut statements = format!("{CHECK_START}{}", self.consume(&name, call, &expression));
        if let Some(receiver) =
            call.receiver().filter(|receiver| receiver.access() == Some(Access::Mutable))
            && let Some(inspector) = self.inspector(receiver.referent())
            && let Some(param) =
                body.params.first().filter(|param| param.is_mutable && body.setup.is_empty())
        {
            statements += &format!("{inspector}(&{});\n", param.name);
        }
        let comment = format!("A failure is a panic in `{label}`, or in the use of what it gives.");
        self.add_property(TestKind::NoPanic(Some(call.index)), &comment, &body, &statements);
    }

    /// The name of the first parameter type of `call` that cannot be supplied.
    fn missing_argument(&mut self, call: &Call) -> String {
        let is_missing = |position: &usize| {
            let hint = self.hint(call, *position);
            self.argument(&mut Body::new("", Place::Property), &call.params[*position].ty, &hint)
                .is_none()
        };
        let missing =
            (0..call.params.len()).find(is_missing).map(|position| &call.params[position]);
        missing.map_or("its generic arguments".to_owned(), |param| {
            match self.title(param.ty.referent()) {
                title if title.is_empty() => format!("`{}`", param.name),
                title => format!("`{title}`"),
            }
        })
    }

    /// Writes a property that inspects any value of a type, if it has getters and users can write its values as
    /// literals, or if no other property inspects it.
    pub(super) fn plan_inspections(&mut self) {
        for ty in self.subject_types() {
            let Some(inspector) = self.inspector(&ty) else { continue };
            let has_getters =
                self.items.iter().any(|item| item.name == inspector && !item.members.is_empty());
            let is_open = self
                .api
                .definition_of(&ty)
                .is_some_and(|own| own.variants.iter().any(|variant| variant.is_open));
            let is_printed =
                self.api.implements(&ty, "Display") && !self.api.implements(&ty, "Error");
            // A type that a function returns is printed there. Its literals would add only values that the
            // crate never makes.
            let is_unused = !self.reachable().contains(&inspector);
            if !(has_getters && (is_open || is_unused) || is_open && is_printed && is_unused) {
                continue;
            }
            let name = self.test_name(&self.type_name(&ty), "can_be_inspected");
            let mut body = Body::new(&name, Place::Property);
            let hint = Hint::named(&self.noun(&ty));
            if let Some(value) =
                self.argument(&mut body, &Ty::reference(Access::Shared, ty.clone()), &hint)
            {
                let comment = format!(
                    "A failure is a panic in printing `{}`, or in one of its getters.",
                    self.title(&ty)
                );
                self.add_property(
                    TestKind::NoPanic(None),
                    &comment,
                    &body,
                    &format!("{CHECK_START}{inspector}({value});\n"),
                );
            }
        }
        let reachable = self.reachable();
        for item in self
            .items
            .iter()
            .filter(|item| item.kind == Kind::Inspector && !reachable.contains(&item.name))
        {
            for &index in &item.members {
                let owner = self.api.functions[index]
                    .owner()
                    .and_then(|owner| self.api.definition_of(owner)?.path.clone());
                self.unsupplied.insert(index, format!("`{}`", owner.unwrap_or_default()));
            }
        }
    }
}
