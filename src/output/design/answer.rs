//! The opening words on a design study.

use super::{Telling, changes_in_words};
use crate::input::{capitalized, counted, listed};
use crate::output::thousands;
use crate::study::SKILL_EDGE;
use crate::study::design::{Demand, Design, Goal, Quantity, SECOND_STEP, SkillCheck};

/// `the highest reward for skill`.
pub(super) fn goal_in_words(telling: &Telling, goal: &Goal) -> String {
    let words = telling.words(goal.metric);
    let degree = match (goal.maximize, words.is_plural()) {
        (true, true) => "most",
        (false, true) => "fewest",
        (true, false) => "highest",
        (false, false) => "lowest",
    };
    format!("the {degree} {}", words.name.replace("longest wait", "“longest wait”"))
}

pub(super) fn question(telling: &Telling) -> String {
    let brief = telling.outcome.brief;
    let has_wishes = brief.want.iter().any(|wish| wish.metric != Quantity::Finished);
    let rules = if has_wishes { "Of the rules that fit, which" } else { "Which rules" };
    format!("{rules} have {}?", goal_in_words(telling, &brief.goals[0]))
}

/// `classic, changed by hand_size=5, sets=true`.
fn in_words(telling: &Telling, design: &Design) -> String {
    match design.changes.len() {
        0 => format!("{}, unchanged", telling.outcome.brief.base),
        _ => format!("{}, changed by {}", telling.outcome.brief.base, changes_in_words(design, ", ")),
    }
}

/// `the game length at 4 seats`.
fn subject(telling: &Telling, demand: &Demand) -> String {
    let (name, tables) = (telling.words(demand.wish.metric).in_a_sentence(), &telling.outcome.brief.tables);
    if tables.len() > 1 { format!("{name} at {} seats", tables[demand.size].players) } else { name }
}

/// What it has, and what was wished for.
fn shortfall(telling: &Telling, demand: &Demand) -> String {
    let style = telling.words(demand.wish.metric).style;
    let figure = demand.figure.value.map_or("no figure".into(), |_| style.full(demand.figure));
    format!(
        "{figure} for {}, where the wish is {}",
        subject(telling, demand),
        telling.range_in_words(&demand.wish)
    )
}

pub(super) fn answer(telling: &Telling) -> String {
    let (outcome, design) = (telling.outcome, &telling.outcome.designs[0]);
    if !outcome.has_winner() {
        let missed = design.demands.iter().filter(|demand| !demand.is_met());
        let missed: Vec<String> = missed.map(|demand| shortfall(telling, demand)).collect();
        return format!(
            "No design was found that meets every wish. The nearest is {}: it has {}. Widen a range, or vary more.",
            in_words(telling, design),
            missed.join("; and ")
        );
    }
    let figure = |&quantity: &Quantity| {
        let (words, name) = (telling.words(quantity), quantity.name());
        let [own, start] =
            [design, &outcome.start].map(|it| words.style.spelled_out().value(it.figures.overall(name)));
        let start = start.split(' ').next().unwrap_or_default();
        match design.changes.is_empty() {
            true => format!("{own} for {}", words.in_a_sentence()),
            false => format!("{} from {start} to {own}", words.in_a_sentence()),
        }
    };
    let figures: Vec<String> =
        telling.headlines.iter().filter(|&&it| it != Quantity::Changes).take(3).map(figure).collect();
    let verb = if design.changes.is_empty() { "has" } else { "takes" };
    let opening = format!(
        "The best design found is {}. It meets every wish, and {verb} {}{}.",
        in_words(telling, design),
        listed(&figures, "and"),
        telling.over_sizes()
    );
    [opening].into_iter().chain(skill_verdict(telling, design)).collect::<Vec<_>>().join(" ")
}

fn skill_verdict(telling: &Telling, design: &Design) -> Option<String> {
    let [first, second] = &telling.outcome.brief.tables[0].steps[..] else { return None };
    let gain = |name| telling.second_step().change_style.with_decimals(1).short(design.gains.overall(name));
    let (bot, other) =
        (&first.stronger.label, format!("{} among {} bots", second.stronger.label, second.weaker.label));
    let both = format!("it is {} for {other}, against {} for {bot}", gain(SECOND_STEP), gain(SKILL_EDGE));
    Some(match design.skill_check() {
        SkillCheck::NoGain => return None,
        SkillCheck::Holds => format!("The gain in skill holds on a second step of the ladder: {both}."),
        SkillCheck::MostlyQuirk => format!("Most of the gain in skill is a quirk of one bot: {both}."),
        SkillCheck::Quirk => format!("The gain in skill is only a quirk of one bot: {both}."),
        SkillCheck::Unsettled => {
            format!("More --games must tell whether the gain in skill holds for other bots: {both}.")
        }
    })
}

pub(super) fn scope(telling: &Telling) -> String {
    let (outcome, brief) = (telling.outcome, telling.outcome.brief);
    let space = match outcome.rule_sets {
        size if size < 1e15 => thousands(size as u64),
        size => format!("about {size:.1e}"),
    };
    let mut bots: Vec<&str> = brief.tables[0].bots.iter().map(|bot| bot.label.as_str()).collect();
    bots.dedup();
    format!(
        "{} in all, {}, seed {}. The search tried {} of {space} rule sets, and every figure is from fresh deals. Bots: {}",
        telling.terms.counted(outcome.games),
        telling.sizes(),
        brief.seed,
        thousands(outcome.rule_sets_tried as u64),
        bots.join(", ")
    )
}

pub(super) fn warnings(telling: &Telling) -> Vec<String> {
    let (outcome, design) = (telling.outcome, &telling.outcome.designs[0]);
    let is_open =
        |demand: &&Demand| demand.is_close() && !(design.changes.is_empty() && demand.wish.is_relative());
    let close: Vec<String> = design.demands.iter().filter(is_open).map(|it| subject(telling, it)).collect();
    let close = (!close.is_empty()).then(|| {
        let subjects = listed(&close, "and");
        format!("The 95% range of {subjects} reaches across the end of its wish. More --games would tell on which side it lies.")
    });
    let goal = &outcome.brief.goals[0];
    let merit = |it: &Design| it.figures.overall(goal.metric.name()).value.map(|value| goal.sign() * value);
    let ahead = outcome.designs.iter().filter(|it| it.fits() && merit(it) > merit(design));
    let ahead: Vec<&str> = ahead.map(|it| it.name.as_str()).collect();
    let ahead = (!ahead.is_empty()).then(|| {
        format!(
            "On the fresh deals, {} did better on {}. The winner was chosen before those, so that its figures hold no luck.",
            listed(&ahead, "and"),
            telling.words(goal.metric).in_a_sentence()
        )
    });
    let start =
        (outcome.start.fits() && (!design.fits() || merit(&outcome.start) > merit(design))).then(|| {
            format!(
                "The starting rules meet every wish, and do better than {} found.",
                if design.fits() { "the best design" } else { "any design" }
            )
        });
    let fewest = design.figures.at(Quantity::Finished.name(), 0).games;
    let few = (fewest < 1000).then(|| {
        format!(
            "Each finalist played only {}, so the search was rough too. Give it more --games.",
            counted(fewest, "game")
        )
    });
    [few, close, ahead, start].into_iter().flatten().map(|it| capitalized(&it)).collect()
}
