//! Tests of `from_serde`, on each form that serde's derive has.

#![expect(dead_code, reason = "the fields are only printed")]

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::net::{IpAddr, SocketAddr};
use std::num::NonZero;
use std::time::Duration;

use proptest_core::FailureKind;
use proptest_core::bridges::from_serde;
use proptest_core::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::support::*;

/// Asserts that each of `parts` occurs in the `Debug` text of some generated value, and that no case is rejected.
#[track_caller]
fn assert_reaches<S: Strategy>(strategy: S, parts: &[&str]) {
    let mut unseen = parts.to_vec();
    let report = runner().cases(400).check(strategy, |value| {
        let text = format!("{value:?}");
        unseen.retain(|part| !text.contains(part));
    });
    report.assert_passed();
    assert_eq!((unseen, report.rejected()), (vec![], 0));
}

/// Asserts that the simplest value whose `Debug` text contains `part` has the text `expected`.
#[track_caller]
fn assert_simplest_with<T: DeserializeOwned + Debug + 'static>(part: &str, expected: &str) {
    assert_minimum(from_serde::<T>(), |value| format!("{value:?}").contains(part), expected);
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Settings {
    #[serde(alias = "server")]
    host_name: String,
    #[serde(alias = "tries")]
    max_retries: Option<Option<u8>>,
    #[serde(default, rename = "x-tags")]
    tags: BTreeSet<char>,
    pair: (bool, [i128; 2]),
    #[serde(skip)]
    cache: Vec<u8>,
}

#[test]
fn a_struct_with_renames_and_aliases_shrinks_field_by_field() {
    assert_simplest_with::<Settings>(
        "Some(None)",
        r#"Settings { host_name: "", max_retries: Some(None), tags: {}, pair: (false, [0, 0]), cache: [] }"#,
    );
    assert_reaches(from_serde::<Settings>(), &["tags: {'", "Some(Some(", "(true, [-"]);
    assert_minimum(from_serde::<Vec<u32>>(), |list| !list.is_sorted(), "[1, 0]");
}

/// Defines the same recursive enum in one of serde's representations.
macro_rules! expression {
    ($name:ident $(, $attribute:meta)?) => {
        #[derive(Debug, Deserialize)]
        $(#[$attribute])?
        enum $name {
            Add { left: Box<$name>, right: Box<$name> },
            Call { name: String, arguments: Vec<$name>, inline: Option<bool> },
            Number { value: u8 },
            Nothing,
        }
    };
}

expression!(External);
expression!(Internal, serde(tag = "type"));
expression!(Adjacent, serde(tag = "t", content = "c"));
expression!(Untagged, serde(untagged));

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Buffered<T> {
    Only(T),
}

#[test]
fn recursive_enums_are_generated_in_every_representation() {
    fn check<T: DeserializeOwned + Debug + 'static>() {
        let parts = [
            "left: Add",
            "right: Call",
            "arguments: [Number",
            "Some(true)",
            "Nothing",
            "value: 255",
        ];
        assert_reaches(from_serde::<T>(), &parts);
        assert_reaches(from_serde::<Buffered<T>>(), &parts);
        assert_simplest_with::<T>(
            "right: Number",
            "Add { left: Nothing, right: Number { value: 0 } }",
        );
    }
    check::<External>();
    check::<Internal>();
    check::<Adjacent>();
    check::<Untagged>();
}

