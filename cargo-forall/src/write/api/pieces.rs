//! Splits expanded source text into items, without parsing their bodies. The compiler's expansion
//! has syntax that `syn` refuses, and one such body must not hide the rest of the crate.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

/// The keywords that say what kind of item a piece is. The first one in a piece counts.
const KEYWORDS: [&str; 12] = [
    "const", "crate", "enum", "fn", "impl", "mod", "static", "struct", "trait", "type", "union",
    "use",
];

/// One item of a module, an impl, a trait or an `extern` block.
pub struct Piece {
    /// The item's keyword, such as `fn`. It is empty for a macro's definition and an `extern` block.
    pub keyword: &'static str,
    /// The tokens before the body, including the attributes.
    pub head: TokenStream,
    /// The content of the item's braces, or the value of a constant.
    pub body: TokenStream,
}

impl Piece {
    /// Whether the item's body defines a function with one of these `names`.
    pub fn defines_any(&self, names: &[&str]) -> bool {
        Vec::from_iter(self.body.clone()).windows(2).any(|pair| match pair {
            [TokenTree::Ident(keyword), TokenTree::Ident(name)] => {
                keyword == "fn" && names.iter().any(|wanted| name == wanted)
            }
            _ => false,
        })
    }

    /// The item as `syn` parses it, with an empty body unless it is a struct or an enum. `None` if
    /// `syn` refuses it.
    pub fn parse<T: syn::parse::Parse>(&self) -> Option<T> {
        let Self { head, body, .. } = self;
        let endings = match self.keyword {
            "const" | "static" => vec![quote!(= ();)],
            "crate" | "type" | "use" => vec![quote!(;)],
            "enum" | "struct" | "union" => vec![quote!({ #body }), quote!(;)],
            _ => vec![quote!({})],
        };
        endings.into_iter().find_map(|ending| syn::parse2(quote!(#head #ending)).ok())
    }

    /// The name that follows the item's keyword. It is empty if there is none.
    pub fn name(&self) -> String {
        let words = self.head.clone().into_iter().map(|token| token.to_string());
        let mut after_keyword = words.skip_while(|word| word != self.keyword).skip(1);
        after_keyword.find(|word| word != "mut").unwrap_or_default()
    }

    /// Whether the item is an `extern` block.
    pub fn is_extern_block(&self) -> bool {
        self.keyword.is_empty()
            && self.head.clone().into_iter().any(|token| is_word(&token, "extern"))
    }

    /// The items in this item's body. For `const _: () = { .. };`, in which derives put their impls,
    /// those are the items of the block.
    pub fn children(&self) -> Vec<Self> {
        match self.body.clone().into_iter().next() {
            Some(TokenTree::Group(block)) if self.keyword == "const" => split(block.stream()),
            _ => split(self.body.clone()),
        }
    }
}

/// The items in `tokens`, without any inner attributes.
pub fn split(tokens: TokenStream) -> Vec<Piece> {
    let tokens = Vec::from_iter(tokens);
    let mut rest = &tokens[..];
    let mut pieces = Vec::new();
    while !rest.is_empty() {
        if let [hash, bang, _, after @ ..] = rest
            && is_punct(hash, '#')
            && is_punct(bang, '!')
        {
            rest = after;
            continue;
        }
        let ends_block = |token: &TokenTree| is_punct(token, ';') || braces(token).is_some();
        let first_end = rest.iter().position(ends_block).unwrap_or(rest.len());
        let keyword = keyword(&rest[..first_end]);
        let end = match keyword {
            "const" | "static" | "type" | "use" => {
                rest.iter().position(|token| is_punct(token, ';')).unwrap_or(rest.len())
            }
            _ => first_end,
        };
        let item = &rest[..end];
        let (head, body) = match keyword {
            "const" | "static" => split_at_value(item),
            _ => (item, rest.get(end).and_then(braces).map(Group::stream).unwrap_or_default()),
        };
        pieces.push(Piece { keyword, head: head.iter().cloned().collect(), body });
        rest = rest.get(end + 1..).unwrap_or_default();
    }
    pieces
}

/// The keyword of the item that starts with `head`. The `const` of a `const fn` does not count.
fn keyword(head: &[TokenTree]) -> &'static str {
    let known = |token| KEYWORDS.into_iter().find(|keyword| is_word(token, keyword));
    let is_modifier = |at: usize| {
        let follows = |word| head.get(at + 1).is_some_and(|next| is_word(next, word));
        is_word(&head[at], "const") && ["fn", "unsafe", "async", "extern"].into_iter().any(follows)
    };
    (0..head.len()).filter(|&at| !is_modifier(at)).find_map(|at| known(&head[at])).unwrap_or("")
}

/// The tokens of a constant before its `=`, and those after it.
fn split_at_value(item: &[TokenTree]) -> (&[TokenTree], TokenStream) {
    let mut open_angles = 0_usize;
    for (at, token) in item.iter().enumerate() {
        if is_punct(token, '<') {
            open_angles += 1;
        } else if is_punct(token, '>') && !item[..at].last().is_some_and(|last| is_punct(last, '-'))
        {
            open_angles = open_angles.saturating_sub(1);
        } else if is_punct(token, '=') && open_angles == 0 {
            return (&item[..at], item[at + 1..].iter().cloned().collect());
        }
    }
    (item, TokenStream::new())
}

pub fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

pub fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

/// `token` as a group in braces, or `None` if it is anything else.
fn braces(token: &TokenTree) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group),
        _ => None,
    }
}
