//! The sheet as Markdown.

use super::RuleSheet;

/// Only the title holds a user's free text; the name of a rank is letters and digits.
fn escaped(text: &str) -> String {
    let escape = |letter: char| "\\`*_[]<>#|~&!$".contains(letter).then_some('\\');
    text.chars().flat_map(|letter| escape(letter).into_iter().chain([letter])).collect()
}

impl RuleSheet {
    pub fn markdown(self) -> String {
        let Self { title, sections } = self.shortened();
        let mut text = format!("# {}\n", escaped(&title));
        for section in sections {
            text += &format!("\n## {}\n\n", section.heading);
            if !section.cards.is_empty() {
                text += "| card | how many | what it does | points |\n| --- | --- | --- | --- |\n";
            }
            for card in &section.cards {
                text += &format!("| {} | {} | {} | {} |\n", card.name, card.count, card.does, card.points);
            }
            for clause in &section.clauses {
                text += &format!("- {}\n", clause.text);
            }
        }
        text
    }
}
