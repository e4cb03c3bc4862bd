//! A function that is being written: the parameters that it draws, and the statements that prepare
//! the arguments of its calls.

use std::collections::BTreeSet;

use crate::write::api::Input;

/// The names that a variable must not take, as keywords or as functions that written code calls.
const RESERVED: &str = "any as async await box break comparable const continue crate do draw dyn element else enum \
    extern final fn for gen if impl in lazily let loop macro match mod move mut override priv pub ref render return \
    select self static struct super trait try type unsafe use vec virtual where while yield";

/// The kind of function that a body belongs to.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Property,
    Rule,
    /// The closure of one arm of a strategy. It owns all that it draws, and cannot return early.
    Arm,
}

/// How to draw the values of a type.
#[derive(Clone)]
pub struct Drawn {
    /// The source text of the type.
    pub ty: String,
    /// The source text of the strategy, or `None` for the type's default strategy.
    pub strategy: Option<String>,
    /// A simple value for an `#[example]`, or `None` if none can be written.
    pub example: Option<String>,
}

/// A parameter whose value is drawn.
#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub drawn: Drawn,
    pub is_mutable: bool,
    /// The kind of input that the parameter holds, if the code under test parses it.
    pub input: Option<Input>,
    /// Values that the code under test is likely to accept.
    pub samples: Vec<Vec<u8>>,
}

#[derive(Clone)]
pub struct Body {
    /// The key of the item or part that this body is in. The keys of its own parts start with it.
    pub key: String,
    pub place: Place,
    pub params: Vec<Parameter>,
    pub setup: String,
    /// The number of calls that lie between the value being built and the call under test.
    pub depth: usize,
    names: BTreeSet<String>,
}

impl Drawn {
    /// The source text of the strategy, even if it is the default one.
    pub fn strategy(&self) -> String {
        self.strategy.clone().unwrap_or_else(|| format!("any::<{}>()", self.ty))
    }
}

impl Parameter {
    /// The parameter's pattern, as in `mut name`.
    pub fn pattern(&self) -> String {
        pattern(&self.name, self.is_mutable)
    }

    /// The samples as literals of the parameter's kind of input.
    pub fn literals(&self) -> Vec<String> {
        let literal = |sample: &Vec<u8>| match self.input? {
            Input::Text => Some(format!("{:?}", str::from_utf8(sample).ok()?)),
            Input::Bytes => Some(format!("b\"{}\"", sample.escape_ascii())),
        };
        self.samples.iter().filter_map(literal).collect()
    }

    /// The strategy that draws the samples too, or `None` for the type's default strategy.
    pub fn sampling_strategy(&self) -> Option<String> {
        let literals = self.literals().join(", ");
        match self.input {
            Some(Input::Text) if !literals.is_empty() => Some(format!("text_like(&[{literals}])")),
            Some(Input::Bytes) if !literals.is_empty() => {
                Some(format!("bytes_like(&[{literals}])"))
            }
            _ => self.drawn.strategy.clone(),
        }
    }
}

impl Body {
    pub fn new(key: &str, place: Place) -> Self {
        Self {
            key: key.to_owned(),
            place,
            params: Vec::new(),
            setup: String::new(),
            depth: 0,
            names: BTreeSet::new(),
        }
    }

    /// A name like `wanted` that no other variable of this body has.
    pub fn name(&mut self, wanted: &str) -> String {
        let wanted = heck::ToSnakeCase::to_snake_case(wanted.trim_start_matches("r#"));
        let base = match wanted {
            _ if !wanted.starts_with(char::is_alphabetic) => "value".to_owned(),
            _ if RESERVED.split_whitespace().any(|word| word == wanted) => {
                format!("{wanted}_value")
            }
            _ => wanted,
        };
        unused(base, |name| self.names.insert(name))
    }

    /// Adds a parameter, and returns its name.
    pub fn draw(&mut self, wanted: &str, drawn: Drawn, is_mutable: bool) -> String {
        let name = self.name(wanted);
        self.params.push(Parameter {
            name: name.clone(),
            drawn,
            is_mutable,
            input: None,
            samples: Vec::new(),
        });
        name
    }

    /// Adds a variable that holds `expression`, and returns its name.
    pub fn bind(&mut self, wanted: &str, expression: &str, is_mutable: bool) -> String {
        let name = self.name(wanted);
        self.setup += &format!("let {} = {expression};\n", pattern(&name, is_mutable));
        name
    }

    /// The parameters as a function declares them, each with the strategy that `strategy` gives it.
    pub fn signature(&self, strategy: impl Fn(&Parameter) -> Option<String>) -> String {
        let declare = |param: &Parameter| {
            let attribute = strategy(param).map(|strategy| format!("#[strategy({strategy})] "));
            format!("{}{}: {}", attribute.unwrap_or_default(), param.pattern(), param.drawn.ty)
        };
        Vec::from_iter(self.params.iter().map(declare)).join(", ")
    }
}

/// The pattern that binds the variable `name`.
pub fn pattern(name: &str, is_mutable: bool) -> String {
    if is_mutable { format!("mut {name}") } else { name.to_owned() }
}

/// The tuple of `parts`, which may be expressions or patterns.
pub fn tuple(parts: &[String]) -> String {
    match parts {
        [only] => format!("({only},)"),
        _ => format!("({})", parts.join(", ")),
    }
}

/// The first of `base`, `base_2`, `base_3` and so on for which `claim` returns true, which means that it was unused.
pub(super) fn unused(base: String, mut claim: impl FnMut(String) -> bool) -> String {
    let mut name = base.clone();
    for number in 2.. {
        if claim(name.clone()) {
            break;
        }
        name = format!("{base}_{number}");
    }
    name
}
