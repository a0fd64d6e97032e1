//! The columns of version 2 that describe the rules. They are fixed, so a new option can only go into the fingerprint.

use super::features::{byte, tens};
use crate::bots::trial::Summary;
use crate::cards::{DeckRanks, RankSlot};
use crate::rules::script::plain_tokens;
use crate::rules::{
    AgainDeflects, Deflect, Draw, DrawStacking, EffectKind, JumpIn, OpeningCard, Options, RankOptions, Rules,
    Scoring, SetOf, SkipDeflects, SkipStacking, Trains, Wild4, Wild4BlockedBy, Wild4Color, WildColor,
};

/// Bits of a hash of all that the other columns give only roughly.
const FINGERPRINT: usize = 24;
const HASHED: [&str; 5] = ["table_changes", "knockout_points", "match_to", "before_turn", "after_turn"];
const HASHED_BY_RANK: [&str; 6] = ["effects", "points", "answer_when", "answer", "colors", "matches_as"];

type Column<T> = (&'static str, fn(&T) -> u8);

const OF_OPTIONS: &[Column<Options>] = &[
    ("decks", |it| byte(it.decks.0)),
    ("hand_size", |it| byte(it.hand_size.0)),
    ("opening.acts", |it| (it.opening == OpeningCard::Acts).into()),
    ("opening.inert", |it| (it.opening == OpeningCard::Inert).into()),
    ("opening.number", |it| (it.opening == OpeningCard::Number).into()),
    ("draw.until_playable", |it| (it.draw == Draw::UntilPlayable).into()),
    ("max_draw", |it| byte(it.max_draw.0)),
    ("play_drawn", |it| it.play_drawn.into()),
    ("must_play", |it| it.must_play.into()),
    ("must_play_drawn", |it| it.must_play_drawn.into()),
    ("sets", |it| it.sets.into()),
    ("set_of.numbers", |it| (it.set_of == SetOf::Numbers).into()),
    ("set_of.identical", |it| (it.set_of == SetOf::Identical).into()),
    ("trains.consecutive", |it| (it.trains == Trains::Consecutive).into()),
    ("trains.gapped", |it| (it.trains == Trains::Gapped).into()),
    ("two_matches_draw2", |it| it.two_matches_draw2.into()),
    ("draw_stacking.same", |it| (it.draw_stacking == DrawStacking::Same).into()),
    ("draw_stacking.any", |it| (it.draw_stacking == DrawStacking::Any).into()),
    ("draw_stacking.rising", |it| (it.draw_stacking == DrawStacking::Rising).into()),
    ("skip_stacking.from_self", |it| (it.skip_stacking == SkipStacking::FromSelf).into()),
    ("skip_stacking.from_next", |it| (it.skip_stacking == SkipStacking::FromNext).into()),
    ("skip_reversing", |it| it.skip_reversing.into()),
    ("deflect.same_color", |it| (it.deflect == Deflect::SameColor).into()),
    ("deflect.match", |it| (it.deflect == Deflect::Match).into()),
    ("skip_deflects.over_next", |it| (it.skip_deflects == SkipDeflects::OverNext).into()),
    ("again_deflects.passes", |it| (it.again_deflects == AgainDeflects::Passes).into()),
    ("wild_cancels", |it| it.wild_cancels.into()),
    ("wild4.free", |it| (it.wild4 == Wild4::Free).into()),
    ("wild4.challenge", |it| (it.wild4 == Wild4::Challenge).into()),
    ("wild4_color.on_pickup", |it| (it.wild4_color == Wild4Color::OnPickup).into()),
    ("wild4_blocked_by.match", |it| (it.wild4_blocked_by == Wild4BlockedBy::Match).into()),
    ("finish_on_wild", |it| it.finish_on_wild.into()),
    ("finish_on_wild4", |it| it.finish_on_wild4.into()),
    ("finish_on_action", |it| it.finish_on_action.into()),
    ("two_player_reverse_skips", |it| it.two_player_reverse_skips.into()),
    ("penalty_ends_turn", |it| it.penalty_ends_turn.into()),
    ("uno_penalty", |it| byte(it.uno_penalty.0)),
    ("max_turns", |it| tens(it.max_turns.turns as usize)),
    ("table_changes", |it| byte(it.table_changes.len())),
    ("hand_limit", |it| byte(it.hand_limit.0)),
    ("hand_cap", |it| byte(it.hand_cap.0)),
    ("knockout_points", |it| tens(it.knockout_points.0 as usize)),
    ("jump_in.numbers", |it| (it.jump_in == JumpIn::Numbers).into()),
    ("jump_in.cancels", |it| (it.jump_in == JumpIn::Cancels).into()),
    ("jump_in.adds", |it| (it.jump_in == JumpIn::Adds).into()),
    ("teams", |it| byte(it.teams.0)),
    ("match_to", |it| tens(it.match_to.0 as usize)),
    ("scoring.lowest", |it| (it.scoring == Scoring::Lowest).into()),
    ("play_on", |it| it.play_on.into()),
    ("before_turn", |it| it.before_turn.0.is_some().into()),
    ("after_turn", |it| it.after_turn.0.is_some().into()),
    ("counters", |it| byte(it.counters.len())),
];

const OF_RANK: &[Column<RankOptions>] = &[
    ("copies", |it| byte(it.copies())),
    ("wild", |it| it.is_wild.into()),
    ("points", |it| tens(it.points() as usize)),
    ("stacks", |it| it.stacks.into()),
    ("finishes", |it| it.finishes.into()),
    ("names_no_color", |it| (it.wild_color() != WildColor::Named).into()),
    ("keeps_color", |it| (it.wild_color() == WildColor::Keeps).into()),
    ("matches_as", |it| byte(it.matches_as.len())),
    ("answers", |it| it.has_answer().into()),
    ("scripted", |it| it.script.is_some().into()),
];

/// Their columns hold the effect's number, or 1 if it has none.
#[rustfmt::skip]
const EFFECTS: [(&str, EffectKind); 17] = {
    use EffectKind::*;
    [
        ("skip", Skip), ("reverse", Reverse), ("draw", Draw), ("pickup", Pickup), ("reverse_skip", ReverseSkip),
        ("again", Again), ("push_back", PushBack), ("rotate", Rotate), ("swap", Swap), ("discard", Discard),
        ("shed", Shed), ("reverse_draw", ReverseDraw), ("aim_draw", AimDraw), ("all_draw", AllDraw),
        ("discard_color", DiscardColor), ("shuffle_hands", ShuffleHands), ("roulette", Roulette),
    ]
};
const GAINS: [&str; 2] = ["gain", "loss"];

pub(super) fn names(ranks: DeckRanks) -> Vec<String> {
    let of_rank = || OF_RANK.iter().map(|it| it.0).chain(EFFECTS.map(|it| it.0)).chain(GAINS);
    let by_rank =
        ranks.slots().flat_map(|slot| of_rank().map(move |name| format!("rank.{}.{name}", ranks.name(slot))));
    let plain = ["players"].into_iter().chain(OF_OPTIONS.iter().map(|it| it.0)).map(String::from);
    plain.chain((0..FINGERPRINT).map(|bit| format!("fingerprint.{bit}"))).chain(by_rank).collect()
}

/// A script is described by its stand-in, and by what it usually gains.
pub(super) fn values(rules: &Rules, summary: Option<&Summary>) -> Vec<u8> {
    let (options, hash) = (&rules.options, fingerprint(&rules.options));
    let mut all =
        Vec::from_iter([byte(rules.players)].into_iter().chain(OF_OPTIONS.iter().map(|it| it.1(options))));
    all.extend((0..FINGERPRINT).map(|bit| (hash >> bit & 1) as u8));
    let length = all.len()
        + (RankSlot::BUILT_IN + RankSlot::MOST_DECLARED) * (OF_RANK.len() + EFFECTS.len() + GAINS.len());
    for (slot, rank) in options.ranks() {
        let effect = summary.map_or(rules, |it| &it.stand_in).effect_of(slot);
        let halves = summary.map_or(0.0, |it| 2.0 * it.usual_gains[slot.index()]);
        all.extend(OF_RANK.iter().map(|it| it.1(rank)));
        all.extend(EFFECTS.map(|(_, kind)| u8::from(effect.kind() == kind) * effect.strength()));
        all.extend([halves, -halves].map(|it| it.round() as u8));
    }
    all.resize(length, 0);
    all
}

fn fingerprint(options: &Options) -> u64 {
    let by_rank =
        options.ranks().flat_map(|(_, rank)| HASHED_BY_RANK.map(|table| format!("{table}.{}", rank.name)));
    let text_of =
        |key: String| Vec::from_iter(plain_tokens(&options.get(&key).unwrap_or_default())).join(" ");
    let texts = HASHED.map(String::from).into_iter().chain(by_rank).map(text_of);
    let starts = options.counters.iter().map(|(name, start)| format!("{name}={start}"));
    xxhash_rust::xxh3::xxh3_64(
        Vec::from_iter(texts.chain(starts).chain([options.max_turns.turns.to_string()]))
            .join("\n")
            .as_bytes(),
    )
}
