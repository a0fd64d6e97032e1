//! What a player may do about a skip, a draw or a pickup.

use super::Section;
use super::cards::{cards_where, cards_with, rank_named};
use crate::input::{capitalized, listed, with_article};
use crate::rules::EffectKind::{self, Again, Draw, Pickup, PushBack, Reverse, ReverseDraw, ReverseSkip};
use crate::rules::EffectKind::{AimDraw, AllDraw, Skip};
use crate::rules::script::syntax::Deed;
use crate::rules::{
    AgainDeflects, AttackKind, Deflect, DrawStacking, Effect, JumpIn, Options, RankOptions, Reaction,
    SkipDeflects, SkipStacking, Wild4, Wild4Color, WildColor,
};

const DRAWS: [EffectKind; 2] = [Draw, ReverseDraw];
const DRAWS_AND_PICKUPS: [EffectKind; 3] = [Draw, ReverseDraw, Pickup];

/// Whether just two seats can be present.
pub(super) fn allows_two_players(rules: &Options) -> bool {
    rules.teams.0 == 0 || rules.has_knockouts()
}

/// The kind of attack that a card of this rank can make.
pub(super) fn attack_of(rules: &Options, rank: &RankOptions) -> AttackKind {
    Reaction::on_free_turn(rank.effect, rules.two_player_reverse_skips && allows_two_players(rules)).attack
}

fn attacks_in_deck(rules: &Options) -> impl Iterator<Item = AttackKind> {
    let by_script = |kind: &AttackKind| {
        rules.scripts_in_play().any(|(_, script)| script.has(|step| step.attack() == *kind))
    };
    let all = rules
        .in_deck()
        .map(|rank| attack_of(rules, rank))
        .chain(AttackKind::ALL.into_iter().filter(by_script));
    all.filter(|&attack| attack != AttackKind::None)
}

/// Whether this rank answers any attack that the deck can make.
pub(super) fn is_answer(rules: &Options, rank: &RankOptions) -> bool {
    attacks_in_deck(rules).any(|attack| rank.has_answer() || rules.can_answer(attack, rank))
}

pub(super) fn attacks(rules: &Options) -> Section {
    let mut section = Section::new("Attacks");
    let has = |kind| attacks_in_deck(rules).any(|attack| attack == kind);
    let suffered = [
        (has(AttackKind::Skip), "skip"),
        (has(AttackKind::Draw) || has(AttackKind::Roulette), "draw"),
        (has(AttackKind::Pickup), "pick up"),
    ];
    let suffered: Vec<&str> = suffered.iter().filter(|(occurs, _)| *occurs).map(|(_, verb)| *verb).collect();
    if suffered.is_empty() {
        return section;
    }
    let but = cards_with(rules, &[AimDraw, AllDraw])
        .map_or(String::new(), |it| format!(" {} is not.", capitalized(&with_article(&it))));
    let draws =
        rules.scripts_in_play().any(|(_, script)| script.has_deed(|deed| matches!(deed, Deed::Draw { .. })));
    let scripted =
        if draws { " But whoever draws \"immediately\" cannot answer, and loses no turn." } else { "" };
    section.say(
        "Attacks",
        format!("A card that makes the next player {} is an attack.{but}{scripted}", listed(&suffered, "or")),
    );
    section.say_if(
        rules.in_deck().any(|rank| is_answer(rules, rank)),
        "Answers",
        format!(
            "You may always take an attack, and may answer it only as said here{}.",
            with_own_answers(rules).map_or(String::new(), |it| format!(
                ", or with {} as its own rule says, whether or not it matches",
                with_article(&it)
            ))
        ),
    );
    let has_others = attacks_in_deck(rules).any(|attack| attack != AttackKind::Draw);
    let taking = match has(AttackKind::Draw) && !rules.penalty_ends_turn {
        true => format!(
            "After drawing a number of cards for an attack, you still have your turn.{}",
            if has_others { " Any other attack uses it up." } else { "" }
        ),
        false => "Taking an attack uses up your turn.".into(),
    };
    section.say("Taking an attack", taking);
    if has(AttackKind::Draw) || has(AttackKind::Pickup) {
        stacking_draws(rules, &mut section);
        deflecting(rules, &mut section);
    }
    if has(AttackKind::Skip) {
        answering_skips(rules, &mut section);
    }
    section.say_if(
        rules.wild_cancels && rank_named(rules, "wild").is_some_and(|rank| !rank.has_answer()),
        "Canceling",
        format!("A plain {} cancels any attack, and is then played as usual.", rules.card_title("wild")),
    );
    if let Some(wild4) = rank_named(rules, "wild4").filter(|rank| rank.effect.kind() == Draw) {
        let name = rules.card_title("wild4");
        section.say_if(
            rules.wild4 == Wild4::Challenge,
            "Challenging",
            format!(
                "You may challenge {} that starts an attack on you. If it was a bluff, its player draws the \
                 cards and you have your turn. If not, you draw them and two more.",
                with_article(&name)
            ),
        );
        let goes_by_color = |rank: &RankOptions| {
            let adds = DRAWS.contains(&rank.effect.kind());
            !rank.is_wild
                && rules.can_answer(AttackKind::Draw, rank)
                && (!adds || rules.draw_stacking == DrawStacking::Any)
        };
        let open =
            cards_where(rules, goes_by_color).map_or("", |_| " Until then, an answer may have any color.");
        section.say_if(
            rules.wild4_color == Wild4Color::OnPickup && wild4.wild_color() == WildColor::Named,
            "Color of a Wild +4",
            format!("Name the color of {} only after its cards have been drawn.{open}", with_article(&name)),
        );
    }
    section
}

