//! Writes the round trips of traits, which are `Display` with `FromStr`, and serde's pair.

use super::body::{Body, Place};
use super::call::Call;
use super::draws::Hint;
use super::{Planner, TestKind};
use crate::write::api::Ty;
use crate::write::code::CHECK_START;

impl Planner<'_> {
    pub(super) fn plan_round_trips(&mut self) {
        for ty in self.subject_types() {
            self.plan_printing(&ty);
            self.plan_serde(&ty);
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
}
