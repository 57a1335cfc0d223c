//! The scheduler: steps, time, actions, minds, budgets, limits and explanations.

#[path = "../common/mod.rs"]
mod common;

mod budgets;
mod explanations;
mod generate;
mod limits;
mod properties;
mod rules;
mod stage;
mod unrelated;
