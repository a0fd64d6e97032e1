//! All the scripts of a rule set, checked and compiled into one list of operations with jumps.

use super::checks::{Checker, Purpose};
use super::fault::Fault;
use super::needs::Needs;
use super::syntax::{At, Block, Deed, Simple, Source, Step, StepKind, Test, Who};
use super::text::{Condition, Parsed, Script};
use super::work::{self, Work};
use crate::cards::{DeckRanks, Faces, RankSlot};
use crate::error::Result;
use crate::input::{limits, thousands};
use crate::rules::look::Look;
use crate::rules::{Effect, EffectKind, Options};

/// A position in the list of operations.
pub(crate) type Label = u16;

/// What a loop runs for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// Each seat of a `for`.
    Them,
    /// Each seat of a `choose`.
    Chooser,
    Times,
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    Do(Simple),
    /// Jumps if the test fails.
    Unless(Test, Label),
    Jump(Label),
    /// Opens a loop over seats.
    Each(Who, Role),
    /// Opens a loop of so many rounds.
    Times(u8),
    /// Begins the next round of the innermost loop, or closes it and jumps.
    Next(Label),
    /// The seat of the innermost loop picks the jump.
    Choose(Vec<Label>),
    Random(Vec<Label>),
    /// Ends the script, or goes back to the `repeat` that ran it.
    End,
}

impl Op {
    fn can_ask(&self) -> bool {
        use EffectKind::{AimDraw, Discard, Shed, Swap};
        match self {
            Self::Do(Simple::Named(effect)) => matches!(effect.kind(), Swap | Discard | Shed | AimDraw),
            Self::Do(Simple::Deed(
                _,
                Deed::Handle(..) | Deed::Swap(_) | Deed::NameColor | Deed::PickColor,
            ))
            | Self::Choose(_) => true,
            Self::Do(Simple::Deed(who, _)) | Self::Each(who, Role::Them) => who.has_choice(),
            _ => false,
        }
    }
}

/// An operation, and the step that it comes from.
#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    pub op: Op,
    pub source: Source,
    pub at: At,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub instructions: Vec<Instruction>,
    /// By rank: where its effect starts, named or not, and its answer.
    effects: [Label; RankSlot::COUNT],
    answers: [Label; RankSlot::COUNT],
    pub before_turn: Option<Label>,
    pub after_turn: Option<Label>,
    /// The ranks that answer by a test.
    pub answer_tests: Vec<(RankSlot, Test)>,
    pub answering: Faces,
    /// The faces whose effect `repeat` can run; none if no script repeats.
    pub repeatable: Faces,
    pub needs: Needs,
    /// The operations at which a seat can be asked.
    pub asking: Vec<Label>,
}

impl Program {
    pub fn new(options: &Options, ranks: DeckRanks) -> Result<Self> {
        let counters: Vec<&str> = options.counters.iter().map(|(name, _)| name.as_str()).collect();
        let mut compiler = Compiler {
            program: Self::default(),
            ranks,
            counters: &counters,
            look: &options.look,
            repeated: 0.0,
        };
        if options.is_scripted() {
            compiler.compile(options)?;
        }
        let mut program = compiler.program;
        let asks = |it: &Instruction| it.op.can_ask() && options.script(it.source).is_some();
        program.asking =
            (0..).zip(&program.instructions).filter(|(_, it)| asks(it)).map(|(label, _)| label).collect();
        Ok(program)
    }

    /// Where the script starts. A turn's must exist.
    #[inline(always)]
    pub fn start_of(&self, source: Source) -> Label {
        match source {
            Source::Effect(rank) => self.effects[rank.index()],
            Source::Answer(rank) => self.answers[rank.index()],
            Source::BeforeTurn => self.before_turn.unwrap_or_default(),
            Source::AfterTurn => self.after_turn.unwrap_or_default(),
        }
    }

    /// The most options that any `choose` has.
    pub fn most_options(&self) -> usize {
        let options = |it: &Instruction| if let Op::Choose(labels) = &it.op { labels.len() } else { 0 };
        self.instructions.iter().map(options).max().unwrap_or(0)
    }
}

struct Compiler<'a> {
    program: Program,
    ranks: DeckRanks,
    counters: &'a [&'a str],
    look: &'a Look,
    /// The work of the largest effect that `repeat` could run.
    repeated: Work,
}

