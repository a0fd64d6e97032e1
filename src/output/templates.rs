//! The pages' templates.

use crate::error::{Error, Result};
use minijinja::{Environment, Value};

/// A name that ends in `.html` turns on the escaping of every value.
const TEMPLATES: [(&str, &str); 6] = [
    ("report.html", include_str!("templates/report.html")),
    ("rules.html", include_str!("templates/rules.html")),
    ("parts.html", include_str!("templates/parts.html")),
    ("charts.html", include_str!("templates/charts.html")),
    ("page.css", include_str!("templates/page.css")),
    ("report.css", include_str!("templates/report.css")),
];

pub(super) fn render(name: &str, values: Value) -> Result<String> {
    let mut environment = Environment::new();
    let added = TEMPLATES.iter().try_for_each(|&(name, source)| environment.add_template(name, source));
    added
        .and_then(|()| environment.get_template(name)?.render(values))
        .map(|page| super::valid_markup(&page))
        .map_err(|cause| Error::new(format!("cannot make {name}: {cause}")))
}
