//! The report of a design study: that of its finals, which are a comparison, and what the search adds to it.

mod answer;
mod csv_files;
mod findings;

use super::changes::{Judged, ranked};
use super::charts::by_variant;
use super::findings::{each_in_full, ranking};
use super::glossary::term;
use super::report::{Chapter, Provenance, Report};
use super::setup::{departures, scope};
use super::{RuleSheet, rules_file};
use crate::error::Result;
use crate::store::Manifest;
use crate::study::SKILL_EDGE;
use crate::study::design::{DesignResults, DesignSpec, Progress, Quantity};
use answer::Wording;

const TERMS: [(&str, &str); 3] = [
    (
        "Design",
        "One rule set among those that were searched. The finalists are the few that were measured again, on deals that the search never saw.",
    ),
    (
        "Pareto front",
        "The finalists that meet every constraint, and that no other such finalist beats on all goals at once. The winner was chosen before the fresh deals, so by their luck it can fall just behind.",
    ),
    (
        "Standing",
        "Whether a design is on the Pareto front, only meets the constraints, or misses one of them.",
    ),
];

impl Report {
    /// The study must be complete.
    pub fn of_design(manifest: &Manifest<DesignSpec>, progress: &Progress) -> Result<Self> {
        let (spec, results) = (&manifest.settings, &DesignResults::new(&manifest.settings, progress)?);
        // That nearly all games end goes without saying.
        let is_implied =
            |it: &Quantity| *it == Quantity::Finished && spec.goals.iter().all(|goal| goal.metric != *it);
        let names: Vec<String> =
            spec.quantities().iter().filter(|it| !is_implied(it)).map(Quantity::name).collect();
        let asked: Vec<&str> = names.iter().map(String::as_str).collect();
        let mut keys = asked.clone();
        for usual in ["turns_mean"].into_iter().chain(spec.has_skill().then_some(SKILL_EDGE)) {
            keys.extend((!keys.contains(&usual)).then_some(usual));
        }
        let analyses = [&results.finals, &results.parts].map(|trial| trial.analysis(&spec.measured()));
        let [mut finals, parts] = analyses.each_ref().map(|analysis| Judged::new(analysis, &asked));
        finals.comparisons.retain(|it| it.rules()[0] != it.rules()[1]);
        let (wording, best) = (Wording { results, finals: &finals, keys: &keys }, &results.designs[0]);

        let mut report = Self::of_figures(&finals);
        report.question = manifest.question.clone().unwrap_or_else(|| wording.question());
        report.answer = wording.answer();
        report.scope = format!("{}. {}", scope(&analyses[0], analyses[0].totals.deals), wording.scope());
        report.warnings.splice(..0, wording.warnings());

        let mut of_best = vec![findings::asked_for(&wording)];
        if !best.changes.is_empty() {
            let ranked = ranked(&parts.comparisons);
            let mut contributions = ranking(&parts, &ranked, "What each change contributes");
            contributions.lines.splice(..0, findings::about_contributions(best));
            of_best.push(contributions);
            of_best.extend(each_in_full(&parts, &ranked).into_iter().map(|finding| finding.folded_if(true)));
        }
        let heading = if best.fits() { "The best design" } else { "The nearest design" };
        let finalists =
            [findings::finalists(&wording)].into_iter().chain(findings::skill(&wording)).collect();
        report.chapters.splice(..0, Chapter::all([(heading, of_best), ("The finalists", finalists)]));

        let contributions =
            keys.iter().find_map(|key| by_variant(&parts, parts.words(key)?, "contributions"));
        let contributions = contributions.map(|mut chart| {
            chart.title = chart.title.replace("from the baseline", &format!("from the {} design", best.name));
            chart
        });
        report.charts.splice(..0, findings::trade_off(&wording).into_iter().chain(contributions));
        report.setup.insert(0, findings::searched(results));
        let mut sheet =
            RuleSheet::new(&format!("the {} design, at {}", best.name, wording.sizes()), &best.rules);
        sheet.mark(&departures(&best.rules, &spec.rules));
        report.marks = sheet.has_marks().then_some("The marked rules differ from the starting rules.");
        report.rules = vec![sheet.shortened()];
        report.terms.splice(..0, TERMS.map(term));
        let command =
            format!("{} --seed {} --games {}", manifest.command_line, manifest.seed, manifest.games);
        report.provenance = Provenance::of(manifest, command)?;

        report.data = csv_files::all(results, &finals, &analyses[1])?;
        for (design, name) in results.designs.iter().filter_map(|it| Some((it, it.rules_file()?))) {
            let origin = format!("# From `unolab design`: {}.\n", design.changes_in_words(", "));
            let mut rules = design.rules.clone();
            rules.max_turns.is_auto = rules.has_default_limit();
            report.data.push((name, (origin + &rules_file(&rules)).into()));
        }
        Ok(report)
    }
}
