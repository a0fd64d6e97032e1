//! Files as text, whatever their encoding.

use super::{files, limits};
use crate::error::{Error, Result, refuse};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

/// Opens a file as a stream of UTF-8. A byte-order mark may say that it is UTF-16.
pub(crate) fn decoded(path: &Path) -> Result<impl BufRead + use<>> {
    let file = files::open(path)?;
    Ok(BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file)))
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
        Ok(text) if !text.contains('\0') => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        other => {
            let valid = other.map_or_else(|fault| fault.valid_up_to(), |text| text.find('\0').unwrap_or(0));
            let line = 1 + bytes[..valid].iter().filter(|&&byte| byte == b'\n').count();
            refuse!(
                "{}, line {line}: the text is neither UTF-8 nor UTF-16 with a byte-order mark; save the file as UTF-8",
                path.display()
            )
        }
    }
}
