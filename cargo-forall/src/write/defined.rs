//! The functions and constants that the user's test file has, found by its tokens alone.

use std::collections::BTreeMap;

use proc_macro2::TokenTree;

use crate::discover::tokens;

/// The name of each function and constant at the top level of a file, with the text of its attributes
/// and doc comments.
#[derive(Default)]
pub struct Defined(BTreeMap<String, String>);

impl Defined {
    /// The items of the file with this `text`. There are none if the text is not made of Rust's tokens.
    pub fn in_file(text: &str) -> Self {
        let tokens = Vec::from_iter(tokens::lex(text).unwrap_or_default());
        let mut items = BTreeMap::new();
        let mut attributes = String::new();
        for pair in tokens.windows(2) {
            match pair {
                [TokenTree::Punct(mark), TokenTree::Group(attribute)] if mark.as_char() == '#' => {
                    attributes += &attribute.to_string();
                }
                [TokenTree::Ident(keyword), TokenTree::Ident(name)]
                    if keyword == "fn" || keyword == "const" =>
                {
                    items.insert(name.to_string(), std::mem::take(&mut attributes));
                }
                _ => {}
            }
        }
        Self(items)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// The parts in backticks of the comment on the item `name`. In a written test, they name its subjects.
    pub fn subjects(&self, name: &str) -> Vec<&str> {
        self.0.get(name).map_or(Vec::new(), |text| text.split('`').skip(1).step_by(2).collect())
    }
}
