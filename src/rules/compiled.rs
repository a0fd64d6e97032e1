//! A rule set compiled for one table size into sets of faces and tables.

use super::changes::starting_seats;
use super::reaction::Answers;
use super::script::Program;
use super::trains::TrainWay;
use super::*;
use crate::cards::{
    Card, Color, Colors, DeckRanks, Face, FaceTable, Faces, Hand, MAX_SEATS, Rank, RankSlot, SEAT_SLOTS,
    Scope, Seats, Target,
};
use crate::error::Result;
use serde_json::Value as Json;
use std::any::Any;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, OnceLock};

/// The faces that answer one kind of attack.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Answering {
    pub if_color: Faces,
    pub if_symbol: Faces,
}

/// A checked rule set for a table of a given size.
#[derive(Clone, derive_more::Debug)]
pub struct Rules {
    pub(crate) options: Options,
    /// In a box, so that the compiler still knows that nothing changes behind a `&Rules`.
    json: Box<OnceLock<Json>>,
    /// What the bots have measured of its scripts. It is shared with its clones, since that takes a while.
    #[debug(skip)]
    measured: Arc<OnceLock<Arc<dyn Any + Send + Sync + RefUnwindSafe>>>,
    pub(crate) players: usize,
    /// The teams, or without teams the seats.
    pub(crate) sides: usize,
    pub(crate) scope: Scope,
    pub(crate) ranks: DeckRanks,
    pub(crate) deck: Vec<Face>,
    deck_cards: Vec<Card>,
    /// The same cards, counted.
    pub(crate) whole_deck: Hand,
    /// The seats that are dealt in.
    pub(crate) starting_seats: Seats,
    /// By seat: its team, itself included.
    teams: [Seats; SEAT_SLOTS],
    effects: [Effect; RankSlot::COUNT],
    pub(crate) points: [u32; RankSlot::COUNT],
    by_effect: [Faces; EffectKind::COUNT],
    /// The faces whose effect `Scope::Basic` lacks.
    pub(crate) further_effects: Faces,
    pub(crate) may_open: Faces,
    /// By target: the faces that match it, and the colored faces of its color.
    pub(crate) fitting: FaceTable<{ Target::COUNT }>,
    pub(crate) color_faces: FaceTable<{ Target::COUNT }>,
    /// By target: the current color, which a wild leaves open.
    pub(crate) colors: [Option<Color>; Target::COUNT],
    /// By target: the faces that have its color, wilds included. Every face has an open color.
    pub(crate) with_color: FaceTable<{ Target::COUNT }>,
    /// By rank: the faces that have its symbol.
    pub(crate) with_symbol: FaceTable<{ RankSlot::COUNT }>,
    /// By attack.
    pub(crate) answers: [Answering; AttackKind::ALL.len()],
    /// By rung: the faces that answer without matching.
    pub(crate) rising: FaceTable<{ Rung::COUNT }>,
    /// By attack: whether any face answers it.
    pub(crate) answerable: [bool; AttackKind::ALL.len()],
    pub(crate) never_last: Faces,
    /// The +4, if holding the current color forbids it.
    pub(crate) restricted: Faces,
    /// The `wild`, if it cancels attacks.
    pub(crate) cancels: Faces,
    /// The wilds whose player names a color at once.
    pub(crate) names_color: Faces,
    /// The +4, if it can be challenged.
    pub(crate) challengeable: Faces,
    /// The faces whose effect moves cards at once, and makes no attack.
    pub(crate) moves_cards: Faces,
    /// The faces on which seats may jump in.
    pub(crate) jumpable: Faces,
    /// By whether two seats are present: the colored faces that at most turn the direction.
    pub(crate) quiet: FaceTable<2>,
    /// The quiet faces that do nothing at all, and on which no seat may jump in.
    pub(crate) plain: Faces,
    /// By face: the faces that make a set with it.
    pub(crate) set_faces: FaceTable<{ Face::COUNT }>,
    /// The faces that can begin a set.
    pub(crate) settable: Faces,
    /// The numbers, if a train may leave some out.
    pub(crate) gapped: Faces,
    pub(crate) rising_trains: TrainWay,
    pub(crate) falling_trains: TrainWay,
    /// Whether a play can have more than one card.
    pub(crate) long_plays: bool,
    /// By whether two seats are present, the pending attack and the rank played.
    pub(crate) reactions: [[[Reaction; RankSlot::COUNT]; AttackKind::ALL.len()]; 2],
    /// See [`Options::is_scripted`]. No field below it matters to other rules.
    pub(crate) is_scripted: bool,
    pub(crate) program: Program,
    /// The wilds after which nobody names a color, and those of them that keep it as it was.
    pub(crate) names_no_color: Faces,
    pub(crate) keeps_color: Faces,
}

