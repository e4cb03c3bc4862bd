//! Where a type, a pattern or an expression ends. The hard part is a comma between `<` and `>`, or between
//! the bars of a closure, as those are no groups.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

use super::input::Input;

/// The words after which an operand or a type is still to come.
const PREFIXES: [&str; 14] = [
    "async", "break", "const", "dyn", "else", "if", "impl", "in", "let", "match", "move", "mut",
    "return", "while",
];

impl Input {
    /// Reads up to one of `ends`, a `>` that closes nothing or a block, outside any `<..>`.
    pub fn until(&mut self, ends: &[&str]) -> TokenStream {
        let start = self.clone();
        while !self.is_empty() && !self.opened().is_group(Delimiter::Brace) {
            match self.text().as_str() {
                text if text == ">" || ends.contains(&text) => break,
                "<" => drop(self.angles()),
                // A macro may have braces.
                _ if self.is_macro() => (0..3).for_each(|_| self.skip()),
                _ => self.skip(),
            }
        }
        self.since(&start)
    }

    fn is_macro(&self) -> bool {
        let mut ahead = self.clone();
        ahead.skip();
        matches!(self.peek(), Some(TokenTree::Ident(_)))
            && ahead.eat("!")
            && matches!(ahead.peek(), Some(TokenTree::Group(_)))
    }

    /// The items between a `<` that is next and its `>`.
    pub fn angles(&mut self) -> Vec<TokenStream> {
        let mut items = Vec::new();
        if self.eat("<") {
            while !self.is_empty() && !self.eat(">") {
                let start = self.clone();
                while !self.is_empty() && !self.is(",") && !self.is(">") {
                    self.group(Delimiter::Brace);
                    self.until(&[","]);
                }
                items.push(self.since(&start));
                self.eat(",");
            }
        }
        items
    }

    pub fn ty(&mut self) -> TokenStream {
        self.until(&[",", ":", ";", "=", "=>", "in", "where"])
    }

    pub fn pattern(&mut self) -> TokenStream {
        let start = self.clone();
        self.until(&[",", ":", "=", "=>", "in"]);
        while self.group(Delimiter::Brace).is_some() {
            self.until(&[",", ":", "=", "=>", "in"]);
        }
        self.since(&start)
    }

    /// The names of a path, up to its first generic arguments.
    pub fn path(&mut self) -> Vec<Ident> {
        let mut names = Vec::new();
        self.angles();
        self.eat("::");
        while let Some(name) = self.word() {
            names.push(name);
            if !self.eat("::") {
                break;
            }
        }
        names
    }

    pub fn lifetime(&mut self) -> Option<Ident> {
        if self.eat("'") { self.word() } else { None }
    }

    pub fn visibility(&mut self) -> TokenStream {
        let start = self.clone();
        if self.eat("pub") {
            // In a tuple struct, the parentheses may be the type.
            let mut ahead = self.clone();
            let scope = ahead.group(Delimiter::Parenthesis).map(|it| it.stream().to_string());
            if scope.is_some_and(|it| {
                ["crate", "self", "super"].contains(&&*it) || it.starts_with("in ")
            }) {
                *self = ahead;
            }
        }
        self.since(&start)
    }

    /// Reads up to a comma or a `=>`.
    pub fn expression(&mut self) -> TokenStream {
        let start = self.clone();
        self.operand();
        while !self.is_at_end() {
            if self.eat("as") {
                self.cast_type();
                self.rest_of_operand(true);
            } else {
                let len = if self.spells("||") || self.spells("<<") { 2 } else { 1 };
                (0..len).for_each(|_| self.skip());
                self.operand();
            }
        }
        self.since(&start)
    }

    fn is_at_end(&self) -> bool {
        self.is_empty() || [",", "=>"].contains(&&*self.text())
    }

    /// Reads up to a cast, a binary operator or the end of the expression.
    pub fn operand(&mut self) {
        self.rest_of_operand(false);
    }

    fn rest_of_operand(&mut self, mut has_begun: bool) {
        while !self.is_at_end() {
            let is_sign = matches!(self.peek(), Some(TokenTree::Punct(_)));
            has_begun = match self.text().as_str() {
                "as" => return,
                "#" if !self.attributes().is_empty() => false,
                "<" if !has_begun && !self.spells("<=") => !self.angles().is_empty(),
                "|" if !has_begun => {
                    self.closure_head();
                    false
                }
                _ if self.is_macro() => {
                    (0..3).for_each(|_| self.skip());
                    true
                }
                text if is_sign && has_begun && !["::", ".", "?"].contains(&text) => return,
                text => {
                    self.skip();
                    text == "?" || !is_sign && !PREFIXES.contains(&text)
                }
            };
        }
    }

    fn closure_head(&mut self) {
        self.skip();
        while !self.is_empty() && !self.eat("|") {
            // A struct's pattern has braces.
            if self.until(&["|"]).is_empty() {
                self.skip();
            }
        }
        if self.eat("->") {
            self.ty();
        }
    }

    /// The type of a cast, which an operator may follow.
    fn cast_type(&mut self) {
        while ["&", "*", "mut", "const", "dyn", "unsafe", "extern", "fn", "::"]
            .iter()
            .any(|it| self.eat(it))
            || self.lifetime().is_some()
            || self.literal().is_some()
        {}
        let is_path = !["", "_", "!"].contains(&&*self.text());
        if !self.is("<") {
            self.skip();
        }
        if is_path && !self.spells("<=") {
            self.angles();
        }
        if is_path && !self.spells("!=") && self.eat("!") || self.is_group(Delimiter::Parenthesis) {
            self.skip();
        }
        if self.eat("->") || self.is("::") {
            self.cast_type();
        }
    }
}
