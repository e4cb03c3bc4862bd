//! What crosses between the processes: an order on each line to the child, and messages back.

use super::wire::{Wire, wire};
use crate::choice::float::Precision;
use crate::choice::{Domain, Kind, Node, Recording};
use crate::engine::case::marks::{Marks, Threads};
use crate::engine::case::{Depth, Description, Fault, Feedback, Phase, Verdict};
use crate::engine::execute::{Detail, Execution, Purpose, Repeats, Request};
use crate::generate::{CaseSeed, Pace};
use crate::panics::{Panic, Place};
use crate::report::{Binding, Manner, Mark, Origin, RuleCount, Rules, Way};
use crate::shrink::{Bar, Goal};
use crate::source::{
    Cause, DeadEnd, End, Fork, Guide, Input, Keep, Obstacle, Reach, Reject, Rest, Trail,
};

/// Sets a message apart from what the user's code prints.
pub(super) const MARKER: &str = "\u{1}forall\u{1}";

pub(super) struct Order {
    pub request: Request,
    /// If there is one, the child answers at that tick, and ends.
    pub last_tick: Option<u64>,
}

pub(super) enum Message {
    Ready,
    /// With the name of the draw that begins, if one does.
    Tick(Option<String>),
    /// Those of the running case so far, in case the process does not live through them.
    Panics(Vec<Panic>),
    Done(Box<Execution>, Option<DeadEnd>),
}

wire! {
    struct Order { request, last_tick }
    struct Request { input, keep, purpose, example, detail, depth, repeats }
    struct Input { guide, seed }
    struct CaseSeed { run, index, size, pace }
    struct Reach { cases, preemptions }
    struct Bar { best, goal }
    struct Execution { verdict, values, recording, description, marks, feedback, trail, cut_by, has_arguments }
    struct Marks { classes, rules, threads, pace, preemptions, caught }
    struct Rules { machine, counts }
    struct RuleCount { name, tried, ran }
    struct Mark { table, label, holds, cover }
    struct Trail { forks, values, end }
    struct Fork { domain, product, rest }
    struct Recording { nodes, weight }
    struct Node { domain, value, descendants }
    struct Domain { kind, min, max }
    struct Description { bindings, nodes, seconds, arguments, notes }
    struct Binding { name, value, pretty, is_free, step, is_in_step }
    struct Fault { manner, phase, panic }
    struct Panic { message, place, backtrace, is_unseen }
    struct Place { 0 }
    struct DeadEnd { message, tries }
}

wire! {
    enum Message { 'r' Ready, 't' Tick(draw), 'p' Panics(panics), 'd' Done(execution, filter) }
    enum Guide { 'n' None, 'v' Values(values), 'p' Prefix(values), 't' Tree(nodes), 'b' Bytes(bytes) }
    enum Goal { 'l' Lighter, 's' Simpler, 'p' Probe }
    enum Keep { 'l' Log, 'w' Trail(reach), 't' Tree }
    enum Purpose { 's' Search(origin), 'p' Probe, 'c' Confirm, 'k' Shrink(bar, steps), 'v' Vary, 'w' Show(nth) }
    enum Origin { 'g' Generated(way), 'e' Example(index), 's' Saved(place), 't' Token }
    enum Way { 'r' Random, 'e' Enumerated, 't' Targeted, 'f' Fuzzed, 'g' Guided, 'm' Met }
    enum Detail { 'b' Bare, 'd' Described, 'p' Printed(heading) }
    enum Depth { 'e' Edges, 'o' Operands }
    enum Repeats { 'r' Run, 's' Skip }
    enum End { 'l' Leaf, 'p' Pruned, 'c' Cut(obstacle) }
    enum Rest { 'v' Valid, 'f' Filtered, 'r' Refused }
    enum Obstacle { 'w' TooWide, 's' SizeHint, 'r' Recursion, 'f' Refusals, 't' Threads, 'p' Spinning, 'u' Turns, 'o' FollowUps }
    enum Verdict { 'p' Passed, 'r' Rejected(reject), 'f' Failed(fault), 's' Skipped }
    enum Manner { 'p' Panic, 'c' Crash(how), 'h' Hang, 'd' Deadlock, 'l' Livelock }
    enum Threads { 'n' None, 'p' NeverPreempted, 's' Scheduled, 'u' Unwound, 'e' Entangled, 'a' Apart, 'o' Overlapped }
    enum Phase { 'b' Body, 'd' Draw(name), 'a' Arguments, 'i' Idle }
    enum Cause { 'i' Invalid, 'a' Assumed, 'm' Misuse }
    enum Precision { 's' Single, 'd' Double }
    enum Kind {
        'i' Signed, 'u' Unsigned, 'f' Float(precision), 'c' Char, 'z' Size, 'p' Pick, 's' Sequence, 'g' Group
    }
}

impl Wire for Reject {
    fn put(&self, line: &mut String) {
        (self.cause(), self.reason().to_owned()).put(line);
    }

    fn take(line: &mut &str) -> Option<Self> {
        Some(Self::with(Cause::take(line)?, String::take(line)?.into()))
    }
}

impl Wire for Pace {
    fn put(&self, line: &mut String) {
        self.to_words().to_vec().put(line);
    }

    fn take(line: &mut &str) -> Option<Self> {
        Vec::take(line)?.try_into().ok().map(Self::from_words)
    }
}

impl Wire for Feedback {
    fn put(&self, line: &mut String) {
        self.scores.put(line);
    }

    fn take(line: &mut &str) -> Option<Self> {
        Some(Self {
            scores: Wire::take(line)?,
            #[cfg(any(test, forall_fuzz = "1"))]
            trace: Default::default(),
        })
    }
}
