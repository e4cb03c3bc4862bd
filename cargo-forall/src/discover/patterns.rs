//! The finder's visit of match arms and patterns. A mutant that makes a pattern match fewer values
//! is woven as a guard that rejects the values which it no longer matches.

use std::collections::HashSet;
use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{Arm, Expr, ExprLit, ExprRange, Pat, PatIdent, PatOr, RangeLimits};

use super::file_context::Evaluation;
use super::finder::Finder;
use super::tables::{is_constant, sample};
use super::tokens::{Outline, range};
use super::{
    Handling, HookKind, Mutation, attributes, literals, macro_rules, operators, template, tokens,
};
use crate::cli::mutator::Mutator;
use crate::util::text::excerpt;

impl Finder<'_> {
    /// Visits the arms of a `match`. An arm gets mutants that match less only if a later arm
    /// matches anything, since otherwise they would not compile.
    pub(super) fn arms(&mut self, arms: &[Arm]) {
        let last = arms.iter().position(takes_anything);
        let fallback = last.map(|last| &self.text[range(&arms[last].body)]);
        let mut in_constants = Vec::new();
        for (index, arm) in arms.iter().enumerate() {
            let first_hook = self.found.hooks.len();
            let outline = Outline::of(arm);
            let rest = fallback.filter(|_| Some(index) < last);
            let (pattern, guard) = match &arm.pat {
                Pat::Guard(guarded) => (&*guarded.pat, Some(&*guarded.guard)),
                pattern => (pattern, None),
            };
            self.enter(&outline, |this| {
                let marker = if outline.has(attributes::is_conditional) {
                    this.begin_scope(range(&arm.body))
                } else {
                    None
                };
                if rest.is_some_and(|rest| *rest != this.text[range(&arm.body)]) {
                    let whole = outline.start..outline.code.end;
                    let change =
                        format!("remove the arm `{}`", excerpt(&this.text[range(pattern)], 50));
                    let removal = this.mutant(Mutator::RemoveArm, whole, String::new(), change);
                    this.guarded(pattern, guard, guard.is_none().then_some(removal));
                } else if let Some(guard) = guard {
                    this.condition(guard);
                }
                this.marked(marker, range(&arm.body), |this| this.body(&arm.body));
            });
            if guard.is_none() && is_constant(&arm.body) {
                in_constants.extend(first_hook..self.found.hooks.len());
            }
        }
        self.sample_constants(in_constants);
    }

    /// Visits the pattern and the guard of a match arm or of `matches!`. `removal` is the mutant
    /// that removes the whole arm, if there is one.
    pub(super) fn guarded(
        &mut self,
        pattern: &Pat,
        guard: Option<&Expr>,
        removal: Option<Mutation>,
    ) {
        let code = range(pattern);
        let mut narrowings = self.narrowings(pattern).found;
        sample(narrowings.iter_mut().collect());
        if narrowings.is_empty() && removal.is_none() {
            if let Some(guard) = guard {
                self.condition(guard);
            }
            return;
        }
        let guard_code = guard.map_or(code.end..code.end, range);
        let [start, end, before, after] =
            [code.start, code.end, guard_code.start, guard_code.end].map(|at| at..at);
        let scaffold = self.hook(HookKind::Scaffold, code.start..guard_code.end);
        self.nested(|this| {
            this.context.needs = scaffold.or(this.context.needs);
            let mut tests = Vec::new();
            for mutant in narrowings {
                let narrower = (mutant.handling == Handling::Switch).then(|| {
                    template::quoted(&this.text.spliced(&code, &mutant.range, &mutant.replacement))
                });
                let hook = this.hook(HookKind::Mutant(mutant), code.start..guard_code.end);
                this.edit(hook, start.clone(), "ref __a# @@ (");
                let differs = format!(
                    "match *__a# {{ {} => false, _ => true }}",
                    narrower.unwrap_or_default()
                );
                tests.push((hook, format!("!(~ && @only_if(#, {differs})) && ")));
            }
            for (hook, _) in &tests {
                this.edit(*hook, end.clone(), ")");
            }
            let hook =
                removal.and_then(|removal| this.hook(HookKind::Mutant(removal), code.clone()));
            tests.push((hook, "!(~ && @blind(#)) && ".to_owned()));
            this.edit(scaffold.filter(|_| guard.is_none()), end, " if ");
            for (hook, test) in tests {
                this.edit(hook, before.clone(), &test);
            }
        });
        match guard {
            None => self.edit(scaffold, after, "true"),
            Some(guard) if operators::has_let(guard) => self.condition(guard),
            Some(guard) => {
                self.edit(scaffold, before, "(");
                self.condition(guard);
                self.edit(scaffold, after, ")");
            }
        }
    }

    /// Visits the pattern of an `if let` or a `while let`. It can have no guard, so its mutants are
    /// rebuilt.
    pub(super) fn refutable(&mut self, pattern: &Pat) {
        self.evaluated_as(Evaluation::Opaque, |this| {
            let Narrowings { mut found, mut literals, .. } = this.narrowings(pattern);
            sample(found.iter_mut().chain(&mut literals).collect());
            for mutant in found.into_iter().chain(literals) {
                this.hook(HookKind::Mutant(mutant), range(pattern));
            }
        });
    }

    fn narrowings<'f>(&'f self, pattern: &Pat) -> Narrowings<'f> {
        let mut narrowings = Narrowings { finder: self, found: Vec::new(), literals: Vec::new() };
        narrowings.visit_pat(pattern);
        narrowings
    }
}

