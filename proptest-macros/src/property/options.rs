//! The options in `#[property(..)]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::Parser;
use syn::{Expr, LitStr, Path, Result};

use crate::meta::{flag, name, value};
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
    time: Option<LitStr>,
    timeout: Option<LitStr>,
    is_isolated: bool,
    pub should_fail: bool,
    /// A function that runs a future to its end.
    pub executor: Option<Expr>,
    pub is_deferred: bool,
}

pub fn parse(tokens: TokenStream) -> Result<Options> {
    let mut options = Options { krate: default_crate(), ..Options::default() };
    let mut seen = Vec::new();
    let parser = syn::meta::parser(|meta| {
        let name = name(&meta, &mut seen)?;
        match name.as_str() {
            "cases" | "seed" | "preemptions" | "max_shrink_iters" | "max_failures" => {
                let (method, value) = (&meta.path, value::<Expr>(&meta, "1000")?);
                options.runner.extend(quote!(.#method(#value)));
            }
            "exhaustive" => options.runner.extend(flag(&meta)?.then(|| quote!(.exhaustive()))),
            "time" => options.time = Some(value(&meta, "\"2s\"")?),
            "timeout" => options.timeout = Some(value(&meta, "\"500ms\"")?),
            "isolate" => options.is_isolated = flag(&meta)?,
            "should_fail" => options.should_fail = flag(&meta)?,
            "executor" => options.executor = Some(value(&meta, "futures::executor::block_on")?),
            "crate" => options.krate = value::<Path>(&meta, "my_name")?.into_token_stream(),
            DEFERRED => options.is_deferred = true,
            _ => {
                return Err(
                    meta.error(format!("unknown option `{name}`; `#[property]` takes {KNOWN}"))
                );
            }
        }
        Ok(())
    });
    parser.parse2(tokens)?;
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
    fn duration(&self, text: &LitStr) -> TokenStream {
        let krate = located(&self.krate, text.span());
        quote_spanned! {at(text.span())=> {
            const TIME: ::core::time::Duration = #krate::__private::duration(#text)
                .expect("expected a time above 0 with its unit, such as \"500ms\", \"2s\" or \"1h30m\"");
            TIME
        }}
    }
}
