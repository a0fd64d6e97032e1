//! The loop over a script's operations, and the steps that are no deeds.

use super::values::cut;
use crate::cards::{Choices, Faces, SeatList};
use crate::engine::scripting::{Loop, Stage};
use crate::engine::{Chance, Event, Host, Phase, Pick, ScriptKind, State};
use crate::input::limits;
use crate::rules::script::syntax::{At, HowFar, Simple, Test};
use crate::rules::script::{Instruction, Label, Op, Role, Source};
use crate::rules::{AttackKind, Effect, Hop, Reaction, Rules, Rung};

impl State {
    #[inline(always)]
    pub(super) fn begin_script(&mut self, rules: &Rules, host: &mut impl Host, source: Source, you: usize) {
        let it = if source.rank().is_some() { self.scripting.play.on_card } else { self.public.top };
        let run = &mut self.scripting.run;
        (run.label, run.back, run.depth) = (rules.program.start_of(source), None, 0);
        (run.you, run.it, run.moved, run.next) = (you as u8, it, 0, None);
        self.public.script = Some(source);
        host.event(self, Event::ScriptBegan { seat: you, script: ScriptKind::of(source) });
    }

    /// Runs the script under way to its end. `None` if the game is suspended, or the round is over.
    #[inline(always)]
    pub(super) fn run_script(&mut self, rules: &Rules, host: &mut impl Host) -> Option<()> {
        self.run_operations(rules, &mut *host.lend())
    }

    /// Most scripts of a turn are one `if` that seldom holds, and then they need not enter the loop.
    #[inline(always)]
    pub(super) fn begin_turn_script(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        source: Source,
        you: usize,
    ) {
        self.begin_script(rules, host, source, you);
        let (operations, label) = (&rules.program.instructions, self.scripting.run.label);
        if let Instruction { op: Op::Unless(test, otherwise), at, .. } = &operations[usize::from(label)] {
            self.scripting.run.label = self.branch(rules, host, test, *otherwise, *at).unwrap_or(label + 1);
            if let Op::End = operations[usize::from(self.scripting.run.label)].op {
                self.public.script = None;
            }
        }
    }

    #[inline(always)]
    fn branch(
        &self,
        rules: &Rules,
        host: &mut impl Host,
        test: &Test,
        otherwise: Label,
        at: At,
    ) -> Option<Label> {
        let holds = self.values(rules).test(test, self.scripting.run.you.into());
        host.event(self, Event::Tested { at, holds });
        (!holds).then_some(otherwise)
    }

    #[inline(never)]
    fn run_operations(&mut self, rules: &Rules, host: &mut impl Host) -> Option<()> {
        let (you, mut label) = (usize::from(self.scripting.run.you), self.scripting.run.label);
        loop {
            let &Instruction { ref op, at, .. } = &rules.program.instructions[usize::from(label)];
            self.scripting.run.label = label;
            let jump = match op {
                Op::End if self.scripting.run.back.is_some() => self.scripting.run.back.take(),
                Op::End | Op::Do(Simple::Stop) => break,
                Op::Do(Simple::Repeat) => self.repeat(rules, host),
                Op::Do(step) => self.step_of_script(rules, host, step, at).map(|()| None)?,
                Op::Unless(test, otherwise) => self.branch(rules, host, test, *otherwise, at),
                Op::Jump(label) => Some(*label),
                Op::Each(who, role) => {
                    let left = self.list(rules, host, who, you, at)?;
                    self.open_loop(Loop { role: *role, seat: 0, left })
                }
                Op::Times(times) => {
                    self.open_loop(Loop { role: Role::Times, seat: *times, left: SeatList::EMPTY })
                }
                Op::Next(exit) => (!self.begin_round_of_loop()).then_some(*exit),
                Op::Choose(starts) => {
                    let seat = self.innermost_loop().seat.into();
                    let option =
                        self.ask(host, Phase::Option, seat, Choices::of_options(starts.len()))?.option();
                    host.event(self, Event::Chose { at, seat, option });
                    Some(starts[option - 1])
                }
                Op::Random(starts) => {
                    let option = self.roll(host, (1..=starts.len()).collect());
                    host.event(self, Event::Rolled { at, option });
                    Some(starts[option - 1])
                }
            };
            label = jump.unwrap_or(label + 1);
        }
        self.public.script = None;
        self.let_empty_hands_go_out(rules, host, you)
    }

    #[inline(always)]
    fn let_empty_hands_go_out(&mut self, rules: &Rules, host: &mut impl Host, you: usize) -> Option<()> {
        if (self.public.holding(0) & self.public.ring.present).is_empty() {
            return Some(());
        }
        for seat in self.public.everyone_from(you).iter() {
            if self.public.size(seat) == 0 && self.public.end.is_none() {
                self.go_out(rules, host, seat);
            }
        }
        self.public.end.is_none().then_some(())
    }

    #[inline(always)]
    fn open_loop(&mut self, opened: Loop) -> Option<Label> {
        self.scripting.run.depth += 1;
        *self.innermost_loop() = opened;
        None
    }

    #[inline(always)]
    fn innermost_loop(&mut self) -> &mut Loop {
        let run = &mut self.scripting.run;
        &mut run.loops[usize::from(run.depth) - 1]
    }

