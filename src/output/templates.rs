//! The pages' templates.

use crate::error::{Error, Result};
use minijinja::{AutoEscape, Environment, Value};
use std::sync::LazyLock;

const TEMPLATES: [(&str, &str); 9] = [
    ("cards.html", include_str!("templates/cards.html")),
    ("card.css", include_str!("templates/card.css")),
    ("report.html", include_str!("templates/report.html")),
    ("rules.html", include_str!("templates/rules.html")),
    ("parts.html", include_str!("templates/parts.html")),
    ("charts.html", include_str!("templates/charts.html")),
    ("chart.svg", include_str!("templates/chart.svg")),
    ("page.css", include_str!("templates/page.css")),
    ("report.css", include_str!("templates/report.css")),
];

/// Compiling them takes as long as a few thousand games, so each is compiled at its first use, and only once.
static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment.set_loader(|name| Ok(TEMPLATES.iter().find(|it| it.0 == name).map(|it| it.1)));
    environment
});

pub(super) fn render(name: &str, values: Value) -> Result<String> {
    let page = ENVIRONMENT.get_template(name).and_then(|template| template.render(values));
    page.map(|page| valid_markup(&page)).map_err(|cause| Error::new(format!("cannot make {name}: {cause}")))
}

/// Replaces the characters that XML forbids even when escaped.
fn valid_markup(markup: &str) -> String {
    let is_forbidden =
        |c: char| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    markup.replace(is_forbidden, "\u{fffd}")
}
