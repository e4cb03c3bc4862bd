//! The state of the walk over a file, and how a hook is recorded.

use std::collections::HashSet;
use std::ops::Range;

use syn::Expr;

use super::marks::Marks;
use super::modules::Name;
use super::tokens::Outline;
use super::{Edit, Found, Hook, Mutation, Role, Skip, attributes};
use crate::mutator::Mutator;
use crate::text::Text;

/// What holds for the code that is being walked.
#[derive(Clone, Default)]
pub struct Context {
    /// Such as `Stack::push`, or `Stack` between its methods.
    pub name: String,
    pub function: Range<usize>,
    pub scope: usize,
    pub skip: Option<Skip>,
    pub is_constant: bool,
    /// What `return` gives is a signed number.
    pub returns_signed: bool,
    /// How many operators are around it.
    pub depth: usize,
    pub modules: Vec<Name>,
}

pub struct Finder<'a> {
    pub text: &'a Text,
    pub context: Context,
    pub found: Found,
    /// The expressions ahead whose value is returned, by address.
    pub returned: HashSet<*const Expr>,
    marks: Marks,
    scopes: usize,
}

impl<'a> Finder<'a> {
    pub fn new(text: &'a Text, marks: Marks, skip: Option<Skip>) -> Self {
        let context = Context { skip, ..Context::default() };
        Self { text, context, found: Found::default(), returned: HashSet::new(), marks, scopes: 0 }
    }

    pub fn finish(mut self) -> Found {
        // Edits at one point stay in the order of the walk, which is how they nest.
        self.found.edits.sort_by_key(|edit| edit.replaces.start);
        self.found
    }

    /// What `walk` changes of the context lasts only as long as it does.
    pub fn nested(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.context.clone();
        walk(self);
        self.context = outer;
    }

    /// Walks something that may have attributes or a mark, unless it is test code.
    pub fn enter(&mut self, outline: &Outline, walk: impl FnOnce(&mut Self)) {
        let has = |test| outline.attributes.iter().any(test);
        if has(attributes::is_test as fn(&_) -> _) {
            return;
        }
        let header = self.text.line_of(outline.start)..=self.text.line_of(outline.code.start);
        self.nested(|this| {
            if has(attributes::is_skip) || this.marks.point_at(header) {
                this.context.skip.get_or_insert(Skip::Marked);
            }
            if has(attributes::is_conditional) {
                this.begin_scope();
            }
            walk(this);
        });
    }

    pub fn begin_scope(&mut self) {
        self.scopes += 1;
        self.context.scope = self.scopes;
    }

    /// `change` says what it does in words.
    pub fn mutant(
        &self,
        mutator: Mutator,
        range: Range<usize>,
        replacement: String,
        change: String,
    ) -> Mutation {
        let Context { name, skip, is_constant, .. } = &self.context;
        let line = self.text.line_of(range.start);
        let skip = skip
            .or(self.marks.point_at(line..=line).then_some(Skip::Marked))
            .or(is_constant.then_some(Skip::Constant));
        let description = if name.is_empty() { change } else { format!("{change} in `{name}`") };
        Mutation { mutator, range, replacement, description, skip, ends_block: false }
    }

    /// Adds a hook, and gives its number if it is to be woven.
    pub fn hook(&mut self, role: Role, range: Range<usize>) -> Option<usize> {
        let Context { function, scope, skip, is_constant, .. } = &self.context;
        let is_woven = match &role {
            Role::Mutant(mutation) => mutation.skip.is_none(),
            _ if *is_constant || *skip == Some(Skip::ProcMacro) => return None,
            _ => true,
        };
        self.found.hooks.push(Hook { role, range, function: function.clone(), scope: *scope });
        is_woven.then_some(self.found.hooks.len() - 1)
    }

    pub fn edit(&mut self, hook: Option<usize>, replaces: Range<usize>, template: &str) {
        let edit = hook.map(|hook| Edit { hook, replaces, template: template.to_owned() });
        self.found.edits.extend(edit);
    }

    /// Adds a hook that stands at one point.
    pub fn insert(&mut self, role: Role, at: usize, template: &str) {
        let hook = self.hook(role, at..at);
        self.edit(hook, at..at, template);
    }

    /// Adds a hook around `range`, whose inside `walk` visits.
    pub fn wrap(
        &mut self,
        role: Role,
        range: Range<usize>,
        [open, close]: [&str; 2],
        walk: impl FnOnce(&mut Self, Option<usize>),
    ) {
        let hook = self.hook(role, range.clone());
        self.edit(hook, range.start..range.start, open);
        walk(self, hook);
        self.edit(hook, range.end..range.end, close);
    }
}
