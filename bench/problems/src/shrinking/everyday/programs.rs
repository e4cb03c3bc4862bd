//! A shrinking problem on well-typed programs of limited depth. The bug is an evaluator that
//! ignores shadowing.

use proptest_core::prelude::*;
use proptest_core::string::string;

use crate::shrinking::{Problem, Row};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Type {
    Int,
    Bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Term {
    Int(i64),
    Bool(bool),
    Name(String),
    Sum(Box<[Term; 2]>),
    Less(Box<[Term; 2]>),
    If(Box<[Term; 3]>),
    Let(String, Box<[Term; 2]>),
}

type Scope = Vec<(String, Type)>;

fn term(wanted: Type, scope: &Scope, depth: u32) -> BoxedStrategy<Term> {
    let literal = match wanted {
        Type::Int => any::<i64>().prop_map(Term::Int).boxed(),
        Type::Bool => any::<bool>().prop_map(Term::Bool).boxed(),
    };
    let names: Vec<_> = scope
        .iter()
        .filter(|binding| binding.1 == wanted)
        .map(|binding| binding.0.clone())
        .collect();
    let leaf = match names.is_empty() {
        true => literal,
        false => one_of![literal, select(names).prop_map(Term::Name)].boxed(),
    };
    if depth == 0 {
        return leaf;
    }
    let part =
        move |source: &mut Source, of, scope: &Scope| source.draw(&term(of, scope, depth - 1));
    let [a, b, c] = [(); 3].map(|()| scope.clone());
    let operation = from_fn(move |source| {
        let parts = Box::new([part(source, Type::Int, &a)?, part(source, Type::Int, &a)?]);
        Ok(if wanted == Type::Int { Term::Sum(parts) } else { Term::Less(parts) })
    });
    let branch = from_fn(move |source| {
        let test = part(source, Type::Bool, &b)?;
        Ok(Term::If(Box::new([test, part(source, wanted, &b)?, part(source, wanted, &b)?])))
    });
    let binding = from_fn(move |source| {
        let name = source.draw(&string('a'..='z', 1..=6))?;
        let of = source.draw(&select([Type::Int, Type::Bool]))?;
        let value = part(source, of, &c)?;
        let others = c.iter().filter(|binding| binding.0 != name).cloned();
        let scope = others.chain([(name.clone(), of)]).collect();
        Ok(Term::Let(name, Box::new([value, part(source, wanted, &scope)?])))
    });
    one_of![leaf, operation, branch, binding].boxed()
}

impl Term {
    fn nodes(&self) -> usize {
        let parts: &[Self] = match self {
            Self::Int(_) | Self::Bool(_) | Self::Name(_) => &[],
            Self::Sum(parts) | Self::Less(parts) | Self::Let(_, parts) => &parts[..],
            Self::If(parts) => &parts[..],
        };
        1 + parts.iter().map(Self::nodes).sum::<usize>()
    }

    /// Evaluates this term to a literal. A name takes its first entry in `bound`, and `bind` maps
    /// the length of that list to the index at which a new binding is inserted.
    fn value(&self, bound: &[(&str, Self)], bind: fn(usize) -> usize) -> Self {
        let value = |term: &Self| term.value(bound, bind);
        let number = |term| if let Self::Int(number) = value(term) { number } else { 0 };
        match self {
            Self::Int(_) | Self::Bool(_) => self.clone(),
            Self::Name(name) => {
                bound.iter().find(|binding| binding.0 == name).expect("bound").1.clone()
            }
            Self::Sum(parts) => Self::Int(number(&parts[0]).wrapping_add(number(&parts[1]))),
            Self::Less(parts) => Self::Bool(number(&parts[0]) < number(&parts[1])),
            Self::If(parts) => {
                value(&parts[if value(&parts[0]) == Self::Bool(true) { 1 } else { 2 }])
            }
            Self::Let(name, parts) => {
                let mut bound = bound.to_vec();
                bound.insert(bind(bound.len()), (name, value(&parts[0])));
                parts[1].value(&bound, bind)
            }
        }
    }
}

/// The row for this problem. Its minimum is a `let` inside a `let` of the same name, with any
/// literals and types.
pub fn rows() -> Vec<Row> {
    let bind = |value, body| Term::Let("a".into(), Box::new([Term::Int(value), body]));
    let minimum = bind(0, bind(1, Term::Name("a".into())));
    let fails = |term: &Term| term.value(&[], |_| 0) != term.value(&[], |end| end);
    vec![
        Problem::new("typed program", minimum, fails)
            .ties(|term| term.nodes() == 5 && matches!(term, Term::Let(name, _) if name == "a"))
            .over(select([Type::Int, Type::Bool]).prop_flat_map(|of| term(of, &Scope::new(), 4))),
    ]
}
