//! The `impl` under `#[state_machine]`, parsed and checked.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{
    Attribute, Error, Expr, FnArg, GenericParam, Ident, ImplItem, ImplItemFn, ItemImpl, Meta, Path,
};
use syn::{Block, PatType, Result, ReturnType, Safety, Signature, Stmt, StmtMacro};

use crate::binding::{Binding, Origin};
use crate::meta;
use crate::tokens::default_crate;

pub struct Options {
    pub krate: TokenStream,
    pub max_steps: TokenStream,
}

impl Options {
    /// Those before a mistake are kept.
    pub fn parse(tokens: TokenStream) -> (Self, Result<()>) {
        let (mut options, mut seen) =
            (Self { krate: default_crate(), max_steps: quote!(100) }, Vec::new());
        let parser = syn::meta::parser(|item| {
            match meta::name(&item, &mut seen)?.as_str() {
                "max_steps" => {
                    options.max_steps = meta::value::<Expr>(&item, "500")?.into_token_stream()
                }
                "crate" => {
                    options.krate = meta::value::<Path>(&item, "my_forall")?.into_token_stream()
                }
                _ => return Err(item.error(
                    "unknown option; `#[state_machine]` takes `max_steps = 500` and `crate = path`",
                )),
            }
            Ok(())
        });
        let result = parser.parse2(tokens);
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
    pub when: Option<Expr>,
    pub weight: Option<Expr>,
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
    fn new(mut argument: PatType) -> Result<Self> {
        let ours = Vec::from_iter(argument.attrs.extract_if(.., |it| it.path().is_ident("from")));
        let binding = Binding::of(argument, "a rule")?;
        let from = match (&ours[..], &binding.origin) {
            ([], _) => None,
            ([attr], Origin::Type(_)) => Some(attr.parse_args().map_err(|_| {
                Error::new_spanned(
                    attr,
                    "expected the field that holds a `Bundle`, as in `#[from(files)]`",
                )
            })?),
            ([.., attr], _) => {
                return Err(Error::new_spanned(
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

    pub fn new(item: ItemImpl) -> Result<Self> {
        if let Some((path, _)) = &item.trait_ {
            let message =
                "`#[state_machine]` goes on the type's own `impl`, not on that of a trait";
            return Err(Error::new_spanned(path, message));
        }
        let mut machine = Self::default();
        for item in item.items {
            if let ImplItem::Fn(function) = item {
                machine.add(function)?;
            }
        }
        if machine.rules.is_empty() {
            let message =
                "a state machine needs a rule; put `#[rule]` on a method that takes `&mut self`";
            return Err(Error::new_spanned(&item.self_ty, message));
        }
        Ok(machine)
    }

    fn add(&mut self, ImplItemFn { attrs, mut sig, block, .. }: ImplItemFn) -> Result<()> {
        let error = |tokens: &dyn ToTokens, message| Err(Error::new_spanned(tokens, message));
        let mut ours =
            attrs.iter().filter(|it| it.path().is_ident("rule") || it.path().is_ident("invariant"));
        let (attr, is_rule) = match (ours.next(), ours.next()) {
            (_, Some(second)) => {
                return error(second, "a method is one rule or one invariant; remove this");
            }
            (Some(attr), None) => (attr, attr.path().is_ident("rule")),
            (None, None) => {
                let mut attrs = arguments(&mut sig).flat_map(|argument| argument.attrs);
                return attrs
                    .find(|attr| attr.path().is_ident("strategy") || attr.path().is_ident("from"))
                    .map_or(Ok(()), |attr| {
                        error(
                            &attr,
                            "only a rule draws its arguments; put `#[rule]` on this method",
                        )
                    });
            }
        };
        let method = Method::new(&attrs, &sig, if is_rule { "a rule" } else { "an invariant" })?;
        if is_rule {
            let arguments = arguments(&mut sig).map(Argument::new).collect::<Result<_>>()?;
            let mut rule = Rule {
                method,
                when: None,
                weight: None,
                into: None,
                arguments,
                has_opening: opening(&block) > 0,
            };
            rule.parse_options(attr)?;
            self.rules.push(rule);
        } else if !matches!(attr.meta, Meta::Path(_)) {
            return error(attr, "`#[invariant]` takes no options; it is checked after every step");
        } else if let Some(argument) = arguments(&mut sig).next() {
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

/// How many `assume!`s a body begins with.
pub fn opening(body: &Block) -> usize {
    body.stmts.iter().take_while(|it| is_assumption(it)).count()
}

fn is_assumption(statement: &Stmt) -> bool {
    let Stmt::Macro(StmtMacro { mac, semi_token: Some(_), .. }) = statement else { return false };
    mac.path.segments.last().is_some_and(|it| it.ident == "assume")
}

fn arguments(sig: &mut Signature) -> impl Iterator<Item = PatType> {
    std::mem::take(&mut sig.inputs).into_iter().filter_map(|argument| match argument {
        FnArg::Typed(argument) => Some(argument),
        FnArg::Receiver(_) => None,
    })
}

impl Rule {
    fn parse_options(&mut self, attr: &Attribute) -> Result<()> {
        if let Meta::Path(_) = attr.meta {
            return Ok(());
        }
        let mut seen = Vec::new();
        attr.parse_nested_meta(|item| {
            match meta::name(&item, &mut seen)?.as_str() {
                "when" => self.when = Some(meta::value(&item, "!self.model.is_empty()")?),
                "weight" => self.weight = Some(meta::value(&item, "3")?),
                "into" => self.into = Some(meta::value(&item, "files")?),
                _ => {
                    return Err(item.error(
                        "unknown option; `#[rule]` takes `when = condition`, `weight = 3` and `into = field`",
                    ));
                }
            }
            Ok(())
        })
    }
}

impl Method {
    fn new(attrs: &[Attribute], sig: &Signature, what: &str) -> Result<Self> {
        let error = |tokens: &dyn ToTokens, problem| {
            Err(Error::new_spanned(tokens, format!("{what} {problem}")))
        };
        if let Safety::Unsafe(keyword) = &sig.safety {
            return error(keyword, "cannot be `unsafe`; use an `unsafe` block in its body");
        }
        if let Some(param) =
            sig.generics.params.iter().find(|it| !matches!(it, GenericParam::Lifetime(_)))
        {
            return error(param, "cannot be generic; put the parameter on the `impl`");
        }
        let receiver = match sig.receiver() {
            Some(receiver) if receiver.to_token_stream().to_string().contains('&') => {
                receiver.self_token.to_token_stream()
            }
            Some(receiver) => {
                return error(
                    receiver,
                    "must leave the machine for the next step; take `&mut self` or `&self`",
                );
            }
            None => return error(&sig.ident, "is a method; give it `&mut self` or `&self`"),
        };
        let output = match &sig.output {
            ReturnType::Type(_, ty) => ty.span(),
            ReturnType::Default => sig.ident.span(),
        };
        Ok(Self {
            name: sig.ident.clone(),
            cfgs: cfgs_of(attrs),
            receiver,
            output,
            is_async: sig.asyncness.is_some(),
        })
    }
}

pub fn cfgs_of(attrs: &[Attribute]) -> TokenStream {
    attrs.iter().filter(|attr| attr.path().is_ident("cfg")).map(ToTokens::to_token_stream).collect()
}
