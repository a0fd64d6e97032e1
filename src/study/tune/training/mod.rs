//! Trains a network by reinforcement learning.

mod ahead;
mod any_rules;
mod any_scripts;
mod checkpoint;
mod gradient;
mod rollouts;
mod settings;
mod worker;

use super::adam::Adam;
use crate::bots::network::general::Weights;
use crate::bots::network::{Network, Shortcuts};
use crate::bots::{Supplies, has_function};
use crate::error::Result;
use crate::sim::live::Tape;
use crate::study::Controls;
use ahead::Ahead;
pub(crate) use any_rules::any_rules;
use rayon::prelude::*;
pub(super) use settings::{TrainingSettings, network_bot};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use worker::{GAMES_PER_BATCH, GradientStep, Worker};

/// A step's batches are split the same way on any number of threads, so that floats add up alike.
const WORKERS: u64 = 8;
const BATCHES_PER_WORKER: u64 = 2;
const BATCHES_PER_STEP: u64 = WORKERS * BATCHES_PER_WORKER;
const GAMES_PER_STEP: u64 = BATCHES_PER_STEP * GAMES_PER_BATCH;
/// The learning rate from a blank start, and for a trained network. It falls to 0 over the training.
const FIRST_RATES: (f32, f32) = (0.002, 0.0005);
/// A training of more games than this has the time to mend what a higher rate upsets.
const SHORT_TRAINING: f32 = 3e6;
/// The steps over which the rate first rises, while Adam learns the gradient's size.
const WARM_UP: u64 = 100;
const ON_GIVEN_RULES: Method = Method { lambda: 0.75, entropy: (0.016, 0.004), most_haste: 1.0 };
/// Random rules and larger tables give noisier returns, and leave more to learn.
const ON_ANY_RULES: Method = Method { lambda: 0.625, entropy: (0.013, 0.003), most_haste: 2.5 };
/// A league keeps the network as it was after each of this many parts of the training, but only the last few.
const STAGES: u64 = 16;
const EARLIER_SELVES: usize = 3;
const CHECKPOINT_EVERY: Duration = Duration::from_secs(30);

struct Method {
    lambda: f32,
    /// The reward for entropy at the start and at the end.
    entropy: (f32, f32),
    /// A long training begins with up to this many times the usual rate.
    most_haste: f32,
}

#[derive(Default)]
struct Workers {
    learning: [Box<Worker>; WORKERS as usize],
    ahead: [Ahead; WORKERS as usize],
}

impl Workers {
    /// By batch. They do not depend on how the batches are split, so each thread takes as many as it can.
    fn play_ahead(&mut self, step: &GradientStep, first: u64) -> Result<Vec<Vec<Tape>>> {
        if !has_function(step.settings.manifest.settings.bots()) {
            return Ok(Vec::from_iter((0..BATCHES_PER_STEP).map(|_| Vec::new())));
        }
        let parts = rayon::current_num_threads().min(self.ahead.len());
        let start = |part: usize| first + BATCHES_PER_STEP * part as u64 / parts as u64;
        let play = |(part, ahead): (usize, &mut Ahead)| ahead.play(step, start(part)..start(part + 1));
        let tapes: Vec<_> =
            self.ahead[..parts].par_iter_mut().enumerate().map(play).collect::<Result<_>>()?;
        Ok(tapes.into_iter().flatten().collect())
    }
}

pub(super) struct Training {
    pub settings: TrainingSettings,
    steps_done: u64,
    pub weights: Weights,
    adam: Adam,
    earlier_selves: Vec<Network>,
}

impl Training {
    pub fn begin(settings: TrainingSettings) -> Result<Self> {
        let (weights, adam) = (settings.first_weights()?, Adam::new(Weights::COUNT));
        Ok(Self { settings, steps_done: 0, weights, adam, earlier_selves: Vec::new() })
    }

    /// Also the first deal that the network has not seen.
    pub fn games_done(&self) -> u64 {
        self.steps_done * GAMES_PER_STEP
    }

