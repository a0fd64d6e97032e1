//! Version 2 of the observations, which has the same columns under all rules. `docs/research.md` describes each.

use super::actions::{Encoding, Layout, all_actions};
use super::features::{
    Names, Row, SCRIPT_ASKS, SEAT_COLUMNS, SITUATION_COLUMNS, byte, hidden_names, put_seat, put_situation,
};
use super::memory::Memory;
use super::rule_features;
use crate::cards::{Color, DeckRanks, Face, MAX_SEATS, RankSlot, Scope};
use crate::engine::{Legal, Pending, ScriptKind, View};
use std::sync::LazyLock;

/// The most that a script's `choose` can have, and the most counters.
const OPTIONS: usize = 6;
const COUNTERS: usize = 8;
const MARKS: [&str; 4] = ["next", "known", "misses", "place"];
const SCRIPTS: [ScriptKind; 4] =
    [ScriptKind::Effect, ScriptKind::Answer, ScriptKind::BeforeTurn, ScriptKind::AfterTurn];

pub(super) fn layout() -> Layout {
    static LAYOUT: LazyLock<Layout> = LazyLock::new(|| {
        let names = Vec::from_iter((1..=RankSlot::MOST_DECLARED).map(|number| format!("rank{number}")));
        let ranks =
            DeckRanks::new(names.iter().map(|name| (name.as_str(), false))).expect("the names are valid");
        let (features, hidden_features) =
            (feature_names(ranks).into(), hidden_names(ranks, MAX_SEATS).into());
        Layout { ranks, seats: MAX_SEATS, options: OPTIONS, features, hidden_features }
    });
    LAYOUT.clone()
}

/// In the order in which [`Encoding::observe_general`] writes them.
fn feature_names(ranks: DeckRanks) -> Vec<String> {
    let mut all = Names::default();
    for stem in ["hand", "played", "discards", "fits", "next.known", "others.known"] {
        all.cards(stem, ranks);
    }
    all.situation(ranks);
    for seat in 0..MAX_SEATS {
        all.seat(seat);
        all.block(&format!("seat-{seat}"), MARKS);
        all.block(&format!("seat-{seat}.counter"), 1..=COUNTERS);
    }
    all.block("asks", SCRIPT_ASKS);
    all.block("script", ["effect", "answer", "before_turn", "after_turn"]);
    all.block("picked", Color::ALL);
    all.block("loss", all_actions(ranks, MAX_SEATS, OPTIONS).map(|(action, _)| action));
    all.block("rules", rule_features::names(ranks));
    all.0
}

impl Encoding {
    #[inline(never)]
    pub(super) fn observe_general(&self, view: View, memory: &Memory, asked: Option<Legal>, row: &mut [u8]) {
        let (rules, table, view) = (view.rules, view.table, &view);
        let (row, constants) = row.split_at_mut(row.len() - self.constants.len());
        constants.copy_from_slice(&self.constants);
        let (mut row, asks) = (Row(row), asked.and_then(|legal| legal.named_by(rules.ranks).asks()));
        for cards in [view.hand(), &memory.played, view.discards()] {
            let block = row.take(self.cards);
            cards.write_counts(&mut block[..Face::BUILT_IN_COUNT]);
            let declared = cards.faces(Scope::Full).only_declared();
            declared.iter().for_each(|face| block[self.column(face)] = cards.copies(face) as u8);
        }
        let (fits, terms) = (row.take(self.cards), view.terms(view.seat));
        let fitting =
            (rules.fitting.get(table.target.index()) | terms.also) & terms.only & rules.ranks.faces();
        fitting.iter().for_each(|face| fits[self.column(face)] = 1);
        let (of_next, of_others) = (row.take(self.cards), row.take(self.cards));
        row.take(self.ranks)[table.top.rank().position()] = 1;
        put_situation(view, asks, row.part(SITUATION_COLUMNS));

        let (mut seats, next) =
            (row.part(MAX_SEATS * (SEAT_COLUMNS + MARKS.len() + COUNTERS)), view.next_seat());
        for seat in (0..self.players).map(|distance| self.seat_at(view.seat, distance)) {
            put_seat(view, memory, seat, seats.part(SEAT_COLUMNS));
            let known = view.info.filter(|_| seat != view.seat).map(|_| view.known_cards(seat));
            known
                .iter()
                .for_each(|cards| self.add_cards(if seat == next { of_next } else { of_others }, cards));
            seats.put([(seat == next).into(), known.map_or(0, |cards| byte(cards.each_copy().count()))]);
            let mut marks = seats.part(2 + COUNTERS);
            if rules.is_scripted {
                let place = view.places().iter().position(|placed| placed == seat);
                marks.put([view.turns_to_miss(seat), place.map_or(0, |place| byte(place + 1))]);
                rules
                    .counters()
                    .zip(&view.scripting.counters)
                    .for_each(|(_, by_seat)| marks.put([by_seat[seat]]));
            }
        }
        if rules.is_scripted {
            SCRIPT_ASKS.iter().for_each(|&ask| row.put_flag(asks == Some(ask)));
            // Any other seat would learn from the script that there is a choice.
            let asking = asked.zip(table.script);
            row.put(
                SCRIPTS.map(|kind| asking.is_some_and(|(_, source)| ScriptKind::of(source) == kind).into()),
            );
            row.put_color(view.picked_color());
            asking.into_iter().for_each(|(legal, _)| self.put_losses(view, legal, row.0));
        }
    }

    /// What a script's `option-2` means differs from script to script, so each answer is described by its trial.
    fn put_losses(&self, view: &View, legal: Legal, block: &mut [u8]) {
        let (mut gains, question) = (Vec::new(), Pending { legal, seat: view.seat as u8 });
        if let Some(summary) = &self.summary {
            summary.forecast(view, view.info, legal, legal.choices, &mut |choice, it| {
                gains.push((choice, it.gain))
            });
        }
        let best = gains.iter().fold(f32::MIN, |best, &(_, gain)| best.max(gain));
        for (choice, gain) in gains {
            block[self.number_of(question, choice)] = (2.0 * (best - gain)).round() as u8;
        }
    }
}
