//! Races in shared data structures, which are tested against a sequential model with randomly drawn
//! calls.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use proptest_core::concurrent::{FollowUps, Model, run_scheduled};
use proptest_core::prelude::*;
use shuttle::sync::atomic::{AtomicU32, AtomicU64};

use crate::Version::{self, Racy, Sound};

#[derive(Arbitrary, Debug)]
enum Call {
    Acquire,
    Release,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Held(u32);

impl Model for Held {
    type Call = Call;
    type Output = bool;

    fn calls(&self) -> impl Strategy<Value = Call> {
        any()
    }

    fn apply(&mut self, call: &Call) -> bool {
        let before = self.0;
        self.0 =
            if let Call::Acquire = call { (before + 1).min(3) } else { before.saturating_sub(1) };
        self.0 != before
    }
}

/// A semaphore gives out more than its three permits, because it checks its count and raises it in
/// two steps.
pub fn check_then_act(version: Version) {
    run_scheduled(Held(0), AtomicU32::default, move |held, call| match (call, version) {
        (Call::Acquire, Racy) => held.load(SeqCst) < 3 && (held.fetch_add(1, SeqCst), true).1,
        (Call::Acquire, Sound) => {
            held.fetch_update(SeqCst, SeqCst, |n| (n < 3).then_some(n + 1)).is_ok()
        }
        (Call::Release, _) => held.fetch_update(SeqCst, SeqCst, |n| n.checked_sub(1)).is_ok(),
    });
}

/// A lock-free stack of four free slots. In the correct version, the upper half of `head` counts
/// changes, to prevent the ABA problem.
struct FreeList {
    head: AtomicU64,
    next: [AtomicU32; 4],
    tick: u64,
}

impl FreeList {
    const END: u32 = 99;

    fn new(version: Version) -> Self {
        let next = [1, 2, 3, Self::END].map(AtomicU32::new);
        Self { head: 0.into(), next, tick: u64::from(version == Sound) << 32 }
    }

    fn replace_head(&self, old: u64, slot: u32) -> bool {
        let new = ((old >> 32 << 32) + self.tick) | u64::from(slot);
        self.head.compare_exchange(old, new, SeqCst, SeqCst).is_ok()
    }

    fn alloc(&self) -> Option<u32> {
        loop {
            let head = self.head.load(SeqCst);
            if self.replace_head(head, self.next.get(head as u32 as usize)?.load(SeqCst)) {
                return Some(head as u32);
            }
        }
    }

    fn free(&self, slot: u32) {
        loop {
            let head = self.head.load(SeqCst);
            self.next[slot as usize].store(head as u32, SeqCst);
            if self.replace_head(head, slot) {
                return;
            }
        }
    }
}

/// A model in which every call returns true, for tests whose calls check their own results.
#[derive(Clone, PartialEq, Eq, Hash)]
struct AllWell;

impl Model for AllWell {
    type Call = Call;
    type Output = bool;

    fn calls(&self) -> impl Strategy<Value = Call> {
        any()
    }

    fn apply(&mut self, _: &Call) -> bool {
        true
    }
}

/// The ABA problem makes the free list hand out one slot twice. A table beside the list tracks
/// which slots are in use.
pub fn aba(version: Version) {
    let new = move || (FreeList::new(version), <[AtomicBool; 4]>::default());
    run_scheduled(AllWell, new, |(list, is_out), call| match call {
        Call::Acquire => list.alloc().is_none_or(|slot| !is_out[slot as usize].swap(true, SeqCst)),
        Call::Release => {
            if let Some(slot) = is_out.iter().position(|is_out| is_out.swap(false, SeqCst)) {
                list.free(slot as u32);
            }
            true
        }
    });
}

#[derive(Clone, Debug)]
enum SlotCall {
    Alloc,
    Free(u32),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Stack(Vec<u32>);

impl Model for Stack {
    type Call = SlotCall;
    type Output = Option<u32>;

    const FOLLOW_UPS: Option<FollowUps<Self>> =
        Some(|_, slot| Vec::from_iter(slot.map(SlotCall::Free)));

    fn calls(&self) -> impl Strategy<Value = SlotCall> {
        Just(SlotCall::Alloc)
    }

    fn apply(&mut self, call: &SlotCall) -> Option<u32> {
        let SlotCall::Free(slot) = *call else { return self.0.pop() };
        self.0.push(slot);
        None
    }
}

/// The same race as [`aba`], but each `Free` call is a follow-up that uses the slot which an
/// earlier `Alloc` returned.
pub fn aba_by_follow_ups(version: Version) {
    run_scheduled(
        Stack(vec![3, 2, 1, 0]),
        move || FreeList::new(version),
        |list, call| {
            let SlotCall::Free(slot) = *call else { return list.alloc() };
            list.free(slot);
            None
        },
    );
}
