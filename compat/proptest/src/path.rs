//! The parameters of an arbitrary `PathBuf`.

use crate::collection::SizeRange;
use crate::string::StringParam;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PathParams {
    components: SizeRange,
    component_regex: StringParam,
}

impl PathParams {
    pub fn components(&self) -> SizeRange {
        self.components.clone()
    }

    pub fn with_components(self, components: impl Into<SizeRange>) -> Self {
        Self { components: components.into(), ..self }
    }

    pub fn component_regex(&self) -> StringParam {
        self.component_regex
    }

    pub fn with_component_regex(self, component_regex: impl Into<StringParam>) -> Self {
        Self { component_regex: component_regex.into(), ..self }
    }
}

impl Default for PathParams {
    fn default() -> Self {
        Self { components: (0..8).into(), component_regex: StringParam::default() }
    }
}
