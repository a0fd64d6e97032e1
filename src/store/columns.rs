//! The columns of one `games.csv`. A file keeps those that it began with, whatever later versions add.

use crate::sim::games_header;
use crate::stats::Topics;
use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Columns {
    /// For each column that this version writes: its name, and whether the file has it.
    known: Vec<(String, bool)>,
}

impl Columns {
    pub fn current(topics: Topics) -> Self {
        Self {
            known: games_header(topics).trim_end().split(',').map(|name| (name.to_owned(), true)).collect(),
        }
    }

    /// The columns that a header line names; `None` unless they are known columns in their order.
    pub fn narrowed_to(mut self, line: &[u8]) -> Option<Self> {
        let mut names = str::from_utf8(line).ok()?.strip_suffix('\n')?.split(',').peekable();
        self.known
            .iter_mut()
            .for_each(|(name, is_kept)| *is_kept = names.next_if(|next| next == name).is_some());
        (names.next().is_none() && line.starts_with(b"variant,game,deal,")).then_some(self)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.known.iter().filter(|(_, is_kept)| *is_kept).map(|(name, _)| name.as_str())
    }

    pub fn header(&self) -> String {
        self.names().collect::<Vec<_>>().join(",") + "\n"
    }

    /// Rows as this version writes them, without the cells that the file has no column for.
    pub fn narrowed<'a>(&self, rows: &'a [u8]) -> Cow<'a, [u8]> {
        if self.known.iter().all(|(_, is_kept)| *is_kept) {
            return rows.into();
        }
        let mut narrowed = Vec::new();
        for row in rows.split(|&byte| byte == b'\n').filter(|row| !row.is_empty()) {
            // Only the first cell can hold a comma.
            let cells: Vec<&[u8]> = row.rsplitn(self.known.len(), |&byte| byte == b',').collect();
            let kept = cells.iter().rev().zip(&self.known).filter(|(_, (_, is_kept))| *is_kept);
            narrowed.extend(kept.map(|(cell, _)| *cell).collect::<Vec<_>>().join(&b','));
            narrowed.push(b'\n');
        }
        narrowed.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_with_fewer_columns_gets_rows_to_match() {
        let header = "variant,game,deal,end,turns\n";
        let columns = Columns::current(Topics::NONE).narrowed_to(header.as_bytes()).unwrap();
        assert_eq!(columns.header(), header);
        let row = games_header(Topics::NONE).replacen("variant", "\"a,b\"", 1);
        assert_eq!(
            *columns.narrowed(row.repeat(2).as_bytes()),
            *"\"a,b\",game,deal,end,turns\n".repeat(2).as_bytes()
        );
        assert_eq!(Columns::current(Topics::NONE).narrowed_to(b"variant,game,deal,turns,end\n"), None);
        assert_eq!(Columns::current(Topics::NONE).narrowed_to(b"variant,game,deal,note\n"), None);
    }
}
