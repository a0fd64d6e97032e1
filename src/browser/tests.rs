use super::*;
use crate::notation::{RecordFile, replay};
use crate::random::Stream;
use crate::rules::{Options, arbitrary};
use serde_json::{Value as Json, json};

const STARFALL: &str = include_str!("../../rules/starfall.toml");

fn file(text: &str) -> RulesText {
    RulesText { name: "mine.toml".into(), text: text.into() }
}

fn scene(table: &Table, ready: Option<usize>) -> Json {
    serde_json::to_value(table.scene(ready).unwrap()).unwrap()
}

/// Takes the table one stop further. Returns false at the end.
fn play_on(table: &mut Table, stream: &mut Stream, calls: bool) -> bool {
    let seen = scene(table, Some(table.moment.viewer));
    match seen["own"]["question"]["choices"].as_array() {
        Some(choices) => {
            if calls && !seen["own"]["question"]["has_called"].is_null() {
                table.call_uno().unwrap();
            }
            let among = if stream.chance(0.8) { 1 } else { choices.len() };
            table.play(choices[stream.below(among)]["action"].as_str().unwrap(), 1.26).unwrap()
        }
        None => table.go_on().unwrap(),
    }
    seen["stop"] != "end"
}

#[test]
fn any_game_with_people_replays_and_survives_a_reload() {
    let mut caught = 0;
    for seed in 0..60 {
        let (rules, stream) = (arbitrary::rules(seed), &mut Stream::new(seed));
        let text = crate::output::rules_file(&rules.options);
        let seating = Vec::from_iter((0..rules.players).map(|seat| (seat % 3 == 1).then(|| "casual".into())));
        let mut table = Table::new(&file(&text), &seating, seed).unwrap();
        for stop in 0..120 {
            let (before, calls) = (scene(&table, Some(0)), stream.chance(0.3));
            if stop % 20 == 7 {
                table = Table::restore(serde_json::from_value(json!(table.saved())).unwrap()).unwrap();
                assert_eq!(scene(&table, Some(0)), before, "seed {seed}");
            }
            if !play_on(&mut table, stream, calls) {
                break;
            }
        }
        let mut records = RecordFile::new("".as_ref(), std::io::Cursor::new(table.saved().record().unwrap()));
        let (_, record) = records.next_record().unwrap().unwrap();
        assert_eq!(replay(&record, |_, _| {}).err(), None, "seed {seed}");
        assert!(record.people.seats.iter().all(|seat| seat % 3 != 1) && record.people.seats.contains(&0));
        assert!(record.people.seconds.iter().flatten().all(|&seconds| seconds == 1.3));
        caught += record.caught.len();
    }
    assert!(caught > 10, "{caught}");
}

#[test]
fn only_a_person_who_does_not_call_is_caught_even_after_a_forced_play() {
    for (calls, seed) in [true, false].into_iter().zip([3, 3]) {
        let rules = file("must_play = true\nhand_size = 3");
        let mut table = Table::new(&rules, &vec![None, Some("greedy".into())], seed).unwrap();
        (0..300).take_while(|_| play_on(&mut table, &mut Stream::new(0), calls)).for_each(drop);
        let record: Json = serde_json::from_str(&table.saved().record().unwrap()).unwrap();
        assert_eq!(record["caught"] == json!([]), calls, "{record}");
        assert!(record["forced"].as_array().is_some_and(|moves| !moves.is_empty()));
    }
}

#[test]
fn several_people_who_pass_the_device_come_to_the_end() {
    let (mut table, stream) =
        (Table::new(&file("hand_size = 4"), &vec![None; 3], 1).unwrap(), &mut Stream::new(1));
    let mut positions = vec![table.moment.position];
    while positions.len() < 2000 && play_on(&mut table, stream, true) {
        positions.push(table.moment.position);
    }
    assert!(positions.iter().copied().eq(0..positions.len()) && table.game.outcome().is_some());
}

#[test]
fn a_covered_scene_has_no_card_but_the_top_one() {
    let table = Table::new(&file(STARFALL), &vec![None, None, Some("network".into())], 1).unwrap();
    let viewer = table.moment.viewer;
    for ready in [None, Some(1 - viewer)] {
        assert!(scene(&table, ready)["own"].is_null());
    }
    let open = scene(&table, Some(viewer));
    assert_eq!(open["own"]["hand"].as_array().unwrap().len(), 7);
    assert_eq!(
        [open, scene(&table, None)].map(|it| it["log"].to_string().matches("is dealt").count()),
        [1, 0]
    );
}

