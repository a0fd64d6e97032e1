use super::*;
use crate::cards::{Action, Card, Rank};
use crate::rules::Effect;
use crate::rules::arbitrary::seeded;
use proptest::prelude::*;

#[test]
fn counts_take_every_usual_spelling() {
    for text in [
        "1000000",
        "1m",
        "1M",
        "1000k",
        "1e6",
        "1E+6",
        "1_000_000",
        "1,000,000",
        "1 000 000",
        " 1.0m ",
        "1000000.0",
        "+1_000_000",
        "0xF_4240",
        "0o3641100",
        "0b11110100001001000000",
        "1e0_6",
        "10_000_000e-1",
        "0.000_1e10",
    ] {
        assert_eq!(count(text, 0..=u64::MAX), Ok(1_000_000), "{text}");
    }
    for zero in ["-0", "+0.0", "-0e3", "0x0", "0b"] {
        assert_eq!(count(zero, 0..=9), Ok(0), "{zero}");
    }
    assert_eq!((real("0x1e", 0.0..=99.0), boolean("+1")), (Ok(30.0), Ok(true)));
    assert_eq!(count("2.5k", 0..=u64::MAX), Ok(2500));
    assert_eq!(count("18446744073709551615", 0..=u64::MAX), Ok(u64::MAX));
}

#[test]
fn ambiguous_and_broken_counts_are_refused() {
    assert!(count("1.000", 0..=u64::MAX).unwrap_err().to_string().contains("ambiguous"));
    for text in [
        "",
        "k",
        "1,5",
        "1,00",
        "1.5",
        "-1",
        "1e99",
        "1e-3",
        "0x",
        "0b2",
        "-0.5",
        "18446744073709551616",
        "1.000.000",
    ] {
        assert!(count(text, 0..=u64::MAX).is_err(), "{text}");
    }
}

#[test]
fn shares_take_percentages_but_no_decimal_comma() {
    assert_eq!(fraction("25%"), Ok(0.25));
    assert!(fraction("0,25").unwrap_err().to_string().contains("ambiguous"));
    assert!(fraction("NaN").is_err());
}

#[test]
fn a_comma_in_a_list_always_separates() {
    assert_eq!(split_list(" a , b,").unwrap(), ["a", "b"]);
    assert_eq!(split_list("100,200").unwrap(), ["100", "200"]);
    assert!(split_list("100,1,000").unwrap_err().to_string().contains("comma always separates"));
}

#[test]
fn a_wrong_name_gets_the_nearest_one() {
    let error = choose("option", "Skip-Stackng", &["draw_stacking", "skip_stacking"]).unwrap_err();
    assert!(error.to_string().contains("did you mean `skip_stacking`"), "{error}");
}

#[test]
fn cards_take_the_obvious_spellings() {
    for text in ["r-draw2", "R-DRAW2", "red +2", "r_+2", "r+2", "Red Draw Two"] {
        assert_eq!(text.parse::<Card>().unwrap().to_string(), "r-draw2", "{text}");
    }
    assert_eq!("+4".parse::<Card>().map(Card::rank), Ok(Rank::WILD4));
    assert!("r-wild".parse::<Card>().is_err());
}

#[test]
fn bare_words_in_toml_are_taken_as_text() {
    let text = "Sets = Yes # why not\nbots = [greedy, random]\ngames = 1,000\n[effects]\n+2 = +4\n7 = +2\n";
    let table = parse_toml(text, "file").unwrap();
    let entries = table.dotted_entries().unwrap();
    let flat: Vec<_> =
        entries.iter().map(|(key, node)| (key.as_str(), node.text().unwrap_or("list"))).collect();
    assert_eq!(
        flat,
        [("sets", "Yes"), ("bots", "list"), ("games", "1,000"), ("effects.+2", "+4"), ("effects.7", "+2")]
    );
    assert_eq!(entries[4].1.place, "file, line 6");
}

#[test]
fn two_spellings_of_one_key_are_refused() {
    let table = parse_toml("hand_size = 5\nHand-Size = 6", "file").unwrap();
    assert!(table.entries().unwrap_err().to_string().contains("line 2"));
}

#[test]
fn every_encoding_gives_the_same_text() {
    let (text, file) = ("name = \"Süß\"\r\n", tempfile::NamedTempFile::new().unwrap());
    let marked = format!("\u{feff}{text}");
    let wide = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for bytes in [text.into(), marked.clone().into_bytes(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(read_text(file.path()).unwrap(), "name = \"Süß\"\n");
    }
    std::fs::write(&file, b"a\0=\x001\0").unwrap();
    assert!(read_text(file.path()).unwrap_err().to_string().contains("save the file as UTF-8"));
}

#[test]
fn size_and_nesting_have_limits() {
    let deep = format!("a = {}{}", "[".repeat(30), "]".repeat(30));
    assert!(parse_toml(&deep, "file").unwrap_err().to_string().contains("nested deeper"));
    assert!(parse_toml(&format!("a = {}", "[".repeat(100_000)), "file").is_err());
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, vec![b'#'; 2 << 20]).unwrap();
    assert!(read_text(file.path()).unwrap_err().to_string().contains("limit"));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn whatever_parses_prints_and_parses_again(text in "[-+_ ,.%0-9ekmrgybİé]{0,8}(wild|draw|seat|skip)?[-+0-9]{0,2}|\\PC{0,12}") {
        if let Ok(number) = count(&text, 0..=u64::MAX) {
            prop_assert_eq!(count(&number.to_string(), 0..=u64::MAX), Ok(number));
        }
        if let Ok(action) = text.parse::<Action>() {
            prop_assert_eq!(action.to_string().parse(), Ok(action));
        }
        if let Ok(rank) = text.parse::<Rank>() {
            prop_assert_eq!(rank.to_string().parse(), Ok(rank));
        }
        if let Ok(effect) = text.parse::<Effect>() {
            prop_assert_eq!(effect.to_string().parse(), Ok(effect));
        }
        prop_assert!(fraction(&text).iter().all(|share| (0.0..=1.0).contains(share)));
        prop_assert!(split_list(&text).iter().flatten().all(|item| !item.is_empty()));
    }

    #[test]
    fn broken_toml_names_its_line(text in "([a+2.\"' é]{0,4} ?=? ?[\\[\\]{}a1,\"'# é“]{0,8}\n){0,5}") {
        if let Err(error) = parse_toml(&text, "file") {
            prop_assert!(error.to_string().starts_with("file, line "));
        }
    }
}
