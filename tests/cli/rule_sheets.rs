//! `rules --sheet`.

use crate::{Desk, assert_has, assert_lacks, project};

#[test]
fn a_sheet_tells_the_rules_that_it_is_given() {
    let desk = Desk::new();
    let sheet = desk.run("rules --sheet no_mercy");
    assert_has(
        &sheet,
        &[
            "## The deck",
            "## Set-up",
            "## A turn",
            "## Winning",
            "168 cards",
            "| 1 to 6 | 2 of each color |",
            "brings you to 25 cards",
        ],
    );
    assert_has(&sheet, &["| Wild10 | 4 in all | Wild. The next player draws 10 cards. | 50 |"]);
    assert_lacks(&sheet, &["Wild +4", "jump in", "teams"]);
    let house = "--set teams=2 --set match_to=100 --set scoring=lowest --set jump_in=numbers";
    let sheet = desk.run(&format!("rules {} --sheet {house}", project("rules/mau-mau.toml")));
    assert_has(
        &sheet,
        &["with house rules", "32 cards", "2 equal teams", "lowest total", "| Jack | 4 in all |"],
    );
    // A single pack has no card twice.
    assert_lacks(&sheet, &["jump in"]);
}

#[test]
fn a_sheet_goes_to_a_new_file_and_keeps_a_name_as_text() {
    let desk = Desk::new();
    desk.write("<b>*.toml", "hand_size = 5");
    assert_has(&desk.run("rules '<b>*.toml' --sheet"), &[r"# How to play \<b\>\*"]);
    desk.run("rules '<b>*.toml' --sheet --out sheet.html");
    assert_eq!(desk.read("sheet.html"), desk.run("rules '<b>*.toml' --sheet HTML"));
    assert_has(&desk.read("sheet.html"), &["<h1>How to play &lt;b&gt;*</h1>", "deal 5 cards"]);
    desk.refuses("rules --sheet --out sheet.html", &["sheet.html exists"]);
    desk.refuses("play --rules sheet.html", &["sheet.html is a web page"]);
    desk.refuses("rules super --sheet pdf", &["html, markdown"]);
    desk.refuses("rules --sheet --set hand_limit=3", &["must be above `hand_size`"]);
}
