//! Findings of `cards`.

use super::comparison::each_in_full;
use super::{answer, grid, skill};
use crate::input::{capitalized, listed};
use crate::output::changes::{Comparison, Judged, Places, Size, leaders, ranked};
use crate::output::names::switched_off;
use crate::output::numbers::POINTS;
use crate::output::report::Finding;
use crate::output::rule_sheet::{card_title, effect_in_words};
use crate::rules::{Effect, RankOptions};
use crate::stats::Estimate;
use crate::study::TableResult;

/// A card is too strong or too weak if being dealt it is clearly worth more than this part of a fair share.
const TOO_STRONG: f64 = 1.0 / 3.0;

/// One baseline, and the same without each card's effect.
struct Deck<'c, 'a> {
    judged: &'c Judged<'a>,
    base: &'c TableResult<'a>,
    /// In the order of the deck.
    blanked: Vec<&'c Comparison<'a>>,
}

pub(super) fn findings(judged: &Judged) -> Vec<Finding> {
    let rankings = judged.analysis.baselines().map(|base| Deck::new(judged, base).ranking());
    let details =
        grid::dependence(judged).into_iter().chain(each_in_full(judged, &ranked(&judged.comparisons)));
    rankings.chain(details.map(|finding| finding.folded_if(true))).collect()
}

pub(super) fn answer(judged: &Judged) -> String {
    let deck = Deck::new(judged, &judged.analysis.tables[0]);
    let place = judged
        .analysis
        .baselines()
        .nth(1)
        .map(|_| format!("This is for {}.", judged.analysis.name(deck.base)));
    let all =
        place.into_iter().chain(deck.balance()).chain(deck.dull()).chain(deck.shaping()).chain(deck.twins());
    all.collect::<Vec<_>>().join(" ")
}

/// `the Skip card`, `the 6 and 9 cards`.
fn the_cards(titles: &[String]) -> String {
    format!("the {} card{}", listed(titles, "and"), if titles.len() == 1 { "" } else { "s" })
}

impl<'c, 'a> Deck<'c, 'a> {
    fn new(judged: &'c Judged<'a>, base: &'c TableResult<'a>) -> Self {
        Self {
            judged,
            base,
            blanked: judged.comparisons.iter().filter(|it| std::ptr::eq(it.base, base)).collect(),
        }
    }

    fn ranks(&self) -> impl Iterator<Item = &RankOptions> {
        self.base.spec.variant.rules.ranks().map(|(_, rank)| rank)
    }

    fn rank_of(&self, it: &Comparison) -> Option<&RankOptions> {
        let name = switched_off(self.judged.analysis.settings, it.table.spec.variant);
        self.ranks().find(|rank| Some(rank.name.as_str()) == name)
    }

    fn title(&self, it: &Comparison) -> String {
        self.rank_of(it).map_or(it.name.clone(), |rank| card_title(&rank.name))
    }

    fn titles(&self, test: impl Fn(&Comparison) -> bool) -> Vec<String> {
        self.blanked.iter().filter(|it| test(it)).map(|it| self.title(it)).collect()
    }

    /// Which cards decide too much by being dealt, whoever shows it.
    fn balance(&self) -> Vec<String> {
        let (fair, mut told) = (1.0 / self.base.spec.variant.sides() as f64, Vec::new());
        let (limit, mut is_measured) = (TOO_STRONG * fair, false);
        let mut cards: Vec<_> =
            self.ranks().map(|rank| (rank, self.base.opening_values(&rank.name))).collect();
        let worth = |values: &[Estimate]| values.iter().filter_map(|it| it.value).map(f64::abs).sum::<f64>();
        cards.sort_by(|(_, a), (_, b)| worth(b).total_cmp(&worth(a)));
        for (rank, values) in cards {
            is_measured |= values.iter().any(|it| it.interval.is_some());
            for (fault, sign) in [("strong", 1.0), ("weak", -1.0)] {
                let is_beyond = |it: &&TableResult| {
                    it.opening_value(&rank.name).times(sign).interval.is_some_and(|(low, _)| low > limit)
                };
                let tables = Vec::from_iter(self.base.with_panel().filter(is_beyond));
                let players = Vec::from_iter(tables.iter().map(|it| it.players()));
                let whom = if tables.len() < values.len() {
                    format!(" for {}", listed(&players, "and"))
                } else {
                    String::new()
                };
                let worth =
                    POINTS.span(&Vec::from_iter(tables.iter().map(|it| it.opening_value(&rank.name))));
                told.extend((!tables.is_empty()).then(|| {
                    format!(
                        "The {} card is too {fault}{whom}: being dealt one is worth {worth}.",
                        card_title(&rank.name)
                    )
                }));
            }
        }
        let threshold = format!("{:.1} pp, a third of the fair share of {:.1}%", 100.0 * limit, 100.0 * fair);
        told.extend(is_measured.then(|| match told.is_empty() {
            true => format!(
                "No card is too strong: being dealt one is never clearly worth more than {threshold}."
            ),
            false => format!("The limit is {threshold}."),
        }));
        told
    }

