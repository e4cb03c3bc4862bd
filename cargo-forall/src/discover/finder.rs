//! The [`Finder`], which walks the syntax tree of one file, and its methods for adding hooks. The
//! methods that visit each kind of syntax are in the files beside this one.

use std::collections::HashSet;
use std::ops::Range;

use syn::Expr;

use super::file_context::{Evaluation, FileContext, FileKind};
use super::modules::Name;
use super::skip_comments::SkipComments;
use super::template::SCOPE_MARKER;
use super::tokens::Outline;
use super::{Edit, Found, Handling, Hook, HookKind, Mutation, Skip, attributes};
use crate::cli::mutator::Mutator;
use crate::util::text::Text;

/// What the finder knows about the code around the syntax that it is visiting.
#[derive(Clone, Default)]
pub struct Context {
    /// The name of the enclosing item, such as `Stack::push`, or `Stack` between the methods of
    /// that type.
    pub name: String,
    /// The byte range of the enclosing function, constant value or macro rule.
    pub function: Range<usize>,
    /// The value of [`Hook::scope`] for new hooks.
    pub scope: usize,
    /// The value of [`Hook::needs`] for new hooks.
    pub needs: Option<usize>,
    /// The value of [`Hook::fast_path`] for new hooks.
    pub fast_path: Option<usize>,
    /// The reason for which new mutants are skipped, if they are.
    pub skip: Option<Skip>,
    pub evaluation: Evaluation,
    /// The kind of the enclosing `macro_rules!`, if there is one.
    pub definition: Option<Definition>,
    /// Whether an attribute macro may read the code.
    pub is_rewritten: bool,
    /// Whether the code is the condition of an `assert!`.
    pub is_assertion: bool,
    /// Whether the code is inside a `move` closure or block.
    pub is_in_move: bool,
    /// Whether a `return` here returns a signed number.
    pub returns_signed: bool,
    /// Whether the innermost loop is a `for` or a `while`, and so can end without a `break`.
    pub is_in_bounded_loop: bool,
    /// The number of operators that the code is an operand of, directly or not.
    pub depth: usize,
    /// The inline modules around the code, outermost first.
    pub modules: Vec<Name>,
}

/// The visibility of a `macro_rules!` definition.
#[derive(Clone, Copy, PartialEq)]
pub enum Definition {
    Private,
    /// The macro has `#[macro_export]`, and so counts as compiled even if its own crate never calls
    /// it.
    Exported,
}

/// Walks the syntax tree of one file, and collects its hooks.
pub struct Finder<'a> {
    pub text: &'a Text,
    pub context: Context,
    pub found: Found,
    /// The addresses of the expressions, not yet visited, whose value the function returns.
    pub returned: HashSet<*const Expr>,
    /// The variables of the current function that a `let` has declared without a value.
    pub unset: HashSet<String>,
    /// The byte range inside each `$(..)` of the macro rule that is being visited.
    pub repetitions: Vec<Range<usize>>,
    /// The byte ranges of code that gets no mutants, though its lines count for coverage.
    pub unmutated: Vec<Range<usize>>,
    /// The indices of the scaffolds whose mutants are all skipped as part of a table.
    pub unused_scaffolds: HashSet<usize>,
    /// The range and the replacement of each mutant so far, so that no edit is made twice.
    made: HashSet<(Range<usize>, String)>,
    skip_comments: SkipComments,
    /// The number of scopes so far.
    scopes: usize,
}

impl<'a> Finder<'a> {
    pub fn new(
        text: &'a Text,
        skip_comments: SkipComments,
        FileContext { skip, form }: FileContext,
    ) -> Self {
        let evaluation = if let FileKind::Expression(evaluation) = form {
            evaluation
        } else {
            Evaluation::RunTime
        };
        Self {
            text,
            context: Context { skip, evaluation, function: 0..text.len(), ..Context::default() },
            found: Found::default(),
            returned: HashSet::new(),
            unset: HashSet::new(),
            repetitions: Vec::new(),
            unmutated: Vec::new(),
            unused_scaffolds: HashSet::new(),
            made: HashSet::new(),
            skip_comments,
            scopes: 0,
        }
    }

