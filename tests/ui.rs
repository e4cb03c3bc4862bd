//! Each misuse of a macro gives one error, at the right token, that says how to fix it.

#[test]
fn misuse_is_explained() {
    trybuild::TestCases::new().compile_fail("ui/*.rs");
}
