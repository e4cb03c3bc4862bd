//! Compiles the start rule of a grammar, and the rules that it needs. The others are not even
//! parsed, so they may be incomplete.

use std::collections::{BTreeSet, HashMap};

use ::abnf::types::{Kind, Node, TerminalValues};

use super::grammar::{ENDLESS, Expression, Grammar, Output, Rule};
use super::layout::{self, Definition, LIST_MARK};
use crate::choice::Lengths;
use crate::source::Class;

/// The most expressions that the smallest match of a rule may pass through.
const MAX_COST: usize = 1_000_000;
/// The deepest that brackets may be nested in one rule. Parsing and compiling recurse once for each level.
const MAX_BRACKETS: usize = 40;

/// The rules that every grammar may use, by appendix B of RFC 5234.
const CORE_RULES: &str = r#"
    ALPHA = %x41-5A / %x61-7A
    BIT = "0" / "1"
    CHAR = %x01-7F
    CR = %x0D
    CRLF = CR LF
    CTL = %x00-1F / %x7F
    DIGIT = %x30-39
    DQUOTE = %x22
    HEXDIG = DIGIT / "A" / "B" / "C" / "D" / "E" / "F"
    HTAB = %x09
    LF = %x0A
    LWSP = *(WSP / CRLF WSP)
    OCTET = %x00-FF
    SP = %x20
    VCHAR = %x21-7E
    WSP = SP / HTAB
"#;

/// Compiles the rule `start` of `text`. The error says what is wrong, and what to do about it.
pub(super) fn compile(text: &str, start: &str, output: Output) -> Result<Grammar, String> {
    let own = layout::definitions(text);
    let core = layout::definitions(CORE_RULES);
    let mut definitions: HashMap<&str, Vec<&Definition>> = HashMap::new();
    for definition in core.iter().chain(&own) {
        definitions.entry(&definition.name).or_default().push(definition);
    }
    if !definitions.contains_key(&*layout::key(start)) {
        let names = Vec::from_iter(own.iter().take(20).map(|definition| &*definition.name));
        return Err(match names.is_empty() {
            true => "the grammar has no rules. Write each as `name = elements`, and pass the grammar first".to_owned(),
            false => format!("the grammar has no such rule. Its first rules are: {}", names.join(", ")),
        });
    }
    let mut compiler = Compiler {
        definitions,
        output,
        indices: HashMap::new(),
        rules: Vec::new(),
        lacking: BTreeSet::new(),
    };
    compiler.rule(start)?;
    if !compiler.lacking.is_empty() {
        let lacking =
            String::from_iter(compiler.lacking.iter().map(|lack| format!("\n    {lack}")));
        return Err(format!(
            "it needs rules that the grammar does not spell out:{lacking}\n\
             Add a definition of each at the end of the grammar, where it replaces any earlier one."
        ));
    }
    let mut grammar = Grammar { rules: compiler.rules };
    let costs = grammar.costs();
    if let Some((rule, &cost)) =
        grammar.rules.iter().zip(&costs).rfind(|(_, cost)| **cost > MAX_COST)
    {
        let name = &rule.name;
        return Err(match cost {
            ENDLESS => format!(
                "`{name}` has no match that ends. Give it an alternative that does not recurse"
            ),
            _ => format!(
                "the shortest match of `{name}` has over {MAX_COST} elements. Lower its counts of repetitions"
            ),
        });
    }
    grammar.finish(&costs);
    Ok(grammar)
}

struct Compiler<'a> {
    /// The definitions of each name, in order.
    definitions: HashMap<&'a str, Vec<&'a Definition>>,
    output: Output,
    /// The index in `rules` of each name that has been met.
    indices: HashMap<String, usize>,
    rules: Vec<Rule>,
    /// A description of each rule that is needed, but is undefined or is prose.
    lacking: BTreeSet<String>,
}