    /// Returns what was found, without the edits that are not needed: those of mutants that are not
    /// woven, unused scaffolds, and the markers of scopes that have no mutant and no line.
    pub fn finish(mut self) -> Found {
        let Found { hooks, edits, .. } = &mut self.found;
        let is_reported = |hook: &&Hook| matches!(hook.kind, HookKind::Line | HookKind::Mutant(_));
        let scopes: HashSet<_> = hooks.iter().filter(is_reported).map(|hook| hook.scope).collect();
        edits.retain(|edit| match &hooks[edit.hook] {
            Hook { kind: HookKind::ScopeMarker, scope, .. } => scopes.contains(scope),
            Hook { kind: HookKind::Scaffold, .. } => !self.unused_scaffolds.contains(&edit.hook),
            hook => hook.mutation().is_none_or(|mutation| mutation.handling == Handling::Switch),
        });
        // The sort is stable, so edits at one offset stay in the order of the walk, which is how
        // they nest.
        edits.sort_by_key(|edit| edit.replaces.start);
        self.found
    }

    /// Runs `walk`, and then undoes its changes to the context.
    pub fn nested(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.context.clone();
        walk(self);
        self.context = outer;
    }

    /// Runs `walk` on code that is evaluated as `evaluation` says, unless the surrounding code is
    /// more restricted still.
    pub fn evaluated_as(&mut self, evaluation: Evaluation, walk: impl FnOnce(&mut Self)) {
        self.nested(|this| {
            this.context.evaluation = this.context.evaluation.max(evaluation);
            walk(this);
        });
    }

    /// Runs `walk` on an item, statement or arm, with its attributes and skip comments in force.
    /// Test code is not walked at all.
    pub fn enter(&mut self, outline: &Outline, walk: impl FnOnce(&mut Self)) {
        if outline.has(attributes::is_test) {
            return;
        }
        let header = self.text.line_of(outline.start)..=self.text.line_of(outline.code.start);
        self.nested(|this| {
            if outline.has(attributes::is_skip) || this.skip_comments.applies_to(header) {
                this.context.skip.get_or_insert(Skip::Marked);
            }
            this.context.is_rewritten |= outline.has(attributes::may_be_macro);
            walk(this);
        });
    }

    /// Starts a new scope, which is code that a `cfg` may remove as a whole. Returns the hook for
    /// the scope's marker, or `None` if no marker can be woven here.
    pub fn begin_scope(&mut self, range: Range<usize>) -> Option<usize> {
        let Context { evaluation, definition, .. } = self.context;
        if evaluation == Evaluation::Opaque || definition == Some(Definition::Exported) {
            return None;
        }
        self.scopes += 1;
        self.context.scope = self.scopes;
        self.hook(HookKind::ScopeMarker, range)
    }

    /// Runs `walk` on the expression at `range`, as a scope of its own.
    pub fn scoped(&mut self, range: Range<usize>, walk: impl FnOnce(&mut Self)) {
        let marker = self.begin_scope(range.clone());
        self.marked(marker, range, walk);
    }

    /// Runs `walk` on the expression at `range`, and wraps that in a block that holds the scope's
    /// marker, if `marker` is one.
    pub fn marked(
        &mut self,
        marker: Option<usize>,
        range: Range<usize>,
        walk: impl FnOnce(&mut Self),
    ) {
        self.edit(marker, range.start..range.start, &format!(" {{ {SCOPE_MARKER} "));
        walk(self);
        self.edit(marker, range.end..range.end, " }");
    }

