//! Labels that fit their room and still tell its rows apart.

/// Cuts out the middle, since labels of one run tend to differ at their ends.
pub(super) fn shorten(text: &str, most: usize) -> String {
    let chars: Vec<char> = text.chars().collect();
    if chars.len() <= most {
        text.to_owned()
    } else {
        chars[..(most - 1) / 2].iter().chain(&['…']).chain(&chars[chars.len() - most / 2..]).collect()
    }
}

/// The start, and the part in which the label first differs from the one that is most like it.
fn around_difference(label: &str, all: &[&str], most: usize) -> String {
    let shared = |other: &&str| label.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let differs_at = all.iter().filter(|other| **other != label).map(shared).max().unwrap_or(0);
    let start: String = label.chars().take(most / 4).collect();
    let part: String =
        label.chars().skip(differs_at.saturating_sub(most / 4).max(most / 4)).take(most / 2).collect();
    format!("{start}…{part}…")
}

/// Afterwards each has at most `most` characters, and no two are alike.
pub(super) fn shorten_all(mut all: Vec<&mut String>, most: usize) {
    let labels: Vec<&str> = all.iter().map(|label| label.as_str()).collect();
    let has_twin = |all: &[String], at: usize| all.iter().filter(|other| **other == all[at]).count() > 1;
    let short: Vec<String> = labels.iter().map(|label| shorten(label, most)).collect();
    let mend = |(at, label): (usize, &&str)| match has_twin(&short, at) && short[at] != *label {
        true => around_difference(label, &labels, most),
        false => short[at].clone(),
    };
    let mended: Vec<String> = labels.iter().enumerate().map(mend).collect();
    for (at, label) in all.iter_mut().enumerate() {
        let number = if has_twin(&mended, at) { format!(" ({})", at + 1) } else { String::new() };
        **label = shorten(&format!("{}{number}", mended[at]), most);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_that_differ_only_in_the_middle_stay_apart() {
        let pad = "x".repeat(60);
        let mut short =
            ["a-1", "a-2", "b-1", "b-2", "b-2"].map(|part| format!("{pad}{}{pad}", part.replace('-', &pad)));
        shorten_all(short.iter_mut().collect(), 40);
        assert_eq!(short.iter().collect::<std::collections::HashSet<_>>().len(), 5, "{short:?}");
        assert!(short.iter().all(|label| label.chars().count() <= 40) && short[1].contains('2'), "{short:?}");
    }
}