impl Compiler<'_> {
    /// Compiles the rule `name` unless it has been met, and returns its index.
    fn rule(&mut self, name: &str) -> Result<usize, String> {
        let key = layout::key(name);
        if let Some(&index) = self.indices.get(&key) {
            return Ok(index);
        }
        let index = self.rules.len();
        self.indices.insert(key.clone(), index);
        self.rules.push(Rule {
            name: name.to_owned(),
            body: Expression::Concat(Vec::new()),
            is_recursive: false,
        });
        match self.definitions.get(&*key) {
            Some(definitions) => {
                self.rules[index].body = self.expression(&merge(definitions)?, name)?
            }
            None => _ = self.lacking.insert(format!("`{name}` is not defined")),
        }
        Ok(index)
    }

    /// Compiles `node`, which is a part of the rule `owner`.
    fn expression(&mut self, node: &Node, owner: &str) -> Result<Expression, String> {
        let mut all = |nodes: &[Node]| {
            nodes.iter().map(|node| self.expression(node, owner)).collect::<Result<Vec<_>, _>>()
        };
        match node {
            Node::Alternatives(arms) => all(arms).map(|arms| self.alternation(arms)),
            Node::Concatenation(parts) => all(parts).map(Expression::Concat),
            Node::Group(inner) => self.expression(inner, owner),
            Node::Optional(inner) => self.repetition(inner, Lengths { min: 0, max: 1 }, owner),
            Node::Repetition { repeat, node } => {
                let max = repeat.max().unwrap_or(usize::MAX);
                match repeat.min().unwrap_or(0) {
                    marked if marked >= LIST_MARK => self.list(node, Lengths { min: marked - LIST_MARK, max }, owner),
                    min => self.repetition(node, Lengths { min, max }, owner),
                }
            }
            Node::Rulename(name) => self.rule(name).map(Expression::Rule),
            Node::String(text) if text.is_case_sensitive() || !text.as_str().contains(char::is_alphabetic) => {
                Ok(Expression::Literal(text.as_str().into()))
            }
            Node::String(text) => Ok(Expression::AnyCase(text.as_str().to_owned())),
            Node::TerminalValues(values) => self.terminal(values).ok_or_else(|| {
                format!("in `{owner}`, `{values:X?}` stands for no Unicode character. Leave that alternative out")
            }),
            Node::Prose(prose) => self.prose(prose, owner),
        }
    }

    /// Makes an alternation of `arms`, or one class if each is a single character. The character is then the only choice,
    /// which shrinks better and which a fuzzer can set directly.
    fn alternation(&self, arms: Vec<Expression>) -> Expression {
        let ranges = arms.iter().map(|arm| self.ranges(arm)).collect::<Option<Vec<_>>>();
        ranges
            .and_then(|ranges| Expression::character(ranges.concat()))
            .unwrap_or(Expression::Alternation(arms))
    }

    /// The characters that `expression` matches, or `None` unless all its matches are single characters.
    fn ranges<'e>(&'e self, mut expression: &'e Expression) -> Option<Vec<(char, char)>> {
        let only = |byte: u8| (char::from(byte), char::from(byte));
        // Rules that only name each other, in a circle, would be followed for ever.
        for _ in 0..=self.rules.len() {
            match expression {
                Expression::Rule(rule) => expression = &self.rules[*rule].body,
                Expression::Char(_, ranges) => return Some(ranges.clone()),
                Expression::Literal(bytes) if bytes.len() == 1 && bytes.is_ascii() => {
                    return Some(vec![only(bytes[0])]);
                }
                Expression::AnyCase(text) if text.len() == 1 => {
                    let letter = text.as_bytes()[0];
                    return Some(vec![
                        only(letter.to_ascii_lowercase()),
                        only(letter.to_ascii_uppercase()),
                    ]);
                }
                _ => return None,
            }
        }
        None
    }

    fn repetition(
        &mut self,
        body: &Node,
        rounds: Lengths,
        owner: &str,
    ) -> Result<Expression, String> {
        match rounds {
            Lengths { min, max } if min > max => Err(format!(
                "in `{owner}`, a repetition has at least {min} rounds and at most {max}"
            )),
            // The body is not needed, and is often prose, as in `0<pchar>`.
            Lengths { max: 0, .. } => Ok(Expression::Concat(Vec::new())),
            _ => Ok(Expression::Repetition(Box::new(self.expression(body, owner)?), rounds)),
        }
    }

    /// Compiles a `#` list as the HTTP RFCs define it: items with a comma and optional spaces
    /// between them.
    fn list(
        &mut self,
        item: &Node,
        Lengths { min, max }: Lengths,
        owner: &str,
    ) -> Result<Expression, String> {
        if max == 0 {
            return self.repetition(item, Lengths { min, max }, owner);
        }
        let comma =
            Node::alternatives(&[",", ", ", " ,", "\t,\t"].map(|comma| Node::string(comma, true)));
        let later = Node::concatenation(&[comma, item.clone()]);
        let later =
            self.repetition(&later, Lengths { min: min.saturating_sub(1), max: max - 1 }, owner)?;
        let items = Expression::Concat(vec![self.expression(item, owner)?, later]);
        Ok(if min == 0 {
            Expression::Repetition(Box::new(items), Lengths { min, max: 1 })
        } else {
            items
        })
    }

    /// Compiles numbers such as `%x41-5A` or `%d13.10`. Returns `None` if they stand for no characters.
    fn terminal(&self, values: &TerminalValues) -> Option<Expression> {
        let as_byte = |code: u32| {
            u8::try_from(code).ok().filter(|byte| self.output == Output::Bytes && !byte.is_ascii())
        };
        match *values {
            TerminalValues::Concatenation(ref codes) => {
                let encode = |&code| {
                    as_byte(code)
                        .map(|byte| vec![byte])
                        .or(char::from_u32(code).map(|c| c.to_string().into()))
                };
                Some(Expression::Literal(
                    codes.iter().map(encode).collect::<Option<Vec<_>>>()?.concat(),
                ))
            }
            TerminalValues::Range(first, last) => {
                let mut characters =
                    (first..=last.min(char::MAX.into())).filter_map(char::from_u32);
                let lowest = characters.next()?;
                let range = (lowest, characters.next_back().unwrap_or(lowest));
                match as_byte(last) {
                    Some(_) => Class::new(&[range]).map(Expression::Byte),
                    None => Expression::character(vec![range]),
                }
            }
        }
    }

    /// Compiles prose that refers to a rule of the grammar, such as `<host, see RFC 3986>`. Other prose is noted as lacking.
    fn prose(&mut self, prose: &str, owner: &str) -> Result<Expression, String> {
        let name = prose.split(',').next().unwrap_or(prose).trim();
        let key = layout::key(name);
        if key != layout::key(owner) && self.definitions.contains_key(&*key) {
            return self.rule(name).map(Expression::Rule);
        }
        self.lacking.insert(format!("`{owner}` has the prose <{prose}>"));
        Ok(Expression::Concat(Vec::new()))
    }
}

