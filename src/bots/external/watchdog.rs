//! Ends a bot's process group when the harness dies without a chance to do so itself.

use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

/// The read returns once the system has closed the harness's end of the pipe, which `kill -9` does too.
/// Linux's parent-death signal would need `unsafe`, and would spare the bot's children.
const SCRIPT: &str = "trap '' HUP INT TERM; read -r nothing; kill -s KILL 0";

/// Every watchdog reads this one pipe, and nobody writes to it.
static LIFELINE: Mutex<Option<(PipeReader, PipeWriter)>> = Mutex::new(None);

fn lifeline() -> io::Result<PipeReader> {
    match &mut *LIFELINE.lock().unwrap_or_else(PoisonError::into_inner) {
        Some((reader, _)) => reader.try_clone(),
        none => none.insert(io::pipe()?).0.try_clone(),
    }
}

/// For a process that was just forked. Its copy of the pipe would keep its parent's bots alive, and the parent's
/// copy would keep its own alive.
pub fn leave_parents_bots() {
    if let Ok(mut lifeline) = LIFELINE.try_lock() {
        *lifeline = None;
    }
}

/// Starts a shell that sleeps in the group that the process `bot` leads. Where there is no shell, the bot plays unguarded.
pub(super) fn start(bot: u32) -> Option<Child> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT]).env_clear().process_group(bot.try_into().ok()?);
    shell.stdin(lifeline().ok()?).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
}
