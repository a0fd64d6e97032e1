//! Reads a file line by line, whatever its line ends, with one line in memory.

use std::io::{BufRead, Error, ErrorKind, Result};

pub(crate) struct Lines<R> {
    reader: R,
    /// The last line ended with a carriage return, to which a line feed may still belong.
    after_return: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, after_return: false }
    }

    /// Replaces `line` with the next one, without its end, and returns false at the end of the file.
    /// It gives up early on a line once `is_hopeless` says so of its beginning.
    pub fn read(&mut self, line: &mut Vec<u8>, is_hopeless: impl Fn(&[u8]) -> bool) -> Result<bool> {
        line.clear();
        if std::mem::take(&mut self.after_return) && self.reader.fill_buf()?.first() == Some(&b'\n') {
            self.reader.consume(1);
        }
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                return Ok(!line.is_empty());
            }
            let end = buffer.iter().position(|byte| b"\r\n".contains(byte));
            let length = end.unwrap_or(buffer.len());
            line.try_reserve(length)
                .map_err(|_| Error::new(ErrorKind::OutOfMemory, "a line does not fit in memory"))?;
            line.extend_from_slice(&buffer[..length]);
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() || is_hopeless(line) {
                return Ok(true);
            }
        }
    }
}