/// Parses the definitions of one rule, and joins them: the last that has `=`, and then those after it that have `=/`.
/// A definition that is only prose replaces no other, since it usually refers to that other one.
fn merge(definitions: &[&Definition]) -> Result<Node, String> {
    let mut arms = Vec::new();
    let mut prose = None;
    for definition in definitions.iter().rev() {
        let rule = parse(definition)?;
        match rule.node() {
            Node::Prose(_) if rule.kind() == Kind::Basic => {
                prose.get_or_insert_with(|| rule.node().clone());
                continue;
            }
            Node::Alternatives(own) => arms.extend(own.iter().rev().cloned()),
            only => arms.push(only.clone()),
        }
        if rule.kind() == Kind::Basic {
            prose = None;
            break;
        }
    }
    arms.extend(prose);
    arms.reverse();
    Ok(if arms.len() == 1 { arms.remove(0) } else { Node::Alternatives(arms) })
}

fn parse(Definition { name, line, text }: &Definition) -> Result<::abnf::types::Rule, String> {
    let depths = text.chars().scan(0usize, |depth, c| {
        *depth = depth
            .saturating_add_signed(isize::from("([".contains(c)) - isize::from(")]".contains(c)));
        Some(*depth)
    });
    if depths.max() > Some(MAX_BRACKETS) {
        return Err(format!(
            "`{name}` on line {line} nests over {MAX_BRACKETS} brackets. Split it into several rules"
        ));
    }
    ::abnf::rule(text).map_err(|_| {
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        format!(
            "`{name}` on line {line} is not valid ABNF. It reads:\n    {text}\n\
             Check its brackets and quotes, and put a `;` before any text that is no part of a rule."
        )
    })
}
