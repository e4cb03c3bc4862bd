//! Writes a state machine that checks a collection against one of std's, if its methods match.
//!
//! The rules keep to the preconditions that std's methods have, so they may also call methods that
//! are documented to panic.

use heck::ToUpperCamelCase;

use super::arguments::owner_of;
use super::body::{Body, Drawn, Place};
use super::call::Call;
use super::draws::Hint;
use super::machines::rule;
use super::operations::{Answer, Model, Operation, Role};
use super::{Declaration, Planner, TestKind};
use crate::write::api::{Access, Ban, StandIn, Ty};
use crate::write::code::{self, CHECK_START};

/// The words in a type's name which say that it does not behave as any of the models does.
const OTHER_KINDS: &str = "bag bi bloom cache filter heap interval lfu lru multi priority range rope sorted str string text";

/// A collection that matches a model.
struct Match<'a> {
    model: Model,
    methods: Vec<Call<'a>>,
    /// The type of a map's keys. It is that of the items for the other models.
    key: Ty,
    item: Ty,
    /// The condition under which the collection has room for another element, or `None` if it grows.
    room: Option<&'static str>,
}

impl<'a> Planner<'a> {
    pub(super) fn plan_model(&mut self, ty: &Ty) -> Option<()> {
        let noun = self.noun(ty);
        let words = Vec::from_iter(noun.split('_'));
        if OTHER_KINDS.split(' ').any(|word| words.contains(&word)) || self.api.borrows(ty) {
            return None;
        }
        let is_queue = ["queue", "fifo", "ring"].iter().any(|word| words.contains(word));
        let found = [Model::Sequence, Model::Map, Model::Set]
            .into_iter()
            .find_map(|model| self.matching(ty, model))?;
        let name = self.test_name(&self.type_name(ty), "matches_its_model");
        let mut body = Body::new(&name, Place::Property);
        let start = self.empty_collection(&mut body, ty, &found)?;
        let mut rules = Vec::new();
        let mut names = Vec::new();
        for operation in found.model.operations(is_queue) {
            for method in found
                .methods
                .iter()
                .filter(|method| operation.names.contains(&method.function.name.as_str()))
            {
                let key = format!("{name}/{}", method.function.label);
                if !self.is_refused(&key)
                    && !names.contains(&&method.function.name)
                    && let Some(rule) = self.model_rule(&found, &operation, method)
                {
                    rules.push(code::part(&key, &rule));
                    names.push(&method.function.name);
                }
            }
        }
        let has = |operations: &[&str]| {
            names.iter().any(|name| operations.iter().any(|start| name.contains(start)))
        };
        if !has(&["push", "insert", "enqueue"])
            || !has(&["pop", "remove", "dequeue", "get", "contains"])
        {
            return None;
        }
        let key = format!("{name}/iter");
        rules.extend(
            self.same_items(&found)
                .filter(|_| !self.is_refused(&key))
                .map(|invariant| code::part(&key, &invariant)),
        );
        let machine = format!("{}Model", self.type_name(ty).to_upper_camel_case());
        let title = self.title(ty);
        let model = found.model.name();
        let args = if found.model == Model::Map {
            vec![found.key.clone(), found.item.clone()]
        } else {
            vec![found.item.clone()]
        };
        let model_ty = self.api.spell(&Ty::foreign(&format!("std::collections::{model}"), args))?;
        let declarations = [
            Declaration {
                comment: format!("A value of `{title}`, and a `{model}` that gets the same calls."),
                code: format!(
                    "struct {machine} {{\nreal: {},\nmodel: {model_ty},\n}}",
                    self.api.spell(ty)?
                ),
            },
            Declaration {
                comment: String::new(),
                code: format!("#[state_machine]\nimpl {machine} {{\n{}}}", rules.join("\n")),
            },
        ];
        let statement = format!(
            "{CHECK_START}proptest_core::stateful::run({machine} {{ real: {start}, model: Default::default() }});\n"
        );
        let comment = format!(
            "A failure is a sequence of calls after which `{title}` differs from `{model}`."
        );
        let is_named = found.model.words().iter().any(|word| words.contains(word));
        self.add_property(TestKind::Model { is_named }, &comment, &body, &statement)?
            .declarations
            .splice(..0, declarations);
        Some(())
    }

