//! The state of the walk over a file, and how a hook is recorded.

use std::collections::HashSet;
use std::ops::Range;

use syn::Expr;

use super::marks::Marks;
use super::modules::Name;
use super::surroundings::{Form, Stage, Surroundings};
use super::template::MARK;
use super::tokens::Outline;
use super::{Edit, Found, Hook, HookKind, Mutation, Skip, Way, attributes};
use crate::cli::mutator::Mutator;
use crate::util::text::Text;

/// With more mutants than this, a list of values is a table. `SAMPLE` of them are tried.
const LARGEST_LIST: usize = 16;
const SAMPLE: usize = 4;

/// What holds for the code that is being walked.
#[derive(Clone, Default)]
pub struct Context {
    /// Such as `Stack::push`, or `Stack` between its methods.
    pub name: String,
    pub function: Range<usize>,
    pub scope: usize,
    pub needs: Option<usize>,
    pub twin: Option<usize>,
    pub skip: Option<Skip>,
    pub stage: Stage,
    pub definition: Option<Definition>,
    /// An attribute macro may read it.
    pub is_rewritten: bool,
    pub is_assertion: bool,
    pub is_in_move: bool,
    /// What `return` gives is a signed number.
    pub returns_signed: bool,
    /// The innermost loop can end without a `break`.
    pub is_in_bounded_loop: bool,
    /// How many operators are around it.
    pub depth: usize,
    pub modules: Vec<Name>,
}

/// A kind of `macro_rules!`.
#[derive(Clone, Copy, PartialEq)]
pub enum Definition {
    Private,
    /// It is part of the product even if no code here uses it.
    Exported,
}

pub struct Finder<'a> {
    pub text: &'a Text,
    pub context: Context,
    pub found: Found,
    /// The expressions ahead whose value is returned, by address.
    pub returned: HashSet<*const Expr>,
    /// The variables that a `let` has left without a value.
    pub unset: HashSet<String>,
    /// The insides of each `$(..)` of the macro that is being walked.
    pub repetitions: Vec<Range<usize>>,
    made: HashSet<(Range<usize>, String)>,
    marks: Marks,
    scopes: usize,
}

impl<'a> Finder<'a> {
    pub fn new(text: &'a Text, marks: Marks, Surroundings { skip, form }: Surroundings) -> Self {
        let stage = if let Form::Expression(stage) = form { stage } else { Stage::Running };
        Self {
            text,
            context: Context { skip, stage, function: 0..text.len(), ..Context::default() },
            found: Found::default(),
            returned: HashSet::new(),
            unset: HashSet::new(),
            repetitions: Vec::new(),
            made: HashSet::new(),
            marks,
            scopes: 0,
        }
    }

    pub fn finish(mut self) -> Found {
        let Found { hooks, edits, .. } = &mut self.found;
        let is_told = |hook: &&Hook| matches!(hook.kind, HookKind::Line | HookKind::Mutant(_));
        let scopes: HashSet<_> = hooks.iter().filter(is_told).map(|hook| hook.scope).collect();
        edits.retain(|edit| match &hooks[edit.hook] {
            Hook { kind: HookKind::Mark, scope, .. } => scopes.contains(scope),
            hook => hook.mutation().is_none_or(|it| it.way == Way::Switch),
        });
        // Edits at one point stay in the order of the walk, which is how they nest.
        edits.sort_by_key(|edit| edit.replaces.start);
        self.found
    }

    /// What `walk` changes of the context lasts only as long as it does.
    pub fn nested(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.context.clone();
        walk(self);
        self.context = outer;
    }

    /// Walks code that is at least as far from running as `stage`.
    pub fn at_stage(&mut self, stage: Stage, walk: impl FnOnce(&mut Self)) {
        self.nested(|this| {
            this.context.stage = this.context.stage.max(stage);
            walk(this);
        });
    }

    /// Walks something that may have attributes or a mark, unless it is test code.
    pub fn enter(&mut self, outline: &Outline, walk: impl FnOnce(&mut Self)) {
        if outline.has(attributes::is_test) {
            return;
        }
        let header = self.text.line_of(outline.start)..=self.text.line_of(outline.code.start);
        self.nested(|this| {
            if outline.has(attributes::is_skip) || this.marks.point_at(header) {
                this.context.skip.get_or_insert(Skip::Marked);
            }
            this.context.is_rewritten |= outline.has(attributes::may_be_macro);
            walk(this);
        });
    }

    /// Begins a scope, and gives the hook for its mark.
    pub fn begin_scope(&mut self, range: Range<usize>) -> Option<usize> {
        let Context { stage, definition, .. } = self.context;
        if stage == Stage::Opaque || definition == Some(Definition::Exported) {
            return None;
        }
        self.scopes += 1;
        self.context.scope = self.scopes;
        self.hook(HookKind::Mark, range)
    }

