//! Keeps compiled patterns, since the expression that names a strategy runs for every case.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::{Compiled, Output};

/// How many patterns a thread keeps for each output. A full cache starts afresh.
const CAPACITY: usize = 256;

thread_local! {
    static CACHES: RefCell<[HashMap<String, Arc<Compiled>>; 2]> = RefCell::default();
}

pub(super) fn compiled(pattern: &str, output: Output) -> Arc<Compiled> {
    CACHES.with_borrow_mut(|caches| {
        let cache = &mut caches[output as usize];
        if let Some(known) = cache.get(pattern) {
            return Arc::clone(known);
        }
        if cache.len() == CAPACITY {
            cache.clear();
        }
        let new = Arc::new(Compiled::new(pattern, output));
        cache.insert(pattern.to_owned(), Arc::clone(&new));
        new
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
