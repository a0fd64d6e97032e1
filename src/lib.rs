//! A self-play simulator and AI research harness for UNO and its variants.
//!
//! Most studies need only the `unolab` command. This library is for writing a bot in Rust
//! ([`Strategy`]), stepping a game by hand ([`Game`], or [`OwnedGame`] with its history and
//! observations), running a batch ([`Batch`]), stepping many games for a learner ([`env`](mod@env))
//! and carrying out a whole study ([`job`]).
//!
//! ```
//! use unolab::{Batch, Bot, Rules};
//!
//! let rules = Rules::new("super", 2)?;
//! let results = Batch::new(&rules, [Bot::named("greedy"), Bot::named("random")]).games(2_000).run()?;
//! assert!(results.win_rate(0).value > results.win_rate(1).value);
//! # Ok::<(), unolab::Error>(())
//! ```

#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "only commands use some parts"))]

#[cfg(feature = "bench")]
pub mod bench;
mod bots;
#[cfg(any(test, feature = "browser"))]
pub mod browser;
mod cards;
#[cfg(feature = "cli")]
mod cli;
mod cpu;
mod engine;
pub mod env;
mod error;
mod input;
pub mod job;
mod notation;
mod output;
mod random;
mod rules;
mod sim;
mod stats;
mod store;
mod study;

pub use bots::{Advice, Context, Strategy};
pub use cards::{Action, Card, Color, Hand, Rank, SeatList};
pub use engine::{Actions, Ask, Attack, DrawReason, End, Event, Game, Outcome, ScriptKind, View};
pub use env::{Encoding, OwnedGame};
pub use error::Error;
pub use rules::{Effect, Rules};
pub use sim::{Batch, Bot, Results};
pub use stats::Estimate;

#[cfg(feature = "cli")]
pub use cli::run_command;
