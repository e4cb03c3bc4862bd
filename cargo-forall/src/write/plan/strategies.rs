//! Writes a strategy function for each of the crate's types that a property draws. Its arms are the
//! type's public variants and constructors, so it gives only values that a user could build.
//!
//! A recursive type gets a second strategy, named `flat_..`, which leaves out whatever would recur.
//! The first one uses that for its inner values, and so always ends.

use super::body::{Body, Drawn, Parameter, Place};
use super::call::Call;
use super::producers::Producer;
use super::{Item, Kind, Planner};
use crate::write::api::{Access, Ty};
use crate::write::code;

/// A strategy uses at most this many constructors.
const MAX_CONSTRUCTORS: usize = 8;
/// The longest tuple that is a strategy.
const MAX_TUPLE: usize = 12;
/// A strategy with more arms than this is built lazily when it is a part of another.
const MAX_EAGER_ARMS: usize = 8;
/// The names of the methods that add an element to a collection.
const ADDERS: [&str; 7] = ["push", "push_back", "insert", "add", "put", "enqueue", "try_push"];
/// The end of the reason with which a strategy rejects a case. Its name stands before it, after a backtick.
const REJECTION_END: &str = "` builds a value";

/// The name of the written strategy whose rejections `message` speaks of, or `None` if it names none.
pub fn strategy_in_rejection(message: &str) -> Option<&str> {
    message.split_once(REJECTION_END)?.0.rsplit('`').next()
}

/// Whether a strategy may give values that hold others of their own type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nesting {
    Recursive,
    Flat,
}

/// A strategy function that has been planned.
#[derive(Clone)]
pub struct Strategy {
    name: String,
    /// The number of its arms, with those of the strategies that it builds at once.
    size: usize,
}

/// One way to build a value.
struct Arm {
    body: Body,
    /// The expression that builds the value from the body's parameters.
    value: String,
    /// Whether the expression is an `Option` of the value.
    is_optional: bool,
    /// Whether the arm gives a value for a fair share of its draws.
    is_reliable: bool,
}

