//! Standard output, standard error, the progress bar and Ctrl-C.

use crate::error::{Error, Result, printable};
use crate::job::Monitor;
use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::signal;
use std::ffi::c_int;
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

static INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

const STOP_SIGNALS: &[c_int] = &[
    signal::SIGINT,
    signal::SIGTERM,
    #[cfg(unix)]
    signal::SIGHUP,
    #[cfg(windows)]
    signal::SIGBREAK,
];

/// Returns whether anyone is still reading. A closed pipe is no error.
pub(super) fn print(text: &str) -> Result<bool> {
    print_styled(&printable(text))
}

pub(super) fn print_styled(text: &str) -> Result<bool> {
    print_in_color(text, ColorChoice::AlwaysAnsi)
}

/// For text in which no word comes from a file unchecked.
pub(super) fn print_in_color(text: &str, choice: ColorChoice) -> Result<bool> {
    let mut out = AutoStream::new(std::io::stdout().lock(), choice);
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(cause) => Err(Error::new(format!("cannot write to standard output: {cause}"))),
    }
}

pub(super) fn note(text: impl Display) {
    // There is nowhere left to report a failure of this.
    _ = writeln!(std::io::stderr(), "{}", printable(&text.to_string()));
}

pub(super) fn remark(remarks: &[String]) {
    remarks.iter().for_each(|remark| note(format!("Note: {remark}")));
}

/// From here on, Ctrl-C, SIGTERM and SIGHUP ask the job to stop instead of ending the process.
/// A signal that is ignored, as under `nohup`, stays so.
pub(super) fn catch_interrupts() {
    for &signal in STOP_SIGNALS.iter().filter(|&&signal| !is_ignored(signal)) {
        // Without a handler, a signal ends the run at its last checkpoint, which is still safe.
        _ = signal_hook::flag::register(signal, INTERRUPT.clone());
    }
}

/// Set once a signal has asked the job to stop.
pub(super) fn interrupt() -> &'static AtomicBool {
    &INTERRUPT
}

/// Asking `sigaction` would need `unsafe`.
fn is_ignored(signal: c_int) -> bool {
    let listed_by_linux = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        Some(u128::from_str_radix(ignored.trim(), 16).ok()? >> (signal - 1) & 1 == 1)
    };
    // A child inherits what is ignored, so a shell that sends itself the signal survives only then.
    let spares_a_child = || {
        let shell =
            std::process::Command::new("/bin/sh").args(["-c", &format!("kill -{signal} $$")]).output();
        shell.is_ok_and(|shell| shell.status.success())
    };
    cfg!(unix) && listed_by_linux().unwrap_or_else(spares_a_child)
}

/// Runs a long job under a progress bar, which shows only on a terminal.
pub(super) fn with_progress<T>(quiet: bool, job: impl FnOnce(&Monitor) -> Result<T>) -> Result<T> {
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
    let remark = |remarks: &[String]| {
        bar.suspend(|| remark(remarks));
        catch_interrupts();
    };
    let result =
        job(&Monitor { interrupt: &INTERRUPT, remark: &remark, progress: &progress, is_quiet: quiet });
    bar.finish_and_clear();
    result
}
