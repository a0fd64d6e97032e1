//! Standard output, standard error, the progress bar and Ctrl-C.

use crate::error::{Error, Result};
use crate::sim::thread_pool;
use crate::study::Controls;
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

static INTERRUPT: AtomicBool = AtomicBool::new(false);

/// Returns whether anyone is still reading. A closed pipe is no error.
pub(super) fn print(text: &str) -> Result<bool> {
    let mut out = std::io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(cause) => Err(Error::new(format!("cannot write to standard output: {cause}"))),
    }
}

pub(super) fn note(text: impl Display) {
    // There is nowhere left to report a failure of this.
    _ = writeln!(std::io::stderr(), "{text}");
}

/// From here on, Ctrl-C and SIGTERM ask the job to stop instead of ending the process.
pub(super) fn catch_interrupts() {
    // Without a handler, a signal ends the run at its last checkpoint, which is still safe.
    _ = ctrlc::set_handler(|| INTERRUPT.store(true, Ordering::Relaxed));
}

/// Runs a long job under a progress bar, which shows only on a terminal.
pub(super) fn with_progress<T>(
    threads: usize,
    quiet: bool,
    job: impl FnOnce(&Controls) -> Result<T>,
) -> Result<T> {
    let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
    let style = ProgressStyle::with_template(
        "{wide_bar} {human_pos}/{human_len} games, {elapsed} so far, {eta} to go",
    );
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let progress = |done, all| {
        bar.update(|state| {
            state.set_len(all);
            state.set_pos(done);
        });
    };
    let result = job(&Controls { pool: &thread_pool(threads)?, interrupt: &INTERRUPT, progress: &progress });
    bar.finish_and_clear();
    result
}

/// A word that a POSIX shell passes on unchanged.
pub(super) fn shell_word(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "=,:./_-+%@".contains(c));
    if is_plain {
        word.to_owned()
    } else {
        shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
    }
}
