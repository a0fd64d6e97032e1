//! A bot that is another program.

#[cfg(any(unix, windows))]
mod bot;
mod log;
#[cfg(any(unix, windows))]
mod process;
mod program;
#[cfg(unix)]
pub(crate) mod watchdog;

pub(crate) use log::Log;
pub(super) use program::Program;

use super::controller::Factory;
use super::params::{Range, params};
use crate::error::Result;
use std::sync::Arc;

params! {
    ExternalParams {
        /// Seconds that the program may take for one answer
        timeout = 10 in Range::Real(0.001, 86_400.0),
    }
}

#[cfg_attr(not(any(unix, windows)), expect(unused_variables))]
pub(super) fn factory(program: Program, params: ExternalParams, encoding: Option<u32>) -> Result<Factory> {
    let timeout = std::time::Duration::from_secs_f64(params.timeout);
    cfg_select! {
        any(unix, windows) => Ok(Arc::new(move |_| Box::new(bot::External::new(program.clone(), timeout, encoding)))),
        _ => crate::error::refuse!("unolab cannot start a program here; name a built-in bot"),
    }
}
