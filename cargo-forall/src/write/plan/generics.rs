//! Chooses a concrete type for each generic parameter of a function, so that a test can call it.
//! The choice is a guess from the parameter's bounds, which the compiler then checks.

use crate::write::api::{
    Api, Bindings, Bound, Function, Generics, Home, Impl, Name, SMALL_CONST, StandIn, Ty,
};

/// The search for a type that implements a trait follows at most this many other impls.
const MAX_DEPTH: usize = 2;
/// That search tries at most this many impls of one trait.
const MAX_IMPLS: usize = 64;
/// The traits that a `String` implements, and that say nothing of what a type is for.
const PLAIN_TRAITS: &str = "Any Borrow Clone Debug Default DeserializeOwned Deserialize Display Eq Equivalent \
    Hash Ord PartialEq PartialOrd Send Serialize Sized Sync ToOwned Unpin";

/// `bindings`, with a guess for each other parameter of `generics`.
pub fn completed(api: &Api, generics: &Generics, bindings: Bindings) -> Bindings {
    let mut chooser = Chooser { api, generics, bindings, depth: 0 };
    for param in &generics.params {
        chooser.concrete(&Ty::Param(param.name.clone()));
    }
    chooser.bindings
}

/// Whether `bound` says nothing of what a type is for, as `Clone` does.
pub fn is_plain(bound: &Bound) -> bool {
    bound.name.last() == "Copy" || is_of_string(bound)
}

/// Whether `bound` is one of the [`PLAIN_TRAITS`].
fn is_of_string(bound: &Bound) -> bool {
    PLAIN_TRAITS.split_whitespace().any(|name| name == bound.name.last())
}

/// The instance of the definition number `index` that tests use unless a function needs another. It
/// satisfies the bounds of all the type's own impls, so that one value can be given to all methods.
pub fn usual_instance(api: &Api, index: usize) -> Ty {
    api.definitions[index].usual_instance.get_or_init(|| choose_instance(api, index)).clone()
}

fn choose_instance(api: &Api, index: usize) -> Ty {
    let mut generics = api.definitions[index].generics.clone();
    let params = Vec::from_iter(generics.params.iter().map(|param| Ty::Param(param.name.clone())));
    let pattern = Ty::Named(Name::Local(index), params);
    if generics.params.is_empty() {
        return pattern;
    }
    let of_methods = api.functions.iter().filter_map(|function| match &function.home {
        Home::Type(owner) => Some((owner, &function.generics)),
        _ => None,
    });
    let streams = api.impls.iter().filter(|found| {
        let is_stream = |bound: &Bound| matches!(bound.name.last(), "BufRead" | "Read" | "Write");
        found.bound.name.last() == "Iterator"
            || found.generics.bounds.iter().any(|(_, bound)| is_stream(bound))
    });
    for (owner, own) in of_methods.chain(streams.map(|found| (&found.owner, &found.generics))) {
        let mut renaming = Bindings::new();
        if owner.local() != Some(index) || !owner.unify(&pattern, &mut renaming) {
            continue;
        }
        let is_of_type = |ty: &Ty| {
            ty.parts()
                .iter()
                .all(|part| !matches!(part, Ty::Param(name) if !renaming.contains_key(name)))
        };
        for (ty, bound) in own
            .bounds
            .iter()
            .filter(|(ty, bound)| is_of_type(ty) && bound.args.iter().all(is_of_type))
        {
            let renamed =
                (api.substitute(ty, &renaming), bound.map(&mut |ty| api.substitute(ty, &renaming)));
            if !generics.bounds.contains(&renamed) {
                generics.bounds.push(renamed);
            }
        }
    }
    // No type can be guessed for a trait of a dependency, but a constructor may be for one that has it.
    let is_unknown = |name: &Name| matches!(name, Name::Foreign(_)) && name.standard().is_none();
    let has_no_default = |ty: &Ty| {
        generics
            .params
            .iter()
            .any(|param| *ty == Ty::Param(param.name.clone()) && param.default.is_none())
    };
    if generics.bounds.iter().any(|(ty, bound)| is_unknown(&bound.name) && has_no_default(ty)) {
        let mut owners = api
            .functions
            .iter()
            .filter(|function| function.generics.params.is_empty())
            .filter_map(Function::owner);
        if let Some(owner) = owners.find(|owner| owner.local() == Some(index)) {
            return owner.clone();
        }
    }
    Chooser { api, generics: &generics, bindings: Bindings::new(), depth: 0 }.concrete(&pattern)
}

