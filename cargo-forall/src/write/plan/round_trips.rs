//! Writes the round trips of traits, which are `Display` with `FromStr` and serde's pair, and the law
//! that a function does not depend on how its reader cuts the input up.

use super::body::{Body, Place};
use super::call::Call;
use super::draws::Hint;
use super::{Planner, TestKind};
use crate::write::api::{Access, Bindings, StandIn, Ty};
use crate::write::code::CHECK_START;

const READER: Ty = Ty::StandIn(StandIn::Reader);

impl Planner<'_> {
    pub(super) fn plan_round_trips(&mut self) {
        for ty in self.subject_types() {
            self.plan_printing(&ty);
            self.plan_serde(&ty);
        }
        for (index, function) in self.api.functions.iter().enumerate() {
            if self.may_call(index) && self.is_selected(&function.label) {
                self.plan_chunking(&Call::new(self.api, index, Bindings::new()));
            }
        }
    }

    /// Whether `assert_same` takes values of `ty`.
    pub(super) fn is_comparable(&self, ty: &Ty) -> bool {
        self.api.implements(ty, "PartialEq") && self.api.implements(ty, "Debug")
    }

    /// Writes the round trip of `Display` and `FromStr`. The trip starts from text, since a `Display` may also show values that are not meant to
    /// be parsed.
    fn plan_printing(&mut self, ty: &Ty) -> Option<()> {
        let may_round = self.api.find_impl(ty, "Display")?.0.may_round
            || self.api.find_impl(ty, "FromStr")?.0.may_round
            || self.methods(ty).iter().any(|method| method.output.is_float());
        let producers = self.producers(ty);
        let is_parser = |call: &&Call| {
            call.function.standard_trait() == Some("FromStr")
                && call.owner.as_ref() == Some(ty)
                && self.may_call(call.index)
        };
        let parse = producers.iter().map(|producer| &producer.call).find(is_parser)?;
        let name = self.test_name(&self.type_name(ty), "parses_what_it_prints");
        let mut body = Body::new(&name, Place::Property);
        let first = self.invoke(&mut body, parse, None)?;
        let second = self.marked(parse, &["printed".to_owned()])?;
        let value = body.name(&self.noun(ty));
        let mut statements = format!(
            "let Ok({value}) = {first} else {{ return }};\n{CHECK_START}let printed = {value}.to_string();\n"
        );
        let failure = "\"cannot parse {:?}\", printed";
        statements += &if may_round {
            format!("assert!({second}.is_ok(), {failure});\n")
        } else if self.is_comparable(ty) {
            format!(
                "let Ok(parsed) = {second} else {{ panic!({failure}) }};\nassert_same(&parsed, &{value});\n"
            )
        } else {
            format!(
                "let Ok(parsed) = {second} else {{ panic!({failure}) }};\nassert_eq!(parsed.to_string(), printed);\n"
            )
        };
        let comment = format!(
            "A failure means that `{}` prints a parsed value as text that does not parse back to it.",
            self.title(ty)
        );
        self.add_property(TestKind::RoundTrip, &comment, &body, &statements);
        Some(())
    }

    /// Writes the round trip through JSON. That cannot hold every value, and a type may skip fields on
    /// purpose. So a value that cannot be written is left out, and one that comes back as the same
    /// JSON passes.
    fn plan_serde(&mut self, ty: &Ty) -> Option<()> {
        if !self.has_serde
            || !["Serialize", "Deserialize"].iter().all(|name| self.api.implements(ty, name))
            || self.api.borrows(ty)
        {
            return None;
        }
        let name = self.test_name(&self.type_name(ty), "survives_serde");
        let mut body = Body::new(&name, Place::Property);
        let value = self.variable(&mut body, ty, &Hint::named("value"), false)?;
        let spelled = self.api.spell(ty)?;
        let borrow = if self.api.implements(ty, "Copy") { "" } else { "&" };
        let mut check = format!("assert_eq!(serde_json::to_value({borrow}read).unwrap(), json);\n");
        if self.api.implements(ty, "PartialEq") {
            check = format!("if read != {value} {{\n{check}}}\n");
        }
        let statements = format!(
            "let Ok(json) = serde_json::to_value({borrow}{value}) else {{ return }};\n\
             let read: {spelled} = match serde_json::from_str(&json.to_string()) {{\n\
             // JSON has `null` in place of NaN and the infinities.\n\
             Err(error) if error.to_string().contains(\"null, expected f\") => return,\n\
             result => result.unwrap(),\n}};\n{CHECK_START}{check}"
        );
        let comment = format!(
            "A failure means that a serialized value of `{}` cannot be read back, or changes.",
            self.title(ty)
        );
        self.add_property(TestKind::RoundTrip, &comment, &body, &statements);
        Some(())
    }

    fn plan_chunking(&mut self, call: &Call) -> Option<()> {
        let position = call.params.iter().position(|param| *param.ty.referent() == READER)?;
        let label = &call.function.label;
        let name = self.test_name(label, "reads_any_chunks");
        let mut body = Body::new(&name, Place::Property);
        let hint = Hint { name: "bytes".to_owned(), ..self.hint(call, position) };
        let bytes = self.variable(&mut body, &Ty::vec(Ty::foreign("u8", [])), &hint, false)?;
        let mut args = Vec::new();
        for (other, param) in call.params.iter().enumerate() {
            args.push(match param.ty.access() {
                Some(_) if other == position => "&mut reader".to_owned(),
                None if other == position => "reader".to_owned(),
                Some(Access::Mutable) => return None,
                _ => self.reusable_argument(&mut body, &param.ty, &self.hint(call, other))?,
            });
        }
        let summary = self.summary(&call.output, &self.marked(call, &args)?)?;
        let reader =
            if call.params[position].ty.access().is_some() { "mut reader" } else { "reader" };
        let statement = format!(
            "{CHECK_START}proptest_core::laws::chunk_independent(Just({bytes}), |{reader}| {summary});\n"
        );
        let comment = format!(
            "A failure means that `{label}` takes a short read, as from a socket, for a full one."
        );
        self.add_property(TestKind::Chunking, &comment, &body, &statement);
        Some(())
    }

    /// An expression of type `ty` that can be evaluated several times, or `None` if there is none.
    pub(super) fn reusable_argument(
        &mut self,
        body: &mut Body,
        ty: &Ty,
        hint: &Hint,
    ) -> Option<String> {
        if ty.access().is_some() {
            return self.argument(body, ty, hint);
        }
        let name = self.variable(body, ty, hint, false)?;
        if self.api.implements(ty, "Copy") {
            return Some(name);
        }
        self.api.implements(ty, "Clone").then(|| format!("{name}.clone()"))
    }

    /// An expression that reduces `expression`, of type `ty`, to something that can be compared. Errors
    /// are not told apart. `None` if nothing of the value can be compared.
    fn summary(&self, ty: &Ty, expression: &str) -> Option<String> {
        if let Some(("Result", [value, ..])) = ty.standard() {
            return Some(match self.summary(value, "value") {
                Some(summary) if summary == "value" => format!("{expression}.ok()"),
                Some(summary) => format!("{expression}.ok().map({})", closure(&summary)),
                None => format!("{expression}.is_ok()"),
            });
        }
        if self.api.implements(ty, "Read") {
            return Some(format!("read_start({expression})"));
        }
        if let Some(item) = self.api.item_of(ty).filter(|item| item != ty) {
            let summary = self.summary(&item, "value").unwrap_or("drop(value)".to_owned());
            let collection = if item.is("Result") && !summary.ends_with("is_ok()") {
                "Option<Vec<_>>"
            } else {
                "Vec<_>"
            };
            return Some(format!(
                "{expression}.take(MAX_ITEMS).map({}).collect::<{collection}>()",
                closure(&summary)
            ));
        }
        let parts = ty.parts();
        if *ty == Ty::UNIT
            || !self.is_comparable(ty)
            || parts.contains(&READER)
            || self.api.borrows(ty)
        {
            return None;
        }
        let may_be_nan = parts.iter().any(|part| {
            part.is_float() || part.local().is_some() && !self.api.implements(part, "Eq")
        });
        Some(if may_be_nan { format!("comparable({expression})") } else { expression.to_owned() })
    }
}

/// The function that turns `value` into `expression`.
fn closure(expression: &str) -> String {
    let function = expression.strip_suffix("(value)").filter(|function| !function.contains('('));
    function.map_or(format!("|value| {expression}"), String::from)
}