/// Whether an arm matches every value: it is `_` or a plain variable, with no guard and no
/// attribute.
fn takes_anything(arm: &Arm) -> bool {
    let is_variable = |name: String| {
        !name.starts_with(char::is_uppercase) && !name.starts_with(macro_rules::PLACEHOLDER)
    };
    arm.attrs.is_empty()
        && match &arm.pat {
            Pat::Ident(pattern) => {
                pattern.subpat.is_none() && is_variable(pattern.ident.to_string())
            }
            pattern => matches!(pattern, Pat::Wild(_)),
        }
}

/// Whether the alternatives of a pattern bind variables, and one value might match two of them.
/// Removing one could then change what is bound.
fn may_bind_twice(or: &PatOr) -> bool {
    struct Binds(bool);
    impl Visit<'_> for Binds {
        fn visit_pat_ident(&mut self, pattern: &PatIdent) {
            self.0 |= !pattern.ident.to_string().starts_with(char::is_uppercase);
        }
    }
    let mut binds = Binds(false);
    if let Some(first) = or.cases.first() {
        binds.visit_pat(first);
    }
    let variant = |case: &Pat| match case {
        Pat::TupleStruct(pattern) => Some(tokens::name(&pattern.path)),
        Pat::Struct(pattern) => Some(tokens::name(&pattern.path)),
        _ => None,
    };
    binds.0 && HashSet::<_>::from_iter(or.cases.iter().filter_map(variant)).len() < or.cases.len()
}

/// Collects the mutations of one pattern.
struct Narrowings<'f> {
    finder: &'f Finder<'f>,
    /// The mutations that make the pattern match fewer values.
    found: Vec<Mutation>,
    /// The mutations that change a literal, and so make the pattern match another value.
    literals: Vec<Mutation>,
}

impl Narrowings<'_> {
    fn add(&mut self, mutator: Mutator, code: Range<usize>, new: String, change: String) {
        self.found.push(self.finder.mutant(mutator, code, new, change));
    }
}

impl<'ast> Visit<'ast> for Narrowings<'_> {
    fn visit_pat_or(&mut self, or: &'ast PatOr) {
        let cases: Vec<_> = or.cases.iter().map(range).collect();
        for (index, case) in cases.iter().enumerate().filter(|_| cases.len() > 1) {
            let code = match cases.get(index + 1) {
                Some(next) => case.start..next.start,
                None => cases[index - 1].end..case.end,
            };
            let change = format!(
                "remove the alternative `{}`",
                excerpt(&self.finder.text[case.clone()], 50)
            );
            self.add(Mutator::RemoveAlternative, code, String::new(), change);
            // A guard cannot make another alternative bind the variables, so such a mutant is
            // rebuilt.
            if let Some(removal) = self.found.last_mut()
                && removal.handling == Handling::Switch
                && may_bind_twice(or)
            {
                removal.handling = Handling::Rebuild;
            }
        }
        visit::visit_pat_or(self, or);
    }

    fn visit_expr_range(&mut self, pattern: &'ast ExprRange) {
        let text = &self.finder.text[range(pattern)];
        if let Some(Expr::Lit(start)) = pattern.start.as_deref()
            && let Some(next) = literals::successor(&start.lit)
        {
            self.add(
                Mutator::RangeEnd,
                range(start),
                next,
                format!("leave the first out of `{text}`"),
            );
        }
        if let RangeLimits::Closed(dots) = &pattern.limits {
            self.add(
                Mutator::RangeEnd,
                range(dots),
                "..".to_owned(),
                format!("leave the last out of `{text}`"),
            );
        }
    }

    fn visit_expr_lit(&mut self, pattern: &'ast ExprLit) {
        self.literals.extend(self.finder.literal_mutant(&pattern.lit, literals::Use::Value));
    }

    fn visit_type(&mut self, _: &'ast syn::Type) {}
}
