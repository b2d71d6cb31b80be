//! `minos map hunt`: a search for the map on which some walkers do worst.
//!
//! It breeds from the maps on which they lose most to par, as ACCEL (Parker-Holder and others, 2022)
//! does with an estimate of that loss. Each generation is drawn from the seed and judged in order,
//! so the number of workers changes nothing.

use crate::api::Plugin;
use crate::error::Error;
use crate::referee::{Pool, TimingGame, Worker};
use crate::seed::Stream;
use crate::timing::{Cell, Maze, Outcome, Record, Size, mutation};
use std::sync::Arc;

const GENERATION: u32 = 16;
/// How many of the best maps are bred from.
const PARENTS: usize = 4;
/// The share of later maps that start afresh, since a fault may lie far from the greatest loss.
const SHARE_OF_FRESH: f64 = 0.25;
/// Not to arrive is a find only if the turn limit is this many times par.
const LEAST_SLACK: u64 = 4;
/// Shrinking ends after this many generations in a row that gave nothing simpler.
const FRUITLESS_GENERATIONS: u32 = 6;

pub struct Hunt<'a> {
    pub walkers: &'a [Plugin],
    /// A map to harden. Otherwise maps are made with this size and L.
    pub from: Option<Maze>,
    pub size: Size,
    pub max_frequency: u32,
    pub radius: u32,
    pub max_turns: u32,
    pub most_games: u32,
    pub seed: &'a str,
    pub is_interrupted: &'a (dyn Fn() -> bool + Sync),
    /// This is told how many games have been played, and the best map so far.
    pub progress: &'a (dyn Fn(u64, &Catch) + Sync),
}

/// A map, and how the walkers did on it.
#[derive(Clone)]
pub struct Catch {
    pub maze: Arc<Maze>,
    pub par: u64,
    /// The walkers' mean turns over par, which counts as at least the map's width.
    pub loss: f64,
    /// The walker that did worst, and its game.
    pub walker: usize,
    pub record: Record,
    /// Whether it faulted, or had ample time and did not arrive.
    pub has_failed: bool,
}

pub struct Bag {
    pub best: Catch,
    pub games: u32,
    /// The size of the map on which a failure was first seen, if it was then shrunk.
    pub first_size: Option<Size>,
}

impl Catch {
    fn merit(&self) -> (bool, bool, f64) {
        (
            self.has_failed && self.record.fault.is_some(),
            self.has_failed,
            self.loss,
        )
    }

    fn fails_like(&self, other: &Self) -> bool {
        let place = |catch: &Self| {
            let fault = catch.record.fault.as_ref();
            fault.map(|fault| (fault.kind, fault.file.clone(), fault.line))
        };
        self.has_failed && place(self) == place(other)
    }

    fn trail(&self) -> Vec<Cell> {
        let mut cells: Vec<_> = self.record.trail(self.maze.start).collect();
        cells.dedup();
        cells
    }
}

