//! The scheduler: steps, time, actions, minds, budgets, limits and explanations.

#[path = "../common/mod.rs"]
mod common;

#[path = "../../benches/games/src/colony/game.rs"]
mod colony;

mod answers;
mod beliefs;
mod budgets;
mod company;
mod explanations;
mod generate;
mod limits;
mod lockstep;
mod properties;
mod rules;
mod stage;
mod traps;
mod unrelated;