impl Rules {
    /// A preset, such as `classic` or `no_mercy`, or the path of a rules file, for `players` seats.
    pub fn new(name: &str, players: usize) -> Result<Self> {
        Self::with_options(name, players, &[])
    }

    /// Like [`Rules::new`], with options changed as `--set` does: `[("effects.7", "swap")]`.
    pub fn with_options(name: &str, players: usize, changes: &[(&str, &str)]) -> Result<Self> {
        Self::compile(Options::find_and_change(name, changes)?, players)
    }

    /// The number of seats, present or not.
    pub fn players(&self) -> usize {
        self.players
    }

    /// The number of teams. Without the option `teams`, each seat is a team of its own.
    pub fn teams(&self) -> usize {
        self.sides
    }

    /// The team that a seat plays for, counted from 0.
    #[inline(always)]
    pub fn team_of(&self, seat: usize) -> usize {
        self.team_seats(seat).lowest()
    }

    /// Every card of the deck.
    pub fn deck(&self) -> &[Card] {
        &self.deck_cards
    }

    /// What a card of this rank does; nothing, if these rules have no such rank.
    #[inline(always)]
    pub fn effect(&self, rank: Rank) -> Effect {
        self.ranks.slot_of(rank).map_or(Effect::None, |slot| self.effect_of(slot))
    }

    /// What a card of this rank scores; 0, if these rules have no such rank.
    pub fn points(&self, rank: Rank) -> u32 {
        self.ranks.slot_of(rank).map_or(0, |slot| self.points[slot.index()])
    }

    /// The names of the counters, in the order in which they were declared.
    pub fn counters(&self) -> impl Iterator<Item = &str> {
        self.options.counters.iter().map(|(name, _)| name.as_str())
    }

    /// An option's value as `--set` spells it, if there is such an option.
    pub fn option(&self, key: &str) -> Option<String> {
        self.options.get(key)
    }

    /// What a script or a test means, in plain English. `key` is `effects.RANK`, `answer.RANK`, `answer_when.RANK`,
    /// `before_turn` or `after_turn`.
    pub fn in_words(&self, key: &str) -> Option<String> {
        self.options.option_in_words(key)
    }

    /// The options as every record and every message to a program holds them.
    pub(crate) fn json(&self) -> &Json {
        self.json.get_or_init(|| self.options.to_json())
    }

    /// Measures at the first call. All calls must be for the same type, which this module cannot name.
    pub(crate) fn measured<T: Any + Send + Sync + RefUnwindSafe>(
        &self,
        measure: impl FnOnce(&Self) -> T,
    ) -> Arc<T> {
        let kept: Arc<dyn Any + Send + Sync> = self.measured.get_or_init(|| Arc::new(measure(self))).clone();
        kept.downcast().expect("only one type is measured")
    }

    #[inline(always)]
    pub(crate) fn team_seats(&self, seat: usize) -> Seats {
        self.teams[seat % SEAT_SLOTS]
    }

    #[inline(always)]
    pub(crate) fn has_teams(&self) -> bool {
        self.sides < self.players
    }

    #[inline(always)]
    pub(crate) fn effect_of(&self, slot: RankSlot) -> Effect {
        self.effects[slot.index()]
    }

    #[inline(always)]
    pub(crate) fn with_effect(&self, kind: EffectKind) -> Faces {
        self.by_effect[kind as usize]
    }

    #[inline(always)]
    pub(crate) fn with_effects(&self, kinds: &[EffectKind]) -> Faces {
        kinds.iter().fold(Faces::NONE, |faces, &kind| faces | self.with_effect(kind))
    }

