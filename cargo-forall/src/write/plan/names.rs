//! Names the written items and variables. A test's name follows from the public path of its subject
//! alone, so that a later run finds the same one, and the test keeps its saved cases.

use heck::ToSnakeCase;

use super::Planner;
use super::body::{Body, Place, unused};
use super::generics::usual_instance;
use crate::write::api::Ty;

/// The name of the test that claims `claim` of `subject`.
pub fn of_test(subject: &str, claim: &str) -> String {
    format!("{}_{claim}", subject.replace("r#", "").to_snake_case())
}

impl Planner<'_> {
    /// The name from [`of_test`], with a number added if another test has it already.
    pub(super) fn test_name(&mut self, subject: &str, claim: &str) -> String {
        unused(of_test(subject, claim), |name| self.test_names.insert(name))
    }

    /// The name of the test that claims `claim` of the function with this `label`. Two labels may give one
    /// name, as `version::parse` and `Version::parse` do. The function that the file has that test for keeps it.
    pub(super) fn function_test_name(&mut self, label: &str, claim: &str) -> String {
        let base = of_test(label, claim);
        let is_of_another = |name: &str| {
            let subjects = self.defined.subjects(name);
            !subjects.contains(&label) && subjects.iter().any(|other| of_test(other, claim) == base)
        };
        unused(base.clone(), |name| !is_of_another(&name) && self.test_names.insert(name))
    }

    /// The part of an item's name that stands for the crate's type `ty`.
    pub(super) fn type_name(&self, ty: &Ty) -> String {
        if ty.local().is_some_and(|index| usual_instance(self.api, index) == *ty) {
            return self.title(ty).to_snake_case();
        }
        let spelled =
            self.api.spell(ty).unwrap_or_default().replace(&format!("{}::", self.api.name), "");
        // A stand-in is spelled as the standard type that another instance may have too.
        let has_stand_in = ty.parts().iter().any(|part| matches!(part, Ty::StandIn(_)));
        spelled.to_snake_case() + if has_stand_in { "_instance" } else { "" }
    }

    /// The name of `ty` in a comment. It is empty if the type has none.
    pub(super) fn title(&self, ty: &Ty) -> String {
        match self.api.definition_of(ty) {
            Some(definition) => definition.path.clone().unwrap_or_default(),
            None => self.api.spell(ty).unwrap_or_default(),
        }
    }

    /// A name for a variable of type `ty`.
    pub(super) fn noun(&self, ty: &Ty) -> String {
        let path = self.api.definition_of(ty).and_then(|definition| definition.path.as_deref());
        Body::new("", Place::Arm)
            .name(path.and_then(|path| path.rsplit("::").next()).unwrap_or("value"))
    }
}
