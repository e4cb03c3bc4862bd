//! The user's workspace: its packages, cargo's configuration, git, and the scratch copy in which
//! `mutate` and `report` build. Every command starts by loading a [`project::Project`].

pub mod cargo_config;
pub mod git;
pub mod project;
pub mod scratch;
pub mod switch_crate;
