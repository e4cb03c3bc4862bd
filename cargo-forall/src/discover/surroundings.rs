//! What is known of some code before it is read.

use super::Skip;

/// What the place that names a file says of all its code.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings {
    pub skip: Option<Skip>,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Form {
    #[default]
    Items,
    Expression(Stage),
}

/// Whether code can call the switch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    #[default]
    Running,
    /// The compiler evaluates it, but for the closures in it.
    Constant,
    /// We do not know what is done with it, so its text stays as it is.
    Opaque,
}
