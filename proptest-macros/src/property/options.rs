//! The options in `#[property(..)]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::{Expr, Path, Result};

use crate::meta::{flag, name, value};
use crate::tokens::default_crate;

const KNOWN: &str = "`cases`, `seed`, `max_shrink_iters`, `should_fail` and `crate`";

pub struct Options {
    pub krate: TokenStream,
    /// Calls of `Runner` methods.
    pub runner: TokenStream,
    pub should_fail: bool,
}

pub fn parse(tokens: TokenStream) -> Result<Options> {
    let mut options =
        Options { krate: default_crate(), runner: TokenStream::new(), should_fail: false };
    let mut seen = Vec::new();
    let parser = syn::meta::parser(|meta| {
        let name = name(&meta, &mut seen)?;
        match name.as_str() {
            "cases" | "seed" | "max_shrink_iters" => {
                let (method, value) = (&meta.path, value::<Expr>(&meta, "1000")?);
                options.runner.extend(quote!(.#method(#value)));
            }
            "should_fail" => options.should_fail = flag(&meta)?,
            "crate" => options.krate = value::<Path>(&meta, "my_name")?.into_token_stream(),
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
