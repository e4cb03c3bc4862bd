//! The options in `#[property(..)]`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Expr, LitStr, Result};

use crate::errors::Errors;
use crate::syntax::options::{self, Setting};
use crate::syntax::written::Written;
use crate::tokens::{at, default_crate, located};

/// The names of all public options, as the error about an unknown option lists them.
const KNOWN: &str = "`cases`, `seed`, `time`, `exhaustive`, `preemptions`, `max_shrink_iters`, \
    `max_shrink_time`, `max_failures`, `should_fail`, `isolate`, `timeout`, `executor` and `crate`";
/// The private option that `#[property]` gives itself when it moves below an attribute such as `#[tokio::test]`.
pub const DEFERRED: &str = "__deferred";

/// The parsed options of a property.
#[derive(Default)]
pub struct Options {
    /// The path of the library.
    pub krate: TokenStream,
    /// The options that are methods of `Runner`, as a chain of calls such as `.cases(10).exhaustive()`.
    runner_calls: TokenStream,
    time: Option<LitStr>,
    max_shrink_time: Option<LitStr>,
    timeout: Option<LitStr>,
    is_isolated: bool,
    pub should_fail: bool,
    /// The function that runs the future of an `async` property to completion, if the user named one.
    pub executor: Option<Written<Expr>>,
    /// True if the private option [`DEFERRED`] is present.
    pub is_deferred: bool,
}

impl Options {
    /// Parses the `arguments` of the attribute. An option with a mistake goes to `errors`, and keeps its default.
    pub fn parse(arguments: TokenStream, errors: &mut Errors) -> Self {
        let mut options = Self { krate: default_crate(), ..Self::default() };
        for setting in options::parse([arguments], errors) {
            errors.recover(options.set(&setting));
        }
        options
    }

    fn set(&mut self, setting: &Setting) -> Result<()> {
        let name = &setting.name;
        match name.to_string().as_str() {
            "cases" | "seed" | "preemptions" | "max_shrink_iters" | "max_failures" => {
                let value = setting.expression("1000")?;
                self.runner_calls.extend(quote!(.#name(#value)));
            }
            "exhaustive" => {
                setting.flag()?;
                self.runner_calls.extend(quote!(.exhaustive()));
            }
            "time" => self.time = Some(setting.string("\"2s\"")?),
            "max_shrink_time" => self.max_shrink_time = Some(setting.string("\"30s\"")?),
            "timeout" => self.timeout = Some(setting.string("\"500ms\"")?),
            "isolate" => self.is_isolated = setting.flag()?,
            "should_fail" => self.should_fail = setting.flag()?,
            "executor" => self.executor = Some(setting.expression("futures::executor::block_on")?),
            "crate" => self.krate = setting.path("my_name")?,
            DEFERRED => self.is_deferred = true,
            _ => {
                return Err(setting
                    .name_error(&format!("unknown option `{name}`; `#[property]` takes {KNOWN}")));
            }
        }
        Ok(())
    }

    /// Writes the fields of the runtime's `Property` that these options set.
    pub fn fields(&self) -> TokenStream {
        let Self { krate, runner_calls, is_isolated, .. } = self;
        let time = self.time.iter().map(|text| self.duration(text));
        let max_shrink_time = self.max_shrink_time.iter().map(|text| self.duration(text));
        let timeout = self.timeout.iter().map(|text| self.duration(text));
        quote! {
            options: #krate::Runner::new() #runner_calls #(.time(#time))* #(.max_shrink_time(#max_shrink_time))*,
            is_isolated: #is_isolated,
            #(timeout: ::core::option::Option::Some(#timeout),)*
        }
    }

    /// Writes an expression for the `Duration` in `text`. The runtime's parser runs in a constant, so
    /// a malformed duration is a compile error.
    fn duration(&self, text: &LitStr) -> TokenStream {
        let krate = located(&self.krate, text.span());
        quote_spanned! {at(text.span())=> {
            const TIME: ::core::time::Duration = #krate::__private::duration(#text)
                .expect("expected a time above 0 with its unit, such as \"500ms\", \"2s\" or \"1h30m\"");
            TIME
        }}
    }
}