/// A type that is likely to satisfy `bounds`, as one is needed for a `dyn Trait`.
pub fn satisfying(api: &Api, bounds: &[Bound]) -> Ty {
    let param = Ty::Param(String::new());
    let bounds = bounds.iter().map(|bound| (param.clone(), bound.clone())).collect();
    let generics = Generics { params: Vec::new(), bounds };
    Chooser { api, generics: &generics, bindings: Bindings::new(), depth: 0 }.concrete(&param)
}

/// Chooses types for the parameters of one item.
struct Chooser<'a> {
    api: &'a Api,
    generics: &'a Generics,
    bindings: Bindings,
    /// The number of impls that were followed to get to this item.
    depth: usize,
}

impl Chooser<'_> {
    /// `ty` with each generic parameter replaced. A parameter that has no type yet gets one.
    fn concrete(&mut self, ty: &Ty) -> Ty {
        for part in ty.parts() {
            if let Ty::Param(name) = &part
                && !self.bindings.contains_key(name)
            {
                // The placeholder ends the recursion of a bound such as `T: Add<T>`.
                self.bindings.insert(name.clone(), Ty::Unknown);
                let param = self.generics.params.iter().find(|param| param.name == *name);
                let chosen = match param.and_then(|param| param.default.as_ref()) {
                    Some(default) => self.concrete(default),
                    None => self.choose(&part),
                };
                self.bindings.insert(name.clone(), chosen);
            }
        }
        self.api.substitute(ty, &self.bindings)
    }

    /// A type for `subject`, which is a generic parameter or an associated type of one.
    fn choose(&mut self, subject: &Ty) -> Ty {
        let all = &self.generics.bounds;
        let lends =
            |bound: &Bound| bound.name.last() == "Borrow" && bound.args.first() == Some(subject);
        if let Some((lender, _)) = all.iter().find(|(_, bound)| lends(bound)) {
            // A lender such as `KeyRef<K>` is a private wrapper of the key.
            let key = lender.parts().into_iter().find(|part| matches!(part, Ty::Param(_)));
            return self
                .concrete(key.as_ref().filter(|_| lender.local().is_some()).unwrap_or(lender));
        }
        let bounds =
            Vec::from_iter(all.iter().filter(|(ty, _)| ty == subject).map(|(_, bound)| bound));
        let has = |names: &[&str]| bounds.iter().any(|bound| names.contains(&bound.name.last()));
        if has(&["Read", "BufRead", "Seek"]) {
            return Ty::StandIn(StandIn::Reader);
        }
        if all.iter().any(|(ty, bound)| {
            ty != subject && ty.referent() == subject && bound.name.last() == "IntoIterator"
        }) {
            return Ty::vec(Ty::foreign("u8", []));
        }
        if let Some(ty) = bounds.iter().find_map(|bound| self.by_bound(subject, bound)) {
            return ty;
        }
        if let Some(ty) = bounds.iter().find_map(|bound| self.implementor(bound)) {
            return ty;
        }

        if has(&["Deserialize", "DeserializeOwned", "Serialize"])
            && let Some(value) =
                self.api.definitions.iter().position(|own| own.path.as_deref() == Some("Value"))
        {
            Ty::Named(Name::Local(value), Vec::new())
        } else if has(&["Float", "FloatCore", "Real"]) {
            Ty::foreign("f64", [])
        } else if has(&["Add", "Mul", "Neg", "Signed", "Sub", "Sum"]) {
            Ty::foreign("i64", [])
        } else if self.api.has_unsafe_container && bounds.iter().copied().all(is_of_string) {
            Ty::StandIn(StandIn::Element)
        } else {
            Ty::foreign("u8", [])
        }
    }

    /// The type that a standard `bound` on `subject` calls for, or `None` if it calls for none.
    fn by_bound(&mut self, subject: &Ty, bound: &Bound) -> Option<Ty> {
        Some(match (bound.name.last(), &bound.args[..]) {
            ("Write", _) if bound.name == Name::Foreign("std::fmt::Write".to_owned()) => {
                Ty::StandIn(StandIn::TextWriter)
            }
            ("Write", _) => Ty::StandIn(StandIn::Writer),
            ("AsMut" | "AsRef" | "Borrow" | "Equivalent" | "Into" | "TryInto", [target]) => {
                match self.concrete(target) {
                    Ty::Slice(element) => Ty::vec(*element),
                    text if text.is("str") => Ty::string(),
                    other => match other.standard() {
                        Some(("Cow", [content])) if content.is("str") => Ty::string(),
                        _ => other,
                    },
                }
            }
            ("Fn" | "FnMut" | "FnOnce", params) => {
                let params = params.iter().map(|param| self.concrete(param)).collect();
                Ty::Closure(params, self.concrete(bound.associated("Output")?).into())
            }
            (
                name @ ("IntoIterator" | "Iterator" | "DoubleEndedIterator" | "ExactSizeIterator"),
                _,
            ) => {
                let item = match bound.associated("Item") {
                    Some(item) => self.concrete(item),
                    None => self.choose(&Ty::Projection(subject.clone().into(), "Item".to_owned())),
                };
                if name == "IntoIterator" {
                    Ty::vec(item)
                } else {
                    Ty::foreign("std::vec::IntoIter", [item])
                }
            }
            ("RangeBounds", [end]) => Ty::foreign("std::ops::Range", [self.concrete(end)]),
            ("BuildHasher", _) => Ty::foreign("std::collections::hash_map::RandomState", []),
            ("Hasher", _) => Ty::foreign("std::collections::hash_map::DefaultHasher", []),
            ("Extend" | "FromIterator", [item]) => Ty::vec(self.concrete(item)),
            ("ToString", _) => Ty::string(),
            _ => return None,
        })
    }

    /// A type for which the crate implements its own trait `bound`, or `None` if there is none that
    /// a test can name.
    fn implementor(&mut self, bound: &Bound) -> Option<Ty> {
        if !matches!(bound.name, Name::Local(_)) || self.depth >= MAX_DEPTH {
            return None;
        }
        let mut impls =
            Vec::from_iter(self.api.impls.iter().filter(|found| found.bound.name == bound.name));
        // An adapter needs an implementor itself, and trying each within each would take too long.
        let is_adapter = |found: &&Impl| {
            found.generics.bounds.iter().any(|(_, own)| matches!(own.name, Name::Local(_)))
        };
        if !impls.iter().all(is_adapter) {
            impls.retain(|found| !is_adapter(found));
        }
        let types = impls.iter().take(MAX_IMPLS).map(|found| {
            let mut inner = Chooser {
                api: self.api,
                generics: &found.generics,
                bindings: Bindings::new(),
                depth: self.depth + 1,
            };
            inner.concrete(&found.owner)
        });
        let usable = types.filter(|ty| {
            self.api.spell(ty).is_some()
                && !self.api.definition_of(ty).is_some_and(|own| own.has_effect)
        });
        usable.min_by_key(|ty| match ty {
            Ty::Array(_, len) if **len == Ty::Const(SMALL_CONST.to_owned()) => 0,
            Ty::Array(_, len) if matches!(&**len, Ty::Const(len) if len == "4" || len == "8") => 1,
            _ if ty.input().is_some()
                && ty.access().is_none()
                && !ty.is("str")
                && !matches!(ty, Ty::Slice(_)) =>
            {
                2
            }
            _ if ty.local().is_some() && !self.api.borrows(ty) => 3,
            _ if ty.is("u32") => 4,
            _ => 5,
        })
    }
}
