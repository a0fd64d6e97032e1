//! What the second step of the ladder says of a design's gain in skill over the starting rules.

use crate::stats::Estimate;

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum SkillCheck {
    /// The first step shows no clear gain, so there is nothing to check.
    NoGain,
    Holds,
    /// The second step gains too, but clearly less than half as much.
    MostlyQuirk,
    /// The second step shows no gain, and rules out one half as large.
    Quirk,
    Unsettled,
}

impl SkillCheck {
    pub(super) fn of(first: Estimate, second: Estimate) -> Self {
        let is_gain = |gain: Estimate| gain.interval.is_some_and(|(low, _)| low > 0.0);
        let is_below_half =
            || Some(first.value? / 2.0 - second.value? > (first.margin()? / 2.0).hypot(second.margin()?));
        match (is_gain(second), is_below_half()) {
            _ if !is_gain(first) => Self::NoGain,
            (true, Some(false)) => Self::Holds,
            (true, Some(true)) => Self::MostlyQuirk,
            (false, Some(true)) => Self::Quirk,
            _ => Self::Unsettled,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn around(value: f64, margin: f64) -> Estimate {
        Estimate { value: Some(value), interval: Some((value - margin, value + margin)), games: 100 }
    }

    #[test]
    fn a_gain_is_a_quirk_only_if_the_second_step_rules_out_half_of_it() {
        let check = |second, margin| SkillCheck::of(around(4.0, 0.5), around(second, margin));
        let expected = [SkillCheck::Holds, SkillCheck::MostlyQuirk, SkillCheck::Quirk, SkillCheck::Unsettled];
        assert_eq!([check(3.0, 1.0), check(0.7, 0.5), check(-1.0, 2.0), check(0.7, 2.0)], expected);
        assert_eq!(SkillCheck::of(around(0.4, 0.5), around(-3.0, 1.0)), SkillCheck::NoGain);
    }
}
