//! The `impl` under `#[state_machine]`, parsed and checked.

use proc_macro2::{Group, Ident, Span, TokenStream};
use quote::{ToTokens, quote};

use crate::binding::{Binding, Origin};
use crate::syntax::{Attribute, Error, Function, Impl, Input, Parameter, Result, settings};
use crate::tokens::default_crate;

pub struct Options {
    pub krate: TokenStream,
    pub max_steps: TokenStream,
}

impl Options {
    /// Those before a mistake are kept.
    pub fn parse(tokens: &TokenStream) -> (Self, Result<()>) {
        let mut options = Self { krate: default_crate(), max_steps: quote!(100) };
        let result = settings(Input::new(tokens), &mut Vec::new(), &mut |name, setting| {
            match name {
                "max_steps" => options.max_steps = setting.expression("500")?,
                "crate" => options.krate = setting.path("my_forall")?,
                _ => return Err(setting.error(
                    "unknown option; `#[state_machine]` takes `max_steps = 500` and `crate = path`",
                )),
            }
            Ok(())
        });
        (options, result)
    }
}

#[derive(Default)]
pub struct Machine {
    pub rules: Vec<Rule>,
    pub invariants: Vec<Method>,
}

pub struct Method {
    pub name: Ident,
    pub cfgs: TokenStream,
    /// Its own `self`, which is the one that its attributes can name.
    pub receiver: TokenStream,
    pub output: Span,
    pub is_async: bool,
}

pub struct Rule {
    pub method: Method,
    pub when: Option<TokenStream>,
    pub weight: Option<TokenStream>,
    /// The field whose bundle takes what it gives.
    pub into: Option<Ident>,
    pub arguments: Vec<Argument>,
    /// Whether its body begins with an `assume!`.
    pub has_opening: bool,
}

pub struct Argument {
    pub binding: Binding,
    /// The field whose bundle it comes from, if no strategy gives it.
    pub from: Option<Ident>,
}

impl Argument {
    fn new(mut parameter: Parameter) -> Result<Self> {
        let ours = Attribute::take(&mut parameter.attrs, "from");
        let binding = Binding::of(parameter, "a rule")?;
        let from = match (&ours[..], &binding.origin) {
            ([], _) => None,
            ([attr], Origin::Type(_)) => {
                let field = attr.arguments().and_then(|mut it| it.word().filter(|_| it.is_empty()));
                let message = "expected the field that holds a `Bundle`, as in `#[from(files)]`";
                Some(field.ok_or_else(|| Error::on(attr, message))?)
            }
            ([.., attr], _) => {
                return Err(Error::on(
                    attr,
                    "an argument comes from one bundle or one strategy; remove this",
                ));
            }
        };
        Ok(Self { binding, from })
    }
}

impl Machine {
    pub fn is_async(&self) -> bool {
        self.rules.iter().map(|rule| &rule.method).chain(&self.invariants).any(|it| it.is_async)
    }

    pub fn new(mut item: Impl) -> Result<Self> {
        if let Some(path) = &item.of_trait {
            let message =
                "`#[state_machine]` goes on the type's own `impl`, not on that of a trait";
            return Err(Error::on(path, message));
        }
        let mut machine = Self::default();
        for method in item.methods() {
            machine.add(method)?;
        }
        if machine.rules.is_empty() {
            let message =
                "a state machine needs a rule; put `#[rule]` on a method that takes `&mut self`";
            return Err(Error::on(&item.ty, message));
        }
        Ok(machine)
    }