#[test]
fn every_person_gets_the_device_when_a_rule_asks_for_cards_that_some_lack() {
    for rules in
        ["after_turn = 'everyone discards up to 1 [wilds]'", "after_turn = 'others give 1 [wilds] to you'"]
    {
        let (mut table, mut viewers) = (Table::new(&file(rules), &vec![None; 4], 4).unwrap(), Vec::new());
        while viewers.len() < 200 && play_on(&mut table, &mut Stream::new(0), true) {
            let state = &table.moment.state.public;
            viewers.push((
                state.turns,
                table.moment.viewer,
                matches!(table.moment.stop, moment::Stop::Addressed),
            ));
        }
        let turns =
            Vec::from_iter(viewers.chunk_by(|a, b| a.0 == b.0).filter(|turn| turn.iter().any(|it| it.2)));
        assert!(turns.len() > 1, "{rules}");
        // Seat 0 begins, and so has the device already.
        assert!((1..4).all(|seat| turns[0].iter().any(|it| it.1 == seat)), "{rules}: {:?}", turns[0]);
    }
}

#[test]
fn a_seat_takes_a_users_own_files_but_no_program() {
    hand_over("own.network", include_bytes!("../../strategies/general.network"));
    hand_over("own.toml", b"bot = 'network'\nnetwork = 'own.network'");
    hand_over("program.toml", b"command = ['true']");
    let table = |bot: &str| Table::new(&file("base = 'super'"), &vec![Some(bot.into()), None], 0);
    assert_eq!(scene(&table("own.toml").unwrap(), None)["seats"][0]["player"], "own");
    assert_eq!(table("own.toml").unwrap().files(), ["own.toml", "own.network"]);
    assert!(table("program.toml").err().unwrap().to_string().contains("which a browser cannot start"));
}

#[test]
fn an_edit_changes_one_setting_and_keeps_the_rest_of_the_text() {
    let starfall = file(STARFALL);
    let edited = starfall.with("copies.depot", "3").unwrap().with("names.skip", "007").unwrap();
    let expected = STARFALL.replacen("tanks.\"\ncopies = 1", "tanks.\"\ncopies = 3", 1);
    assert_eq!(edited.text, expected.replace("\"Eclipse\"", "\"007\""));
    assert_eq!(
        file("Hand-Size = 4 # few\nsets = true").with("hand_size", "5").unwrap().text,
        "Hand-Size = 5 # few\nsets = true\n"
    );
    assert!(starfall.with("effects.depot", "you drow 2").err().unwrap().to_string().contains("drow"));
}

#[test]
fn every_field_of_the_form_takes_the_values_of_any_rule_set() {
    let starts = [
        STARFALL,
        "base = 'no_mercy'",
        "effects = { 7 = swap }\nranks = { ace = { wild = true } }\n",
        "sets = yes",
    ];
    for (seed, start) in (0..24).zip(starts.iter().cycle()) {
        let Ok(mut expected) = file(start).options() else { continue };
        let mut edited = file(start);
        for (key, value) in arbitrary::rules(seed).options.changes_from(&Options::default()) {
            let mut changed = expected.clone();
            if changed.set(&key, &crate::input::Node::new(&value, "")).is_ok() && !key.starts_with("ranks.") {
                (expected, edited) = (changed, edited.with(&key, &value).unwrap());
            }
        }
        assert_eq!(edited.options().unwrap().settings(), expected.settings(), "{}", edited.text);
    }
}

#[test]
fn every_recipe_can_be_added_and_its_card_taken_out() {
    let recipes = recipes();
    assert_eq!(recipes.len(), include_str!("../../docs/cookbook.md").matches("```toml").count());
    for Recipe { title, text, .. } in recipes {
        let (classic, alone) = (file("base = 'classic'"), file(text).options().unwrap());
        let edited = classic.with_recipe(text).unwrap();
        assert_eq!(edited.options().unwrap(), alone, "{title}");
        let themed = file(STARFALL).with_recipe(text).unwrap();
        assert!(
            themed.text.contains("fuel >= 3") && themed.read(&classic, 4).error.is_none(),
            "{}",
            themed.text
        );
        assert!(edited.with_recipe(text).is_err(), "{title}");
        for rank in alone.declared().iter().filter(|_| title != "Booby trap") {
            assert!(edited.without_card(&rank.name).unwrap().options().unwrap().declared().is_empty());
        }
    }
}

#[test]
fn a_reading_names_the_line_of_an_error_and_an_idle_option() {
    let read = |text| file(text).read(&file("base = 'classic'"), 4);
    assert!(read("\nhand_size = 99").error.unwrap().starts_with("mine.toml, line 2"));
    assert_eq!(read("max_draw = 3").remarks, ["`max_draw` has no effect without `draw=until_playable`."]);
}
