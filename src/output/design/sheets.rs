//! The tables of a design study that the terminal and the report share.

use super::answer::goal_in_words;
use super::{Wording, changes_in_words, rules_file_name};
use crate::input::{capitalized, counted, listed};
use crate::output::Sheet;
use crate::output::findings::{Chapter, Finding};
use crate::output::numbers::UNDEFINED;
use crate::study::SKILL_EDGE;
use crate::study::design::{Contribution, Design, Quantity, SECOND_STEP, SkillCheck};

const START: &str = "starting rules";

fn sheet(title: &str, labels: &[&str], columns: Vec<String>, rows: Vec<Vec<String>>) -> Sheet {
    let header: Vec<&str> = labels.iter().copied().chain(columns.iter().map(String::as_str)).collect();
    Sheet::new(title, &header, labels.len(), rows)
}

fn finding(heading: &str, lines: Vec<String>, sheet: Sheet) -> Finding {
    Finding { sheet: Some(sheet), ..Finding::new(heading, lines) }
}

pub(super) fn chapters(wording: &Wording) -> Vec<Chapter> {
    let heading = if wording.outcome.has_winner() { "The best design" } else { "The nearest design" };
    vec![
        Chapter { heading, findings: [wishes(wording)].into_iter().chain(contributions(wording)).collect() },
        Chapter {
            heading: "The finalists",
            findings: [finalists(wording)].into_iter().chain(skill(wording)).collect(),
        },
    ]
}

fn wishes(wording: &Wording) -> Finding {
    let (outcome, spec, design) = (wording.outcome, wording.outcome.spec, &wording.outcome.designs[0]);
    let goals = spec.goals.iter().zip(1..).map(|(goal, place)| {
        let style = wording.words(goal.metric).style;
        let [own, start] =
            [design, &outcome.start].map(|it| style.short(it.figures.overall(goal.metric.name())));
        let direction = if goal.maximize { "high" } else { "low" };
        vec![wording.column(goal.metric), format!("goal {place}: as {direction} as can be"), own, start]
    });
    let wishes = design.demands.iter().zip(&outcome.start.demands).map(|(demand, start)| {
        let (metric, style) = (demand.wish.metric, wording.words(demand.wish.metric).style);
        let seats =
            (spec.tables.len() > 1).then(|| format!(" at {} seats", spec.tables[demand.size].players));
        let verdict = if demand.is_met() { "met" } else { "MISSED" };
        let doubt = if design.is_in_doubt(demand) { ", within noise" } else { "" };
        vec![
            wording.column(metric) + &seats.unwrap_or_default(),
            format!("{}: {verdict}{doubt}", wording.range_in_words(demand)),
            style.short(demand.figure),
            style.short(start.figure),
        ]
    });
    let lines = [
        rules_file_name(outcome, design)
            .map(|file| format!("Its rules are in {file}. To try them, run this in the results folder: unolab play --rules {file}")),
        spec.max_changes.map(|most| format!("A design may make {}.", counted(most as u64, "change"))),
        (spec.tables.len() > 1).then(|| format!("A goal counts{}.", &wording.over_sizes()[1..])),
    ];
    let columns = vec![capitalized(&design.name), capitalized(START)];
    let table = sheet("", &["Measure", "Asked for"], columns, goals.chain(wishes).collect());
    finding("What was asked for (± is the 95% range)", lines.into_iter().flatten().collect(), table)
}

fn contributions(wording: &Wording) -> Option<Finding> {
    let shown: Vec<Quantity> =
        wording.headlines.iter().copied().filter(|it| matches!(it, Quantity::Metric(_))).collect();
    let row = |part: &Contribution| {
        let cells = shown.iter().map(|&quantity| match &part.effects {
            Some(effects) => wording.words(quantity).change_style.short(effects.overall(quantity.name())),
            None => UNDEFINED.into(),
        });
        [part.change.settings.join(", ")].into_iter().chain(cells).collect()
    };
    let parts = &wording.outcome.contributions;
    let needed: Vec<&str> =
        parts.iter().filter(|it| it.effects.is_none()).map(|it| it.change.key.as_str()).collect();
    let mut lines = vec![format!(
        "Each row says what the design has more, or less, than it would without that one change{}. Changes work together, so the rows need not add up.",
        wording.over_sizes()
    )];
    lines.extend((!needed.is_empty()).then(|| {
        format!(
            "Without the change in {}, the design cannot be played, so there is nothing to compare.",
            listed(&needed, "or")
        )
    }));
    let idle: Vec<&str> = parts.iter().filter(|it| it.is_idle()).map(|it| it.change.key.as_str()).collect();
    lines.extend((!idle.is_empty()).then(|| {
        format!("The change in {} made no difference to any of these games.", listed(&idle, "and"))
    }));
    let table = sheet(
        "",
        &["Change"],
        shown.iter().map(|&it| wording.column(it)).collect(),
        parts.iter().map(row).collect(),
    );
    (!parts.is_empty()).then(|| finding("What each change contributes", lines, table))
}

