//! The items that the planner has written, as the other parts of `write` see them.

use std::collections::{BTreeMap, BTreeSet};

use crate::write::code;

/// All items that a file should have, whether or not an earlier run has written them.
pub struct Draft {
    /// The items in the order of the file.
    pub items: Vec<Item>,
    /// For each function that could not be called, by index, the value that could not be built for it.
    pub unsupplied: BTreeMap<usize, String>,
}

/// A test or a helper. It is kept or refused as a whole, apart from its marked parts.
pub struct Item {
    pub name: String,
    pub kind: Kind,
    /// The item's code. A state machine has its struct and its impl before its test.
    pub declarations: Vec<Declaration>,
    /// The indices of the methods that an inspector or a state machine calls in place of a property
    /// of their own, or of the constructors that a strategy calls.
    pub members: Vec<usize>,
}

/// One Rust item.
pub struct Declaration {
    /// The text of the item's one-line doc comment, which may be empty.
    pub comment: String,
    /// The item's marked code.
    pub code: String,
}

/// What an item is for. The file has its items in the order of these variants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Test(TestKind),
    Strategy,
    Inspector,
    /// The item is the same in every file.
    Support,
}

/// What a test claims.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestKind {
    /// The function with this index does not panic, or with `None`, the getters of a type do not.
    NoPanic(Option<usize>),
    Contract,
    RoundTrip,
    Chunking,
    Machine,
    /// A collection behaves as one of std's. `is_named` tells whether its name says that it should.
    Model {
        is_named: bool,
    },
}

impl Item {
    pub fn new(name: &str, kind: Kind, comment: &str, code: String) -> Self {
        let declarations = vec![Declaration { comment: comment.to_owned(), code }];
        Self { name: name.to_owned(), kind, declarations, members: Vec::new() }
    }

    pub fn is_test(&self) -> bool {
        matches!(self.kind, Kind::Test(_))
    }

    /// The marked code of all the item's declarations.
    pub fn code(&self) -> String {
        String::from_iter(self.declarations.iter().map(|definition| definition.code.as_str()))
    }
}

impl Kind {
    /// What a heading or a table calls the items of this kind.
    pub fn title(self) -> &'static str {
        match self {
            Self::Test(TestKind::NoPanic(_)) => "Calls that must not panic",
            Self::Test(TestKind::Contract) => "Contracts of standard traits",
            Self::Test(TestKind::RoundTrip) => "Round trips",
            Self::Test(TestKind::Chunking) => "Readers that must take short reads",
            Self::Test(TestKind::Machine) => "State machines",
            Self::Test(TestKind::Model { .. }) => "Collections beside a model",
            Self::Strategy => "Strategies",
            Self::Inspector => "Uses of results",
            Self::Support => "Helpers",
        }
    }
}

/// The names of the `roots` among `items`, and of all items that those use, directly or not.
pub fn reachable(items: &[&Item], is_root: impl Fn(&Item) -> bool) -> BTreeSet<String> {
    let mut pending = Vec::from_iter(items.iter().filter(|item| is_root(item)));
    let mut names = BTreeSet::from_iter(pending.iter().map(|item| item.name.clone()));
    while let Some(item) = pending.pop() {
        let words = code::words(&item.code());
        for used in items.iter().filter(|other| !other.is_test() && words.contains(&other.name)) {
            if names.insert(used.name.clone()) {
                pending.push(used);
            }
        }
    }
    names
}
