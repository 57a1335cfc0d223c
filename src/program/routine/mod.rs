//! The declarations that have steps, compiled.

mod compile;
mod edit;
mod heading;
mod pairing;
mod repertoire;
mod steps;
mod track;
mod variables;

pub(crate) use edit::{Detour, Landing};
pub(crate) use heading::Heading;
pub(crate) use repertoire::{Repertoire, Routine};
pub(crate) use steps::{ActionCall, Body, END, Join, Step, StepKind};
pub(crate) use track::Track;
