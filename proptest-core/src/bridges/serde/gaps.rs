//! Explains which parts of a type cannot be generated, and what the user can do about it.

use std::collections::{BTreeSet, HashSet};

use super::schema::{NodeId, ROOT, Schema, Shape};
use super::trace::Complaint;
use super::value::Value;
use crate::report::short;

/// A warning lists at most this many parts that cannot be generated.
const MAX_LISTED: usize = 5;

const ADVICE: &str = "If that is a string with a format of its own, add `.strings(strategy)`. If it is a flattened enum, \
    list its variants with `.names([..])`. Otherwise write a strategy that builds the type.";

/// Says why no value of the type can be made, or returns `None` if one can.
pub(super) fn refusal(schema: &Schema) -> Option<String> {
    (!schema.has_example(ROOT))
        .then(|| format!("cannot make a value: {}.\n{ADVICE}", cause(schema, ROOT)))
}

/// Lists the variants, optional fields and elements that no value will have, or returns `None` if there are none.
pub(super) fn warning(schema: &Schema) -> Option<String> {
    let generated = schema.reachable(|node| schema.has_example(node));
    let parts = generated.iter().flat_map(|&(node, _)| schema[node].shape.parts());
    let lacking = parts.filter(|&part| !schema.has_example(part));
    let causes = BTreeSet::from_iter(
        lacking.filter(|&part| is_real(schema, part)).map(|part| cause(schema, part)),
    );
    if causes.is_empty() {
        return None;
    }
    let mut list =
        String::from_iter(causes.iter().take(MAX_LISTED).map(|cause| format!("\n    {cause}")));
    if causes.len() > MAX_LISTED {
        list += &format!("\n    and {} more", causes.len() - MAX_LISTED);
    }
    Some(format!("never generates the parts of its type that need one of these:{list}\n{ADVICE}"))
}

/// Whether `node`, which has no example, is surely a part of the type, and so deserves a warning.
/// Where the variants of an untagged enum overlap, the schema has arms that mix them. The type
/// refuses those arms with no error message of its own.
fn is_real(schema: &Schema, node: NodeId) -> bool {
    if schema[node].place.may_fall_back() && matches!(schema[node].shape, Shape::Tuple(_)) {
        return false;
    }
    let Ok(node) = innermost(schema, node) else { return false };
    let is_guess = matches!(schema[node].shape, Shape::Map { .. } | Shape::List(..));
    !is_guess
        && (schema[node].place.reader.is_some()
            || objection(schema, node).as_ref().is_some_and(is_own))
}

/// Whether `complaint` comes from a type's own validation, and not from serde's generic checks.
fn is_own(complaint: &Complaint) -> bool {
    match complaint {
        Complaint::Other(message) => !message.starts_with("data did not match any variant"),
        other => matches!(other, Complaint::Content(_)),
    }
}

/// Returns the innermost part of `node` that has no example. Returns `Err` with a part that can be
/// built only from itself, if it meets one.
fn innermost(schema: &Schema, mut node: NodeId) -> Result<NodeId, NodeId> {
    let mut seen = HashSet::from([node]);
    while let Some(&obstacle) = schema.obstacles(node).unwrap_or_default().first() {
        if !seen.insert(obstacle) {
            return Err(obstacle);
        }
        node = obstacle;
    }
    Ok(node)
}

/// Says why `node` has no example.
fn cause(schema: &Schema, node: NodeId) -> String {
    let node = match innermost(schema, node) {
        Ok(node) => node,
        Err(endless) => {
            return format!(
                "{} must contain itself, so that no value of it ends",
                name(schema, endless)
            );
        }
    };
    let objection = objection(schema, node).map(|complaint| format!(" ({complaint})"));
    format!(
        "{} refused every value that was tried{}",
        name(schema, node),
        objection.unwrap_or_default()
    )
}

fn name(schema: &Schema, node: NodeId) -> String {
    let place = &schema[node].place;
    // Serde's own helper types, such as that of a `deserialize_with`, mean nothing to the user.
    let type_name =
        place.reader.map(|reader| short(reader.type_name)).filter(|name| !name.contains("__"));
    match (place.path(), type_name) {
        (path, _) if path.is_empty() => "the type".to_owned(),
        (path, Some(type_name)) => format!("the field `{path}`, of type `{type_name}`,"),
        (path, None) => format!("the field `{path}`"),
    }
}

/// The most informative complaint that the type makes about values of `node`, or `None` if it makes
/// none.
fn objection(schema: &Schema, node: NodeId) -> Option<Complaint> {
    let entries = match &schema[node].shape {
        Shape::Record(fields) => schema.required_entries(fields),
        _ => Vec::new(),
    };
    let tries =
        [Value::Map(entries), Value::text("a"), Value::Unsigned(1), Value::List(Vec::new())];
    let complaints = tries.into_iter().flat_map(|value| schema[node].place.probe(value).complaints);
    complaints.min_by_key(|complaint| (!is_own(complaint), matches!(complaint, Complaint::Kind(_))))
}
