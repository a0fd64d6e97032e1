//! The rows of `games.csv`. Workers write them by hand, since there is one for every game.

use super::Table;
use crate::cards::Face;
use crate::stats::{GameStats, Topics};

pub(crate) fn games_header(topics: Topics) -> String {
    let measures = topics.counts().map(|(name, _)| name).collect::<Vec<_>>().join(",");
    format!(
        "variant,game,deal,seating,end,winner_seat,winner_entry,turns,points,opening_hand,{measures},skill_win\n"
    )
}

/// One game, as it counts.
pub(crate) struct PlayedGame {
    /// Its number, unless all tables share the deal.
    pub deal: u64,
    pub stats: GameStats,
    pub winner_entry: Option<usize>,
    pub is_forfeit: bool,
}

impl PlayedGame {
    /// `winning_hands` is `None` with `--stats outcomes`.
    pub(super) fn write_row(
        &self,
        table: &Table,
        game: u64,
        entries: &[u8],
        winning_hands: Option<&[Face]>,
        topics: Topics,
        out: &mut Vec<u8>,
    ) {
        let (stats, ranks) = (&self.stats, table.rules.ranks);
        out.extend(table.cell.as_bytes());
        cell(out, Some(game));
        cell(out, Some(self.deal));
        for (seat, entry) in entries.iter().enumerate() {
            out.extend([if seat == 0 { b',' } else { b' ' }, b'0' + entry]);
        }
        out.push(b',');
        out.extend(if self.is_forfeit { "forfeit" } else { stats.end.name() }.as_bytes());
        cell(out, stats.winner.map(|seat| seat as u64));
        cell(out, self.winner_entry.map(|entry| entry as u64));
        cell(out, Some(stats.turns.into()));
        cell(out, winning_hands.map(|_| stats.points.into()));
        out.push(b',');
        for (position, &face) in winning_hands.unwrap_or_default().iter().enumerate() {
            if position > 0 {
                out.push(b' ');
            }
            ranks.write_name(face, out);
        }
        topics.counts().for_each(|(_, count)| cell(out, winning_hands.map(|_| count(stats).into())));
        out.extend(b",\n");
    }
}

/// Fills the last cell of the last row with the result of the same deal at the first skill table.
pub(super) fn add_skill_win(out: &mut Vec<u8>, stronger_won: bool) {
    out.pop();
    out.extend([b'0' + u8::from(stronger_won), b'\n']);
}

#[inline(always)]
fn cell(out: &mut Vec<u8>, number: Option<u64>) {
    out.push(b',');
    match number {
        // Most numbers have one digit or two, at random; this writes them without a branch.
        Some(small @ 0..100) => {
            let (tens, ones) = (b'0' + (small / 10) as u8, b'0' + (small % 10) as u8);
            out.extend([if small < 10 { ones } else { tens }, ones]);
            out.truncate(out.len() - usize::from(small < 10));
        }
        Some(large) => out.extend(itoa::Buffer::new().format(large).as_bytes()),
        None => {}
    }
}
