use super::arbitrary::{rules, seeded};
use super::*;
use crate::input::Node;
use proptest::prelude::*;

#[test]
fn the_docs_list_every_option_with_its_presets() {
    let docs = include_str!("../../docs/rules.md");
    let presets = PRESETS.map(|name| Rules::new(name, 2).unwrap());
    for option in Options::catalog() {
        let row = docs.lines().find(|line| line.starts_with(&format!("| `{}` |", option.name)));
        let row = row.unwrap_or_else(|| panic!("docs/rules.md lacks {}", option.name)).replace('`', "");
        let values: Option<Vec<String>> = presets.iter().map(|rules| rules.option(option.name)).collect();
        assert!(values.iter().all(|values| row.contains(&format!("| {} |", values.join(" | ")))), "{row}");
    }
}

#[test]
fn a_deck_must_hold_more_than_the_hands() {
    assert!(Rules::with_options("classic", 4, &[("hand_size", "26")]).is_ok());
    let error = Rules::with_options("classic", 4, &[("hand_size", "27")]).unwrap_err();
    assert!(error.to_string().contains("108 cards"), "{error}");
}

#[test]
fn faulty_table_changes_are_refused() {
    let faults = [
        ("5:1:leave+3:1:join", "in order"),
        ("3:1:leave+5:1:leave", "alternate"),
        ("3:1:leave+3:2:leave", "fewer than two"),
        ("3:1:join+3:2:join", "at the deal"),
        ("3:7:leave", "seats are 0 to 2"),
    ];
    for (changes, cause) in faults {
        let error = Rules::with_options("classic", 3, &[("table_changes", changes)]).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn options_take_the_obvious_spellings() {
    let changes = [
        ("Wild4-Colour", "On Pickup"),
        ("effects.+2", "+4"),
        ("sets", "yes"),
        ("max_turns", "1,000"),
        ("trains", "no"),
    ];
    let rules = Rules::with_options("Classic", 2, &changes).unwrap();
    let values =
        ["wild4_color", "effects.draw2", "sets", "max_turns", "trains"].map(|key| rules.option(key).unwrap());
    assert_eq!(values, ["on_pickup", "draw4", "true", "1000", "off"]);
    assert!(
        Rules::with_options("classic", 2, &[("trains", "on")]).unwrap_err().to_string().contains("ambiguous")
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn options_survive_json_and_set(seed: u64) {
        let options = rules(seed).options;
        prop_assert_eq!(&Options::from_table(&Node::from_json(&options.to_json()).unwrap()).unwrap(), &options);
        let mut rebuilt = Options::default();
        for (key, value) in options.settings() {
            prop_assert_eq!(rebuilt.set(&key, &Node::new(&value, "")).unwrap(), (key, value));
        }
        prop_assert_eq!(rebuilt, options);
    }
}
