/// An iterator may be endless, so only this many of its items are used.
const MAX_ITEMS: usize = 256;

/// A short input may stand for a huge output, so only this many bytes of a reader are used.
const MAX_BYTES: u64 = 1 << 16;

/// Formats values, and discards the text.
fn render(values: std::fmt::Arguments<'_>) {
    let _ = std::fmt::write(&mut String::new(), values);
}

/// The first bytes that `reader` gives, or `None` if it fails.
fn read_start(reader: impl std::io::Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut reader.take(MAX_BYTES), &mut bytes).ok()?;
    Some(bytes)
}

/// The result of `build`, or `None` if it panics. A constructor's panics are for its own property to judge.
fn unless_panic<T>(build: impl FnOnce() -> T) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(build)).ok()
}

/// Any text, and as often one of `samples`.
fn text_like(samples: &'static [&'static str]) -> impl Strategy<Value = String> {
    one_of![select(samples).prop_map(String::from), any::<String>()]
}

/// Any bytes, and as often one of `samples`.
fn bytes_like(samples: &'static [&'static [u8]]) -> impl Strategy<Value = Vec<u8>> {
    one_of![select(samples).prop_map(Vec::from), any::<Vec<u8>>()]
}

/// An element for a collection. It owns memory, so that a double free shows, and it often repeats.
fn element() -> impl Strategy<Value = String> {
    proptest_core::string::string('a'..='d', 0..=2)
}

/// The values of a large strategy, which is built only when one is drawn.
fn lazily<T: std::fmt::Debug>(strategy: fn() -> BoxedStrategy<T>) -> impl Strategy<Value = T> {
    from_fn(move |source| source.draw(&strategy()))
}

/// Asserts that two values are equal. Values that print alike pass too, since NaN does not equal itself.
#[track_caller]
fn assert_same<T: PartialEq + std::fmt::Debug>(actual: &T, expected: &T) {
    if format!("{actual:?}") != format!("{expected:?}") {
        assert_eq!(actual, expected);
    }
}

/// `value`, or `None` if it does not equal itself, as when it holds a NaN.
fn comparable<T: PartialEq>(value: T) -> Option<T> {
    value.eq(&value).then_some(value)
}

/// Asserts that `hint`, from `size_hint`, is true of an iterator with `left` more items.
#[track_caller]
fn assert_hint_is_true(hint: (usize, Option<usize>), left: usize) {
    let is_true = hint.0 <= left && left <= hint.1.unwrap_or(left);
    assert!(is_true, "`size_hint` gave {:?} with {} items left", hint, left);
}

/// Asserts that each `size_hint` of `iterator` is true of the items that follow it.
#[track_caller]
fn check_size_hints(mut iterator: impl Iterator) {
    let mut hints = vec![iterator.size_hint()];
    while iterator.next().is_some() {
        if hints.len() > MAX_ITEMS {
            return;
        }
        hints.push(iterator.size_hint());
    }
    for (left, hint) in hints.into_iter().rev().enumerate() {
        assert_hint_is_true(hint, left);
    }
}

/// Asserts that `len` counts the items that `iterator` has left.
#[track_caller]
fn check_len(mut iterator: impl ExactSizeIterator) {
    for _ in 0..MAX_ITEMS {
        let len = iterator.len();
        if iterator.next().is_none() {
            return assert_eq!(len, 0, "`len` counted items after the last");
        }
        assert_eq!(iterator.len() + 1, len, "`len` did not go down by one");
    }
}

/// The first items of each iterator from `make`, or `None` if they vary, as random items or a hash
/// order do. Many iterators are compared, since a few may agree by chance.
fn steady_items<I: Iterator>(make: impl Fn() -> I) -> Option<Vec<I::Item>>
where
    I::Item: PartialEq,
{
    let items: Vec<_> = make().take(MAX_ITEMS).collect();
    (0..32).all(|_| make().take(MAX_ITEMS).collect::<Vec<_>>() == items).then_some(items)
}

/// Asserts that an iterator from `make` has the same items, and a true `size_hint`, whichever ends they are taken from.
#[track_caller]
fn check_both_ends<I>(make: impl Fn() -> I)
where
    I: DoubleEndedIterator,
    I::Item: PartialEq + std::fmt::Debug,
{
    let Some(items) = steady_items(&make).filter(|items| items.len() < MAX_ITEMS) else { return };
    let mut expected = std::collections::VecDeque::from(items);
    let mut iterator = make();
    for _ in 0..=expected.len() {
        assert_hint_is_true(iterator.size_hint(), expected.len());
        if draw(any::<bool>()) {
            assert_same(&iterator.next_back(), &expected.pop_back());
        } else {
            assert_same(&iterator.next(), &expected.pop_front());
        }
    }
}

/// Asserts that `nth`, `count`, `last` and `fold` agree with `next`, on an iterator from `make`.
#[track_caller]
fn check_many_at_once<I>(make: impl Fn() -> I)
where
    I: Iterator,
    I::Item: PartialEq + std::fmt::Debug,
{
    let Some(mut expected) = steady_items(&make) else { return };
    let has_all_items = expected.len() < MAX_ITEMS;
    let mut iterator = make();
    for _ in 0..draw(0..4) {
        if expected.is_empty() {
            break;
        } else if draw(any::<bool>()) {
            assert_same(&iterator.next(), &Some(expected.remove(0)));
        } else {
            let skipped = draw(0..expected.len());
            assert_same(&iterator.nth(skipped), &expected.drain(..=skipped).next_back());
        }
    }
    if !has_all_items {
        return;
    }
    match draw(0..4) {
        0 => assert_eq!(iterator.count(), expected.len(), "`count` miscounted"),
        1 => assert_same(&iterator.last(), &expected.pop()),
        2 => {
            let past_the_end = expected.len().saturating_add(draw(select(&[0, 1, usize::MAX][..])));
            assert_same(&iterator.nth(past_the_end), &None);
        }
        _ => {
            let folded = iterator.fold(Vec::new(), |mut folded, item| {
                folded.push(item);
                folded
            });
            assert_same(&folded, &expected);
        }
    }
}
