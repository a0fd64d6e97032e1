//! A game between people and bots, which goes from one [`Moment`] to the next.

use super::moment::{Moment, Stop};
use super::reading::RulesText;
use crate::bots::encoding::Setup;
use crate::bots::{Agent, BotSpec};
use crate::cards::{Action, MAX_SEATS, Seats};
use crate::engine::{Actions, Ask, Attention, Event, State};
use crate::env::OwnedGame;
use crate::error::{Error, Result, refuse};
use crate::input::quoted;
use crate::notation::{Calls, Caught, ForcedMove, Heading, Origin, PERSON, People};
use crate::rules::{Options, Rules};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::atomic::AtomicBool;

const SAVED_FORMAT: u32 = 1;
const ADVISER: &str = "mcts";
const MOST_ITERATIONS: f64 = 20_000.0;

/// By seat: a bot as `--bots` names it, or `None` for a person.
pub type Seating = Vec<Option<String>>;

/// All that the browser keeps of a game.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedGame {
    format: u32,
    title: String,
    rules: Options,
    seats: Vec<Seat>,
    seed: u64,
    /// As records spell them.
    actions: Vec<String>,
    people: People,
    /// The turns in which a person has laid a card without calling UNO.
    silent: Vec<Caught>,
    /// The last call.
    call: Option<Caught>,
    /// The stops that lie behind the table.
    shown: usize,
}

#[derive(Clone, Serialize, Deserialize)]
struct Seat {
    bot: Option<String>,
    label: String,
    attention: Attention,
}

/// A game that is being played.
pub struct Table {
    saved: SavedGame,
    pub(super) game: OwnedGame,
    /// By seat.
    bots: Vec<Option<Agent>>,
    pub(super) moment: Moment,
}

fn bot(name: &str, rules: &Rules) -> Result<Agent> {
    let spec = BotSpec::parse(name, Path::new(""), &rules.options, rules.players)?;
    if spec.kind.is_users_own() {
        refuse!(
            "{} is a program, which a browser cannot start; play it with `unolab play`",
            quoted(&spec.label)
        );
    }
    if spec.param("iterations").is_some_and(|iterations| iterations > MOST_ITERATIONS) {
        refuse!(
            "{} would freeze the page; give it at most {MOST_ITERATIONS} iterations",
            quoted(&spec.label)
        );
    }
    Agent::of_spec(&spec, rules)
}

fn seat_bots<'a>(
    names: impl Iterator<Item = &'a Option<String>>,
    rules: &Rules,
) -> Result<Vec<Option<Agent>>> {
    let seat = |(seat, name): (usize, &Option<String>)| {
        name.as_deref()
            .map(|name| bot(name, rules).map_err(|error| error.at(format!("seat {seat}"))))
            .transpose()
    };
    names.enumerate().map(seat).collect()
}

fn compile(options: Options, players: usize) -> Result<Rules> {
    if !(2..=MAX_SEATS).contains(&players) {
        refuse!("a table has 2 to {MAX_SEATS} seats, not {players}");
    }
    Rules::compile(options, players)
}

impl SavedGame {
    fn people(&self) -> Seats {
        (0..).zip(&self.seats).filter(|(_, seat)| seat.bot.is_none()).map(|(seat, _)| seat).collect()
    }

    fn game(&self) -> Result<OwnedGame> {
        if self.format != SAVED_FORMAT {
            refuse!("a later version of this page saved the game; open it there");
        }
        self.game_under(Setup::of(compile(self.rules.clone(), self.seats.len())?))
    }

    fn game_under(&self, setup: std::sync::Arc<Setup>) -> Result<OwnedGame> {
        let attention = self.seats.iter().map(|seat| seat.attention).collect();
        let calls = Calls::WithPeople { attention, silent: self.silent.clone() };
        let mut game =
            OwnedGame::replayed(setup, &Origin { seed: self.seed, calls, ..Origin::default() }, &[])?;
        self.actions.iter().try_for_each(|action| game.step(game.read_action(action)?))?;
        Ok(game)
    }

    /// The game so far, as one line of a record file.
    pub fn record(&self) -> Result<String> {
        let (game, bots) = (self.game()?, self.seats.iter().map(|seat| seat.label.as_str()).collect());
        let heading =
            Heading { name: format!("seed {}", self.seed), game: None, bots, people: self.people.clone() };
        Ok(game.play.record(game.setup(), &heading))
    }

    fn take(&mut self, game: &mut OwnedGame, action: Action, seconds: Option<f64>) -> Result<()> {
        game.step(action)?;
        self.actions.push(action.to_string());
        self.people.seconds.push(seconds);
        Ok(())
    }

    /// Lets the bots decide until the game has come to the next stop that is to be shown.
    fn reach(&mut self, game: &mut OwnedGame, bots: &[Option<Agent>]) -> Result<Moment> {
        loop {
            if let Some(moment) = Moment::find(game, self.people(), self.shown)? {
                self.shown = moment.position;
                return Ok(moment);
            }
            let bot = game.to_act().and_then(|seat| bots[seat].as_ref());
            let bot = bot.ok_or_else(|| Error::new("the game waits for nobody"))?;
            let action = game.advice_of(bot, None, &AtomicBool::new(false))?.action;
            self.take(game, action, None)?;
        }
    }
}