impl Compiler<'_> {
    fn compile(&mut self, options: &Options) -> Result<()> {
        self.program.needs = Needs::of_options(options);
        let repeats = |script: &Script| script.has(|step| *step == Simple::Repeat);
        let is_repeating = options.scripts().any(|(_, script)| repeats(script));
        for (slot, rank) in options.ranks() {
            if is_repeating && rank.effect != Effect::None && !rank.script.as_ref().is_some_and(repeats) {
                self.program.repeatable |= self.ranks.faces().of_rank(slot);
                let work = rank.script.as_ref().map_or(1.0, |script| work::of_block(&script.tree, 0.0));
                self.repeated = self.repeated.max(work);
            }
        }
        for (slot, rank) in options.ranks() {
            self.program.effects[slot.index()] =
                self.script(Source::Effect(slot), rank.script.as_ref(), rank.effect)?;
            if let Some(condition) = &rank.answer_when.0 {
                self.answer_test(slot, condition)?;
                self.program.answers[slot.index()] =
                    self.script(Source::Answer(slot), rank.answer.0.as_ref(), Effect::None)?;
            }
        }
        let mut of_turn = |source, script: Option<&Script>| {
            script.map(|_| self.script(source, script, Effect::None)).transpose()
        };
        (self.program.before_turn, self.program.after_turn) = (
            of_turn(Source::BeforeTurn, options.before_turn.0.as_ref())?,
            of_turn(Source::AfterTurn, options.after_turn.0.as_ref())?,
        );
        Ok(())
    }

    /// A copy of the tree with its names looked up.
    fn checked<T: Clone>(
        &mut self,
        parsed: &Parsed<T>,
        purpose: Purpose,
        check: impl FnOnce(&mut Checker, &mut T) -> std::result::Result<(), Fault>,
    ) -> Result<T> {
        let (mut tree, needs) = (T::clone(&parsed.tree), &mut self.program.needs);
        let mut checker =
            Checker { purpose, ranks: self.ranks, counters: self.counters, look: self.look, needs };
        check(&mut checker, &mut tree).map_err(|fault| parsed.error(fault))?;
        Ok(tree)
    }

    fn answer_test(&mut self, slot: RankSlot, condition: &Condition) -> Result<()> {
        let test = self.checked(condition, Purpose::AnswerWhen, |checker, test| {
            checker.condition(test).and_then(|()| limit_work(0, work::of_test(test)))
        })?;
        self.program.answer_tests.push((slot, test));
        self.program.answering |= self.ranks.faces().of_rank(slot);
        Ok(())
    }

    /// Without a script, the named effect is the one step.
    fn script(&mut self, source: Source, script: Option<&Script>, named: Effect) -> Result<Label> {
        let (start, repeated) = (self.here(), self.repeated);
        let purpose = match source {
            Source::Effect(_) => Purpose::Effect,
            Source::Answer(_) => Purpose::Answer,
            Source::BeforeTurn => Purpose::BeforeTurn,
            Source::AfterTurn => Purpose::AfterTurn,
        };
        let steps = match script {
            None => vec![Step { at: 0, kind: StepKind::Simple(Simple::Named(named)) }],
            Some(script) => self.checked(script, purpose, |checker, steps: &mut Block| {
                checker.script(steps)?;
                let largest = steps
                    .iter()
                    .max_by(|a, b| work::of_step(a, repeated).total_cmp(&work::of_step(b, repeated)));
                limit_work(largest.map_or(0, |step| step.at), work::of_block(steps, repeated))
            })?,
        };
        self.block(source, steps);
        self.emit(source, 0, Op::End);
        Ok(start)
    }

    fn here(&self) -> Label {
        self.program.instructions.len() as Label
    }

    fn emit(&mut self, source: Source, at: At, op: Op) -> Label {
        self.program.instructions.push(Instruction { op, source, at });
        self.here() - 1
    }

    /// Fills in an operation whose jumps were not known when its place was taken.
    fn fill(&mut self, place: Label, op: Op) {
        self.program.instructions[usize::from(place)].op = op;
    }

    fn block(&mut self, source: Source, steps: Block) {
        for Step { at, kind } in steps {
            match kind {
                StepKind::Simple(step) => _ = self.emit(source, at, Op::Do(step)),
                StepKind::If(test, then, otherwise) if otherwise.is_empty() => {
                    let branch = self.emit(source, at, Op::End);
                    self.block(source, then);
                    self.fill(branch, Op::Unless(test, self.here()));
                }
                StepKind::If(test, then, otherwise) => {
                    self.branches(source, at, vec![then, otherwise], |starts| Op::Unless(test, starts[1]))
                }
                StepKind::Random(options) => self.branches(source, at, options, Op::Random),
                StepKind::For(who, body) => {
                    self.looped(source, at, Op::Each(who, Role::Them), |it| it.block(source, body))
                }
                StepKind::Times(times, body) => {
                    self.looped(source, at, Op::Times(times), |it| it.block(source, body))
                }
                StepKind::Choose(who, options) => {
                    self.looped(source, at, Op::Each(who, Role::Chooser), |it| {
                        it.branches(source, at, options, Op::Choose)
                    })
                }
            }
        }
    }

    /// `fork` gets the start of each block. They all go on at the same place.
    fn branches(&mut self, source: Source, at: At, blocks: Vec<Block>, fork: impl FnOnce(Vec<Label>) -> Op) {
        let (place, mut starts, mut exits) = (self.emit(source, at, Op::End), Vec::new(), Vec::new());
        for steps in blocks {
            starts.push(self.here());
            self.block(source, steps);
            exits.push(self.emit(source, at, Op::End));
        }
        exits.into_iter().for_each(|exit| self.fill(exit, Op::Jump(self.here())));
        self.fill(place, fork(starts));
    }

    fn looped(&mut self, source: Source, at: At, opening: Op, body: impl FnOnce(&mut Self)) {
        self.emit(source, at, opening);
        let next = self.emit(source, at, Op::End);
        body(self);
        self.emit(source, at, Op::Jump(next));
        self.fill(next, Op::Next(self.here()));
    }
}

fn limit_work(at: At, work: Work) -> std::result::Result<(), Fault> {
    if work <= limits::SCRIPT_WORK as Work {
        return Ok(());
    }
    let [work, limit] = [work as u64, limits::SCRIPT_WORK].map(thousands);
    let cause = format!("at ten seats this could come to {work} operations, above the limit of {limit}");
    Err(Fault::new(at, cause, "Put fewer loops and lists of seats inside each other."))
}