impl Hunt<'_> {
    pub fn run(&self, pool: &Pool) -> Result<Bag, Error> {
        let everyone: Vec<_> = (0..self.walkers.len()).collect();
        let mut games = 0;
        let mut parents: Vec<Catch> = Vec::new();
        while !parents.first().is_some_and(|best| best.has_failed) {
            let trails: Vec<_> = parents.iter().map(Catch::trail).collect();
            let breed = |number: u32, stream: &mut Stream| match &self.from {
                Some(given) if number == 0 => given.clone(),
                Some(given) if parents.is_empty() => mutation::mutated(given, &[], stream),
                None if parents.is_empty() || stream.chance(SHARE_OF_FRESH) => {
                    mutation::fresh(self.size, self.max_frequency, stream)
                }
                _ => {
                    // The better a parent is, the more children it has.
                    let [one, other] =
                        [(); 2].map(|()| stream.below(parents.len() as u64) as usize);
                    mutation::mutated(
                        &parents[one.min(other)].maze,
                        &trails[one.min(other)],
                        stream,
                    )
                }
            };
            let Some(mut catches) = self.generation(&mut games, &everyone, &breed, pool)? else {
                break;
            };
            // A child goes before a parent that it only equals, so that the search can cross a plain.
            catches.append(&mut parents);
            catches.sort_by(|one, other| {
                other
                    .merit()
                    .partial_cmp(&one.merit())
                    .unwrap_or(std::cmp::Ordering::Equal)
            });
            catches.dedup_by(|one, other| one.merit() == other.merit());
            catches.truncate(PARENTS);
            parents = catches;
            if let Some(best) = parents.first() {
                (self.progress)(games.into(), best);
            }
        }
        let best = parents.into_iter().next().ok_or_else(|| {
            Error::new("no game was played out on a map whose par is within the turn limit")
        })?;
        let first_size = best.has_failed.then(|| best.maze.sides());
        let best = if best.has_failed {
            self.shrink(best, &mut games, pool)?
        } else {
            best
        };
        Ok(Bag {
            best,
            games,
            first_size,
        })
    }

    fn shrink(&self, mut best: Catch, games: &mut u32, pool: &Pool) -> Result<Catch, Error> {
        let mut fruitless = 0;
        while fruitless < FRUITLESS_GENERATIONS {
            let complexity = || mutation::complexity(&best.maze);
            let breed = |_, stream: &mut Stream| {
                let tries = (0..8).map(|_| mutation::simplified(&best.maze, stream));
                let mut simpler = tries.filter(|maze| mutation::complexity(maze) < complexity());
                simpler.next().unwrap_or_else(|| (*best.maze).clone())
            };
            let Some(mut catches) = self.generation(games, &[best.walker], &breed, pool)? else {
                break;
            };
            catches.retain(|catch| {
                catch.fails_like(&best) && mutation::complexity(&catch.maze) < complexity()
            });
            match catches
                .into_iter()
                .min_by_key(|catch| mutation::complexity(&catch.maze))
            {
                Some(simplest) => (best, fruitless) = (simplest, 0),
                None => fruitless += 1,
            }
            (self.progress)((*games).into(), &best);
        }
        Ok(best)
    }

    /// Breeds and plays some maps. There are none once the games are spent or the hunt is
    /// interrupted, which may also have killed a worker in mid-game.
    fn generation(
        &self,
        games: &mut u32,
        walkers: &[usize],
        breed: &(dyn Fn(u32, &mut Stream) -> Maze + Sync),
        pool: &Pool,
    ) -> Result<Option<Vec<Catch>>, Error> {
        let count = GENERATION.min((self.most_games - *games) / walkers.len() as u32);
        let try_one = |worker: &mut Worker, number: u32| {
            if (self.is_interrupted)() {
                return Ok(None);
            }
            let maze = breed(
                number,
                &mut Stream::new(self.seed, &format!("hunt {number}")),
            );
            self.play(maze.into(), walkers, worker)
        };
        let catches = pool.map_all(*games..*games + count, try_one, &|_| {});
        if count == 0 || (self.is_interrupted)() {
            return Ok(None);
        }
        *games += count * walkers.len() as u32;
        Ok(Some(catches?.into_iter().flatten().collect()))
    }

    /// Gives nothing for a map that nobody could finish, or a game that may not repeat.
    fn play(
        &self,
        maze: Arc<Maze>,
        walkers: &[usize],
        worker: &mut Worker,
    ) -> Result<Option<Catch>, Error> {
        let Some(par) = maze.par().filter(|&par| par <= self.max_turns.into()) else {
            return Ok(None);
        };
        let mut catches = Vec::new();
        for &walker in walkers {
            let mut game = TimingGame::new(maze.clone(), self.walkers[walker].clone());
            (game.rules.radius, game.rules.max_turns) = (self.radius, self.max_turns);
            game.rules.check(&maze)?;
            let (record, _) = worker.run(&game)?;
            if record.fault.as_ref().is_some_and(|fault| !fault.repeatable) {
                return Ok(None);
            }
            catches.push(Catch {
                maze: maze.clone(),
                par,
                loss: f64::from(record.turns()) / par.max(maze.width as u64) as f64,
                walker,
                has_failed: match record.outcome {
                    Outcome::Reached => false,
                    Outcome::TurnLimit => par * LEAST_SLACK <= self.max_turns.into(),
                    Outcome::Fault => true,
                },
                record,
            });
        }
        let loss = catches.iter().map(|catch| catch.loss).sum::<f64>() / walkers.len() as f64;
        let worst = catches.into_iter().reduce(|worst, next| {
            if next.merit() > worst.merit() {
                next
            } else {
                worst
            }
        });
        Ok(worst.map(|worst| Catch { loss, ..worst }))
    }
}
