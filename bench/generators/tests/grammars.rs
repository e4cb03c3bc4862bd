//! Has published parsers judge the text that grammars from RFCs and the ready strategies give.

use proptest_core::prelude::*;
use proptest_core::string::{abnf, email, hostname, url};

#[property(seed = 1, cases = 2000)]
fn uris_of_rfc_3986(#[strategy(abnf(include_str!("../grammars/uri.abnf"), "URI"))] text: String) {
    iri_string::types::UriStr::new(&text).unwrap();
}

/// The text is only checked, since the grammar allows numbers and escapes that no `serde_json::Value` can hold.
#[property(seed = 1, cases = 2000)]
fn json_of_rfc_8259(
    #[strategy(abnf(include_str!("../grammars/json.abnf"), "JSON-text"))] text: String,
) {
    serde_json::from_str::<serde::de::IgnoredAny>(&text).unwrap();
}

#[property(seed = 1, cases = 2000)]
fn language_tags_of_rfc_5646(
    #[strategy(abnf(include_str!("../grammars/language-tag.abnf"), "Language-Tag"))] text: String,
) {
    oxilangtag::LanguageTag::parse(text).unwrap();
}

#[property(seed = 1, cases = 2000)]
fn email_addresses(#[strategy(email())] text: String) {
    text.parse::<email_address::EmailAddress>().unwrap();
}

#[property(seed = 1, cases = 2000)]
fn urls(#[strategy(url())] text: String) {
    iri_string::types::UriStr::new(&text).unwrap();
    url::Url::parse(&text).unwrap();
}

#[property(seed = 1, cases = 2000)]
fn host_names(#[strategy(hostname())] text: String) {
    assert_eq!(url::Host::parse(&text), Ok(url::Host::Domain(text.to_lowercase())));
}
