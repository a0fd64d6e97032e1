//! The examples and statements of the two source rule sheets, each played from a position that is set up by hand.
//! Where a sheet can be read two ways, the tests take the reading in `docs/rules.md`.

mod extreme_sheet;
mod position;
mod super_sheet;
