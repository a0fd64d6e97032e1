//! Where a variant's rules come from, as `run.json` stores it: `super`, `mine with hand_size=5, sets=true`.

const JOINT: &str = " with ";

pub(super) fn origin_text(name: &str, changes: &[(String, String)]) -> String {
    let changes: Vec<String> = changes.iter().map(|(key, value)| format!("{key}={value}")).collect();
    if changes.is_empty() { name.to_owned() } else { format!("{name}{JOINT}{}", changes.join(", ")) }
}

/// The preset or rules file in a stored origin. Its own name may hold the joint too, and so may a script.
pub(crate) fn origin_name(origin: &str) -> &str {
    let is_setting = |text: &str| text.split(' ').next().is_some_and(|word| word.contains('='));
    let mut joints = origin.match_indices(JOINT).map(|(at, _)| at);
    joints.find(|&at| is_setting(&origin[at + JOINT.len()..])).map_or(origin, |at| &origin[..at])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_comes_back_out() {
        for name in ["super", "uno with friends"] {
            for changes in
                [vec![], vec![("effects.7".to_owned(), "others with [red] where hand = 1 draw 2".to_owned())]]
            {
                assert_eq!(origin_name(&origin_text(name, &changes)), name);
            }
        }
    }
}
