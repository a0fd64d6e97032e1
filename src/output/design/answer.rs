//! The opening words on a design study.

use super::{Wording, changes_in_words};
use crate::input::{counted, listed};
use crate::output::thousands;
use crate::output::warnings::cut_off_warning;
use crate::study::SKILL_EDGE;
use crate::study::design::{Demand, Design, Goal, Quantity, SECOND_STEP, SkillCheck};

/// The answer tells of this many figures.
const MOST_NAMED: usize = 3;
/// From this share of games cut off, the turn limit is what to change first.
const MANY_CUT_OFF: f64 = 0.01;

/// `the highest reward for skill`.
pub(super) fn goal_in_words(wording: &Wording, goal: &Goal) -> String {
    let words = wording.words(goal.metric);
    let degree = match (goal.maximize, words.is_plural()) {
        (true, true) => "most",
        (false, true) => "fewest",
        (true, false) => "highest",
        (false, false) => "lowest",
    };
    format!("the {degree} {}", words.name.replace("longest wait", "“longest wait”"))
}

pub(super) fn question(wording: &Wording) -> String {
    let spec = wording.outcome.spec;
    let rules = if wording.has_wishes() { "Of the rules that fit, which" } else { "Which rules" };
    format!("{rules} have {}?", goal_in_words(wording, &spec.goals[0]))
}

/// `changes the starting rules by hand_size=5, sets=true`.
fn what_it_does(design: &Design) -> String {
    match design.changes.len() {
        0 => "is the starting rules, unchanged".into(),
        _ => format!("changes the starting rules by {}", changes_in_words(design, ", ")),
    }
}

/// `the game length at 4 seats`.
fn subject(wording: &Wording, demand: &Demand) -> String {
    let (name, tables) = (wording.words(demand.wish.metric).in_a_sentence(), &wording.outcome.spec.tables);
    if tables.len() > 1 { format!("{name} at {} seats", tables[demand.size].players) } else { name }
}

/// What it has, and what was wished for.
fn shortfall(wording: &Wording, demand: &Demand) -> String {
    let style = wording.words(demand.wish.metric).style;
    let figure = demand.figure.value.map_or("no figure".into(), |_| style.full(demand.figure));
    let but = if demand.lacks_base { ", but the starting rules have no such figure" } else { "" };
    format!(
        "For {} it has {figure}, where the wish is {}{but}.",
        subject(wording, demand),
        wording.range_in_words(demand)
    )
}

pub(super) fn answer(wording: &Wording) -> String {
    let design = &wording.outcome.designs[0];
    let missed: Vec<&Demand> = design.demands.iter().filter(|demand| !demand.is_met()).collect();
    let mut sentences = Vec::new();
    if design.fits() {
        let fits = if wording.has_wishes() { ", and meets every wish" } else { "" };
        sentences.push(format!("The best design found {}{fits}.", what_it_does(design)));
        sentences.extend(effects(wording, design));
        sentences.extend(skill_verdict(wording, design));
    } else {
        let lack = if missed.is_empty() { "has a figure for every goal" } else { "meets every wish" };
        sentences.push(format!("No design was found that {lack}. The nearest {}.", what_it_does(design)));
        sentences.extend(missed.iter().map(|demand| shortfall(wording, demand)));
        let unmeasured = design.unmeasured.iter().map(|&goal| wording.words(goal).in_a_sentence());
        sentences.extend(unmeasured.map(|goal| format!("Its games gave no figure for {goal}.")));
        sentences.push(advice(design, &missed).into());
    }
    sentences.join(" ")
}

/// For the nearest design, where none fits.
fn advice(design: &Design, missed: &[&Demand]) -> &'static str {
    let is_about_ends = |demand: &&Demand| {
        demand.figure.value.is_none()
            || ["finish_rate", "turn_limit_rate"].contains(&demand.wish.metric.name())
    };
    if design.cut_off() >= MANY_CUT_OFF && (!design.unmeasured.is_empty() || missed.iter().any(is_about_ends))
    {
        "The cause is that the turn limit, `max_turns`, cuts off its games."
    } else if missed.iter().any(|demand| demand.lacks_base) {
        "Give that wish as a number."
    } else if !design.unmeasured.is_empty() {
        "Choose another goal, or vary more."
    } else if missed.iter().all(|demand| design.is_in_doubt(demand)) {
        "That is within noise, so more --games may find that it fits."
    } else {
        "Widen a range, or vary more."
    }
}

/// What it does to the main figures. A change that may be luck is not told as one.
fn effects(wording: &Wording, design: &Design) -> Vec<String> {
    let (mut moved, mut unmoved) = (Vec::new(), Vec::new());
    for &quantity in wording.headlines.iter().filter(|it| matches!(it, Quantity::Metric(_))).take(MOST_NAMED)
    {
        let (words, name) = (wording.words(quantity), quantity.name());
        let (style, own) = (words.style.spelled_out(), design.figures.overall(name));
        match wording.outcome.start.figures.overall(name).value.filter(|_| design.clearly_changes(name)) {
            Some(start) => moved.push(format!(
                "{} from {} to {}",
                words.in_a_sentence(),
                style.bare(start),
                style.value(own)
            )),
            None => unmoved.push(format!("{} ({})", words.in_a_sentence(), words.style.short(own))),
        }
    }
    let moved =
        (!moved.is_empty()).then(|| format!("It takes {}{}.", listed(&moved, "and"), wording.over_sizes()));
    let unmoved = (!unmoved.is_empty()).then(|| match design.changes.len() {
        0 => format!("No change was found to be better, so it keeps {}.", listed(&unmoved, "and")),
        _ => format!("These games show no clear change in {}.", listed(&unmoved, "or")),
    });
    moved.into_iter().chain(unmoved).collect()
}

