//! The rules, invariants and options of a state machine, as its attributes describe them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Expr, Generics, Meta, Result, Token};

use super::item::has_exits;
use super::item::{Impl, leading_assumptions};
use crate::binding::{Binding, Origin};
use crate::errors::Errors;
use crate::syntax::attributes;
use crate::syntax::function::{self, Function};
use crate::syntax::options::{self, Setting};
use crate::syntax::written::Written;
use crate::tokens::default_crate;

/// The most steps in one test case, unless the `max_steps` option says otherwise.
const DEFAULT_MAX_STEPS: usize = 100;

/// The options in `#[state_machine(..)]`.
pub struct Options {
    /// The path of the library.
    pub krate: TokenStream,
    pub max_steps: TokenStream,
}

/// The methods of an `impl` block that have `#[rule]` or `#[invariant]`, in the order of the source.
#[derive(Default)]
pub struct Machine {
    pub rules: Vec<Rule>,
    pub invariants: Vec<Method>,
}

/// What the generated code needs to know to call a rule or an invariant.
pub struct Method {
    pub name: Ident,
    /// The method's `#[cfg]` attributes, to repeat on the code that is generated for it.
    pub cfgs: TokenStream,
    /// The method's own `self` token. Hygiene lets the expressions in its attributes see no other `self`.
    pub receiver: Token![self],
    pub generics: Generics,
    /// Where a `false` or an `Err` from the method is reported.
    pub output_span: Span,
    pub is_async: bool,
    /// True if the method asks the runtime whether it was called as a step. See [`has_exits`].
    pub has_exits: bool,
}

/// A method with `#[rule]`: one kind of step.
pub struct Rule {
    pub method: Method,
    /// The precondition, if the rule has one.
    pub when: Option<Written<Expr>>,
    pub weight: Option<Written<Expr>>,
    /// The field whose `Bundle` receives the rule's return value, if any.
    pub into: Option<Ident>,
    pub arguments: Vec<Argument>,
    /// True if the body begins with an `assume!`, whose failure leaves out only this step.
    pub begins_with_assumption: bool,
}

/// An argument of a rule.
pub struct Argument {
    pub binding: Binding,
    /// The field whose `Bundle` supplies the value, or `None` if the value is drawn from a strategy.
    pub from: Option<Ident>,
}

impl Options {
    /// Parses the `arguments` of the attribute. An option with a mistake goes to `errors`, and keeps its default.
    pub fn parse(arguments: TokenStream, errors: &mut Errors) -> Self {
        let mut options = Self { krate: default_crate(), max_steps: quote!(#DEFAULT_MAX_STEPS) };
        for setting in options::parse([arguments], errors) {
            errors.recover(options.set(&setting));
        }
        options
    }

    fn set(&mut self, setting: &Setting) -> Result<()> {
        match setting.name.to_string().as_str() {
            "max_steps" => self.max_steps = setting.expression("500")?.into_token_stream(),
            "crate" => self.krate = setting.path("my_forall")?,
            _ => {
                let message =
                    "unknown option; `#[state_machine]` takes `max_steps = 500` and `crate = path`";
                return Err(setting.name_error(message));
            }
        }
        Ok(())
    }
}

impl Machine {
    /// Reads the attributes on the methods of `item`. Mistakes in their arguments go to `errors`.
    pub fn new(item: &Impl, errors: &mut Errors) -> Self {
        let mut machine = Self::default();
        for function in item.functions() {
            let find = |name| function.attrs.iter().find(|attr| attr.path().is_ident(name));
            if let Some(attr) = find("rule") {
                machine.rules.push(Rule::new(function, attr, errors));
            } else if find("invariant").is_some() {
                machine.invariants.push(Method::new(function));
            }
        }
        machine
    }

    /// Returns true if any rule or invariant is `async`.
    pub fn is_async(&self) -> bool {
        let mut methods = self.rules.iter().map(|rule| &rule.method).chain(&self.invariants);
        methods.any(|method| method.is_async)
    }
}

impl Method {
    fn new(function: &Function) -> Self {
        Self {
            name: function.name.clone(),
            cfgs: attributes::cfgs(&function.attrs),
            // Validation reports a method without `self`, and then no code is generated for it.
            receiver: function.receiver().map(|receiver| receiver.self_token).unwrap_or_default(),
            generics: function.generics.clone(),
            has_exits: has_exits(function),
            output_span: function.output_span(),
            is_async: function.qualifiers.asyncness.is_some(),
        }
    }

    /// Returns the method's name as reports show it, without any `r#`.
    pub fn display_name(&self) -> String {
        self.name.unraw().to_string()
    }
}

impl Rule {
    /// Reads `function`, on which `attr` is the `#[rule]` attribute.
    fn new(function: &Function, attr: &Attribute, errors: &mut Errors) -> Self {
        let mut rule = Self {
            method: Method::new(function),
            when: None,
            weight: None,
            into: None,
            arguments: function
                .arguments()
                .map(|argument| Argument::new(argument.clone(), errors))
                .collect(),
            begins_with_assumption: leading_assumptions(&function.body).is_some(),
        };
        match &attr.meta {
            Meta::Path(_) => {}
            Meta::NameValue(_) => {
                errors.add(attr, "expected options in parentheses, as in `#[rule(weight = 3)]`")
            }
            Meta::List(list) => {
                for setting in options::parse([list.tokens.clone()], errors) {
                    errors.recover(rule.set(&setting));
                }
            }
        }
        rule
    }

    fn set(&mut self, setting: &Setting) -> Result<()> {
        match setting.name.to_string().as_str() {
            "when" => self.when = Some(setting.expression("!self.model.is_empty()")?),
            "weight" => self.weight = Some(setting.expression("3")?),
            "into" => self.into = Some(setting.ident("files")?),
            _ => {
                let message = "unknown option; `#[rule]` takes `when = condition`, `weight = 3` and `into = field`";
                return Err(setting.name_error(message));
            }
        }
        Ok(())
    }
}

impl Argument {
    fn new(mut argument: function::Argument, errors: &mut Errors) -> Self {
        let from_attrs = attributes::take(&mut argument.attrs, "from");
        let binding = Binding::from_argument(argument, "a rule", errors);
        let from = match (&from_attrs[..], &binding.origin) {
            ([], _) => None,
            ([attr], Origin::Type(_)) => {
                let field = attr.parse_args().ok();
                if field.is_none() {
                    errors.add(
                        attr,
                        "expected the field that holds a `Bundle`, as in `#[from(files)]`",
                    );
                }
                field
            }
            ([.., attr], _) => {
                errors.add(attr, "an argument comes from one bundle or one strategy; remove this");
                None
            }
        };
        Self { binding, from }
    }

    /// Returns the argument's `#[cfg]` attributes, to repeat on the code that is generated for it.
    pub fn cfgs(&self) -> TokenStream {
        attributes::cfgs(&self.binding.attrs)
    }
}
