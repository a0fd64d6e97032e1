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

#[test]
fn the_presets_have_the_decks_of_their_boxes() {
    assert_eq!(PRESETS.map(|name| Rules::new(name, 2).unwrap().deck().len()), [108, 324, 108, 112, 168]);
}

fn from_toml(text: &str) -> crate::error::Result<Options> {
    Options::from_table(&crate::input::parse_toml(text, "file")?)
}

#[test]
fn a_declaration_has_defaults_and_changes_only_what_it_says() {
    let text = "base = no_mercy\ncopies.storm = 1\n[ranks.wild6]\n[ranks.storm]\neffect = skip2\nwild = yes\n[ranks.ace]";
    let options = from_toml(text).unwrap();
    let told = |rank: &RankOptions| {
        format!("{} {} {} {} {}", rank.name, rank.is_wild, rank.copies(), rank.effect, rank.points())
    };
    let last: Vec<String> = options.declared()[5..].iter().map(told).collect();
    assert_eq!(
        last,
        ["wild6 true 4 draw6 50", "wild10 true 4 draw10 50", "storm true 1 skip2 50", "ace false 2 none 20"]
    );

    // A key for one field leaves the others, and may follow a key that needs its rank.
    let changes = [
        ("points.storm", "7"),
        ("ranks.wild6.copies", "1"),
        ("ranks.storm.wild", "true"),
        ("copies.draw4", "1"),
    ];
    let rules = Rules::with_options("no_mercy", 2, &changes).unwrap();
    let keys = [
        "effects.wild6",
        "ranks.wild6.copies",
        "copies.storm",
        "points.storm",
        "copies.draw4",
        "copies.wild4",
    ];
    assert_eq!(keys.map(|key| rules.option(key).unwrap()), ["draw6", "1", "4", "7", "1", "0"]);
}

#[test]
fn one_field_of_a_presets_rank_changes_alone_except_in_a_record() {
    let by_flag = Options::find_and_change("no_mercy", &[("copies.wild10", "2")]).unwrap();
    for text in
        ["[ranks.wild10]\ncopies = 2", "ranks.wild10 = { copies = 2 }", "ranks.wild10 = '{ copies = 2 }'"]
    {
        assert_eq!(from_toml(&format!("base = 'no_mercy'\n{text}")).unwrap(), by_flag, "{text}");
    }
    assert_eq!(Options::find_and_change("no_mercy", &[("ranks.wild10", "{copies=2}")]).unwrap(), by_flag);
    let stored = serde_json::json!({"base": "no_mercy", "ranks": {"wild10": {"copies": 2}, "wild01": {}}});
    let stored = Options::from_stored(&stored).unwrap();
    assert_eq!((stored.get("effects.wild10").unwrap(), stored.deck_size()), ("none".into(), 168 - 4 + 8 + 8));
    assert_eq!(from_toml(&crate::output::rules_file(&stored)).unwrap(), stored);
}

#[test]
fn a_new_rank_with_a_familiar_name_needs_an_effect() {
    for (text, meant) in [
        ("base = no_mercy\n[ranks.wild01]", "write `ranks.wild10`"),
        ("[ranks.skips]\ncopies = 3", "`copies.skip`"),
        ("[ranks.plus2]\ncopies = 3", "`copies.draw2`"),
        ("[ranks.strom]\ncopies = 1\n[ranks.storm]\neffect = swap", "write `ranks.storm`"),
    ] {
        let error = from_toml(text).unwrap_err().to_string();
        assert!(
            error.starts_with("file, line ") && error.contains(meant) && error.contains(".effect=none"),
            "{error}"
        );
    }
    let size = |changes| Rules::with_options("no_mercy", 2, changes).map(|rules| rules.deck().len()).ok();
    assert_eq!(size(&[("ranks.wild01.copies", "1")]), None);
    assert_eq!(size(&[("ranks.wild01.copies", "1"), ("ranks.wild01.effect", "none")]), Some(172));
    assert_eq!(size(&[("effects.wild01", "swap"), ("ranks.wild01.copies", "1")]), Some(172));
    assert_eq!(size(&[("ranks.ace.copies", "1")]), Some(172));
    assert_eq!(size(&[("ranks.n10.copies", "1"), ("ranks.n11.copies", "1")]), Some(176));
}

#[test]
fn the_usual_turn_limit_is_no_change_and_a_chosen_one_is() {
    let with = |changes: &[(&str, &str)]| Options::find_and_change("classic", changes).unwrap();
    let (single, auto) = (with(&[]), with(&[("match_to", "6500")]));
    let fixed = with(&[("match_to", "6500"), ("max_turns", "10000")]);
    let stored = |options: &Options| Options::from_stored(&options.to_json()).unwrap();
    for (own, other) in [(&auto, &single), (&stored(&auto), &stored(&single)), (&fixed, &stored(&single))] {
        assert_eq!(own.changes_from(other), [("match_to".into(), "6500".into())]);
    }
    assert_eq!(fixed.changes_from(&auto), [("max_turns".into(), "10000".into())]);
    assert_eq!([stored(&auto), stored(&fixed)], [auto, fixed]);
}

