//! The summary on standard output: the page's findings, in its order and its words.

use super::findings::{ChangeRow, Finding};
use super::{Account, Sheet};
use comfy_table::{CellAlignment, ContentArrangement, Table, presets};

/// Where lines wrap when the output is no terminal.
const WIDTH: u16 = 160;
/// The columns that a table of changes needs for its ranges too.
const FULL_TABLE: usize = 120;

fn terminal_width() -> Option<usize> {
    Table::new().width().filter(|&width| width > 0).map(usize::from)
}

/// On a terminal, breaks long lines between words.
pub(crate) fn fitted(text: &str) -> String {
    terminal_width().map_or(text.to_owned(), |width| wrapped(text, width))
}

fn wrapped(text: &str, width: usize) -> String {
    // The codes for colors take no room.
    let length = |word: &str| {
        let mut parts = word.split('\u{1b}');
        let plain = parts
            .next()
            .into_iter()
            .chain(parts.map(|part| part.split_once('m').map_or(part, |(_, rest)| rest)));
        plain.map(|part| part.chars().count()).sum::<usize>()
    };
    let wrap = |line: &str| {
        let indent = " ".repeat(line.len() - line.trim_start().len() + 2);
        let (mut lines, mut column) = (String::new(), 0);
        for word in line.split_inclusive(' ') {
            if column > indent.len() && column + length(word.trim_end()) > width {
                lines = format!("{}\n{indent}", lines.trim_end());
                column = indent.len();
            }
            lines += word;
            column += length(word);
        }
        lines
    };
    text.split('\n').map(wrap).collect::<Vec<_>>().join("\n")
}

pub(crate) fn render_sheet(sheet: &Sheet) -> String {
    let mut table = Table::new();
    table.load_style(presets::UTF8_FULL_CONDENSED).set_content_arrangement(ContentArrangement::Dynamic);
    if terminal_width().is_none() {
        table.set_width(WIDTH);
    }
    table.set_header(&sheet.header).add_rows(&sheet.rows);
    table
        .column_iter_mut()
        .skip(sheet.first_number)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    if sheet.title.is_empty() { format!("{table}\n") } else { format!("{}\n{table}\n", sheet.title) }
}

fn changes_sheet(changes: &[ChangeRow], is_narrow: bool) -> Sheet {
    let cells = |row: &ChangeRow| match is_narrow {
        true => {
            let from = row.before.split(' ').next().unwrap_or_default();
            let verdict = format!("{}; {}", row.size, row.certainty);
            vec![row.name.clone(), format!("{from} → {}", row.after), row.change.clone(), verdict]
        }
        false => [&row.name, &row.before, &row.after, &row.change, &row.size, row.certainty, &row.range]
            .map(String::from)
            .into(),
    };
    let header: &[&str] = match is_narrow {
        true => &["Measure", "Baseline → variant", "Change", "Size; how sure"],
        false => &["Measure", "Baseline", "Variant", "Change", "Size", "How sure", "95% range"],
    };
    Sheet::new("", header, 1, changes.iter().map(cells))
}

fn render_finding(finding: &Finding) -> String {
    let indented = |lines: &[String]| lines.iter().map(|line| format!("  {line}\n")).collect::<String>();
    let mut text = format!("{}\n{}", finding.heading, indented(&finding.lines));
    if !finding.changes.is_empty() {
        text += &render_sheet(&changes_sheet(
            &finding.changes,
            terminal_width().is_some_and(|width| width < FULL_TABLE),
        ));
    }
    text.extend(finding.sheet.iter().map(render_sheet));
    for excerpt in &finding.excerpts {
        text += &match excerpt.title.as_str() {
            "" => excerpt.lines.join("\n") + "\n",
            title => format!("  {title}:\n  {}\n", indented(&excerpt.lines).trim_end().replace('\n', "\n  ")),
        };
    }
    text + &indented(&finding.remarks)
}

impl Account {
    /// `footnote` is whole lines on how to read the figures.
    pub fn summary(&self, footnote: &str) -> String {
        let mut parts =
            vec![format!("{}\n{}\n", self.question, self.findings.answer), format!("{}.\n", self.scope)];
        parts.extend(self.warnings.iter().map(|warning| format!("Note: {warning}\n")));
        for chapter in &self.findings.chapters {
            let shown: Vec<String> =
                chapter.findings.iter().filter(|it| !it.is_detail).map(render_finding).collect();
            parts.extend((!shown.is_empty()).then(|| format!("== {} ==\n", chapter.heading)));
            parts.extend(shown);
        }
        if !self.sheets.is_empty() {
            parts.push("== Figures ==\n".into());
            parts.extend(self.sheets.iter().map(render_sheet));
            // The answer has scrolled away by now.
            parts.push(format!("{footnote}pp means percentage points. report.html defines every term.\n"));
            parts.push(format!("In short: {}\n", self.findings.answer));
        }
        fitted(&parts.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::wrapped;

    #[test]
    fn lines_break_between_words_whatever_their_colors() {
        assert_eq!(wrapped("  one two three four\n\nfive ", 11), "  one two\n    three\n    four\n\nfive ");
        let colored = "\u{1b}[1m\u{1b}[31mred 5\u{1b}[0m, wild";
        assert_eq!(wrapped(colored, 11), colored);
    }
}
