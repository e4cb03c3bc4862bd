//! Finds pairs of functions such as `encode` and `decode` by their names and types, and writes their
//! round trips. The *value* is what the first takes, and the *encoding* is the text or bytes that it gives.

use super::arguments::owner_of;
use super::body::{Body, Place};
use super::call::Call;
use super::draws::Hint;
use super::producers::{Location, locate};
use super::{Planner, TestKind};
use crate::write::api::{Access, Bindings, Input, StandIn, Ty};
use crate::write::code::CHECK_START;

/// The words that name a function and its inverse.
const INVERSES: [[&str; 2]; 19] = [
    ["as_", "from_"],
    ["compress", "decompress"],
    ["compress", "uncompress"],
    ["deflate", "inflate"],
    ["dump", "load"],
    ["dump", "parse"],
    ["encode", "decode"],
    ["escape", "unescape"],
    ["format", "parse"],
    ["into_", "from_"],
    ["marshal", "unmarshal"],
    ["pack", "unpack"],
    ["quote", "unquote"],
    ["serialize", "deserialize"],
    ["serialize", "parse"],
    ["stringify", "parse"],
    ["to_", "from_"],
    ["to_string", "from_str"],
    ["write", "read"],
];

/// The words with which docs say that an encoding does not keep every value.
const LOSS_WORDS: [&str; 7] =
    ["lossy", "normaliz", "normalis", "precision", "rounded", "trailing bits", "truncat"];

/// Two functions, and the roles of their parameters by position.
struct Pair<'a> {
    encode: Call<'a>,
    decode: Call<'a>,
    /// The parameter of `encode` that takes the value.
    value: usize,
    /// The parameter of `encode` that the encoding is written to, or `None` if it is returned.
    sink: Option<usize>,
    /// The parameter of `decode` that takes the encoding.
    source: usize,
    /// The parameters that both take, such as an alphabet, each by its position in `encode` and in `decode`.
    shared: Vec<[usize; 2]>,
    /// Where the result of `decode` has the value.
    decoded: Location,
}

impl Pair<'_> {
    /// Whether the docs or the names of the functions say that some values do not come back.
    fn is_lossy(&self) -> bool {
        let texts = [&self.encode, &self.decode]
            .map(|call| format!("{} {}", call.function.name, call.function.docs.to_lowercase()));
        texts.iter().any(|text| LOSS_WORDS.iter().any(|word| text.contains(word)))
    }
}

impl<'a> Planner<'a> {
    pub(super) fn plan_pairs(&mut self) {
        let functions = &self.api.functions;
        let usable = Vec::from_iter(
            (0..functions.len())
                .filter(|&index| self.may_call(index) && functions[index].is_counted()),
        );
        let filter = self.filter;
        for &first in usable.iter().filter(|&&index| filter.selects(&functions[index].label)) {
            let encode = &functions[first];
            let words = INVERSES.iter().filter(|[word, _]| encode.label.contains(word));
            let labels = Vec::from_iter(
                words.clone().map(|[word, inverse]| encode.label.replace(word, inverse)),
            );
            let names = Vec::from_iter(
                words
                    .filter(|[word, _]| encode.name.starts_with(word))
                    .map(|[word, inverse]| encode.name.replacen(word, inverse, 1)),
            );
            let is_named = |&&index: &&usize| {
                labels.contains(&functions[index].label) || names.contains(&functions[index].name)
            };
            let mut pairs = Vec::from_iter(
                usable.iter().filter(is_named).filter_map(|&second| self.pair(first, second)),
            );
            // Functions in different modules are a pair only if the value is of the crate's own type.
            pairs.retain(|pair| {
                labels.contains(&pair.decode.function.label) || pair.decoded.ty.local().is_some()
            });
            if let Some(pair) =
                pairs.iter().min_by_key(|pair| !labels.contains(&pair.decode.function.label))
            {
                if !pair.is_lossy() {
                    self.plan_from_value(pair);
                }
                self.plan_from_encoding(pair);
            }
        }
    }

