//! Chooses the strategy for an owned value. Standard types are handled here, and the crate's own
//! types in `strategies`.
//!
//! Numbers are kept moderate unless the function can refuse them. Rust's convention is that an
//! overflow, a huge size or a zero divisor is the caller's fault, and such panics would hide the
//! real bugs.

use super::Planner;
use super::body::{self, Drawn};
use crate::write::api::{Access, StandIn, Ty};

/// The words in a parameter's name that make it a position in a collection.
const INDEX_WORDS: &str =
    "a at b col column end from i idx index ix j key mid offset pos position row start to";
/// The words in a parameter's name that make it a size, which costs time or memory.
const SIZE_WORDS: &str = "bits cap capacity cols columns components count depth digits exp exponent height indent \
    iterations len length level limit n num places precision repeat rounds rows scale shift size spaces times width";
/// The standard types without arguments whose default strategy suits any function.
const PLAIN_TYPES: &str = "CString IpAddr Ipv4Addr Ipv6Addr Ordering RangeFull SocketAddr SocketAddrV4 SocketAddrV6 String \
    SystemTime bool char";

/// What is known of the parameter or field that a value is for.
#[derive(Clone, Default)]
pub struct Hint {
    pub name: String,
    /// Whether the code can refuse a value or only stores it, so that any number is fair.
    pub takes_any_number: bool,
    /// Whether the parameter's declared type is generic, so that an argument is not coerced.
    pub is_generic: bool,
    /// Values that the code is likely to accept, if the value is text or bytes.
    pub samples: Vec<Vec<u8>>,
}

impl Hint {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Whether the name is that of a position in a collection.
    pub fn is_index(&self) -> bool {
        self.has_word(INDEX_WORDS)
    }

    fn has_word(&self, words: &str) -> bool {
        self.name.split('_').any(|own| words.split_whitespace().any(|word| word == own))
    }
}

