//! Drops a future at a drawn moment.

use std::fmt;
use std::future::{IntoFuture, poll_fn};
use std::task::Poll;

use crate::case::body::running;
use crate::case::{Case, Name};
use crate::source::Cancel;
use crate::strategy::from_fn;

/// Runs `future`, and in some cases drops it at an await, as a timeout or a `select!` would. It then gives
/// `None`. That may be as it begins to wait, or once it has been woken and before it goes on.
///
/// The moment is drawn for the running case, and shrinks towards never. Only an await at which the future
/// is really pending counts.
///
/// # Panics
///
/// If no case is running on this thread.
#[track_caller]
pub fn cancellable<F: IntoFuture>(future: F) -> impl Future<Output = Option<F::Output>> {
    let (mut fate, mut future) = (Fate::draw(), Some(Box::pin(future.into_future())));
    poll_fn(move |context| {
        let running = future.as_mut().expect("`cancellable` was polled after its end");
        let is_struck = fate.moments > 0 && fate.strikes();
        let output = match (!is_struck).then(|| running.as_mut().poll(context)) {
            Some(Poll::Ready(output)) => Some(output),
            Some(Poll::Pending) if !fate.strikes() => return Poll::Pending,
            _ => None,
        };
        future = None;
        Poll::Ready(output)
    })
}

struct Fate {
    cancel: Cancel,
    /// How many have come: two for each await.
    moments: usize,
    /// The one that a report shows.
    binding: Option<usize>,
}

impl Fate {
    #[track_caller]
    fn draw() -> Self {
        let case = running("concurrent::cancellable");
        let cancel = case.bind(Name::Pattern("cancelled"), &from_fn(|source| Ok(source.cancel())));
        let binding = case.shown_binding();
        binding.into_iter().for_each(|binding| case.retell(binding, "never".to_owned()));
        case.enter();
        Self { cancel, moments: 0, binding }
    }

    /// Whether the future is to be dropped now.
    fn strikes(&mut self) -> bool {
        let moment = self.moments;
        self.moments += 1;
        let strikes = match self.cancel {
            Cancel::Never => false,
            Cancel::At(it) => it == moment,
            Cancel::Stepwise => running("concurrent::cancellable").source().turn(2, true) == 1,
        };
        if let Some(case) = Case::current() {
            let moments = self.moments.try_into().unwrap_or(u16::MAX);
            case.mark(|marks| marks.pace.moments = marks.pace.moments.max(moments));
            if strikes {
                self.binding.into_iter().for_each(|binding| case.retell(binding, when(moment)));
                case.enter();
            }
        }
        strikes
    }
}

fn when(moment: usize) -> String {
    format!("{} await {}", ["at", "when woken from"][moment % 2], moment / 2 + 1)
}

impl fmt::Debug for Cancel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Never => f.write_str("[never]"),
            Self::At(moment) => write!(f, "[{}]", when(moment)),
            Self::Stepwise => f.write_str("[step by step]"),
        }
    }
}
