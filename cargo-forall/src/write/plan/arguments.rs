//! Supplies the arguments of a call. A value is drawn where a strategy exists, and is otherwise put
//! together in the body from values that can be drawn.

use super::Planner;
use super::body::{self, Body, Drawn, Place};
use super::call::Call;
use super::draws::Hint;
use super::generics;
use crate::write::api::{Access, Input, StandIn, Ty};
use crate::write::code;

/// The ends of the names of hashers and their builders, in std or elsewhere. Any one of them will do.
const HASHERS: [&str; 3] = ["HashBuilder", "Hasher", "RandomState"];
/// The names of a `&mut Vec<u8>` or a `&mut String` that a function writes its output to.
const OUTPUT_NAMES: [&str; 9] =
    ["buf", "buffer", "dest", "dst", "out", "output", "result", "target", "writer"];

impl Planner<'_> {
    /// The marked text of `call`, whose arguments are added to `body`. A method is called on
    /// `receiver` if one is given. `None` if an argument cannot be supplied.
    pub(super) fn invoke(
        &mut self,
        body: &mut Body,
        call: &Call,
        receiver: Option<&str>,
    ) -> Option<String> {
        let mut args = Vec::from_iter(receiver.map(String::from));
        for position in args.len()..call.params.len() {
            let hint = self.hint(call, position);
            let argument = self.argument(body, &call.params[position].ty, &hint)?;
            if let Some(receiver) =
                args.first().filter(|_| self.needs_bounds(call, position, &hint))
            {
                let end = if call.params[position].ty.is("Range") {
                    format!("{argument}.end >")
                } else {
                    format!("{argument} >=")
                };
                body.setup += &format!(
                    "if {end} {}.len() {{\nreturn;\n}}\n",
                    super::call::receiver(receiver)
                );
            }
            args.push(argument);
        }
        self.marked(call, &args)
    }

    /// The text of `call` with `args`, marked as a call. `None` if a test cannot write it.
    pub(super) fn marked(&self, call: &Call, args: &[String]) -> Option<String> {
        let text = call.spell(self.api, args)?;
        Some(if call.function.is_constant { text } else { code::call(call.index, &text) })
    }

    /// What is known of the parameter of `call` at `position`.
    pub(super) fn hint(&self, call: &Call, position: usize) -> Hint {
        let param = &call.params[position];
        let is_first_input =
            call.params.iter().position(|param| param.ty.input().is_some()) == Some(position);
        let samples = if is_first_input { self.samples.of(call.function) } else { Vec::new() };
        let never_overflows = ["saturating", "wrapping", "overflowing"]
            .iter()
            .any(|word| call.function.name.contains(word));
        Hint {
            name: if param.name == "self" {
                self.noun(param.ty.referent())
            } else {
                param.name.clone()
            },
            takes_any_number: call.output.is_fallible() || never_overflows,
            is_generic: call.function.params[position]
                .ty
                .parts()
                .iter()
                .any(|part| matches!(part, Ty::Param(_)))
                || matches!(call.function.standard_trait(), Some("From" | "TryFrom")),
            samples,
        }
    }

    /// Whether the parameter of `call` at `position` is a position in the receiver, which the caller
    /// must keep within its length.
    fn needs_bounds(&mut self, call: &Call, position: usize, hint: &Hint) -> bool {
        let ty = &call.params[position].ty;
        let is_index = ty.is("usize") && hint.is_index() && hint.name != "key";
        let is_range = matches!(ty.standard(), Some(("Range", [end])) if end.is("usize"));
        let has_len = |receiver: &Ty| {
            self.methods(receiver.referent()).iter().any(|method| {
                method.function.name == "len"
                    && method.output.is("usize")
                    && method.params.len() == 1
                    && self.may_call(method.index)
            })
        };
        (is_index || is_range) && !call.output.is_fallible() && call.receiver().is_some_and(has_len)
    }

    /// An expression of type `ty`, or `None` if none can be written. `body` is of no further use then.
    pub(super) fn argument(&mut self, body: &mut Body, ty: &Ty, hint: &Hint) -> Option<String> {
        if let Some(name) = self.parameter(body, ty, hint, false) {
            return Some(name);
        }
        match ty {
            Ty::Ref(access, referent) => self.borrowed(body, *access, referent, hint),
            Ty::StandIn(StandIn::Reader) => {
                let bytes = Hint { name: "bytes".to_owned(), ..hint.clone() };
                let bytes = self.parameter(body, &Ty::vec(Ty::foreign("u8", [])), &bytes, false)?;
                Some(format!("std::io::Cursor::new({bytes})"))
            }
            Ty::StandIn(StandIn::Writer) => Some("Vec::<u8>::new()".to_owned()),
            Ty::StandIn(StandIn::TextWriter) => Some("String::new()".to_owned()),
            Ty::Closure(params, output) => self.closure(body, params, output, hint),
            Ty::Tuple(parts) => {
                let parts: Option<Vec<_>> =
                    parts.iter().map(|part| self.argument(body, part, hint)).collect();
                Some(body::tuple(&parts?))
            }
            _ if ty.local().is_some() => self.produce(body, ty, None, hint),
            Ty::Named(name, _) if HASHERS.iter().any(|hasher| name.last().ends_with(hasher)) => {
                Some(format!("{}::default()", self.api.spell(ty)?.replacen('<', "::<", 1)))
            }
            _ => match ty.standard()? {
                ("Box", [Ty::Erased(bounds)]) => {
                    let content = generics::satisfying(self.api, bounds);
                    Some(format!("Box::new({})", self.argument(body, &content, hint)?))
                }
                ("Box", [content]) => {
                    Some(format!("Box::new({})", self.argument(body, content, hint)?))
                }
                ("Option", [Ty::Ref(Access::Shared, text)]) if text.is("str") => {
                    let owner = Ty::foreign("Option", [Ty::string()]);
                    Some(format!("{}.as_deref()", self.parameter(body, &owner, hint, false)?))
                }
                ("Option", [content]) => {
                    let some =
                        self.attempt(body, |planner, body| planner.argument(body, content, hint));
                    Some(some.map_or("None".to_owned(), |content| format!("Some({content})")))
                }
                ("Vec", [Ty::Ref(Access::Shared, element)]) if element.access().is_none() => {
                    let owners = self.variable(body, &Ty::vec(owner_of(element)), hint, false)?;
                    let lend =
                        if owner_of(element) == **element { "" } else { ".map(|item| &item[..])" };
                    Some(format!("{owners}.iter(){lend}.collect::<Vec<_>>()"))
                }
                ("Vec", [element]) => {
                    Some(format!("vec![{}]", self.argument(body, element, hint)?))
                }
                ("IntoIter", [item]) => Some(format!(
                    "{}.into_iter()",
                    self.argument(body, &Ty::vec(item.clone()), hint)?
                )),
                _ => None,
            },
        }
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

    /// Runs `supply` on `body`, and undoes its changes to `body` if it gives `None`.
    pub(super) fn attempt<T>(
        &mut self,
        body: &mut Body,
        supply: impl FnOnce(&mut Self, &mut Body) -> Option<T>,
    ) -> Option<T> {
        let mut extended = body.clone();
        let result = supply(self, &mut extended)?;
        *body = extended;
        Some(result)
    }

    /// Adds a parameter of type `ty` to `body`, and returns its name. `None` if `ty` cannot be drawn.
    fn parameter(
        &mut self,
        body: &mut Body,
        ty: &Ty,
        hint: &Hint,
        is_mutable: bool,
    ) -> Option<String> {
        let drawn = self.drawn(ty, hint)?;
        let name = body.draw(&hint.name, drawn, is_mutable);
        if let ("String" | "Vec", Some(input)) =
            (ty.standard().map_or("", |(name, _)| name), ty.input())
        {
            let param = body.params.last_mut()?;
            param.input = Some(input);
            param.samples.clone_from(&hint.samples);
        }
        Some(name)
    }

    /// The name of a variable that owns a value of `ty`, or `None` if none can be supplied.
    pub(super) fn variable(
        &mut self,
        body: &mut Body,
        ty: &Ty,
        hint: &Hint,
        is_mutable: bool,
    ) -> Option<String> {
        if let Some(name) = self.parameter(body, ty, hint, is_mutable) {
            return Some(name);
        }
        if ty.local().is_some() && !is_mutable {
            return self.produce(body, ty, None, hint);
        }
        let value = self.argument(body, ty, hint)?;
        Some(body.bind(&hint.name, &value, is_mutable))
    }

    /// An expression that borrows a value of `referent`, or `None` if none can be written.
    fn borrowed(
        &mut self,
        body: &mut Body,
        access: Access,
        referent: &Ty,
        hint: &Hint,
    ) -> Option<String> {
        let is_mutable = access == Access::Mutable;
        let borrow = if is_mutable { "&mut " } else { "&" };
        let owner = match referent {
            Ty::Erased(bounds) => generics::satisfying(self.api, bounds),
            other => owner_of(other),
        };
        if owner.local().is_some()
            && (access == Access::Static || self.drawn(&owner, hint).is_none())
        {
            return self.produce(body, &owner, Some(access), hint);
        }
        let name = match (access, referent.input()) {
            (Access::Static, _) => return None,
            (Access::Mutable, Some(_))
                if owner == *referent
                    && OUTPUT_NAMES.contains(&hint.name.as_str())
                    && owner.standard().is_some() =>
            {
                body.bind(&hint.name, &format!("{}::new()", owner.standard()?.0), true)
            }
            (Access::Mutable, Some(Input::Bytes)) if matches!(referent, Ty::Slice(_)) => {
                let strategy = Some("vec(any::<u8>(), 0..=256)".to_owned());
                let example = Some("vec![0; 256]".to_owned());
                body.draw(&hint.name, Drawn { ty: "Vec<u8>".to_owned(), strategy, example }, true)
            }
            (Access::Shared, Some(_)) if owner != *referent && body.place != Place::Arm => {
                let name = self.parameter(body, &owner, hint, false)?;
                let drawn = &mut body.params.last_mut()?.drawn;
                drawn.ty = format!("&{}", self.api.spell(referent)?);
                drawn.example =
                    drawn.example.take().map(|empty| empty.replace("String::new()", "\"\""));
                return Some(name);
            }
            _ => self.variable(body, &owner, hint, is_mutable)?,
        };
        // A generic function would take the owner for its argument's type.
        let slice = if owner == *referent || !hint.is_generic || matches!(referent, Ty::Erased(_)) {
            ""
        } else {
            "[..]"
        };
        Some(format!("{borrow}{name}{slice}"))
    }

    /// A closure with these `params` and this `output`, or `None` if none can be written.
    fn closure(
        &mut self,
        body: &mut Body,
        params: &[Ty],
        output: &Ty,
        hint: &Hint,
    ) -> Option<String> {
        let ignored = vec!["_"; params.len()].join(", ");
        if *output == Ty::UNIT {
            return Some(format!("|{ignored}| ()"));
        }
        if output.is("Ordering") && params.len() == 2 {
            return Some("|a, b| Ord::cmp(&a, &b)".to_owned());
        }
        let result = self.drawn(output, &Hint::default())?;
        let first =
            params.first().map(Ty::referent).filter(|first| self.api.implements(first, "Debug"));
        match first.and_then(|first| self.api.spell_with(first, "'static")) {
            Some(first) if result.strategy.is_none() && !self.api.borrows(params[0].referent()) => {
                let ty = format!("proptest_core::Fun<{first}, {}>", result.ty);
                let function =
                    body.draw(&hint.name, Drawn { ty, strategy: None, example: None }, false);
                let borrow = if params[0].access().is_some() { "" } else { "&" };
                Some(format!("move |first{}| {function}.call({borrow}first)", &ignored[1..]))
            }
            _ => {
                let name = body.draw(&format!("{}_result", hint.name), result, false);
                let clone = if self.api.implements(output, "Copy") { "" } else { ".clone()" };
                Some(format!("move |{ignored}| {name}{clone}"))
            }
        }
    }
}

/// The type that owns a value of `ty`: a `String` for a `str`, a `Vec` for a slice, and otherwise `ty`.
pub fn owner_of(ty: &Ty) -> Ty {
    match ty {
        Ty::Slice(element) => Ty::vec((**element).clone()),
        _ if ty.is("str") => Ty::string(),
        _ => ty.clone(),
    }
}
