//! One sort for the whole crate. Each use of std's is compiled anew, at a cost to every user's build.

use std::cmp::Ordering;

/// A stable sort.
pub(crate) fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let mut places = places(items.len(), &|a, b| compare(&items[a], &items[b]));
    for at in 0..items.len() {
        while places[at] != at {
            let place = places[at];
            items.swap(at, place);
            places.swap(at, place);
        }
    }
}

pub(crate) fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

/// Where each item belongs.
fn places(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..len);
    order.sort_by(|&a, &b| compare(a, b));
    let mut places = vec![0; len];
    order.into_iter().enumerate().for_each(|(place, item)| places[item] = place);
    places
}

#[test]
fn it_agrees_with_the_standard_sort() {
    let report = crate::Runner::new().seed(1).check(crate::any(), |mut pairs: Vec<(u8, u8)>| {
        let mut ours = pairs.clone();
        sort_by_key(&mut ours, |pair| pair.0 % 8);
        pairs.sort_by_key(|pair| pair.0 % 8);
        ours == pairs
    });
    report.assert_passed();
}