impl Planner<'_> {
    /// How to draw a value of `ty`, or `None` if no strategy gives one.
    pub(super) fn drawn(&mut self, ty: &Ty, hint: &Hint) -> Option<Drawn> {
        let spelled = self.api.spell_with(ty, "'static")?;
        let mut example = None;
        let strategy = match ty {
            _ if ty.is_integer() || ty.is_float() => {
                example = Some(if ty.is_float() { "1.0" } else { "1" }.to_owned());
                numbers(ty, &spelled, hint)
            }
            _ if ty.local().is_some() => {
                example = self.simplest_literal(ty);
                Some(self.strategy(ty)?)
            }
            Ty::StandIn(StandIn::Element) => Some("element()".to_owned()),
            Ty::Ref(Access::Static, text) if text.is("str") => {
                Some(r#"select(["", "a", "name"])"#.to_owned())
            }
            Ty::Tuple(parts) => {
                let parts = self.all_drawn(parts, hint)?;
                custom(&parts).map(|strategies| body::tuple(&strategies))
            }
            Ty::Array(element, len) => {
                let len = self.api.spell(len)?;
                let stored = Hint { takes_any_number: true, ..Hint::default() };
                let element = self.drawn(element, &stored)?.strategy;
                element.map(|element| format!("[(); {len}].map(|()| {element})"))
            }
            _ => {
                let (name, args) = ty.standard()?;
                example = match name {
                    "String" => Some("String::new()"),
                    "Vec" => Some("Vec::new()"),
                    "Option" => Some("None"),
                    "bool" => Some("false"),
                    _ => None,
                }
                .map(String::from);
                self.standard_strategy(name, args, &spelled, hint)?
            }
        };
        Some(Drawn { ty: spelled, strategy, example })
    }

    fn all_drawn(&mut self, types: &[Ty], hint: &Hint) -> Option<Vec<Drawn>> {
        types.iter().map(|ty| self.drawn(ty, hint)).collect()
    }

    /// The strategy for the standard type `name<args>`. The outer `None` means that there is none,
    /// and the inner one that the default strategy is right.
    fn standard_strategy(
        &mut self,
        name: &str,
        args: &[Ty],
        spelled: &str,
        hint: &Hint,
    ) -> Option<Option<String>> {
        let of_element = Hint { takes_any_number: hint.takes_any_number, ..Hint::default() };
        Some(match (name, args) {
            ("Box" | "Cow" | "Rc" | "Arc", [content])
                if content.input().is_some() && content.access().is_none() =>
            {
                None
            }
            ("PhantomData", _) => None,
            ("Duration", []) if hint.takes_any_number => None,
            ("Duration", []) => {
                Some(format!("(0..=1_000_000_000).prop_map({spelled}::from_millis)"))
            }
            ("NonZeroUsize", []) => {
                Some(format!("(1..=16).prop_filter_map(\"not zero\", {spelled}::new)"))
            }
            (_, [])
                if name.starts_with("NonZero")
                    || PLAIN_TYPES.split_whitespace().any(|plain| plain == name) =>
            {
                None
            }
            ("Box" | "Rc" | "Arc", [content]) => {
                let wrap = spelled.split('<').next()?;
                self.drawn(content, hint)?
                    .strategy
                    .map(|content| format!("({content}).prop_map({wrap}::new)"))
            }
            ("Option", [content]) => match self.drawn(content, hint) {
                Some(content) => {
                    content.strategy.map(|content| format!("proptest_core::option::of({content})"))
                }
                None if self.is_cut(content) => Some("from_fn(|_| Ok(None))".to_owned()),
                None => return None,
            },
            ("Result", [_, _]) => {
                let parts = self.all_drawn(args, hint)?;
                custom(&parts).map(|strategies| {
                    format!("proptest_core::result::maybe_ok({})", strategies.join(", "))
                })
            }
            ("Range" | "RangeInclusive", [end]) if end.is_integer() || end.is("char") => {
                let end =
                    self.drawn(end, &Hint { name: "end".to_owned(), ..of_element })?.strategy();
                let operator = if name == "Range" { ".." } else { "..=" };
                Some(format!("({end}, {end}).prop_map(|(a, b)| a.min(b){operator}a.max(b))"))
            }
            (
                "Vec" | "VecDeque" | "LinkedList" | "BTreeSet" | "HashSet" | "BTreeMap" | "HashMap",
                [first, rest @ ..],
            ) => {
                let types = [
                    std::slice::from_ref(first),
                    if name.ends_with("Map") { rest.get(..1)? } else { &[] },
                ]
                .concat();
                let Some(parts) = self.all_drawn(&types, &of_element) else {
                    let is_cut = types.iter().any(|ty| self.is_cut(ty));
                    return is_cut
                        .then(|| Some(format!("from_fn(|_| Ok(<{spelled}>::default()))")));
                };
                let is_large = types.iter().flat_map(Ty::parts).any(|part| part.local().is_some());
                let size = if is_large { "0..=4" } else { "0..=16" };
                let function =
                    match heck::ToSnakeCase::to_snake_case(name).replace("b_tree", "btree") {
                        function if function == "vec" => function,
                        function => format!("collection::{function}"),
                    };
                custom(&parts)
                    .map(|strategies| format!("{function}({}, {size})", strategies.join(", ")))
            }
            _ => return None,
        })
    }
}

/// The strategies of `parts`, or `None` if all of them have their default strategy.
fn custom(parts: &[Drawn]) -> Option<Vec<String>> {
    parts
        .iter()
        .any(|part| part.strategy.is_some())
        .then(|| parts.iter().map(Drawn::strategy).collect())
}

/// The range for the number type `ty`, which is written `name`. `None` stands for the whole type.
fn numbers(ty: &Ty, name: &str, hint: &Hint) -> Option<String> {
    let (low, high) = match name {
        _ if ty.is_float() => ("-1000.0", "1000.0"),
        _ if hint.has_word(SIZE_WORDS) => ("1", "16"),
        "usize" if hint.is_index() => ("0", "8"),
        "usize" => ("0", "64"),
        "u8" | "i8" => return None,
        _ if hint.takes_any_number => return None,
        "u16" | "i16" => ("0", "100"),
        _ if name.starts_with('u') => ("0", "1000"),
        _ => ("-1000", "1000"),
    };
    Some(format!("{low}..={high}_{name}"))
}
