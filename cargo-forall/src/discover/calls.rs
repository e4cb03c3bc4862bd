//! The finder's visit of calls. It records each call for `--skip-call`, and makes the mutants of
//! `swap-method`.

use proc_macro2::extra::DelimSpan;
use syn::visit::Visit;
use syn::{Expr, ExprCall, ExprMethodCall};

use super::effects::has_call;
use super::finder::Finder;
use super::tokens::range;
use super::{Call, HookKind, template, tokens};
use crate::cli::mutator::Mutator;

/// How a method takes its receiver, which decides how woven code binds the receiver to a variable.
#[derive(Clone, Copy, PartialEq)]
enum Receiver {
    Value,
    Shared,
    Mutable,
}

/// The pairs of methods that `swap-method` exchanges. In the standard library, the two methods of a
/// pair have the same signature.
const SWAPPED_METHODS: [([&str; 2], Receiver); 29] = [
    (["min", "max"], Receiver::Value),
    (["min_by", "max_by"], Receiver::Value),
    (["min_by_key", "max_by_key"], Receiver::Value),
    (["any", "all"], Receiver::Mutable),
    (["first", "last"], Receiver::Shared),
    (["first_mut", "last_mut"], Receiver::Mutable),
    (["split_first", "split_last"], Receiver::Shared),
    (["front", "back"], Receiver::Shared),
    (["push_front", "push_back"], Receiver::Mutable),
    (["pop_front", "pop_back"], Receiver::Mutable),
    (["pop_first", "pop_last"], Receiver::Mutable),
    (["starts_with", "ends_with"], Receiver::Shared),
    (["strip_prefix", "strip_suffix"], Receiver::Shared),
    (["trim_start", "trim_end"], Receiver::Shared),
    (["trim_start_matches", "trim_end_matches"], Receiver::Shared),
    (["split_once", "rsplit_once"], Receiver::Shared),
    (["to_ascii_lowercase", "to_ascii_uppercase"], Receiver::Shared),
    (["floor", "ceil"], Receiver::Shared),
    (["checked_add", "checked_sub"], Receiver::Shared),
    (["checked_mul", "checked_div"], Receiver::Shared),
    (["saturating_add", "saturating_sub"], Receiver::Shared),
    (["saturating_mul", "saturating_div"], Receiver::Shared),
    (["wrapping_add", "wrapping_sub"], Receiver::Shared),
    (["wrapping_mul", "wrapping_div"], Receiver::Shared),
    (["overflowing_add", "overflowing_sub"], Receiver::Shared),
    (["leading_zeros", "trailing_zeros"], Receiver::Shared),
    (["rotate_left", "rotate_right"], Receiver::Mutable),
    (["to_be_bytes", "to_le_bytes"], Receiver::Shared),
    (["find", "rfind"], Receiver::Mutable),
];

impl Finder<'_> {
    /// Records a call of `name`, whose arguments are in `brackets`.
    pub(super) fn note_call(&mut self, name: String, brackets: &DelimSpan) {
        self.found.calls.push(Call { name, arguments: brackets.join().byte_range() });
    }

    pub(super) fn call(&mut self, call: &ExprCall) {
        if let Expr::Path(callee) = &*call.func {
            self.note_call(tokens::written(&callee.path), &call.paren_token.span);
        }
        self.visit_expr_call(call);
    }

    pub(super) fn method_call(&mut self, call: &ExprMethodCall) {
        let old = call.method.to_string();
        self.note_call(old.clone(), &call.paren_token.span);
        if old == "as_ptr" {
            return self.pointee(&call.receiver);
        }
        match SWAPPED_METHODS.iter().find(|(pair, _)| pair.contains(&&*old)) {
            Some(&([one, other], receiver)) => {
                self.deeper(|this| this.swap(call, if one == old { other } else { one }, receiver));
            }
            None => self.visit_expr_method_call(call),
        }
    }

    /// Adds the mutant that calls the method `new` instead, and visits the receiver and the
    /// arguments. The mutant's copy of those needs no hooks, since only one mutant is on at a time.
    fn swap(&mut self, call: &ExprMethodCall, new: &str, receiver: Receiver) {
        let old = &call.method;
        let name = range(&call.method);
        let code = self.extent(call, &name);
        let change = format!("replace `{old}` with `{new}`");
        let kind = HookKind::Mutant(self.mutant(
            Mutator::SwapMethod,
            name.clone(),
            new.to_owned(),
            change,
        ));
        let argument = call
            .args
            .first()
            .filter(|argument| has_call(argument) && !matches!(argument, Expr::Closure(_)));
        if !(has_call(&call.receiver) || receiver == Receiver::Value && argument.is_some()) {
            let form = template::either("blind", &self.text.spliced(&code, &name, new));
            return self.wrap(kind, code, form, |this, _| this.visit_expr_method_call(call));
        }

        // A temporary, such as a lock's guard, would be dropped at the end of a woven branch, which
        // is too early. So the receiver, and a single argument, are evaluated before the branch.
        let [borrow, bound] = match receiver {
            Receiver::Value => ["", "__r"],
            Receiver::Shared => ["&", "(*__r)"],
            Receiver::Mutable => ["&mut ", "(*__r)"],
        };
        let dot = range(&call.dot_token);
        let parentheses = call.paren_token.span.join().byte_range();
        let hook = self.hook(kind, code.clone());
        self.edit(hook, code.start..code.start, &format!("(match ({borrow}("));
        self.visit_expr(&call.receiver);
        if argument.is_some() && call.args.len() == 1 && call.turbofish.is_none() {
            self.edit(hook, dot, "),");
            self.edit(hook, name, "");
            self.visit_expr(&call.args[0]);
            let [open, close] = template::either("blind", &format!("{bound}.{new}(__a)"));
            if let Some(comma) = call.args.pairs().find_map(|pair| Some(range(*pair.punct()?))) {
                self.edit(hook, comma, "");
            }
            let choice = format!(") {{ (__r, __a) => {open}{bound}.{old}(__a){close} }})");
            self.edit(hook, parentheses.end..parentheses.end, &choice);
        } else {
            let rest = &self.text[name.end..parentheses.end];
            let [open, close] = template::either("blind", &format!("{bound}.{new}{rest}"));
            self.edit(hook, dot.start..dot.start, &format!(")) {{ __r => {open}{bound}"));
            for argument in &call.args {
                self.visit_expr(argument);
            }
            self.edit(hook, code.end..code.end, &format!("{close} }})"));
        }
    }
}
