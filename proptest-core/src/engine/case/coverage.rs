//! The signal of instrumented code. `cargo forall fuzz` supplies the crate `forall_sensor`.

use std::mem;

use forall_sensor as sensor;

use super::signal::{Depth, Feedback, Signal};
use super::trace::{Edge, Numbers, Texts};

/// Our generic code is compiled into the user's crate, and instrumented with it. To leave out the edges
/// of a draw costs a pass over all counters, so that is done for the arguments and so many more.
const UNCOUNTED_DRAWS: u32 = 3;

#[derive(Default)]
pub(crate) struct Coverage {
    edges: Vec<Edge>,
    is_counting: bool,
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
    fn begin(&mut self, depth: Depth) {
        self.draws = 0;
        if depth == Depth::Operands {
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
        self.draws += 1;
        if self.draws <= UNCOUNTED_DRAWS {
            self.collect();
        }
    }

    fn end(&mut self, Feedback { trace, .. }: &mut Feedback) {
        let (numbers, texts) = sensor::close();
        self.collect();
        trace.edges = self.edges.clone();
        self.edges.clear();
        trace.numbers.extend(numbers.map(|(site, bits, is_constant, [other, seen])| Numbers {
            site,
            bits,
            is_constant,
            seen,
            other,
        }));
        trace.texts.extend(texts.map(|(site, sides)| Texts { site, sides }));
    }
}
