//! Runs races under shuttle's own schedulers, for comparison, and counts what those do.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use shuttle::scheduler::{Schedule, Scheduler, Task, TaskId};
use shuttle::{Config, FailurePersistence, Runner};

use crate::{Find, Version};

/// Wraps a scheduler, and keeps the figures of its latest execution.
struct Counted<S>(S, Rc<RefCell<Find>>);

impl<S: Scheduler> Scheduler for Counted<S> {
    fn new_execution(&mut self) -> Option<Schedule> {
        let executions = self.1.borrow().executions + 1;
        self.1.replace(Find { executions, switches: 0, preemptions: 0 });
        self.0.new_execution()
    }

    fn next_task(
        &mut self,
        tasks: &[&Task],
        last: Option<TaskId>,
        is_yielding: bool,
    ) -> Option<TaskId> {
        let next = self.0.next_task(tasks, last, is_yielding);
        let find = &mut *self.1.borrow_mut();
        if last.is_some() && next != last && !std::thread::panicking() {
            find.switches += 1;
            find.preemptions +=
                usize::from(tasks.iter().any(|task| Some(task.id()) == last && task.runnable()));
        }
        next
    }

    fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }
}

/// Searches for the race in `body` with `scheduler`. Returns `None` if it was not found.
pub fn find(scheduler: impl Scheduler + 'static, body: fn(Version)) -> Option<Find> {
    let find = Rc::new(RefCell::new(Find { executions: 0, switches: 0, preemptions: 0 }));
    let mut config = Config::new();
    config.failure_persistence = FailurePersistence::None;
    let runner = Runner::new(Counted(scheduler, find.clone()), config);
    catch_unwind(AssertUnwindSafe(|| runner.run(move || body(Version::Racy)))).err()?;
    Some(*find.borrow())
}
