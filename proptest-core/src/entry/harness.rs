//! [`Harness`], through which the compatibility layers run a test that was written for another
//! library.

use std::cell::Cell;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::panic::Location;
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use forall_protocol::files::find_source;

use super::property::{Expectation, Property};
use super::runner::{LayerOptions, Runner, search};
use super::site::Site;
use super::under_tool;
use crate::engine::case::body::{Call, Role};
use crate::engine::case::{CaseContext, Name};
use crate::engine::search::RecordedCase;
use crate::platform;
use crate::report::Report;
use crate::source::{Cause, Reject, Source};
use crate::strategy::Strategy;

/// The options of a test that is run as a [`forall!`](crate::forall) is: it reads the `FORALL_*`
/// variables, replays and saves failures, and is known to `cargo forall`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Harness {
    /// The options that a [`Runner`] has too, such as the seed.
    pub options: Runner,
    /// The number of cases to run if neither `options` nor `FORALL_CASES` gives one.
    pub usual_cases: Option<u64>,
    /// The number of cases that may be discarded, however few are valid.
    pub discards: u64,
    /// The time limit on shrinking a failure, if it is not to be that of `options`.
    pub shrink_time: Option<Duration>,
    /// Whether cases run in a child process.
    pub is_isolated: bool,
    /// The time limit of each case. Setting one also makes cases run in a child process.
    pub timeout: Option<Duration>,
    /// Whether a failure is saved and replayed. This has effect only in a test program.
    pub saves: bool,
    /// Whether to run the saved cases alone, and generate none.
    pub only_replays: bool,
    /// Whether the test's function does nothing but this property. The engine may then start the test
    /// again in a child process, as it does a `#[property]`.
    pub is_function: bool,
    /// Failures that the other library has recorded as text. They run after the saved cases.
    pub recorded: Vec<RecordedCase>,
}

/// Returns true if the call of the caller was written by the attribute macro `name`, such as
/// `quickcheck`. Such a call is located at the attribute, so this reads that line of the source.
/// Returns false if the source cannot be read.
#[track_caller]
pub fn is_called_by_attribute(name: &str) -> bool {
    let place = Location::caller();
    let Some(package) = env::var_os("CARGO_MANIFEST_DIR").filter(|_| platform::HAS_PROCESSES)
    else {
        return false;
    };
    let path = find_source(Path::new(&package), place.file());
    let source = path.and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default();
    let line = source.lines().nth((place.line() as usize).saturating_sub(1)).unwrap_or_default();
    let call: String = line.chars().skip((place.column() as usize).saturating_sub(1)).collect();
    let path = call.strip_prefix("#[").and_then(|rest| rest.split(['(', ']']).next());
    path.is_some_and(|path| path.rsplit("::").next() == Some(name))
}

/// One case of a [`Harness`]. The caller first draws its arguments with [`try_bind`](Self::try_bind), and
/// then runs its body with [`judge`](Self::judge).
#[derive(Clone, Copy)]
pub struct Trial<'a>(&'a CaseContext);

/// The result that a body gives for its case. A body may also fail by panicking.
#[derive(Debug)]
pub enum Verdict {
    /// The property holds.
    Pass,
    /// The property is false, for this reason. Failures at different locations count as different
    /// bugs.
    Fail(String, Option<&'static Location<'static>>),
    /// The case does not count, for this reason.
    Discard(String),
}

impl Harness {
    /// Calls `case` once for each test case. `body` is the type name of the user's closure, from
    /// which the test's function is known.
    ///
    /// A passing report is printed, and a failing one is left for the caller to act on. Returns
    /// `None` if there is nothing to act on: this process is meant for another block, or is serving
    /// a fuzzer. If a property is already running on this thread, this makes a separate run, as a
    /// [`Runner`] does.
    #[track_caller]
    pub fn run(self, body: &'static str, case: &mut dyn FnMut(Trial<'_>)) -> Option<Report> {
        let Self {
            options,
            usual_cases,
            discards,
            shrink_time,
            is_isolated,
            timeout,
            saves,
            only_replays,
            is_function,
            recorded,
        } = self;
        let layer = LayerOptions {
            default_cases: usual_cases,
            rejections: discards,
            only_replays,
            recorded,
        };
        let options =
            Runner { max_shrink_time: shrink_time.or(options.max_shrink_time), ..options };
        if CaseContext::enclosing().is_some() {
            return Some(search(options.plan(&layer), &mut |running| case(Trial(running))));
        }
        let site = Site::of(body, Location::caller().file());
        let expectation =
            if saves && site.is_test { Expectation::Pass } else { Expectation::Counterexample };
        let property = Property {
            options,
            layer,
            expectation,
            is_isolated,
            timeout,
            is_function,
            ..Property::new(site)
        };
        let mut report = property.report(&mut |Call { role, .. }| {
            if let Role::Whole(running) = role {
                case(Trial(running));
            }
        })?;
        under_tool::record(&report, false);
        if report.passed() {
            report.print_warnings();
            platform::print_line(format_args!("{report}"));
        }
        Some(report)
    }
}

impl Trial<'_> {
    /// Draws an argument with `make`, which the report shows under `name`. If `make` rejects the
    /// case, this does not return.
    #[inline(always)]
    pub fn bind<T: Debug>(
        self,
        name: &'static str,
        make: impl FnOnce(&mut Source) -> Result<T, Reject>,
    ) -> T {
        self.0.bind(Name::Pattern(name), &Once(Cell::new(Some(make)), PhantomData))
    }

    /// Like [`bind`](Self::bind), but also works where panics abort, as on WebAssembly. There it returns `None`
    /// for a rejected case, and the caller must return without calling [`judge`](Self::judge).
    #[inline(always)]
    pub fn try_bind<T: Debug>(
        self,
        name: &'static str,
        make: impl FnOnce(&mut Source) -> Result<T, Reject>,
    ) -> Option<T> {
        self.0.bind_argument(Name::Pattern(name), &Once(Cell::new(Some(make)), PhantomData))
    }

    /// Runs `body` and records its verdict, unless the engine skips the case, as it does a repeat.
    #[inline(always)]
    pub fn judge(self, body: impl FnOnce() -> Verdict) {
        if self.0.should_run_body() {
            self.0.enter();
            match body() {
                Verdict::Pass => {}
                Verdict::Fail(message, place) => self.0.fail(message, place.map(Into::into)),
                Verdict::Discard(reason) => {
                    self.0.discard(Reject::with(Cause::Assumed, reason.into()))
                }
            }
        }
    }
}

/// Wraps a function that can be called only once as a strategy.
struct Once<F, T>(Cell<Option<F>>, PhantomData<T>);

impl<T: Debug, F: FnOnce(&mut Source) -> Result<T, Reject>> Strategy for Once<F, T> {
    type Value = T;

    #[inline(always)]
    fn generate(&self, source: &mut Source) -> Result<T, Reject> {
        match self.0.take() {
            Some(make) => make(source),
            None => Err(Reject::new("an argument is drawn only once")),
        }
    }
}
