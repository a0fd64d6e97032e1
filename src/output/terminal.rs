//! The summary on standard output: the page's findings, in its order and its words.

use super::findings::Finding;
use super::size::Size;
use super::{Report, Sheet};
use comfy_table::{CellAlignment, ContentArrangement, Table, presets};

/// Where lines wrap when the output is no terminal.
const WIDTH: u16 = 160;

pub(crate) fn render_sheet(sheet: &Sheet) -> String {
    let mut table = Table::new();
    table.load_style(presets::UTF8_FULL_CONDENSED).set_content_arrangement(ContentArrangement::Dynamic);
    if table.width().is_none_or(|width| width == 0) {
        table.set_width(WIDTH);
    }
    table.set_header(&sheet.header).add_rows(&sheet.rows);
    table
        .column_iter_mut()
        .skip(sheet.first_number)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    if sheet.title.is_empty() { format!("{table}\n") } else { format!("{}\n{table}\n", sheet.title) }
}

fn render_finding(finding: &Finding) -> String {
    let indented = |lines: &[String]| lines.iter().map(|line| format!("  {line}\n")).collect::<String>();
    let mut text = format!("{}\n{}", finding.heading, indented(&finding.lines));
    if !finding.changes.is_empty() {
        let rows = finding.changes.iter().map(|row| {
            [&row.name, &row.before, &row.after, &row.change, &row.range, &row.size, row.certainty]
                .map(String::from)
                .into()
        });
        let header = ["Measure", "Baseline", "Variant", "Change", "95% range", "Size", "How sure"];
        text += &render_sheet(&Sheet::new("", &header, 1, rows));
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

impl Report<'_> {
    pub fn summary(&self) -> String {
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
            let sizes = if self.judged.comparisons.is_empty() {
                String::new()
            } else {
                Size::thresholds_in_words() + "\n"
            };
            // The answer has scrolled away by now.
            parts.push(format!("{sizes}pp means percentage points. report.html defines every term.\n"));
            parts.push(format!("In short: {}\n", self.findings.answer));
        }
        parts.join("\n")
    }
}
