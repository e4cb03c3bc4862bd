//! Parses the text that `{:?}` writes. Any text parses, since a hand-written `Debug` may write anything.

use std::iter::Peekable;
use std::str::Chars;

use super::{Item, Value};

/// Brackets that are nested deeper than this are not read, so that parsing cannot overflow the stack.
const MAX_DEPTH: usize = 100;

impl Value {
    /// Parses `text`. If `is_truncated`, its end is missing.
    pub fn parse(text: &str, is_truncated: bool) -> Self {
        let mut parser = Parser { chars: text.chars().peekable(), is_truncated };
        let value = parser.value(0, false);
        // A hand-written `Debug` may show anything. Such text is compared as a whole.
        if parser.chars.all(char::is_whitespace) { value } else { Self::Atom(text.to_owned()) }
    }
}

/// A parser of `Debug` text, which accepts any input.
struct Parser<'a> {
    chars: Peekable<Chars<'a>>,
    is_truncated: bool,
}

impl Parser<'_> {
    /// Reads one value. Between braces, where `ends_at_colon` is true, a colon and a space end it too.
    fn value(&mut self, depth: usize, ends_at_colon: bool) -> Value {
        let mut name = String::new();
        while let Some(&next) = self.chars.peek() {
            match next {
                '"' | '\'' if name.trim().is_empty() || name.trim() == "b" => {
                    return self.quoted(next);
                }
                '(' | '[' | '{' if depth < MAX_DEPTH => {
                    return self.compound(name.trim().to_owned(), next, depth);
                }
                ',' | ')' | ']' | '}' => return Value::Atom(name.trim().to_owned()),
                ':' if ends_at_colon && self.chars.clone().nth(1) == Some(' ') => {
                    return Value::Atom(name.trim().to_owned());
                }
                _ => name.extend(self.chars.next()),
            }
        }
        if self.is_truncated {
            Value::Start(name.trim().to_owned())
        } else {
            Value::Atom(name.trim().to_owned())
        }
    }

    fn compound(&mut self, name: String, bracket: char, depth: usize) -> Value {
        self.chars.next();
        let mut items = Vec::new();
        loop {
            let mut item = Item { field: None, value: self.value(depth + 1, bracket == '{') };
            if self.chars.next_if_eq(&':').is_some() {
                let value = self.value(depth + 1, false);
                item = match item.value {
                    Value::Atom(field) if !name.is_empty() => Item { field: Some(field), value },
                    key => {
                        let items = [key, value].map(|value| Item { field: None, value }).into();
                        Item {
                            field: None,
                            value: Value::Compound { name: String::new(), bracket: '(', items },
                        }
                    }
                };
            }
            if item.value != Value::Atom(String::new()) {
                items.push(item);
            }
            // Any text between the value and the next comma is kept as an item of its own.
            match self.chars.peek() {
                Some(')' | ']' | '}') => {
                    self.chars.next();
                    break;
                }
                Some(',') => _ = self.chars.next(),
                Some(_) => {}
                None if self.is_truncated
                    && !items.last().is_some_and(|item| item.value.is_truncated()) => {}
                None => break,
            }
        }
        Value::Compound { name, bracket, items }
    }

    fn quoted(&mut self, quote: char) -> Value {
        self.chars.next();
        let mut chars = Vec::new();
        loop {
            match self.chars.next() {
                None => {
                    return if self.is_truncated {
                        Value::Start(String::from_iter(chars))
                    } else {
                        Value::Text(chars)
                    };
                }
                Some('\\') => chars.extend(self.escaped()),
                Some(c) if c != quote => chars.push(c),
                Some(_) => break,
            }
        }
        match (quote, &chars[..]) {
            ('\'', &[only]) => Value::Char(only),
            _ => Value::Text(chars),
        }
    }

    /// Reads the rest of an escape sequence, whose backslash has been read.
    fn escaped(&mut self) -> Option<char> {
        let code = |digits: String| char::from_u32(u32::from_str_radix(&digits, 16).ok()?);
        match self.chars.next()? {
            'n' => Some('\n'),
            'r' => Some('\r'),
            't' => Some('\t'),
            '0' => Some('\0'),
            'x' => code(self.chars.by_ref().take(2).collect()),
            'u' => code(self.chars.by_ref().skip(1).take_while(|&c| c != '}').collect()),
            other => Some(other),
        }
    }
}
