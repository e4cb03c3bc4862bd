//! Child processes. Each has a group of its own, and none outlives its run, or us.

mod memory;
pub mod reaper;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::ops::ControlFlow;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use rustix::process::{kill_process, kill_process_group, waitid, waitpgid, waitpid};

use memory::MemoryMeter;
use reaper::Reaper;

/// How often limits are looked at.
const POLL: Duration = Duration::from_millis(50);
/// Until a child is reaped, no other group can get its number.
const UNREAPED: WaitIdOptions = WaitIdOptions::EXITED.union(WaitIdOptions::NOWAIT);

#[derive(Clone, Copy)]
pub enum Ending {
    Exited(ExitStatus),
    OutOfTime,
    OutOfMemory,
}

impl Ending {
    pub fn is_success(self) -> bool {
        matches!(self, Self::Exited(status) if status.success())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub time: Option<Duration>,
    /// The bytes that all processes of the group hold in memory.
    pub memory: Option<u64>,
}

struct Group {
    id: Pid,
    start: Instant,
    limits: Limits,
    /// Why we ended it.
    stop: Option<Ending>,
}

/// Runs processes, and owns a private temporary folder for their files.
pub struct Supervisor(Arc<State>);

struct State {
    groups: Mutex<BTreeMap<i32, Group>>,
    reaper: Reaper,
    folder: PathBuf,
    /// Whether the next Ctrl-C is only to be noted, and whether one has been.
    is_patient: AtomicBool,
    is_interrupted: AtomicBool,
}

impl Supervisor {
    /// From here on, Ctrl-C cleans up before it ends the program.
    pub fn start() -> Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("forall-")
            .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
            .tempdir();
        let folder = folder.context("cannot create a temporary folder")?.keep();
        let (groups, is_patient, is_interrupted) = Default::default();
        let reaper = Reaper::start(&folder)?;
        let state = Arc::new(State { groups, reaper, folder, is_patient, is_interrupted });
        let interrupted = state.clone();
        let watched = state.clone();
        ctrlc::set_handler(move || {
            if interrupted.is_patient.swap(false, Relaxed) {
                return interrupted.is_interrupted.store(true, Relaxed);
            }
            let _no_more_starts = interrupted.clean_up();
            eprintln!("\nerror: interrupted");
            process::exit(crate::COULD_NOT_RUN.into());
        })?;
        let mut meter = MemoryMeter::new();
        thread::spawn(move || {
            loop {
                thread::sleep(POLL);
                watched.enforce_limits(&mut meter);
            }
        });
        Ok(Self(state))
    }

    pub fn folder(&self) -> &Path {
        &self.0.folder
    }

    /// From here on, a process that leaves its group becomes our child when its parent ends.
    /// The first build comes before this, since a compiler cache may start a server that is meant to stay.
    pub fn adopt_orphans(&self) {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    }

    /// From here on, the first Ctrl-C ends nothing, and leaves it to us to stop.
    pub fn defer_interruption(&self) {
        self.0.is_patient.store(true, Relaxed);
    }

    /// As if by that Ctrl-C.
    pub fn interrupt(&self) {
        self.0.is_interrupted.store(true, Relaxed);
    }

    pub fn is_interrupted(&self) -> bool {
        self.0.is_interrupted.load(Relaxed)
    }

    /// Runs `command` with both of its outputs going to `log`.
    pub fn run_logged(&self, command: &mut Command, log: &Path, limits: Limits) -> Result<Ending> {
        let log = File::create(log).with_context(|| format!("cannot write {}", log.display()))?;
        self.run(command.stdout(log.try_clone()?).stderr(log), limits)
    }

    pub fn run(&self, command: &mut Command, limits: Limits) -> Result<Ending> {
        self.run_with(command, limits, |child| {
            let _ = retry_on_intr(|| waitid(WaitId::Pid(child), UNREAPED));
        })
    }

    /// Calls `look` again and again while the process runs. If that breaks, the process is out of time.
    pub fn watch(
        &self,
        command: &mut Command,
        mut look: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Ending> {
        let start = Instant::now();
        let mut is_late = false;
        let ending = self.run_with(command, Limits::default(), |child| {
            let is_running =
                || matches!(waitid(WaitId::Pid(child), UNREAPED | WaitIdOptions::NOHANG), Ok(None));
            while !is_late && is_running() {
                thread::sleep((start.elapsed() / 8).clamp(POLL / 100, POLL / 5));
                is_late = look().is_break();
            }
        })?;
        Ok(if is_late { Ending::OutOfTime } else { ending })
    }

    /// What is left of the process when `wait` returns is killed.
    fn run_with(
        &self,
        command: &mut Command,
        limits: Limits,
        wait: impl FnOnce(Pid),
    ) -> Result<Ending> {
        let mut groups = self.0.groups();
        let child = command.process_group(0).spawn();
        let mut child =
            child.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let group = Pid::from_child(&child);
        self.0.reaper.watch(group);
        let start = Instant::now();
        groups.insert(group.as_raw_pid(), Group { id: group, start, limits, stop: None });
        drop(groups);

        wait(group);
        let stop = self.0.groups().remove(&group.as_raw_pid()).and_then(|it| it.stop);
        let _ = kill_process_group(group, Signal::KILL);
        self.0.reaper.forget(group);
        let status = child.wait()?;
        while waitpgid(group, WaitOptions::empty()).is_ok() {}
        Ok(stop.filter(|_| status.code().is_none()).unwrap_or(Ending::Exited(status)))
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        drop(self.0.clean_up());
    }
}

impl State {
    fn groups(&self) -> MutexGuard<'_, BTreeMap<i32, Group>> {
        self.groups.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn enforce_limits(&self, meter: &mut MemoryMeter) {
        let is_watched = |it: &Group| it.limits.memory.is_some() && it.start.elapsed() > POLL / 2;
        let is_any = self.groups().values().any(is_watched);
        let held = if is_any { meter.by_group() } else { BTreeMap::new() };
        for (number, group) in self.groups().iter_mut() {
            if group.limits.time.is_some_and(|most| group.start.elapsed() > most) {
                group.stop = Some(Ending::OutOfTime);
            } else if group.limits.memory.zip(held.get(number)).is_some_and(|(most, it)| *it > most)
            {
                group.stop = Some(Ending::OutOfMemory);
            }
            if group.stop.is_some() {
                let _ = kill_process_group(group.id, Signal::KILL);
            }
        }
    }

    /// Nothing starts as long as the result is held.
    fn clean_up(&self) -> impl Sized {
        let groups = self.groups();
        for &Group { id: group, .. } in groups.values() {
            let _ = kill_process_group(group, Signal::KILL);
            while waitpgid(group, WaitOptions::empty()).is_ok() {}
        }
        while let Some(stray) = any_child() {
            let _ = kill_process(stray, Signal::KILL);
            if retry_on_intr(|| waitpid(Some(stray), WaitOptions::empty())).is_err() {
                break;
            }
        }
        let _ = fs::remove_dir_all(&self.folder);
        groups
    }
}

/// Only Linux tells.
fn any_child() -> Option<Pid> {
    fs::read_dir("/proc/self/task").ok()?.find_map(|thread| {
        let children = fs::read_to_string(thread.ok()?.path().join("children")).ok()?;
        Pid::from_raw(children.split_whitespace().next()?.parse().ok()?)
    })
}
