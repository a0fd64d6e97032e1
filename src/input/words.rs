//! Counts in words, for messages.

/// `1 game`, `2 games`, `1,000 games`. The noun's plural must be the one that adds an s.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}
