//! `syn` is the judge of where each piece ends.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, Group, TokenStream};
use proptest_core::prelude::*;
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};

use super::{Data, Function, Impl, Input, literal};

#[track_caller]
fn assert_same(ours: &dyn ToTokens, theirs: &dyn ToTokens) {
    let text =
        |it: &dyn ToTokens| it.to_token_stream().to_string().replace(' ', "").replace(",)", ")");
    assert_eq!(text(ours), text(theirs));
}

/// What follows would close any bracket that was wrongly taken to be open.
#[track_caller]
fn assert_reads(read: fn(&mut Input) -> TokenStream, piece: &dyn ToTokens) {
    assert_same(&read(&mut Input::new(&quote!(#piece, a > b | c))), piece);
}

/// As a `macro_rules!` passes it on.
fn fragment(piece: &dyn ToTokens) -> Group {
    Group::new(Delimiter::None, piece.to_token_stream())
}

struct Comparison;

impl Visit<'_> for Comparison {
    fn visit_expr(&mut self, it: &syn::Expr) {
        assert_reads(Input::expression, it);
        assert_reads(Input::expression, &fragment(it));
        visit::visit_expr(self, it);
    }

    fn visit_type(&mut self, it: &syn::Type) {
        assert_reads(Input::ty, it);
        assert_reads(Input::ty, &fragment(it));
        visit::visit_type(self, it);
    }

    fn visit_lit(&mut self, it: &syn::Lit) {
        let Some(ours) = &Input::new(it).literal() else { return };
        match it {
            syn::Lit::Str(it) => assert_eq!(literal::string(ours), Some(it.value())),
            syn::Lit::Char(it) => assert_eq!(literal::character(ours), Some(it.value())),
            syn::Lit::Byte(it) => assert_eq!(literal::byte(ours), Some(it.value())),
            syn::Lit::Int(it) => assert_eq!(literal::integer(ours), it.base10_parse().ok()),
            syn::Lit::Float(it) => assert_eq!(literal::float(ours), it.base10_parse().ok()),
            _ => {}
        }
    }

    fn visit_pat_type(&mut self, it: &syn::PatType) {
        assert_reads(Input::pattern, &it.pat);
        visit::visit_pat_type(self, it);
    }

    fn visit_item(&mut self, item: &syn::Item) {
        let mut input = Input::new(item);
        match item {
            syn::Item::Fn(theirs) => {
                let ours = Function::read(&mut input).unwrap().unwrap();
                assert_same(&ours, theirs);
                assert_same(&ours.output, &theirs.sig.output);
                assert_eq!(ours.parameters.len(), theirs.sig.inputs.len());
            }
            syn::Item::Impl(theirs) => {
                let mut ours = Impl::read(&mut input).unwrap().unwrap();
                assert_same(&ours, theirs);
                let methods = theirs.items.iter().filter(|it| matches!(it, syn::ImplItem::Fn(_)));
                assert_eq!(ours.methods().count(), methods.count());
            }
            syn::Item::Struct(it) => {
                compare(Data::read(&mut input).unwrap(), &it.generics, vec![&it.fields])
            }
            syn::Item::Enum(it) => {
                let shapes = it.variants.iter().map(|it| &it.fields).collect();
                compare(Data::read(&mut input).unwrap(), &it.generics, shapes);
            }
            _ => {}
        }
        visit::visit_item(self, item);
    }
}

fn compare(ours: Data, generics: &syn::Generics, shapes: Vec<&syn::Fields>) {
    let predicates = generics.where_clause.iter().flat_map(|it| &it.predicates);
    let types = generics.type_params().map(|it| &it.ident);
    let (our_predicates, our_types) = (&ours.generics.predicates, &ours.generics.types);
    assert_same(
        &quote!(#(#our_predicates;)* #(#our_types;)*),
        &quote!(#(#predicates;)* #(#types;)*),
    );
    assert_eq!(ours.shapes.len(), shapes.len());
    for (ours, theirs) in ours.shapes.iter().zip(shapes) {
        assert_eq!(ours.fields.len(), theirs.len());
        for (ours, theirs) in ours.fields.iter().zip(theirs) {
            assert_same(&ours.name, &theirs.ident);
            assert_same(&ours.ty, &theirs.ty);
        }
    }
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let paths = paths.flat_map(|it| if it.is_dir() { sources(&it) } else { vec![it] });
    paths.filter(|it| it.extension().is_some_and(|it| it == "rs")).collect()
}

#[test]
fn our_own_sources_are_read_as_syn_reads_them() {
    for path in sources(Path::new("src")) {
        Comparison.visit_file(&syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap());
    }
}

/// `E` and `T` stand for further expressions and types.
const EXPRESSIONS: [&str; 34] = [
    "a",
    "1",
    "E < E",
    "E > E",
    "E <= E",
    "E << E",
    "E >> E",
    "E | E",
    "E || E",
    "E * E",
    "E & E",
    "-E",
    "!E",
    "&mut E",
    "E..E",
    "E..=E",
    "E..",
    "E?",
    "E != (E)",
    "E.f::<T, T>(E, E)",
    "A::<T, T>::B",
    "<T as B<T, T>>::C",
    "<T>::C",
    "E as T",
    "|| E",
    "move |a, b: T| E",
    "|A { a, b }, _| -> T { E }",
    "if E { E } else { E }",
    "match E { a | b => E, }",
    "if let A | B = E { E }",
    "A { a: E }",
    "m! { E, }",
    "async move { E }.await",
    "return E",
];
const TYPES: [&str; 14] = [
    "a",
    "_",
    "A<T, T>",
    "::a::B<'a, T, { 1 > 2 }>",
    "<T as B<T, T>>::C",
    "&'a mut T",
    "*const T",
    "(T, T)",
    "[T; 2]",
    "fn(T) -> T",
    "unsafe extern \"C\" fn()",
    "Box<dyn for<'a> Fn(T) -> T + Send>",
    "m! { T, }",
    "A<B = T>",
];

fn code(forms: &'static [&'static str], depth: u32) -> String {
    let form = draw(select(if depth == 0 { &forms[..1] } else { forms }));
    let part = |c| match c {
        'E' => code(&EXPRESSIONS, depth - 1),
        'T' => code(&TYPES, depth - 1),
        c => c.to_string(),
    };
    form.chars().map(part).collect()
}

#[test]
fn any_expression_ends_where_syn_ends_it() {
    let report = Runner::new().seed(1).cases(2000).run(|| {
        let text = code(&EXPRESSIONS, draw(1..4));
        assume!(syn::parse_str::<syn::Expr>(&text).is_ok());
        let tokens: TokenStream = text.parse().unwrap();
        assert_reads(Input::expression, &tokens);
        assert_reads(Input::expression, &fragment(&tokens));
    });
    report.assert_passed();
}

#[test]
fn fragments_of_a_macro_are_looked_into_and_kept_whole() {
    let [nothing, meta, ty, body] =
        [quote!(), quote!(inline), quote!(dyn A + B), quote!({ 1 })].map(|it| fragment(&it));
    let item = quote!(#[#meta] #nothing fn f(a: &#ty) -> #ty where #ty: C #body);
    let function = Function::read(&mut Input::new(&item)).unwrap().unwrap();
    assert!(function.attrs[0].is("inline") && function.vis.is_empty());
    assert_eq!(function.parameters[0].ty.clone().into_iter().count(), 2);
    assert_same(&function.body, &quote!({ 1 }));
}

#[test]
fn literals_have_the_values_that_syn_gives_them() {
    let odd = r##"(0x1f32, 0b1_0u8, 0o17, 7f64, 1e3, 2.5f32, b'\xff', b'\'', r#"a\"#, "\x41\u{1_F600}\0\
        b")"##;
    Comparison.visit_expr(&syn::parse_str(odd).unwrap());
    let agrees = |(text, c, n, x): (String, char, u128, f64)| {
        let text = format!("({text:?}, {c:?}, {n:#x}, {n}, {:?})", x.abs());
        Comparison.visit_expr(&syn::parse_str(&text).unwrap());
    };
    Runner::new().seed(1).check(any(), agrees).assert_passed();
}