impl Planner<'_> {
    /// The expression for the strategy of the crate's type `ty`, or `None` if it can have none.
    pub(super) fn strategy(&mut self, ty: &Ty) -> Option<String> {
        let is_open = |nesting| self.open_strategies.contains(&(ty.clone(), nesting));
        let is_within_flat =
            self.open_strategies.last().is_some_and(|(_, nesting)| *nesting == Nesting::Flat);
        let is_planned = self.strategies.contains_key(&(ty.clone(), Nesting::Recursive));
        if is_open(Nesting::Flat) {
            return None;
        }
        let would_recur = !is_planned && (is_within_flat || is_open(Nesting::Recursive));
        let nesting = if would_recur { Nesting::Flat } else { Nesting::Recursive };
        let key = (ty.clone(), nesting);
        if !self.strategies.contains_key(&key) {
            self.open_strategies.push(key.clone());
            let strategy = self.plan_strategy(ty, nesting);
            self.open_strategies.pop();
            self.strategies.insert(key.clone(), strategy);
        }
        let Strategy { name, size } = self.strategies[&key].as_ref()?;
        let is_lazy = *size > MAX_EAGER_ARMS && !self.open_strategies.is_empty();
        Some(if is_lazy { format!("lazily({name})") } else { format!("{name}()") })
    }

    /// Whether a value of `ty` is left out of a strategy, because it would make the strategy recur.
    pub(super) fn is_cut(&self, ty: &Ty) -> bool {
        self.open_strategies.last().is_some_and(|(_, nesting)| *nesting == Nesting::Flat)
            && ty.parts().iter().any(|part| part.local().is_some())
    }

    fn plan_strategy(&mut self, ty: &Ty, nesting: Nesting) -> Option<Strategy> {
        let definition = self.api.usable_definition(ty)?;
        let spelled = self.api.spell(ty)?;
        if self.api.borrows(ty) || !self.api.implements(ty, "Debug") {
            return None;
        }
        let prefix = if nesting == Nesting::Flat { "flat" } else { "any" };
        let name = format!("{prefix}_{}", self.type_name(ty));
        if self.is_refused(&name) || self.is_deleted(&name) {
            return None;
        }
        let mut arms = Vec::new();
        for variant in definition.variants.iter().filter(|variant| variant.is_open) {
            let mut body = Body::new(
                &format!("{name}/{}", variant.name.as_deref().unwrap_or("fields")),
                Place::Arm,
            );
            let literal = self.literal(&mut body, ty, variant);
            arms.extend(literal.map(|value| Arm {
                body,
                value,
                is_optional: false,
                is_reliable: true,
            }));
        }
        let producers = self.producers(ty);
        let is_direct = |producer: &&Producer| {
            let Producer { call, location, .. } = producer;
            let is_wrapped = location.pattern.contains("::")
                || location.pattern.starts_with("Err")
                || location.is_first_item;
            // A conversion adds nothing to the literals of a type that has them.
            let is_needless = !arms.is_empty() && !call.takes_input();
            // NaN and the infinities break the laws of types that hold floats, which is no fault of theirs.
            let is_finite = !["NAN", "INF"].iter().any(|word| call.function.name.contains(word));
            location.ty == *ty && is_finite && !is_wrapped && !is_needless
        };
        let constructors = Vec::from_iter(producers.iter().filter(is_direct));
        let has_own = constructors.iter().any(|producer| producer.call.receiver().is_none());
        let usable = constructors
            .into_iter()
            .filter(|producer| !has_own || producer.call.receiver().is_none());
        let built = Vec::from_iter(
            usable
                .filter_map(|producer| self.constructor_arm(&name, producer))
                .take(MAX_CONSTRUCTORS),
        );
        arms.extend(built);
        arms.extend(self.filled_arm(&name, ty, &producers));
        if !arms.iter().any(|arm| arm.is_reliable) {
            arms.extend(self.foreign_arm(&name, ty, &spelled));
        }
        arms.retain(|arm| !self.is_refused(&arm.body.key) && arm.body.params.len() <= MAX_TUPLE);
        if !arms.iter().any(|arm| arm.is_reliable) {
            return None;
        }
        let is_optional = arms.iter().any(|arm| arm.is_optional);
        let texts = Vec::from_iter(
            arms.iter().map(|arm| code::part(&arm.body.key, &arm.text(is_optional))),
        );
        let mut text = match &texts[..] {
            [only] => only.clone(),
            _ => format!("one_of![\n{},\n]", texts.join(",\n")),
        };
        if is_optional {
            text += &format!("\n.prop_filter_map(\"`{name}{REJECTION_END}\", |value| value)");
        }
        let used = code::words(&text);
        let inner = self
            .strategies
            .values()
            .flatten()
            .filter(|other| other.size <= MAX_EAGER_ARMS && used.contains(&other.name));
        let size = arms.len() + inner.map(|other| other.size).sum::<usize>();
        let limit = if nesting == Nesting::Flat { ", without nesting" } else { "" };
        let comment =
            format!("Values of `{}`, built through its public API{limit}.", self.title(ty));
        let function = format!("fn {name}() -> BoxedStrategy<{spelled}> {{\n{text}\n.boxed()\n}}");
        let members = Vec::from_iter(code::calls(&function));
        self.items.push(Item { members, ..Item::new(&name, Kind::Strategy, &comment, function) });
        Some(Strategy { name, size })
    }

    /// The arm that calls `producer`, or `None` if its arguments cannot be drawn, or if an earlier run has
    /// written the strategy without it.
    fn constructor_arm(&mut self, strategy: &str, producer: &Producer) -> Option<Arm> {
        let Producer { call, location, may_panic } = producer;
        if !call.function.is_constant && !self.ledger.admits(strategy, &call.function.name) {
            return None;
        }
        let mut body = Body::new(&format!("{strategy}/{}", call.function.label), Place::Arm);
        let mut value = self.invoke(&mut body, call, None)?;
        let is_guarded = *may_panic || !call.params.is_empty();
        value = match location.pattern.as_str() {
            "{}" | "Some({})" => value,
            "Ok({})" => format!("{value}.ok()"),
            pattern if location.is_refutable => format!(
                "match {value} {{ {} => Some(value), _ => None }}",
                pattern.replace("{}", "value")
            ),
            pattern => format!("{{ let {} = {value}; value }}", pattern.replace("{}", "value")),
        };
        if is_guarded {
            value = format!(
                "unless_panic(|| {value}){}",
                if location.is_refutable { ".flatten()" } else { "" }
            );
        }
        let is_sampled = body.params.iter().any(|param| !param.literals().is_empty());
        let is_reliable = !location.is_refutable || !call.takes_input() || is_sampled;
        Some(Arm { body, value, is_optional: is_guarded || location.is_refutable, is_reliable })
    }

    /// The arm that adds elements to an empty collection, or `None` if `ty` is none or can be collected.
    fn filled_arm(&mut self, strategy: &str, ty: &Ty, producers: &[Producer]) -> Option<Arm> {
        if producers
            .iter()
            .any(|producer| producer.call.function.standard_trait() == Some("FromIterator"))
        {
            return None;
        }
        let is_plain = |producer: &&Producer| {
            producer.location.pattern == "{}"
                && producer.location.ty == *ty
                && producer.call.receiver().is_none()
                && !producer.call.takes_input()
        };
        let empty = producers.iter().find(is_plain)?;
        let methods = self.methods(ty);
        let is_adder = |method: &&Call| {
            method.receiver().and_then(Ty::access) == Some(Access::Mutable)
                && !method.arguments().is_empty()
        };
        let named = |name: &str| {
            methods.iter().filter(is_adder).find(|method| method.function.name == name)
        };
        let adder =
            ADDERS.into_iter().filter_map(named).find(|method| self.may_call(method.index))?;
        let mut body = Body::new(&format!("{strategy}/{}", adder.function.label), Place::Arm);
        let start = self.invoke(&mut body, &empty.call, None)?;
        let mut step = Body::new("", Place::Arm);
        let collection = body.name("collection");
        let add = self.invoke(&mut step, adder, Some(&format!("&mut {collection}")))?;
        if !step.setup.is_empty() {
            return None;
        }
        let (strategy, pattern) = tuple(&step.params);
        let items = body.draw(
            "items",
            Drawn {
                ty: String::new(),
                strategy: Some(format!("vec({strategy}, 0..=16)")),
                example: None,
            },
            false,
        );
        let discard = if adder.output == Ty::UNIT { "" } else { "let _ = " };
        let fill = format!(
            "let mut {collection} = {start};\nfor {pattern} in {items} {{\n{discard}{add};\n}}\n{collection}"
        );
        Some(Arm {
            body,
            value: format!("unless_panic(|| {{\n{fill}\n}})"),
            is_optional: true,
            is_reliable: true,
        })
    }

    /// The arm that uses the crate's impl of this library's `Arbitrary`, or else of `Deserialize`. `None` if
    /// it has neither.
    fn foreign_arm(&mut self, strategy: &str, ty: &Ty, spelled: &str) -> Option<Arm> {
        let path = self
            .api
            .find_impl(ty, "Arbitrary")
            .and_then(|(found, _)| self.api.path(&found.bound.name));
        let values = if path.is_some_and(|path| path.starts_with("proptest_core::")) {
            None
        } else if self.has_serde && self.api.implements(ty, "Deserialize") {
            Some(format!("proptest_core::bridges::from_serde::<{spelled}>()"))
        } else {
            return None;
        };
        let mut body = Body::new(&format!("{strategy}/impl"), Place::Arm);
        let value = body.draw(
            "value",
            Drawn { ty: spelled.to_owned(), strategy: values, example: None },
            false,
        );
        Some(Arm { body, value, is_optional: false, is_reliable: true })
    }
}

