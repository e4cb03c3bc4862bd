//! What the finder knows about a file before it reads it, from the `mod` or the `include!` that
//! refers to the file.

use super::Skip;

/// The context that a file inherits from the place that refers to it.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileContext {
    /// The reason for which all mutants of the file are skipped, if they are.
    pub skip: Option<Skip>,
    pub form: FileKind,
}

/// What a file's text consists of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FileKind {
    #[default]
    Items,
    /// One expression, as in a file that is `include!`d inside a function or a constant.
    Expression(Evaluation),
}

/// When code is evaluated, which decides whether it can call the switch. Each variant is more
/// restricted than the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evaluation {
    /// The code runs when the program does, so its mutants can be woven.
    #[default]
    RunTime,
    /// The compiler evaluates the code, so its mutants are rebuilt. Closures inside it still run at
    /// run time.
    CompileTime,
    /// The code's exact text may matter, as in the arguments of an unknown macro. Nothing is woven
    /// anywhere inside it.
    Opaque,
}
