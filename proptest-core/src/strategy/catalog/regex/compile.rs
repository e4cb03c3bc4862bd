//! Compiles a regular expression into a tree of [`Node`]s.
//!
//! The structure comes from the syntax tree, and only single characters and classes go through the
//! translator of `regex-syntax`. The translator rewrites alternations differently from one version
//! to the next, which would change the choices behind saved cases.

use std::cell::RefCell;
use std::collections::HashMap;

use regex_syntax::ast::parse::ParserBuilder;
use regex_syntax::ast::{self, AssertionKind, Ast, RepetitionKind, RepetitionRange, Span};
use regex_syntax::hir::{self, HirKind};

use super::Output;
use super::flags::Flags;
use super::node::{MAX_DEPTH, MAX_SIZE, Node};
use super::refusal::{Problem, Refusal};
use crate::choice::Lengths;

/// The most classes that a thread remembers. A full table is emptied.
const MAX_CHARACTERS: usize = 256;

thread_local! {
    /// The classes that this thread has compiled, by their text and flags. A pattern that is put together for
    /// each case mostly has the same ones every time, and they take most of the time of compiling it.
    static CHARACTERS: RefCell<HashMap<(String, Flags), Node>> = RefCell::default();
}

pub(super) fn compile(pattern: &str, output: Output) -> Result<Node, Refusal> {
    let ast = ParserBuilder::new().nest_limit(MAX_DEPTH).build().parse(pattern)?;
    Ok(Compiler { pattern, flags: Flags::new(output) }.part(&ast)?.node)
}

struct Compiler<'a> {
    pattern: &'a str,
    flags: Flags,
}

struct Part {
    node: Node,
    outline: Outline,
}

/// The facts about a compiled part of a pattern that are needed to check the parts around it: its
/// size, and where its anchors allow text.
#[derive(Clone, Copy, Default)]
struct Outline {
    /// The most characters that the part needs when every repetition is at its minimum count.
    size: usize,
    /// Whether the part can match anything other than the empty string.
    has_text: bool,
    /// The position of an anchor in the part that allows no text before it (`start`), and of one
    /// that allows no text after it (`end`).
    start: Option<Span>,
    end: Option<Span>,
}

impl Outline {
    const CHARACTER: Self = Self { size: 1, has_text: true, start: None, end: None };

    fn or(self, other: Self) -> Self {
        Self {
            size: self.size.max(other.size),
            has_text: self.has_text || other.has_text,
            start: self.start.or(other.start),
            end: self.end.or(other.end),
        }
    }

    fn then(self, next: Self) -> Result<Self, Refusal> {
        match next.start.filter(|_| self.has_text).or(self.end.filter(|_| next.has_text)) {
            Some(anchor) => Err(Problem::InnerAnchor.at(&anchor)),
            None => Ok(Self { size: self.size.saturating_add(next.size), ..self.or(next) }),
        }
    }
}

impl Part {
    fn empty(outline: Outline) -> Self {
        Self { node: Node::Literal(Vec::new()), outline }
    }
}

