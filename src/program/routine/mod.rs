//! The declarations that have steps, compiled.

mod compile;
mod repertoire;
mod steps;

pub(crate) use repertoire::{Repertoire, Routine};
pub(crate) use steps::{Body, END, Order, Step, StepKind};
