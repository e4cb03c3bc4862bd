//! `#[generate(..)]` on a type, a variant or a field.

use proc_macro2::{Literal, Span, TokenStream, TokenTree};

use crate::syntax::{Attribute, Error, Input, Result, literal, settings, span};
use crate::tokens::refill;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Type,
    Variant,
    Field,
}

impl Position {
    fn noun(self) -> &'static str {
        match self {
            Self::Type => "the type",
            Self::Variant => "a variant",
            Self::Field => "a field",
        }
    }

    fn options(self) -> &'static [&'static str] {
        match self {
            Self::Type => &["filter", "bound", "crate"],
            Self::Variant => &["weight", "skip"],
            Self::Field => &["default"],
        }
    }

    fn refusal(self, name: &str) -> String {
        let mut others = [Self::Type, Self::Variant, Self::Field].into_iter();
        match others.find(|other| other.options().contains(&name)) {
            Some(other) => format!("`{name}` goes on {}, not on {}", other.noun(), self.noun()),
            None => format!("unknown option `{name}`; {}", self.usage()),
        }
    }

    fn usage(self) -> String {
        format!("on {}, `#[generate(..)]` takes `{}`", self.noun(), self.options().join("`, `"))
    }
}

#[derive(Default)]
pub struct Attrs {
    pub filter: Option<TokenStream>,
    pub bound: Option<TokenStream>,
    pub krate: Option<TokenStream>,
    pub weight: Option<u32>,
    pub skip: bool,
    pub default: bool,
}

impl Attrs {
    pub fn parse(attrs: &[Attribute], position: Position) -> Result<Self> {
        let mut parsed = Self::default();
        parsed.read(attrs, position).map(|()| parsed)
    }

    /// Those before a mistake are kept.
    pub fn read(&mut self, attrs: &[Attribute], position: Position) -> Result<()> {
        let mut seen = Vec::new();
        for attr in attrs.iter().filter(|attr| attr.is("generate")) {
            let list = attr.arguments().ok_or_else(|| Error::on(attr, &position.usage()))?;
            settings(list, &mut seen, &mut |name, setting| {
                match name {
                    _ if !position.options().contains(&name) => {
                        return Err(setting.error(&position.refusal(name)));
                    }
                    "filter" => self.filter = Some(setting.expression("|value| value.is_valid()")?),
                    "bound" => {
                        self.bound = Some(
                            setting
                                .value("\"T: Arbitrary + Ord\"", |it| code_in(&it.literal()?))?,
                        )
                    }
                    "crate" => self.krate = Some(setting.path("my_name")?),
                    "weight" => self.weight = Some(weight(&setting.expression("3")?)?),
                    "skip" => self.skip = setting.flag()?,
                    _ => self.default = setting.flag()?,
                }
                if self.skip && self.weight.is_some() {
                    return Err(
                        setting.error("a skipped variant has no weight; keep `skip` or `weight`")
                    );
                }
                Ok(())
            })?;
        }
        let message = "`#[strategy]` goes on a field; to use a strategy for the whole type, implement `Arbitrary`";
        attrs
            .iter()
            .find(|attr| attr.is("strategy"))
            .map_or(Ok(()), |attr| Err(Error::on(attr, message)))
    }
}

fn weight(tokens: &TokenStream) -> Result<u32> {
    let mut input = Input::new(tokens);
    let number = input.literal().filter(|_| input.is_empty()).and_then(|it| literal::integer(&it));
    let message = "a weight is a whole number from 0 to `u32::MAX`";
    number.and_then(|it| it.try_into().ok()).ok_or_else(|| Error::at(span(tokens), message))
}

/// The tokens in a string, as if they were written in its place.
fn code_in(string: &Literal) -> Option<TokenStream> {
    Some(respanned(literal::string(string)?.parse().ok()?, string.span()))
}

fn respanned(tokens: TokenStream, span: Span) -> TokenStream {
    let respan = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &mut token {
            refill(group, respanned(group.stream(), span));
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(respan).collect()
}
