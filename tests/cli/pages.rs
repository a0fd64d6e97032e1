//! A report is passed along, and repeats its study by itself.

use crate::{Desk, assert_has, assert_lacks, project};

#[test]
fn each_kind_of_report_repeats_from_the_page_alone() {
    let studies = [
        "run study.toml --per-game",
        "compare study.toml --variant 'ü</template>:effects.7=swap' --pace 6,2 --skill network,lazy.toml,random",
        "compare study.toml --vary jump_in=off,adds --vary teams=0,2 --precision turns_mean=50",
        "cards study.toml --skill off --seating fixed",
        "tournament study.toml --players 3",
        "run study.toml --shard 2/3",
        "run study.toml --only-game 7",
    ];
    for study in studies {
        let (home, elsewhere) = (Desk::new(), Desk::new());
        home.write("mine.toml", "base = 'no_mercy'\n[ranks.storm]\neffect = 'all_draw1'");
        home.write("lazy.toml", "bot = 'greedy'\nforget_uno = 0.3");
        home.write(
            "study.toml",
            "rules = 'mine.toml'\nbots = ['lazy.toml', 'random']\ngames = 12\nseed = '18446744073709551611'",
        );
        home.run(&format!("{study} --out out"));
        let page = home.read("out/report.html");
        assert_lacks(&page, &[&home.path("").display().to_string()]);
        home.write("lazy.toml", "bot = 'random'");
        // As a mail program may leave it.
        elsewhere.write("Sent.HTML", format!("\u{feff}{}", page.replace('\n', "\r\n")));
        elsewhere.run("run Sent.HTML --out out");
        assert!(home.data("out").len() >= 7 && home.data("out") == elsewhere.data("out"), "{study}");
    }
}

#[test]
fn a_partial_report_repeats_the_games_that_it_tells_of() {
    let desk = Desk::new();
    desk.run("run --games 30 --out out");
    let mut manifest = desk.manifest("out");
    (manifest["games"], manifest["complete"]) = (1000.into(), false.into());
    desk.write("out/run.json", manifest.to_string());
    desk.run("report out");
    desk.run("run out/report.html --out again");
    desk.assert_same_data("out", "again");
}

#[test]
#[cfg(unix)]
fn a_page_that_names_a_program_or_a_file_is_refused() {
    let desk = Desk::new();
    desk.write("bot.toml", "command = ['sh', '-c', 'echo >> started']");
    desk.run("run --bots bot.toml,random --games 1 --on-fault forfeit --out program");
    std::fs::remove_file(desk.path("started")).unwrap();
    let network = project("tests/samples/format-1/stored.network");
    desk.run(&format!("run --bots network:network={network},random --games 1 --out file"));
    desk.run("run --bots network,random --games 1 --out shipped");
    let shipped = desk.manifest("shipped")["settings"]["variants"][0]["bots"][0]["network"].to_string();
    desk.write(
        "edited.html",
        desk.read("shipped/report.html").replace(&format!(":{shipped}"), ":\"bot.toml\""),
    );
    for (page, reason) in [
        ("program/report.html", "is a program"),
        ("file/report.html", "needs the file `stored.network`"),
        ("edited.html", "needs the file `bot.toml`"),
    ] {
        for command in ["run", "replay"] {
            desk.refuses(&format!("{command} {page}"), &[reason, "run.json"]);
        }
    }
    assert_has(&desk.read("program/report.html"), &["cannot be played again"]);
}

#[test]
fn a_page_without_whole_settings_is_refused() {
    let desk = Desk::new();
    desk.run("run --games 1 --out out");
    let page = desk.read("out/report.html");
    for (text, reason) in [
        ("<html></html>".to_owned(), "holds no settings"),
        (page[..page.len() - 100].to_owned(), "is damaged"),
        (page.replace("{\"format\":2", "{\"format\":3"), "upgrade unolab"),
        (page.replace("\"play_version\":", "\"play_version\":9"), "other games"),
    ] {
        desk.write("page.html", text);
        desk.refuses("run page.html", &["page.html", reason]);
    }
    desk.refuses("run out/report.html --players 3", &["fixes what is played"]);
}

#[test]
fn a_stored_page_and_its_run_with_a_pace_keep_their_figures() {
    let desk = crate::samples::with_samples("page");
    let stored = desk.data("run");
    desk.run("run run/report.html --out again");
    desk.run("report run");
    desk.assert_keeps(&stored, "run");
    desk.assert_same_data("run", "again");
}
