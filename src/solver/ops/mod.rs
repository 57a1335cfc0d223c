//! Conditions, goal steps and effects, compiled to operations that work straight on the tables.
//!
//! A procedure is compiled the first time that it runs with some set of its variables bound.
//! Look-ups, comparisons, arithmetic, control constructs, fixed rules and effects become operations,
//! and any other goal is one call of the solver among them. If a run meets a term with variables in
//! it, or an arithmetic error, it declines, and the solver does the whole instead. The solver is the
//! reference: both give the same solutions in the same order.

mod beliefs;
mod clock;
mod code;
mod compile;
mod condition;
mod deed;
mod effect;
mod expression;
mod keys;
mod meaning;
mod pattern;
mod probe;
mod procedure;
mod prove;
mod quantities;
mod run;
mod slate;
mod solve;
mod store;
mod symbols;

pub(super) use code::ProcedureId;
pub(crate) use condition::Condition;
pub(crate) use deed::{Deed, Proof};
pub(crate) use effect::{Effect, FactPattern, Message};
pub(crate) use expression::Expression;
pub(crate) use meaning::meaning;
pub(crate) use pattern::Call;
pub(super) use store::Operations;