#[test]
fn faulty_ranks_and_wishes_beyond_the_model_name_their_cause() {
    let seventeen: String = (0..10).map(|rank| format!("[ranks.own{rank}]\n")).collect();
    let faults = [
        ("copies.storm = 2", "must be declared"),
        ("copies.ace = 1\n[ranks.ace]\ncopies = 3", "`copies.ace` is 1, but `ranks.ace.copies` is 3"),
        (
            "effects.ace = skip\n[ranks.ace]\neffect = swap",
            "`effects.ace` is skip, but `ranks.ace.effect` is swap",
        ),
        ("[ranks.skip]", "taken by a built-in rank"),
        ("[ranks.red]", "reads as the color red"),
        ("[ranks.pass]", "reads as the action `pass`"),
        ("ranks.draw4.wild = true", "reads as the card `wild4`"),
        ("ranks.r_5.wild = true", "reads as the card `r-5`"),
        ("ranks.seat2.wild = true", "reads as the action `seat-2`"),
        ("ranks.g.wild = true", "reads as the color green"),
        ("ranks.r_ace.wild = true\n[ranks.ace]", "reads as the card `r-ace`"),
        ("[ranks.7up]", "starting with a letter"),
        ("[ranks.a_name_of_25_letters_long]", "1 to 24"),
        (&format!("base = no_mercy\n{seventeen}"), "17th"),
        ("ranks.ace.efect = skip", "did you mean `effect`"),
        ("effects.draw2 = draw12", "choose from draw1 to draw10"),
        ("effects.5 = skip1", "skip2 to skip9"),
        ("effects.5 = al_draw3", "did you mean `all_draw3`"),
        ("effects.5 = skip_all", "use `again`"),
        ("[[ranks]]\nwild = true", "each rank needs a name"),
        ("[ranks.ace]\nhand_size = 5", "move it above the first [table]"),
        ("base = no_mercy\n[copies]\n\"+4\" = 1", "write `copies.draw4` or `copies.wild4`"),
        ("ranks.ace.colors = purple", "not modelled"),
        ("colors = 5", "fifth color"),
        ("base = flip", "UNO Flip is not modelled"),
        ("effects.5 = flip", "UNO Flip is not modelled"),
    ];
    for (text, cause) in faults {
        let error = from_toml(text).unwrap_err().to_string();
        assert!(error.starts_with("file, line ") && error.contains(cause), "{text}: {error}");
    }
    assert!(from_toml("[ranks.draw4]\neffect = none\n[ranks.seat2]\n[ranks.g]\n[ranks.r_5]").is_ok());
    assert!(from_toml("copies.ace = 3\n[ranks.ace]\ncopies = 3").is_ok());
}

#[test]
fn options_that_cannot_go_together_are_refused() {
    let changes = ("table_changes", "3:1:leave");
    let faults: [(&[(&str, &str)], &str); 8] = [
        (
            &[
                ("decks", "8"),
                ("copies.0", "8"),
                ("copies.1", "8"),
                ("copies.2", "8"),
                ("copies.3", "8"),
                ("copies.4", "8"),
                ("copies.5", "8"),
            ],
            "above the limit of 2000",
        ),
        (&[("hand_limit", "7")], "above `hand_size`"),
        (&[("teams", "1")], "2 to 5"),
        (&[("teams", "3")], "must be 6 or 9"),
        (&[("teams", "4")], "must be 8"),
        (&[changes, ("teams", "2")], "cannot go with `teams`"),
        (&[changes, ("match_to", "5")], "cannot go with `match_to`"),
        (&[changes, ("hand_limit", "9")], "cannot go with `hand_limit`"),
    ];
    for (changes, cause) in faults {
        let error = Rules::with_options("classic", 4, changes).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_record_has_a_further_option_only_where_it_or_the_base_departs_from_the_default() {
    let json = from_toml("base = no_mercy\nhand_limit = 0\nteams = 2").unwrap().to_json();
    let further = Options::names().into_iter().skip(BASIC_OPTIONS).filter(|key| json.get(key).is_some());
    assert_eq!(json["base"], "no_mercy");
    assert_eq!(Vec::from_iter(further), ["hand_limit", "knockout_points", "teams"]);
    assert_eq!(Options::names()[BASIC_OPTIONS - 1], "table_changes");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn options_survive_json_and_set(seed: u64) {
        let options = rules(seed).options;
        prop_assert_eq!(&Options::from_stored(&options.to_json()).unwrap(), &options);
        prop_assert_eq!(&Options::from_table(&Node::from_json(&options.to_full_json()).unwrap()).unwrap(), &options);
        let (mut changed, changes) = (options.base().1.clone(), options.changes_from(options.base().1));
        for (key, value) in changes {
            changed.set(&key, &Node::new(&value, "")).unwrap();
        }
        prop_assert_eq!(&changed, &options);
        let mut rebuilt = Options::default();
        for (key, value) in options.settings() {
            prop_assert_eq!(rebuilt.set(&key, &Node::new(&value, "")).unwrap(), (key, value));
        }
        prop_assert_eq!(rebuilt, options);
    }
}
