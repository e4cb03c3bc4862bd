//! [`cancellable`], which drops a future at an await that is drawn for the running case.

use std::fmt;
use std::future::{IntoFuture, poll_fn};
use std::task::Poll;

use crate::engine::case::Name;
use crate::engine::case::body::running;
use crate::source::Cancel;
use crate::strategy::from_fn;

const NAME: Name = Name::Pattern("cancelled");

/// Runs `future`, and in some cases drops it at an await, as a timeout or a `select!` would. The
/// result is then `None`. The future may be dropped as it begins to wait, after other tasks have
/// had a turn, or once it has been woken but before it continues.
///
/// The moment is drawn for the running case, and shrinks towards never. Only an await at which the
/// future is really pending counts.
///
/// # Panics
///
/// If no case is running on this thread.
#[track_caller]
pub fn cancellable<F: IntoFuture>(future: F) -> impl Future<Output = Option<F::Output>> {
    let mut cancellation = Cancellation::draw();
    let mut future = Some(Box::pin(future.into_future()));
    poll_fn(move |context| {
        let running = future.as_mut().expect("`cancellable` was polled after its end");
        let output = match cancellation.allows_poll().then(|| running.as_mut().poll(context)) {
            Some(Poll::Ready(output)) => Some(output),
            Some(Poll::Pending) if !cancellation.is_due() => {
                cancellation.is_pending = cancellation.is_due();
                if cancellation.is_pending {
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

/// Decides when one future is dropped. Each await has three *moments* at which that may happen.
struct Cancellation {
    cancel: Cancel,
    /// The number of moments that have passed.
    moments: usize,
    /// True if the future is to be dropped the next time it is polled, without being run.
    is_pending: bool,
    /// The index of the binding that describes this cancellation, if a report may show this run.
    binding: Option<usize>,
}

impl Cancellation {
    #[track_caller]
    fn draw() -> Self {
        let case = running("concurrent::cancellable");
        let Drawn(cancel) = case.bind(NAME, &from_fn(|source| Ok(Drawn(source.cancel()))));
        let binding = case.shown_binding();
        if let Some(binding) = binding {
            case.set_pretty(binding, "never".to_owned());
        }
        case.enter();
        Self { cancel, moments: 0, is_pending: false, binding }
    }

    /// Whether the future may be polled now, rather than dropped on being woken.
    fn allows_poll(&mut self) -> bool {
        self.moments == 0 || !self.is_pending && !self.is_due()
    }

    /// Passes one moment, and returns whether the future is to be dropped at it.
    fn is_due(&mut self) -> bool {
        let case = running("concurrent::cancellable");
        let moment = self.moments;
        self.moments += 1;
        let is_due = match self.cancel {
            Cancel::Never => false,
            Cancel::At(drawn) => drawn == moment,
            Cancel::Stepwise => case.source().turn(2, true) == 1,
        };
        case.end_draw(NAME);
        let moments = self.moments.try_into().unwrap_or(u16::MAX);
        case.annotate(|annotations| {
            annotations.schedule_stats.moments = annotations.schedule_stats.moments.max(moments)
        });
        if is_due {
            if let Some(binding) = self.binding {
                case.set_pretty(binding, when(moment));
            }
            case.enter();
        }
        is_due
    }
}

/// Describes the moment with this index, such as "during await 2".
fn when(moment: usize) -> String {
    format!("{} await {}", ["at", "during", "when woken from"][moment % 3], moment / 3 + 1)
}

/// A drawn cancellation, with the `Debug` text under which it is saved.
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
