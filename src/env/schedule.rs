//! Which rules and which bots each game of a batch gets.

use super::rotation::{Roster, Rotation};
use crate::bots::Arena;
use crate::bots::encoding::Setup;
use crate::error::{Result, refuse};
use crate::notation::Origin;
use crate::random::{Purpose, Seed};
use crate::sim::live::{Lineup, LiveGame};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub(super) struct Schedule {
    /// One for each rule set.
    pub rotations: Vec<Rotation>,
    /// Of every bot that has had a seat, or may get one. The first is empty, and stands for no seat.
    pub names: Vec<String>,
    /// By rule set and agent: the position of its name.
    name_numbers: Vec<Vec<u32>>,
    /// The most that any of its games has.
    pub seats: usize,
    pub bots: usize,
    pub programs: usize,
}

impl Schedule {
    /// Without `opponents`, the caller plays every seat.
    pub fn rotations_for(setups: &[Arc<Setup>], opponents: Option<&Roster>) -> Result<Vec<Rotation>> {
        let Some(first) = setups.first() else {
            refuse!("rules: the list is empty; give at least one rule set")
        };
        if let Some(other) =
            setups.iter().position(|it| it.encoding.fingerprint != first.encoding.fingerprint)
        {
            refuse!(
                "rule sets 0 and {other} have different actions or features in encoding 1; use encoding=2"
            );
        }
        let rotation =
            |setup| opponents.map_or_else(|| Rotation::of_caller(setup), |it| Rotation::against(setup, it));
        setups.iter().map(rotation).collect()
    }

    /// `names` are those of the schedule before it.
    pub fn new(rotations: Vec<Rotation>, names: &[String]) -> Self {
        let most = |count: fn(&Rotation) -> usize| rotations.iter().map(count).max().unwrap_or(0);
        let bots = most(|it| {
            it.places.iter().filter(|place| !it.lineup.agents[usize::from(place[0].0)].is_caller()).count()
        });
        let (seats, programs) = (most(|it| it.places.len()), most(|it| it.lineup.programs()));
        let names = if names.is_empty() { vec![String::new()] } else { names.to_vec() };
        let mut schedule =
            Self { rotations: Vec::new(), names, name_numbers: Vec::new(), seats, bots, programs };
        schedule.name_numbers = rotations.iter().map(|it| schedule.number_names(&it.lineup)).collect();
        Self { rotations, ..schedule }
    }

    fn number_names(&mut self, lineup: &Lineup) -> Vec<u32> {
        let labels = lineup.agents.iter().map(|agent| if agent.is_caller() { "" } else { &agent.label });
        labels.map(|label| position_in(&mut self.names, label) as u32).collect()
    }

    pub fn lineups(&self) -> impl Iterator<Item = &Arc<Lineup>> {
        self.rotations.iter().map(|rotation| &rotation.lineup)
    }

    pub fn position_of(&self, setup: &Arc<Setup>) -> usize {
        self.lineups().position(|lineup| Arc::ptr_eq(&lineup.setup, setup)).unwrap_or(0)
    }

    /// The length of a game's note: the position of its rules, and then its bots as [`Endings::opponents`](super::Endings::opponents) has them.
    pub fn note_width(&self) -> usize {
        1 + self.bots
    }

    /// `note` is that of the table's last game, and becomes that of this one.
    pub fn deal(
        &self,
        table: &mut LiveGame,
        seed: u64,
        game: u64,
        note: &mut [u32],
        cancel: &AtomicBool,
    ) -> Result<()> {
        if !Arc::ptr_eq(&self.rotations[note[0] as usize].lineup, &table.lineup) {
            // This ends the programs of the earlier opponents.
            table.arena = Arena::default();
        }
        let position = match self.rotations.len() {
            1 => 0,
            count => Seed::for_play(seed).deal(game).stream(Purpose::Rules).below(count),
        };
        let rotation = &self.rotations[position];
        table.deal(
            &rotation.lineup,
            Origin { seed, game, ..Origin::default() },
            rotation.seat(seed, game),
            cancel,
        )?;
        write_note(table, position, &self.name_numbers[position], note);
        Ok(())
    }

    /// For a game that has been restored.
    pub fn note(&mut self, table: &LiveGame, note: &mut [u32]) {
        write_note(table, self.position_of(&table.lineup.setup), &self.number_names(&table.lineup), note);
    }
}

fn write_note(table: &LiveGame, rules: usize, name_numbers: &[u32], note: &mut [u32]) {
    let (players, own) =
        (table.lineup.setup.rules.players, table.agents().position(|agent| agent.is_caller()).unwrap_or(0));
    let names = (own..players).chain(0..own).map(|seat| name_numbers[usize::from(table.arena.seating[seat])]);
    let mut numbers = [rules as u32].into_iter().chain(names.filter(|&name| name > 0));
    note.fill_with(|| numbers.next().unwrap_or(0));
}

/// Adds the name if it is new.
pub(super) fn position_in(names: &mut Vec<String>, name: &str) -> usize {
    names.iter().position(|known| known == name).unwrap_or_else(|| {
        names.push(name.to_owned());
        names.len() - 1
    })
}
