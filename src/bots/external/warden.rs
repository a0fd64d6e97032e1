//! Ends a bot's process group when the harness dies without a chance to do so itself.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// The read returns once the system has closed the harness's end of the pipe, which `kill -9` does too.
/// Linux's parent-death signal would need `unsafe`, and would spare the bot's children.
const SCRIPT: &str = "trap '' HUP INT TERM; read -r nothing; kill -s KILL 0";

/// A shell that sleeps in the bot's process group.
pub(super) struct Warden(Child);

impl Warden {
    /// `bot` must lead its group. Where there is no shell, it plays unguarded.
    pub fn of(bot: &Child) -> Option<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).env_clear().process_group(bot.id().try_into().ok()?);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok().map(Self)
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
