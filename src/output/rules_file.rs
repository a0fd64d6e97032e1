//! A rule set as a file that `--rules` reads.

use crate::rules::Options;
use serde_json::Value as Json;

pub(crate) fn rules_file(options: &Options) -> String {
    let json = options.to_full_json();
    let toml = |value: &Json| toml::Value::try_from(value).map(|value| value.to_string()).unwrap_or_default();
    let mut text = format!(
        "# Rules for `unolab run --rules FILE`. What you delete is taken from `base`.\nbase = {}\n",
        toml(&json["base"])
    );
    let mut all = Vec::from_iter(Options::look_catalog().chain(Options::catalog()));
    // Every table must come after the plain keys.
    all.sort_by_key(|option| option.name.contains('.'));
    for option in all {
        text += &format!("\n# {}: {}\n", option.meaning, option.values);
        let Some((table, _)) = option.name.split_once('.') else {
            text += &format!("{} = {}\n", option.name, toml(json.get(option.name).unwrap_or(&"".into())));
            continue;
        };
        text += &format!("[{table}]\n");
        for (rank, value) in json[table].as_object().into_iter().flatten() {
            text += &format!("{rank} = {}\n", toml(value));
        }
    }
    text + "# storm = { wild = true, copies = 2, effect = \"all_draw1\", points = 40 }\n"
}
