//! Keeps compiled patterns, since the expression that names a strategy runs for every case.

use std::cell::RefCell;
use std::sync::Arc;

use super::{Compiled, Output};

/// How many patterns a thread keeps for each output. A full cache starts afresh.
const CAPACITY: usize = 256;

/// In the order of the patterns.
type Cache = Vec<(String, Arc<Compiled>)>;

thread_local! {
    static CACHES: RefCell<[Cache; 2]> = const { RefCell::new([Vec::new(), Vec::new()]) };
}

pub(super) fn compiled(pattern: &str, output: Output) -> Arc<Compiled> {
    CACHES.with_borrow_mut(|caches| {
        let cache = &mut caches[output as usize];
        let mut at = match cache.binary_search_by(|known| known.0.as_str().cmp(pattern)) {
            Ok(at) => return Arc::clone(&cache[at].1),
            Err(at) => at,
        };
        if cache.len() == CAPACITY {
            (*cache, at) = (Vec::new(), 0);
        }
        cache.insert(at, (pattern.to_owned(), Arc::new(Compiled::new(pattern, output))));
        Arc::clone(&cache[at].1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_compiled_once_for_each_output() {
        let first = compiled("a+", Output::Text);
        assert!(!Arc::ptr_eq(&first, &compiled("a+", Output::Bytes)));
        assert!(Arc::ptr_eq(&first, &compiled("a+", Output::Text)));
    }

    #[test]
    fn old_patterns_are_let_go() {
        let first = Arc::downgrade(&compiled("first", Output::Text));
        (0..CAPACITY).for_each(|n| drop(compiled(&n.to_string(), Output::Text)));
        assert!(first.upgrade().is_none());
    }
}
