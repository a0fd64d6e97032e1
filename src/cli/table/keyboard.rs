//! Lines from standard input, read so that Ctrl-C is heard meanwhile.

use crate::cli::console;
use std::io::{BufRead, Read};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const INTERRUPT_POLL: Duration = Duration::from_millis(20);
/// No answer is longer; the rest of such a line is dropped.
const LONGEST_LINE: u64 = 200;

/// `None` at the end of the input, or after an interruption.
pub(super) fn read_line() -> Option<String> {
    let (sender, receiver) = mpsc::channel();
    let read = move || -> std::io::Result<()> {
        let (mut input, mut line) = (std::io::stdin().lock(), Vec::new());
        let length = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)?;
        if length as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        let text = String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned();
        _ = (length > 0).then(|| sender.send(text));
        Ok(())
    };
    std::thread::Builder::new().spawn(read).ok()?;
    while !console::interrupt().load(Ordering::Relaxed) {
        match receiver.recv_timeout(INTERRUPT_POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            answer => return answer.ok(),
        }
    }
    None
}
