//! Tells whether content is still what was written. It guards against accidents, not against forgery.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

/// XXH3 with 128 bits, as `xxhsum -H2` prints it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Fingerprint(String);

/// By a file's name: what it may hold.
pub(super) type Fingerprints = BTreeMap<String, Vec<Fingerprint>>;

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        Self(format!("{:032x}", xxh3_128(bytes)))
    }

    pub(super) fn of_file(path: &Path) -> io::Result<Self> {
        let (mut file, mut hasher) = (BufReader::new(File::open(path)?), Xxh3::new());
        while let bytes @ [_, ..] = file.fill_buf()? {
            hasher.update(bytes);
            let length = bytes.len();
            file.consume(length);
        }
        Ok(Self::so_far(&hasher))
    }

    pub(super) fn so_far(hasher: &Xxh3) -> Self {
        Self(format!("{:032x}", hasher.digest128()))
    }
}

impl Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
