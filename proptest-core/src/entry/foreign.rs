//! Runs a test that was written for another library.

use std::cell::Cell;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::panic::Location;
use std::time::Duration;

use super::graded;
use super::property::{Expectation, Property};
use super::runner::{Runner, search};
use super::site::Site;
use crate::engine::case::body::{Call, Role};
use crate::engine::case::{Case, Name};
use crate::report::Report;
use crate::source::{Cause, Reject, Source};
use crate::strategy::Strategy;

/// The options of a test that is run as a [`forall!`](crate::forall) is: it reads the `FORALL_*`
/// variables, replays and saves failures, and is known to `cargo forall`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Harness {
    /// Those that a [`Runner`] has too.
    pub options: Runner,
    /// How many cases run if neither those options nor `FORALL_CASES` say.
    pub usual_cases: Option<u64>,
    /// So many cases may be discarded, however few are valid.
    pub discards: u64,
    /// When shrinking ends, at the latest.
    pub shrink_time: Option<Duration>,
    /// Whether cases run in a child process.
    pub is_isolated: bool,
    /// How long a case may take. It implies a child process.
    pub timeout: Option<Duration>,
    /// Whether a failure is saved, in a test that libtest has given a name.
    pub saves: bool,
}

/// One case of a [`Harness`]: first its arguments are bound, and then it is judged.
#[derive(Clone, Copy)]
pub struct Trial<'a>(&'a Case);

/// What a body says of its case. It may panic instead.
#[derive(Debug)]
pub enum Verdict {
    /// The property holds.
    Pass,
    /// With a message. Failures at different places are different bugs.
    Fail(String, Option<&'static Location<'static>>),
    /// The case does not count, for this reason.
    Discard(String),
}

impl Harness {
    /// Calls `case` once for each case. `body` is the type name of the user's closure, and tells where the test is.
    ///
    /// A pass is printed, and a failure left to the caller. There is no report if this process is to
    /// run another block only, or a fuzzer's one case has passed. Within a running case, this is a whole
    /// run of its own, as by a [`Runner`].
    #[track_caller]
    pub fn run(self, body: &'static str, case: &mut dyn FnMut(Trial<'_>)) -> Option<Report> {
        let Self { options, usual_cases, discards, shrink_time, is_isolated, timeout, saves } =
            self;
        let options = Runner { usual_cases, rejections: discards, shrink_time, ..options };
        if Case::is_running() {
            return Some(search(options.plan(), &mut |running| case(Trial(running))));
        }
        let site = Site::of(body, Location::caller().file());
        let expectation =
            if saves && site.is_test { Expectation::Pass } else { Expectation::Counterexample };
        let property =
            Property { options, expectation, is_isolated, timeout, ..Property::new(site) };
        let mut report = property.report(&mut |Call { role, .. }| {
            if let Role::Whole(running) = role {
                case(Trial(running));
            }
        })?;
        graded::record(&report, false);
        if report.passed() {
            report.print_warnings();
            println!("{report}");
        }
        Some(report)
    }
}

impl Trial<'_> {
    /// Draws an argument, which the report shows by `name`. If there is none, the case ends here.
    #[inline(always)]
    pub fn bind<T: Debug>(
        self,
        name: &'static str,
        make: impl FnOnce(&mut Source) -> Result<T, Reject>,
    ) -> T {
        self.0.bind(Name::Pattern(name), &Once(Cell::new(Some(make)), PhantomData))
    }

    /// Runs `body` on the arguments, unless the case can tell nothing new.
    #[inline(always)]
    pub fn judge(self, body: impl FnOnce() -> Verdict) {
        if self.0.is_admitted() {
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

/// A strategy that is drawn from once.
struct Once<F, T>(Cell<Option<F>>, PhantomData<T>);

impl<T: Debug, F: FnOnce(&mut Source) -> Result<T, Reject>> Strategy for Once<F, T> {
    type Value = T;

    #[inline(always)]
    fn generate(&self, source: &mut Source) -> Result<T, Reject> {
        self.0.take().expect("an argument is drawn once")(source)
    }
}
