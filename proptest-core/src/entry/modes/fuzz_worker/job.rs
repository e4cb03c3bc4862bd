//! A fuzz worker's connection to the tool that started it.

use std::env;
use std::path::PathBuf;
use std::sync::LazyLock;

use forall_protocol::fuzz::{Event, EventWriter, JobFolder, Orders};
use forall_protocol::variables::internal;

/// A fuzz worker's [`Orders`] from `cargo forall`, and the files through which it reports back.
pub(in crate::entry) struct Job {
    pub orders: Orders,
    pub folder: JobFolder,
    /// The folder that holds the corpus of each property of this package.
    pub corpus: PathBuf,
    events: EventWriter,
}

impl Job {
    /// The job of this process, or `None` if the tool did not start it as a fuzz worker.
    pub fn current() -> Option<&'static Self> {
        static JOB: LazyLock<Option<Job>> = LazyLock::new(|| {
            let folder = JobFolder(env::var_os(internal::JOB)?.into());
            let (orders, events) = folder.take_orders()?;
            Some(Job { orders, folder, corpus: env::var_os(internal::CORPUS)?.into(), events })
        });
        JOB.as_ref()
    }

    pub fn send(&self, event: Event) {
        self.events.send(&event);
    }
}
