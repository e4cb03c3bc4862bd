//! A cache of compiled patterns for each thread. The expression `regex(..)` is evaluated again for
//! every test case, and compiling the pattern each time would dominate the run.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::{Compiled, Output};

/// The most patterns that a thread caches for text, and again for bytes. A full cache is emptied.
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
