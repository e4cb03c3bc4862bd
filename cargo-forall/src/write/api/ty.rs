//! Rust types with their names resolved, as the rest of `write` matches and substitutes them.
//! Lifetimes are left out, since the compiler checks those.

use std::collections::BTreeMap;

/// The type that stands for each generic parameter, by the parameter's name.
pub type Bindings = BTreeMap<String, Ty>;

/// The name of a type or a trait.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    /// An index into the definitions of the crate under test.
    Local(usize),
    /// A path into another crate. Primitives and the prelude's names have a single segment, and
    /// all other paths into `core` and `alloc` start with `std`.
    Foreign(String),
}

/// A type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ty {
    /// A struct, an enum or a primitive, with its type and const arguments.
    Named(Name, Vec<Ty>),
    Ref(Access, Box<Ty>),
    Slice(Box<Ty>),
    /// An array, with its element and its length.
    Array(Box<Ty>, Box<Ty>),
    Tuple(Vec<Ty>),
    /// The text of a const argument or of an array's length.
    Const(String),
    /// A generic parameter that has not been replaced yet.
    Param(String),
    /// An associated type of another type, as in `T::Item`.
    Projection(Box<Ty>, String),
    /// A `dyn Trait`, or an `impl Trait` that a function returns.
    Erased(Vec<Bound>),
    /// A closure or a function pointer, with its parameters and its result.
    Closure(Vec<Ty>, Box<Ty>),
    StandIn(StandIn),
    /// A type that no value is made of, such as a raw pointer.
    Unknown,
}

/// What a reference allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Shared,
    /// Reading for the lifetime `'static`.
    Static,
    Mutable,
}

/// A standard type that was chosen for a generic parameter. The variant tells what it is for, and
/// so how its values are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StandIn {
    /// A short `String` that the code only stores and compares.
    Element,
    /// A `Cursor` over drawn bytes.
    Reader,
    /// An empty `Vec<u8>` to write to.
    Writer,
    /// An empty `String` to write to.
    TextWriter,
}

/// The two kinds of input that code parses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Text,
    Bytes,
}

/// A trait with its arguments, as in `Into<String>`. The parameters of an `Fn` are its arguments,
/// and its result is the associated type `Output`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bound {
    pub name: Name,
    pub args: Vec<Ty>,
    pub associated: Vec<(String, Ty)>,
}

impl Name {
    /// The last segment of a foreign name. It is empty for a local one.
    pub fn last(&self) -> &str {
        match self {
            Self::Local(_) => "",
            Self::Foreign(path) => path.rsplit("::").next().unwrap_or(path),
        }
    }

    /// The last segment of a name from the standard library, or `None` for any other name.
    pub fn standard(&self) -> Option<&str> {
        let Self::Foreign(path) = self else { return None };
        (path.starts_with("std::") || !path.contains("::")).then(|| self.last())
    }
}

impl Bound {
    /// The type that the bound gives to the associated type `name`, or `None` if it gives none.
    pub fn associated(&self, name: &str) -> Option<&Ty> {
        self.associated.iter().find(|(own, _)| own == name).map(|(_, ty)| ty)
    }

    /// This bound, with `change` applied to each type in it.
    pub fn map(&self, change: &mut dyn FnMut(&Ty) -> Ty) -> Self {
        let args = self.args.iter().map(&mut *change).collect();
        let associated = self.associated.iter().map(|(name, ty)| (name.clone(), change(ty)));
        Self { name: self.name.clone(), args, associated: associated.collect() }
    }
}

impl Ty {
    pub const UNIT: Self = Self::Tuple(Vec::new());

    /// The type with this `path` into another crate.
    pub fn foreign(path: &str, args: impl Into<Vec<Self>>) -> Self {
        Self::Named(Name::Foreign(path.to_owned()), args.into())
    }

    pub fn string() -> Self {
        Self::foreign("String", [])
    }

    pub fn vec(element: Self) -> Self {
        Self::foreign("Vec", [element])
    }

    pub fn reference(access: Access, referent: Self) -> Self {
        Self::Ref(access, Box::new(referent))
    }

    /// The last name and the arguments of a standard type, or `None` for any other type.
    pub fn standard(&self) -> Option<(&str, &[Self])> {
        let Self::Named(name, args) = self else { return None };
        Some((name.standard()?, args))
    }

    /// Whether this is the standard type called `name`.
    pub fn is(&self, name: &str) -> bool {
        self.standard().is_some_and(|(own, _)| own == name)
    }

    /// The index of this type's definition, or `None` if the crate under test does not define it.
    pub fn local(&self) -> Option<usize> {
        match self {
            Self::Named(Name::Local(index), _) => Some(*index),
            _ => None,
        }
    }

