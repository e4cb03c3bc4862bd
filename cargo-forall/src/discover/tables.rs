//! Recognises tables of values, and skips all but a sample of their mutants. A generated table may
//! have a million, which would cost far more than the rest of the crate and tell little.

use syn::visit::Visit;
use syn::{Expr, Path};

use super::finder::Finder;
use super::{Handling, Hook, HookKind, Mutation, Skip, tokens};
use crate::cli::mutator::Mutator;

/// A list with more mutants of literals than this, or a pattern with more mutants, is a table.
const MAX_MUTANTS_IN_LIST: usize = 16;
/// A list or a `match` whose constant entries have more mutants than this, of any kind, is a table.
/// The limit is high, so that code which was written by hand keeps all its mutants.
const MAX_MUTANTS_IN_CONSTANTS: usize = 1000;
/// How many of the mutants of a table are tried.
const SAMPLE_SIZE: usize = 4;

impl Finder<'_> {
    /// Visits the elements of an array, or the arguments of a macro, which may be a table.
    pub(super) fn list<'e>(&mut self, elements: impl IntoIterator<Item = &'e Expr>) {
        let first = self.found.hooks.len();
        let mut in_constants = Vec::new();
        for element in elements {
            let start = self.found.hooks.len();
            self.visit_expr(element);
            if is_constant(element) {
                in_constants.extend(start..self.found.hooks.len());
            }
        }
        self.sample_literals(first);
        self.sample_constants(in_constants);
    }

    /// If the hooks from the index `first` on have many mutants of literals, skips all but a sample
    /// of those.
    pub(super) fn sample_literals(&mut self, first: usize) {
        let is_of_literal = |mutation: &&mut Mutation| {
            use Mutator::{FlipBool, OffByOne, RemoveMinus};
            matches!(mutation.mutator, OffByOne | FlipBool | RemoveMinus)
        };
        let mutations = self.found.hooks[first..].iter_mut().filter_map(unskipped);
        sample(mutations.filter(is_of_literal).collect());
    }

    /// If the constant entries of a list or a `match` have very many mutants, skips all but a
    /// sample of those. `hooks` are the indices of the entries' hooks, in ascending order.
    pub(super) fn sample_constants(&mut self, hooks: Vec<usize>) {
        let Some(&first) = hooks.first() else { return };
        let mutations = Vec::from_iter(
            (first..)
                .zip(&mut self.found.hooks[first..])
                .filter(|(index, _)| hooks.binary_search(index).is_ok())
                .filter_map(|(_, hook)| unskipped(hook)),
        );
        if mutations.len() > MAX_MUTANTS_IN_CONSTANTS {
            sample(mutations);
            self.note_unused_scaffolds(&hooks);
        }
    }

    /// Notes the scaffolds among the hooks at these `indices` whose mutants are all skipped. A guard
    /// on each arm of a huge `match` would cost the compiler gigabytes.
    fn note_unused_scaffolds(&mut self, indices: &[usize]) {
        for &index in indices {
            let hook = &mut self.found.hooks[index];
            // A scaffold comes before the mutants that need it.
            if matches!(hook.kind, HookKind::Scaffold) {
                self.unused_scaffolds.insert(index);
            } else if let Some(scaffold) = hook.needs
                && unskipped(hook).is_some()
            {
                self.unused_scaffolds.remove(&scaffold);
            }
        }
    }
}

/// If there are many `mutations`, marks all but a few evenly spread ones as skipped.
pub fn sample(mutations: Vec<&mut Mutation>) {
    let count = mutations.len();
    for (nth, mutation) in mutations.into_iter().enumerate() {
        let is_taken = (0..SAMPLE_SIZE).any(|pick| nth == pick * (count - 1) / (SAMPLE_SIZE - 1));
        if count > MAX_MUTANTS_IN_LIST
            && !is_taken
            && !matches!(mutation.handling, Handling::Skip(_))
        {
            mutation.handling = Handling::Skip(Skip::Table);
        }
    }
}

/// The mutation of a hook, or `None` if the hook is not a mutant, or is skipped.
fn unskipped(hook: &mut Hook) -> Option<&mut Mutation> {
    let HookKind::Mutant(mutation) = &mut hook.kind else { return None };
    (!matches!(mutation.handling, Handling::Skip(_))).then_some(mutation)
}

/// Whether an expression is made only of literals, constants, constructors and operators.
pub fn is_constant(expr: &Expr) -> bool {
    let is_capitalized = |path: &Path| tokens::name(path).starts_with(char::is_uppercase);
    match expr {
        Expr::Lit(_) => true,
        Expr::Path(expr) => is_capitalized(&expr.path),
        Expr::Unary(expr) => is_constant(&expr.expr),
        Expr::Paren(expr) => is_constant(&expr.expr),
        Expr::Cast(expr) => is_constant(&expr.expr),
        Expr::Reference(expr) => is_constant(&expr.expr),
        Expr::Binary(expr) => is_constant(&expr.left) && is_constant(&expr.right),
        Expr::Range(range) => range.start.iter().chain(&range.end).all(|end| is_constant(end)),
        Expr::Array(array) => array.elems.iter().all(is_constant),
        Expr::Tuple(tuple) => tuple.elems.iter().all(is_constant),
        Expr::Struct(value) => value.fields.iter().all(|field| is_constant(&field.expr)),
        Expr::Call(call) => is_constant(&call.func) && call.args.iter().all(is_constant),
        _ => false,
    }
}
