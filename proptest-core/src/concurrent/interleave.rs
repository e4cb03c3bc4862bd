//! [`interleave`], which polls several futures in an order that is drawn for the running case.

use std::future::{IntoFuture, poll_fn};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Wake, Waker};

use super::narrative::{Stop, TaskKind};
use super::scheduler::{Scheduler, SchedulingPoint};
use crate::engine::case::body::running;
use sealed::{Slot, Slots};

/// Runs `futures` to completion, polling the woken ones in an order that is drawn for the running
/// case. Their outputs are returned in the order in which the futures were given: as a `Vec` for a
/// collection, and as a tuple for a tuple.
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
/// Await the result in the property's own future, not in a task that you spawn. Another future can
/// run only at an await that is really pending, so not at a lock that is free. If all the futures
/// wait for each other, this never completes, so put a timeout around it.
///
/// # Panics
///
/// If no case is running on this thread.
#[track_caller]
pub fn interleave<Shape, F: Futures<Shape>>(futures: F) -> impl Future<Output = F::Outputs> {
    let mut slots = futures.start();
    let mut driver =
        Driver::new(Scheduler::draw("concurrent::interleave", TaskKind::Futures), slots.len());
    poll_fn(move |context| {
        driver.poll(context, &mut |nth, context| slots.poll(nth, context)).map(|()| slots.outputs())
    })
}

/// What [`interleave`] takes: any collection of futures of one type, or a tuple of up to eight of any types.
pub trait Futures<Shape> {
    /// The outputs of all the futures, as a `Vec` or a tuple.
    type Outputs;
    #[doc(hidden)]
    fn start(self) -> impl Slots<Outputs = Self::Outputs>;
}

mod sealed {
    use super::*;

    pub struct Collection;
    pub struct Tuple;

    /// Holds one future while it runs, and its output once it has completed.
    pub struct Slot<F: Future>(Option<Pin<Box<F>>>, Option<F::Output>);

    impl<F: Future> Slot<F> {
        pub fn new(future: impl IntoFuture<IntoFuture = F>) -> Self {
            Self(Some(Box::pin(future.into_future())), None)
        }

        /// Polls the future. A future that completes is dropped at once, which releases whatever it
        /// holds.
        pub fn poll(&mut self, context: &mut Context<'_>) -> Poll<()> {
            let Some(future) = &mut self.0 else { return Poll::Ready(()) };
            future.as_mut().poll(context).map(|output| *self = Self(None, Some(output)))
        }

        pub fn output(&mut self) -> F::Output {
            self.1.take().expect("`interleave` was polled after its end")
        }
    }

    /// A collection or tuple of slots, whose futures can be polled by index.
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

/// Chooses which of the interleaved futures to poll next.
struct Driver {
    scheduler: Scheduler,
    /// The index and the waker of each future that has not completed, in order.
    wakers: Vec<(usize, Arc<FutureWaker>)>,
    /// The waker of the task that awaits the whole interleaving.
    executor: Arc<Mutex<Waker>>,
    /// The future that was polled last, and why it stopped. It counts as ready until it is seen to
    /// wait or to end.
    last: Option<(usize, Stop)>,
}

/// The waker of one future. It notes that the future is woken, and wakes the task that awaits the
/// interleaving.
struct FutureWaker {
    is_woken: AtomicBool,
    executor: Arc<Mutex<Waker>>,
}

impl Wake for FutureWaker {
    fn wake(self: Arc<Self>) {
        self.is_woken.store(true, SeqCst);
        let executor = self.executor.lock().unwrap_or_else(PoisonError::into_inner).clone();
        executor.wake();
    }
}

impl Driver {
    fn new(scheduler: Scheduler, len: usize) -> Self {
        let executor = Arc::new(Mutex::new(Waker::noop().clone()));
        let waker = |nth| {
            (nth, Arc::new(FutureWaker { is_woken: true.into(), executor: executor.clone() }))
        };
        Self { scheduler, wakers: (0..len).map(waker).collect(), executor, last: None }
    }

    /// Polls one future, and then yields to the executor. An executor may delay a wake-up until
    /// then, as tokio does for `yield_now`, and the next choice must know about that wake-up.
    fn poll(
        &mut self,
        context: &mut Context<'_>,
        poll: &mut dyn FnMut(usize, &mut Context<'_>) -> Poll<()>,
    ) -> Poll<()> {
        self.executor.lock().unwrap_or_else(PoisonError::into_inner).clone_from(context.waker());
        let woken = self.wakers.iter().filter(|(_, waker)| waker.is_woken.load(SeqCst));
        let ready = Vec::from_iter(woken.map(|&(nth, _)| nth));
        if let Some((nth, stop @ Stop::Ready)) = &mut self.last
            && !ready.contains(nth)
        {
            *stop = Stop::Waits;
        }
        if !ready.is_empty() {
            let nth = self.choose(&ready);
            let at = self.wakers.partition_point(|&(index, _)| index < nth);
            let waker = self.wakers[at].1.clone();
            waker.is_woken.store(false, SeqCst);
            self.scheduler.narrative.ending = Some((nth, None));
            let stop = if poll(nth, &mut Context::from_waker(&waker.into())).is_ready() {
                self.wakers.remove(at);
                Stop::Ends
            } else {
                self.scheduler.narrative.count_await(nth);
                Stop::Ready
            };
            self.last = Some((nth, stop));
            self.scheduler.narrative.ending = Some((nth, Some(stop)));
        }
        if self.wakers.is_empty() {
            return Poll::Ready(());
        } else if !ready.is_empty() {
            context.waker().wake_by_ref();
        }
        Poll::Pending
    }

    fn choose(&mut self, ready: &[usize]) -> usize {
        let case = running("concurrent::interleave");
        self.scheduler
            .next(&SchedulingPoint { last: self.last, ready, parked: &[] })
            .unwrap_or_else(|| {
                let (mode, panic) = self.scheduler.livelock();
                case.fail_by(mode, panic);
                case.unwind()
            })
    }
}
