//! The API of a library as data: its types, traits, impls and functions. [`super::read`] makes an
//! [`Api`], and the planner asks it questions.

use std::fmt;
use std::sync::OnceLock;

use super::ty::{Access, Bindings, Bound, Name, StandIn, Ty};

/// A projection such as `T::Item` is followed through at most this many impls.
const MAX_PROJECTIONS: usize = 8;

/// Tests use no type with more parts than this. A method may wrap its own type, as in
/// `Limited<Limited<..>>`, and so lead to ever larger ones.
const MAX_TYPE_PARTS: usize = 8;

/// All that the planner knows of a library.
pub struct Api {
    /// The name by which a test refers to the library.
    pub name: String,
    /// All structs, enums and traits, public or not.
    pub definitions: Vec<Definition>,
    /// All impls of traits.
    pub impls: Vec<Impl>,
    /// The public functions and constants, in the order of the source.
    pub functions: Vec<Function>,
    /// Whether any method of a generic type has an `unsafe` block.
    pub has_unsafe_container: bool,
    /// The number of items that could not be parsed.
    pub unread: usize,
}

/// A struct, an enum or a trait.
pub struct Definition {
    /// The shortest public path, without the crate's name, or `None` if users cannot name the item.
    pub path: Option<String>,
    pub generics: Generics,
    /// The number of lifetime parameters.
    pub lifetimes: usize,
    /// The variants of an enum, or the one variant without a name that stands for a struct. A trait
    /// has none.
    pub variants: Vec<Variant>,
    /// Whether holding, using or dropping a value may have a side effect.
    pub has_effect: bool,
    /// The type with the arguments that tests give it, once the planner has chosen them.
    pub usual_instance: OnceLock<Ty>,
}

/// The fields of a struct, or of one variant of an enum.
pub struct Variant {
    /// The name of the variant, or `None` for a struct.
    pub name: Option<String>,
    /// The public fields. Those of a tuple are named by their numbers.
    pub fields: Vec<Param>,
    /// Whether code outside the crate can write a value as a literal.
    pub is_open: bool,
    /// Whether the literal has no brackets.
    pub is_unit: bool,
}

/// The type and const parameters of an item, and their bounds.
#[derive(Clone, Default)]
pub struct Generics {
    pub params: Vec<GenericParam>,
    pub bounds: Vec<(Ty, Bound)>,
}

#[derive(Clone)]
pub struct GenericParam {
    pub name: String,
    /// The default that the item declares, or for a const parameter a small value.
    pub default: Option<Ty>,
    /// Whether the parameter is one that a turbofish after the function's name gives.
    pub is_of_function: bool,
}

/// An impl of a trait.
pub struct Impl {
    pub generics: Generics,
    pub owner: Ty,
    /// The trait, with the associated types that the impl defines.
    pub bound: Bound,
    pub is_derived: bool,
    /// Whether the impl's code mentions floats or a precision, and so may round a number.
    pub may_round: bool,
    /// Whether the impl defines a method of `Iterator` that takes many items at once.
    pub can_take_many: bool,
}

/// A parameter of a function, or a field. A receiver is the parameter named `self`.
#[derive(Clone)]
pub struct Param {
    pub name: String,
    pub ty: Ty,
}

/// A function, a method or a constant.
pub struct Function {
    pub name: String,
    /// The name that reports show, such as `Version::parse`. No two functions share one.
    pub label: String,
    pub home: Home,
    pub is_constant: bool,
    pub generics: Generics,
    pub params: Vec<Param>,
    pub output: Ty,
    pub docs: String,
    /// The reason for which no property may call the function, or `None` if one may.
    pub ban: Option<Ban>,
    pub assertions: Vec<Assertion>,
}

/// A place at which a function, or one that it calls, panics on purpose.
pub struct Assertion {
    /// The fixed start of the panic's message.
    pub message: String,
    /// Whether this is an `assert!` or a `panic!` in the function's own body.
    pub is_own: bool,
    /// Whether the panic is that of a call of `expect`.
    pub is_expect: bool,
}

/// Where a function is defined, which decides how a call names it.
pub enum Home {
    /// The function is free, and its label is its path.
    Module,
    /// The function is in an inherent impl of this type.
    Type(Ty),
    /// The function is in the impl of a trait for a type.
    Trait(Ty, Bound),
}

/// A reason for which no property may call a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ban {
    Unsafe,
    Deprecated,
    /// The function's docs or its name say that it panics.
    Panics,
    /// The function takes a path, an address or a command.
    TakesResource,
    Effect(Effect),
}

/// Something that code does outside its own memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Files,
    Network,
    Process,
    Waits,
    ForeignCode,
    Dependency,
}

