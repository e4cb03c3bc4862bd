//! proptest's result cache API, present only so that existing configurations compile. The runner
//! never uses a cache, because the engine itself avoids running a test case twice.

use std::fmt::Debug;

use super::TestCaseResult;

#[derive(Debug)]
pub struct ResultCacheKey<'a>(&'a dyn Debug);

impl ResultCacheKey<'_> {
    pub fn value_debug(&self) -> &dyn Debug {
        self.0
    }
}

pub trait ResultCache {
    fn key(&self, key: &ResultCacheKey) -> u64;
    fn put(&mut self, key: u64, result: &TestCaseResult);
    fn get(&self, key: u64) -> Option<&TestCaseResult>;
}

/// A cache that stores nothing.
struct NoopCache;

impl ResultCache for NoopCache {
    fn key(&self, _: &ResultCacheKey) -> u64 {
        0
    }

    fn put(&mut self, _: u64, _: &TestCaseResult) {}

    fn get(&self, _: u64) -> Option<&TestCaseResult> {
        None
    }
}

pub fn noop_result_cache() -> Box<dyn ResultCache> {
    Box::new(NoopCache)
}

pub fn basic_result_cache() -> Box<dyn ResultCache> {
    noop_result_cache()
}