    /// Closes the innermost loop if it has no round left.
    #[inline(always)]
    fn begin_round_of_loop(&mut self) -> bool {
        let (present, innermost) = (self.public.ring.present, self.innermost_loop());
        let seat = match innermost.role {
            Role::Times => innermost.seat.checked_sub(1),
            _ => std::iter::from_fn(|| innermost.left.pop())
                .find(|&seat| present.has(seat))
                .map(|seat| seat as u8),
        };
        innermost.seat = seat.unwrap_or(0);
        self.scripting.run.depth -= u8::from(seat.is_none());
        seat.is_some()
    }

    fn repeat(&mut self, rules: &Rules, host: &mut impl Host) -> Option<Label> {
        let rank = self.scripting.to_repeat?;
        self.scripting.run.back = Some(self.scripting.run.label + 1);
        host.event(self, Event::Repeated { rank: rules.ranks.rank(rank) });
        Some(rules.program.start_of(Source::Effect(rank)))
    }

    /// `None` if the game is suspended, or the round is over.
    #[inline(always)]
    fn step_of_script(&mut self, rules: &Rules, host: &mut impl Host, step: &Simple, at: At) -> Option<()> {
        match step {
            Simple::Deed(who, deed) => self.do_deed(rules, host, who, deed, at)?,
            Simple::Named(Effect::None) => {}
            Simple::Named(effect) => self.named_step(rules, host, *effect)?,
            Simple::Reveal(how_far) => self.reveal(rules, host, how_far, at),
            _ => self.step_on_attack(rules, host, step, at),
        }
        self.scripting.run.step.stage = Stage::Start;
        self.public.end.is_none().then_some(())
    }

    /// The effect as a card has it, but with the turn left where it is.
    #[inline(never)]
    fn named_step(&mut self, rules: &Rules, host: &mut impl Host, effect: Effect) -> Option<()> {
        let you = usize::from(self.scripting.run.you);
        let phase = match self.scripting.run.step.stage {
            Stage::Named(phase) => phase,
            _ if !self.public.ring.has(you) => Phase::Done,
            _ if effect.moves_cards() => self.begin_moving_cards(rules, host, effect),
            _ => {
                let Reaction { flips, attack, growth, rung, hop, .. } = Reaction::on_free_turn(effect, false);
                self.public.direction.flip(flips.into());
                if attack != AttackKind::None {
                    self.add_attack(host, attack, growth, rung);
                }
                if hop != Hop::Next {
                    self.name_next_seat(host, self.public.hop(you, hop));
                }
                Phase::Done
            }
        };
        self.scripting.run.step.stage = Stage::Named(phase);
        if phase == Phase::Done { Some(()) } else { self.move_cards(rules, host, phase, effect) }
    }

    pub(super) fn name_next_seat(&mut self, host: &mut impl Host, seat: usize) {
        self.scripting.run.next = Some(seat as u8);
        host.event(self, Event::PlaysNext { seat });
    }

    #[inline(never)]
    fn step_on_attack(&mut self, rules: &Rules, host: &mut impl Host, step: &Simple, at: At) {
        let you = usize::from(self.scripting.run.you);
        match step {
            Simple::Attack(amount) => {
                let cards = self.measure(rules, host, amount, you, at);
                if cards > 0 && self.public.ring.has(you) {
                    self.add_attack(host, AttackKind::Draw, cards, Rung::of_draw(cards));
                }
            }
            Simple::StackBecomes(amount) => {
                let cards = u32::from(self.measure(rules, host, amount, you, at));
                if self.public.attack == AttackKind::Draw {
                    self.public.attack_size = cards;
                    host.event(self, Event::AttackChanged { attack: self.public.attack() });
                }
            }
            _ if self.public.attack == AttackKind::None => {}
            _ => {
                self.public.attack = AttackKind::None;
                host.event(self, Event::AttackChanged { attack: None });
            }
        }
    }

    fn add_attack(&mut self, host: &mut impl Host, kind: AttackKind, growth: u8, rung: Rung) {
        let (table, growth) = (&mut self.public, u32::from(growth));
        let adds = table.attack == kind && matches!(kind, AttackKind::Draw | AttackKind::Skip);
        let grown = |size: u32| (size * u32::from(adds) + growth).min(limits::SCRIPTED_ATTACK);
        (table.attack, table.rung) = (kind, rung);
        (table.attack_size, table.skips_left) = (grown(table.attack_size), grown(table.skips_left));
        if adds {
            host.attack_answered(self, growth)
        } else {
            host.attack_began(self)
        }
        host.event(self, Event::AttackChanged { attack: self.public.attack() });
    }

    #[inline(never)]
    fn reveal(&mut self, rules: &Rules, host: &mut impl Host, HowFar { amount, until }: &HowFar, at: At) {
        let due = self.limit(rules, host, amount, self.scripting.run.you.into(), at);
        let wanted = until.as_ref().map_or(Faces::NONE, |cards| self.values(rules).cards(cards));
        while self.public.revealed < due && self.stock_pile(host) {
            let face = self.pile.take(host.chance().pick(Pick::Revealed, self.pile.as_slice()));
            let card = rules.ranks.card(face);
            self.played.push_under_top(card);
            (self.public.revealed, self.scripting.run.it) = (self.public.revealed + 1, face);
            host.event(self, Event::Revealed { card });
            if wanted.has(face) {
                break;
            }
        }
        self.scripting.run.moved = cut(std::mem::take(&mut self.public.revealed).into());
    }
}
