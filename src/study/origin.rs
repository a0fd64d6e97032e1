//! Where a variant's rules come from, as `run.json` stores it: `super`, `mine with hand_size=5, sets=true`.

const JOINT: &str = " with ";

pub(super) fn origin_text(name: &str, changes: &[(String, String)]) -> String {
    let changes: Vec<String> = changes.iter().map(|(key, value)| format!("{key}={value}")).collect();
    if changes.is_empty() { name.to_owned() } else { format!("{name}{JOINT}{}", changes.join(", ")) }
}

/// The preset or rules file in a stored origin. Its own name may hold the joint too.
pub(crate) fn origin_name(origin: &str) -> &str {
    origin.rsplit_once(JOINT).filter(|(_, changes)| changes.contains('=')).map_or(origin, |(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_comes_back_out() {
        for name in ["super", "uno with friends"] {
            for changes in [vec![], vec![("decks".to_owned(), "2".to_owned())]] {
                assert_eq!(origin_name(&origin_text(name, &changes)), name);
            }
        }
    }
}
