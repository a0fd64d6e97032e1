//! The one place that knows which versions of the encoding there are.

use super::actions::Encoding;
use super::memory::Memory;
use super::{features, general, rule_features};
use crate::bots::trial::Summary;
use crate::engine::{Legal, View};
use crate::error::{Result, refuse};
use crate::rules::Rules;

impl Encoding {
    pub(crate) fn check_version(version: u64) -> Result<u32> {
        if !(1..=2).contains(&version) {
            refuse!("expected 1 or 2, the versions that this release has, found {version}");
        }
        Ok(version as u32)
    }

    pub(crate) fn of(rules: &Rules, version: u32) -> Self {
        if version == 1 {
            return Self::new(version, rules, features::layout(rules));
        }
        let (mut encoding, summary) = (Self::new(version, rules, general::layout()), Summary::of(rules));
        (encoding.constants, encoding.summary) = (rule_features::values(rules, summary.as_deref()), summary);
        encoding
    }

    /// It gets a view and a memory, and so cannot show a hidden card. `asked` is the viewer's own question, and `row`
    /// must be all zeros.
    #[inline(always)]
    pub(crate) fn observe(&self, view: &View, memory: &Memory, asked: Option<Legal>, row: &mut [u8]) {
        match self.version {
            1 => self.observe_first(
                view,
                memory,
                asked.and_then(|it| it.named_by(view.rules.ranks).asks()),
                row,
            ),
            _ => self.observe_general(*view, memory, asked, row),
        }
    }
}
