//! The tables and the chart that only a design study has.

use super::answer::Wording;
use crate::input::{capitalized, counted, listed};
use crate::output::charts::{Chart, Scale, Spot};
use crate::output::numbers::POINTS;
use crate::output::report::{Finding, Sheet};
use crate::output::vocabulary::Words;
use crate::stats::{Estimate, Metric};
use crate::study::SKILL_EDGE;
use crate::study::design::{Design, DesignResults, Goal, Quantity, SkillCheck};

/// A longer list of values is cut short.
const MOST_VALUES: usize = 12;

pub(super) fn asked_for(wording: &Wording) -> Finding {
    let (DesignResults { spec, start, designs, .. }, mut rows) = (wording.results, Vec::new());
    let design = &designs[0];
    for (goal, place) in spec.goals.iter().zip(1..) {
        let (words, direction) = (wording.of_goal(goal), if goal.maximize { "high" } else { "low" });
        let [own, start] = [design, start].map(|it| words.style.short(it.score(spec, goal)));
        let asked = format!("goal {place}: as {direction} as can be{}", wording.over_sizes());
        rows.push(vec![capitalized(&words.name), asked, own, start]);
    }
    for (check, start) in design.checks.iter().zip(&start.checks) {
        let words = wording.words(&check.constraint.metric.name());
        let [own, start] = [check, start].map(|it| words.style.short(it.figure));
        let verdict = if check.is_met() { "met" } else { "MISSED" };
        let doubt = if check.is_in_doubt { ", within noise" } else { "" };
        let asked = format!("{}: {verdict}{doubt}", wording.range(check));
        rows.push(vec![capitalized(&words.name) + &wording.at_table(check), asked, own, start]);
    }
    let file = design.rules_file().map(|file| {
        format!(
            "Its rules are in {file}. To try them, run this in the results folder: unolab play --rules {file}"
        )
    });
    let main = &wording.finals.analysis.tables[0];
    let players = (!main.panel.is_empty()).then(|| {
        format!("Goals and constraints are judged at the main table, where {} plays.", main.players())
    });
    let most = spec.max_changes.map(|most| format!("A design may make {}.", counted(most as u64, "change")));
    let sheet =
        Sheet::new("", &["Measure", "Asked for", &capitalized(&design.name), "Starting rules"], 2, rows);
    Finding {
        sheet: Some(sheet),
        ..Finding::new("What was asked for (± is the 95% range)", file.into_iter().chain(players).chain(most))
    }
}

pub(super) fn about_contributions(design: &Design) -> impl Iterator<Item = String> {
    let needed: Vec<&str> =
        design.changes.iter().filter(|it| it.without.is_none()).map(|it| &*it.key).collect();
    let needed = (!needed.is_empty()).then(|| {
        format!(
            "Without the change in {}, the design cannot be played, so there is nothing to compare.",
            listed(&needed, "or")
        )
    });
    let rows = "Each variant is the design with one change undone. Changes work together, so the rows need not add up.";
    [rows.to_owned()].into_iter().chain(needed)
}

pub(super) fn finalists(wording: &Wording) -> Finding {
    let DesignResults { spec, start, designs, .. } = wording.results;
    let goals: Vec<Words> = spec.goals.iter().map(|goal| wording.of_goal(goal)).collect();
    let row = |design: &Design| {
        let missed = design.missed().map(|check| &check.constraint.metric).chain(&design.unmeasured);
        let mut missed: Vec<String> = missed.map(|metric| wording.words(&metric.name()).name).collect();
        missed.dedup();
        let standing = match design.is_on_front {
            true if goals.len() > 1 => "on the front".into(),
            _ if missed.is_empty() => "fits".into(),
            _ => format!("misses {}", listed(&missed, "and")),
        };
        let figures =
            goals.iter().zip(&spec.goals).map(|(words, goal)| words.style.short(design.score(spec, goal)));
        [design.name.clone(), design.changes_in_words(", "), standing].into_iter().chain(figures).collect()
    };
    let line = format!(
        "They were sought for {}{}. The search chose their order before these deals, so by luck a later one can look a little better.{}",
        spec.goals.iter().map(|goal| wording.goal(goal)).collect::<Vec<_>>().join(", then "),
        wording.over_sizes(),
        if goals.len() > 1 { " Each design on the Pareto front has a rules file of its name." } else { "" }
    );
    let start = designs.iter().all(|it| !it.changes.is_empty()).then_some(start);
    let mut sheet =
        Sheet::new("", &["Design", "What it changes", "Standing"], 3, designs.iter().chain(start).map(row));
    sheet.header.extend(goals.iter().map(|words| capitalized(&words.name)));
    Finding { sheet: Some(sheet), ..Finding::new("Their goals on fresh deals", [line]) }
}