fn standing(wording: &Wording, design: &Design) -> String {
    let missed = design.demands.iter().filter(|demand| !demand.is_met());
    let missed = missed.map(|demand| demand.wish.metric).chain(design.unmeasured.iter().copied());
    let mut missed: Vec<String> = missed.map(|metric| wording.words(metric).name).collect();
    missed.dedup();
    match design.is_on_front {
        true if wording.outcome.spec.goals.len() > 1 => "on the front".into(),
        _ if missed.is_empty() => "fits".into(),
        _ => format!("misses {}", listed(&missed, "and")),
    }
}

/// The designs, then the starting rules.
fn named<'a>(wording: &Wording<'a>) -> impl Iterator<Item = (&'a str, &'a Design)> {
    let outcome = wording.outcome;
    outcome.designs.iter().map(|design| (design.name.as_str(), design)).chain([(START, &outcome.start)])
}

fn finalists(wording: &Wording) -> Finding {
    let row = |(name, design): (&str, &Design)| {
        let cells = wording
            .headlines
            .iter()
            .map(|&it| wording.words(it).style.short(design.figures.overall(it.name())));
        [name.into(), changes_in_words(design, ", "), standing(wording, design)]
            .into_iter()
            .chain(cells)
            .collect()
    };
    let goals: Vec<String> =
        wording.outcome.spec.goals.iter().map(|goal| goal_in_words(wording, goal)).collect();
    let front =
        if goals.len() > 1 { " Each design on the Pareto front has a rules file of its name." } else { "" };
    let line = format!(
        "They were sought for {}{}. The search chose their order before these deals, so by luck a later one can look a little better.{front}",
        goals.join(", then "),
        wording.over_sizes()
    );
    let columns = wording.headlines.iter().map(|&it| wording.column(it)).collect();
    let table =
        sheet("", &["Design", "What it changes", "Standing"], columns, named(wording).map(row).collect());
    finding("Their figures on fresh deals", vec![line], table)
}

fn skill(wording: &Wording) -> Option<Finding> {
    let steps = &wording.outcome.spec.tables[0].steps;
    let row = |design: &Design| {
        let verdict = match design.skill_check() {
            SkillCheck::NoGain => "no clear gain to check",
            SkillCheck::Holds => "the gain holds",
            SkillCheck::MostlyQuirk => "mostly a quirk of one bot",
            SkillCheck::Quirk => "only a quirk of one bot",
            SkillCheck::Unsettled => "too few games to tell",
        };
        let gain = |name| wording.second_step().change_style.short(design.gains.overall(name));
        vec![design.name.clone(), verdict.into(), gain(SKILL_EDGE), gain(SECOND_STEP)]
    };
    let line = format!(
        "The gain in the reward for skill over the starting rules{}. A rule that rewards skill helps the better bot of \
         any pair. A gain counts as a quirk if the second pair clearly gets less than half of it.",
        wording.over_sizes()
    );
    let pairs: Vec<String> =
        steps.iter().map(|it| format!("{} among {} bots", it.stronger.label, it.weaker.label)).collect();
    let lines = vec![line, format!("The steps are {}.", pairs.join(", and "))];
    let columns = vec!["First step".into(), "Second step".into()];
    let table = sheet("", &["Design", "Verdict"], columns, wording.outcome.designs.iter().map(row).collect());
    (!steps.is_empty()).then(|| finding("Skill on a second step of the ladder", lines, table))
}

/// Every figure of the first design, and with several table sizes, the finalists at each.
pub(super) fn by_size(wording: &Wording) -> Vec<Sheet> {
    let (outcome, tables) = (wording.outcome, &wording.outcome.spec.tables);
    let at_size = |(size, players): (usize, usize)| {
        let row = |(name, design): (&str, &Design)| {
            let cells = wording
                .headlines
                .iter()
                .map(|&it| wording.words(it).style.short(design.figures.at(it.name(), size)));
            [name.to_owned()].into_iter().chain(cells).collect()
        };
        let columns = wording.headlines.iter().map(|&it| wording.column(it)).collect();
        sheet(
            &format!("The finalists at {players} seats"),
            &["Design"],
            columns,
            named(wording).map(row).collect(),
        )
    };
    let measured = outcome.spec.measured().into_iter().map(|quantity| wording.words(quantity));
    let rows = measured.chain(outcome.spec.has_skill().then(|| wording.second_step())).map(|words| {
        let cells =
            [&outcome.designs[0], &outcome.start].map(|it| words.style.short(it.figures.overall(&words.key)));
        [capitalized(&words.name)].into_iter().chain(cells).collect()
    });
    let columns = vec![capitalized(&outcome.designs[0].name), capitalized(START)];
    let all = sheet(&format!("Every measure{}", wording.over_sizes()), &["Measure"], columns, rows.collect());
    let sizes = tables.iter().map(|table| table.players).enumerate().filter(|_| tables.len() > 1);
    sizes.map(at_size).chain([all]).collect()
}
