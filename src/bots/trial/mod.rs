//! Judges scripts by what they do. A trial plays a choice to the end of its turn, with the engine, in a world that fits
//! what the seat may know. Nothing here reads a script's words.

mod counters;
mod decision;
mod forecast;
mod likeness;
mod playout;
mod prospects;
mod samples;
mod summary;
pub(super) mod thumb;

pub(crate) use forecast::Forecast;
pub(crate) use prospects::{Sequel, chance_to_be_stuck, place_return};
pub(crate) use summary::Summary;

#[cfg(test)]
mod tests;
