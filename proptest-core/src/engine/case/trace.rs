//! What instrumented code did in one case.

#[derive(Clone, Default)]
pub(crate) struct Trace {
    pub edges: Vec<Edge>,
    /// These two are in the order of time, and empty unless operands were asked for.
    pub numbers: Vec<Numbers>,
    pub texts: Vec<Texts>,
}

/// A branch of the compiled code.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub index: u32,
    pub hits: u8,
}

/// A comparison of two integers, of which we do not learn the operator.
#[derive(Clone, Copy)]
pub(crate) struct Numbers {
    /// A hash of its place in the code.
    pub site: u16,
    pub bits: u8,
    /// Whether `other` is the same in every case.
    pub is_constant: bool,
    pub seen: u64,
    pub other: u64,
}

impl Numbers {
    pub fn mask(&self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    /// With so much added to `other`.
    pub fn plus(self, offset: u64) -> Self {
        Self { other: self.other.wrapping_add(offset) & self.mask(), ..self }
    }

    /// Reads the operand's bits of `word` as a number with a sign.
    pub fn signed(&self, word: u64) -> i128 {
        ((word << (64 - self.bits)) as i64 >> (64 - self.bits)).into()
    }

    /// What would have to be added to `seen`, the shorter way round.
    pub fn gap(&self) -> i128 {
        self.signed(self.other.wrapping_sub(self.seen))
    }
}

/// A comparison of two strings of bytes that differ, each cut to its start.
#[derive(Clone)]
pub(crate) struct Texts {
    pub site: u16,
    pub sides: [Vec<u8>; 2],
}
