//! Runs scripts. All that a run needs lies in the state, so a game can be suspended and copied at any decision in one.

mod deeds;
mod lists;
mod plays;
mod portions;
mod run;
mod turns;
mod values;
mod view;
