//! A child process that cannot block the harness, fill its memory or outlive it.

use super::program::Program;
use crate::bots::Context;
use crate::error::{Error, Result};
use crate::input::{limits, quoted};
use process_wrap::std::{ChildWrapper, CommandWrap};
use serde_json::Value as Json;
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

const STDERR_BYTES: usize = 4096;
const STDERR_LINES: usize = 10;
const POLL: Duration = Duration::from_millis(50);
/// How long a program gets to exit by itself.
const GRACE: Duration = Duration::from_millis(200);

/// Each pipe has a thread, since any of them can block for ever.
pub(super) struct Process {
    child: Box<dyn ChildWrapper>,
    input: Option<Sender<String>>,
    output: Receiver<Vec<u8>>,
    /// Its thread shares it until standard error is closed.
    stderr_tail: Arc<Mutex<VecDeque<u8>>>,
    watchdog: Option<Child>,
    /// The process that started it. A fork of that one has a copy of this, but none of the threads.
    owner: u32,
}

impl Process {
    pub fn start(program: &Program) -> Result<Self> {
        let mut command = CommandWrap::with_new(&program.path, |command| {
            command.args(&program.arguments).current_dir(&program.folder);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        });
        // In a group of its own it is spared Ctrl-C, and its own children can be ended with it.
        command.wrap(cfg_select! { unix => process_wrap::std::ProcessGroup::leader(), _ => process_wrap::std::JobObject });
        let cannot_start = |cause: &dyn std::fmt::Display| {
            Error::new(format!("cannot start {}: {cause}", program.path.display()))
        };
        let mut child = command.spawn().map_err(|cause| cannot_start(&cause))?;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin().take(), child.stdout().take(), child.stderr().take())
        else {
            return Err(cannot_start(&"it has no pipes"));
        };

        let (input, messages) = channel::<String>();
        thread::spawn(move || messages.iter().try_for_each(|message| stdin.write_all(message.as_bytes())));

        let (lines, output) = sync_channel(1);
        let longest = limits::BOT_LINE_BYTES + "\r\n".len() as u64;
        thread::spawn(move || lines_of(stdout, longest).try_for_each(|line| lines.send(line)));

        let stderr_tail = Arc::new(Mutex::new(VecDeque::new()));
        let (tail, log) = (stderr_tail.clone(), program.log.clone());
        thread::spawn(move || {
            // By lines, since several processes share the log.
            for mut line in lines_of(stderr, STDERR_BYTES as u64) {
                if line.len() < STDERR_BYTES && !line.ends_with(b"\n") {
                    line.push(b'\n');
                }
                log.add_stderr(&line);
                let Ok(mut tail) = tail.lock() else { break };
                tail.extend(line);
                let excess = tail.len().saturating_sub(STDERR_BYTES);
                tail.drain(..excess);
            }
        });
        Ok(Self {
            watchdog: cfg_select! { unix => super::watchdog::start(child.id()), _ => None },
            owner: std::process::id(),
            child,
            input: Some(input),
            output,
            stderr_tail,
        })
    }

    /// A program that has stopped reading is found out at the next question.
    pub fn tell(&mut self, message: &Json) {
        if let Some(input) = &self.input {
            _ = input.send(format!("{message}\n"));
        }
    }

    pub fn ask(&mut self, question: &Json, timeout: Duration, context: &Context) -> Result<Json> {
        if question["type"] != "hello"
            && let Ok(line) = self.output.try_recv()
        {
            let line = quoted(String::from_utf8_lossy(&line).trim());
            return Err(self.fault(format!("it flooded its output: {line} came without a question")));
        }
        self.tell(question);
        let deadline = Instant::now() + timeout;
        let line = loop {
            match self.output.recv_timeout(POLL.min(deadline.saturating_duration_since(Instant::now()))) {
                Ok(line) => break line,
                Err(RecvTimeoutError::Disconnected) => return Err(self.crashed()),
                Err(_) if context.is_cancelled() => return Err(Error::interrupted("interrupted")),
                Err(_) if self.exit_status().is_some() => return Err(self.crashed()),
                Err(_) if Instant::now() >= deadline => {
                    let limit = timeout.as_secs_f64();
                    return Err(self.fault(format!(
                        "it gave no answer within the time limit of {limit} s; flush each answer, or raise `timeout`"
                    )));
                }
                Err(_) => {}
            }
        };
        if without_line_end(&line).len() as u64 > limits::BOT_LINE_BYTES {
            return Err(self.fault(format!(
                "it flooded its output: a line is over {} KiB",
                limits::BOT_LINE_BYTES >> 10
            )));
        }
        let line = String::from_utf8_lossy(&line);
        serde_json::from_str(line.trim_start_matches('\u{feff}')).map_err(|_| {
            self.fault(format!(
                "its output {} is not JSON; write logs to standard error",
                quoted(line.trim())
            ))
        })
    }

    fn crashed(&mut self) -> Error {
        wait_until(|| self.exit_status().is_some());
        match self.exit_status() {
            Some(status) => self.fault(format!("it crashed or quit ({status})")),
            None => self.fault("it closed its output".into()),
        }
    }

    /// Ends the program and describes the fault, with its last words.
    pub fn fault(&mut self, fault: String) -> Error {
        self.kill();
        let tail: Vec<u8> =
            self.stderr_tail.lock().map(|tail| tail.iter().copied().collect()).unwrap_or_default();
        let tail = String::from_utf8_lossy(&tail).replace(|c: char| c.is_control() && c != '\n', " ");
        let lines: Vec<&str> = tail.lines().collect();
        match lines[lines.len().saturating_sub(STDERR_LINES)..].join("\n  ") {
            none if none.is_empty() => Error::new(fault).advise("It wrote nothing to standard error."),
            last => Error::new(fault).advise(format!("Its last lines of standard error:\n  {last}")),
        }
    }

    /// Asks the program alone, since its group also holds the watchdog.
    fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.inner_mut().try_wait().ok().flatten()
    }

    fn kill(&mut self) {
        _ = self.child.start_kill();
        if self.exit_status().is_none() {
            _ = self.child.inner_mut().kill();
        }
        wait_until(|| Arc::strong_count(&self.stderr_tail) == 1);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.owner != std::process::id() {
            // The threads may have held the channels' locks at the fork.
            return std::mem::forget((self.input.take(), std::mem::replace(&mut self.output, channel().1)));
        }
        self.input = None;
        wait_until(|| self.exit_status().is_some());
        self.kill();
        // Only now, since until it is reaped no other process can get the group's number.
        if let Some(watchdog) = &mut self.watchdog {
            _ = watchdog.kill();
            _ = watchdog.wait();
        }
    }
}

/// Each line with its end. A line of more than `longest` bytes comes in pieces.
fn lines_of(pipe: impl Read, longest: u64) -> impl Iterator<Item = Vec<u8>> {
    let mut pipe = BufReader::new(pipe);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        matches!(pipe.by_ref().take(longest).read_until(b'\n', &mut line), Ok(1..)).then_some(line)
    })
}

fn without_line_end(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line)
}

fn wait_until(mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + GRACE;
    while !is_done() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(2));
    }
}