    pub(crate) fn compile(options: Options, players: usize) -> Result<Self> {
        options.check(players)?;
        let ranks = options.deck_ranks()?;
        let faces = FaceFinder { options: &options, ranks };
        let (wild, wild4) = (Faces::of(Face::WILD), Faces::of(Face::WILD4));
        let drawing_wild4 = wild4 & faces.of_kinds(&[EffectKind::Draw]);
        let program = Program::new(&options, ranks)?;
        let cancels = wild.when(options.wild_cancels) & !program.answering;
        let names_no_color = faces.of_ranks(|rank| rank.wild_color() != WildColor::Named);
        // A reverse that can be repeated must be noted.
        let reverses = faces.of_kinds(&[EffectKind::Reverse]) & !program.repeatable;
        let (with_symbol, sides) = (faces.symbols(), options.sides(players));
        // A wild always has the color, so a cancelling one needs no set of its own.
        let answers = AttackKind::ALL.map(|attack| Answering {
            if_color: faces.of_ranks(|rank| Answers::of(&options, attack, rank).with_color) | cancels,
            if_symbol: faces.of_ranks(|rank| Answers::of(&options, attack, rank).with_symbol),
        });
        let is_rising = options.draw_stacking == DrawStacking::Rising;
        let copies = |face: Face| {
            let rank = options.rank(face.rank());
            let is_in_deck = ranks.color(face).is_none_or(|color| rank.colors().any(|own| own == color));
            (options.decks.0 * rank.copies()) as usize * usize::from(is_in_deck)
        };
        let set_with = |face: Face| match options.set_of {
            _ if !options.sets => Faces::NONE,
            SetOf::Any => ranks.colored().of_rank(face.rank()),
            SetOf::Numbers => Faces::NUMBERS.of_rank(face.rank()),
            SetOf::Identical => Faces::of(face),
        };
        let mut set_faces = [Faces::NONE; Face::COUNT];
        ranks.colored().iter().for_each(|face| set_faces[face.index()] = set_with(face));
        let deck: Vec<Face> =
            ranks.faces().iter().flat_map(|face| std::iter::repeat_n(face, copies(face))).collect();
        let mut whole_deck = Hand::empty(ranks);
        deck.iter().for_each(|&face| whole_deck.add(face));
        let (mut fitting, mut colors) = ([Faces::ANY; Target::COUNT], [None; Target::COUNT]);
        let cards = ranks
            .colored()
            .iter()
            .map(|face| (Target::card(face), face.color_unless_wild(), with_symbol[face.rank().index()]));
        for (target, color, symbol) in
            cards.chain(Color::ALL.map(|color| (Target::named(color), color, Faces::NONE)))
        {
            fitting[target.index()] = ranks.of_color(color) | ranks.wilds() | symbol;
            colors[target.index()] = Some(color);
        }
        let jumpable = match options.jump_in {
            JumpIn::Off => Faces::NONE,
            JumpIn::Numbers => Faces::NUMBERS,
            JumpIn::Cancels | JumpIn::Adds => ranks.colored(),
        };
        Ok(Self {
            players,
            sides,
            scope: options.scope(),
            ranks,
            deck_cards: deck.iter().map(|&face| ranks.card(face)).collect(),
            deck,
            whole_deck,
            starting_seats: starting_seats(&options.table_changes, players)?,
            teams: std::array::from_fn(|seat| (seat % sides..players).step_by(sides).collect()),
            effects: faces.by_rank(Effect::None, |_, rank| rank.effect),
            points: faces.by_rank(0, |_, rank| rank.points()),
            by_effect: std::array::from_fn(|kind| faces.of_ranks(|rank| rank.effect.kind() as usize == kind)),
            further_effects: faces.of_ranks(|rank| !rank.effect.is_basic()),
            may_open: match options.opening {
                OpeningCard::Official => !wild4,
                OpeningCard::Number => Faces::NUMBERS,
                OpeningCard::Acts | OpeningCard::Inert => Faces::ANY,
            },
            fitting: fitting.into(),
            color_faces: colors.map(|color| ranks.of_colors(Colors::of(color))).into(),
            colors,
            with_color: colors
                .map(|color| ranks.wilds() | color.map_or(ranks.colored(), |color| ranks.of_color(color)))
                .into(),
            with_symbol: with_symbol.into(),
            answers,
            rising: Rung::all()
                .map(|rung| {
                    faces.of_ranks(|rank| {
                        is_rising && rank.stacks && !rank.has_answer() && rung.is_reached_by(rank.effect)
                    })
                })
                .into(),
            answerable: AttackKind::ALL.map(|attack| {
                let Answering { if_color, if_symbol } = answers[attack as usize];
                !(if_color | if_symbol).is_empty()
                    || is_rising && matches!(attack, AttackKind::Draw | AttackKind::Pickup)
            }),
            never_last: faces.of_ranks(|rank| !options.may_be_last(rank)),
            restricted: wild4.when(options.wild4 == Wild4::Restricted),
            cancels,
            names_color: ranks.wilds()
                & !names_no_color
                & !drawing_wild4.when(options.wild4_color == Wild4Color::OnPickup)
                & !faces.of_kinds(&[EffectKind::Roulette]),
            challengeable: drawing_wild4.when(options.wild4 == Wild4::Challenge),
            moves_cards: faces.of_ranks(|rank| rank.effect.moves_cards()),
            jumpable,
            plain: ranks.colored() & faces.of_kinds(&[EffectKind::None]) & !jumpable,
            quiet: [false, options.two_player_reverse_skips]
                .map(|reverse_skips| {
                    ranks.colored() & (faces.of_kinds(&[EffectKind::None]) | reverses.when(!reverse_skips))
                })
                .into(),
            set_faces: set_faces.into(),
            settable: ranks.colored().when(options.sets),
            gapped: Faces::NUMBERS.when(options.trains == Trains::Gapped),
            rising_trains: TrainWay::new(options.trains, Faces::rank_up),
            falling_trains: TrainWay::new(options.trains, Faces::rank_down),
            long_plays: options.sets || options.trains != Trains::Off,
            reactions: [false, options.two_player_reverse_skips]
                .map(|reverse_skips| AttackKind::ALL.map(|attack| faces.reactions(attack, reverse_skips))),
            is_scripted: options.is_scripted(),
            program,
            names_no_color,
            keeps_color: faces.of_ranks(|rank| rank.wild_color() == WildColor::Keeps),
            options,
            json: Box::default(),
            measured: Arc::default(),
        })
    }
}

