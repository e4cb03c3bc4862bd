//! Tests of `#[derive(Arbitrary)]`.

#![allow(dead_code, reason = "fields are read through `Debug`")]

use std::collections::{BTreeMap, HashSet};
use std::marker::PhantomData;

use proptest_core::FailureKind::GaveUp;
use proptest_core::prelude::*;

use crate::support::*;

/// Asserts that generating the recursive type `T` ends, that its values are neither huge nor all
/// tiny, and that they shrink to the `Debug` text `base`.
#[track_caller]
fn assert_recursion_ends<T: Arbitrary>(base: &str) {
    let mut longest = 0;
    let report = runner()
        .cases(500)
        .check(any::<T>(), |value| longest = longest.max(format!("{value:?}").len()));
    assert_eq!((report.passed(), report.rejected()), (true, 0), "{report}");
    assert!((10 * base.len()..200_000).contains(&longest), "{longest}");
    assert_minimum(any::<T>(), |_| true, base);
}

#[test]
fn every_kind_of_struct_and_variant_derives() {
    #[derive(Debug, Arbitrary)]
    struct Unit;
    #[derive(Debug, Arbitrary)]
    struct Tuple(u8, Unit);
    #[derive(Debug, Arbitrary)]
    enum Kinds {
        Unit,
        Tuple(Tuple, bool),
        Named { r#type: char },
    }
    assert_minimum(any::<Kinds>(), |_| true, "Unit");
    assert_minimum(
        any::<Kinds>(),
        |kind| matches!(kind, Kinds::Tuple(..)),
        "Tuple(Tuple(0, Unit), false)",
    );
    assert_minimum(
        any::<Kinds>(),
        |kind| matches!(kind, Kinds::Named { .. }),
        "Named { type: 'a' }",
    );
}

#[test]
fn fields_see_earlier_ones() {
    #[derive(Debug, Arbitrary)]
    struct Cursor {
        #[strategy(vec(0..9, 1..))]
        vec: Vec<u8>,
        #[strategy(0..vec.len())]
        at: usize,
        #[strategy(Just(format!("{at}")))]
        source: String,
        #[generate(default)]
        visits: u32,
    }
    #[derive(Debug, Arbitrary)]
    struct Ordered(u8, #[strategy(_0..)] u8);
    assert!(samples(any(), 256).iter().all(|Ordered(low, high)| low <= high));
    let expected = r#"Cursor { vec: [0, 0], at: 1, source: "1", visits: 0 }"#;
    assert_minimum(any::<Cursor>(), |cursor| cursor.at > 0, expected);
}

#[test]
fn weights_and_skips_are_kept() {
    #[derive(Debug)]
    struct Socket;
    #[derive(Debug, Arbitrary)]
    enum Event {
        #[generate(skip)]
        Open(Socket),
        #[generate(weight = 0)]
        Never,
        #[generate(weight = 9)]
        Read,
        Close,
    }
    assert!((share(any(), |event| matches!(event, Event::Close)) - 0.1).abs() < 0.02);
    assert_minimum(any::<Event>(), |_| true, "Read");
}

#[test]
fn a_filter_holds_while_shrinking_and_is_named() {
    #[derive(Debug, Arbitrary)]
    #[generate(filter = |pair| pair.0 > pair.1 && pair.1 > 3)]
    struct Falling(u8, u8);
    #[derive(Debug, Arbitrary)]
    #[generate(filter = Impossible::is_valid)]
    struct Impossible(u64);
    impl Impossible {
        fn is_valid(&self) -> bool {
            false
        }
    }
    assert_minimum(any::<Falling>(), |_| true, "Falling(5, 4)");
    assert_refused(any::<Impossible>(), GaveUp, "the filter of Impossible");
}

#[test]
fn generics_are_bounded_by_parameter() {
    trait Table {
        type Key;
    }
    #[derive(Debug)]
    struct NotArbitrary;
    impl Table for NotArbitrary {
        type Key = u8;
    }
    #[derive(Debug, Arbitrary)]
    struct Everything<'a, T, K, P: Table, const N: usize, D = String>
    where
        T: Copy,
        P::Key: std::fmt::Debug,
    {
        array: [T; N],
        map: BTreeMap<K, HashSet<T>>,
        key: Option<P::Key>,
        marker: PhantomData<&'a P>,
        #[generate(default)]
        spare: D,
        #[cfg(any())]
        absent: Missing,
    }
    #[derive(Debug, Arbitrary)]
    #[generate(bound = "T: Arbitrary + Clone", crate = ::proptest_core)]
    struct Twice<T>(T, #[strategy(Just(_0.clone()))] T);

    let values = samples(any::<Everything<'_, u8, char, NotArbitrary, 3>>(), 50);
    assert!(values.iter().any(|value| !value.map.is_empty()));
    assert_minimum(any::<Twice<String>>(), |twice| !twice.1.is_empty(), r#"Twice("a", "a")"#);
}

#[test]
fn direct_recursion_ends() {
    #[derive(Debug, Arbitrary)]
    enum Nat {
        Succ(Box<Nat>),
        Zero,
    }
    #[derive(Debug, Arbitrary)]
    struct Rose(Vec<Rose>);
    #[derive(Debug, Arbitrary)]
    struct Fork<T>(T, Option<Box<Self>>, Option<Box<Self>>);
    #[derive(Debug, Arbitrary)]
    enum Wide {
        #[generate(weight = 100)]
        Many(Box<[Wide; 6]>),
        Leaf,
    }
    assert_recursion_ends::<Nat>("Zero");
    assert_recursion_ends::<Rose>("Rose([])");
    assert_recursion_ends::<Fork<u8>>("Fork(0, None, None)");
    assert_recursion_ends::<Wide>("Leaf");
}

#[test]
fn recursion_that_syntax_cannot_see_ends() {
    #[derive(Debug, Arbitrary)]
    enum Expr {
        Block(Box<Stmt>, Box<Stmt>),
        Nil,
    }
    #[derive(Debug, Arbitrary)]
    enum Stmt {
        If(Expr, Expr, Expr),
        Eval(Expr),
    }
    type Link = Box<Aliased>;
    #[derive(Debug, Arbitrary)]
    enum Aliased {
        Pair(Link, Link),
        End(u8),
    }
    assert_recursion_ends::<Expr>("Nil");
    assert_recursion_ends::<Stmt>("Eval(Nil)");
    assert_recursion_ends::<Aliased>("End(0)");
}

#[test]
fn a_written_size_overrides_the_budget() {
    #[derive(Debug, Arbitrary)]
    enum Node {
        Inner(#[strategy(vec(any(), 30..=40))] Vec<Node>),
        Leaf,
    }
    fn is_full(node: &Node) -> bool {
        let Node::Inner(children) = node else { return true };
        children.len() >= 30 && children.iter().all(is_full)
    }
    let nodes = samples(any(), 256);
    assert!(nodes.iter().all(is_full) && nodes.iter().any(|node| matches!(node, Node::Inner(_))));
}

#[test]
fn a_type_without_a_finite_value_is_named() {
    #[derive(Debug, Arbitrary)]
    enum Stream {
        Left(Box<Stream>),
        Both(Box<Stream>, Box<Stream>),
    }
    assert_refused(any::<Stream>(), GaveUp, "Stream` has no value that ends");
}

/// Declares an enum `Huge` with a variant for each name, and a struct `Broad` with a field for
/// every third name.
macro_rules! large_types {
    ($($a:ident $b:ident $c:ident)*) => {
        #[derive(Debug, Arbitrary)]
        enum Huge {
            $($a([u64; 4], String), $b(Box<Huge>), $c { name: Vec<u8>, next: Box<Huge> },)*
        }
        #[derive(Debug, Arbitrary)]
        #[allow(non_snake_case)]
        struct Broad {
            $($a: String,)*
        }
    };
}

large_types! {
    A0 B0 C0 A1 B1 C1 A2 B2 C2 A3 B3 C3 A4 B4 C4 A5 B5 C5 A6 B6 C6 A7 B7 C7
    A8 B8 C8 A9 B9 C9 A10 B10 C10 A11 B11 C11 A12 B12 C12 A13 B13 C13 A14 B14 C14 A15 B15 C15
    A16 B16 C16 A17 B17 C17 A18 B18 C18 A19 B19 C19 A20 B20 C20 A21 B21 C21 A22 B22 C22 A23 B23 C23
    A24 B24 C24 A25 B25 C25 A26 B26 C26 A27 B27 C27 A28 B28 C28 A29 B29 C29 A30 B30 C30 A31 B31 C31
    A32 B32 C32 A33 B33 C33 A34 B34 C34 A35 B35 C35 A36 B36 C36 A37 B37 C37 A38 B38 C38 A39 B39 C39
    A40 B40 C40 A41 B41 C41 A42 B42 C42 A43 B43 C43 A44 B44 C44 A45 B45 C45 A46 B46 C46 A47 B47 C47
    A48 B48 C48 A49 B49 C49 A50 B50 C50 A51 B51 C51 A52 B52 C52 A53 B53 C53 A54 B54 C54 A55 B55 C55
    A56 B56 C56 A57 B57 C57 A58 B58 C58 A59 B59 C59 A60 B60 C60 A61 B61 C61 A62 B62 C62 A63 B63 C63
    A64 B64 C64 A65 B65 C65 A66 B66 C66 A67 B67 C67 A68 B68 C68 A69 B69 C69 A70 B70 C70 A71 B71 C71
    A72 B72 C72 A73 B73 C73 A74 B74 C74 A75 B75 C75 A76 B76 C76 A77 B77 C77 A78 B78 C78 A79 B79 C79
    A80 B80 C80 A81 B81 C81 A82 B82 C82 A83 B83 C83 A84 B84 C84 A85 B85 C85 A86 B86 C86 A87 B87 C87
    A88 B88 C88 A89 B89 C89 A90 B90 C90 A91 B91 C91 A92 B92 C92 A93 B93 C93 A94 B94 C94 A95 B95 C95
    A96 B96 C96 A97 B97 C97 A98 B98 C98 A99 B99 C99
}

#[test]
fn hundreds_of_variants_or_fields_need_little_stack() {
    let thread = std::thread::Builder::new().stack_size(512 << 10);
    let check = || {
        assert_minimum(any::<Huge>(), |_| true, r#"A0([0, 0, 0, 0], "")"#);
        assert_eq!(samples(any::<Huge>(), 1000).len(), 1000);
        assert_eq!(
            runner().find(any::<Broad>(), |broad| broad.A99.len() > 1).unwrap().A99.chars().count(),
            1
        );
    };
    thread.spawn(check).unwrap().join().unwrap();
}
