//! Findings of `cards`.

use super::comparison::each_in_full;
use super::{answer, grid, skill};
use crate::input::{capitalized, listed};
use crate::output::changes::{Comparison, Judged, Places, Size, leaders, ranked};
use crate::output::names::{script_name, script_title, switched_off};
use crate::output::numbers::POINTS;
use crate::output::report::Finding;
use crate::output::rule_sheet::rank_in_words;
use crate::rules::script::Source;
use crate::rules::{Options, RankOptions};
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

impl<'c, 'a> Deck<'c, 'a> {
    fn new(judged: &'c Judged<'a>, base: &'c TableResult<'a>) -> Self {
        Self {
            judged,
            base,
            blanked: judged.comparisons.iter().filter(|it| std::ptr::eq(it.base, base)).collect(),
        }
    }

    fn rules(&self) -> &Options {
        &self.base.spec.variant.rules
    }

    fn ranks(&self) -> impl Iterator<Item = &RankOptions> {
        self.rules().ranks().map(|(_, rank)| rank)
    }

    fn source_of(&self, it: &Comparison) -> Option<Source> {
        switched_off(self.judged.analysis.settings, it.table.spec.variant)
    }

    fn sources(&self, test: impl Fn(&Comparison) -> bool) -> Vec<Source> {
        self.blanked.iter().filter(|it| test(it)).filter_map(|it| self.source_of(it)).collect()
    }

    fn titles(&self, sources: impl IntoIterator<Item = Source>) -> Vec<String> {
        sources.into_iter().map(|source| script_title(self.rules(), source)).collect()
    }

    /// `the Skip card`, `the 6 and 9 cards and the script after each turn`.
    fn named(&self, sources: &[Source]) -> String {
        let (cards, scripts): (Vec<Source>, Vec<Source>) = sources.iter().partition(|it| it.rank().is_some());
        let plural = if cards.len() == 1 { "" } else { "s" };
        let cards =
            (!cards.is_empty()).then(|| format!("the {} card{plural}", listed(&self.titles(cards), "and")));
        listed(
            &Vec::from_iter(cards.into_iter().chain(scripts.iter().map(|&it| script_name(self.rules(), it)))),
            "and",
        )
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
                        self.rules().card_title(&rank.name)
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
        let (dull, open) =
            (self.sources(is_dull), self.sources(|it| it.leading().is_empty() && !is_dull(it)));
        let open =
            (!open.is_empty()).then(|| format!("These games are too few to judge {}.", self.named(&open)));
        let dull = match &dull[..] {
            _ if self.blanked.is_empty() => Some("No card has an effect to switch off.".into()),
            [] => open.is_none().then(|| {
                "No card is too dull: each effect changes the game by a small amount or more.".into()
            }),
            dull => Some(format!(
                "{} {} too dull: without the effect, nothing clearly changes by even a small amount.",
                capitalized(&self.named(dull)),
                if dull.len() == 1 { "is" } else { "are" },
            )),
        };
        dull.into_iter().chain(open).reduce(|dull, open| format!("{dull} {open}"))
    }

    fn shaping(&self) -> Vec<String> {
        let all = ranked(self.blanked.iter().copied());
        let Some(&first) = all.first().filter(|it| it.size().is_some()) else { return Vec::new() };
        let tied: Vec<Source> = leaders(&all).iter().filter_map(|it| self.source_of(it)).collect();
        let lead = match tied.len() {
            1 => format!("{} shapes the game most.", capitalized(&self.named(&tied))),
            _ => format!("{} are tied for shaping the game most.", capitalized(&self.named(&tied))),
        };
        let source = self.source_of(first);
        let effect = if source.and_then(Source::rank).is_some() { "'s effect" } else { "" };
        let without = format!("Here is what playing without {}{effect} does.", self.named(source.as_slice()));
        [vec![lead, without], answer::headline(first)].concat()
    }

    /// A sentence for each set of cards with the same effect.
    fn twins(&self) -> Vec<String> {
        let acting = || self.rules().ranks().filter(|(_, rank)| rank.copies() > 0 && rank.acts());
        let does = |rank: &RankOptions| {
            (
                rank.effect_text(),
                rank.is_wild,
                rank.wild_color(),
                rank.answer_when.clone(),
                rank.answer.clone(),
            )
        };
        let told = |(slot, rank): (_, &RankOptions)| {
            let alike = Vec::from_iter(
                acting().filter(|(_, it)| does(it) == does(rank)).map(|(it, _)| Source::Effect(it)),
            );
            (alike.len() > 1 && alike[0] == Source::Effect(slot))
                .then(|| format!("{} do the same thing.", capitalized(&self.named(&alike))))
        };
        acting().filter_map(told).collect()
    }

    fn ranking(&self) -> Finding {
        let all = ranked(self.blanked.iter().copied());
        let row = |(it, places): (&&Comparison, Places)| {
            let (rules, source) = (self.rules(), self.source_of(it));
            let effect = source.map_or(String::new(), |it| {
                it.rank().map_or_else(|| rules.in_words(it), |rank| rank_in_words(rules, rank))
            });
            let worth = source
                .and_then(Source::rank)
                .map_or(Vec::new(), |rank| self.base.opening_values(&rules.rank(rank).name));
            [
                vec![self.titles(source).concat(), places.in_words(), effect, POINTS.span(&worth)],
                answer::in_brief(it).into(),
            ]
            .concat()
        };
        let header =
            ["Card", "Place", "Its effect", "Opening value", "Size", "What playing without that effect does"];
        let others = |is_in_deck: bool| {
            let ranks = self.ranks().filter(|rank| (rank.copies() > 0) == is_in_deck);
            ranks
                .filter(|rank| !is_in_deck || !rank.acts())
                .map(|it| self.rules().card_title(&it.name))
                .collect()
        };
        let groups: [(&str, Vec<String>); 4] = [
            ("These clearly matter", self.titles(self.sources(|it| it.size().is_some()))),
            (
                "No change is clear for all players without",
                self.titles(self.sources(|it| it.size().is_none())),
            ),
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
