//! The summary on standard output.

use super::findings::{findings, question};
use super::sheets::{Sheet, scope, sheets};
use super::warnings::warnings;
use crate::store::Run;
use crate::study::Analysis;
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
    format!("{}\n{table}\n", sheet.title)
}

/// The findings come last, where the eye lands.
pub(crate) fn summary(run: &Run, analysis: &Analysis) -> String {
    let mut parts = vec![format!("{}\n{}\n", question(run), scope(analysis, run.manifest.games_done))];
    parts.extend(sheets(analysis).iter().map(render_sheet));
    for finding in findings(analysis).into_iter().filter(|finding| !finding.is_detail) {
        parts.push(finding.lines.iter().fold(finding.heading + "\n", |text, line| text + "  " + line + "\n"));
    }
    parts.extend(warnings(run, analysis).iter().map(|warning| format!("Note: {warning}\n")));
    parts.join("\n")
}
