//! Measures the memory of process groups, so that the supervisor can enforce `--memory`.

use std::collections::BTreeMap;

use nix::unistd::{Pid, getpgid};
use rustix::process::{Resource, getrlimit, setrlimit};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Reads how much memory the processes of this machine hold.
pub struct MemoryMeter(System);

impl MemoryMeter {
    /// Call this before any test is started. On first use `sysinfo` raises this process's limit of
    /// open files, and the limit is put back here so that tests inherit the user's own.
    pub fn new() -> Self {
        let open_files = getrlimit(Resource::Nofile);
        sysinfo::set_open_files_limit(0);
        let _ = setrlimit(Resource::Nofile, open_files);
        Self(System::new())
    }

    /// The resident bytes of each process group, by its ID. Memory that is reserved but untouched,
    /// as most of a thread's stack is, does not count.
    pub fn by_group(&mut self) -> BTreeMap<i32, u64> {
        let only_memory = ProcessRefreshKind::nothing().with_memory().without_tasks();
        self.0.refresh_processes_specifics(ProcessesToUpdate::All, true, only_memory);
        let mut bytes = BTreeMap::new();
        for (pid, process) in self.0.processes() {
            // `rustix` has this call too, but assumes that no group has the ID 0, as those of
            // system processes do.
            if let Ok(group) = getpgid(Some(Pid::from_raw(pid.as_u32() as i32))) {
                *bytes.entry(group.as_raw()).or_default() += process.memory();
            }
        }
        bytes
    }
}
