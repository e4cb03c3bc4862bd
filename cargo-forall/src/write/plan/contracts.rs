//! Writes the properties for the contracts of standard traits. A derived impl keeps its contract, so
//! a type is checked only where an impl is written by hand.

use super::body::{Body, Place};
use super::draws::Hint;
use super::results::is_getter;
use super::{Planner, TestKind};
use crate::write::api::{Access, Ty};
use crate::write::code::CHECK_START;

/// A law of the library about traits.
struct Law {
    function: &'static str,
    /// The end of the test's name.
    suffix: &'static str,
    /// The traits whose impls the law relates.
    traits: &'static [&'static str],
    /// What a failure means, with `{}` in place of the type's name.
    meaning: &'static str,
}

const LAWS: [Law; 3] = [
    Law {
        function: "consistent_eq",
        suffix: "eq_is_an_equivalence",
        traits: &["Eq", "PartialEq"],
        meaning: "A failure means that `==` on `{}` is not reflexive, symmetric and transitive.",
    },
    Law {
        function: "consistent_ord",
        suffix: "ord_is_a_total_order",
        traits: &["Ord", "PartialOrd", "PartialEq"],
        meaning: "A failure means that `{}` is not totally ordered, or that `cmp`, `<` and `==` disagree.",
    },
    Law {
        function: "consistent_hash",
        suffix: "hash_agrees_with_eq",
        traits: &["Hash", "Eq", "PartialEq"],
        meaning: "A failure means that equal values of `{}` hash differently, so a `HashMap` loses them.",
    },
];

impl Planner<'_> {
    pub(super) fn plan_contracts(&mut self) {
        for ty in self.subject_types() {
            if self.api.implements(&ty, "Debug") {
                for law in &LAWS {
                    self.plan_law(&ty, law);
                }
                self.plan_clone(&ty);
            }
            self.plan_iterator(&ty);
        }
    }

    /// Whether `ty` has all of `traits`, and at least one impl among them is written by hand.
    fn is_written_by_hand(&self, ty: &Ty, traits: &[&str]) -> bool {
        let is_by_hand = |name: &&str| {
            *name != "Eq"
                && self.api.find_impl(ty, name).is_some_and(|(found, _)| !found.is_derived)
        };
        traits.iter().all(|name| self.api.implements(ty, name)) && traits.iter().any(is_by_hand)
    }

    fn plan_law(&mut self, ty: &Ty, law: &Law) -> Option<()> {
        if !self.is_written_by_hand(ty, law.traits) {
            return None;
        }
        let name = self.test_name(&self.type_name(ty), law.suffix);
        let mut body = Body::new(&name, Place::Property);
        let values = match self.strategy(ty) {
            Some(strategy) => strategy,
            None => {
                let borrowed = Ty::reference(Access::Shared, ty.clone());
                let values = ["a", "b", "c"]
                    .map(|name| self.argument(&mut body, &borrowed, &Hint::named(name)));
                format!("select([{}])", values.into_iter().collect::<Option<Vec<_>>>()?.join(", "))
            }
        };
        let statement = format!("{CHECK_START}proptest_core::laws::{}({values});\n", law.function);
        self.add_property(
            TestKind::Contract,
            &law.meaning.replace("{}", &self.title(ty)),
            &body,
            &statement,
        );
        Some(())
    }

    fn plan_clone(&mut self, ty: &Ty) -> Option<()> {
        let by_hand = self.is_written_by_hand(ty, &["Clone"]);
        if !by_hand || !self.api.implements(ty, "PartialEq") || self.api.implements(ty, "Copy") {
            return None;
        }
        let name = self.test_name(&self.type_name(ty), "clone_is_equal");
        let mut body = Body::new(&name, Place::Property);
        let original = self.variable(&mut body, ty, &Hint::named("original"), false)?;
        let other = self.variable(&mut body, ty, &Hint::named("other"), true)?;
        let statements = format!(
            "{CHECK_START}assert_same(&{original}.clone(), &{original});\n{other}.clone_from(&{original});\nassert_same(&{other}, &{original});\n"
        );
        let comment = format!(
            "A failure means that a clone of `{}` differs from the original.",
            self.title(ty)
        );
        self.add_property(TestKind::Contract, &comment, &body, &statements);
        Some(())
    }

    fn plan_iterator(&mut self, ty: &Ty) -> Option<()> {
        let item = self.api.item_of(ty)?;
        let title = self.title(ty);
        // An iterator of results need not work once it has given an error.
        if item.is("Result") {
            return None;
        }
        let mut checks = vec![("size_hint_is_true", "check_size_hints", "`size_hint` misstates")];
        if self.api.implements(ty, "ExactSizeIterator") {
            checks.push(("len_is_exact", "check_len", "`len` miscounts"));
        }
        for (suffix, check, fault) in checks {
            let mut body = Body::new(&self.test_name(&self.type_name(ty), suffix), Place::Property);
            let iterator = self.produce(&mut body, ty, None, &Hint::named("iterator"))?;
            let comment =
                format!("A failure means that {fault} the items that are left in `{title}`.");
            self.add_property(
                TestKind::Contract,
                &comment,
                &body,
                &format!("{CHECK_START}{check}({iterator});\n"),
            );
        }
        let is_comparable =
            self.api.implements(&item, "PartialEq") && self.api.implements(&item, "Debug");
        let (iterator_impl, _) = self.api.find_impl(ty, "Iterator")?;
        // Two ways to compute a float may round differently.
        if !is_comparable || iterator_impl.may_round {
            return None;
        }
        let mut comparisons = Vec::new();
        if self.api.implements(ty, "DoubleEndedIterator") {
            let methods = "`next_back`, `next` and `size_hint`";
            comparisons.push(("is_the_same_from_both_ends", "check_both_ends", methods));
        }
        if iterator_impl.can_take_many {
            let methods = "`nth`, `count`, `last`, `fold` and `next`";
            comparisons.push(("is_the_same_many_at_once", "check_many_at_once", methods));
        }
        for (suffix, check, methods) in comparisons {
            let mut body = Body::new(&self.test_name(&self.type_name(ty), suffix), Place::Property);
            let iterator = self.repeatable_iterator(&mut body, ty)?;
            let comment =
                format!("A failure means that {methods} disagree on the items of `{title}`.");
            let statement = format!("{CHECK_START}{check}(|| {iterator});\n");
            self.add_property(TestKind::Contract, &comment, &body, &statement);
        }
        Some(())
    }

    /// An expression that gives a new iterator of type `ty` over the same values each time that it
    /// runs, or `None` if there is none.
    fn repeatable_iterator(&mut self, body: &mut Body, ty: &Ty) -> Option<String> {
        if self.api.implements(ty, "Clone") {
            let iterator = self.produce(body, ty, None, &Hint::named("iterator"))?;
            return Some(format!("{iterator}.clone()"));
        }
        let producers = self.producers(ty);
        let getter = &producers
            .iter()
            .find(|producer| {
                is_getter(&producer.call) && producer.call.output == *ty && !producer.may_panic
            })?
            .call;
        let hint = self.hint(getter, 0);
        let collection = self.argument(body, getter.receiver()?, &hint)?;
        self.marked(getter, &[collection])
    }
}
