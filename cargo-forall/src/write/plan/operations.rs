//! The standard collections that serve as models, and the methods by which a collection is matched
//! with one of them.

/// A kind of collection.
#[derive(Clone, Copy, PartialEq)]
pub enum Model {
    Sequence,
    Map,
    Set,
}

/// The role of a parameter. A rule's variable for it is named by [`Role::name`].
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// An element of a sequence or a set, or the value of a map's entry.
    Item,
    Key,
    /// The position of an element.
    Index,
    /// The position of a second element.
    OtherIndex,
    /// The position before an element, or the end.
    Gap,
    /// A length, which may be above the current one.
    Length,
    /// A predicate on elements.
    Keep,
}

/// What the model's method returns.
#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Nothing,
    /// A `bool` or a length.
    Plain,
    /// An `Option` of an owned item.
    Item,
}

/// A method that collections of one kind have in common.
pub struct Operation {
    /// The names that collections give to the method.
    pub names: &'static [&'static str],
    pub roles: &'static [Role],
    /// The call on the model, which uses the variables of the roles.
    pub call: &'static str,
    pub answer: Answer,
    /// Whether the method may add an element.
    pub grows: bool,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Item => "item",
            Self::Key => "key",
            Self::Index | Self::Gap => "index",
            Self::OtherIndex => "other",
            Self::Length => "len",
            Self::Keep => "keep",
        }
    }
}

impl Model {
    /// The name of the standard collection.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sequence => "VecDeque",
            Self::Map => "BTreeMap",
            Self::Set => "BTreeSet",
        }
    }

    /// The words in a type's name which say that it is this kind of collection.
    pub fn words(self) -> &'static [&'static str] {
        match self {
            Self::Sequence => &["array", "deque", "list", "stack", "vec", "vector"],
            Self::Map => &["map"],
            Self::Set => &["set"],
        }
    }

    /// The methods of this kind of collection. The first one adds an element, and is required.
    /// With `is_queue`, a plain `pop` takes the oldest element.
    pub fn operations(self, is_queue: bool) -> Vec<Operation> {
        use Answer::{Item as AnItem, Nothing, Plain};
        use Role::{Gap, Index, Item, Keep, Key, Length, OtherIndex};
        let adds =
            |names, roles, call, answer| Operation { names, roles, call, answer, grows: true };
        let other =
            |names, roles, call, answer| Operation { names, roles, call, answer, grows: false };
        let mut operations = match self {
            Self::Sequence => vec![
                adds(&["push", "push_back", "enqueue"], &[Item], "push_back(item)", Nothing),
                adds(&["push_front"], &[Item], "push_front(item)", Nothing),
                adds(&["insert"], &[Gap, Item], "insert(index, item)", Nothing),
                other(&["pop"], &[], if is_queue { "pop_front()" } else { "pop_back()" }, AnItem),
                other(&["pop_back"], &[], "pop_back()", AnItem),
                other(&["pop_front", "dequeue"], &[], "pop_front()", AnItem),
                other(&["remove"], &[Index], "remove(index)", AnItem),
                other(
                    &["swap_remove", "swap_remove_back"],
                    &[Index],
                    "swap_remove_back(index)",
                    AnItem,
                ),
                other(&["swap_remove_front"], &[Index], "swap_remove_front(index)", AnItem),
                other(&["swap"], &[Index, OtherIndex], "swap(index, other)", Nothing),
                other(&["truncate"], &[Length], "truncate(len)", Nothing),
                other(&["resize"], &[Length, Item], "resize(len, item)", Nothing),
                other(&["retain"], &[Keep], "retain(|item| keep.call(item))", Nothing),
                other(&["get"], &[Index], "get(index).cloned()", AnItem),
                other(&["front", "first"], &[], "front().cloned()", AnItem),
                other(&["back", "last"], &[], "back().cloned()", AnItem),
                other(&["contains"], &[Item], "contains(&item)", Plain),
            ],
            Self::Map => vec![
                adds(&["insert"], &[Key, Item], "insert(key, item)", AnItem),
                other(&["remove", "shift_remove", "swap_remove"], &[Key], "remove(&key)", AnItem),
                other(&["get"], &[Key], "get(&key).cloned()", AnItem),
                other(&["contains_key"], &[Key], "contains_key(&key)", Plain),
            ],
            Self::Set => vec![
                adds(&["insert"], &[Item], "insert(item)", Plain),
                other(&["remove", "shift_remove", "swap_remove"], &[Item], "remove(&item)", Plain),
                other(&["contains"], &[Item], "contains(&item)", Plain),
                other(&["retain"], &[Keep], "retain(|item| keep.call(item))", Nothing),
            ],
        };
        operations.extend([
            other(&["clear"], &[], "clear()", Nothing),
            other(&["len"], &[], "len()", Plain),
            other(&["is_empty"], &[], "is_empty()", Plain),
        ]);
        operations
    }
}