    fn add(&mut self, function: &Function) -> Result<()> {
        let Function { attrs, parameters, body, .. } = function;
        let mut arguments = parameters.iter().filter(|it| it.receiver.is_none());
        let error = |tokens: &dyn ToTokens, message| Err(Error::on(tokens, message));
        let mut ours = attrs.iter().filter(|it| it.is("rule") || it.is("invariant"));
        let (attr, is_rule) = match (ours.next(), ours.next()) {
            (_, Some(second)) => {
                return error(second, "a method is one rule or one invariant; remove this");
            }
            (Some(attr), None) => (attr, attr.is("rule")),
            (None, None) => {
                let mut attrs = arguments.flat_map(|argument| &argument.attrs);
                return attrs.find(|attr| attr.is("strategy") || attr.is("from")).map_or(
                    Ok(()),
                    |attr| {
                        error(
                            &attr,
                            "only a rule draws its arguments; put `#[rule]` on this method",
                        )
                    },
                );
            }
        };
        let method = Method::new(function, if is_rule { "a rule" } else { "an invariant" })?;
        if is_rule {
            let arguments = arguments.cloned().map(Argument::new).collect::<Result<_>>()?;
            let mut rule = Rule {
                method,
                when: None,
                weight: None,
                into: None,
                arguments,
                has_opening: opening(body).is_some(),
            };
            rule.parse_options(attr)?;
            self.rules.push(rule);
        } else if !attr.rest.is_empty() {
            return error(attr, "`#[invariant]` takes no options; it is checked after every step");
        } else if let Some(argument) = arguments.next() {
            return error(
                &argument,
                "an invariant takes only `&self`; to draw a value, make it a `#[rule]`",
            );
        } else {
            self.invariants.push(method);
        }
        Ok(())
    }
}

/// The `assume!`s that a body begins with, if it has any, and the rest of it.
pub fn opening(body: &Group) -> Option<[TokenStream; 2]> {
    let (start, mut ahead, mut end) = (Input::inside(body), Input::inside(body), None);
    ahead.skip_inner_attributes();
    loop {
        ahead.attributes();
        let is_assumption = ahead.path().last().is_some_and(|it| it == "assume") && ahead.eat("!");
        ahead.skip();
        if !(is_assumption && ahead.eat(";")) {
            return end.map(|end: Input| [end.since(&start), end.rest()]);
        }
        end = Some(ahead.clone());
    }
}

impl Rule {
    fn parse_options(&mut self, attr: &Attribute) -> Result<()> {
        settings(
            attr.arguments().unwrap_or_else(|| attr.rest.clone()),
            &mut Vec::new(),
            &mut |name, setting| {
                match name {
                    "when" => self.when = Some(setting.expression("!self.model.is_empty()")?),
                    "weight" => self.weight = Some(setting.expression("3")?),
                    "into" => self.into = Some(setting.value("files", Input::word)?),
                    _ => {
                        return Err(setting.error(
                        "unknown option; `#[rule]` takes `when = condition`, `weight = 3` and `into = field`",
                    ));
                    }
                }
                Ok(())
            },
        )
    }
}

impl Method {
    fn new(function: &Function, what: &str) -> Result<Self> {
        let error =
            |tokens: &dyn ToTokens, problem| Err(Error::on(tokens, &format!("{what} {problem}")));
        if let Some(keyword) = function.qualifier("unsafe") {
            return error(keyword, "cannot be `unsafe`; use an `unsafe` block in its body");
        }
        if let Some(parameter) = function.generics.first_generic() {
            return error(parameter, "cannot be generic; put the parameter on the `impl`");
        }
        let Some(first @ Parameter { receiver: Some(receiver), .. }) = function.parameters.first()
        else {
            return error(&function.name, "is a method; give it `&mut self` or `&self`");
        };
        if !first.to_token_stream().to_string().contains('&') {
            return error(
                first,
                "must leave the machine for the next step; take `&mut self` or `&self`",
            );
        }
        Ok(Self {
            name: function.name.clone(),
            cfgs: cfgs_of(&function.attrs),
            receiver: receiver.to_token_stream(),
            output: function.output_span(),
            is_async: function.qualifier("async").is_some(),
        })
    }
}

pub fn cfgs_of(attrs: &[Attribute]) -> TokenStream {
    attrs.iter().filter(|attr| attr.is("cfg")).map(ToTokens::to_token_stream).collect()
}