    /// Trains to the end of the training. `save` is called now and then, and whenever the training stops.
    pub fn run(
        &mut self,
        controls: &Controls,
        mut save: impl FnMut(&Self) -> Result<()> + Send,
    ) -> Result<()> {
        let (mut workers, shortcuts) = (Workers::default(), self.settings.shortcuts()?);
        let (supplies, games, mut saved) = (Mutex::default(), self.settings.manifest.games, Instant::now());
        let trained: Result<()> = controls.pool.install(|| {
            while self.games_done() < games {
                (controls.progress)(self.games_done(), games);
                self.step(&mut workers, &shortcuts, &supplies, controls)?;
                if self.steps_done == 1 || saved.elapsed() >= CHECKPOINT_EVERY {
                    save(self)?;
                    saved = Instant::now();
                }
            }
            Ok(())
        });
        let has_nothing_to_keep =
            self.steps_done == 0 && trained.as_ref().is_err_and(|error| !error.is_interruption());
        if !has_nothing_to_keep {
            save(self)?;
        }
        trained
    }

    /// A step that fails changes nothing but the workers.
    fn step(
        &mut self,
        workers: &mut Workers,
        shortcuts: &[Shortcuts],
        supplies: &Mutex<Supplies>,
        controls: &Controls,
    ) -> Result<()> {
        let (done, steps) = (self.steps_done, self.settings.manifest.games.div_ceil(GAMES_PER_STEP));
        let left = 1.0 - done as f32 / steps as f32;
        let Method { lambda, entropy, most_haste } =
            if self.settings.any_rules { ON_ANY_RULES } else { ON_GIVEN_RULES };
        let step = GradientStep {
            settings: &self.settings,
            weights: &self.weights,
            earlier_selves: &self.earlier_selves,
            shortcuts,
            entropy: entropy.1 + (entropy.0 - entropy.1) * left,
            lambda,
            supplies,
            cancel: controls.interrupt,
        };
        let mut tapes = workers.play_ahead(&step, done * BATCHES_PER_STEP)?;
        let (workers, tapes) = (&mut workers.learning, tapes.par_chunks_mut(BATCHES_PER_WORKER as usize));
        workers.par_iter_mut().zip(tapes).enumerate().try_for_each(|(number, (worker, tapes))| {
            let first = (done * WORKERS + number as u64) * BATCHES_PER_WORKER;
            (first..)
                .zip(tapes)
                .try_for_each(|(batch, tapes)| worker.play_batch(&step, batch, std::mem::take(tapes)))
        })?;
        let first_rate = if self.settings.start.is_none() {
            FIRST_RATES.0
        } else {
            FIRST_RATES.1
                * (self.settings.manifest.games as f32 / SHORT_TRAINING).sqrt().clamp(1.0, most_haste)
        };
        let rate = first_rate * left * ((done + 1) as f32 / WARM_UP as f32).min(1.0);
        if self.settings.value_only {
            workers.iter_mut().for_each(|worker| worker.gradient.keep_only_value_heads());
        }
        let gradients = workers.each_mut().map(|worker| worker.gradient.part());
        self.adam.step(self.weights.all_mut(), gradients, rate, 0.02);
        self.steps_done += 1;
        if self.settings.league && self.steps_done.is_multiple_of(steps.div_ceil(STAGES)) {
            self.earlier_selves.insert(0, Network::of(self.weights.all()));
            self.earlier_selves.truncate(EARLIER_SELVES);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::study::{Request, Study};
    use std::sync::atomic::AtomicBool;

    #[test]
    fn a_training_that_is_stored_after_each_step_ends_with_the_same_network() {
        let mut request = Request::new("tune", None).unwrap();
        request.flag("games", Some("1536")).unwrap();
        let manifest = Study::resolve(&request).unwrap().manifest;
        let settings =
            TrainingSettings { manifest, start: None, league: true, any_rules: true, value_only: false };
        let (pool, interrupt) =
            (rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap(), AtomicBool::new(false));
        let controls = Controls { pool: &pool, interrupt: &interrupt, progress: &|_, _| {} };
        let mut whole = Training::begin(settings.clone()).unwrap();
        whole.run(&controls, |_| Ok(())).unwrap();

        let mut broken = Training::begin(settings).unwrap();
        for _ in 0..3 {
            let shortcuts = broken.settings.shortcuts().unwrap();
            broken.step(&mut Workers::default(), &shortcuts, &Mutex::default(), &controls).unwrap();
            broken = Training::from_bytes(&broken.to_bytes().unwrap(), "t".as_ref()).unwrap();
        }
        assert!(broken.to_bytes().unwrap() == whole.to_bytes().unwrap());
        assert_eq!(broken.earlier_selves.len(), 3);
    }
}
