//! Only so that configurations compile. The engine itself runs no case twice without need.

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

struct Nothing;

impl ResultCache for Nothing {
    fn key(&self, _: &ResultCacheKey) -> u64 {
        0
    }

    fn put(&mut self, _: u64, _: &TestCaseResult) {}

    fn get(&self, _: u64) -> Option<&TestCaseResult> {
        None
    }
}

pub fn noop_result_cache() -> Box<dyn ResultCache> {
    Box::new(Nothing)
}

pub fn basic_result_cache() -> Box<dyn ResultCache> {
    noop_result_cache()
}
