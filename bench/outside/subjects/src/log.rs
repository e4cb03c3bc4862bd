//! Runs a subject in the same way under either fuzzer, and logs where and when it fails.
//!
//! `measure` names a folder in `OUTSIDE_LOG`, which all the processes of one search share. Its file
//! `spent` has their CPU seconds so far, `cases` has the number of cases that they have run, and `places`
//! has a line for each new place of failure. Once `measure` has written the file `died` there, long
//! inputs are skipped.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;
use std::{env, mem, panic, process, thread};

use cpu_time::ProcessTime;

/// A case that takes more CPU seconds than this is a hang.
const HANG_SECONDS: f64 = 0.5;
/// The longest input that is run after a process of the search has died. Without this limit, a
/// search that can overflow the stack would do little else. libFuzzer's default limit is the same.
const MAX_LEN_AFTER_DEATH: usize = 4096;
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Goes up by one when a case begins and when it ends, so it is odd while a case runs.
static HEARTBEAT: AtomicU64 = AtomicU64::new(0);
/// True once the search has spent its CPU seconds.
static IS_OVER: AtomicBool = AtomicBool::new(false);
/// The log of this process, or `None` if it only replays a corpus.
static LOG: LazyLock<Option<Log>> = LazyLock::new(Log::open);

struct Log {
    folder: PathBuf,
    /// The CPU seconds that earlier processes of the search have spent.
    spent_earlier: f64,
    /// The number of cases that earlier processes of the search have run.
    cases_earlier: f64,
    /// The CPU seconds that the whole search may spend.
    budget: f64,
    has_died: bool,
    places: Mutex<BTreeSet<String>>,
}

/// Calls `parse` on `input`. A panic is logged and caught.
pub fn run<T: AsRef<[u8]> + panic::RefUnwindSafe + ?Sized>(parse: fn(&T), input: &T) {
    let has_died = LOG.as_ref().is_some_and(|log| log.has_died);
    if IS_OVER.load(Relaxed) || has_died && input.as_ref().len() > MAX_LEN_AFTER_DEATH {
        return;
    }
    let heartbeat = HEARTBEAT.load(Relaxed);
    HEARTBEAT.store(heartbeat + 1, Relaxed);
    let _ = panic::catch_unwind(|| parse(input));
    HEARTBEAT.store(heartbeat + 2, Relaxed);
}

impl Log {
    fn open() -> Option<Self> {
        // forall puts its hook back in front once that has been dropped, and would hide the panics.
        mem::forget(panic::take_hook());
        panic::set_hook(Box::new(|panic| {
            if let (Some(log), Some(place)) = (&*LOG, panic.location()) {
                log.note(format!("{}:{}", place.file(), place.line()));
            }
        }));
        let folder = PathBuf::from(env::var_os("OUTSIDE_LOG")?);
        let earlier = |name| {
            fs::read_to_string(folder.join(name)).unwrap_or_default().trim().parse().unwrap_or(0.0)
        };
        thread::spawn(|| LOG.as_ref().map(Self::watch));
        Some(Self {
            spent_earlier: earlier("spent"),
            cases_earlier: earlier("cases"),
            budget: env::var("OUTSIDE_SECONDS").ok()?.parse().ok()?,
            has_died: folder.join("died").exists(),
            places: Mutex::default(),
            folder,
        })
    }

    fn spent(&self) -> f64 {
        self.spent_earlier + ProcessTime::now().as_duration().as_secs_f64()
    }

    fn note(&self, place: String) {
        let mut places = self.places.lock().unwrap();
        if !places.contains(&place) {
            let file = File::options().create(true).append(true).open(self.folder.join("places"));
            file.unwrap().write_all(format!("{} {place}\n", self.spent()).as_bytes()).unwrap();
            places.insert(place);
        }
    }

    /// Puts `number` in the file `name`. The file is not emptied first, so that no reader finds it empty.
    fn publish(&self, name: &str, number: f64) {
        let path = self.folder.join(name);
        let file = File::options().create(true).write(true).truncate(false).open(path);
        file.unwrap().write_all(format!("{number:20.4}").as_bytes()).unwrap();
    }

    /// Keeps the files `spent` and `cases` up to date, and ends the process if a case hangs.
    fn watch(&self) {
        let mut last_heartbeat = 0;
        let mut since = self.spent();
        loop {
            let spent = self.spent();
            IS_OVER.store(spent >= self.budget, Relaxed);
            let heartbeat = HEARTBEAT.load(Relaxed);
            self.publish("cases", self.cases_earlier + (heartbeat / 2) as f64);
            self.publish("spent", spent);
            if heartbeat != last_heartbeat || heartbeat.is_multiple_of(2) {
                last_heartbeat = heartbeat;
                since = spent;
            } else if spent - since > HANG_SECONDS {
                self.note("hang".to_owned());
                process::exit(1);
            }
            thread::sleep(POLL_INTERVAL);
        }
    }
}
