//! The strategy for [`Faults`].
//!
//! The length of a stream is seldom known when its faults are drawn. So some faults repeat over a long range of
//! offsets, which reaches every place in the stream. The width of that range is chosen before its start, so that the
//! shrinker narrows it to the one offset that matters.

use std::io::ErrorKind;

use super::fault::{Effect, Faults, HardError, Transient};
use crate::choice::{Domain, Kind};
use crate::generate::{Odds, Sampler};
use crate::source::{Reject, Source};
use crate::strategy::arbitrary::Arbitrary;
use crate::strategy::catalog::collection::vec;
use crate::strategy::{Strategy, from_fn};

/// The most transient faults that one stream has.
const MAX_FAULTS: usize = 8;
/// The greatest offset of a fault, unless the user gives the stream's length.
const MAX_OFFSET: usize = u32::MAX as usize;
/// The most bytes between two occurrences of a repeated fault.
const MAX_PERIOD: i128 = 1 << 16;
/// The lengths that a stream of unknown length is taken to have. Each random offset lies within one of them.
const LIKELY_LENGTHS: [usize; 12] = [2, 4, 8, 16, 16, 32, 64, 128, 512, 2048, 1 << 14, 1 << 17];
/// The kinds of a hard error, unless the user names others. None of them means "try again" or "end of input".
const ERROR_KINDS: [ErrorKind; 4] =
    [ErrorKind::Other, ErrorKind::ConnectionReset, ErrorKind::BrokenPipe, ErrorKind::TimedOut];

/// A strategy for [`Faults`], which its methods adjust. Without adjustments it equals
/// `any::<Faults>()`: it gives short reads and writes, `Interrupted` and `Pending`, but no hard
/// error.
///
/// ```
/// use proptest_core::{io, prelude::*};
/// use std::io::Read;
///
/// forall!(data: Vec<u8>, faults in io::faults().with_errors().within(data.len()) => {
///     let mut reader = faults.reader(&data[..]);
///     let result = reader.read_to_end(&mut Vec::new());
///     result.is_err() == reader.has_failed()
/// });
/// ```
pub fn faults() -> FaultStrategy {
    FaultStrategy { interrupts: true, error_kinds: None, len: None }
}

/// The strategy that [`faults`] returns. It shrinks towards fewer, milder and earlier faults.
#[derive(Clone, Debug)]
#[must_use]
pub struct FaultStrategy {
    interrupts: bool,
    /// The kinds that a hard error may have, or `None` if no hard error is wanted.
    error_kinds: Option<Vec<ErrorKind>>,
    /// The length of the stream, or `None` if it is not known.
    len: Option<usize>,
}

impl FaultStrategy {
    /// Adds a hard error to three values in four. Its kind is `Other`, `ConnectionReset`, `BrokenPipe` or `TimedOut`.
    pub fn with_errors(self) -> Self {
        self.with_errors_of(ERROR_KINDS)
    }

    /// Like [`with_errors`](Self::with_errors), with one of these `kinds`.
    pub fn with_errors_of(self, kinds: impl Into<Vec<ErrorKind>>) -> Self {
        Self { error_kinds: Some(kinds.into()), ..self }
    }

    /// Leaves out `Interrupted`, for code that is meant to pass that error on to its caller.
    pub fn without_interrupts(self) -> Self {
        Self { interrupts: false, ..self }
    }

    /// Spreads the faults evenly over a stream of `len` bytes, its end included. Otherwise small offsets are the
    /// likeliest, and a hard error may lie past the end.
    pub fn within(self, len: usize) -> Self {
        Self { len: Some(len), ..self }
    }

    /// The domain of an offset, and of the distance between two offsets.
    fn offsets(&self) -> Domain {
        Domain::up_to(Kind::Unsigned, self.len.unwrap_or(MAX_OFFSET))
    }

    fn random_offset(&self, sampler: &mut Sampler<'_>) -> i128 {
        let len = self.len.unwrap_or_else(|| sampler.one_of(&LIKELY_LENGTHS));
        match sampler.uniform(4) {
            0 => sampler.within(0..=len as i128),
            _ => sampler.uniform(len.saturating_add(1)) as i128,
        }
    }

    fn transient(&self, source: &mut Source) -> Transient {
        let effects: &[Effect] = match self.interrupts {
            true => &[Effect::Short, Effect::Pending, Effect::Interrupted],
            false => &[Effect::Short, Effect::Pending],
        };
        let effect = effects[source.index(effects.len())];
        let offsets = self.offsets();
        let periods = Domain { kind: Kind::Unsigned, min: 1, max: MAX_PERIOD };
        let every = source.choose_usually(&periods, &|sampler| match sampler.uniform(4) {
            0 | 1 => Some(1),
            2 => Some(2 + sampler.uniform(7) as i128),
            _ => Some(self.random_offset(sampler)),
        });
        let width = source.choose_usually(&offsets, &|sampler| match sampler.uniform(12) {
            0 => Some(offsets.max),
            1 => Some(self.random_offset(sampler)),
            _ => Some(0),
        });
        let from = source.choose_usually(&offsets, &|sampler| {
            let covers_all = width == offsets.max && sampler.uniform(2) == 0;
            Some(if covers_all { 0 } else { self.random_offset(sampler) })
        }) as u64;
        Transient { effect, from, to: from.saturating_add(width as u64), every: every as u64 }
    }

    fn error(&self, kinds: &[ErrorKind], source: &mut Source) -> Result<Option<HardError>, Reject> {
        if kinds.is_empty() || kinds.contains(&ErrorKind::Interrupted) {
            return Err(Reject::misuse(
                "`with_errors_of` needs at least one kind of error, and none may be `Interrupted`, since a hard \
                 error never goes away and correct code would retry it for ever. `faults()` has single \
                 interruptions already",
            ));
        }
        source.alternative(Odds::Weighted(&[1, 3]), |source, index| {
            if index == 0 {
                return Ok(None);
            }
            let at = source
                .choose_usually(&self.offsets(), &|sampler| Some(self.random_offset(sampler)));
            Ok(Some(HardError { at: at as u64, kind: kinds[source.index(kinds.len())] }))
        })
    }
}

impl Strategy for FaultStrategy {
    type Value = Faults;

    fn generate(&self, source: &mut Source) -> Result<Faults, Reject> {
        let fault = from_fn(|source| Ok(self.transient(source)));
        let mut transient = source.draw(&vec(fault, ..=MAX_FAULTS))?;
        transient.sort_by_key(|fault| fault.from);
        let error = match &self.error_kinds {
            Some(kinds) => self.error(kinds, source)?,
            None => None,
        };
        Ok(Faults { transient, error })
    }

    fn __may_have_user_drop(&self) -> bool {
        false
    }
}

impl Arbitrary for Faults {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        faults().generate(source)
    }

    fn __may_have_user_drop() -> bool {
        false
    }
}
