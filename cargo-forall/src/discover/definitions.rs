//! The bodies of `macro_rules!`. Each is parsed as if it were expanded once, with a stand-in for each
//! `$name` that has the place of that in the text.

use std::collections::HashMap;

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::parse::Parser;
use syn::visit::Visit;
use syn::{Block, Macro, Stmt};

use super::finder::{Definition, Finder};
use super::literals::is_literal;
use super::surroundings::Stage;
use super::template::MARK;
use super::tokens::Outline;
use super::{macros, template};

/// How the name of a stand-in starts.
pub const PLACEHOLDER: &str = "__dollar_";

/// The kind of fragment that each name stands for.
type Kinds = HashMap<String, String>;

impl Finder<'_> {
    pub(super) fn definition(&mut self, name: &Ident, rules: &Macro, outline: &Outline) {
        self.found.macros.push((name.to_string(), outline.code.clone()));
        let mark = self.begin_scope(outline.code.clone());
        let text = format!(" {}{MARK} ", template::conditions(outline, self.text));
        self.edit(mark, outline.start..outline.start, &text);
        let is_exported = outline.has(|it| it.path().is_ident("macro_export"));
        let context = &mut self.context;
        context.definition =
            Some(if is_exported { Definition::Exported } else { Definition::Private });
        (context.twin, context.returns_signed, context.is_in_bounded_loop) = (None, false, false);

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

    /// The macro may stand where only one expression can, so this has no probes for lines.
    fn rule(&mut self, name: &Ident, tokens: TokenStream) {
        let Ok(statements) = Block::parse_within.parse2(tokens.clone()) else {
            return self.items_among(tokens, macros::SIGNS_OF_CODE);
        };
        for statement in &statements {
            let outline = Outline::of(statement);
            match statement {
                Stmt::Item(item) => self.visit_item(item),
                Stmt::Macro(it) if macros::is_unknown(&it.mac) => {
                    self.enter(&outline, |this| this.item_macro(&it.mac));
                }
                _ => self.enter(&outline, |this| {
                    this.context.name = format!("{name}!");
                    // A cast of the call would give the literal its type, but not through a hook.
                    if matches!(statement, Stmt::Expr(it, None) if is_literal(it)) {
                        this.context.stage = this.context.stage.max(Stage::Constant);
                    }
                    this.statement(statement, outline.code.clone(), false);
                }),
            }
        }
    }

    fn expanded(&mut self, tokens: TokenStream, kinds: &Kinds) -> TokenStream {
        let mut rest = &Vec::from_iter(tokens)[..];
        let mut output = TokenStream::new();
        while let [first, after @ ..] = rest {
            rest = after;
            let up_to = |last: &TokenTree| first.span().join(last.span()).unwrap_or(last.span());
            match (first, after) {
                (dollar, [last @ TokenTree::Ident(name), after @ ..]) if is(dollar, "$") => {
                    output.extend(stand_in(name, kinds, up_to(last)));
                    rest = after;
                }
                (dollar, [TokenTree::Group(group), after @ ..]) if is(dollar, "$") => {
                    let is_end = |at: &usize| {
                        is(&after[*at], "*+?")
                            && (*at > 0 || !after.get(1).is_some_and(|it| is(it, "*+")))
                    };
                    let Some(end) = (0..after.len()).find(is_end) else { break };
                    match &Vec::from_iter(group.stream())[..] {
                        [TokenTree::Punct(_)] => {}
                        [dollar, TokenTree::Ident(name)] if is(dollar, "$") => {
                            output.extend(stand_in(name, kinds, up_to(&after[end])));
                        }
                        _ => {
                            let parentheses = group.span().byte_range();
                            self.repetitions.push(parentheses.start + 1..parentheses.end - 1);
                            output.extend(self.expanded(group.stream(), kinds));
                            if !after.get(end + 1).is_some_and(|it| is(it, ",")) {
                                output
                                    .extend(after[..end].iter().filter(|it| is(it, ",;")).cloned());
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

fn is(token: &TokenTree, signs: &str) -> bool {
    matches!(token, TokenTree::Punct(it) if signs.contains(it.as_char()))
}

fn read_kinds(matcher: TokenStream, kinds: &mut Kinds) {
    let tokens = Vec::from_iter(matcher);
    for at in 0..tokens.len() {
        match &tokens[at..] {
            [TokenTree::Group(group), ..] => read_kinds(group.stream(), kinds),
            [dollar, name, colon, kind, ..] if is(dollar, "$") && is(colon, ":") => {
                kinds.insert(name.to_string(), kind.to_string());
            }
            _ => {}
        }
    }
}

fn stand_in(name: &Ident, kinds: &Kinds, span: Span) -> TokenStream {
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