    /// Walks an expression that is a scope.
    pub fn scoped(&mut self, range: Range<usize>, walk: impl FnOnce(&mut Self)) {
        let mark = self.begin_scope(range.clone());
        self.marked(mark, range, walk);
    }

    /// Walks the expression that holds the `mark` of its scope.
    pub fn marked(
        &mut self,
        mark: Option<usize>,
        range: Range<usize>,
        walk: impl FnOnce(&mut Self),
    ) {
        self.edit(mark, range.start..range.start, &format!(" {{ {MARK} "));
        walk(self);
        self.edit(mark, range.end..range.end, " }");
    }

    /// `change` says what it does in words.
    pub fn mutant(
        &self,
        mutator: Mutator,
        range: Range<usize>,
        replacement: String,
        change: String,
    ) -> Mutation {
        let Context { name, skip, stage, .. } = &self.context;
        let line = self.text.line_of(range.start);
        let skip = skip.or(self.marks.point_at(line..=line).then_some(Skip::Marked));
        let usual = if *stage == Stage::Running { Way::Switch } else { Way::Rebuild };
        let way = skip.map_or(usual, Way::Skip);
        let description = if name.is_empty() { change } else { format!("{change} in `{name}`") };
        Mutation {
            mutator,
            range,
            replacement,
            description,
            function: name.clone(),
            way,
            ends_block: false,
            may_free_a_capture: false,
        }
    }

    /// Adds a hook, and gives its number if it is to be woven.
    pub fn hook(&mut self, mut kind: HookKind, range: Range<usize>) -> Option<usize> {
        let Context { function, scope, needs, twin, stage, .. } = self.context.clone();
        let fits = self.is_whole(&range);
        let is_woven = match &mut kind {
            HookKind::Mutant(mutation) if self.admits(mutation) => {
                if mutation.way == Way::Switch && !fits {
                    mutation.way = Way::Rebuild;
                }
                mutation.way == Way::Switch
            }
            HookKind::Mutant(_) => return None,
            HookKind::Mark if fits => true,
            _ if fits && stage == Stage::Running => true,
            _ => return None,
        };
        let needs = needs.filter(|_| !matches!(kind, HookKind::Mark));
        self.found.hooks.push(Hook { kind, range, function, scope, needs, twin });
        is_woven.then_some(self.found.hooks.len() - 1)
    }

    /// Most changes to an assertion only make it fail at once.
    fn admits(&mut self, Mutation { mutator, range, replacement, .. }: &Mutation) -> bool {
        let is_subtle = matches!(mutator, Mutator::Boundary | Mutator::Logical | Mutator::OffByOne);
        (is_subtle || !self.context.is_assertion)
            && self.is_whole(range)
            && self.made.insert((range.clone(), replacement.clone()))
    }

    /// Whether both ends are in the same repetitions of a macro.
    fn is_whole(&self, range: &Range<usize>) -> bool {
        let is_inside = |it: &Range<usize>, at| it.start <= at && at <= it.end;
        self.repetitions.iter().all(|it| is_inside(it, range.start) == is_inside(it, range.end))
    }

    pub fn edit(&mut self, hook: Option<usize>, replaces: Range<usize>, template: &str) {
        let edit = hook.map(|hook| Edit { hook, replaces, template: template.to_owned() });
        self.found.edits.extend(edit);
    }

    /// Adds a hook that stands at one point.
    pub fn insert(&mut self, kind: HookKind, at: usize, template: &str) {
        let hook = self.hook(kind, at..at);
        self.edit(hook, at..at, template);
    }

    /// Adds a hook around `range`, whose inside `walk` visits.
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

    /// Walks what may be a table, and skips all but a sample of the mutants of its literals.
    pub fn table(&mut self, walk: impl FnOnce(&mut Self)) {
        let first = self.found.hooks.len();
        walk(self);
        let entries =
            self.found.hooks[first..].iter_mut().filter_map(|hook| match &mut hook.kind {
                HookKind::Mutant(it) if !matches!(it.way, Way::Skip(_)) => matches!(
                    it.mutator,
                    Mutator::OffByOne | Mutator::FlipBool | Mutator::RemoveMinus
                )
                .then_some(it),
                _ => None,
            });
        sample(entries.collect());
    }
}

/// Skips all but a few, evenly spread, if they are many.
pub fn sample(mutations: Vec<&mut Mutation>) {
    let count = mutations.len();
    for (nth, mutation) in mutations.into_iter().enumerate() {
        let is_taken = (0..SAMPLE).any(|it| nth == it * (count - 1) / (SAMPLE - 1));
        if count > LARGEST_LIST && !is_taken && !matches!(mutation.way, Way::Skip(_)) {
            mutation.way = Way::Skip(Skip::Table);
        }
    }
}