impl fmt::Display for Ban {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unsafe => "unsafe or unchecked",
            Self::Deprecated => "deprecated",
            Self::Panics => "documented to panic",
            Self::TakesResource => "takes a path, an address or a command",
            Self::Effect(Effect::Files) => "may use files",
            Self::Effect(Effect::Network) => "may use the network",
            Self::Effect(Effect::Process) => "may start or change a process",
            Self::Effect(Effect::Waits) => "may sleep or wait",
            Self::Effect(Effect::ForeignCode) => "may call foreign code",
            Self::Effect(Effect::Dependency) => "may call a dependency with side effects",
        })
    }
}

impl Function {
    /// The type whose impl holds the function, or `None` if the function is free.
    pub fn owner(&self) -> Option<&Ty> {
        match &self.home {
            Home::Module => None,
            Home::Type(owner) | Home::Trait(owner, _) => Some(owner),
        }
    }

    /// The type of `self`, or `None` if the function is no method.
    pub fn receiver(&self) -> Option<&Ty> {
        self.params.first().filter(|param| param.name == "self").map(|param| &param.ty)
    }

    /// The standard trait, such as `FromStr`, that the function belongs to, if it belongs to one.
    pub fn standard_trait(&self) -> Option<&str> {
        let Home::Trait(_, bound) = &self.home else { return None };
        bound.name.standard()
    }

    /// Whether the function counts towards the share of the API that is covered. Constants and the
    /// methods of standard traits do not.
    pub fn is_counted(&self) -> bool {
        !self.is_constant && self.standard_trait().is_none()
    }
}

impl Api {
    /// The impl for `ty` of the foreign trait whose last name is `name`, with the types that its
    /// parameters stand for. `None` if the crate has no such impl.
    pub fn find_impl(&self, ty: &Ty, name: &str) -> Option<(&Impl, Bindings)> {
        self.impls.iter().filter(|found| found.bound.name.last() == name).find_map(|found| {
            let mut bindings = Bindings::new();
            let is_blanket = matches!(found.owner, Ty::Param(_));
            (!is_blanket && found.owner.unify(ty, &mut bindings)).then_some((found, bindings))
        })
    }

    /// Whether `ty` is likely to implement the foreign trait whose last name is `name`. Standard
    /// types are taken to implement only the traits that can be derived.
    pub fn implements(&self, ty: &Ty, name: &str) -> bool {
        let all = |types: &[Ty]| types.iter().all(|inner| self.implements(inner, name));
        let is_derivable = ["Clone", "Debug", "Eq", "Hash", "Ord", "PartialEq"].contains(&name);
        match ty {
            Ty::Named(Name::Local(_), _) => self.find_impl(ty, name).is_some(),
            Ty::Erased(bounds) => bounds.iter().any(|bound| bound.name.last() == name),
            Ty::Ref(access, _) if matches!(name, "Clone" | "Copy") => *access != Access::Mutable,
            Ty::Ref(_, inner) | Ty::Slice(inner) | Ty::Array(inner, _) => {
                self.implements(inner, name)
            }
            Ty::Tuple(parts) => all(parts),
            _ if name == "Copy" => {
                ty.is_integer() || ty.is_float() || ty.is("bool") || ty.is("char")
            }
            Ty::Named(_, args) => is_derivable && all(args),
            Ty::StandIn(_) | Ty::Const(_) => is_derivable,
            _ => false,
        }
    }

    /// The type of the items that `ty` yields, or `None` if it is not known to be an iterator.
    pub fn item_of(&self, ty: &Ty) -> Option<Ty> {
        match ty {
            Ty::Erased(bounds) => {
                let bound = bounds.iter().find(|bound| bound.name.last().ends_with("Iterator"))?;
                Some(bound.associated("Item").cloned().unwrap_or(Ty::Unknown))
            }
            _ => match ty.standard() {
                Some(("Box", [content])) => self.item_of(content),
                Some(("Iter", [item])) => Some(Ty::reference(Access::Shared, item.clone())),
                Some(("IntoIter" | "Drain", [item])) => Some(item.clone()),
                _ => {
                    let (found, bindings) = self.find_impl(ty, "Iterator")?;
                    Some(self.substitute(found.bound.associated("Item")?, &bindings))
                }
            },
        }
    }

    /// `ty` with its generic parameters replaced, and with the projections resolved that this makes
    /// known.
    pub fn substitute(&self, ty: &Ty, bindings: &Bindings) -> Ty {
        self.substitute_within(ty, bindings, MAX_PROJECTIONS)
    }