    /// This type without any references around it.
    pub fn referent(&self) -> &Self {
        match self {
            Self::Ref(_, referent) => referent.referent(),
            other => other,
        }
    }

    /// What this reference allows, or `None` if this type is no reference.
    pub fn access(&self) -> Option<Access> {
        match self {
            Self::Ref(access, _) => Some(*access),
            _ => None,
        }
    }

    /// Whether this is a `Result` or an `Option`.
    pub fn is_fallible(&self) -> bool {
        self.is("Result") || self.is("Option")
    }

    pub fn is_integer(&self) -> bool {
        const INTEGERS: &str = "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize";
        INTEGERS.split(' ').any(|name| self.is(name))
    }

    pub fn is_float(&self) -> bool {
        self.is("f32") || self.is("f64")
    }

    /// The kind of input that a value of this type holds, or `None` if it is not text, bytes or a
    /// reader.
    pub fn input(&self) -> Option<Input> {
        match self.referent() {
            Self::StandIn(StandIn::Reader) => Some(Input::Bytes),
            Self::Slice(element) => element.is("u8").then_some(Input::Bytes),
            other => match other.standard()? {
                ("str" | "String", _) => Some(Input::Text),
                ("Vec", [element]) => element.is("u8").then_some(Input::Bytes),
                ("Cow" | "Box", [content]) => content.input(),
                _ => None,
            },
        }
    }

    /// This type, with `change` applied to each type directly inside it.
    pub fn map(&self, change: &mut dyn FnMut(&Self) -> Self) -> Self {
        let mut each = |types: &[Self]| Vec::from_iter(types.iter().map(&mut *change));
        match self {
            Self::Named(name, args) => Self::Named(name.clone(), each(args)),
            Self::Tuple(parts) => Self::Tuple(each(parts)),
            Self::Closure(params, output) => Self::Closure(each(params), change(output).into()),
            Self::Ref(access, referent) => Self::reference(*access, change(referent)),
            Self::Slice(element) => Self::Slice(change(element).into()),
            Self::Array(element, len) => Self::Array(change(element).into(), change(len).into()),
            Self::Projection(base, name) => Self::Projection(change(base).into(), name.clone()),
            Self::Erased(bounds) => {
                Self::Erased(bounds.iter().map(|bound| bound.map(change)).collect())
            }
            Self::Const(_) | Self::Param(_) | Self::StandIn(_) | Self::Unknown => self.clone(),
        }
    }

    /// This type with `_` in place of each generic parameter, as a label shows it.
    pub fn without_params(&self) -> Self {
        match self {
            Self::Param(_) | Self::Projection(..) => Self::Const("_".to_owned()),
            _ => self.map(&mut Self::without_params),
        }
    }

    /// This type and all types inside it, outermost first.
    pub fn parts(&self) -> Vec<Self> {
        let mut parts = vec![self.clone()];
        self.map(&mut |inner| {
            parts.extend(inner.parts());
            Self::Unknown
        });
        parts
    }

    /// Whether `ty` is this type with its generic parameters replaced. If it is, the replacements
    /// are added to `bindings`, which is otherwise left as it was.
    pub fn unify(&self, ty: &Self, bindings: &mut Bindings) -> bool {
        let mut extended = bindings.clone();
        let is_match = self.matches(ty, &mut extended);
        if is_match {
            *bindings = extended;
        }
        is_match
    }

    fn matches(&self, ty: &Self, bindings: &mut Bindings) -> bool {
        let mut all = |patterns: &[Self], types: &[Self]| {
            patterns.len() == types.len()
                && patterns.iter().zip(types).all(|(pattern, ty)| pattern.matches(ty, bindings))
        };
        match (self, ty) {
            (Self::Named(own, patterns), Self::Named(name, args)) => {
                own == name && all(patterns, args)
            }
            (Self::Tuple(patterns), Self::Tuple(parts)) => all(patterns, parts),
            (Self::Param(name), _) => bindings.entry(name.clone()).or_insert(ty.clone()) == ty,
            (Self::Ref(own, pattern), Self::Ref(access, referent)) => {
                (*own == Access::Mutable) == (*access == Access::Mutable)
                    && pattern.matches(referent, bindings)
            }
            (Self::Slice(pattern), Self::Slice(element)) => pattern.matches(element, bindings),
            (Self::Array(pattern, own), Self::Array(element, len)) => {
                pattern.matches(element, bindings) && own.matches(len, bindings)
            }
            (Self::Projection(..), _) => true,
            _ => self == ty,
        }
    }
}