    /// `ty` as a collection of the kind `model`, or `None` if it has no method that adds an element as
    /// that kind does.
    fn matching(&mut self, ty: &Ty, model: Model) -> Option<Match<'a>> {
        let is_usable = |method: &Call| {
            matches!(method.function.ban, None | Some(Ban::Panics))
                && !self.is_skipped(method.function)
                && method.receiver().is_some_and(|receiver| receiver.access().is_some())
        };
        let methods =
            Vec::from_iter(self.methods(ty).iter().filter(|method| is_usable(method)).cloned());
        let adding = model.operations(false).into_iter().next()?;
        let adder =
            methods.iter().find(|method| adding.names.contains(&method.function.name.as_str()))?;
        let types =
            Vec::from_iter(adder.arguments().iter().map(|param| owner_of(param.ty.referent())));
        let (key, item) = match (model, &types[..]) {
            // A method such as `push_back(&mut self) -> &mut T` lends the new element's place.
            (Model::Sequence, []) if adder.output.access() == Some(Access::Mutable) => {
                (adder.output.referent(), adder.output.referent())
            }
            (Model::Sequence, [item]) => (item, item),
            (Model::Set, [item]) if adder.output.is("bool") || adder.output == Ty::UNIT => {
                (item, item)
            }
            (Model::Map, [key, item]) => (key, item),
            _ => return None,
        };
        let is_plain = |ty: &Ty| {
            ty.is_integer()
                || ["String", "bool", "char"].iter().any(|name| ty.is(name))
                || *ty == Ty::StandIn(StandIn::Element)
        };
        if !is_plain(key) || !is_plain(item) {
            return None;
        }
        let has =
            |start: &str| methods.iter().any(|method| method.function.name.starts_with(start));
        let is_bounded = has("capacity") && !["reserve", "shrink", "grow"].into_iter().any(has);
        let room = if has("is_full") {
            Some("!self.real.is_full()")
        } else {
            is_bounded.then_some("self.model.len() < self.real.capacity()")
        };
        Some(Match { model, key: key.clone(), item: item.clone(), room, methods })
    }

    /// An expression for an empty collection of type `ty`, or `None` if no constructor is sure to give one.
    fn empty_collection(&mut self, body: &mut Body, ty: &Ty, found: &Match) -> Option<String> {
        let producers = self.producers(ty);
        let calls =
            producers.iter().map(|producer| &producer.call).filter(|call| call.output == *ty);
        let is_empty = |call: &&Call| match (call.function.name.as_str(), &call.params[..]) {
            ("new" | "default", []) => true,
            ("with_capacity", [size]) => size.ty.is("usize"),
            ("new", [size]) => size.ty.is("usize") && found.room.is_some(),
            _ => false,
        };
        let constructor = calls
            .filter(is_empty)
            .min_by_key(|call| call.params.is_empty() == found.room.is_some())?;
        let capacity = Ty::foreign("usize", []);
        let args: Option<Vec<_>> = constructor
            .params
            .iter()
            .map(|_| self.argument(body, &capacity, &Hint::named("capacity")))
            .collect();
        self.marked(constructor, &args?)
    }

    /// The rule that calls `method` and the model's `operation`, or `None` if their types differ.
    fn model_rule(
        &mut self,
        found: &Match,
        operation: &Operation,
        method: &Call,
    ) -> Option<String> {
        let output = &method.output;
        let lends_place = operation.grows
            && output.access() == Some(Access::Mutable)
            && method.arguments().len() + 1 == operation.roles.len();
        if method.arguments().len() != operation.roles.len() && !lends_place {
            return None;
        }
        let is_total = output.is("Option") && method.function.ban.is_none();
        let mut body = Body::new("", Place::Rule);
        let mut args = vec!["&mut self.real".to_owned()];
        for (position, &role) in operation.roles.iter().enumerate() {
            body.draw(role.name(), self.role_drawn(found, role, is_total)?, false);
            let Some(param) = method.arguments().get(position) else { continue };
            let name = role.name();
            let expected = match role {
                Role::Item => found.item.clone(),
                Role::Key => found.key.clone(),
                Role::Keep => param.ty.clone(),
                _ => Ty::foreign("usize", []),
            };
            args.push(match &param.ty {
                Ty::Closure(params, _) if role == Role::Keep && params.len() == 1 => {
                    "|item| keep.call(item)".to_owned()
                }
                ty if role == Role::Keep || owner_of(ty.referent()) != expected => return None,
                Ty::Ref(..) => format!("&{name}"),
                ty if self.api.implements(ty, "Copy") => name.to_owned(),
                _ => format!("{name}.clone()"),
            });
        }
        if method.receiver()?.access() == Some(Access::Shared) {
            args[0] = "&self.real".to_owned();
        }
        let real = self.marked(method, &args)?;
        let model = format!("self.model.{}", operation.call);
        let mut conditions = Vec::from_iter(found.room.filter(|_| operation.grows));
        let statements = match (operation.answer, output.standard()) {
            _ if lends_place => format!("{real}.clone_from(&item);\n{model};\n"),
            _ if *output == Ty::UNIT => format!("{real};\n{model};\n"),
            (Answer::Nothing, Some(("Result", [value, ..])))
                if *value == Ty::UNIT && found.room.is_some() =>
            {
                format!("assert!({real}.is_ok());\n{model};\n")
            }
            (Answer::Plain, Some(("bool" | "usize", _))) => {
                format!("assert_eq!({real}, {model});\n")
            }
            (Answer::Item, Some(("Option", [item]))) if *item == found.item => {
                format!("assert_eq!({real}, {model});\n")
            }
            (Answer::Item, Some(("Option", [item]))) if *item.referent() == found.item => {
                format!("assert_eq!({real}.cloned(), {model});\n")
            }
            (Answer::Item, _) if *output == found.item && found.model == Model::Sequence => {
                conditions.push("!self.model.is_empty()");
                format!("assert_eq!(Some({real}), {model});\n")
            }
            _ => return None,
        };
        let attribute = match &conditions[..] {
            [] if operation.grows => "#[rule(weight = 3)]".to_owned(),
            [] => "#[rule]".to_owned(),
            _ if operation.grows => {
                format!("#[rule(weight = 3, when = {})]", conditions.join(" && "))
            }
            _ => format!("#[rule(when = {})]", conditions.join(" && ")),
        };
        Some(rule(&attribute, &method.function.name, &body, &statements))
    }

    /// How a rule draws a parameter with this `role`. With `is_total`, an index may be past the end.
    fn role_drawn(&mut self, found: &Match, role: Role, is_total: bool) -> Option<Drawn> {
        let number = |range: &str| Drawn {
            ty: "usize".to_owned(),
            strategy: Some(range.to_owned()),
            example: None,
        };
        let has_capacity = found.methods.iter().any(|method| method.function.name == "capacity");
        Some(match role {
            // Keys are few, so that they repeat.
            Role::Key | Role::Item
                if found.model != Model::Sequence
                    && (role == Role::Key || found.model == Model::Set) =>
            {
                let strategy = if found.key.is_integer() {
                    Some("0..16".to_owned())
                } else {
                    found.key.is("String").then(|| "element()".to_owned())
                };
                let drawn = self.drawn(&found.key, &Hint::default())?;
                Drawn { strategy: strategy.or(drawn.strategy.clone()), ..drawn }
            }
            Role::Key | Role::Item => self.drawn(&found.item, &Hint::default())?,
            Role::Index if is_total => number("0..=self.model.len()"),
            Role::Index | Role::OtherIndex => number("0..self.model.len()"),
            Role::Gap => number("0..=self.model.len()"),
            Role::Length if found.room.is_none() => number("0..=self.model.len() + 2"),
            Role::Length if has_capacity => number("0..=self.real.capacity()"),
            Role::Length => number("0..=self.model.len()"),
            Role::Keep => Drawn {
                ty: format!("proptest_core::Fun<{}, bool>", self.api.spell(&found.item)?),
                strategy: None,
                example: None,
            },
        })
    }

    /// The invariant that both collections hold the same items, or `None` if the real one has no `iter`.
    fn same_items(&self, found: &Match) -> Option<String> {
        let iter = found
            .methods
            .iter()
            .find(|method| method.function.name == "iter" && method.params.len() == 1)?;
        let item = self.api.item_of(&iter.output)?;
        let real = self.marked(iter, &["&self.real".to_owned()])?;
        let is_borrowed = match (&item, found.model) {
            (Ty::Tuple(entry), Model::Map) if entry.iter().all(|part| part.access().is_some()) => {
                true
            }
            (_, Model::Map) => return None,
            _ if *item.referent() == found.item => item.access().is_some(),
            _ => return None,
        };
        let model = if is_borrowed { "self.model.iter()" } else { "self.model.iter().cloned()" };
        let (binding, sorting) = if found.model == Model::Sequence {
            ("items", "")
        } else {
            ("mut items", "items.sort();\n")
        };
        Some(format!(
            "#[invariant]\nfn same_items(&self) {{\nlet {binding}: Vec<_> = {real}.take(self.model.len() + 1).collect();\n\
             {sorting}assert_eq!(items, {model}.collect::<Vec<_>>());\n}}\n"
        ))
    }
}
