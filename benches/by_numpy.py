"""The programs of tests/answers/workloads.toml in NumPy, a batch of trials at a time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

BATCH = 100_000  # Small enough to stay in the cache.
LEVELS = np.array([0] * 9 + [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 5, 5, 6], dtype=np.int8)
RNG = np.random.default_rng(1)
Column = NDArray[np.int8]


def d10(shape: int | tuple[int, int]) -> Column:
    return RNG.integers(1, 11, shape, dtype=np.int8)


def cast(trials: int) -> Column:
    return LEVELS[d10(trials) + 7]


def pool(trials: int) -> Column:
    dice = d10((10, trials))
    return (dice >= 7).sum(0, dtype=np.int8) - (dice == 1).sum(0, dtype=np.int8)


def frenzy(trials: int) -> Column:
    hours = np.ones(trials, np.int8)
    holding, hour = np.arange(trials), 1
    while holding.size:
        holding = holding[d10(holding.size) > hour]
        hour += 1
        hours[holding] = hour
    return hours


def strike(trials: int, attack: int, defence: int, damage: int) -> Column:
    total = d10(trials) + attack
    return (total > d10(trials) + defence) * (damage + LEVELS[total])


def successes(dice: int, health: Column) -> Column:
    count = dice - np.maximum(4 - health, 0)
    faces = d10((dice, health.size)) * (np.arange(dice, dtype=np.int8)[:, None] < count)
    hits, tens = (faces >= 8).sum(0, dtype=np.int8), (faces == 10).sum(0, dtype=np.int8)
    again = np.flatnonzero(tens)
    while again.size:
        face = d10(again.size)
        hits[again] += face >= 8
        tens[again] -= face != 10
        again = again[tens[again] > 0]
    return hits


def fight(trials: int, lives: tuple[int, int], blow: Callable[[int, Column], Column]) -> Column:
    """Whether the first won. Finished fights are dropped after each blow."""
    life = [np.full(trials, start, np.int8) for start in lives]
    wins, turn = 0, 0
    while life[0].size:
        life[1 - turn] -= blow(turn, life[turn])
        stands = life[1 - turn] > 0
        wins += (turn == 0) * int((~stands).sum())
        life, turn = [own[stands] for own in life], 1 - turn
    return (np.arange(trials) < wins).astype(np.int8)


def brawl(trials: int) -> Column:
    heroes, foes = np.full((trials, 4), 40, np.int8), np.full((trials, 3), 58, np.int8)
    wins = 0
    while len(heroes):
        for hero in range(4):
            rows = np.flatnonzero((heroes[:, hero] > 0) & (foes[:, 2] > 0))
            foes[rows, (foes[rows] > 0).argmax(1)] -= strike(rows.size, 8, 6, 6)
        for foe in range(3):
            rows = np.flatnonzero((foes[:, foe] > 0) & (heroes.max(1) > 0))
            target = (RNG.random((rows.size, 4), np.float32) + (heroes[rows] > 0)).argmax(1)
            heroes[rows, target] -= strike(rows.size, 9, 7, 12)
        wins += int((foes[:, 2] <= 0).sum())
        goes_on = (foes[:, 2] > 0) & (heroes.max(1) > 0)
        heroes, foes = heroes[goes_on], foes[goes_on]
    return (np.arange(trials) < wins).astype(np.int8)


SIMULATIONS: dict[str, tuple[int, Callable[[int], Column]]] = {
    "cast": (50_000_000, cast),
    "pool": (10_000_000, pool),
    "frenzy": (10_000_000, frenzy),
    "duel": (3_000_000, lambda n: fight(n, (40, 58), lambda _, own: strike(own.size, 8, 7, 6))),
    "pool-duel": (2_000_000, lambda n: fight(n, (8, 8), lambda turn, own: successes(6 + turn, own))),
    "brawl": (500_000, brawl),
}


def simulate(trials: int, batch: Callable[[int], Column]) -> float:
    counts = sum(np.bincount(batch(BATCH) + 16, minlength=64) for _ in range(trials // BATCH))
    return float(counts @ np.arange(-16, 48)) / trials
