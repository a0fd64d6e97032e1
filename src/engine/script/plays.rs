//! What scripted rules change about a play: which cards may begin it, and what happens in place of a named effect.

use crate::cards::{Face, Faces};
use crate::engine::{Host, Phase, Public, State};
use crate::rules::script::Source;
use crate::rules::{AttackKind, EffectKind, Rules, Wild4BlockedBy};

impl Public {
    /// The faces that have the color or the symbol.
    #[inline(always)]
    pub(super) fn matching(&self, rules: &Rules) -> Faces {
        rules.with_color.get(self.target.index()) | rules.with_symbol.get(self.top.rank().index())
    }

    /// The faces that count against a +4.
    #[inline(always)]
    fn wild4_blockers(&self, rules: &Rules) -> Faces {
        match rules.options.wild4_blocked_by {
            Wild4BlockedBy::Color => self.color_faces(rules),
            Wild4BlockedBy::Match => self.matching(rules) & !Faces::of(Face::WILD4),
        }
    }
}

impl State {
    /// The faces among `held` that the seat to move can play on a free turn.
    #[inline(always)]
    pub(in crate::engine) fn playable_on_terms(&self, rules: &Rules, held: Faces) -> Faces {
        let (table, terms) = (&self.public, &self.scripting.terms);
        if !rules.program.needs.matching {
            return table.playable(rules, held) & terms.only;
        }
        let forbidden =
            rules.restricted.when(held.overlaps(table.wild4_blockers(rules))) | table.barred_as_last(rules);
        held & (table.matching(rules) | terms.also) & terms.only & !forbidden
    }

    /// The faces among `held` that answer the pending attack, by the options or by their tests.
    #[inline(always)]
    pub(in crate::engine) fn answers_on_terms<H: Host>(&self, rules: &Rules, seat: usize) -> Faces {
        let held = self.held::<H>(seat) & self.scripting.terms.only;
        let tested = held & rules.program.answering & !self.public.barred_as_last(rules);
        let by_test = if tested.is_empty() { tested } else { self.passing_their_tests(rules, seat, tested) };
        self.public.answers(rules, held, H::SCOPE) | by_test
    }

    #[inline(never)]
    fn passing_their_tests(&self, rules: &Rules, seat: usize, faces: Faces) -> Faces {
        let cards = rules
            .program
            .answer_tests
            .iter()
            .flat_map(|(rank, test)| faces.of_rank(*rank).iter().map(move |face| (face, test)));
        cards
            .filter(|&(face, test)| self.values_for_answer(rules, seat, face).test(test, seat))
            .map(|(face, _)| face)
            .collect()
    }

    /// A card is about to be laid.
    #[inline(always)]
    pub(in crate::engine) fn note_laying(&mut self, rules: &Rules, seat: usize, face: Face) {
        let (table, play) = (&self.public, &mut self.scripting.play);
        if play.turn == table.turns {
            play.cards = play.cards.saturating_add(1);
            return;
        }
        (play.earlier_seat, play.seat) = (play.seat, Some(seat as u8));
        (play.turn, play.cards, play.on_card, play.on_color) =
            (table.turns, 1, table.top, table.color(rules));
        if rules.challengeable.has(face) {
            play.blockers = table.wild4_blockers(rules);
        }
    }

    /// For a play that is not quiet. Returns the next stage if the card answers by its test.
    #[inline(always)]
    pub(in crate::engine) fn settle_color(&mut self, rules: &Rules, top: Face) -> Option<Phase> {
        if let Some(color) = self.scripting.play.on_color.filter(|_| rules.keeps_color.has(top)) {
            self.public.set_color(color);
        }
        let is_named = (rules.ranks.wilds() & !rules.names_no_color).has(top);
        self.answers_by_test(rules).then_some(if is_named { Phase::Color } else { Phase::Effect })
    }

    #[inline(always)]
    fn answers_by_test(&self, rules: &Rules) -> bool {
        self.public.attack != AttackKind::None && rules.program.answering.has(self.public.top)
    }

    /// Returns the next stage, unless the card has a named effect as under any rules.
    #[inline(always)]
    pub(in crate::engine) fn divert_effect(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        seat: usize,
    ) -> Option<Phase> {
        let (top, is_last) = (self.public.top, self.public.size(seat) == 0);
        let source = if self.answers_by_test(rules) {
            Source::Answer(top.rank())
        } else {
            let is_script = rules.with_effect(EffectKind::Script).has(top);
            let counts_as_none = is_last && (is_script || rules.moves_cards.has(top));
            let is_free = self.public.attack == AttackKind::None || rules.cancels.has(top);
            if rules.program.repeatable.has(top) && is_free && !counts_as_none {
                self.scripting.to_repeat = Some(top.rank());
            }
            if !is_script && !counts_as_none {
                return None;
            }
            self.public.attack = AttackKind::None;
            Source::Effect(top.rank())
        };
        self.close_play();
        if is_last {
            self.public.pass_turn();
            return Some(Phase::Done);
        }
        self.note_single_cards(host, seat);
        self.begin_script(rules, host, source, seat);
        Some(Phase::Script)
    }

    /// Runs a card's script, or goes on with it, and ends the play.
    #[inline(always)]
    pub(in crate::engine) fn finish_scripted_play(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        seat: usize,
    ) -> Option<Phase> {
        self.run_script(rules, host)?;
        self.public.seat = self.scripting.run.next.map_or(self.public.next(seat), usize::from);
        self.check_new_single_cards(rules, host);
        Some(Phase::Done)
    }
}
