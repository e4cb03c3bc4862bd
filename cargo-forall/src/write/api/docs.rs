//! Reads doc comments and other attributes, for what they say about calling an item.

use syn::{Attribute, Expr, ExprLit, Lit, Meta};

use crate::discover::tokens;

/// The phrases with which a sentence says that a function panics.
const PANIC_PHRASES: [&str; 19] = [
    "can panic",
    "cause a panic",
    "may panic",
    "might panic",
    "otherwise panic",
    "panic if",
    "panic unless",
    "panic when",
    "panicking if",
    "panics for",
    "panics if",
    "panics in",
    "panics on",
    "panics otherwise",
    "panics unless",
    "panics when",
    "panics with",
    "result in a panic",
    "will panic",
];

/// The phrases with which a sentence denies a panic.
const DENIALS: [&str; 8] = [
    "instead of panic",
    "n't panic",
    "never panic",
    "no panic",
    "non-panic",
    "not panic",
    "rather than panic",
    "without panic",
];

/// The phrases with which a sentence speaks of another function's panic, unless it is under a
/// heading about panics.
const CONTRASTS: [&str; 2] = ["unlike ", "would panic"];

/// The text of the doc comments among `attrs`.
pub fn text(attrs: &[Attribute]) -> String {
    let lines = attrs.iter().filter_map(|attr| match &attr.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value() + "\n"),
            _ => None,
        },
        _ => None,
    });
    lines.collect()
}

/// Whether one of `attrs` is called `name`.
pub fn has(attrs: &[Attribute], name: &str) -> bool {
    attrs.iter().any(|attr| attr.path().is_ident(name))
}

/// Whether one of `attrs` is `#[doc(hidden)]`.
pub fn is_hidden(attrs: &[Attribute]) -> bool {
    let mut lists = attrs.iter().filter_map(|attr| attr.meta.require_list().ok());
    lists.any(|list| list.path.is_ident("doc") && tokens::mentions(&list.tokens, &["hidden"]))
}

/// Whether `docs` say that their item panics, under a heading or in a sentence.
pub fn mention_panic(docs: &str) -> bool {
    !panic_sentences(docs).is_empty()
}

/// Whether the `docs` of a type say that its method `name` panics. A statement that speaks of the
/// type's methods, and names none in backticks, counts for all of them.
pub fn mention_panic_of(docs: &str, name: &str) -> bool {
    panic_sentences(docs).iter().any(|sentence| {
        let mut quoted = sentence.split('`').skip(1).step_by(2);
        quoted.any(|code| code.trim_end_matches("()").rsplit("::").next() == Some(name))
            || !sentence.contains('`') && sentence.contains("methods")
    })
}

/// The sentences of `docs` that say when something panics, in lower case. Code blocks are left out.
fn panic_sentences(docs: &str) -> Vec<String> {
    let prose = String::from_iter(docs.split("```").step_by(2)).to_lowercase().replace('*', "");
    let mut sentences = Vec::new();
    let mut follows_heading = false;
    let lines = prose.lines().map(str::trim).map(|line| match line {
        _ if line.starts_with('#') || line.starts_with("panics:") => {
            format!(". {}. ", line.replacen(':', ". ", 1))
        }
        "" => ". ".to_owned(),
        _ => format!("{line} "),
    });
    for sentence in
        String::from_iter(lines).split(". ").map(str::trim).filter(|text| !text.is_empty())
    {
        let is_denial = DENIALS.iter().any(|phrase| sentence.contains(phrase))
            || follows_heading
                && matches!(sentence.trim_end_matches('.'), "n/a" | "never" | "no" | "none")
            || !follows_heading && CONTRASTS.iter().any(|phrase| sentence.contains(phrase));
        if !is_denial
            && (follows_heading || PANIC_PHRASES.iter().any(|phrase| sentence.contains(phrase)))
        {
            sentences.push(sentence.to_owned());
        }
        let title = sentence.trim_start_matches(['#', ' ']);
        follows_heading = matches!(title, "panic" | "panics" | "panicking")
            || sentence.starts_with('#') && title.split(" and ").any(|topic| topic == "panics");
    }
    sentences
}

#[test]
fn a_panic_is_documented_by_a_section_or_a_sentence_that_does_not_deny_it() {
    for docs in [
        " Pops.\n\n # Panics\n\n If the stack is empty.",
        " Pops.\n ## Panics\n When empty.\n # Examples",
        " Pops, and ***panics*** if\n the stack is empty.",
        " Panics: on an empty stack",
        " Panics unless the stack has an item.",
        " Panics if allocation fails, which is unlikely.",
        " # Panics\n\n Unlike `pop`, on an empty stack.",
        " # Errors and panics\n\n The stack must have an item.",
    ] {
        assert!(mention_panic(docs), "{docs}");
    }
    for docs in [
        " Pops.",
        " # Panics\n\n Never.",
        " # Panics\n\n This function does not panic.",
        " Unlike `pop`, which panics if the stack is empty, this gives `None`.",
        " ```\n // This will panic.\n ```",
    ] {
        assert!(!mention_panic(docs), "{docs}");
    }
    assert!(mention_panic_of("`Stack::pop()` panics if it is empty.", "pop"));
    assert!(!mention_panic_of("`Stack::pop()` panics if it is empty.", "push"));
}
