//! Writes a state machine for each type with `&mut self` methods. Each method is a rule, and the
//! claim is that no sequence of calls panics.

use std::collections::BTreeSet;

use heck::ToUpperCamelCase;

use super::body::{Body, Parameter, Place};
use super::call::Call;
use super::draws::Hint;
use super::results::is_getter;
use super::{Declaration, Planner, TestKind};
use crate::write::api::{Access, Ty};
use crate::write::code::{self, CHECK_START};

/// The attribute of a machine's impl. A method may double its value, so runs are kept short.
const ATTRIBUTE: &str = "#[state_machine(max_steps = 24)]";

/// The starts of the names that clippy does not expect of a method with `&mut self`, as each rule is.
const CONVERSION_PREFIXES: [&str; 3] = ["from_", "into_", "to_"];
/// The first words in the names of the methods that take the next piece from a parser.
const PULLING_WORDS: [&str; 5] = ["advance", "next", "parse", "pull", "read"];
/// The field of a parser's machine that keeps it from reading on after an error.
const FAILURE_FLAG: &str = "/// Whether the parser has given an error, after which it need not read on.\nhas_failed: bool,\n";

impl Planner<'_> {
    pub(super) fn plan_machines(&mut self) {
        for ty in self.subject_types() {
            self.plan_machine(&ty);
            self.plan_model(&ty);
        }
    }

    fn plan_machine(&mut self, ty: &Ty) -> Option<()> {
        let methods = self.methods(ty);
        let borrows = |method: &&Call| {
            method
                .receiver()
                .is_some_and(|receiver| receiver.access().is_some() && receiver.referent() == ty)
        };
        let is_mutator =
            |method: &Call| method.receiver().and_then(Ty::access) == Some(Access::Mutable);
        let candidates = Vec::from_iter(methods.iter().filter(borrows).filter(|method| {
            method.function.is_counted() && !is_getter(method) && self.may_call(method.index)
        }));
        if !candidates.iter().any(|method| is_mutator(method)) {
            return None;
        }
        let name = self.test_name(&self.type_name(ty), "survives_any_calls");
        let field = self.noun(ty);
        let mut body = Body::new(&name, Place::Property);
        let start = self
            .argument(&mut body, ty, &Hint::named(&field))
            .filter(|_| !self.is_refused(&name))?;
        let is_parser = self.producers(ty).iter().any(|producer| producer.call.takes_input());
        let ends_on_error = |method: &Call| {
            is_parser
                && is_mutator(method)
                && method.output.is("Result")
                && method
                    .function
                    .name
                    .split('_')
                    .next()
                    .is_some_and(|word| PULLING_WORDS.contains(&word))
        };
        let mut can_fail = false;
        let mut rules = Vec::new();
        let mut members = Vec::new();
        let mut names = BTreeSet::from(["inspect_all".to_owned()]);
        for method in candidates {
            let key = format!("{name}/{}", method.function.label);
            if self.is_refused(&key)
                || !self.ledger.admits(&name, &method.function.name)
                || !names.insert(method.function.name.clone())
            {
                continue;
            }
            let mut step = Body::new(&key, Place::Rule);
            let receiver = format!("&{}self.{field}", if is_mutator(method) { "mut " } else { "" });
            let Some(expression) = self.invoke(&mut step, method, Some(&receiver)) else {
                continue;
            };
            let statements = if ends_on_error(method) {
                can_fail = true;
                let result = step.name("result");
                format!(
                    "if self.has_failed {{\nreturn;\n}}\nlet {result} = {expression};\nself.has_failed = {result}.is_err();\n{}",
                    self.consume(&key, method, &result)
                )
            } else {
                self.consume(&key, method, &expression)
            };
            rules.push(code::part(
                &key,
                &rule("#[rule]", &method.function.name, &step, &statements),
            ));
            members.push(method.index);
        }
        if !methods.iter().any(|method| is_mutator(method) && members.contains(&method.index)) {
            return None;
        }
        if let Some(inspector) = self.inspector(ty) {
            rules.push(format!(
                "#[rule]\nfn inspect_all(&mut self) {{\n{inspector}(&self.{field});\n}}\n"
            ));
        }
        let machine = format!("{}Calls", self.type_name(ty).to_upper_camel_case());
        let (declared, elided) = if self.api.borrows(ty) { ("<'a>", "<'_>") } else { ("", "") };
        let title = self.title(ty);
        let (flag, unset) = if can_fail { (FAILURE_FLAG, ", has_failed: false") } else { ("", "") };
        let state = format!(
            "struct {machine}{declared} {{\n{field}: {},\n{flag}}}",
            self.api.spell_with(ty, "'a")?
        );
        let is_misnamed =
            |name: &String| CONVERSION_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        let allowed = if names.iter().any(is_misnamed) {
            "#[allow(clippy::wrong_self_convention)]\n"
        } else {
            ""
        };
        let declarations = [
            Declaration {
                comment: format!("A value of `{title}`, with its methods as rules."),
                code: state,
            },
            Declaration {
                comment: String::new(),
                code: format!(
                    "{allowed}{ATTRIBUTE}\nimpl {machine}{elided} {{\n{}}}",
                    rules.join("\n")
                ),
            },
        ];
        let initial = if start == field { start } else { format!("{field}: {start}") };
        let statement = format!(
            "{CHECK_START}proptest_core::stateful::run({machine} {{ {initial}{unset} }});\n"
        );
        let comment = format!("A failure is a sequence of calls that makes `{title}` panic.");
        let item = self.add_property(TestKind::Machine, &comment, &body, &statement)?;
        item.declarations.splice(..0, declarations);
        item.members = members;
        Some(())
    }
}

/// The method `name` of a machine, with `attribute` before it, which draws the parameters of `body`.
pub fn rule(attribute: &str, name: &str, body: &Body, statements: &str) -> String {
    let params = body.signature(Parameter::sampling_strategy);
    let separator = if params.is_empty() { "" } else { ", " };
    format!(
        "{attribute}\nfn {name}(&mut self{separator}{params}) {{\n{}{statements}}}\n",
        body.setup
    )
}