pub(super) fn skill(wording: &Wording) -> Option<Finding> {
    let DesignResults { spec, designs, .. } = wording.results;
    let [first, second] = &spec.tables[0].steps[..] else { return None };
    let more_skill = Goal { metric: Quantity::Metric(Metric::named(SKILL_EDGE)?), maximize: true };
    let row = |design: &Design| {
        let standing = match design.skill_check() {
            _ if spec.has_ladder && design.gains_throughout(&more_skill, wording.results.finalists()) => {
                "yes"
            }
            _ if spec.has_ladder => "no",
            SkillCheck::NoGain => "no clear gain to check",
            SkillCheck::Holds => "yes",
            SkillCheck::MostlyQuirk => "mostly a quirk of one bot",
            SkillCheck::Quirk => "only a quirk of one bot",
            SkillCheck::Unsettled => "too few games to tell",
        };
        let [first, second] = design.gains(SKILL_EDGE).map(|gain| POINTS.of_changes().short(gain));
        vec![design.name.clone(), standing.into(), first, second]
    };
    let line = format!(
        "The gain in the reward for skill over the starting rules{}. A rule that rewards skill helps the better bot of any pair. {}",
        wording.over_sizes(),
        match spec.has_ladder {
            true => "A gain that is not clear on both steps may be a quirk of one bot.",
            false => "A gain counts as a quirk if the second pair clearly gets less than half of it.",
        }
    );
    let lines = [line, format!("The steps are {}, and {}.", first.in_words(), second.in_words())];
    let header = ["Design", "Gains on both steps", "First step", "Second step"];
    let sheet = Some(Sheet::new("", &header, 2, designs.iter().filter(|it| !it.changes.is_empty()).map(row)));
    Some(Finding { sheet, ..Finding::new("Skill on two steps of the ladder", lines) })
}

pub(super) fn searched(DesignResults { spec, designs, .. }: &DesignResults) -> Finding {
    let rows = spec.vary.iter().map(|varied| {
        let values = match &varied.values[..] {
            [first, second, .., last] if varied.values.len() > MOST_VALUES => {
                format!("{first}, {second}, …, {last} ({})", counted(varied.values.len() as u64, "value"))
            }
            values => values.join(", "),
        };
        let [start, own] =
            [&spec.rules, &designs[0].rules].map(|it| it.get(&varied.key).unwrap_or("-".into()));
        vec![varied.key.clone(), values, start, own]
    });
    Finding::new("What was searched", [])
        .with_table(&["Option", "Values", "Starting rules", "This design"], rows)
}

/// The first goal, against the next thing that was asked for.
pub(super) fn trade_off(wording: &Wording) -> Option<Chart> {
    let spec = wording.results.spec;
    let goal_of = |key: &str| spec.goals.iter().find(|goal| goal.metric.name() == key);
    let words = |key: &&str| goal_of(key).map_or_else(|| wording.words(key), |goal| wording.of_goal(goal));
    let figure = |design: &Design, key: &str| -> Estimate {
        goal_of(key).map_or_else(|| design.mean(key), |goal| design.score(spec, goal))
    };
    let [up, across] = [wording.keys.first()?, wording.keys.get(1)?].map(words);
    let spot = |design: &Design| {
        let [x, y] = [&across, &up].map(|words| words.style.scaled(figure(design, &words.key)));
        // Orange, black, blue and grey.
        let color = match &*design.name {
            "best" => 1,
            "base" => 6,
            _ if design.is_on_front => 0,
            _ => 7,
        };
        let label = design.name.trim_start_matches("design-").into();
        Spot { label, x, y, color, is_hollow: !design.fits(), is_joined: design.is_on_front }
    };
    let scale = |words: &Words| {
        let title = format!("{} ({})", capitalized(&words.name), words.style.unit_name());
        Scale { title: title.replace(" ()", ""), ..Scale::default() }
    };
    let caption = format!(
        "Each finalist with its 95% ranges{}. The winner is orange, and a line joins the Pareto front. Of the others, a grey one \
         is off the front, and a hollow one misses a constraint. “base” is the starting rules.",
        wording.over_sizes()
    );
    let spots = wording.results.designs.iter().chain([&wording.results.start]).map(spot).collect();
    let title = format!("The trade-off: {} against {}", up.name, across.name);
    Chart::new("trade_off", title, &caption).scatter(&scale(&up), &scale(&across), spots)
}
