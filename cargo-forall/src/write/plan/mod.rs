//! Decides which properties a library gets, and writes their code. The command calls [`draft`] again
//! after each round of the compiler or of a trial, so a draft depends only on its [`Inputs`].
//!
//! | Files | Job |
//! |---|---|
//! | `calls`, `contracts`, `round_trips`, `chunking`, `pairs`, `machines`, `models` | write the tests of one kind each |
//! | `arguments`, `draws`, `producers`, `strategies` | supply the values that a test needs |
//! | `results` | uses the values that a test gets |
//! | `call`, `generics` | spell a call, and make generic functions concrete |
//!
//! A method `plan_..` that returns `Option<()>` gives `None` if its test does not apply, or if a value
//! for it cannot be built. That is no error, and callers go on.

mod arguments;
mod body;
mod call;
mod calls;
mod chunking;
mod contracts;
mod draft;
mod draws;
mod generics;
mod machines;
mod models;
mod names;
mod operations;
mod pairs;
mod producers;
mod results;
mod round_trips;
mod strategies;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub use calls::{no_panic_name, refusal_messages, takes_input};
pub use draft::{Declaration, Draft, Item, Kind, TestKind, reachable};
pub use strategies::strategy_in_rejection;

use super::api::{Access, Api, Bindings, Function, Input, Ty};
use super::decisions::{Decisions, Guard};
use super::defined::Defined;
use super::filter::Filter;
use super::ledger::Ledger;
use super::samples::Samples;
use body::{Body, Parameter};
use call::Call;
use producers::Producer;
use strategies::{Nesting, Strategy};

/// The helpers that any file may need, with a blank line between each two.
const SUPPORT: &str = include_str!("../../../runtime/written/helpers.rs");

/// All that a draft depends on, apart from the decisions.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub api: &'a Api,
    pub samples: &'a Samples,
    pub filter: &'a Filter<'a>,
    /// The record of what earlier runs have written.
    pub ledger: &'a Ledger,
    /// The items that the file has now.
    pub defined: &'a Defined,
    /// Whether the tests can use `serde_json`, and the library's `from_serde`.
    pub has_serde: bool,
}

