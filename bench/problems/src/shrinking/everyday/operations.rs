//! Shrinking problems on lists of operations that are applied to some state.

use std::collections::VecDeque;

use proptest_core::prelude::*;

use crate::shrinking::{Problem, Row};

pub fn rows() -> Vec<Row> {
    vec![stack_as_queue(), stale_cache(), full_account()]
}

#[derive(Debug, Arbitrary)]
enum Queue {
    Push(u8),
    Pop,
    Clear,
}

/// Fails for operations that expose a queue which pops from the wrong end.
fn stack_as_queue() -> Row {
    use Queue::*;
    Problem::new("operations, stack as queue", vec![Push(0), Push(1), Pop], |steps| {
        let mut queue = VecDeque::new();
        for step in steps {
            match step {
                Push(x) => queue.push_back(x),
                Pop if queue.front() != queue.back() => return true,
                Pop => drop(queue.pop_front()),
                Clear => queue.clear(),
            }
        }
        false
    })
    .over(any::<Vec<Queue>>())
}

#[derive(Debug)]
enum Store {
    Put(usize, i32),
    Get(usize),
    Delete(usize),
}

/// Fails for operations that expose a store which caches what it reads, but does not evict on a
/// delete.
fn stale_cache() -> Row {
    use Store::*;
    const KEYS: usize = 8;
    let step = one_of![
        (0..KEYS, any::<i32>()).prop_map(|(key, value)| Put(key, value)),
        (0..KEYS).prop_map(Get),
        (0..KEYS).prop_map(Delete),
    ];
    Problem::new("operations, stale cache", vec![Put(0, 0), Get(0), Delete(0), Get(0)], |steps| {
        let mut stored = [None; KEYS];
        let mut cached = [None; KEYS];
        for step in steps {
            match *step {
                Put(key, value) => {
                    stored[key] = Some(value);
                    cached[key] = None;
                }
                Get(key) if cached[key].or(stored[key]) != stored[key] => return true,
                Get(key) => cached[key] = stored[key],
                Delete(key) => stored[key] = None,
            }
        }
        false
    })
    .over(vec(step, ..))
}

#[derive(Debug, Arbitrary)]
enum Account {
    Deposit(#[strategy(1..=100)] u32),
    Withdraw(#[strategy(1..=100)] u32),
}

/// Fails for deposits and withdrawals that take the balance above 250 at some point.
fn full_account() -> Row {
    use Account::*;
    Problem::new(
        "operations, full account",
        vec![Deposit(51), Deposit(100), Deposit(100)],
        |steps| {
            let mut balance = 0u32;
            steps.iter().any(|step| {
                balance = match step {
                    Deposit(amount) => balance + amount,
                    Withdraw(amount) => balance.saturating_sub(*amount),
                };
                balance > 250
            })
        },
    )
    .over(any::<Vec<Account>>())
}
