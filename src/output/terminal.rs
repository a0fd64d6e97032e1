//! The summary on standard output: the page's findings, in its order and its words.

use super::report::{ChangeRow, Finding, Report, Sheet};
use comfy_table::{CellAlignment, ContentArrangement, Table, presets};
use textwrap::{Options, WordSplitter};

/// Where lines wrap when the output is no terminal.
const WIDTH: u16 = 160;
/// The columns that a table of changes needs for its ranges too.
const FULL_TABLE: usize = 150;

fn terminal_width() -> Option<usize> {
    Table::new().width().filter(|&width| width > 0).map(usize::from)
}

/// On a terminal, breaks long lines between words.
pub(crate) fn fitted(text: &str) -> String {
    terminal_width().map_or(text.to_owned(), |width| wrapped(text, width))
}

fn wrapped(text: &str, width: usize) -> String {
    let wrap = |line: &str| {
        let indent = " ".repeat(line.len() - line.trim_start().len() + 2);
        let options = Options::new(width).subsequent_indent(&indent).break_words(false);
        textwrap::fill(line, options.word_splitter(WordSplitter::NoHyphenation))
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

fn changes_sheet(changes: &[ChangeRow]) -> Sheet {
    if terminal_width().is_some_and(|width| width < FULL_TABLE) {
        let rows = changes.iter().map(|row| {
            let span = format!("{} → {}", row.before, row.after);
            vec![row.name.clone(), span, row.change.clone(), format!("{}; {}", row.size, row.verdict)]
        });
        return Sheet::new("", &["Measure", "Baseline → variant", "Change", "Size; verdict"], 1, rows);
    }
    let rows = changes.iter().map(|it| {
        [&it.name, &it.before, &it.after, &it.change, &it.size, it.verdict, &it.details]
            .map(String::from)
            .into()
    });
    Sheet::new("", &["Measure", "Baseline", "Variant", "Change", "Size", "Verdict", "Details"], 1, rows)
}

fn render_finding(finding: &Finding) -> String {
    let indented = |lines: &[String]| lines.iter().map(|line| format!("  {line}\n")).collect::<String>();
    let mut text = format!("{}\n{}", finding.heading, indented(&finding.lines));
    if !finding.changes.is_empty() {
        text += &render_sheet(&changes_sheet(&finding.changes));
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

impl Report {
    pub fn summary(&self) -> String {
        let mut parts = vec![format!("{}\n{}\n", self.question, self.answer), format!("{}.\n", self.scope)];
        parts.extend(self.warnings.iter().map(|warning| format!("Note: {warning}\n")));
        for chapter in &self.chapters {
            let shown: Vec<String> =
                chapter.findings.iter().filter(|it| !it.is_detail).map(render_finding).collect();
            parts.extend((!shown.is_empty()).then(|| format!("== {} ==\n", chapter.heading)));
            parts.extend(shown);
        }
        if !self.sheets.is_empty() {
            parts.push("== Figures ==\n".into());
            parts.extend(self.sheets.iter().map(render_sheet));
            let sizes = self.terms.iter().find(|term| term.name == "Size");
            let sizes = sizes.map_or(String::new(), |term| format!("{}\n", term.definition));
            parts.push(format!("{sizes}pp means percentage points. report.html defines every term.\n"));
            // The answer has scrolled away by now.
            parts.push(format!("In short: {}\n", self.answer));
        }
        fitted(&parts.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::wrapped;

    #[test]
    fn lines_break_between_words_whatever_their_colors() {
        assert_eq!(wrapped("  one two three four\n\nfive ", 11), "  one two\n    three\n    four\n\nfive");
        let colored = "\u{1b}[1m\u{1b}[31mred 5\u{1b}[0m, wild";
        assert_eq!(wrapped(colored, 11), colored);
    }
}