impl Arm {
    /// The arm as a strategy. With `as_option`, its values are `Option`s.
    fn text(&self, as_option: bool) -> String {
        let Self { body, value, is_optional, .. } = self;
        let mut value =
            if as_option && !is_optional { format!("Some({value})") } else { value.clone() };
        if !body.setup.is_empty() {
            value = format!("{{\n{}{value}\n}}", body.setup);
        }
        if body.params.is_empty() {
            return format!("from_fn(|_| Ok({value}))");
        }
        let (strategy, pattern) = tuple(&body.params);
        let is_range = !strategy.ends_with(')');
        let strategy = if is_range { format!("({strategy})") } else { strategy };
        if value == pattern {
            return strategy;
        }
        match value.strip_suffix(&format!("({pattern})")).filter(|path| !path.contains(['(', ' ']))
        {
            Some(variant) => format!("{strategy}.prop_map({variant})"),
            None => format!("{strategy}.prop_map(|{pattern}| {value})"),
        }
    }
}

/// The strategy that draws all of `params`, and the pattern that binds them.
fn tuple(params: &[Parameter]) -> (String, String) {
    let strategies = Vec::from_iter(
        params.iter().map(|param| param.sampling_strategy().unwrap_or(param.drawn.strategy())),
    );
    let patterns = Vec::from_iter(params.iter().map(Parameter::pattern));
    match params {
        [_] => (strategies.concat(), patterns.concat()),
        _ => (format!("({})", strategies.join(", ")), format!("({})", patterns.join(", "))),
    }
}
