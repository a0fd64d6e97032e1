//! The sheet as Markdown.

use super::RuleSheet;

/// Any sentence can hold a name or a text that a user has given.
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
                let cells = [&card.name, &card.count, &card.does, &card.points].map(|cell| escaped(cell));
                text += &format!("| {} |\n", cells.join(" | "));
            }
            for clause in &section.clauses {
                text += &format!("- {}\n", escaped(&clause.text));
            }
        }
        text
    }
}
