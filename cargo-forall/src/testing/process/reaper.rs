//! This program in its role as the one who cleans up, should we be killed without warning.

use std::collections::HashSet;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{ChildStdin, Command, ExitCode, Stdio};
use std::{env, fs};

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::cli::role::Role;

/// It reads a line for each group: its number as it starts, and the negative as it ends.
pub struct Reaper(ChildStdin);

impl Reaper {
    pub fn start(folder: &Path) -> Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.arg0(Role::Reaper.name()).arg(folder).process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self(command.spawn()?.stdin.context("cannot talk to a child process")?))
    }

    pub fn watch(&self, group: Pid) {
        self.say(group.as_raw_pid());
    }

    pub fn forget(&self, group: Pid) {
        self.say(-group.as_raw_pid());
    }

    fn say(&self, number: i32) {
        let _ = (&self.0).write_all(format!("{number}\n").as_bytes());
    }
}

/// Does the reaper's work, if that is what we were started for. Its input ends when the parent does.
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
