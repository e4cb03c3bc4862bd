//! Writes the code that uses what a call returns: it drains iterators and readers, prints values, and
//! calls their getters. Each of the crate's types gets one function `inspect_..` for the last two.

use super::body;
use super::call::Call;
use super::{Item, Kind, Planner};
use crate::write::api::{Access, Ty};
use crate::write::code;

/// An inspector calls others at most this many levels down, since each level multiplies the work.
const MAX_INSPECTOR_DEPTH: usize = 4;
/// A result is taken apart at most this many levels down, since an iterator may yield its own type.
const MAX_NESTING: usize = 5;

impl Planner<'_> {
    /// The statements that make `call`, whose text is `expression`, and use its result. `key` names
    /// the part that they are in.
    pub(super) fn consume(&mut self, key: &str, call: &Call, expression: &str) -> String {
        let key = format!("{key}/result");
        let expression = code::part(key.trim_end_matches("/result"), expression);
        let returns_receiver =
            call.output.access().is_some() && call.receiver() == Some(&call.output);
        let usage = if self.is_refused(&key) || returns_receiver {
            None
        } else {
            self.usage(&call.output, &expression, 0)
        };
        match usage {
            Some(statements) => code::part(&key, &statements),
            None if call.output == Ty::UNIT => format!("{expression};\n"),
            None => format!("let _ = {expression};\n"),
        }
    }

    /// The statements that use `expression`, which is of type `ty` and is evaluated once. `None` if
    /// there is nothing to do with it.
    fn usage(&mut self, ty: &Ty, expression: &str, nesting: usize) -> Option<String> {
        if nesting > MAX_NESTING {
            return None;
        }
        let access = ty.access();
        let inner =
            |part: &Ty| access.map_or(part.clone(), |access| Ty::reference(access, part.clone()));
        match ty.referent() {
            Ty::Tuple(parts) => {
                let mut patterns = Vec::new();
                let mut statements = String::new();
                for (position, part) in parts.iter().enumerate() {
                    let name = format!("{}_{position}", self.noun(part.referent()));
                    let usage = self.usage(&inner(part), &name, nesting + 1);
                    patterns.push(if usage.is_some() { name } else { "_".to_owned() });
                    statements.extend(usage);
                }
                (!statements.is_empty()).then(|| {
                    format!("let {} = {expression};\n{statements}", body::tuple(&patterns))
                })
            }
            Ty::Slice(element) | Ty::Array(element, _) => {
                let (name, usage) =
                    self.named_usage(&Ty::reference(Access::Shared, (**element).clone()), nesting)?;
                Some(format!("for {name} in {expression}.iter() {{\n{usage}}}\n"))
            }
            referent => match referent.standard() {
                Some(("Result", [value, error])) => {
                    self.result_usage(&inner(value), &inner(error), expression, nesting, "")
                }
                Some(("Option", [value])) => {
                    let (name, usage) = self.named_usage(&inner(value), nesting)?;
                    Some(format!("if let Some({name}) = {expression} {{\n{usage}}}\n"))
                }
                Some(("Vec" | "VecDeque" | "BTreeSet" | "HashSet", [element, ..])) => {
                    let (name, usage) = self.named_usage(&inner(element), nesting)?;
                    Some(format!("for {name} in {expression} {{\n{usage}}}\n"))
                }
                _ => self.value_usage(ty, expression, nesting),
            },
        }
    }

    /// A name for a variable of type `ty`, and the statements that use it. `None` if there are none.
    fn named_usage(&mut self, ty: &Ty, nesting: usize) -> Option<(String, String)> {
        let name = self.noun(ty.referent());
        let usage = self.usage(ty, &name, nesting + 1)?;
        Some((name, usage))
    }

    /// The statements that use a `Result`. `after_error` follows the use of an error.
    fn result_usage(
        &mut self,
        value: &Ty,
        error: &Ty,
        expression: &str,
        nesting: usize,
        after_error: &str,
    ) -> Option<String> {
        let value = self.named_usage(value, nesting);
        let error = match self.usage(error, "error", nesting + 1) {
            Some(usage) => Some(("error", usage + after_error)),
            None => (!after_error.is_empty()).then(|| ("_", after_error.to_owned())),
        };
        Some(match (value, error) {
            (Some((name, usage)), Some((error, handling))) => {
                format!(
                    "match {expression} {{\nOk({name}) => {}\nErr({error}) => {}\n}}\n",
                    arm(&usage),
                    arm(&handling)
                )
            }
            (Some((name, usage)), None) => {
                format!("if let Ok({name}) = {expression} {{\n{usage}}}\n")
            }
            (None, Some(("_", handling))) => format!("if {expression}.is_err() {{\n{handling}}}\n"),
            (None, Some((_, handling))) => {
                format!("if let Err(error) = {expression} {{\n{handling}}}\n")
            }
            (None, None) => return None,
        })
    }

    /// The statements that inspect a value and then drain it, or `None` if neither can be done.
    fn value_usage(&mut self, ty: &Ty, expression: &str, nesting: usize) -> Option<String> {
        let referent = ty.referent();
        let borrow = if ty.access().is_some() { "" } else { "&" };
        let inspector = self.inspector(referent);
        let is_printed =
            matches!(referent, Ty::Erased(_)) && self.api.implements(referent, "Display");
        let is_own = matches!(ty.access(), None | Some(Access::Mutable));
        let item = self.api.item_of(referent).filter(|_| is_own);
        let is_reader = is_own && self.api.implements(referent, "Read");
        let mut statements = String::new();
        let mut value = expression.to_owned();
        if inspector.is_some() && (item.is_some() || is_reader) && expression.contains('(') {
            value = self.noun(referent);
            statements += &format!("let {value} = {expression};\n");
        }
        statements.extend(inspector.map(|inspector| format!("{inspector}({borrow}{value});\n")));
        if let Some(item) = item {
            let items = format!("{value}.take(MAX_ITEMS)");
            let usage = match item.standard() {
                // An iterator need not work once it has given an error.
                Some(("Result", [value, error])) => self
                    .result_usage(value, error, "item", nesting + 1, "break;\n")
                    .map(|usage| ("item".to_owned(), usage)),
                _ => self.named_usage(&item, nesting),
            };
            statements += &usage.map_or(format!("{items}.for_each(drop);\n"), |(name, usage)| {
                format!("for {name} in {items} {{\n{usage}}}\n")
            });
        } else if is_reader {
            statements += &format!("read_start({value});\n");
        } else if is_printed {
            statements += &format!("render(format_args!(\"{{}}\", {value}));\n");
        }
        Some(statements).filter(|statements| !statements.is_empty())
    }

    /// The name of the function that inspects a value of `ty`. `None` if there is nothing to inspect,
    /// or if calling it here would recur.
    pub(super) fn inspector(&mut self, ty: &Ty) -> Option<String> {
        if self.open_inspectors.contains(ty) || self.open_inspectors.len() >= MAX_INSPECTOR_DEPTH {
            return None;
        }
        if !self.inspectors.contains_key(ty) {
            self.open_inspectors.push(ty.clone());
            let name = self.plan_inspector(ty);
            self.open_inspectors.pop();
            self.inspectors.insert(ty.clone(), name);
        }
        self.inspectors[ty].clone()
    }

    fn plan_inspector(&mut self, ty: &Ty) -> Option<String> {
        let definition = self.api.usable_definition(ty)?;
        let spelled = self.api.spell(ty)?;
        let name = format!("inspect_{}", self.type_name(ty));
        if self.is_refused(&name) {
            return None;
        }
        let value = self.noun(ty);
        let mut statements = String::new();
        let mut members = Vec::new();
        let by_hand = |name| {
            self.api
                .find_impl(ty, name)
                .is_some_and(|(found, _)| !found.is_derived || name == "Display")
        };
        let formats =
            [("Display", ""), ("Debug", ":?")].into_iter().filter(|(name, _)| by_hand(*name));
        let formats =
            Vec::from_iter(formats.map(|(_, suffix)| format!("{{{value}{suffix}}}"))).join(" ");
        let key = format!("{name}/fmt");
        if !formats.is_empty() && !self.is_refused(&key) {
            statements += &code::part(&key, &format!("render(format_args!(\"{formats}\"));\n"));
        }
        for getter in self.methods(ty).iter().filter(|method| is_getter(method)) {
            let key = format!("{name}/{}", getter.function.label);
            if self.may_call(getter.index)
                && !self.is_refused(&key)
                && self.ledger.admits(&name, &getter.function.name)
                && let Some(expression) = self.marked(getter, std::slice::from_ref(&value))
            {
                statements += &code::part(&key, &self.consume(&key, getter, &expression));
                members.push(getter.index);
            }
        }
        for variant in &definition.variants {
            for field in self.api.fields_of(ty, variant) {
                let key = format!(
                    "{name}/{}.{}",
                    variant.name.as_deref().unwrap_or_default(),
                    field.name
                );
                let borrowed = Ty::reference(Access::Shared, field.ty.referent().clone());
                let Some((inner, usage)) =
                    self.named_usage(&borrowed, 0).filter(|_| !self.is_refused(&key))
                else {
                    continue;
                };
                let text = match &variant.name {
                    None if usage.lines().count() == 1 => {
                        usage.replace(&format!("({inner})"), &format!("(&{value}.{})", field.name))
                    }
                    None => format!("{{\nlet {inner} = &{value}.{};\n{usage}}}\n", field.name),
                    Some(own) => {
                        let path = format!("{}::{own}", spelled.split('<').next()?);
                        let is_only = field.name == "0" && variant.fields.len() == 1;
                        let binding = if field.name == inner {
                            inner.clone()
                        } else {
                            format!("{}: {inner}", field.name)
                        };
                        let fields = if is_only {
                            format!("({inner})")
                        } else {
                            format!(" {{ {binding}, .. }}")
                        };
                        format!("if let {path}{fields} = {value} {{\n{usage}}}\n")
                    }
                };
                statements += &code::part(&key, &text);
            }
        }
        if statements.is_empty() {
            return None;
        }
        let comment =
            format!("Prints a value of `{}`, and uses all that it shows.", self.title(ty));
        let function = format!("fn {name}({value}: &{spelled}) {{\n{statements}}}");
        self.items.push(Item { members, ..Item::new(&name, Kind::Inspector, &comment, function) });
        Some(name.clone()).filter(|_| !self.is_deleted(&name))
    }
}

/// Whether `method` takes only `&self`.
pub fn is_getter(method: &Call) -> bool {
    method.params.len() == 1
        && method.receiver().is_some_and(|receiver| {
            receiver.access() == Some(Access::Shared) && receiver.referent().local().is_some()
        })
}

/// `statements` as the right side of a match arm.
fn arm(statements: &str) -> String {
    match statements.trim_end().strip_suffix(';') {
        Some(only) if !only.contains('\n') && !only.starts_with("read_start") => format!("{only},"),
        _ => format!("{{\n{statements}}}"),
    }
}
