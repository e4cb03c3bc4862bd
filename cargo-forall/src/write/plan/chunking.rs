//! Writes the law that a function does not depend on how its reader cuts the input up.

use super::body::{Body, Place};
use super::call::Call;
use super::draws::Hint;
use super::{Planner, TestKind};
use crate::write::api::{Access, Bindings, StandIn, Ty};
use crate::write::code::CHECK_START;

const READER: Ty = Ty::StandIn(StandIn::Reader);

impl Planner<'_> {
    pub(super) fn plan_chunkings(&mut self) {
        for (index, function) in self.api.functions.iter().enumerate() {
            if self.may_call(index) && self.is_selected(&function.label) {
                self.plan_chunking(&Call::new(self.api, index, Bindings::new()));
            }
        }
    }

    fn plan_chunking(&mut self, call: &Call) -> Option<()> {
        let position = call.params.iter().position(|param| *param.ty.referent() == READER)?;
        let label = &call.function.label;
        let name = self.function_test_name(label, "reads_any_chunks");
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
