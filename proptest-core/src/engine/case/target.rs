//! `target!`: the signal by which a body scores its own case, so that the search can maximise the
//! score.

use super::outside::case_for;
use super::signal::{Feedback, Signal};

/// The highest score that each `target!` has given in the running case, with the text of its
/// expression.
#[derive(Default)]
struct Targets(Vec<(String, f64)>);

impl Signal for Targets {
    fn end(&mut self, into: &mut Feedback) {
        into.scores.append(&mut self.0);
    }
}

/// The expansion of `target!`: records `score` for the running case. A NaN is ignored.
#[track_caller]
pub fn target(expression: &'static str, score: f64) {
    if let Some(case) = case_for("target!").filter(|_| !score.is_nan()) {
        let Targets(scores) = &mut *case.signal();
        match scores.iter_mut().find(|(known, _)| known == expression) {
            Some((_, highest)) => *highest = highest.max(score),
            None => scores.push((expression.to_owned(), score)),
        }
    }
}

#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`target!` takes a number, and `{Self}` is none",
    note = "give it an integer or a float, such as `path.len()` or `elapsed.as_secs_f64()`"
)]
pub trait Score {
    fn score(self) -> f64;
}

macro_rules! scores {
    ($($number:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Score for $number {
            #[inline]
            fn score(self) -> f64 {
                self as f64
            }
        }
    )*};
}

scores!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);

#[diagnostic::do_not_recommend]
impl<T: Score + Copy> Score for &T {
    fn score(self) -> f64 {
        (*self).score()
    }
}