    fn dull(&self) -> Option<String> {
        let is_dull = |it: &Comparison| {
            it.leading().is_empty()
                && it.for_some().is_empty()
                && (it.is_identical() || it.room().is_some_and(|(size, _)| size < Size::Moderate))
        };
        let (dull, open) = (self.titles(is_dull), self.titles(|it| it.leading().is_empty() && !is_dull(it)));
        let open =
            (!open.is_empty()).then(|| format!("These games are too few to judge {}.", the_cards(&open)));
        let dull = match &dull[..] {
            _ if self.blanked.is_empty() => Some("No card has an effect to switch off.".into()),
            [] => open.is_none().then(|| {
                "No card is too dull: each effect changes the game by a small amount or more.".into()
            }),
            dull => Some(format!(
                "{} {} too dull: without the effect, nothing clearly changes by even a small amount.",
                capitalized(&the_cards(dull)),
                if dull.len() == 1 { "is" } else { "are" },
            )),
        };
        dull.into_iter().chain(open).reduce(|dull, open| format!("{dull} {open}"))
    }

    fn shaping(&self) -> Vec<String> {
        let all = ranked(self.blanked.iter().copied());
        let Some(&first) = all.first().filter(|it| it.size().is_some()) else { return Vec::new() };
        let tied: Vec<String> = leaders(&all).iter().map(|it| self.title(it)).collect();
        let lead = match tied.len() {
            1 => format!("{} shapes the game most.", capitalized(&the_cards(&tied))),
            _ => format!("{} are tied for shaping the game most.", capitalized(&the_cards(&tied))),
        };
        let without = format!("Here is what playing without the {} card's effect does.", self.title(first));
        [vec![lead, without], answer::headline(first)].concat()
    }

    /// A sentence for each set of cards with the same effect.
    fn twins(&self) -> Vec<String> {
        let acting = || self.ranks().filter(|rank| rank.copies() > 0 && rank.effect != Effect::None);
        let told = |rank: &RankOptions| {
            let alike =
                Vec::from_iter(acting().filter(|it| (it.effect, it.is_wild) == (rank.effect, rank.is_wild)));
            let titles: Vec<String> = alike.iter().map(|it| card_title(&it.name)).collect();
            (alike.len() > 1 && alike[0].name == rank.name)
                .then(|| format!("{} do the same thing.", capitalized(&the_cards(&titles))))
        };
        acting().filter_map(told).collect()
    }

    fn ranking(&self) -> Finding {
        let all = ranked(self.blanked.iter().copied());
        let row = |(it, places): (&&Comparison, Places)| {
            let effect = self.rank_of(it).map_or(String::new(), |rank| effect_in_words(rank.effect));
            let worth = self.rank_of(it).map_or(Vec::new(), |rank| self.base.opening_values(&rank.name));
            [
                vec![self.title(it), places.in_words(), effect, POINTS.span(&worth)],
                answer::in_brief(it).into(),
            ]
            .concat()
        };
        let header =
            ["Card", "Place", "Its effect", "Opening value", "Size", "What playing without that effect does"];
        let others = |is_in_deck: bool| {
            let ranks = self.ranks().filter(|rank| (rank.copies() > 0) == is_in_deck);
            ranks
                .filter(|rank| !is_in_deck || rank.effect == Effect::None)
                .map(|it| card_title(&it.name))
                .collect()
        };
        let groups: [(&str, Vec<String>); 4] = [
            ("These clearly matter", self.titles(|it| it.size().is_some())),
            ("No change is clear for all players without", self.titles(|it| it.size().is_none())),
            ("These have no effect to switch off", others(true)),
            ("The deck has no copies of", others(false)),
        ];
        let groups = groups.iter().filter(|(_, cards)| !cards.is_empty());
        let lines = groups.map(|(words, cards)| format!("{words}: {}.", cards.join(", ")));
        let is_first = std::ptr::eq(self.base, &self.judged.analysis.tables[0]);
        let lines = self.balance().into_iter().filter(|_| !is_first).chain(lines);
        let heading = format!("Do all the cards matter in {}?", self.judged.analysis.name(self.base));
        let finding = Finding::new(heading, lines)
            .with_table(&header, all.iter().zip(Places::of_comparisons(&all)).map(row));
        Finding { remarks: skill::overview(self.judged, &all), ..finding }
    }
}
