//! How long a table of people takes, which turns a game into minutes.

use crate::error::{Result, refuse};
use crate::input::{choose, key_value, quoted, real, split_list};
use serde::{Deserialize, Serialize};

const LONGEST_SECONDS: f64 = 600.0;
/// Tallies are whole numbers, so time is counted in hundredths of a second.
const TICKS_PER_SECOND: f64 = 100.0;
pub(super) const TICKS_PER_MINUTE: f64 = 60.0 * TICKS_PER_SECOND;
/// 93 hours. Longer games could overflow a block's sums of squares.
const MOST_TICKS: u64 = 1 << 25;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pace {
    pub turn_seconds: f64,
    pub draw_seconds: f64,
}

impl Pace {
    /// `turn=6,draw=2`, or just `6,2`.
    pub fn parse(text: &str) -> Result<Self> {
        let (items, mut seconds) = (split_list(text)?, [None; 2]);
        for (position, item) in items.iter().enumerate().filter(|_| items.len() == 2) {
            let (position, value) = match key_value(item) {
                Ok((key, value)) => (choose("part of a pace", key, &["turn", "draw"])?, value),
                Err(_) => (position, *item),
            };
            seconds[position] = Some(Self::seconds(value)?);
        }
        match seconds {
            [Some(0.0), Some(0.0)] => {
                refuse!("at this pace no game takes any time; give a turn some seconds")
            }
            [Some(turn_seconds), Some(draw_seconds)] => Ok(Self { turn_seconds, draw_seconds }),
            _ => refuse!(
                "expected the seconds for a turn and for a card drawn, as in turn=6,draw=2, found {}",
                quoted(text)
            ),
        }
    }

    /// The least-squares line through turns, each with its cards drawn and its seconds. Neither part is negative.
    pub fn fitted(turns: &[(u32, f64)]) -> Self {
        let sum = |term: fn(f64, f64) -> f64| {
            turns.iter().map(|&(cards, seconds)| term(cards.into(), seconds)).sum::<f64>()
        };
        let (count, x, y, xx, xy) =
            (turns.len() as f64, sum(|x, _| x), sum(|_, y| y), sum(|x, _| x * x), sum(|x, y| x * y));
        let spread = count * xx - x * x;
        let draw = if spread > 0.0 { ((count * xy - x * y) / spread).clamp(0.0, y / x) } else { 0.0 };
        let rounded = |seconds: f64| (seconds * TICKS_PER_SECOND).round() / TICKS_PER_SECOND;
        Self {
            turn_seconds: rounded((y - draw * x) / count).max(1.0 / TICKS_PER_SECOND),
            draw_seconds: rounded(draw),
        }
    }

    fn seconds(text: &str) -> Result<f64> {
        let seconds = real(text.trim_end_matches(['s', 'S']), 0.0..=LONGEST_SECONDS)?;
        if (seconds * TICKS_PER_SECOND).round() / TICKS_PER_SECOND != seconds {
            refuse!("{} has more than two decimals; round it", quoted(text));
        }
        Ok(seconds)
    }

    #[inline(always)]
    pub(super) fn ticks(self, turns: u32, cards_drawn: u32) -> u32 {
        let ticks = |seconds: f64, count: u32| {
            u64::from((seconds * TICKS_PER_SECOND + 0.5) as u32) * u64::from(count)
        };
        ticks(self.turn_seconds, turns).saturating_add(ticks(self.draw_seconds, cards_drawn)).min(MOST_TICKS)
            as u32
    }

    pub fn minutes(self, turns: u32, cards_drawn: u32) -> f64 {
        f64::from(self.ticks(turns, cards_drawn)) / TICKS_PER_MINUTE
    }
}