    /// Describes the real edit that replaces `range` with `replacement`. `change` says what the
    /// edit does, in words. The mutant is not added until it is passed to [`Self::hook`] or
    /// [`Self::wrap`].
    pub fn mutant(
        &self,
        mutator: Mutator,
        range: Range<usize>,
        replacement: String,
        change: String,
    ) -> Mutation {
        let Context { name, skip, evaluation, .. } = &self.context;
        let line = self.text.line_of(range.start);
        let skip = skip.or(self.skip_comments.applies_to(line..=line).then_some(Skip::Marked));
        let usual =
            if *evaluation == Evaluation::RunTime { Handling::Switch } else { Handling::Rebuild };
        let handling = skip.map_or(usual, Handling::Skip);
        let description = if name.is_empty() { change } else { format!("{change} in `{name}`") };
        Mutation {
            mutator,
            range,
            replacement,
            description,
            function: name.clone(),
            handling,
            ends_block: false,
            may_free_a_capture: false,
        }
    }

    /// Adds a hook for the code at `range`. Returns its index if it is to be woven, and `None` if
    /// it is skipped, rebuilt, or cannot stand here. Either result can be passed to [`Self::edit`].
    pub fn hook(&mut self, mut kind: HookKind, range: Range<usize>) -> Option<usize> {
        let Context { function, scope, needs, fast_path, evaluation, .. } = self.context.clone();
        let fits = self.is_whole(&range);
        let is_woven = match &mut kind {
            HookKind::Mutant(mutation) if self.admits(mutation) => {
                if mutation.handling == Handling::Switch && !fits {
                    mutation.handling = Handling::Rebuild;
                }
                mutation.handling == Handling::Switch
            }
            HookKind::Mutant(_) => return None,
            HookKind::ScopeMarker if fits => true,
            _ if fits && evaluation == Evaluation::RunTime => true,
            _ => return None,
        };
        let needs = needs.filter(|_| !matches!(kind, HookKind::ScopeMarker));
        self.found.hooks.push(Hook { kind, range, function, scope, needs, fast_path });
        is_woven.then_some(self.found.hooks.len() - 1)
    }

    /// Whether a mutant is worth adding. A duplicate is not, nor is one that crosses the edge of a
    /// macro's repetition, nor a change to an assertion that would only make it fail at once.
    fn admits(&mut self, Mutation { mutator, range, replacement, .. }: &Mutation) -> bool {
        let is_subtle = matches!(mutator, Mutator::Boundary | Mutator::Logical | Mutator::OffByOne);
        (is_subtle || !self.context.is_assertion)
            && !self.unmutated.iter().any(|code| code.start <= range.start && range.end <= code.end)
            && self.is_whole(range)
            && self.made.insert((range.clone(), replacement.clone()))
    }

    /// Whether both ends of `range` lie in the same `$(..)` repetitions of a macro.
    fn is_whole(&self, range: &Range<usize>) -> bool {
        let is_inside =
            |repetition: &Range<usize>, at| repetition.start <= at && at <= repetition.end;
        self.repetitions.iter().all(|repetition| {
            is_inside(repetition, range.start) == is_inside(repetition, range.end)
        })
    }

    /// Adds a piece of the woven text of `hook`, which replaces the bytes `replaces`. Does nothing
    /// if `hook` is `None`. See [`super::template`] for the signs in `template`.
    pub fn edit(&mut self, hook: Option<usize>, replaces: Range<usize>, template: &str) {
        let edit = hook.map(|hook| Edit { hook, replaces, template: template.to_owned() });
        self.found.edits.extend(edit);
    }

    /// Adds a hook whose woven text is inserted at the byte offset `at`.
    pub fn insert(&mut self, kind: HookKind, at: usize, template: &str) {
        let hook = self.hook(kind, at..at);
        self.edit(hook, at..at, template);
    }

    /// Adds a hook whose woven text goes before and after `range`. `walk` visits the code in
    /// between, and is given the result of [`Self::hook`].
    pub fn wrap(
        &mut self,
        kind: HookKind,
        range: Range<usize>,
        [open, close]: [impl AsRef<str>; 2],
        walk: impl FnOnce(&mut Self, Option<usize>),
    ) {
        let hook = self.hook(kind, range.clone());
        self.edit(hook, range.start..range.start, open.as_ref());
        walk(self, hook);
        self.edit(hook, range.end..range.end, close.as_ref());
    }
}
