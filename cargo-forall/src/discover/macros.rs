//! Calls of macros. What is done with their arguments depends on what we know of them.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::{Expr, Item, LitStr, Macro, Meta, Pat, Token};

use super::finder::Finder;
use super::literals::is_literal;
use super::modules::Link;
use super::surroundings::{Form, Stage};
use super::tokens::range;
use super::{HookKind, attributes, template, tokens};

pub const SIGNS_OF_CODE: &[&str] = &["fn", "if", "let", "match", "while"];

#[derive(PartialEq)]
enum Kind {
    /// Its arguments are plain expressions.
    Format,
    Vec,
    Matches,
    Assertion,
    Include,
    /// No test is meant to notice its arguments, or they are not code.
    Ignored,
    Unknown,
}

impl Kind {
    fn of(call: &Macro) -> Self {
        const IGNORED: &str = "anyhow asm assert_eq assert_ne bail cfg compile_error concat dbg \
            debug debug_assert debug_assert_eq debug_assert_ne env eprint eprintln error event eyre \
            format_ident global_asm info info_span log panic parse_quote prop_compose proptest \
            quickcheck quote quote_spanned span stringify todo trace unimplemented unreachable warn";
        match tokens::name(&call.path).as_str() {
            "format" | "format_args" | "try" => Self::Format,
            _ if is_output(call) => Self::Format,
            "vec" => Self::Vec,
            "matches" => Self::Matches,
            "assert" => Self::Assertion,
            "include" => Self::Include,
            name if IGNORED.split(' ').any(|it| it == name) => Self::Ignored,
            _ => Self::Unknown,
        }
    }
}

pub fn is_output(call: &Macro) -> bool {
    matches!(tokens::name(&call.path).as_str(), "write" | "writeln" | "print" | "println")
}

pub fn is_unknown(call: &Macro) -> bool {
    Kind::of(call) == Kind::Unknown
}

impl Finder<'_> {
    /// One that stands for an expression or a statement.
    pub(super) fn code_macro(&mut self, call: &Macro) {
        self.note_call(tokens::written(&call.path), call.delimiter.span());
        let list = || call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok();
        match Kind::of(call) {
            Kind::Format => list().iter().flatten().for_each(|argument| match argument {
                Expr::Assign(named) => self.visit_expr(&named.right),
                _ => self.visit_expr(argument),
            }),
            Kind::Vec => match call.parse_body_with(repeat) {
                Ok([value, count]) => {
                    Some(&value).filter(|it| !is_literal(it)).inspect(|it| self.visit_expr(it));
                    self.visit_expr(&count);
                }
                Err(_) => {
                    self.table(|this| list().iter().flatten().for_each(|it| this.visit_expr(it)))
                }
            },
            Kind::Matches => {
                let Ok((value, pattern, guard)) = call.parse_body_with(matching) else { return };
                self.visit_expr(&value);
                self.guarded(&pattern, guard.as_ref(), None);
            }
            Kind::Assertion => {
                let Some(list) = list().filter(|it| !it.is_empty()) else { return };
                self.assertion(&list[0], list.len() > 1);
            }
            Kind::Include => self.include(call, Form::Expression(self.context.stage)),
            Kind::Ignored => {}
            Kind::Unknown => match list() {
                Some(list) => self.at_stage(Stage::Opaque, |this| {
                    this.table(|this| list.iter().for_each(|it| this.visit_expr(it)));
                }),
                None => self.items_among(call.tokens.clone(), SIGNS_OF_CODE),
            },
        }
    }

    /// With no message of its own, it would show the woven text, and a test may expect the original.
    fn assertion(&mut self, condition: &Expr, has_message: bool) {
        let code = range(condition);
        self.nested(|this| {
            this.context.is_assertion = true;
            let frame = (!has_message).then(|| this.hook(HookKind::Frame, code.clone())).flatten();
            this.context.needs = frame.or(this.context.needs);
            this.visit_expr(condition);
            let text = template::quoted(&this.text[code.clone()]);
            // Only with no format is the payload a `&str`, but then braces would be taken for one.
            let format = if text.contains(['{', '}', '$']) { r#""{}", "# } else { "" };
            let message = format!(r#", {format}concat!("assertion failed: ", stringify!({text}))"#);
            this.edit(frame, code.end..code.end, &message);
        });
    }

    fn include(&mut self, call: &Macro, form: Form) {
        let paths = call.parse_body_with(Punctuated::<LitStr, Token![,]>::parse_terminated);
        paths.iter().flatten().for_each(|path| self.link(Link::Include(path.value()), form));
    }

    /// One that stands for items.
    pub(super) fn item_macro(&mut self, call: &Macro) {
        match Kind::of(call) {
            Kind::Include => self.include(call, Form::Items),
            Kind::Unknown => self.items_among(call.tokens.clone(), &["fn"]),
            _ => {}
        }
    }

    /// Walks the items that can be made out in `tokens`. One of `signs` outside them is code that is lost.
    pub(super) fn items_among(&mut self, tokens: TokenStream, signs: &[&str]) {
        let end = range(&tokens).end;
        let scan = |input: ParseStream| {
            // Set by an attribute, until the end of what that stands on.
            let mut is_test = false;
            let mut is_told = false;
            while !input.is_empty() {
                let ahead = input.fork();
                if !is_test && let Ok(item) = ahead.parse::<Item>() {
                    input.advance_to(&ahead);
                    self.visit_item(&item);
                    continue;
                }
                match input.parse()? {
                    TokenTree::Group(it) if it.delimiter() == Delimiter::Bracket => {
                        is_test |= syn::parse2::<Meta>(it.stream())
                            .is_ok_and(|it| attributes::is_test(&it));
                    }
                    TokenTree::Group(it) if it.delimiter() == Delimiter::Brace => {
                        if !std::mem::take(&mut is_test) {
                            self.items_among(it.stream(), if is_told { &[] } else { signs });
                        }
                        is_told = false;
                    }
                    TokenTree::Punct(it) if it.as_char() == ';' => is_test = false,
                    TokenTree::Ident(word)
                        if !is_test && !is_told && signs.iter().any(|it| word == it) =>
                    {
                        is_told = self.context.skip.is_none();
                        self.found
                            .unread
                            .extend(is_told.then_some(word.span().byte_range().start..end));
                    }
                    _ => {}
                }
            }
            Ok(())
        };
        let _ = scan.parse2(tokens);
    }
}

/// `value; count`.
fn repeat(input: ParseStream) -> syn::Result<[Expr; 2]> {
    let value = input.parse()?;
    input.parse::<Token![;]>()?;
    Ok([value, input.parse()?])
}

/// `value, pattern if guard`.
fn matching(input: ParseStream) -> syn::Result<(Expr, Pat, Option<Expr>)> {
    let value = input.parse()?;
    input.parse::<Token![,]>()?;
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((value, pattern, guard))
}
