//! Cuts a grammar, as it stands in an RFC, into definitions of one line each, in the strict syntax that the parser takes.
//!
//! Indentation is ignored. A definition begins wherever a name is followed by `=`, which occurs nowhere else in ABNF.

/// The parser has no syntax for `#` lists, so `2#5item` is passed to it as a repetition whose
/// minimum count is raised by this much. `compile` recognises the list by that count.
pub(super) const LIST_MARK: usize = 1 << 30;

/// One `name = ..` or `name =/ ..` of a grammar.
pub(super) struct Definition {
    /// The rule's name, in the form that [`key`] gives.
    pub name: String,
    /// The number, from 1, of the line on which the definition begins.
    pub line: usize,
    /// The whole definition, without comments or line breaks.
    pub text: String,
}

/// The form of a rule's name that is the same for all its spellings.
pub(super) fn key(name: &str) -> String {
    name.to_ascii_lowercase().replace('_', "-")
}

/// The definitions of `grammar`, in order. Any text before the first is left out.
pub(super) fn definitions(grammar: &str) -> Vec<Definition> {
    let grammar = grammar.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    let lines = (1..).zip(grammar.lines().map(str::trim));
    let mut lines = lines.filter(|(_, line)| !line.is_empty() && !is_page_break(line)).peekable();
    let mut definitions: Vec<Definition> = Vec::new();
    let mut closer = None;
    while let Some((number, line)) = lines.next() {
        let name_end = line.find(|c| !is_in_name(c)).unwrap_or(line.len());
        let after_name = match line[name_end..].trim_start() {
            "" => lines.peek().map_or("", |(_, next)| next),
            rest => rest,
        };
        if line.starts_with(char::is_alphabetic) && after_name.starts_with('=') {
            definitions.push(Definition {
                name: key(&line[..name_end]),
                line: number,
                text: String::new(),
            });
            closer = None;
        }
        if let Some(definition) = definitions.last_mut() {
            closer = append(&mut definition.text, line, closer);
        }
    }
    definitions
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

/// Whether `line` is the footer or the header that an RFC has at each page break.
fn is_page_break(line: &str) -> bool {
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let page = line.strip_suffix(']').and_then(|rest| rest.rsplit_once("  [Page "));
    let title = line.strip_prefix("RFC ").and_then(|rest| rest.split_once("  "));
    page.is_some_and(|(_, number)| is_number(number))
        || title.is_some_and(|(number, _)| is_number(number))
}

/// Appends `line` to `text` without its comment, and rewrites the non-standard syntax that RFCs
/// use. `closer` is the character that ends the prose or string in which the line begins, if any.
/// Returns the `closer` for the next line.
fn append(text: &mut String, line: &str, mut closer: Option<char>) -> Option<char> {
    for c in line.chars() {
        if let Some(end) = closer {
            text.push(c);
            if c == end {
                text.push(' ');
                closer = None;
            }
            continue;
        }
        if "\"<([%*#".contains(c) && ends_in_element(text) {
            text.push(' ');
        }
        match c {
            ';' => break,
            '"' | '<' => {
                closer = Some(if c == '<' { '>' } else { c });
                text.push(c);
            }
            ')' | ']' => text.extend([c, ' ']),
            '|' => text.push('/'),
            '_' => text.push('-'),
            '#' => {
                let least =
                    text.split_off(text.trim_end_matches(|c: char| c.is_ascii_digit()).len());
                *text += &format!("{}*", LIST_MARK.saturating_add(least.parse().unwrap_or(0)));
            }
            _ if text.ends_with('%') => text.push(c.to_ascii_lowercase()),
            _ if c.is_whitespace() && text.ends_with('*') => {}
            _ if c.is_whitespace() => text.push(' '),
            _ => text.push(c),
        }
    }
    text.push(' ');
    closer
}

/// Whether `text` ends in a rule's name or a number such as `%x41`, and so needs a space before the
/// next element.
fn ends_in_element(text: &str) -> bool {
    let word = &text[text.trim_end_matches(|c| is_in_name(c) || c == '.').len()..];
    word.contains(|c: char| c.is_ascii_alphabetic())
        && !text.ends_with("%s")
        && !text.ends_with("%i")
}
