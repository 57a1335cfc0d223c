//! The declarations that have steps, compiled.

mod compile;
mod repertoire;
mod steps;

pub(crate) use repertoire::{Repertoire, Routine};
pub(crate) use steps::{ActionCall, Body, END, Step, StepKind};
