//! The finder's visit of macro calls. Mutants in the arguments of well-known macros are woven.
//! A mutant in the arguments of any other macro gets a build of its own, since that macro may depend
//! on the exact text of its arguments.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::{Expr, Item, LitStr, Macro, Meta, Pat, Token};

use super::file_context::{Evaluation, FileKind};
use super::finder::Finder;
use super::literals::is_literal;
use super::modules::Link;
use super::tokens::range;
use super::{HookKind, attributes, template, tokens};

/// The keywords that show that a macro's tokens hold code. If such tokens cannot be parsed, they
/// are reported as not graded.
pub const CODE_KEYWORDS: &[&str] = &["fn", "if", "let", "match", "while"];

/// What is known about the arguments of a macro, going by its name.
#[derive(PartialEq)]
enum Kind {
    /// The macro's arguments are ordinary expressions, as those of `format!` are.
    Format,
    Vec,
    Matches,
    Assertion,
    Include,
    /// The macro's arguments get no mutants, because they are not code or no test is meant to
    /// notice them.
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
            name if IGNORED.split(' ').any(|ignored| ignored == name) => Self::Ignored,
            _ => Self::Unknown,
        }
    }
}

/// Whether a macro writes output, so that a statement that only calls it can be removed as a
/// mutant.
pub fn is_output(call: &Macro) -> bool {
    matches!(tokens::name(&call.path).as_str(), "write" | "writeln" | "print" | "println")
}

/// Whether nothing is known about what a macro does with its arguments.
pub fn is_unknown(call: &Macro) -> bool {
    Kind::of(call) == Kind::Unknown
}

impl Finder<'_> {
    /// Visits a call of a macro that stands for an expression or a statement.
    pub(super) fn code_macro(&mut self, call: &Macro) {
        self.note_call(tokens::written(&call.path), call.delimiter.span());
        let list = || call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok();
        match Kind::of(call) {
            Kind::Format => {
                for argument in list().iter().flatten() {
                    match argument {
                        Expr::Assign(named) => self.visit_expr(&named.right),
                        _ => self.visit_expr(argument),
                    }
                }
            }
            Kind::Vec => match call.parse_body_with(repeat) {
                Ok([value, count]) => {
                    if !is_literal(&value) {
                        self.visit_expr(&value);
                    }
                    self.visit_expr(&count);
                }
                Err(_) => self.list(list().iter().flatten()),
            },
            Kind::Matches => {
                let Ok((value, pattern, guard)) = call.parse_body_with(matching) else { return };
                self.visit_expr(&value);
                self.guarded(&pattern, guard.as_ref(), None);
            }
            Kind::Assertion => {
                let Some(list) = list().filter(|list| !list.is_empty()) else { return };
                self.assertion(&list[0], list.len() > 1);
            }
            Kind::Include => self.include(call, FileKind::Expression(self.context.evaluation)),
            Kind::Ignored => {}
            Kind::Unknown => match list() {
                Some(list) => self.evaluated_as(Evaluation::Opaque, |this| this.list(&list)),
                None => self.items_among(call.tokens.clone(), CODE_KEYWORDS),
            },
        }
    }

    /// Visits the condition of an `assert!`. An assertion with no message would print its woven
    /// text, so it is given the message that the original has, which a test may expect.
    fn assertion(&mut self, condition: &Expr, has_message: bool) {
        let code = range(condition);
        self.nested(|this| {
            this.context.is_assertion = true;
            let scaffold =
                if has_message { None } else { this.hook(HookKind::Scaffold, code.clone()) };
            this.context.needs = scaffold.or(this.context.needs);
            this.visit_expr(condition);
            let text = template::quoted(&this.text[code.clone()]);
            // A panic's payload is a `&str` only if the message is not formatted. But braces in an
            // unformatted message would be taken for placeholders.
            let format = if text.contains(['{', '}', '$']) { r#""{}", "# } else { "" };
            let message = format!(r#", {format}concat!("assertion failed: ", stringify!({text}))"#);
            this.edit(scaffold, code.end..code.end, &message);
        });
    }

    fn include(&mut self, call: &Macro, form: FileKind) {
        let paths = call.parse_body_with(Punctuated::<LitStr, Token![,]>::parse_terminated);
        for path in paths.iter().flatten() {
            self.link(Link::Include(path.value()), form);
        }
    }

    /// Visits a call of a macro that stands for items.
    pub(super) fn item_macro(&mut self, call: &Macro) {
        match Kind::of(call) {
            Kind::Include => self.include(call, FileKind::Items),
            Kind::Unknown => self.items_among(call.tokens.clone(), &["fn"]),
            _ => {}
        }
    }

    /// Visits whatever in `tokens` parses as an item. If one of `keywords` appears outside such
    /// items, the tokens from there on are recorded as code that could not be parsed.
    pub(super) fn items_among(&mut self, tokens: TokenStream, keywords: &[&str]) {
        let end = range(&tokens).end;
        let scan = |input: ParseStream| {
            // An attribute such as `#[test]` sets `is_test` until the end of the code that it is
            // on.
            let mut is_test = false;
            let mut is_recorded = false;
            while !input.is_empty() {
                let ahead = input.fork();
                if !is_test && let Ok(item) = ahead.parse::<Item>() {
                    input.advance_to(&ahead);
                    self.visit_item(&item);
                    continue;
                }
                match input.parse()? {
                    TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket => {
                        is_test |= syn::parse2::<Meta>(group.stream())
                            .is_ok_and(|meta| attributes::is_test(&meta));
                    }
                    TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                        if !std::mem::take(&mut is_test) {
                            self.items_among(
                                group.stream(),
                                if is_recorded { &[] } else { keywords },
                            );
                        }
                        is_recorded = false;
                    }
                    TokenTree::Punct(punct) if punct.as_char() == ';' => is_test = false,
                    TokenTree::Ident(word)
                        if !is_test
                            && !is_recorded
                            && keywords.iter().any(|keyword| word == keyword) =>
                    {
                        is_recorded = self.context.skip.is_none();
                        self.found
                            .unparsed
                            .extend(is_recorded.then_some(word.span().byte_range().start..end));
                    }
                    _ => {}
                }
            }
            Ok(())
        };
        let _ = scan.parse2(tokens);
    }
}

/// Parses the arguments of `vec![value; count]`.
fn repeat(input: ParseStream) -> syn::Result<[Expr; 2]> {
    let value = input.parse()?;
    input.parse::<Token![;]>()?;
    Ok([value, input.parse()?])
}

/// Parses the arguments of `matches!(value, pattern if guard)`.
fn matching(input: ParseStream) -> syn::Result<(Expr, Pat, Option<Expr>)> {
    let value = input.parse()?;
    input.parse::<Token![,]>()?;
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((value, pattern, guard))
}
