//! Child processes. Each has a group of its own, and none outlives its run, or us.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use rustix::process::{kill_process, kill_process_group, waitid, waitpgid, waitpid};

/// How often deadlines are looked at.
const POLL: Duration = Duration::from_millis(100);

pub enum Ending {
    Exited(ExitStatus),
    Late,
}

/// Runs processes, and owns a private temporary folder for their files.
pub struct Supervisor(Arc<State>);

struct State {
    /// The running groups, with their deadlines.
    groups: Mutex<BTreeMap<i32, (Pid, Option<Instant>)>>,
    folder: PathBuf,
}

impl Supervisor {
    /// From here on, Ctrl-C cleans up before it ends the program.
    pub fn start() -> Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("forall-")
            .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
            .tempdir();
        let folder = folder.context("cannot create a temporary folder")?.keep();
        let state = Arc::new(State { groups: Mutex::default(), folder });
        let (interrupted, watched) = (state.clone(), state.clone());
        ctrlc::set_handler(move || {
            let _no_more_starts = interrupted.clean_up();
            eprintln!("\nerror: interrupted");
            process::exit(crate::COULD_NOT_RUN.into());
        })?;
        thread::spawn(move || {
            loop {
                thread::sleep(POLL);
                let is_late = |deadline: Instant| deadline <= Instant::now();
                for (group, _) in watched.groups().values().filter(|it| it.1.is_some_and(is_late)) {
                    let _ = kill_process_group(*group, Signal::KILL);
                }
            }
        });
        Ok(Self(state))
    }

    pub fn folder(&self) -> &Path {
        &self.0.folder
    }

    /// From here on, a process that leaves its group becomes our child when its parent ends.
    /// Builds come before this, since a compiler cache may start a server that is meant to stay.
    pub fn adopt_strays(&self) {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    }

    /// Runs `command` with both of its outputs going to `log`.
    pub fn run_logged(
        &self,
        command: &mut Command,
        log: &Path,
        limit: Option<Duration>,
    ) -> Result<Ending> {
        let log = File::create(log).with_context(|| format!("cannot write {}", log.display()))?;
        self.run(command.stdout(log.try_clone()?).stderr(log), limit)
    }

    pub fn run(&self, command: &mut Command, limit: Option<Duration>) -> Result<Ending> {
        let deadline = limit.map(|limit| Instant::now() + limit);
        let mut groups = self.0.groups();
        let child = command.stdin(Stdio::null()).process_group(0).spawn();
        let mut child =
            child.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let group = Pid::from_child(&child);
        groups.insert(group.as_raw_pid(), (group, deadline));
        drop(groups);

        // Until the child is reaped, no other group can get its number.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let _ = retry_on_intr(|| waitid(WaitId::Pid(group), options));
        self.0.groups().remove(&group.as_raw_pid());
        let _ = kill_process_group(group, Signal::KILL);
        let status = child.wait()?;
        while waitpgid(group, WaitOptions::empty()).is_ok() {}
        let was_stopped = status.signal() == Some(Signal::KILL.as_raw())
            && deadline.is_some_and(|deadline| deadline <= Instant::now());
        Ok(if was_stopped { Ending::Late } else { Ending::Exited(status) })
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        drop(self.0.clean_up());
    }
}

impl State {
    fn groups(&self) -> MutexGuard<'_, BTreeMap<i32, (Pid, Option<Instant>)>> {
        self.groups.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Nothing starts as long as the result is held.
    fn clean_up(&self) -> impl Sized {
        let groups = self.groups();
        for &(group, _) in groups.values() {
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
