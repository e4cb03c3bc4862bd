//! Drops a future at a drawn moment.

use std::fmt;
use std::future::{IntoFuture, poll_fn};
use std::task::Poll;

use crate::engine::case::Name;
use crate::engine::case::body::running;
use crate::source::Cancel;
use crate::strategy::from_fn;

const NAME: Name = Name::Pattern("cancelled");

/// Runs `future`, and in some cases drops it at an await, as a timeout or a `select!` would. It then gives
/// `None`. That may be as it begins to wait, after others have had a turn, or once it has been woken and before
/// it goes on.
///
/// The moment is drawn for the running case, and shrinks towards never. Only an await at which the future
/// is really pending counts.
///
/// # Panics
///
/// If no case is running on this thread.
#[track_caller]
pub fn cancellable<F: IntoFuture>(future: F) -> impl Future<Output = Option<F::Output>> {
    let mut fate = Fate::draw();
    let mut future = Some(Box::pin(future.into_future()));
    poll_fn(move |context| {
        let running = future.as_mut().expect("`cancellable` was polled after its end");
        let output = match fate.lets_it_go_on().then(|| running.as_mut().poll(context)) {
            Some(Poll::Ready(output)) => Some(output),
            Some(Poll::Pending) if !fate.strikes() => {
                fate.is_doomed = fate.strikes();
                if fate.is_doomed {
                    context.waker().wake_by_ref();
                }
                return Poll::Pending;
            }
            _ => None,
        };
        future = None;
        Poll::Ready(output)
    })
}

struct Fate {
    cancel: Cancel,
    /// How many have come: three for each await.
    moments: usize,
    /// Whether the future is to be dropped at its next turn.
    is_doomed: bool,
    /// The one that a report shows.
    binding: Option<usize>,
}

impl Fate {
    #[track_caller]
    fn draw() -> Self {
        let case = running("concurrent::cancellable");
        let Drawn(cancel) = case.bind(NAME, &from_fn(|source| Ok(Drawn(source.cancel()))));
        let binding = case.shown_binding();
        binding.into_iter().for_each(|binding| case.set_pretty(binding, "never".to_owned()));
        case.enter();
        Self { cancel, moments: 0, is_doomed: false, binding }
    }

    fn lets_it_go_on(&mut self) -> bool {
        self.moments == 0 || !self.is_doomed && !self.strikes()
    }

    /// Whether the next moment is the one.
    fn strikes(&mut self) -> bool {
        let case = running("concurrent::cancellable");
        let moment = self.moments;
        self.moments += 1;
        let strikes = match self.cancel {
            Cancel::Never => false,
            Cancel::At(it) => it == moment,
            Cancel::Stepwise => case.source().turn(2, true) == 1,
        };
        case.end_draw(NAME);
        let moments = self.moments.try_into().unwrap_or(u16::MAX);
        case.annotate(|annotations| {
            annotations.schedule_stats.moments = annotations.schedule_stats.moments.max(moments)
        });
        if strikes {
            self.binding.into_iter().for_each(|binding| case.set_pretty(binding, when(moment)));
            case.enter();
        }
        strikes
    }
}

fn when(moment: usize) -> String {
    format!("{} await {}", ["at", "during", "when woken from"][moment % 3], moment / 3 + 1)
}

struct Drawn(Cancel);

impl fmt::Debug for Drawn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Cancel::Never => f.write_str("[never]"),
            Cancel::At(moment) => write!(f, "[{}]", when(moment)),
            Cancel::Stepwise => f.write_str("[step by step]"),
        }
    }
}
