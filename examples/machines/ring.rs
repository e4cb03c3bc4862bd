//! Tests a ring buffer against a `VecDeque` as its model.

use std::collections::VecDeque;

use proptest_core::{prelude::*, stateful};

/// A ring buffer. One slot always stays empty, so that a full buffer differs from an empty one.
struct Ring {
    slots: Vec<u8>,
    read: usize,
    write: usize,
}

impl Ring {
    fn push(&mut self, x: u8) {
        self.slots[self.write] = x;
        self.write = (self.write + 1) % self.slots.len();
    }

    fn pop(&mut self) -> u8 {
        let x = self.slots[self.read];
        self.read = (self.read + 1) % self.slots.len();
        x
    }

    /// Bug: the result is wrong once `write` has wrapped around.
    fn len(&self) -> usize {
        self.write.abs_diff(self.read)
    }
}

struct RingTest {
    ring: Ring,
    model: VecDeque<u8>,
    capacity: usize,
}

#[state_machine]
impl RingTest {
    #[rule(when = self.model.len() < self.capacity)]
    fn push(&mut self, x: u8) {
        self.ring.push(x);
        self.model.push_back(x);
    }

    #[rule(when = !self.model.is_empty())]
    fn pop(&mut self) -> bool {
        Some(self.ring.pop()) == self.model.pop_front()
    }

    #[invariant]
    fn same_length(&self) {
        assert_eq!(self.ring.len(), self.model.len());
    }
}

pub fn case() {
    forall!(capacity in 1..16usize => {
        let ring = Ring { slots: vec![0; capacity + 1], read: 0, write: 0 };
        stateful::run(RingTest { ring, model: VecDeque::new(), capacity });
    });
}

#[cfg(test)]
pub const SHORTEST: &[&str] = &[
    "2; push(x = 0); push(x = 0); pop(); push(x = 0)",
    "2; push(x = 0); pop(); push(x = 0); push(x = 0)",
];
