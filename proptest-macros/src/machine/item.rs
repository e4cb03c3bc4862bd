//! The `impl` block under `#[state_machine]`, parsed far enough to find its methods and print it again.

use proc_macro2::{Group, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Generics, ImplItem, Macro, Result, Token, Type, braced, token};

use crate::body::exits;
use crate::syntax::attributes::{self, NestedAttributes};
use crate::syntax::fragments::{self, Context};
use crate::syntax::function::{Function, parse_generics, parse_where_clause};
use crate::syntax::written::{Written, parse_prefix};
use crate::tokens::{hidden, mentions, with_stream};

/// The attributes that `#[state_machine]` reads, on methods and on their arguments.
pub const HELPER_ATTRIBUTES: [&str; 4] = ["rule", "invariant", "strategy", "from"];

/// An `impl` block. Unlike syn's `ItemImpl`, it keeps the bodies of its methods as tokens.
#[derive(Clone)]
pub struct Impl {
    attrs: Vec<Attribute>,
    unsafety: Option<Token![unsafe]>,
    impl_token: Token![impl],
    pub generics: Generics,
    /// The trait and the `for` after it, or `None` for an inherent `impl`.
    pub implemented: Option<(Type, Token![for])>,
    pub self_ty: Type,
    braces: token::Brace,
    inner_attrs: Vec<Attribute>,
    members: Vec<Member>,
}

/// A function or another item in the `impl` block of a state machine.
#[derive(Clone)]
enum Member {
    Function(Box<Function>),
    /// A constant, a type or a macro call, which is passed on unchanged.
    Other(TokenStream),
}

impl Impl {
    /// Returns true if the next item in `input` is an `impl` block.
    pub fn is_next(input: ParseStream) -> bool {
        let ahead = input.fork();
        ahead.call(Attribute::parse_outer).is_ok()
            && ahead.parse::<Option<Token![unsafe]>>().is_ok()
            && ahead.peek(Token![impl])
    }

    /// Iterates over the functions in the block.
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.members.iter().filter_map(|member| match member {
            Member::Function(function) => Some(&**function),
            Member::Other(_) => None,
        })
    }

    fn functions_mut(&mut self) -> impl Iterator<Item = &mut Function> {
        self.members.iter_mut().filter_map(|member| match member {
            Member::Function(function) => Some(&mut **function),
            Member::Other(_) => None,
        })
    }

    /// Prepares the block for output. Removes the helper attributes, and makes each rule that begins with
    /// `assume!`s tell the runtime when it has passed them.
    pub fn finish(&mut self, krate: &TokenStream) {
        for function in self.functions_mut() {
            if function.attrs.iter().any(|attr| attr.path().is_ident("rule"))
                && let Some(length) = leading_assumptions(&function.body)
            {
                let tokens = Vec::from_iter(function.body.stream());
                let assumptions = fragments::collect(&tokens[..length], Context::Block);
                let rest = fragments::collect(&tokens[length..], Context::Block);
                let statements = quote!(#assumptions #krate::__private::opened(); #rest);
                function.body = with_stream(&function.body, statements);
            }
            if has_exits(function) {
                let inner_attrs = attributes::take_inner(&mut function.body);
                function.attrs.extend(inner_attrs);
                let exit = hidden("exit").into_token_stream();
                let import = exits::import(krate);
                let body = exits::rewrite(krate, &exit, None, function.body.to_token_stream());
                let statements =
                    quote!(#import let #exit = #krate::__private::Exit::of_method(); #body);
                function.body = with_stream(&function.body, statements);
            }
            for attrs in function.attribute_lists() {
                attrs.retain(|attr| !attributes::is_any(attr, &HELPER_ATTRIBUTES));
            }
        }
    }
}

/// Returns true if `function` is a rule or an invariant whose [exits] are rewritten. Those of a rule with
/// `into` are not, since there is no value that it could return for a rejected case.
pub fn has_exits(function: &Function) -> bool {
    let is_judged = |attr: &Attribute| attributes::is_any(attr, &["rule", "invariant"]);
    let gives_value = |attr: &Attribute| {
        is_judged(attr) && mentions(attr.to_token_stream(), &|word| word == "into")
    };
    function.attrs.iter().any(is_judged)
        && !function.attrs.iter().any(gives_value)
        && function.qualifiers.constness.is_none()
        && exits::rewrite(&quote!(krate), &quote!(exit), None, function.body.to_token_stream())
            .is_some()
}

/// Returns the number of tokens up to the end of the `assume!` statements that `body` begins with, or
/// `None` if it begins with none. When one of those fails, only the step is left out, not the whole case.
pub fn leading_assumptions(body: &Group) -> Option<usize> {
    let parse_assumption = |input: ParseStream| {
        input.call(Attribute::parse_outer)?;
        let call: Macro = input.parse()?;
        if call.path.segments.last().is_none_or(|last| last.ident != "assume") {
            return Err(input.error("expected `assume!`"));
        }
        input.parse::<Token![;]>()
    };
    let parse_all = |input: ParseStream| {
        input.call(Attribute::parse_inner)?;
        parse_assumption(input)?;
        while parse_assumption(&input.fork()).is_ok() {
            parse_assumption(input)?;
        }
        Ok(())
    };
    let ((), length) = parse_prefix(&Vec::from_iter(body.stream()), parse_all).ok()?;
    Some(length)
}

impl Parse for Impl {
    fn parse(input: ParseStream) -> Result<Self> {
        let attrs = input.call(Attribute::parse_outer)?;
        let unsafety = input.parse()?;
        let impl_token = input.parse()?;
        let mut generics = parse_generics(input)?;
        let mut self_ty = input.parse::<Written<Type>>()?.tree;
        let mut implemented = None;
        if let Some(for_token) = input.parse()? {
            implemented = Some((self_ty, for_token));
            self_ty = input.parse::<Written<Type>>()?.tree;
        }
        parse_where_clause(input, &mut generics)?;
        let content;
        let braces = braced!(content in input);
        let inner_attrs = content.call(Attribute::parse_inner)?;
        let mut members = Vec::new();
        while !content.is_empty() {
            members.push(if Function::is_next(&content) {
                Member::Function(content.parse()?)
            } else {
                Member::Other(content.parse::<Written<ImplItem>>()?.into_token_stream())
            });
        }
        Ok(Self {
            attrs,
            unsafety,
            impl_token,
            generics,
            implemented,
            self_ty,
            braces,
            inner_attrs,
            members,
        })
    }
}

impl ToTokens for Impl {
    fn to_tokens(&self, output: &mut TokenStream) {
        let Self { attrs, unsafety, impl_token, generics, self_ty, inner_attrs, .. } = self;
        let implemented =
            self.implemented.as_ref().map(|(path, for_token)| quote!(#path #for_token));
        let where_clause = &generics.where_clause;
        output.extend(
            quote!(#(#attrs)* #unsafety #impl_token #generics #implemented #self_ty #where_clause),
        );
        self.braces.surround(output, |content| {
            content.extend(quote!(#(#inner_attrs)*));
            for member in &self.members {
                match member {
                    Member::Function(function) => function.to_tokens(content),
                    Member::Other(tokens) => tokens.to_tokens(content),
                }
            }
        });
    }
}

impl NestedAttributes for Impl {
    fn lists(&mut self) -> Vec<&mut Vec<Attribute>> {
        self.functions_mut().flat_map(Function::attribute_lists).collect()
    }
}
