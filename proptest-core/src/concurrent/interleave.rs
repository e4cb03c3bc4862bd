//! [`interleave`], which polls several futures in an order that is drawn for the running case.

use std::future::{IntoFuture, poll_fn};
use std::mem;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Wake, Waker};

use super::narrative::{Stop, TaskKind};
use super::scheduler::{Ready, Scheduler, SchedulingPoint};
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
    /// The waker of each future, or `None` once the future has completed.
    wakers: Vec<Option<Arc<FutureWaker>>>,
    wake_ups: Arc<Mutex<WakeUps>>,
    /// The number of futures that have not completed.
    running: usize,
    /// The number of futures that the scheduler knows to be woken, and that have not been polled since.
    ready: usize,
    /// The future that was polled last, and why it stopped. It counts as ready until it is seen to
    /// wait or to end.
    last: Option<(usize, Stop)>,
}

/// What the wakers of the futures share with their driver.
struct WakeUps {
    /// The waker of the task that awaits the whole interleaving.
    executor: Waker,
    /// The indices of the futures that have been woken since the driver last looked.
    woken: Vec<usize>,
}

fn lock(wake_ups: &Mutex<WakeUps>) -> MutexGuard<'_, WakeUps> {
    wake_ups.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The waker of one future. It notes that the future is woken, and wakes the task that awaits the
/// interleaving.
struct FutureWaker {
    index: usize,
    is_woken: AtomicBool,
    wake_ups: Arc<Mutex<WakeUps>>,
}

impl Wake for FutureWaker {
    fn wake(self: Arc<Self>) {
        let mut wake_ups = lock(&self.wake_ups);
        if !self.is_woken.swap(true, SeqCst) {
            wake_ups.woken.push(self.index);
        }
        let executor = wake_ups.executor.clone();
        drop(wake_ups);
        executor.wake();
    }
}

impl Driver {
    fn new(scheduler: Scheduler, len: usize) -> Self {
        let wake_ups = Arc::new(Mutex::new(WakeUps {
            executor: Waker::noop().clone(),
            woken: (0..len).collect(),
        }));
        let waker = |index| {
            Some(Arc::new(FutureWaker { index, is_woken: true.into(), wake_ups: wake_ups.clone() }))
        };
        Self {
            scheduler,
            wakers: (0..len).map(waker).collect(),
            wake_ups,
            running: len,
            ready: 0,
            last: None,
        }
    }

    /// Polls one future, and then yields to the executor. An executor may delay a wake-up until
    /// then, as tokio does for `yield_now`, and the next choice must know about that wake-up.
    fn poll(
        &mut self,
        context: &mut Context<'_>,
        poll: &mut dyn FnMut(usize, &mut Context<'_>) -> Poll<()>,
    ) -> Poll<()> {
        let woken = self.take_woken(context.waker());
        self.ready += woken.len();
        if let Some((nth, stop @ Stop::Ready)) = &mut self.last
            && !woken.contains(nth)
        {
            *stop = Stop::Waits;
        }
        let is_any_ready = self.ready > 0;
        if is_any_ready {
            let nth = self.choose(&woken);
            let waker =
                self.wakers[nth].clone().expect("a future that has completed is never ready");
            waker.is_woken.store(false, SeqCst);
            self.ready -= 1;
            self.scheduler.narrative.ending = Some((nth, None));
            let stop = if poll(nth, &mut Context::from_waker(&waker.into())).is_ready() {
                self.wakers[nth] = None;
                self.running -= 1;
                Stop::Ends
            } else {
                self.scheduler.narrative.count_await(nth);
                Stop::Ready
            };
            self.last = Some((nth, stop));
            self.scheduler.narrative.ending = Some((nth, Some(stop)));
        }
        if self.running == 0 {
            return Poll::Ready(());
        } else if is_any_ready {
            context.waker().wake_by_ref();
        }
        Poll::Pending
    }

    /// The futures that have been woken since the last call and have not completed, in ascending order. Later
    /// wake-ups go to `executor`.
    fn take_woken(&self, executor: &Waker) -> Vec<usize> {
        let mut wake_ups = lock(&self.wake_ups);
        wake_ups.executor.clone_from(executor);
        let mut woken = mem::take(&mut wake_ups.woken);
        woken.retain(|&nth| self.wakers[nth].is_some());
        woken.sort_unstable();
        woken
    }

    fn choose(&mut self, woken: &[usize]) -> usize {
        let case = running("concurrent::interleave");
        self.scheduler
            .next(&SchedulingPoint { last: self.last, ready: Ready::Woken(woken), parked: &[] })
            .unwrap_or_else(|| {
                let (mode, panic) = self.scheduler.livelock();
                case.fail_by(mode, panic);
                case.unwind()
            })
    }
}
