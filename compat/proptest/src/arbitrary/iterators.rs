//! Implements `Arbitrary` for the standard iterators that own their items.

use std::fmt::Debug;
use std::iter::{self, *};
use std::{ascii, char as chars, option, result};

use super::Arbitrary;

arbitrary_wrapper! {
    [A: Arbitrary] Once<A> = |item, A| iter::once(item);
    [A: Arbitrary + Clone] Repeat<A> = |item, A| iter::repeat(item);
    [A: Arbitrary] option::IntoIter<A> = |item, Option<A>| item.into_iter();
    [A: Arbitrary] result::IntoIter<A> = |item, Result<A, ()>| item.into_iter();
    [A: Arbitrary + Iterator + Clone] Cycle<A> = |items, A| items.cycle();
    [A: Arbitrary + Iterator] Enumerate<A> = |items, A| items.enumerate();
    [A: Arbitrary + Iterator] Fuse<A> = |items, A| items.fuse();
    [A: Arbitrary + Iterator<Item: Debug>] Peekable<A> = |items, A| items.peekable();
    [A: Arbitrary + DoubleEndedIterator] Rev<A> = |items, A| items.rev();
    [A: Arbitrary + Iterator, B: Arbitrary + Iterator] Zip<A, B> = |(a, b), (A, B)| a.zip(b);
    [A: Arbitrary + Iterator, B: Arbitrary + Iterator<Item = A::Item>] Chain<A, B> = |(a, b), (A, B)| a.chain(b);
}

arbitrary_wrapper_with! {
    [Iterator] Skip<A> = |items, count: usize| items.skip(count);
    [Iterator] Take<A> = |items, count: usize| items.take(count);
}

arbitrary_from! {
    ascii::EscapeDefault = |byte, u8| ascii::escape_default(byte);
    chars::EscapeDebug = |c, char| c.escape_debug();
    chars::EscapeDefault = |c, char| c.escape_default();
    chars::EscapeUnicode = |c, char| c.escape_unicode();
    chars::ToLowercase = |c, char| c.to_lowercase();
    chars::ToUppercase = |c, char| c.to_uppercase();
    chars::DecodeUtf16<std::vec::IntoIter<u16>> = |units, Vec<u16>| char::decode_utf16(units);
}

arbitrary_constant!([A] Empty<A> = iter::empty(););
