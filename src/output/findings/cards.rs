//! Findings of `cards`.

use super::comparison::each_in_full;
use super::{answer, grid, skill};
use crate::output::changes::{Comparison, Judged, Size, ranked};
use crate::output::names::switched_off;
use crate::output::report::Finding;
use crate::output::rule_sheet::{card_title, effect_in_words};
use crate::rules::Effect;
use crate::study::TableResult;

pub(super) fn findings(judged: &Judged) -> Vec<Finding> {
    let rankings = judged.analysis.baselines().map(|base| ranking(judged, base));
    let details =
        grid::dependence(judged).into_iter().chain(each_in_full(judged, &ranked(&judged.comparisons)));
    rankings.chain(details.map(|finding| finding.folded_if(true))).collect()
}

fn ranking(judged: &Judged, base: &TableResult) -> Finding {
    let (settings, rules) = (judged.analysis.settings, &base.spec.variant.rules);
    let all = ranked(judged.comparisons.iter().filter(|it| std::ptr::eq(it.base, base)));
    let rank_of = |it: &Comparison| {
        let name = switched_off(settings, it.table.spec.variant);
        rules.ranks().map(|(_, rank)| rank).find(|rank| Some(rank.name.as_str()) == name)
    };
    let title = |it: &Comparison| rank_of(it).map_or(it.name.clone(), |rank| card_title(&rank.name));
    let row = |it: &&Comparison| {
        let effect = rank_of(it).map_or(String::new(), |rank| effect_in_words(rank.effect));
        [vec![title(it), effect], answer::in_brief(it).into()].concat()
    };
    let header = ["Card", "Its effect", "Size", "What playing without that effect does"];

    let switched =
        |test: &dyn Fn(&Comparison) -> bool| all.iter().filter(|it| test(it)).map(|it| title(it)).collect();
    let is_disputed = |it: &Comparison| it.size() <= Some(Size::Negligible) && it.disputed().next().is_some();
    let others = |is_in_deck: bool| {
        let ranks = rules.ranks().map(|(_, rank)| rank).filter(|rank| (rank.copies() > 0) == is_in_deck);
        let blank = ranks.filter(|rank| !is_in_deck || rank.effect == Effect::None);
        blank.map(|rank| card_title(&rank.name)).collect()
    };
    let groups: [(&str, Vec<String>); 6] = [
        ("These clearly matter, the most first", switched(&|it| it.size() > Some(Size::Negligible))),
        (
            "These clearly change the game, but only negligibly",
            switched(&|it| it.size() == Some(Size::Negligible) && !is_disputed(it)),
        ),
        ("These change only figures that give no verdict", switched(&is_disputed)),
        ("Any change is within noise for", switched(&|it| it.size().is_none() && !is_disputed(it))),
        ("These have no effect to switch off", others(true)),
        ("The deck has no copies of", others(false)),
    ];
    let groups = groups.iter().filter(|(_, cards)| !cards.is_empty());
    let lines = groups.map(|(words, cards)| format!("{words}: {}.", cards.join(", ")));
    let heading = format!("Do all the cards matter in {}?", judged.analysis.name(base));
    let finding = Finding::new(heading, lines).with_table(&header, all.iter().map(row));
    Finding { remarks: skill::overview(judged, &all), ..finding }
}