    fn substitute_within(&self, ty: &Ty, bindings: &Bindings, fuel: usize) -> Ty {
        if let Ty::Param(name) = ty {
            return bindings.get(name).unwrap_or(ty).clone();
        }
        let ty = ty.map(&mut |inner| self.substitute_within(inner, bindings, fuel));
        let Ty::Projection(base, name) = &ty else { return ty };
        if fuel == 0 || matches!(**base, Ty::Param(_)) {
            return ty;
        }
        let of_impl = self.impls.iter().find_map(|found| {
            let associated = found.bound.associated(name)?;
            let mut bindings = Bindings::new();
            let is_match = found.owner.unify(base, &mut bindings);
            is_match.then(|| self.substitute_within(associated, &bindings, fuel - 1))
        });
        let of_standard = || match base.standard() {
            Some(("Vec" | "IntoIter", [item])) if name == "Item" => item.clone(),
            _ => Ty::Unknown,
        };
        of_impl.unwrap_or_else(of_standard)
    }

    /// The public fields of `variant`, which belongs to the local type `ty`, with the arguments of
    /// `ty` filled in.
    pub fn fields_of(&self, ty: &Ty, variant: &Variant) -> Vec<Param> {
        let Ty::Named(Name::Local(index), args) = ty else { return Vec::new() };
        let names = self.definitions[*index].generics.params.iter().map(|param| param.name.clone());
        let bindings = Bindings::from_iter(names.zip(args.iter().cloned()));
        let filled = |field: &Param| Param {
            name: field.name.clone(),
            ty: self.substitute(&field.ty, &bindings),
        };
        variant.fields.iter().map(filled).collect()
    }

    /// The definition of `ty`, or `None` if the crate under test does not define it.
    pub fn definition_of(&self, ty: &Ty) -> Option<&Definition> {
        ty.local().map(|index| &self.definitions[index])
    }

    /// The definition of `ty`, or `None` if tests must leave its values alone: it is foreign, has side
    /// effects, or is nested too deeply.
    pub fn usable_definition(&self, ty: &Ty) -> Option<&Definition> {
        self.definition_of(ty)
            .filter(|definition| !definition.has_effect && ty.parts().len() <= MAX_TYPE_PARTS)
    }

    /// Whether a value of `ty` borrows anything.
    pub fn borrows(&self, ty: &Ty) -> bool {
        ty.parts().iter().any(|part| {
            part.access().is_some_and(|access| access != Access::Static)
                || self.definition_of(part).is_some_and(|definition| definition.lifetimes > 0)
        })
    }

    /// The path by which a test names a type or a trait, or `None` if it has no public one.
    pub fn path(&self, name: &Name) -> Option<String> {
        match name {
            Name::Local(index) => {
                Some(format!("{}::{}", self.name, self.definitions[*index].path.as_ref()?))
            }
            Name::Foreign(path) => Some(path.clone()),
        }
    }

    /// The source text of `ty` with elided lifetimes, or `None` if a test cannot name it.
    pub fn spell(&self, ty: &Ty) -> Option<String> {
        self.spell_with(ty, "'_")
    }

    /// The source text of `ty` with `lifetime` for each lifetime, or `None` if a test cannot name it.
    pub fn spell_with(&self, ty: &Ty, lifetime: &str) -> Option<String> {
        let spell = |inner: &Ty| self.spell_with(inner, lifetime);
        let all = |types: &[Ty]| types.iter().map(spell).collect::<Option<Vec<_>>>();
        Some(match ty {
            Ty::Named(name, args) => {
                let definition = self.definition_of(ty);
                let lifetimes = definition.map_or(usize::from(ty.is("Cow")), |own| own.lifetimes);
                let defaults =
                    definition.iter().flat_map(|own| own.generics.params.iter().zip(args).rev());
                let implied = defaults.take_while(|(param, arg)| {
                    param.default.as_ref() == Some(arg) && !matches!(arg, Ty::Const(_))
                });
                let given = &args[..args.len() - implied.count()];
                let args = [vec![lifetime.to_owned(); lifetimes], all(given)?].concat();
                let path = self.path(name)?;
                if args.is_empty() { path } else { format!("{path}<{}>", args.join(", ")) }
            }
            Ty::Ref(Access::Static, referent) => format!("&'static {}", spell(referent)?),
            Ty::Ref(access, referent) => {
                let named = if lifetime == "'_" { String::new() } else { format!("{lifetime} ") };
                let mutable = if *access == Access::Mutable { "mut " } else { "" };
                format!("&{named}{mutable}{}", spell(referent)?)
            }
            Ty::Slice(element) => format!("[{}]", spell(element)?),
            Ty::Array(element, len) => format!("[{}; {}]", spell(element)?, spell(len)?),
            Ty::Tuple(parts) if parts.len() == 1 => format!("({},)", spell(&parts[0])?),
            Ty::Tuple(parts) => format!("({})", all(parts)?.join(", ")),
            Ty::Const(text) => text.clone(),
            Ty::StandIn(StandIn::Element | StandIn::TextWriter) => "String".to_owned(),
            Ty::StandIn(StandIn::Reader) => "std::io::Cursor<Vec<u8>>".to_owned(),
            Ty::StandIn(StandIn::Writer) => "Vec<u8>".to_owned(),
            _ => return None,
        })
    }
}
