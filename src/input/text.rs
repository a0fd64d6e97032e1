//! Files as text, whatever their encoding.

use super::limits;
use crate::error::{Error, Result, refuse};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

/// Opens a file as a stream of UTF-8. It may have a BOM, and may be UTF-16 with or without one.
pub(crate) fn decoded(path: &Path) -> Result<impl BufRead + use<>> {
    let mut file = BufReader::new(File::open(path).map_err(|cause| Error::unreadable(path, cause))?);
    let missing_mark: &[u8] = match file.fill_buf().map_err(|cause| Error::unreadable(path, cause))? {
        [1..=127, 0, ..] => &[0xff, 0xfe],
        [0, 1..=127, ..] => &[0xfe, 0xff],
        _ => &[],
    };
    let marked = Cursor::new(missing_mark).chain(file);
    Ok(BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(marked)))
}

/// A whole settings file, with `\n` for every kind of line end.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let mut reader = decoded(path)?.take(limits::FILE_BYTES + 1);
    reader.read_to_end(&mut bytes).map_err(|cause| Error::unreadable(path, cause))?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        refuse!("{} is larger than the limit of {} MiB", path.display(), limits::FILE_BYTES >> 20);
    }
    match std::str::from_utf8(&bytes) {
        Ok(text) => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        Err(fault) => {
            let line = 1 + bytes[..fault.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            refuse!(
                "{}, line {line}: the text is neither UTF-8 nor UTF-16; save the file as UTF-8",
                path.display()
            )
        }
    }
}
