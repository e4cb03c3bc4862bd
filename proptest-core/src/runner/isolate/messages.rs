//! What crosses between the processes: a [`Job`] on each line to the child, and messages back.

use super::wire::{Wire, wire};
use crate::choice::float::Precision;
use crate::choice::{
    CaseSeed, Cause, Domain, End, Input, Kind, Node, Obstacle, Recording, Reject, Trail, Walk,
};
use crate::quiet::Place;
use crate::report::{Binding, Mark, Rules};
use crate::runner::fault::{Fault, Manner, Stop};
use crate::runner::job::{Detail, Job, Run};
use crate::runner::marks::Marks;
use crate::runner::watch::{Description, Halt};
use crate::shrink::Bar;

/// Sets a message apart from what the user's code prints.
pub(super) const MARKER: &str = "\u{1}forall\u{1}";

pub(super) enum Message {
    Ready,
    Tick,
    /// With the subject's dead filter.
    Done(Box<Run>, Option<(String, u64)>),
}

wire! {
    struct Job { input, example, detail, halt, bar, heading, is_observed }
    struct Walk { path, seed, limit }
    struct CaseSeed { run, index, size }
    struct Bar { best, must_be_lighter }
    struct Run { result, values, recording, description, marks, trail, cut_by }
    struct Marks { classes, rules, scores, is_race }
    struct Rules { machine, counts }
    struct Mark { table, label, holds, required }
    struct Trail { domains, values, end }
    struct Recording { nodes, weight }
    struct Node { domain, value, descendants }
    struct Domain { kind, min, max }
    struct Description { bindings, nodes, seconds, choices, arguments, notes }
    struct Binding { name, value, pretty, is_free, step }
    struct Fault { manner, message, place, backtrace }
    struct Place { 0 }
}

wire! {
    enum Message { 'r' Ready, 't' Tick, 'd' Done(run, filter) }
    enum Input {
        'r' Random(seed), 'v' Values(values), 's' Script(nodes), 'h' Varied(nodes, seed), 'w' Walk(walk),
        'b' Bytes(bytes)
    }
    enum End { 'l' Leaf, 'p' Pruned, 'c' Cut(obstacle) }
    enum Obstacle { 'w' TooWide, 's' SizeHint, 'r' Recursion, 'f' Refusals, 't' Threads }
    enum Detail { 'v' Values, 'r' Recording, 'd' Description, 'b' Backtrace }
    enum Halt { 'n' Never, 't' AtTick(tick), 'c' AfterChoices(count) }
    enum Stop { 'r' Rejected(reject), 'f' Failed(fault), 's' Skipped }
    enum Manner { 'b' Body, 'g' Generator(name), 'c' Crash(how), 'h' Hang }
    enum Cause { 'i' Invalid, 'm' Misuse }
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
