//! Calls, and the methods that have kin.

use syn::visit::Visit;
use syn::{Expr, ExprCall, ExprMethodCall};

use super::finder::Finder;
use super::tokens::range;
use super::{Role, returns, template};
use crate::mutator::Mutator;

/// In the standard library, each pair takes and gives the same types.
const KIN: [[&str; 2]; 29] = [
    ["min", "max"],
    ["min_by", "max_by"],
    ["min_by_key", "max_by_key"],
    ["any", "all"],
    ["first", "last"],
    ["first_mut", "last_mut"],
    ["split_first", "split_last"],
    ["front", "back"],
    ["push_front", "push_back"],
    ["pop_front", "pop_back"],
    ["pop_first", "pop_last"],
    ["starts_with", "ends_with"],
    ["strip_prefix", "strip_suffix"],
    ["trim_start", "trim_end"],
    ["trim_start_matches", "trim_end_matches"],
    ["split_once", "rsplit_once"],
    ["to_ascii_lowercase", "to_ascii_uppercase"],
    ["floor", "ceil"],
    ["checked_add", "checked_sub"],
    ["checked_mul", "checked_div"],
    ["saturating_add", "saturating_sub"],
    ["saturating_mul", "saturating_div"],
    ["wrapping_add", "wrapping_sub"],
    ["wrapping_mul", "wrapping_div"],
    ["overflowing_add", "overflowing_sub"],
    ["leading_zeros", "trailing_zeros"],
    ["rotate_left", "rotate_right"],
    ["to_be_bytes", "to_le_bytes"],
    ["find", "rfind"],
];

/// No test is meant to notice what these are given.
const HINTS: [&str; 3] = ["with_capacity", "reserve", "reserve_exact"];

impl Finder<'_> {
    pub(super) fn call(&mut self, call: &ExprCall) {
        if !matches!(&*call.func, Expr::Path(it) if HINTS.contains(&&*returns::name(&it.path))) {
            self.visit_expr_call(call);
        }
    }

    pub(super) fn method_call(&mut self, call: &ExprMethodCall) {
        let old = call.method.to_string();
        if HINTS.contains(&&*old) {
            return self.visit_expr(&call.receiver);
        }
        let kin = KIN.iter().find(|pair| pair.contains(&&*old));
        let Some(new) = kin.map(|&[one, other]| if one == old { other } else { one }) else {
            return self.visit_expr_method_call(call);
        };
        self.deeper(|this| {
            let name = range(&call.method);
            let code = this.extent(call, &name);
            let change = format!("replace `{old}` with `{new}`");
            let mutant = this.mutant(Mutator::SwapMethod, name.clone(), new.to_owned(), change);
            // Only one mutant is on at a time, so the copy needs no hooks of its own.
            let copy = this.text.spliced(&code, &name, new);
            this.wrap(Role::Mutant(mutant), code, template::either("blind", &copy), |this, _| {
                this.visit_expr_method_call(call);
            });
        });
    }
}
