//! The signal that reports the code coverage of each case. It exists only in builds by `cargo
//! forall fuzz`, which supplies the crate `forall_sensor`.

use std::mem;

use forall_sensor as sensor;

use super::signal::{Feedback, Signal, TraceDepth};
use super::trace::{BytesComparison, Edge, IntComparison};

/// The number of draws in each case whose own coverage is left out. Strategies are generic, so they
/// are compiled into the user's crate and instrumented with it. Leaving a draw out costs a pass
/// over all counters, so later draws are counted as part of the body.
const UNCOUNTED_DRAWS: u32 = 3;

/// Collects the edges that the body takes and, on request, the operands that it compares.
#[derive(Default)]
pub(crate) struct Coverage {
    edges: Vec<Edge>,
    /// True while the sensor's counters hold hits of the body that are not yet in `edges`.
    is_counting: bool,
    /// The number of times that the body of the running case has stopped to draw values.
    draws: u32,
}

impl Coverage {
    fn collect(&mut self) {
        if mem::take(&mut self.is_counting) {
            sensor::each_edge(|index, hits| self.edges.push(Edge { index, hits }));
        }
    }
}

impl Signal for Coverage {
    fn begin(&mut self, depth: TraceDepth) {
        self.draws = 0;
        if depth == TraceDepth::Operands {
            sensor::open();
        }
    }

    fn resume(&mut self) {
        if !mem::replace(&mut self.is_counting, true) {
            sensor::clear_edges();
        }
        sensor::resume();
    }

    fn pause(&mut self) {
        sensor::pause();
        self.draws += u32::from(self.is_counting);
        if self.draws <= UNCOUNTED_DRAWS {
            self.collect();
        }
    }

    fn end(&mut self, Feedback { trace, .. }: &mut Feedback) {
        let (numbers, texts) = sensor::close();
        self.collect();
        trace.edges = self.edges.clone();
        self.edges.clear();
        trace.stack_depth = sensor::stack_depth();
        trace.numbers.extend(numbers.map(|(site, bits, is_constant, [other, seen])| {
            IntComparison { site, bits, is_constant, seen, other }
        }));
        trace.texts.extend(texts.map(|(site, sides)| BytesComparison { site, sides }));
    }
}
