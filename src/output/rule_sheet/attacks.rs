//! What a player may do about a skip, a draw or a pickup.

use super::Section;
use super::cards::{cards_where, cards_with, rank_named};
use crate::input::listed;
use crate::rules::EffectKind::{self, Again, Draw, Pickup, PushBack, Reverse, ReverseDraw, ReverseSkip};
use crate::rules::EffectKind::{Roulette, Skip};
use crate::rules::{
    AgainDeflects, Deflect, DrawStacking, Effect, Options, SkipDeflects, SkipStacking, Wild4, Wild4Color,
};

const DRAWS: [EffectKind; 2] = [Draw, ReverseDraw];
const DRAWS_AND_PICKUPS: [EffectKind; 3] = [Draw, ReverseDraw, Pickup];

pub(super) fn attacks(rules: &Options) -> Section {
    let mut section = Section::new("Attacks");
    let attacking = cards_with(rules, &[Skip, ReverseSkip, Draw, ReverseDraw, Pickup, Roulette]);
    if attacking.is_none() && cards_with(rules, &[Reverse]).is_none() {
        return section;
    }
    let suffered = cards_with(rules, &[Pickup]).map_or("skip or draw", |_| "skip, draw or pick up");
    section.say(
        "Attacks",
        format!(
            "A card that makes the next player {suffered} is an attack. You may always take an attack, and may \
             answer it only as said here."
        ),
    );
    let draw_ends_turn = match rules.penalty_ends_turn {
        true => "Taking an attack uses up your turn.",
        false => {
            "After drawing a number of cards for an attack, you still have your turn. Any other attack uses it up."
        }
    };
    section.say("Taking an attack", draw_ends_turn);
    if cards_with(rules, &DRAWS_AND_PICKUPS).is_some() {
        stacking_draws(rules, &mut section);
        deflecting(rules, &mut section);
    }
    answering_skips(rules, &mut section);
    section.say_if(
        rules.wild_cancels && rank_named(rules, "wild").is_some(),
        "Canceling",
        "A plain Wild cancels any attack, and is then played as usual.",
    );
    if rank_named(rules, "wild4").is_some_and(|rank| rank.effect.kind() == Draw) {
        section.say_if(
            rules.wild4 == Wild4::Challenge,
            "Challenging",
            "You may challenge a Wild +4 that starts an attack on you. If it was a bluff, its player draws the \
             cards and you have your turn. If not, you draw them and two more.",
        );
        section.say_if(
            rules.wild4_color == Wild4Color::OnPickup,
            "Color of a Wild +4",
            "Name the color of a Wild +4 only after its cards have been drawn. Until then, every color fits it.",
        );
    }
    section
}

/// `draw or pickup`, as far as the deck has them.
fn movable_attacks(rules: &Options) -> String {
    let kinds = [(&DRAWS[..], "draw"), (&[Pickup], "pickup")];
    let names = kinds.map(|(kinds, name)| cards_with(rules, kinds).map(|_| name.to_owned()));
    listed(&Vec::from_iter(names.into_iter().flatten()), "or")
}

fn stacking_draws(rules: &Options, section: &mut Section) {
    let which = match rules.draw_stacking {
        DrawStacking::Off => {
            return section
                .say("Stacking draws", format!("You may not stack a card on a {}.", movable_attacks(rules)));
        }
        DrawStacking::Same => "of the same symbol",
        DrawStacking::Any => "that matches it in color or symbol, or is wild",
        DrawStacking::Rising => "of any color that draws at least as many as the last one",
    };
    section.say_if(
        cards_with(rules, &DRAWS).is_some(),
        "Stacking draws",
        format!("You may answer a draw with a draw card {which}. The next player then faces the sum."),
    );
    let which = if rules.draw_stacking == DrawStacking::Rising { "of any color" } else { which };
    section.say_if(
        cards_with(rules, &[Pickup]).is_some(),
        "Stacking pickups",
        format!("You may pass a pickup on with a pickup card {which}."),
    );
    if let Some(cards) = cards_where(rules, |it| !it.stacks && DRAWS_AND_PICKUPS.contains(&it.effect.kind()))
    {
        section.say("Cards that do not stack", format!("A {cards} cannot be stacked on an attack."));
    }
}

fn deflecting(rules: &Options, section: &mut Section) {
    let which = match rules.deflect {
        Deflect::Off => return,
        Deflect::SameColor => "the current color",
        Deflect::Match => "the current color or symbol",
    };
    let skips_several =
        rules.sets || cards_where(rules, |it| matches!(it.effect, Effect::SkipSeveral(_))).is_some();
    let past_skip = match (rules.skip_deflects, skips_several) {
        (SkipDeflects::OverSelf, false) => "passes it to the next player",
        (SkipDeflects::OverSelf, true) => {
            "passes it to the next player, and one further for each further skip"
        }
        (SkipDeflects::OverNext, false) => "passes it over the next player to the one after",
        (SkipDeflects::OverNext, true) => {
            "passes it over the next player, and over one more for each further skip"
        }
    };
    let after_again = match rules.again_deflects {
        AgainDeflects::Stays => "gives you another turn to face it",
        AgainDeflects::Passes => "passes it to the next player",
    };
    let ways = [
        (Skip, past_skip),
        (Reverse, "changes the direction and sends it back"),
        (ReverseSkip, "changes the direction and sends it two players back"),
        (PushBack, "sends it to the player before you"),
        (Again, after_again),
    ];
    let ways =
        ways.iter().filter_map(|&(kind, way)| Some(format!("a {} {way}", cards_with(rules, &[kind])?)));
    let ways: Vec<String> = ways.collect();
    section.say_if(
        !ways.is_empty(),
        "Deflecting",
        format!(
            "You may move a {} on with one of these, if it has {which}: {}.",
            movable_attacks(rules),
            ways.join("; ")
        ),
    );
}

fn answering_skips(rules: &Options, section: &mut Section) {
    if let Some(cards) = cards_with(rules, &[Skip]) {
        let stack = |counted_from: &str| {
            format!(
                "You may answer a skip with a matching {cards}. All the skips add up, and count {counted_from}."
            )
        };
        let text = match rules.skip_stacking {
            SkipStacking::Off => "You may not stack a skip on a skip.".into(),
            SkipStacking::FromSelf => stack("from you: you are the first of those who are skipped"),
            SkipStacking::FromNext => stack("from the player after you"),
        };
        section.say("Stacking skips", text);
    }
    if let Some(cards) = cards_with(rules, &[Reverse]).filter(|_| rules.skip_reversing) {
        let text = format!(
            "A {cards} of the current color answers a skip: it changes the direction and sends it back."
        );
        section.say("Reversing a skip", text);
    }
}
