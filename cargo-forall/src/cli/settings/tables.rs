//! The typed tables of settings, one for each command. To make a new flag a setting too, add a line
//! for it here.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use forall_protocol::shard::Shard;
use glob::Pattern;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::values::{CommaList, Flag, HuntTime, List, MoreCases, Percentage, Setting, Single};
use crate::cli::mutator::Mutator;
use crate::cli::{Fuzz, Mutate, Report, Sanitizer, Write};

/// The settings of one command, as one manifest gives them.
pub trait Table: DeserializeOwned {
    type Options;

    /// Overwrites the options that this table sets. Relative paths start at `folder`.
    fn apply(self, options: &mut Self::Options, folder: &Path);
}

/// Defines a [`Table`] from lines of `key: SettingType => the.option.that.it.sets`, and adds the
/// keys of the commands that run the user's tests. With `@define`, it adds none.
macro_rules! table {
    ($name:ident for $options:ty { $($own_keys:tt)* }) => {
        table!(@define $name for $options {
            $($own_keys)*
            skip_test: List<String> => tests.skip_test,
            jobs: Single<NonZeroUsize> => tests.jobs,
            test_args: List<String> => tests.test_args,
            package: List<String> => packages.package,
            workspace: Flag => packages.workspace,
            tests: Flag => packages.tests,
            lib: Flag => packages.lib,
            test: List<String> => packages.test,
            features: List<String> => packages.features,
            all_features: Flag => packages.all_features,
            no_default_features: Flag => packages.no_default_features,
            release: Flag => packages.release,
            profile: Single<String> => packages.profile,
            offline: Flag => packages.offline,
            locked: Flag => packages.locked,
        });
    };
    (@define $name:ident for $options:ty { $($key:ident: $type:ty => $($option:ident).+,)* }) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, rename_all = "kebab-case")]
        pub struct $name {
            $($key: Option<$type>,)*
        }

        impl Table for $name {
            type Options = $options;

            fn apply(self, options: &mut $options, folder: &Path) {
                $(if let Some(setting) = self.$key {
                    setting.assign(&mut options.$($option).+, folder);
                })*
            }
        }
    };
}

table!(MutateTable for Mutate {
    matrix: Flag => matrix,
    more_cases: Single<MoreCases> => more_cases,
    hunt: Single<HuntTime> => hunt,
    save: Flag => save,
    fresh: Flag => fresh,
    record: Single<PathBuf> => record,
    build_timeout: Single<Duration> => build_timeout,
    test_package: List<String> => test_package,
    min_score: Single<Percentage> => outputs.min_score,
    accepted: Single<PathBuf> => outputs.accepted,
    github: Flag => outputs.github,
    output: Single<PathBuf> => outputs.output,
    file: List<Pattern> => mutants.file,
    exclude: List<Pattern> => mutants.exclude,
    function: CommaList<Pattern> => mutants.function,
    skip_function: CommaList<Pattern> => mutants.skip_function,
    skip_call: CommaList<Pattern> => mutants.skip_call,
    since: Single<String> => mutants.since,
    no_rebuild: Flag => mutants.no_rebuild,
    shard: Single<Shard> => mutants.shard,
    mutator: CommaList<Mutator> => mutants.mutator,
    skip_mutator: CommaList<Mutator> => mutants.skip_mutator,
    timeout: Single<Duration> => test_limits.timeout,
    memory: Single<NonZeroU32> => test_limits.memory,
    writable: List<PathBuf> => sandbox.writable,
    no_sandbox: Flag => sandbox.no_sandbox,
});

table!(@define MinScoreTable for Mutate {
    min_score: Single<Percentage> => min_score_of_settings,
});

table!(FuzzTable for Fuzz {
    time: Single<Duration> => time,
    corpus: Single<PathBuf> => corpus,
    instrument: CommaList<String> => instrument,
    samples: List<PathBuf> => samples,
    sanitizer: Single<Sanitizer> => sanitizer,
    output: Single<PathBuf> => output,
    timeout: Single<Duration> => test_limits.timeout,
    memory: Single<NonZeroU32> => test_limits.memory,
    writable: List<PathBuf> => sandbox.writable,
    no_sandbox: Flag => sandbox.no_sandbox,
});

table!(ReportTable for Report {
    output: Single<PathBuf> => output,
});

table!(@define WriteTable for Write {
    skip_item: CommaList<Pattern> => skip_item,
    no_run: Flag => no_run,
    writable: List<PathBuf> => sandbox.writable,
    no_sandbox: Flag => sandbox.no_sandbox,
    package: List<String> => package,
    workspace: Flag => workspace,
    features: List<String> => features,
    all_features: Flag => all_features,
    no_default_features: Flag => no_default_features,
    offline: Flag => offline,
});

#[test]
fn every_flag_is_a_setting_unless_it_only_makes_sense_for_one_run() {
    use clap::CommandFactory;

    fn check<T: Table>(name: &str) {
        let program = crate::cli::Command::command();
        for flag in program.find_subcommand(name).unwrap().get_arguments() {
            let key = flag.get_id().as_str().replace('_', "-");
            let is_setting =
                serde_json::from_value::<T>(serde_json::json!({ &key: false })).is_ok();
            let is_for_one_run =
                ["filter", "list", "manifest-path", "no-settings"].contains(&&*key);
            assert_ne!(is_setting, is_for_one_run, "{name} {key}");
        }
    }
    check::<MutateTable>("mutate");
    check::<FuzzTable>("fuzz");
    check::<ReportTable>("report");
    check::<WriteTable>("write");
}