fn skill_verdict(wording: &Wording, design: &Design) -> Option<String> {
    let [first, second] = &wording.outcome.spec.tables[0].steps[..] else { return None };
    let gain = |name| wording.second_step().change_style.with_decimals(1).short(design.gains.overall(name));
    let (stronger, weaker) = (&second.stronger.label, &second.weaker.label);
    let both = format!(
        "it is {} for {stronger} among {weaker} bots, against {} for {}",
        gain(SECOND_STEP),
        gain(SKILL_EDGE),
        first.stronger.label
    );
    let is_sought = wording.outcome.spec.quantities().iter().any(|it| it.is_skill());
    let advice = if is_sought {
        format!(" To search by that step instead, use --skill {stronger},{weaker}.")
    } else {
        String::new()
    };
    Some(match design.skill_check() {
        SkillCheck::NoGain => return None,
        SkillCheck::Holds => format!("The gain in skill holds on a second step of the ladder: {both}."),
        SkillCheck::MostlyQuirk => {
            format!("Most of the gain in skill is a quirk of one bot: {both}.{advice}")
        }
        SkillCheck::Quirk => format!("The gain in skill is only a quirk of one bot: {both}.{advice}"),
        SkillCheck::Unsettled => {
            format!("These games are too few to tell whether the gain in skill holds for other bots: {both}.")
        }
    })
}

pub(super) fn scope(wording: &Wording) -> String {
    let (outcome, spec) = (wording.outcome, wording.outcome.spec);
    let space = match outcome.rule_sets {
        size if size < 1e15 => thousands(size as u64),
        size => format!("about {size:.1e}"),
    };
    let mut bots: Vec<&str> = spec.tables[0].bots.iter().map(|bot| bot.label.as_str()).collect();
    bots.dedup();
    format!(
        "{} in all, {}, seed {}. The search tried {} of {space} rule sets, and every figure is from fresh deals. Starting rules: {}. Bots: {}",
        wording.terms.counted(outcome.games),
        wording.sizes(),
        spec.seed,
        thousands(outcome.rule_sets_tried as u64),
        spec.base,
        bots.join(", ")
    )
}

pub(super) fn warnings(wording: &Wording) -> Vec<String> {
    let (outcome, design) = (wording.outcome, &wording.outcome.designs[0]);
    let is_open = |demand: &&Demand| demand.is_met() && design.is_in_doubt(demand);
    let close: Vec<String> = design.demands.iter().filter(is_open).map(|it| subject(wording, it)).collect();
    let close = (!close.is_empty()).then(|| {
        let subjects = listed(&close, "and");
        format!("The 95% range of {subjects} reaches across the end of its wish. More --games would tell on which side it lies.")
    });
    let goal = &outcome.spec.goals[0];
    let ahead = outcome.designs.iter().filter(|it| it.fits() && it.clearly_beats(design, goal));
    let ahead: Vec<&str> = ahead.map(|it| it.name.as_str()).collect();
    let ahead = (!ahead.is_empty()).then(|| {
        format!(
            "On the fresh deals, {} did clearly better on {}. The winner was chosen before those, so that its figures hold no luck.",
            listed(&ahead, "and"),
            wording.words(goal.metric).in_a_sentence()
        )
    });
    let start = match design.fits() {
        true if outcome.start.clearly_beats(design, goal) => Some("and do better than the best design found"),
        true => None,
        false if design.demands.iter().all(Demand::is_met) => Some("and have a figure for every goal"),
        false => Some("but no design does"),
    };
    let start = start
        .filter(|_| outcome.start.fits())
        .map(|words| format!("The starting rules meet every wish, {words}."));
    let is_upside_down =
        |it: &Design| it.figures.overall(SKILL_EDGE).interval.is_some_and(|(_, high)| high < 0.0);
    let pair = outcome.spec.tables[0]
        .steps
        .first()
        .filter(|_| [design, &outcome.start].into_iter().any(is_upside_down));
    let pair = pair.map(|it| {
        let (stronger, weaker) = (&it.stronger.label, &it.weaker.label);
        format!("The bot {stronger} does worse than {weaker}, so these figures do not measure skill. Name the stronger first in --skill.")
    });
    let fewest = design.figures.at(Quantity::Finished.name(), 0).games;
    let few = (fewest < 1000 && design.cut_off() < MANY_CUT_OFF).then(|| {
        format!(
            "Each finalist played only {}, so the search was rough too. Give it more --games.",
            counted(fewest, "game")
        )
    });
    let finalist = outcome.designs.iter().find(|it| it.cut_off() > 0.0);
    let finalist = finalist.and_then(|it| {
        cut_off_warning(&it.rules, it.cut_off(), &format!("`{}` ({})", it.name, changes_in_words(it, ", ")))
    });
    let cut_off =
        finalist.or(cut_off_warning(&outcome.start.rules, outcome.start.cut_off(), "the starting rules"));
    [cut_off, pair, few, close, ahead, start].into_iter().flatten().collect()
}
