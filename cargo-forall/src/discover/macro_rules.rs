//! The finder's visit of `macro_rules!` definitions.
//!
//! The body of each rule is parsed as if it were expanded once. Each `$name` is replaced with a
//! placeholder that has the same span, so the hooks land in the right places of the definition's
//! text.

use std::collections::HashMap;

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::parse::Parser;
use syn::visit::Visit;
use syn::{Block, Macro, Stmt};

use super::file_context::Evaluation;
use super::finder::{Definition, Finder};
use super::literals::is_literal;
use super::template::SCOPE_MARKER;
use super::tokens::Outline;
use super::{macros, template};

/// The prefix of the identifier that replaces a `$name`.
pub const PLACEHOLDER: &str = "__dollar_";

/// The fragment specifier, such as `expr`, of each `$name` in a rule.
type Kinds = HashMap<String, String>;

impl Finder<'_> {
    /// Visits the body of each rule of the macro `name`.
    pub(super) fn definition(&mut self, name: &Ident, rules: &Macro, outline: &Outline) {
        self.found.macros.push((name.to_string(), outline.code.clone()));
        let marker = self.begin_scope(outline.code.clone());
        let text = format!(" {}{SCOPE_MARKER} ", template::conditions(outline, self.text));
        self.edit(marker, outline.start..outline.start, &text);
        let is_exported = outline.has(|meta| meta.path().is_ident("macro_export"));
        let context = &mut self.context;
        context.definition =
            Some(if is_exported { Definition::Exported } else { Definition::Private });
        context.fast_path = None;
        context.returns_signed = false;
        context.is_in_bounded_loop = false;

        let groups = rules.tokens.clone().into_iter().filter_map(|token| match token {
            TokenTree::Group(group) => Some(group),
            _ => None,
        });
        for [matcher, body] in Vec::from_iter(groups).as_chunks().0 {
            let mut kinds = Kinds::new();
            let outer = self.repetitions.clone();
            read_kinds(matcher.stream(), &mut kinds);
            let tokens = self.expanded(body.stream(), &kinds);
            self.context.function = body.span().byte_range();
            self.rule(name, tokens);
            self.repetitions = outer;
        }
    }

    /// Visits the body of one rule. Its top-level statements get no line hooks, since the macro may
    /// be called where only one expression is allowed.
    fn rule(&mut self, name: &Ident, tokens: TokenStream) {
        let Ok(statements) = Block::parse_within.parse2(tokens.clone()) else {
            return self.items_among(tokens, macros::CODE_KEYWORDS);
        };
        for statement in &statements {
            let outline = Outline::of(statement);
            match statement {
                Stmt::Item(item) => self.visit_item(item),
                Stmt::Macro(statement) if macros::is_unknown(&statement.mac) => {
                    self.enter(&outline, |this| this.item_macro(&statement.mac));
                }
                _ => self.enter(&outline, |this| {
                    this.context.name = format!("{name}!");
                    // In `m!() as u8`, a literal takes its type from the cast. Inside a hook it
                    // could not, so its mutant is rebuilt.
                    if matches!(statement, Stmt::Expr(expr, None) if is_literal(expr)) {
                        this.context.evaluation =
                            this.context.evaluation.max(Evaluation::CompileTime);
                    }
                    this.statement(statement, outline.code.clone(), false);
                }),
            }
        }
    }

    /// The tokens of a rule's body, with a placeholder for each `$name` and one round of each
    /// `$(..)`. The byte range of each repetition is recorded, since no hook may cross its edge.
    fn expanded(&mut self, tokens: TokenStream, kinds: &Kinds) -> TokenStream {
        let mut rest = &Vec::from_iter(tokens)[..];
        let mut output = TokenStream::new();
        while let [first, after @ ..] = rest {
            rest = after;
            let up_to = |last: &TokenTree| first.span().join(last.span()).unwrap_or(last.span());
            match (first, after) {
                (dollar, [last @ TokenTree::Ident(name), after @ ..]) if is_punct(dollar, "$") => {
                    output.extend(placeholder(name, kinds, up_to(last)));
                    rest = after;
                }
                (dollar, [TokenTree::Group(group), after @ ..]) if is_punct(dollar, "$") => {
                    let is_end = |at: &usize| {
                        is_punct(&after[*at], "*+?")
                            && (*at > 0 || !after.get(1).is_some_and(|token| is_punct(token, "*+")))
                    };
                    let Some(end) = (0..after.len()).find(is_end) else { break };
                    match &Vec::from_iter(group.stream())[..] {
                        [TokenTree::Punct(_)] => {}
                        [dollar, TokenTree::Ident(name)] if is_punct(dollar, "$") => {
                            output.extend(placeholder(name, kinds, up_to(&after[end])));
                        }
                        _ => {
                            let parentheses = group.span().byte_range();
                            self.repetitions.push(parentheses.start + 1..parentheses.end - 1);
                            output.extend(self.expanded(group.stream(), kinds));
                            if !after.get(end + 1).is_some_and(|token| is_punct(token, ",")) {
                                output.extend(
                                    after[..end]
                                        .iter()
                                        .filter(|token| is_punct(token, ",;"))
                                        .cloned(),
                                );
                            }
                        }
                    }
                    rest = &after[end + 1..];
                }
                (TokenTree::Group(group), _) => {
                    let mut new =
                        Group::new(group.delimiter(), self.expanded(group.stream(), kinds));
                    new.set_span(group.span());
                    output.extend([TokenTree::from(new)]);
                }
                _ => output.extend([first.clone()]),
            }
        }
        output
    }
}

/// Whether a token is one of the punctuation characters in `signs`.
fn is_punct(token: &TokenTree, signs: &str) -> bool {
    matches!(token, TokenTree::Punct(punct) if signs.contains(punct.as_char()))
}

/// Adds the fragment specifier of each `$name` in a rule's matcher to `kinds`.
fn read_kinds(matcher: TokenStream, kinds: &mut Kinds) {
    let tokens = Vec::from_iter(matcher);
    for at in 0..tokens.len() {
        match &tokens[at..] {
            [TokenTree::Group(group), ..] => read_kinds(group.stream(), kinds),
            [dollar, name, colon, kind, ..] if is_punct(dollar, "$") && is_punct(colon, ":") => {
                kinds.insert(name.to_string(), kind.to_string());
            }
            _ => {}
        }
    }
}

/// The tokens that replace `$name`. They parse wherever a fragment of its kind would.
fn placeholder(name: &Ident, kinds: &Kinds, span: Span) -> TokenStream {
    let name = name.to_string();
    let word = Ident::new(&format!("{PLACEHOLDER}{}", name.trim_start_matches("r#")), span);
    match kinds.get(&name).map(String::as_str) {
        Some("block") => quote_spanned!(span=> {}),
        Some("item" | "stmt") => quote_spanned!(span=> #word! {}),
        Some("lifetime") => quote_spanned!(span=> 'a),
        Some("vis") => quote_spanned!(span=> pub),
        _ => quote_spanned!(span=> #word),
    }
}