/// `draw or pickup`, as far as the deck has them.
fn movable_attacks(rules: &Options) -> String {
    let kinds = [(AttackKind::Draw, "draw"), (AttackKind::Pickup, "pickup")];
    let names =
        kinds.iter().filter(|(kind, _)| attacks_in_deck(rules).any(|it| it == *kind)).map(|(_, name)| name);
    listed(&Vec::from_iter(names), "or")
}

fn with_own_answers(rules: &Options) -> Option<String> {
    cards_where(rules, RankOptions::has_answer)
}

fn but_for_own_answers(rules: &Options) -> &'static str {
    with_own_answers(rules).map_or("", |_| ", unless its own rule says so")
}

/// Like [`cards_with`], among those that the options on answers apply to.
fn answering_with(rules: &Options, kind: EffectKind) -> Option<String> {
    cards_where(rules, |rank| rank.effect.kind() == kind && !rank.has_answer())
}

fn stacking_draws(rules: &Options, section: &mut Section) {
    let stacking = |kinds: &[EffectKind]| -> Vec<&RankOptions> {
        let stacks = |it: &&RankOptions| it.stacks && !it.has_answer() && kinds.contains(&it.effect.kind());
        rules.in_deck().filter(stacks).collect()
    };
    let (draws, pickups) = (stacking(&DRAWS), stacking(&[Pickup]));
    if rules.draw_stacking == DrawStacking::Off || draws.is_empty() && pickups.is_empty() {
        return section.say(
            "Stacking draws",
            format!(
                "You may not stack a card on a {}{}.",
                movable_attacks(rules),
                but_for_own_answers(rules)
            ),
        );
    }
    let which = |ranks: &[&RankOptions], rising| match rules.draw_stacking {
        DrawStacking::Any if ranks.iter().all(|it| it.is_wild) => "that is wild",
        DrawStacking::Any if ranks.iter().any(|it| it.is_wild) => {
            "that matches it in color or symbol, or is wild"
        }
        DrawStacking::Any => "that matches it in color or symbol",
        DrawStacking::Rising => rising,
        DrawStacking::Same | DrawStacking::Off => "of the same symbol",
    };
    section.say_if(
        !draws.is_empty(),
        "Stacking draws",
        format!(
            "You may answer a draw with a draw card {}. The next player then faces the sum.",
            which(&draws, "of any color that draws at least as many as the last one")
        ),
    );
    section.say_if(
        !pickups.is_empty(),
        "Stacking pickups",
        format!("You may pass a pickup on with a pickup card {}.", which(&pickups, "of any color")),
    );
    if let Some(cards) = cards_where(rules, |it| {
        !it.stacks && !it.has_answer() && DRAWS_AND_PICKUPS.contains(&it.effect.kind())
    }) {
        let but = if rules.jump_in == JumpIn::Adds { ", except by jumping in" } else { "" };
        section.say(
            "Cards that do not stack",
            format!("{} cannot be stacked on an attack{but}.", capitalized(&with_article(&cards))),
        );
    }
}

fn deflecting(rules: &Options, section: &mut Section) {
    let which = match rules.deflect {
        Deflect::Off => return,
        Deflect::SameColor => "the current color",
        Deflect::Match => "the current color or symbol",
    };
    let skips_several = rules.in_deck().any(|it| match it.effect {
        Effect::Skip => rules.sets && !it.is_wild,
        effect => effect.kind() == Skip,
    });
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
    let ways = ways
        .iter()
        .filter_map(|&(kind, way)| Some(format!("{} {way}", with_article(&answering_with(rules, kind)?))));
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
    if let Some(cards) = answering_with(rules, Skip) {
        let stack = |counted_from: &str| {
            format!(
                "You may answer a skip with a matching {cards}. All the skips add up, and count {counted_from}."
            )
        };
        let text = match rules.skip_stacking {
            SkipStacking::Off => format!("You may not stack a skip on a skip{}.", but_for_own_answers(rules)),
            SkipStacking::FromSelf => stack("from you: you are the first of those who are skipped"),
            SkipStacking::FromNext => stack("from the player after you"),
        };
        section.say("Stacking skips", text);
    }
    if let Some(cards) = answering_with(rules, Reverse).filter(|_| rules.skip_reversing) {
        let text = format!(
            "{} of the current color answers a skip: it changes the direction and sends it back.",
            capitalized(&with_article(&cards))
        );
        section.say("Reversing a skip", text);
    }
}
