//! Functions: what is done to a body as a whole.

use std::ops::Range;
use std::{mem, ptr};

use syn::{Attribute, Block, Signature};

use super::attributes::forced_inlines;
use super::finder::Finder;
use super::surroundings::Stage;
use super::tokens::{Outline, mentions, range};
use super::{HookKind, returns, template};
use crate::cli::mutator::Mutator;

impl Finder<'_> {
    pub(super) fn function(
        &mut self,
        attributes: &[Attribute],
        signature: &Signature,
        body: &Block,
    ) {
        let Some(inside) = self.inside(body) else { return };
        let extent = signature.fn_token.span.byte_range().start..inside.end + 1;
        let owner = self.context.name.clone();
        self.begin_item(&signature.ident, extent, Stage::Running);
        if let Some(keyword) = signature.constness.as_ref().map(range) {
            let name = self.text[range(&signature.ident)].trim_start_matches("r#").to_owned();
            let demotion = self.hook(HookKind::Demotion { owner, name }, keyword.clone());
            self.edit(demotion, keyword, "");
            self.context.needs = demotion;
        }
        let start = inside.start..inside.start;
        let end = inside.end..inside.end;
        let mark = self.begin_scope(inside.clone());
        self.edit(mark, start.clone(), template::MARK);
        self.insert(HookKind::Entry, inside.start, " @entry(#); ");
        if self.can_have_twin(signature, body) {
            self.context.twin = self.hook(HookKind::Twin, inside.clone());
        }
        let twin = self.context.twin;
        self.edit(twin, start, " @twice!({ ");
        // Each link of a chain of such calls would double the code.
        for forced in attributes.iter().flat_map(|it| forced_inlines(&it.meta)) {
            self.edit(twin.filter(|_| !self.text[forced.clone()].contains('\n')), forced, "inline");
        }

        self.replace_body(signature, body, inside);
        if returns::is_signed(&signature.output) {
            self.context.returns_signed = true;
            self.returned.extend(returns::tail(body).map(ptr::from_ref));
        }
        let outer = mem::take(&mut self.unset);
        self.block(body);
        self.unset = outer;
        let hooks = self.found.hooks.len() - twin.unwrap_or(0);
        self.edit(twin, end, &format!(" }}, #, (# + {hooks}))"));
    }

    /// Two closures have two types, some items cannot be there twice, and an attribute macro would not
    /// look inside ours.
    fn can_have_twin(&self, signature: &Signature, body: &Block) -> bool {
        !(body.stmts.is_empty()
            || self.context.is_rewritten
            || mentions(&signature.output, &["impl"])
            || mentions(body, &["fn", "impl", "macro_rules", "mod", "static"]))
    }

    fn replace_body(&mut self, signature: &Signature, body: &Block, inside: Range<usize>) {
        let code = match body.stmts.last() {
            None => return,
            Some(_) if self.context.definition.is_some() => {
                let text = &self.text[inside.clone()];
                inside.end - text.trim_start().len()..inside.start + text.trim_end().len()
            }
            Some(last) => inside.start..range(last).end,
        };
        for value in returns::values(signature, body) {
            let template =
                format!("if ~ && @blind(#) {{ return «{}»; }} ", template::quoted(&value));
            let change = format!("replace the body with `{value}`");
            let mutant = self.mutant(Mutator::ReplaceReturn, code.clone(), value, change);
            self.insert(HookKind::Mutant(mutant), inside.start, &template);
        }
    }

    /// From where a statement can be put first, to the closing brace. A macro's `$block` has no such place.
    pub(super) fn inside(&self, block: &Block) -> Option<Range<usize>> {
        let braces = block.brace_token.span.join().byte_range();
        let start = match (self.context.definition, block.stmts.first()) {
            (Some(_), _) => braces.start + 1,
            (None, first) => first.map_or(braces.end - 1, |it| Outline::of(it).start),
        };
        self.text[braces.clone()].starts_with('{').then_some(start..braces.end - 1)
    }
}