/// The state of one draft.
struct Planner<'a> {
    api: &'a Api,
    samples: &'a Samples,
    filter: &'a Filter<'a>,
    ledger: &'a Ledger,
    defined: &'a Defined,
    has_serde: bool,
    decisions: &'a Decisions,
    items: Vec<Item>,
    test_names: BTreeSet<String>,
    unsupplied: BTreeMap<usize, String>,
    methods: RefCell<BTreeMap<Ty, Rc<[Call<'a>]>>>,
    producers: BTreeMap<Ty, Rc<[Producer<'a>]>>,
    /// The values that are known to have no chain of calls: each by its type, its access, and the
    /// depth at which it was needed.
    unproducible: BTreeSet<(Ty, Option<Access>, usize)>,
    /// The strategy of each type that has been asked for one, or `None` if it can have none.
    strategies: BTreeMap<(Ty, Nesting), Option<Strategy>>,
    /// The strategies that are being planned, outermost first.
    open_strategies: Vec<(Ty, Nesting)>,
    /// The name of the inspector of each type that has been asked for one, or `None` if it has none.
    inspectors: BTreeMap<Ty, Option<String>>,
    /// The types whose inspectors are being planned, outermost first.
    open_inspectors: Vec<Ty>,
}

pub fn draft(inputs: Inputs, decisions: &Decisions) -> Draft {
    let Inputs { api, samples, filter, ledger, defined, has_serde } = inputs;
    let mut planner = Planner {
        api,
        samples,
        filter,
        ledger,
        defined,
        has_serde,
        decisions,
        items: Vec::new(),
        test_names: BTreeSet::new(),
        unsupplied: BTreeMap::new(),
        methods: RefCell::default(),
        producers: BTreeMap::new(),
        unproducible: BTreeSet::new(),
        strategies: BTreeMap::new(),
        open_strategies: Vec::new(),
        inspectors: BTreeMap::new(),
        open_inspectors: Vec::new(),
    };
    planner.plan_machines();
    planner.plan_calls();
    planner.plan_contracts();
    planner.plan_round_trips();
    planner.plan_chunkings();
    planner.plan_pairs();
    planner.plan_inspections();
    planner.plan_constant_calls();
    let mut items = planner.items;
    items.extend(SUPPORT.split("\n\n").filter_map(support_item));
    items.sort_by_key(|item| match item.kind {
        Kind::Test(TestKind::NoPanic(function)) => {
            Kind::Test(TestKind::NoPanic(function.or(Some(usize::MAX))))
        }
        other => other,
    });
    Draft { items, unsupplied: planner.unsupplied }
}

/// The helper whose source is `text`, or `None` if that is not a function or a constant with a comment.
fn support_item(text: &str) -> Option<Item> {
    let (comment, code) = text.strip_prefix("/// ")?.split_once('\n')?;
    let (_, rest) = code.split_once("fn ").or(code.split_once("const "))?;
    let name = rest.split(['<', '(', ':']).next()?;
    Some(Item::new(name, Kind::Support, comment, code.trim_end().to_owned()))
}

impl<'a> Planner<'a> {
    fn is_refused(&self, key: &str) -> bool {
        self.decisions.refused.contains_key(key)
    }

    /// Whether the user has deleted or renamed the item `name`.
    fn is_deleted(&self, name: &str) -> bool {
        self.ledger.has(name) && !self.defined.contains(name)
    }

    /// Whether the user wants properties of the item with this `label`.
    fn is_selected(&self, label: &str) -> bool {
        self.filter.selects(label)
    }

    /// Whether the user has forbidden any call of `function`.
    fn is_skipped(&self, function: &Function) -> bool {
        self.filter.skips(&function.label)
    }

    /// Whether the function with this index is expected not to panic, and is safe to call.
    fn may_call(&self, index: usize) -> bool {
        let function = &self.api.functions[index];
        function.ban.is_none()
            && !function.output.is("Future")
            && !self.is_skipped(function)
            && !self.decisions.asserting.contains_key(&index)
    }

    /// The names of the tests so far, and of the helpers that they use.
    fn reachable(&self) -> BTreeSet<String> {
        reachable(&Vec::from_iter(&self.items), Item::is_test)
    }

    /// The usual instance of each public type that the user wants properties of.
    fn subject_types(&self) -> Vec<Ty> {
        let wanted = self.api.definitions.iter().enumerate().filter(|(_, definition)| {
            let is_selected = definition.path.as_ref().is_some_and(|path| self.is_selected(path));
            is_selected && !definition.has_effect && !definition.variants.is_empty()
        });
        wanted.map(|(index, _)| generics::usual_instance(self.api, index)).collect()
    }

    /// The methods that a value of `ty` has, whether or not they may be called.
    fn methods(&self, ty: &Ty) -> Rc<[Call<'a>]> {
        let method = |(index, function): (usize, &Function)| {
            let mut bindings = Bindings::new();
            let is_match = function.receiver()?.referent().local().is_some()
                && function.owner()?.referent().unify(ty, &mut bindings);
            is_match.then(|| Call::new(self.api, index, bindings))
        };
        let find = || self.api.functions.iter().enumerate().filter_map(method).collect();
        self.methods.borrow_mut().entry(ty.clone()).or_insert_with(find).clone()
    }

    /// Adds the property that `body` is for, which ends with `statements`. `None` if it is refused.
    fn add_property(
        &mut self,
        kind: TestKind,
        comment: &str,
        body: &Body,
        statements: &str,
    ) -> Option<&mut Item> {
        let name = &body.key;
        if self.is_refused(name) {
            return None;
        }
        let guard = self.decisions.guards.get(name);
        let mut options = Vec::new();
        if matches!(kind, TestKind::NoPanic(_) | TestKind::Machine | TestKind::Model { .. }) {
            options.push("max_failures = 5");
        }
        options.extend(guard.and_then(|guard| match guard {
            Guard::Isolate => Some("isolate"),
            Guard::Timeout => Some(r#"time = "2s", timeout = "2s", max_shrink_time = "4s""#),
            Guard::Ignore => None,
        }));
        let mut attributes = match options.join(", ") {
            options if options.is_empty() => "#[property]\n".to_owned(),
            options => format!("#[property({options})]\n"),
        };
        if guard == Some(&Guard::Ignore) {
            attributes += "#[ignore = \"runs out of memory\"]\n";
        }
        let examples = examples(body);
        let signature = body.signature(|param| {
            if examples.is_some() {
                param.drawn.strategy.clone()
            } else {
                param.sampling_strategy()
            }
        });
        attributes.extend(examples.clone());
        // Data files are for parsers, which have one input and no other way to get a valid one.
        if let [param] =
            Vec::from_iter(body.params.iter().filter(|param| param.input.is_some()))[..]
            && param.samples.is_empty()
        {
            let files = param.input.into_iter().flat_map(|input| self.samples.files(input));
            attributes.extend(files.map(|path| format!("#[samples({} = {path:?})]\n", param.name)));
        }
        let function =
            format!("{attributes}fn {name}({signature}) {{\n{}{statements}}}", body.setup);
        self.items.push(Item::new(name, Kind::Test(kind), comment, function));
        self.items.last_mut()
    }
}

/// An `#[example]` for each sample of the first input of `body` that has any. `None` if there is none,
/// or if another parameter has no simple value.
fn examples(body: &Body) -> Option<String> {
    let sampled = body.params.iter().find(|param| !param.literals().is_empty())?;
    let example = |literal: String| {
        let value = |param: &Parameter| {
            let value = match param.literals().into_iter().next() {
                None => param.drawn.example.clone()?,
                Some(first) => {
                    let literal = if param.name == sampled.name { literal.clone() } else { first };
                    match (param.input?, param.drawn.ty.as_str()) {
                        (Input::Text, "&str") => literal,
                        (Input::Text, _) => format!("{literal}.to_owned()"),
                        (Input::Bytes, _) => format!("{literal}.to_vec()"),
                    }
                }
            };
            Some(format!("{} = {value}", param.name))
        };
        let values: Option<Vec<_>> = body.params.iter().map(value).collect();
        Some(format!("#[example({})]\n", values?.join(", ")))
    };
    sampled.literals().into_iter().map(example).collect()
}