#[derive(Debug, Deserialize)]
enum Colour {
    Red,
    Grey(u8),
    Mixed(u8, u8),
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Loose {
    Flag(bool),
    Count(u16),
    Paint(Colour),
    Text(String),
    Pair(u8, String),
    Grid(Vec<Vec<Vec<i8>>>),
    Point { x: i8, y: i8 },
    Table(BTreeMap<String, Loose>),
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Lenient {
    Node { label: u8, children: Vec<Lenient>, weight: Option<f32> },
    Other(serde_json::Value),
}

#[test]
fn a_variant_for_any_value_does_not_hide_the_others() {
    assert_reaches(
        from_serde::<Lenient>(),
        &["children: [Node", "weight: Some", "Other(Bool", "Other(Array"],
    );
}

#[test]
fn an_untagged_enum_gets_each_kind_of_variant() {
    let parts = [
        "Flag(true",
        "Count(1",
        "Red",
        "Grey",
        "Mixed",
        "Text",
        "Pair",
        "[[[1",
        "Point",
        ": Table(",
    ];
    assert_reaches(from_serde::<Loose>(), &parts);
    assert_reaches(
        from_serde::<serde_json::Value>(),
        &["Null", "Bool", "Number(-", "[Array", ": Object"],
    );
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Paging {
    page_size: u8,
    next_page: Option<Colour>,
}

#[derive(Debug, Deserialize)]
struct Login {
    user: String,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind")]
enum Auth {
    Token {
        token: String,
        scope: Option<u8>,
    },
    Basic(Login),
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    id: u8,
    trace_id: Option<u16>,
    #[serde(flatten)]
    paging: Paging,
    #[serde(flatten)]
    auth: Auth,
}

#[derive(Debug, Deserialize)]
struct Labelled {
    id: u8,
    note: Option<bool>,
    #[serde(flatten)]
    labels: BTreeMap<String, bool>,
}

#[derive(Debug, Deserialize)]
struct Painted {
    #[serde(flatten)]
    colour: Colour,
}

#[test]
fn flattened_structs_enums_and_maps_are_filled() {
    let parts = [
        "trace_id: Some",
        "trace_id: None",
        "next_page: Some(Mixed",
        "scope: Some",
        "Basic",
        "Unknown",
    ];
    assert_reaches(from_serde::<Request>(), &parts);
    assert_reaches(from_serde::<Buffered<Vec<Request>>>(), &parts);
    assert_reaches(from_serde::<Labelled>(), &["note: Some", "labels: {}", "\": true"]);
    assert_refused(from_serde::<Painted>(), FailureKind::Misuse, "list its variants with `.names(");
    assert_reaches(
        from_serde::<Painted>().names(["Red", "Grey", "Mixed"]),
        &["Red", "Grey", "Mixed"],
    );
}

/// Defines a newtype that accepts only the values for which `$is_valid` holds.
macro_rules! validated {
    ($name:ident($inner:ty), $message:literal, $is_valid:expr) => {
        #[derive(Debug)]
        struct $name($inner);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let is_valid: fn(&$inner) -> bool = $is_valid;
                let value = Some(<$inner>::deserialize(deserializer)?).filter(is_valid);
                value.map(Self).ok_or_else(|| serde::de::Error::custom($message))
            }
        }
    };
}

validated!(Pin(u32), "out of range", |pin| (1000..=7777).contains(pin));
validated!(Share(f64), "out of range", |share| (0.0..=1.0).contains(share));
validated!(Window((u32, u32)), "it ends before it starts", |(start, end)| start < end);
validated!(Team(Vec<u8>), "too small", |members| members.len() >= 2);
validated!(Mode(String), "expected `fast` or `safe`", |mode| mode == "fast" || mode == "safe");
validated!(Code(String), "not a code", |code| code.starts_with("zq:"));

#[test]
fn values_that_the_type_validates_are_made_even_in_long_lists() {
    type All = (Pin, Share, Window, Team, Mode, NonZero<i8>, IpAddr, SocketAddr, Duration);
    let parts = ["Pin(1000)", "Pin(7777)", "Share(0.5", "fast", "safe", "::"];
    assert_reaches(from_serde::<All>(), &parts);
    assert_reaches(from_serde::<Buffered<All>>(), &parts);
    let lists = samples(from_serde::<Vec<Window>>(), 200);
    assert!(lists.iter().filter(|windows| windows.len() > 30).count() > 20);
    assert_simplest_with::<All>(
        "",
        r#"(Pin(1000), Share(0.0), Window((0, 1)), Team([0, 0]), Mode("fast"), 1, 0.0.0.0, 0.0.0.0:0, 0ns)"#,
    );
}

#[derive(Debug, Deserialize)]
struct Line {
    count: u8,
    code: Code,
}

#[derive(Debug, Deserialize)]
struct Order {
    first: Line,
}

#[derive(Debug, Deserialize)]
struct Endless {
    next: Box<Endless>,
}

#[test]
fn a_type_that_cannot_be_made_is_named_with_its_field() {
    let message = "`from_serde::<Order>()` cannot make a value: the field `first.code`, of type `Code`, refused \
                   every value that was tried (not a code)";
    assert_refused(from_serde::<Order>(), FailureKind::Misuse, message);
    assert_refused(from_serde::<Buffered<Order>>(), FailureKind::Misuse, "`first.code`");
    assert_refused(from_serde::<Endless>(), FailureKind::Misuse, "must contain itself");
    assert_reaches(from_serde::<Order>().strings(select(["zq:1", "zq:2"])), &["zq:1", "zq:2"]);
}

#[test]
fn a_derive_takes_one_field_from_serde() {
    #[derive(Debug, Arbitrary)]
    struct Pixel {
        x: u8,
        #[strategy(from_serde())]
        colour: Colour,
    }
    let is_light = |pixel: &Pixel| matches!(pixel.colour, Colour::Grey(200..));
    assert_minimum(any(), is_light, "Pixel { x: 0, colour: Grey(200) }");
}

/// Asserts that some generated value of the buffered type `T` is wanted.
#[track_caller]
fn assert_buffered_reaches<T: DeserializeOwned + Debug + 'static>(is_wanted: impl Fn(&T) -> bool) {
    let found = runner().find(from_serde(), |Buffered::Only(value): &Buffered<T>| is_wanted(value));
    assert!(found.is_some());
}

validated!(Percent(u8), "out of range", |percent| *percent <= 100);

#[derive(Debug, Deserialize)]
struct Page<T> {
    items: Vec<T>,
}

#[derive(Debug, Deserialize)]
enum Shade {
    Red,
}

mod newer {
    #[derive(Debug, serde::Deserialize)]
    pub struct Login {
        user: String,
        pub token: Option<u8>,
    }
}

#[test]
fn a_buffered_type_is_not_taken_for_a_narrower_one_that_looks_alike() {
    assert_buffered_reaches::<(Percent, u8)>(|both| both.1 > 100);
    assert_buffered_reaches::<(Vec<Percent>, Vec<u8>)>(|both| both.1.iter().any(|&n| n > 100));
    assert_buffered_reaches::<((u8, u8), (u8, u64))>(|both| both.1.1 > 255);
    assert_buffered_reaches::<(Page<u8>, Page<f64>)>(|both| both.1.items.iter().any(|&n| n < 0.0));
    assert_buffered_reaches::<(Login, newer::Login)>(|both| both.1.token.is_some());
    assert_buffered_reaches::<(Vec<Shade>, Vec<Colour>)>(|both| {
        matches!(both.1[..], [Colour::Grey(_), ..])
    });
}

#[test]
fn a_buffered_generic_type_inside_itself_is_not_taken_for_a_recursion() {
    assert_buffered_reaches::<(Page<Page<bool>>,)>(|(pages,)| {
        pages.items.iter().any(|page| page.items.contains(&true))
    });
}

#[test]
fn buffered_tuples_may_lie_in_tuples_of_the_same_size() {
    assert_buffered_reaches::<(u8, (u8, bool))>(|both| both.1.1);
    assert_buffered_reaches::<[[bool; 2]; 2]>(|rows| rows[0][1] && rows[1][1]);
}

/// Defines an enum with more variants than are assumed at first.
macro_rules! letters {
    ($name:ident $(, $attribute:meta)?) => {
        #[derive(Debug, Deserialize)]
        $(#[$attribute])?
        enum $name { A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S { last: u8 }, #[serde(other)] Other }
    };
}

letters!(Letter);
letters!(TaggedLetter, serde(tag = "type"));

#[derive(Debug, Deserialize)]
enum Switch {
    On,
    #[serde(other)]
    Off,
}

#[test]
fn a_buffered_enum_with_an_other_variant_gets_all_its_variants() {
    assert_reaches(
        from_serde::<Buffered<(Auth, TaggedLetter)>>(),
        &[", A)", ", R)", "last", "Other"],
    );
    assert_reaches(
        from_serde::<Buffered<(Vec<Switch>, Vec<Letter>)>>(),
        &["Off", "R", "last", "Other"],
    );
}
