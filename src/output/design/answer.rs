//! The opening words on a design study.

use crate::input::{counted, listed, thousands};
use crate::output::changes::{Judged, ranked};
use crate::output::findings::{doubts, sentences};
use crate::output::names::some_of;
use crate::output::numbers::{PERCENT, POINTS};
use crate::output::vocabulary::{Emphasis, Words};
use crate::rules::Options;
use crate::stats::{gap_p_value, stands_out};
use crate::study::SKILL_EDGE;
use crate::study::design::{Bound, ConstraintCheck, Design, DesignResults, Goal, Quantity, SkillCheck};

/// The answer tells of this many figures.
const MOST_NAMED: usize = 3;
/// From this share of games cut off, the turn limit is what to change first.
const MANY_CUT_OFF: f64 = 0.01;

/// A study's results, with the words for them.
pub(super) struct Wording<'a> {
    pub results: &'a DesignResults<'a>,
    pub finals: &'a Judged<'a>,
    /// What matters most: the goals, the constraints, and then length and skill.
    pub keys: &'a [&'a str],
}

impl Wording<'_> {
    pub fn words(&self, key: &str) -> Words {
        Words::new(
            key,
            &self.finals.analysis.settings.variants[0].rules,
            self.finals.analysis.nouns(),
            Emphasis::Headline,
        )
    }

    /// For `Design::score`.
    pub fn of_goal(&self, goal: &Goal) -> Words {
        let mut words = self.words(&goal.metric.name());
        if self.results.spec.has_steps(&goal.metric) {
            let worst = if goal.maximize { "smallest" } else { "largest" };
            (words.name, words.style) =
                (format!("{worst} gain in the {}", words.name), words.style.of_changes());
        }
        words
    }

    /// Whether the user asked for more than that games end.
    fn has_constraints(&self) -> bool {
        self.results.spec.want.iter().any(|it| it.metric != Quantity::Finished)
    }

    /// `2, 4 and 6 seats`.
    pub fn sizes(&self) -> String {
        let sizes: Vec<String> = self.results.spec.tables.iter().map(|it| it.players.to_string()).collect();
        listed(&sizes, "and") + " seats"
    }

    /// To follow a clause about a figure.
    pub fn over_sizes(&self) -> String {
        if self.results.spec.tables.len() > 1 {
            format!(", as a mean over {}", self.sizes())
        } else {
            String::new()
        }
    }

    /// To follow the name of what is checked.
    pub fn at_table(&self, check: &ConstraintCheck) -> String {
        let tables = &self.results.spec.tables;
        let seats = (tables.len() > 1).then(|| format!(" at {} seats", tables[check.size].players));
        let step = check.step.map(|step| format!(" for {}", tables[0].steps[step].in_words()));
        seats.into_iter().chain(step).collect()
    }

    /// `the game length at 4 seats`.
    fn subject(&self, check: &ConstraintCheck) -> String {
        self.words(&check.constraint.metric.name()).in_a_sentence() + &self.at_table(check)
    }

    /// `at most 40 turns`, `from 30 turns to that of the starting rules (50.1 turns)`.
    pub fn range(&self, check: &ConstraintCheck) -> String {
        let style = self.words(&check.constraint.metric.name()).style;
        let end = |bound: Option<Bound>, at: f64| {
            let figure = if at.is_finite() { format!(" ({})", style.exact(at)) } else { String::new() };
            Some(match bound? {
                Bound::Value(value) => style.as_given(value),
                Bound::TimesBase(1.0) => format!("that of the starting rules{figure}"),
                Bound::TimesBase(factor) => format!("{factor} times that of the starting rules{figure}"),
            })
        };
        match (end(check.constraint.low, check.range.0), end(check.constraint.high, check.range.1)) {
            (Some(low), Some(high)) => format!("from {low} to {high}"),
            (Some(low), None) => format!("at least {low}"),
            (None, high) => format!("at most {}", high.unwrap_or_default()),
        }
    }

    /// `the highest reward for skill`.
    pub fn goal(&self, goal: &Goal) -> String {
        let words = self.words(&goal.metric.name());
        let (much, little) = if words.is_plural() { ("most", "fewest") } else { ("highest", "lowest") };
        let name = words.name.replace("longest wait", "“longest wait”");
        format!("the {} {name}", if goal.maximize { much } else { little })
    }

    pub fn question(&self) -> String {
        let rules = if self.has_constraints() { "Of the rules that fit, which" } else { "Which rules" };
        format!("{rules} have {}?", self.goal(&self.results.spec.goals[0]))
    }

    pub fn answer(&self) -> String {
        let design = &self.results.designs[0];
        let does = match design.changes.len() {
            0 => "is the starting rules, unchanged".into(),
            _ => format!("is the starting rules with {}", design.changes_in_words(", ")),
        };
        let mut sentences = Vec::new();
        if design.fits() {
            let fits = if self.has_constraints() { ", and meets every constraint" } else { "" };
            sentences.extend(self.lack_of_gain(design));
            sentences.push(format!("The best design found {does}{fits}."));
            sentences.extend(self.misses_of_the_panel(design).into_iter().chain(self.first_goal(design)));
            sentences.extend(self.effects(design).into_iter().chain(self.skill_check(design)));
        } else {
            let lack =
                design.missed().next().map_or("has a figure for every goal", |_| "meets every constraint");
            sentences.push(format!("No design was found that {lack}. The nearest {does}."));
            sentences.extend(design.missed().map(|check| self.shortfall(check)));
            let unmeasured = design.unmeasured.iter().map(|goal| self.words(&goal.name()).in_a_sentence());
            sentences.extend(unmeasured.map(|goal| format!("Its games gave no figure for {goal}.")));
            sentences.push(advice(design));
        }
        sentences.join(" ")
    }

    /// What it has, and what was asked for.
    fn shortfall(&self, check: &ConstraintCheck) -> String {
        let style = self.words(&check.constraint.metric.name()).style;
        let figure = check.figure.value.map_or("no figure".into(), |_| style.full(check.figure));
        let but = if check.lacks_base { ", but the starting rules have no such figure" } else { "" };
        format!(
            "For {} it has {figure}, where the constraint is {}{but}.",
            self.subject(check),
            self.range(check)
        )
    }

    /// If the first goal is skill on a ladder, and the design does not reach it at every step.
    fn lack_of_gain(&self, design: &Design) -> Option<String> {
        let spec = self.results.spec;
        let goal = &spec.goals[0];
        (spec.has_steps(&goal.metric) && !design.gains_throughout(goal, self.results.finalists())).then(
            || {
                format!(
                    "No design was found that {}clearly {} the reward for skill on every step of the ladder.",
                    if self.has_constraints() { "fits and " } else { "" },
                    if goal.maximize { "raises" } else { "lowers" }
                )
            },
        )
    }

    /// The constraints are judged at the main table, and other players may clearly miss them.
    fn misses_of_the_panel(&self, design: &Design) -> Option<String> {
        let (tables, entrants) = (&self.finals.analysis.tables, 1 + self.results.finalists());
        let at = |size: usize, rules: &Options| {
            tables.chunks(entrants).nth(size)?.iter().find(|it| it.spec.variant.rules == *rules)
        };
        let mut misses = Vec::new();
        for check in &design.checks {
            let (name, own, start) = (
                check.constraint.metric.name(),
                at(check.size, &design.rules)?,
                at(check.size, &self.results.start.rules)?,
            );
            for (table, start) in own.panel.iter().zip(&start.panel) {
                let [figure, base] = [table, start].map(|it| check.constraint.metric.at(it));
                let (low, high) = check.constraint.range(base.value);
                if figure.interval.is_some_and(|(from, to)| to < low || from > high) {
                    let figure = self.words(&name).style.value(figure);
                    misses.push(format!("{} is {figure} for {}", self.subject(check), table.players()));
                }
            }
        }
        let main = tables[0].players();
        some_of(misses).map(|misses| format!("It fits for {main}, but not for all players: {misses}."))
    }

    /// If no verdict tells of it.
    fn first_goal(&self, design: &Design) -> Option<String> {
        let goal = &self.results.spec.goals[0].metric;
        let words = self.words(&goal.name());
        let [own, start] = [design, &self.results.start].map(|it| words.style.value(it.mean(&words.key)));
        let is_untold = !matches!(goal, Quantity::Metric(_) | Quantity::WinRate(_) | Quantity::Changes);
        is_untold.then(|| {
            format!("For {} it has {own}, against {start} under the starting rules.", words.in_a_sentence())
        })
    }

    /// The verdicts on the main figures.
    fn effects(&self, design: &Design) -> Vec<String> {
        let own = ranked(self.finals.comparisons.iter().filter(|it| *it.rules()[0] == design.rules));
        let Some(most) = own.first() else { return vec!["No change was found to be better.".into()] };
        let seats = most.table.spec.variant.players;
        let place = (own.len() > 1).then(|| format!("It changes the game most at {seats} seats."));
        let verdicts = self.keys.iter().filter_map(|key| most.verdict(key)).take(MOST_NAMED);
        place.into_iter().chain(sentences(verdicts)).collect()
    }

    /// What a second step says that is no part of the ladder.
    fn skill_check(&self, design: &Design) -> Option<String> {
        let spec = self.results.spec;
        let [first, second] = spec.tables[0].steps.get(..).filter(|_| !spec.has_ladder)? else { return None };
        let [first_gain, gain] = design.gains(SKILL_EDGE).map(|gain| POINTS.short(gain));
        let (stronger, weaker, first) = (&second.stronger.label, &second.weaker.label, &first.stronger.label);
        let both =
            format!("it is {gain} for {stronger} among {weaker} bots, against {first_gain} for {first}");
        let advice = match self.seeks_skill() {
            true => " To search on two steps at once, leave out --skill or name three bots.",
            false => "",
        };
        Some(match design.skill_check() {
            SkillCheck::NoGain => return None,
            SkillCheck::Holds => format!("The gain in skill holds on a second step of the ladder: {both}."),
            SkillCheck::MostlyQuirk => {
                format!("Most of the gain in skill is a quirk of one bot: {both}.{advice}")
            }
            SkillCheck::Quirk => format!("The gain in skill is only a quirk of one bot: {both}.{advice}"),
            SkillCheck::Unsettled => {
                format!(
                    "These games are too few to tell whether the gain in skill holds for other bots: {both}."
                )
            }
        })
    }

    fn seeks_skill(&self) -> bool {
        self.results.spec.quantities().iter().any(|it| it.is_skill())
    }

    /// To follow the finals' own.
    pub fn scope(&self) -> String {
        let (progress, size) = (self.results.progress, self.results.rule_sets);
        let space = if size < 1e15 { thousands(size as u64) } else { format!("about {size:.1e}") };
        format!(
            "These are fresh deals, after a search that tried {} of {space} rule sets at {}. The search and these deals took {} in all",
            thousands(progress.rule_sets_tried as u64),
            self.sizes(),
            self.finals.analysis.nouns().counted(progress.games())
        )
    }

    /// Beyond those of any comparison.
    pub fn warnings(&self) -> Vec<String> {
        let (DesignResults { spec, start, designs, .. }, analysis) = (self.results, self.finals.analysis);
        let (design, goal, mut warnings) = (&designs[0], &spec.goals[0], Vec::new());
        if !design.fits() {
            warnings.push(
                "There is no best.toml, since no design was found that fits; nearest.toml has the nearest."
                    .into(),
            );
        }
        if self.seeks_skill() {
            warnings.extend(doubts(analysis, &Vec::from_iter(&analysis.tables)));
        }
        if analysis.totals.deals < 1000 && design.cut_off() < MANY_CUT_OFF {
            let games = counted(analysis.totals.deals, "game");
            warnings.push(format!(
                "Each finalist played only {games}, so the search was rough too. Give it more --games."
            ));
        }
        let close = design.checks.iter().filter(|check| check.is_met() && check.is_in_doubt);
        let close = listed(&close.map(|check| self.subject(check)).collect::<Vec<_>>(), "and");
        warnings.extend((!close.is_empty()).then(|| {
            format!("The 95% range of {close} reaches across the end of its constraint. More --games would tell on which side it lies.")
        }));
        // Taking two designs as independent errs on the safe side.
        let is_ahead = |rival: &Design| {
            let [own, best] = [rival, design].map(|it| it.score(spec, goal));
            let is_better =
                own.value.zip(best.value).is_some_and(|(own, best)| goal.sign() * (own - best) > 0.0);
            rival.fits() && is_better && gap_p_value(own, best).is_none_or(|p| stands_out(Some(p), 1))
        };
        let ahead: Vec<&str> = designs.iter().filter(|it| is_ahead(it)).map(|it| it.name.as_str()).collect();
        warnings.extend((!ahead.is_empty()).then(|| {
            format!(
                "On the fresh deals, {} did clearly better on {}. The winner was chosen before those, so that its figures hold no luck.",
                listed(&ahead, "and"),
                self.words(&goal.metric.name()).in_a_sentence()
            )
        }));
        let but = match design.fits() {
            true => is_ahead(start).then_some("and do better than the best design found"),
            false => start.fits().then_some("but no design fits"),
        };
        warnings.extend(but.map(|words| format!("The starting rules meet every constraint, {words}.")));
        warnings
    }
}

/// For the nearest design, where none fits.
fn advice(design: &Design) -> String {
    let is_about_ends = |check: &ConstraintCheck| {
        check.figure.value.is_none() || check.constraint.metric.is_one_of(&["finish_rate", "turn_limit_rate"])
    };
    if design.cut_off() >= MANY_CUT_OFF
        && (!design.unmeasured.is_empty() || design.missed().any(is_about_ends))
    {
        format!(
            "The cause is that the turn limit, `max_turns`, cut off {} of its games.",
            PERCENT.exact(design.cut_off())
        )
    } else if design.missed().any(|check| check.lacks_base) {
        "Give that constraint as a number.".into()
    } else if !design.unmeasured.is_empty() {
        "Choose another goal, or vary more.".into()
    } else if design.missed().all(|check| check.is_in_doubt) {
        "That is within noise, so more --games may find that it fits.".into()
    } else {
        "Widen a range, or vary more.".into()
    }
}