impl Options {
    fn deck_ranks(&self) -> Result<DeckRanks> {
        DeckRanks::new(self.declared().iter().map(|rank| (rank.name.as_str(), rank.is_wild)))
    }

    /// Compiled for the smallest table that can play them. If none can, the error is that of a likely table.
    pub fn at_any_table(&self) -> Result<Rules> {
        let named_seats = self.table_changes.iter().map(|change| usize::from(change.seat) + 2).max();
        let likely = (2 * self.teams.0 as usize).max(named_seats.unwrap_or(2)).min(MAX_SEATS);
        let compiled = |players| Rules::compile(self.clone(), players);
        (2..=MAX_SEATS).find_map(|players| compiled(players).ok()).map_or_else(|| compiled(likely), Ok)
    }

    /// Refuses the faults that do not depend on the number of seats.
    pub fn check_scripts(&self) -> Result<()> {
        self.check_for_any_table()?;
        Program::new(self, self.deck_ranks()?).map(drop)
    }
}

/// Turns what the options say of ranks into sets of faces and tables by slot.
struct FaceFinder<'a> {
    options: &'a Options,
    ranks: DeckRanks,
}

impl FaceFinder<'_> {
    fn of_ranks(&self, test: impl Fn(&RankOptions) -> bool) -> Faces {
        let chosen = self.options.ranks().filter(|(_, rank)| test(rank));
        chosen.fold(Faces::NONE, |faces, (slot, _)| faces | self.ranks.faces().of_rank(slot))
    }

    fn of_kinds(&self, kinds: &[EffectKind]) -> Faces {
        self.of_ranks(|rank| kinds.contains(&rank.effect.kind()))
    }

    fn by_rank<T: Copy>(
        &self,
        unused: T,
        value: impl Fn(RankSlot, &RankOptions) -> T,
    ) -> [T; RankSlot::COUNT] {
        let mut table = [unused; RankSlot::COUNT];
        self.options.ranks().for_each(|(slot, rank)| table[slot.index()] = value(slot, rank));
        table
    }

    fn symbols(&self) -> [Faces; RankSlot::COUNT] {
        let of_rank = |slot| self.ranks.faces().of_rank(slot);
        let twos = of_rank(RankSlot::TWO) | of_rank(RankSlot::DRAW2);
        let has =
            |rank: &RankOptions, symbol: &String| rank.name == *symbol || rank.matches_as.contains(symbol);
        self.by_rank(Faces::NONE, |slot, top| {
            self.of_ranks(|rank| top.matches_as.iter().chain([&top.name]).any(|symbol| has(rank, symbol)))
                | twos.when(self.options.two_matches_draw2 && twos.overlaps(of_rank(slot)))
        })
    }

    fn reactions(&self, attack: AttackKind, reverse_skips: bool) -> [Reaction; RankSlot::COUNT] {
        self.by_rank(Reaction::default(), |slot, rank| {
            // An answer by a test has a reaction only as a last card, whose draw adds to another.
            let is_free = match rank.has_answer() {
                true => (attack, rank.effect.kind()) != (AttackKind::Draw, EffectKind::Draw),
                false => attack == AttackKind::None || (slot == RankSlot::WILD && self.options.wild_cancels),
            };
            if is_free {
                Reaction::on_free_turn(rank.effect, reverse_skips)
            } else {
                Reaction::as_answer(self.options, attack, rank.effect, reverse_skips)
            }
        })
    }
}
