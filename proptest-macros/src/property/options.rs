//! The options in `#[property(..)]`.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};

use crate::syntax::{Input, Result, literal, settings};
use crate::tokens::{at, default_crate, located};

const KNOWN: &str = "`cases`, `seed`, `time`, `exhaustive`, `preemptions`, `max_shrink_iters`, \
    `max_failures`, `should_fail`, `isolate`, `timeout`, `executor` and `crate`";
/// The option that says the attribute has been moved below that of an executor.
pub const DEFERRED: &str = "__deferred";

#[derive(Default)]
pub struct Options {
    pub krate: TokenStream,
    /// Calls of `Runner` methods.
    runner: TokenStream,
    time: Option<Literal>,
    timeout: Option<Literal>,
    is_isolated: bool,
    pub should_fail: bool,
    /// A function that runs a future to its end.
    pub executor: Option<TokenStream>,
    pub is_deferred: bool,
}

pub fn parse(tokens: &TokenStream) -> Result<Options> {
    let mut options = Options { krate: default_crate(), ..Options::default() };
    let string = |input: &mut Input| input.literal().filter(|it| literal::string(it).is_some());
    settings(Input::new(tokens), &mut Vec::new(), &mut |name, setting| {
        match name {
            "cases" | "seed" | "preemptions" | "max_shrink_iters" | "max_failures" => {
                let (value, method) = (setting.expression("1000")?, &setting.name);
                options.runner.extend(quote!(.#method(#value)));
            }
            "exhaustive" => options.runner.extend(setting.flag()?.then(|| quote!(.exhaustive()))),
            "time" => options.time = Some(setting.value("\"2s\"", string)?),
            "timeout" => options.timeout = Some(setting.value("\"500ms\"", string)?),
            "isolate" => options.is_isolated = setting.flag()?,
            "should_fail" => options.should_fail = setting.flag()?,
            "executor" => {
                options.executor = Some(setting.expression("futures::executor::block_on")?)
            }
            "crate" => options.krate = setting.path("my_name")?,
            DEFERRED => options.is_deferred = true,
            _ => {
                return Err(
                    setting.error(&format!("unknown option `{name}`; `#[property]` takes {KNOWN}"))
                );
            }
        }
        Ok(())
    })?;
    Ok(options)
}

impl Options {
    /// The fields of the runtime's `Property` that these options set.
    pub fn fields(&self) -> TokenStream {
        let Self { krate, runner, is_isolated, .. } = self;
        let time = self.time.iter().map(|text| self.duration(text));
        let timeout = self.timeout.iter().map(|text| self.duration(text));
        quote! {
            options: #krate::Runner::new() #runner #(.time(#time))*,
            is_isolated: #is_isolated,
            #(timeout: ::core::option::Option::Some(#timeout),)*
        }
    }

    /// The runtime's parser reads it, as the test is compiled.
    fn duration(&self, text: &Literal) -> TokenStream {
        let krate = located(&self.krate, text.span());
        quote_spanned! {at(text.span())=> {
            const TIME: ::core::time::Duration = #krate::__private::duration(#text)
                .expect("expected a time above 0 with its unit, such as \"500ms\", \"2s\" or \"1h30m\"");
            TIME
        }}
    }
}