    /// The functions with these indices as a pair, or `None` if their types do not fit.
    fn pair(&self, first: usize, second: usize) -> Option<Pair<'a>> {
        let encode = Call::new(self.api, first, Bindings::new());
        let decode = Call::new(self.api, second, Bindings::new());
        // A method such as `as_str(&self) -> Option<&str>` picks one variant's content, and encodes nothing.
        if encode.output.is("Option")
            && ["as_", "into_"].iter().any(|start| encode.function.name.starts_with(start))
        {
            return None;
        }
        let is_encoding = |ty: &Ty| {
            ty.input().is_some() || matches!(ty.referent(), Ty::Array(byte, _) if byte.is("u8"))
        };
        let source = decode.params.iter().position(|param| is_encoding(&param.ty))?;
        let mut others = Vec::from_iter(0..encode.params.len());
        let mut shared = Vec::new();
        for (position, param) in
            decode.params.iter().enumerate().filter(|(position, _)| *position != source)
        {
            let same = others.iter().position(|&other| {
                encode.params[other].ty == param.ty && param.ty.access() != Some(Access::Mutable)
            })?;
            shared.push([others.remove(same), position]);
        }
        let sink = others
            .iter()
            .position(|&other| sink_of(&encode.params[other].ty).is_some())
            .map(|at| others.remove(at));
        let [value] = others[..] else { return None };
        let value_ty = owner_of(encode.params[value].ty.referent());
        let decoded = locate(&decode.output, &mut |ty| {
            *ty == value_ty
                || ty.access().is_none() && value_ty.input().is_some() && ty.input().is_some()
        })?;
        let is_comparable = value_ty.input().is_some() || self.is_comparable(&value_ty);
        is_comparable.then_some(Pair { encode, decode, value, sink, source, shared, decoded })
    }

    /// Writes the round trip that starts from any value. A value with public fields may be invalid, so
    /// `decode` may refuse its encoding.
    fn plan_from_value(&mut self, pair: &Pair) -> Option<()> {
        let Pair { encode, decode, .. } = pair;
        let name = self.function_test_name(&encode.function.label, "round_trips");
        let mut body = Body::new(&name, Place::Property);
        let ty = owner_of(encode.params[pair.value].ty.referent());
        let hint = Hint { takes_any_number: true, ..self.hint(encode, pair.value) };
        let value = self.variable(&mut body, &ty, &hint, false)?;
        let shared = self.shared_arguments(&mut body, pair)?;
        let statements =
            self.round_trip(&mut body, pair, &value, &shared, self.may_be_invalid(&ty))?;
        let comment = format!(
            "A failure means that `{}` does not give back what `{}` was given.",
            decode.function.label, encode.function.label
        );
        self.add_property(TestKind::RoundTrip, &comment, &body, &statements);
        Some(())
    }

    /// Writes the round trip that starts from a decoded value, if other values may be invalid, may
    /// not come back, or cannot be drawn.
    fn plan_from_encoding(&mut self, pair: &Pair) -> Option<()> {
        let Pair { encode, decode, decoded, .. } = pair;
        let is_needed = pair.is_lossy() && decoded.ty.input().is_none()
            || self.may_be_invalid(&decoded.ty)
            || decoded.ty.local().is_some() && self.strategy(&decoded.ty).is_none();
        if !is_needed {
            return None;
        }
        let name = self.function_test_name(&encode.function.label, "round_trips_what_was_decoded");
        let mut body = Body::new(&name, Place::Property);
        let input = self.argument(
            &mut body,
            &decode.params[pair.source].ty,
            &self.hint(decode, pair.source),
        )?;
        let shared = self.shared_arguments(&mut body, pair)?;
        let value = body.name(&self.noun(&decoded.ty));
        body.setup += &decoded.bind(&value, &self.decoding(pair, input, &shared)?, "return");
        let statements = self.round_trip(&mut body, pair, &value, &shared, false)?;
        let comment = format!(
            "A failure means that a value from `{}` does not survive `{}`.",
            decode.function.label, encode.function.label
        );
        self.add_property(TestKind::RoundTrip, &comment, &body, &statements);
        Some(())
    }

    /// Whether a value of `ty` may have been put together from public fields, with nothing to check it.
    fn may_be_invalid(&self, ty: &Ty) -> bool {
        let variants = ty
            .parts()
            .into_iter()
            .filter_map(|part| self.api.definition_of(&part))
            .flat_map(|own| &own.variants);
        variants.into_iter().any(|variant| variant.is_open && !variant.fields.is_empty())
    }

    fn shared_arguments(&mut self, body: &mut Body, pair: &Pair) -> Option<Vec<String>> {
        let supply = |&[position, _]: &[usize; 2]| {
            self.reusable_argument(
                body,
                &pair.encode.params[position].ty,
                &self.hint(&pair.encode, position),
            )
        };
        pair.shared.iter().map(supply).collect()
    }

    /// The call of `decode` on `encoding`.
    fn decoding(&self, pair: &Pair, encoding: String, shared: &[String]) -> Option<String> {
        let mut args = vec![encoding; pair.decode.params.len()];
        for ([_, position], argument) in pair.shared.iter().zip(shared) {
            args[*position].clone_from(argument);
        }
        self.marked(&pair.decode, &args)
    }

    /// The statements that encode the variable `value`, decode it, and compare. With `may_refuse`,
    /// an error of `decode` passes.
    fn round_trip(
        &mut self,
        body: &mut Body,
        pair: &Pair,
        value: &str,
        shared: &[String],
        may_refuse: bool,
    ) -> Option<String> {
        let Pair { encode, decode, .. } = pair;
        let value_param = &encode.params[pair.value].ty;
        let passed = match value_param.access() {
            Some(Access::Mutable) => return None,
            Some(_) if owner_of(value_param.referent()) != *value_param.referent() => {
                format!("&{value}[..]")
            }
            Some(_) => format!("&{value}"),
            None if self.api.implements(value_param, "Copy") => value.to_owned(),
            None => format!("{value}.clone()"),
        };
        let mut args = vec![passed; encode.params.len()];
        for ([position, _], argument) in pair.shared.iter().zip(shared) {
            args[*position].clone_from(argument);
        }
        let encoded = body.name("encoded");
        let (mut statements, encoding) = match pair.sink {
            Some(position) => {
                let encoding = sink_of(&encode.params[position].ty)?;
                args[position] = format!("&mut {encoded}");
                let call = self.marked(encode, &args)?;
                let call = if encode.output.is("Result") {
                    format!("if {call}.is_err() {{\nreturn;\n}}")
                } else {
                    format!("let _ = {call};")
                };
                (
                    format!(
                        "let mut {encoded} = {}::new();\n{call}\n",
                        self.api.spell(&encoding)?.replacen('<', "::<", 1)
                    ),
                    encoding,
                )
            }
            None => {
                let is_printed =
                    |ty: &Ty| ty.local().is_some() && self.api.implements(ty, "Display");
                let location = locate(&encode.output, &mut |ty| {
                    ty.input().is_some() || matches!(ty, Ty::Array(..)) || is_printed(ty)
                })?;
                let mut statements =
                    location.bind(&encoded, &self.marked(encode, &args)?, "return");
                if is_printed(&location.ty) {
                    statements += &format!("let {encoded} = {encoded}.to_string();\n");
                }
                (statements, if is_printed(&location.ty) { Ty::string() } else { location.ty })
            }
        };
        let input = convert(&encoded, &encoding, &decode.params[pair.source].ty)?;
        let decoded = body.name("decoded");
        let refusal = if may_refuse {
            "return".to_owned()
        } else {
            format!("panic!(\"cannot decode {{:?}}\", {encoded})")
        };
        let decoding = pair.decoded.bind(&decoded, &self.decoding(pair, input, shared)?, &refusal);
        statements += &if may_refuse {
            format!("{decoding}{CHECK_START}")
        } else {
            format!("{CHECK_START}{decoding}")
        };
        statements += &match (pair.decoded.ty.input(), value_param.input()) {
            (Some(Input::Text), Some(Input::Bytes)) => {
                format!("assert_eq!({decoded}.as_bytes(), {value});\n")
            }
            (Some(Input::Bytes), Some(Input::Text)) => {
                format!("assert_eq!({decoded}, {value}.as_bytes());\n")
            }
            (Some(_), _) => format!("assert_eq!({decoded}, {value});\n"),
            (None, _) => format!("assert_same(&{decoded}, &{value});\n"),
        };
        Some(statements)
    }
}

