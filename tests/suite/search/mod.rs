//! Which cases a run tries, and for how long.

mod budgets;
mod classes;
mod environment;
mod exhaustive;
mod fuzz;
mod observe;
mod runner;
mod target;