impl Compiler<'_> {
    fn part(&mut self, ast: &Ast) -> Result<Part, Refusal> {
        let part = match ast {
            Ast::Empty(_) => Ok(Part::empty(Outline::default())),
            Ast::Flags(set) => {
                self.flags.apply(&set.flags);
                Ok(Part::empty(Outline::default()))
            }
            Ast::Assertion(assertion) => anchor(assertion),
            Ast::Group(group) => self.group(group),
            Ast::Concat(concat) => self.join(&concat.asts, Node::Concat, Outline::then),
            Ast::Alternation(it) => self.join(&it.asts, Node::Alternation, |a, b| Ok(a.or(b))),
            Ast::Repetition(repetition) => self.repetition(repetition),
            Ast::Literal(literal) if self.flags.is_unicode && !self.flags.is_case_insensitive => {
                Ok(Part {
                    node: Node::Literal(literal.c.to_string().into()),
                    outline: Outline::CHARACTER,
                })
            }
            Ast::Literal(_)
            | Ast::Dot(_)
            | Ast::ClassUnicode(_)
            | Ast::ClassPerl(_)
            | Ast::ClassBracketed(_) => self.character(ast),
        }?;
        if part.outline.size > MAX_SIZE { Err(Problem::TooLong.at(ast.span())) } else { Ok(part) }
    }

    /// Compiles a group. Flags that are set inside the group last only to its end.
    fn group(&mut self, group: &ast::Group) -> Result<Part, Refusal> {
        let outer = self.flags;
        if let Some(flags) = group.flags() {
            self.flags.apply(flags);
        }
        let part = self.part(&group.ast);
        self.flags = outer;
        part
    }

    fn join(
        &mut self,
        asts: &[Ast],
        node: fn(Vec<Node>) -> Node,
        combine: fn(Outline, Outline) -> Result<Outline, Refusal>,
    ) -> Result<Part, Refusal> {
        let mut nodes = Vec::new();
        let mut outline = Outline::default();
        for ast in asts {
            let part = self.part(ast)?;
            outline = combine(outline, part.outline)?;
            nodes.push(part.node);
        }
        Ok(Part { node: node(nodes), outline })
    }

    fn repetition(&mut self, repetition: &ast::Repetition) -> Result<Part, Refusal> {
        let Part { node, outline: body } = self.part(&repetition.ast)?;
        let rounds = rounds(&repetition.op.kind);
        if rounds.max == 0 {
            return Ok(Part::empty(Outline::default()));
        }
        if rounds.max > 1 {
            body.then(body)?;
        }
        // A round of the repetition counts towards the size limit even if it adds no text.
        let size = body.size.max(1);
        let outline = Outline { size: size.saturating_mul(rounds.min), ..body };
        Ok(Part {
            node: Node::Repetition { body: Box::new(node), rounds, size, min_unless_absent: 0 },
            outline,
        })
    }

    /// Compiles a literal or a class, unless an earlier pattern has had the same one.
    fn character(&self, ast: &Ast) -> Result<Part, Refusal> {
        let text = &self.pattern[ast.span().start.offset..ast.span().end.offset];
        // With the flag `x`, white space means something else than in the same text without it.
        let key = (!text.contains(|c: char| c.is_whitespace() || c == '#'))
            .then(|| (text.to_owned(), self.flags));
        let known =
            key.as_ref().and_then(|key| CHARACTERS.with_borrow(|known| known.get(key).cloned()));
        let node = match known {
            Some(node) => node,
            None => {
                let node = self.translate(ast)?;
                CHARACTERS.with_borrow_mut(|known| {
                    if known.len() == MAX_CHARACTERS {
                        known.clear();
                    }
                    known.extend(key.map(|key| (key, node.clone())));
                });
                node
            }
        };
        Ok(Part { node, outline: Outline::CHARACTER })
    }

    fn translate(&self, ast: &Ast) -> Result<Node, Refusal> {
        let node = match self.flags.translator().translate(self.pattern, ast)?.into_kind() {
            HirKind::Literal(hir::Literal(bytes)) => Some(Node::Literal(bytes.into())),
            HirKind::Class(class) => Node::of_class(&class),
            _ => unreachable!("one character translates to a literal or a class"),
        };
        node.ok_or_else(|| Problem::EmptyClass.at(ast.span()))
    }
}

fn anchor(assertion: &ast::Assertion) -> Result<Part, Refusal> {
    let span = Some(assertion.span);
    let none = Outline::default();
    Ok(Part::empty(match assertion.kind {
        AssertionKind::StartLine | AssertionKind::StartText => Outline { start: span, ..none },
        AssertionKind::EndLine | AssertionKind::EndText => Outline { end: span, ..none },
        _ => return Err(Problem::WordBoundary.at(&assertion.span)),
    }))
}

fn rounds(kind: &RepetitionKind) -> Lengths {
    let (min, max) = match *kind {
        RepetitionKind::ZeroOrOne => (0, Some(1)),
        RepetitionKind::ZeroOrMore => (0, None),
        RepetitionKind::OneOrMore => (1, None),
        RepetitionKind::Range(RepetitionRange::Exactly(count)) => (count, Some(count)),
        RepetitionKind::Range(RepetitionRange::AtLeast(min)) => (min, None),
        RepetitionKind::Range(RepetitionRange::Bounded(min, max)) => (min, Some(max)),
    };
    Lengths { min: min as usize, max: max.map_or(usize::MAX, |max| max as usize) }
}
