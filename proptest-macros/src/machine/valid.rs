//! Checks that an `impl` block can be a state machine, and that its methods can be rules and invariants.

use syn::{Attribute, Meta, ReceiverKind, Type};

use super::item::Impl;
use crate::errors::Errors;
use crate::syntax::attributes::is_any;
use crate::syntax::fragments::ungrouped_type;
use crate::syntax::function::Function;

/// Reports to `errors` the mistakes in the signatures of `item` and in where its attributes are.
pub fn check(item: &Impl, errors: &mut Errors) {
    if let Some((path, _)) = &item.implemented {
        errors
            .add(path, "`#[state_machine]` goes on the type's own `impl`, not on that of a trait");
    }
    for function in item.functions() {
        check_function(function, errors);
    }
    if !item.functions().any(is_meant_as_rule) {
        let message =
            "a state machine needs a rule; put `#[rule]` on a method that takes `&mut self`";
        errors.add(&item.self_ty, message);
    }
}

/// Returns true if `function` has `#[rule]`, or has an attribute on an argument that only a rule may have.
/// The second case has its own error.
fn is_meant_as_rule(function: &Function) -> bool {
    let argument_attrs = function.arguments().flat_map(|argument| &argument.attrs);
    function
        .attrs
        .iter()
        .chain(argument_attrs)
        .any(|attr| is_any(attr, &["rule", "strategy", "from"]))
}

fn check_function(function: &Function, errors: &mut Errors) {
    let mut roles = function.attrs.iter().filter(|attr| is_any(attr, &["rule", "invariant"]));
    let Some(role) = roles.next() else {
        let mut attrs = function.arguments().flat_map(|argument| &argument.attrs);
        if let Some(attr) = attrs.find(|attr| is_any(attr, &["strategy", "from"])) {
            errors.add(attr, "only a rule draws its arguments; put `#[rule]` on this method");
        }
        return;
    };
    for extra in roles {
        errors.add(extra, "a method is one rule or one invariant; remove this");
    }
    if role.path().is_ident("rule") {
        check_signature(function, "a rule", errors);
    } else {
        check_signature(function, "an invariant", errors);
        check_invariant(function, role, errors);
    }
}

/// Checks what rules and invariants have in common. `role` is "a rule" or "an invariant", for messages.
fn check_signature(function: &Function, role: &str, errors: &mut Errors) {
    if let Some(keyword) = function.qualifiers.unsafety {
        errors
            .add(keyword, format!("{role} cannot be `unsafe`; use an `unsafe` block in its body"));
    }
    if let Some(parameter) = function.first_type_or_const_parameter() {
        errors.add(parameter, format!("{role} cannot be generic; put the parameter on the `impl`"));
    }
    let Some(receiver) = function.receiver() else {
        errors.add(&function.name, format!("{role} is a method; give it `&mut self` or `&self`"));
        return;
    };
    let is_borrowed = match &receiver.kind {
        ReceiverKind::Reference(..) => true,
        ReceiverKind::Typed(_, ty) => matches!(ungrouped_type(ty), Type::Reference(_)),
        _ => false,
    };
    if !is_borrowed {
        let message =
            format!("{role} must leave the machine for the next step; take `&mut self` or `&self`");
        errors.add(receiver, message);
    }
}

fn check_invariant(function: &Function, attr: &Attribute, errors: &mut Errors) {
    if !matches!(attr.meta, Meta::Path(_)) {
        errors.add(attr, "`#[invariant]` takes no options; it is checked after every step");
    }
    if let Some(argument) = function.arguments().next() {
        errors
            .add(argument, "an invariant takes only `&self`; to draw a value, make it a `#[rule]`");
    }
}
