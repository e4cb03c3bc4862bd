//! This program in its role as the reaper: a helper process that kills the running tests and
//! deletes the temporary folder, in case the command itself is killed with no chance to clean up.

use std::collections::HashSet;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{ChildStdin, Command, ExitCode, Stdio};
use std::{env, fs};

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::cli::role::Role;

/// The supervisor's pipe to the reaper process. It gets a line with a group's ID when the group
/// starts, and one with the negated ID when the group ends.
pub struct Reaper(ChildStdin);

impl Reaper {
    /// Starts the reaper, which is to delete `folder` in the end.
    pub fn start(folder: &Path) -> Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.arg0(Role::Reaper.name()).arg(folder).process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self(command.spawn()?.stdin.context("cannot talk to a child process")?))
    }

    /// Tells the reaper that a process group has started.
    pub fn watch(&self, group: Pid) {
        self.send(group.as_raw_pid());
    }

    /// Tells the reaper that a process group has ended, so that its ID may be reused.
    pub fn forget(&self, group: Pid) {
        self.send(-group.as_raw_pid());
    }

    fn send(&self, number: i32) {
        let _ = (&self.0).write_all(format!("{number}\n").as_bytes());
    }
}

/// The entry point of [`Role::Reaper`]. It reads its standard input, which closes when the parent
/// ends, and then kills the groups that were still running.
pub fn run() -> Result<ExitCode> {
    let folder = env::args_os().nth(1).context("only cargo forall starts this")?;
    let mut groups = HashSet::new();
    for number in io::stdin().lines().map_while(|line| line.ok()?.parse::<i32>().ok()) {
        if number > 0 {
            groups.insert(number);
        } else {
            groups.remove(&-number);
        }
    }
    for group in groups.into_iter().filter_map(Pid::from_raw) {
        let _ = kill_process_group(group, Signal::KILL);
    }
    let _ = fs::remove_dir_all(folder);
    Ok(ExitCode::SUCCESS)
}
