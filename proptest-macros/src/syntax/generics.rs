//! The parameters of an item, and its `where` clause.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::input::Input;

#[derive(Clone, Default)]
pub struct Generics {
    /// Each with its bounds, and without its default.
    pub parameters: Vec<TokenStream>,
    arguments: Vec<TokenStream>,
    /// Those of them that are types.
    pub types: Vec<Ident>,
    pub predicates: Vec<TokenStream>,
}

impl Generics {
    pub fn read(input: &mut Input) -> Self {
        let mut generics = Self::default();
        for tokens in input.angles() {
            let mut input = Input::new(&tokens);
            generics.parameters.push(input.clone().until(&["="]));
            input.attributes();
            let (start, is_const) = (input.clone(), input.eat("const"));
            if input.lifetime().is_some() {
                generics.arguments.push(input.since(&start));
            } else if let Some(name) = input.word() {
                generics.arguments.push(name.to_token_stream());
                generics.types.extend((!is_const).then_some(name));
            }
        }
        generics
    }

    pub fn read_where_clause(&mut self, input: &mut Input) {
        if input.eat("where") {
            self.read_predicates(input);
        }
    }

    pub fn read_predicates(&mut self, input: &mut Input) {
        while let predicate = input.until(&[",", ";"])
            && !predicate.is_empty()
        {
            self.predicates.push(predicate);
            input.eat(",");
        }
    }

    /// The first parameter that is no lifetime.
    pub fn first_generic(&self) -> Option<&TokenStream> {
        let nth = self.arguments.iter().position(|it| !Input::new(it).is("'"))?;
        self.parameters.get(nth)
    }

    /// What follows `impl`, the name of the type, and the type.
    pub fn split(&self) -> [TokenStream; 3] {
        let Self { parameters, arguments, predicates, .. } = self;
        [quote!(<#(#parameters),*>), quote!(<#(#arguments),*>), quote!(where #(#predicates),*)]
    }
}