/// The type that collects what is written to a parameter of type `ty`, or `None` if `ty` is no writer.
fn sink_of(ty: &Ty) -> Option<Ty> {
    match ty.referent() {
        Ty::StandIn(StandIn::Writer) => Some(Ty::vec(Ty::foreign("u8", []))),
        Ty::StandIn(StandIn::TextWriter) => Some(Ty::string()),
        buffer
            if ty.access() == Some(Access::Mutable)
                && (buffer.is("Vec") || buffer.is("String")) =>
        {
            Some(buffer.clone())
        }
        _ => None,
    }
}

/// The variable `name`, of type `from`, as an argument of type `to`. `None` if it cannot be one.
fn convert(name: &str, from: &Ty, to: &Ty) -> Option<String> {
    let is_text = from.input() == Some(Input::Text);
    let bytes = if is_text { format!("{name}.as_bytes()") } else { format!("&{name}[..]") };
    let borrow = match to.access() {
        Some(Access::Mutable) => "&mut ",
        Some(_) => "&",
        None => "",
    };
    Some(match to.referent() {
        Ty::Array(..) => format!("{borrow}{name}"),
        Ty::StandIn(StandIn::Reader) => format!("{borrow}std::io::Cursor::new({bytes})"),
        Ty::Slice(_) if matches!(to, Ty::Ref(_, inner) if inner.access().is_some()) => {
            format!("&mut {bytes}")
        }
        Ty::Slice(_) => bytes,
        _ if to.input() == Some(Input::Text) && !is_text => return None,
        text if text.is("str") => format!("&{name}"),
        text if text.is("String") => format!("{borrow}{name}.to_string()"),
        _ => format!("{borrow}Vec::from({bytes})"),
    })
}
