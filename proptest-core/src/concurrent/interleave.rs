//! Polls several futures in a drawn order.

use std::future::{IntoFuture, poll_fn};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Wake, Waker};

use super::scheduler::{Point, Scheduler};
use super::story::{Cast, Stop};
use crate::engine::case::body::running;
use sealed::{Slot, Slots};

/// Runs `futures` to their ends, polling those that are woken in an order that is drawn for the running
/// case. It gives their outputs in their own order: a `Vec` for a collection, and a tuple for a tuple.
///
/// ```
/// use proptest_core::concurrent::interleave;
///
/// # async fn withdraw(amount: u32) -> bool { true }
/// # async fn in_an_async_property() {
/// let paid = interleave([withdraw(70), withdraw(50)]).await;
/// assert_ne!(paid, [true, true]);
/// # }
/// ```
///
/// Await it in the property's own future, and not in a task that you spawn.
/// Another future can only come between where one is really pending, and not at a lock that is free.
/// If all wait for each other, so does this: put a timeout around it.
///
/// # Panics
///
/// If no case is running on this thread.
#[track_caller]
pub fn interleave<Shape, F: Futures<Shape>>(futures: F) -> impl Future<Output = F::Outputs> {
    let mut slots = futures.start();
    let mut driver =
        Driver::new(Scheduler::draw("concurrent::interleave", Cast::Futures), slots.len());
    poll_fn(move |context| {
        driver.poll(context, &mut |nth, context| slots.poll(nth, context)).map(|()| slots.outputs())
    })
}

/// What [`interleave`] takes: any collection of futures of one type, or a tuple of up to eight of any types.
pub trait Futures<Shape> {
    /// What they give.
    type Outputs;
    #[doc(hidden)]
    fn start(self) -> impl Slots<Outputs = Self::Outputs>;
}

mod sealed {
    use super::*;

    pub struct Collection;
    pub struct Tuple;

    /// A future, and then its output.
    pub struct Slot<F: Future>(Option<Pin<Box<F>>>, Option<F::Output>);

    impl<F: Future> Slot<F> {
        pub fn new(future: impl IntoFuture<IntoFuture = F>) -> Self {
            Self(Some(Box::pin(future.into_future())), None)
        }

        /// One that ends is dropped at once, with whatever it holds.
        pub fn poll(&mut self, context: &mut Context<'_>) -> Poll<()> {
            let Some(future) = &mut self.0 else { return Poll::Ready(()) };
            future.as_mut().poll(context).map(|output| *self = Self(None, Some(output)))
        }

        pub fn output(&mut self) -> F::Output {
            self.1.take().expect("`interleave` was polled after its end")
        }
    }

    pub trait Slots {
        type Outputs;
        fn len(&self) -> usize;
        fn poll(&mut self, nth: usize, context: &mut Context<'_>) -> Poll<()>;
        fn outputs(&mut self) -> Self::Outputs;
    }
}

impl<I: IntoIterator<Item: IntoFuture>> Futures<sealed::Collection> for I {
    type Outputs = Vec<<I::Item as IntoFuture>::Output>;

    fn start(self) -> impl Slots<Outputs = Self::Outputs> {
        Vec::from_iter(self.into_iter().map(Slot::new))
    }
}

impl<F: Future> Slots for Vec<Slot<F>> {
    type Outputs = Vec<F::Output>;

    fn len(&self) -> usize {
        self.len()
    }

    fn poll(&mut self, nth: usize, context: &mut Context<'_>) -> Poll<()> {
        self[nth].poll(context)
    }

    fn outputs(&mut self) -> Self::Outputs {
        self.iter_mut().map(Slot::output).collect()
    }
}

macro_rules! tuples {
    ($(($($F:ident $nth:tt),*))*) => {$(
        impl<$($F: IntoFuture),*> Futures<sealed::Tuple> for ($($F,)*) {
            type Outputs = ($($F::Output,)*);

            fn start(self) -> impl Slots<Outputs = Self::Outputs> {
                ($(Slot::new(self.$nth),)*)
            }
        }

        impl<$($F: Future),*> Slots for ($(Slot<$F>,)*) {
            type Outputs = ($($F::Output,)*);

            fn len(&self) -> usize {
                [$($nth),*].len()
            }

            fn poll(&mut self, nth: usize, context: &mut Context<'_>) -> Poll<()> {
                match nth {
                    $($nth => self.$nth.poll(context),)*
                    _ => Poll::Ready(()),
                }
            }

            fn outputs(&mut self) -> Self::Outputs {
                ($(self.$nth.output(),)*)
            }
        }
    )*};
}

tuples! {
    (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6) (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}

struct Driver {
    scheduler: Scheduler,
    /// Those of the futures that have not ended, with their indices.
    bells: Vec<(usize, Arc<Bell>)>,
    executor: Arc<Mutex<Waker>>,
    /// The future that was polled last. It passes, unless it is seen to wait or to end.
    last: Option<(usize, Stop)>,
}

/// The waker of one future.
struct Bell {
    has_rung: AtomicBool,
    executor: Arc<Mutex<Waker>>,
}

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        self.has_rung.store(true, SeqCst);
        let executor = self.executor.lock().unwrap_or_else(PoisonError::into_inner).clone();
        executor.wake();
    }
}

impl Driver {
    fn new(scheduler: Scheduler, len: usize) -> Self {
        let executor = Arc::new(Mutex::new(Waker::noop().clone()));
        let bell =
            |nth| (nth, Arc::new(Bell { has_rung: true.into(), executor: executor.clone() }));
        Self { scheduler, bells: (0..len).map(bell).collect(), executor, last: None }
    }

    /// Takes one step, and then gives way. An executor may hold back a wake-up until then, as tokio does
    /// that of `yield_now`, and the next choice is to know of it.
    fn poll(
        &mut self,
        context: &mut Context<'_>,
        poll: &mut dyn FnMut(usize, &mut Context<'_>) -> Poll<()>,
    ) -> Poll<()> {
        self.executor.lock().unwrap_or_else(PoisonError::into_inner).clone_from(context.waker());
        let woken = self.bells.iter().filter(|(_, bell)| bell.has_rung.load(SeqCst));
        let ready = Vec::from_iter(woken.map(|&(nth, _)| nth));
        if let Some((nth, stop @ Stop::Passes)) = &mut self.last
            && !ready.contains(nth)
        {
            *stop = Stop::Waits;
        }
        if !ready.is_empty() {
            let nth = self.choose(&ready);
            let at = self.bells.partition_point(|it| it.0 < nth);
            let bell = self.bells[at].1.clone();
            bell.has_rung.store(false, SeqCst);
            self.scheduler.story.ending = Some((nth, None));
            let stop = if poll(nth, &mut Context::from_waker(&bell.into())).is_ready() {
                self.bells.remove(at);
                Stop::Ends
            } else {
                self.scheduler.story.count_await(nth);
                Stop::Passes
            };
            (self.last, self.scheduler.story.ending) = (Some((nth, stop)), Some((nth, Some(stop))));
        }
        if self.bells.is_empty() {
            return Poll::Ready(());
        } else if !ready.is_empty() {
            context.waker().wake_by_ref();
        }
        Poll::Pending
    }

    fn choose(&mut self, ready: &[usize]) -> usize {
        let case = running("concurrent::interleave");
        self.scheduler.next(&Point { last: self.last, ready, dozing: &[] }).unwrap_or_else(|| {
            let (mode, panic) = self.scheduler.livelock();
            case.fail_by(mode, panic);
            case.unwind()
        })
    }
}
