//! The metrics that answer a designer's first questions.

use crate::study::{Analysis, ENTRY_EDGE};

#[derive(Clone, Copy)]
pub(super) struct Headline {
    pub metric: &'static str,
    pub theme: &'static str,
    /// What the names of its charts end in, if it has any.
    pub chart: Option<&'static str>,
}

const fn charted(metric: &'static str, theme: &'static str) -> Headline {
    Headline { metric, theme, chart: Some(metric) }
}

const ALL: [Headline; 9] = [
    charted("turns_mean", "Length"),
    Headline { metric: "rounds_mean", theme: "Rounds", chart: None },
    charted("active_turns_mean", "Pace"),
    charted("longest_wait_mean", "Waiting"),
    Headline { metric: "knockouts_mean", theme: "Knock-outs", chart: None },
    charted("first_seat_edge", "Fairness"),
    charted("skill_edge", "Skill"),
    charted("win_rate_0", "Entry 0"),
    Headline { metric: ENTRY_EDGE, ..charted("win_rate_0", "Entry 0") },
];

/// The headlines that this run has, and that would not mislead.
pub(super) fn headlines(analysis: &Analysis) -> Vec<Headline> {
    let is_measured = |metric: &str| analysis.tables[0].measure(metric).is_some();
    // Entry 0 is news only if it differs from the others somewhere.
    let has_unequal_bots = analysis.tables.iter().any(|table| table.has_unequal_bots());
    let rounds_differ =
        analysis.tables.iter().filter_map(|it| it.contrast("rounds_mean")).any(|it| it.is_clear());
    let is_told = |metric| match metric {
        "win_rate_0" => has_unequal_bots && !is_measured(ENTRY_EDGE),
        ENTRY_EDGE => has_unequal_bots,
        "first_seat_edge" => !analysis.confounds_seats_with_bots(),
        "skill_edge" => !analysis.has_skill_forfeits(),
        // A maximum grows with the rounds that it is taken over.
        "longest_wait_mean" => !rounds_differ,
        _ => true,
    };
    ALL.into_iter().filter(|headline| is_measured(headline.metric) && is_told(headline.metric)).collect()
}