impl Table {
    /// Deals a game.
    pub fn new(rules: &RulesText, seating: &Seating, seed: u64) -> Result<Self> {
        let compiled = compile(rules.options()?, seating.len())?;
        let bots = seat_bots(seating.iter(), &compiled)?;
        let seat = |(name, agent): (&Option<String>, &Option<Agent>)| Seat {
            bot: name.clone(),
            label: agent.as_ref().map_or(PERSON, |agent| &agent.label).to_owned(),
            attention: agent.as_ref().map_or(Attention::PERFECT, |agent| agent.attention),
        };
        let mut saved = SavedGame {
            format: SAVED_FORMAT,
            title: rules.title(&compiled.options),
            rules: compiled.options.clone(),
            seats: seating.iter().zip(&bots).map(seat).collect(),
            seed,
            actions: Vec::new(),
            people: People::default(),
            silent: Vec::new(),
            call: None,
            shown: 0,
        };
        saved.people.seats = saved.people().iter().collect();
        let game = saved.game_under(Setup::of(compiled))?;
        Self::going_on(saved, game, bots)
    }

    /// Goes on with a game where it was saved.
    pub fn restore(saved: SavedGame) -> Result<Self> {
        let game = saved.game()?;
        let bots = seat_bots(saved.seats.iter().map(|seat| &seat.bot), game.rules())?;
        Self::going_on(saved, game, bots)
    }

    fn going_on(mut saved: SavedGame, mut game: OwnedGame, bots: Vec<Option<Agent>>) -> Result<Self> {
        if saved.people().is_empty() {
            refuse!("every seat is a bot's; give one to a person");
        }
        let moment = saved.reach(&mut game, &bots)?;
        Ok(Self { saved, game, bots, moment })
    }

    /// What to keep, to go on later.
    pub fn saved(&self) -> &SavedGame {
        &self.saved
    }

    /// The names of the strategy and network files that its bots were read from.
    pub fn files(&self) -> Vec<String> {
        let specs = self.bots.iter().flatten().filter_map(|bot| bot.spec.as_deref());
        let paths = specs.flat_map(|it| {
            it.strategy_files.iter().map(|it| &*it.path).chain(it.files.keys().map(Path::new))
        });
        paths.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect()
    }

    pub(super) fn title(&self) -> &str {
        &self.saved.title
    }

    pub(super) fn people(&self) -> Seats {
        self.saved.people()
    }

    pub(super) fn label(&self, seat: usize) -> &str {
        &self.saved.seats[seat].label
    }

    fn legal(&self) -> Result<Actions> {
        let Stop::Move(legal) = self.moment.stop else { refuse!("it is no person's move") };
        Ok(legal)
    }

    /// Goes on from a stop at which nobody has a move.
    pub fn go_on(&mut self) -> Result<()> {
        if self.legal().is_ok() {
            refuse!("it is a person's move");
        }
        self.next_stop()
    }

    fn next_stop(&mut self) -> Result<()> {
        self.saved.shown += 1;
        self.moment = self.saved.reach(&mut self.game, &self.bots)?;
        Ok(())
    }

    /// The call of UNO that goes with this move, unless there is nothing to gain by one. A jump-in begins a turn.
    pub(super) fn possible_call(&self) -> Option<Caught> {
        let (jumps_in, table) = (self.legal().ok()?.asks() == Some(Ask::JumpIn), &self.moment.state.public);
        let call = Caught { turn: table.turns + u32::from(jumps_in), seat: self.moment.viewer as u32 };
        (self.game.rules().options.uno_penalty.0 > 0).then_some(call)
    }

    pub(super) fn has_called(&self) -> bool {
        self.saved.call.is_some() && self.saved.call == self.possible_call()
    }

    /// The person whose move it is calls UNO for this turn. It does not undo a penalty.
    pub fn call_uno(&mut self) -> Result<()> {
        let Some(call) = self.possible_call() else { refuse!("nobody can call UNO now") };
        let (mut events, mut is_too_late) = (0, false);
        self.game.retell(&mut |state: &State, event: Event| {
            let is_caught =
                event == Event::Caught { seat: call.seat as usize } && state.public.turns == call.turn;
            (is_too_late, events) = (is_too_late || is_caught && events < self.moment.events, events + 1);
        })?;
        self.saved.call = Some(call);
        if !is_too_late && self.saved.silent.pop_if(|silent| *silent == call).is_some() {
            self.game = self.saved.game_under(self.game.setup().clone())?;
        }
        Ok(())
    }

    /// Makes the person's move, which took them so many seconds.
    pub fn play(&mut self, action: &str, seconds: f64) -> Result<()> {
        let (legal, action) = (self.legal()?, self.game.read_action(action)?);
        legal.require(action)?;
        let seconds = (seconds * 10.0).round() / 10.0;
        let is_a_play = matches!(legal.asks(), Some(Ask::Play | Ask::Answer | Ask::PlayDrawn | Ask::JumpIn));
        let lays_card = is_a_play && matches!(action, Action::Card(_));
        if let Some(call) = self.possible_call().filter(|_| lays_card && !self.has_called()) {
            // Only forced moves lie ahead of this stop, so the actions so far stay legal.
            self.saved.silent.push(call);
            self.game = self.saved.game_under(self.game.setup().clone())?;
        }
        if legal.len() > 1 {
            self.saved.take(&mut self.game, action, Some(seconds))?;
        } else {
            self.saved.people.forced.push(ForcedMove(
                self.moment.state.public.turns,
                self.moment.viewer,
                seconds,
            ));
        }
        self.next_stop()
    }

    /// What a strong bot would do with what the person knows.
    pub fn hint(&self) -> Result<String> {
        let action = match Vec::from_iter(self.legal()?.iter())[..] {
            [only] => only,
            _ => self.game.ask(ADVISER)?.action,
        };
        Ok(action.to_string())
    }
}
