//! Runs a `#[property]` or an outermost `forall!`, in the mode that its surroundings call for.
//!
//! The expansions of the macros call [`Property::run`] or [`Property::block`]. Those decide the
//! [`Mode`] once, and hand the block to the module for that mode.

mod block;
mod crash;
#[cfg(forall_fuzz = "3")]
mod fuzz_worker;
mod hunt;
mod inquiry;
pub(crate) mod libfuzzer;
mod replay;
mod test;

use std::cell::LazyCell;

use super::env::Environment;
use super::property::Property;
use super::site::Site;
use super::test_block::TestBlock;
use super::watchdog::inquiry::Inquiry;
use crate::engine::case::CaseContext;
use crate::engine::case::body::{Call, Role};
use crate::engine::execute::{InProcess, isolate};
use crate::regressions::Choices;
use crate::report::Report;
use block::Block;
use hunt::Hunt;
use libfuzzer::FuzzerCase;
use replay::TokenUse;

/// What a block is to do in this process.
enum Mode {
    /// Search for a counterexample, as under a plain `cargo test`.
    Test(Environment),
    /// Run only the case that the token in `FORALL_REPLAY` names.
    Replay(Environment, Choices),
    /// Run the one case that is made from the bytes of libFuzzer or a similar fuzzer.
    LibFuzzer(FuzzerCase),
    /// Run cases for the parent process, which wants them isolated.
    Child,
    /// Look into one case for the watchdog of the parent process.
    Inquiry(Box<Inquiry>),
    /// Carry out the orders of `cargo forall fuzz`.
    #[cfg(forall_fuzz = "3")]
    FuzzWorker(&'static fuzz_worker::Job),
    /// Try a mutant for `cargo forall mutate --hunt`.
    Hunt(Environment, Hunt),
    /// Do nothing, because this process is meant for another block of the same test.
    Skip,
    /// Fail with this message, because an environment variable is invalid.
    Invalid(String),
}

impl Mode {
    fn of(block: &Block<'_>, fuzzer_case: Option<FuzzerCase>) -> Self {
        #[cfg(forall_fuzz = "3")]
        match fuzz_worker::action(block) {
            fuzz_worker::Action::Work(job) => return Self::FuzzWorker(job),
            fuzz_worker::Action::Skip => return Self::Skip,
            fuzz_worker::Action::RunAsUsual => {}
        }
        if let Some(served) = block.test.child_target().given_block() {
            if served != block.test.block {
                return Self::Skip;
            }
            return Inquiry::received()
                .map_or(Self::Child, |inquiry| Self::Inquiry(Box::new(inquiry)));
        }
        if let Some(case) = fuzzer_case {
            return Self::LibFuzzer(case);
        }
        let environment = match Environment::read() {
            Ok(environment) => environment,
            Err(message) => return Self::Invalid(message),
        };
        match replay::token_use(&environment, &block.test) {
            TokenUse::ThisBlock(choices) => Self::Replay(environment, choices),
            TokenUse::OtherBlock => Self::Skip,
            TokenUse::None => match Hunt::requested() {
                Some(hunt) => Self::Hunt(environment, hunt),
                None => Self::Test(environment),
            },
        }
    }
}

impl Property {
    /// Runs a `forall!` that is not written inside another one. If it is in a helper that a running
    /// property has called, it draws one set of values for that property's case.
    #[track_caller]
    #[inline(always)]
    pub fn block(site: fn() -> Site, case: &mut dyn FnMut(Call<'_>)) {
        match &CaseContext::enclosing() {
            Some(running) => case(Call::part_of(running)),
            None => Self::new(site()).run(case),
        }
    }

    /// Runs the property, and panics if its test is to fail. If another property is running on this
    /// thread, this one only draws one set of values for that property's case.
    #[track_caller]
    pub fn run(self, case: &mut dyn FnMut(Call<'_>)) {
        if let Some(running) = CaseContext::enclosing() {
            case(Call::part_of(&running));
        } else if let Some(report) = self.report(case) {
            self.conclude(report);
        }
    }

    /// Runs the property in its mode. Returns the report from which the caller is to pass or fail the
    /// test, or `None` if the mode leaves nothing for the caller to decide.
    #[track_caller]
    pub(super) fn report(&self, case: &mut dyn FnMut(Call<'_>)) -> Option<Report> {
        let sample_files = LazyCell::new(|| self.sample_files());
        let mut body = |context: &CaseContext| {
            let example = context.example();
            let sample = match example {
                Some(index) if index >= self.examples => {
                    sample_files.as_slice().get(index - self.examples)
                }
                _ => None,
            };
            case(Call { example, sample, role: Role::Whole(context) });
        };
        let mut executor = InProcess::new(&mut body, self.site.literals);
        let number_in_function = self.site.next_in_function();
        let fuzzer_case = FuzzerCase::start(self, &mut executor);
        // Nearly all of libFuzzer's cases pass, and must not pay for the set-up below.
        if matches!(fuzzer_case, Some(FuzzerCase::Passed)) {
            return None;
        }

        let block = Block { property: self, test: TestBlock::next(&self.site), number_in_function };
        executor.use_dictionary(block.dictionary());
        let mut report = match Mode::of(&block, fuzzer_case) {
            Mode::Test(environment) => test::run(&block, &environment, executor),
            Mode::Replay(environment, choices) => {
                replay::run(&block, &environment, executor, choices)
            }
            Mode::Hunt(environment, hunt) => hunt.run(&block, &environment, executor),
            Mode::Invalid(message) => Report::misuse(message),
            Mode::Child => isolate::serve(executor),
            Mode::Inquiry(inquiry) => inquiry::answer(&block, executor, *inquiry),
            Mode::LibFuzzer(case) => {
                case.assert_passes(&block, executor);
                return None;
            }
            #[cfg(forall_fuzz = "3")]
            Mode::FuzzWorker(job) => {
                fuzz_worker::work(job, &block, executor);
                return None;
            }
            Mode::Skip => return None,
        };
        block.label(&mut report);
        if !report.failures.is_empty() {
            report.dictionary_fingerprint = block.dictionary().fingerprint();
        }
        #[cfg(forall_fuzz = "3")]
        fuzz_worker::note_usual_run(&report);
        Some(report)
    }
}
