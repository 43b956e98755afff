//! One run's answer: straight from an engine, or for a program that chooses, by way of its best strategy.

use super::best_play;
use super::run::{Job, explain_refusal};
use super::tracks;
use crate::diagnostic::Result;
use crate::engine::best_play::{BUDGET, Solution};
use crate::engine::exact::{Budget, Refusal};
use crate::engine::{Stop, Tally};
use crate::findings::Run;
use crate::findings::strategy::Strategy;
use crate::program::{Program, Role, has_choices};
use crate::scenario::EngineChoice;

/// How the figures under a strategy are to be had.
enum Figures {
    Solved(std::result::Result<Vec<Tally>, Refusal>),
    Replayed(Program, EngineChoice),
}

impl Job<'_> {
    /// The run, and whether it reached the cap before it was as precise as asked.
    pub fn answer(&self, program: &Program) -> Result<(Run, bool)> {
        self.answer_with(program, |_| ()).map(|(answer, _)| answer)
    }

    /// As `answer`, with the strategy if the program chooses.
    pub fn answer_and_strategy(
        &self,
        program: &Program,
    ) -> Result<((Run, bool), Option<Strategy>)> {
        if !self.study.tells_strategy {
            return Ok((self.answer(program)?, None));
        }
        let (answer, solved) = self.answer_with(program, |it| (it.mean, it.decisions()))?;
        let grid = &self.study.grid;
        let strategy = solved.map(|(mean, all)| best_play::strategy(grid, self.index, mean, &all));
        Ok((answer, strategy.transpose()?))
    }

    fn answer_with<T>(
        &self,
        program: &Program,
        read: impl FnOnce(&Solution) -> T,
    ) -> Result<((Run, bool), Option<T>)> {
        let answered = match has_choices(&program.body) {
            true => (self.under_best_play(program, read)).map(|(answer, it)| (answer, Some(it))),
            false => (self.by_engine(program, self.config.engine)).map(|answer| (answer, None)),
        };
        let answered = answered.map_err(|error| self.study.grid.locate(error, self.index))?;
        self.progress.finish_run(answered.0.0.trials.unwrap_or(0));
        Ok(answered)
    }

    fn under_best_play<T>(
        &self,
        program: &Program,
        read: impl FnOnce(&Solution) -> T,
    ) -> Result<((Run, bool), T)> {
        let (target, cancel) = (&self.study.target, &self.study.cancel);
        let (figures, read) = best_play::solve(program, target, cancel, self.is_needed, |it| {
            (self.figures(program, it), read(it))
        })?;
        let answer = match figures {
            Figures::Replayed(replay, engine) => self.by_engine(&replay.optimised(), engine)?,
            Figures::Solved(tallies) => {
                let tallies = tallies.map_err(|it| explain_refusal(&it, program))?;
                // Only a simulation needs the sum of a ratio's two halves.
                let pairs = program.measures.iter().zip(tallies);
                let tallies = pairs
                    .filter(|(it, _)| it.role != Role::Sum)
                    .map(|(_, it)| it);
                self.exact_run(&tracks::up_to(program, 0, true), tallies.collect())
            }
        };
        Ok((answer, read))
    }

    fn figures(&self, program: &Program, solution: &Solution) -> Figures {
        let (engine, cancel) = (self.config.engine, &self.study.cancel);
        let budget = match engine {
            // A track's steps are first scouted and then cut down, which takes a program.
            _ if tracks::has_any(program) => None,
            EngineChoice::Exact => Some(BUDGET),
            EngineChoice::Auto => Some(Budget::CHEAP),
            EngineChoice::Simulate | EngineChoice::EveryDie => None,
        };
        match budget.map(|budget| solution.tallies(budget, cancel)) {
            None => Figures::Replayed(solution.replay(), engine),
            Some(Err(Refusal {
                stop: Stop::TooLarge | Stop::TooManyValues { .. },
                ..
            })) if engine == EngineChoice::Auto => {
                Figures::Replayed(solution.replay(), EngineChoice::Simulate)
            }
            Some(tallies) => Figures::Solved(tallies),
        }
    }
}
