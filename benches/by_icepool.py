"""The questions of tests/answers/pools.toml, and three of workloads.toml, as an Icepool user would put them.

Each gives its measures in the script's order. Icepool remembers what it has solved, so one process answers one:
`python3 benches/by_icepool.py NAME` prints the CPU seconds taken after the imports, and then the answers.
"""

import sys
import time
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import icepool
from icepool import Deck, Die, Order, Pool, Reroll, d, d4, d6, d8, d10, d12, d20

Answers = list[Fraction]
State = tuple[int, ...]
QUESTIONS: dict[str, Callable[[], Answers]] = {}


def question(solve: Callable[[], Answers]) -> Callable[[], Answers]:
    QUESTIONS[solve.__name__.replace("_", "-")] = solve
    return solve


def means(*dice: Die) -> Answers:
    """The mean of a truth is its chance."""
    return [die.mean() for die in dice]


class FaceByFace(icepool.MultisetEvaluator):
    """Calls `step(state, face, *counts)` for each face, in the given order or in whichever Icepool likes."""

    def __init__(self, start: Any, step: Callable[..., Any], order: Order | None = None) -> None:
        self.start, self.step, self.order = start, step, order

    def initial_state(self, order: Order, *_: Any, **__: Any) -> Any:
        if self.order not in (None, order):
            raise icepool.UnsupportedOrder()
        return self.start

    def next_state(self, state: Any, order: Order, face: int, /, *counts: int) -> Any:
        return self.step(state, face, *counts)


def ability() -> Die:
    return d6.highest(4, 3)


@question
def best_six_of_twelve() -> Answers:
    total = (3 @ d6).pool(12).highest(6).sum()
    return means(total, total >= 80)


@question
def best_of_twelve_characters() -> Answers:
    return means((18 @ d6).highest(12))


@question
def outclassed_player() -> Answers:
    """While nobody is outclassed, all the players' spans overlap, and only that overlap need be kept."""

    def widen(span: State, score: int) -> State:
        return min(span[0], score), max(span[1], score)

    def overlap(shared: State, own: State) -> State:
        if not shared or own[0] >= shared[1] or own[1] <= shared[0]:
            return ()
        return max(shared[0], own[0]), min(shared[1], own[1])

    score = ability()
    player = score.map(lambda first: (first, first)).map(widen, score, star=False, repeat=5)
    return means(player.map(overlap, player, star=False, repeat=4).map(lambda shared: not shared, star=False))


@question
def snake_draft() -> Answers:
    scores = ability().pool(24)
    seats = [[int(pick % 8 in turns) for pick in range(24, 0, -1)] for turns in ((0, 1), (4, 5))]
    return means(*(scores[picks].sum() for picks in seats))


@question
def pairs_in_ten() -> Answers:
    roll = d10.pool(10)
    return means(roll.divide_counts(2).size(), roll.largest_count())


def best_two(*sizes: int) -> Die:
    return Pool([Die([0, *range(2, sides + 1)]) for sides in sizes]).highest(2).sum()


@question
def cortex_total() -> Answers:
    total = best_two(12, 10, 8, 8, 6)
    return means(total, total > 11)


@question
def cortex_big_contest() -> Answers:
    return means(best_two(12, 12, 10, 10, 8, 8, 6, 6) > best_two(12, 10, 10, 8, 8, 8, 6, 4))


@question
def keep_three_of_mixed() -> Answers:
    return means(Pool([d12, d10, d8, d6] * 4).highest(3).sum())


@question
def wulin_lake() -> Answers:
    best = FaceByFace(0, lambda best, face, count: max(best, count and 10 * count + face))
    lake = [icepool.z(10)] * 10
    result = best.evaluate(Pool([*lake, 7, 7]))
    return means(result, result > best.evaluate(Pool(lake)))


@question
def longest_run() -> Answers:
    return means(d20.pool(8).largest_straight())


@question
def jokers_wild_dice() -> Answers:
    """The blank is 1 and the joker 6, so going upwards meets the joker last."""

    def match(most: int, face: int, count: int) -> int:
        return most + count if face == 6 else max(most, count) if face > 1 else most

    return means(FaceByFace(0, match, Order.Ascending).evaluate(d6.pool(9)))


def pair_off(lead: int, mine: int, theirs: int) -> tuple[int, int]:
    """Going down, `lead` of my dice (or of theirs, if negative) wait for a lower partner. Gives wins and losses."""
    return min(max(lead, 0), theirs), min(max(-lead, 0), mine)


@question
def sorted_pairs_d10() -> Answers:
    def step(state: State, _: int, mine: int, theirs: int) -> State:
        wins, losses = pair_off(state[1], mine, theirs)
        return state[0] + wins - losses, state[1] + mine - theirs

    return means(FaceByFace((0, 0), step, Order.Descending).evaluate(d10.pool(5), d10.pool(5)).marginals[0] == 0)


@question
def risk_campaign() -> Answers:
    @cache
    def kills(attacking: int, defending: int) -> Die:
        pairs = min(attacking, defending)
        tops = [d6.pool(dice).highest(pairs).expand() for dice in (attacking, defending)]
        return icepool.map(lambda high, low: sum(map(int.__gt__, high, low)), *tops, star=False)

    def battle(attackers: int, defenders: int) -> Die | State:
        pairs = min(attackers, defenders, 2)
        if pairs == 0:
            return attackers, defenders
        return kills(min(attackers, 3), min(defenders, 2)).map(lambda won: (attackers + won - pairs, defenders - won))

    end = Die([(30, 25)]).map(battle, star=True, repeat=54)
    return means(end.marginals[1] == 0, end.marginals[0])


@question
def danger_dice_eleven() -> Answers:
    def step(result: int, face: int, left: int) -> int:
        return result if left <= 0 else max(result, 5 + left if face == 6 else face)

    return means(FaceByFace(0, step).evaluate(d6.pool(11) - d6.pool(11)))


@question
def focus_points() -> Answers:
    def spend(state: State, short: int, count: int) -> State:
        hits, focus = state
        raised = min(count, focus // short) if short else count
        return hits + raised, focus - raised * short

    shortfalls = (5 - d6).clip(0).pool(12)
    return means(FaceByFace((0, 3), spend, Order.Ascending).evaluate(shortfalls).marginals[0])


@question
def wanted_numbers() -> Answers:
    return means(Pool([d(sides) for sides in (4, 6, 8, 8, 10, 12, 12, 20)]).issuperset([2, 4, 4, 7]))


@question
def threes_game() -> Answers:
    def keep(roll: State) -> State:
        kept = [face for face in roll if face <= 1] or roll[:1]
        return sum(kept), len(roll) - len(kept)

    scores = [Die([0])]
    for dice in range(1, 6):
        turns = Die([0, 1, 2, 4, 5, 6]).pool(dice).expand().map(keep, star=False)
        scores.append(turns.map(lambda points, left: scores[left] + points, star=True))
    return means(scores[5])


@question
def poker_straight_of_seven() -> Answers:
    return means(Deck(range(13), times=4).deal(7).largest_straight() >= 5)


def flush(cards: int) -> Die:
    return Deck(range(4), times=13).deal(cards).largest_count() >= 5


@question
def poker_flush_records() -> Answers:
    return means(flush(5))


@question
def flush_of_seven_records() -> Answers:
    return means(flush(7))


@question
def bridge_points() -> Answers:
    points = Deck([0] * 9 + [1, 2, 3, 4], times=4).deal(13).sum()
    return means(points, points >= 13)


@question
def year_zero_push() -> Answers:
    def pushed(sides: int) -> Die:
        return d(sides).reroll([2, 3, 4, 5], depth=1).map(lambda face: (face > 5) + (face > 9))

    hits = 4 @ pushed(6) + pushed(10) + pushed(12)
    return means(hits, hits > d6.count(5, [6]))


@question
def race_to_the_last_square() -> Answers:
    jumps = {3: 16, 11: 22, 19: 7, 27: 1}

    def move(square: int, face: int) -> int:
        return square if square + face > 30 else jumps.get(square + face, square + face)

    return [icepool.mean_time_to_absorb(move, 0, d6)]


@question
def two_hands_one_deck() -> Answers:
    lead = FaceByFace(0, lambda lead, rank, counts: lead + rank * (counts[0] - counts[1]))
    return means(lead.evaluate(Deck(range(1, 14), times=4).deal((5, 4))) > 0)


@question
def cortex_effect_die() -> Answers:
    """Of equal faces the smaller dice go to the total, as in the script."""
    sizes = {6: 2, 8: 2, 10: 1, 12: 1}

    def step(state: State, face: int, *counts: int) -> State:
        total, effect, taken = state
        for sides, count in zip(sizes, counts if face > 1 else (), strict=False):
            spare = max(taken + count - 2, 0)
            total, taken = total + face * (count - spare), taken + count - spare
            if spare:
                effect = max(effect, sides)
        return total, effect, taken

    pools = [d(sides).pool(dice) for sides, dice in sizes.items()]
    end = FaceByFace((0, 4, 0), step, Order.Descending).evaluate(*pools)
    return means(end.marginals[0], end.marginals[1])


@question
def sorted_pairs_reroll_ties() -> Answers:
    def step(state: State, _: int, mine: int, theirs: int) -> State:
        """The pairs won, or -1 once any is lost."""
        wins, losses = pair_off(state[1], mine, theirs)
        return (-1, 0) if losses or state[0] < 0 else (state[0] + wins, state[1] + mine - theirs)

    rounds, sweeps = FaceByFace((0, 0), step, Order.Descending), [Die([True])]
    for dice in range(1, 6):
        won = rounds.evaluate(d6.pool(dice), d6.pool(dice)).marginals[0]
        sweeps.append(won.map({-1: False, 0: Reroll} | {count: sweeps[-count] for count in range(1, dice + 1)}))
    return means(sweeps[5])


@question
def middle_of_three_sizes() -> Answers:
    return means(Pool([d4, d6, d8])[1], d6.middle(3))


@question
def best_of_two_sizes() -> Answers:
    return means(icepool.highest(d6, d8))


@question
def floor_after_reroll() -> Answers:
    return means(d20.reroll([1], depth=1).clip(10) + 15, 8 @ d6.reroll([1], depth=1).clip(2))


@question
def bonus_on_each_die() -> Answers:
    return means(3 @ d20.map(lambda face: (face > 15) - (face < 6)))


@question
def tens_count_double() -> Answers:
    hits = 25 @ Die({0: 6, 1: 3, 2: 1})
    return means(hits, hits >= 15)


@question
def limited_rerolls() -> Answers:
    hit = d10 > 6
    hits = (5 @ hit).map(lambda first: min(5 - first, 2) @ hit + first)
    return means(hits, hits >= 4)


@question
def reroll_keep_better() -> Answers:
    return means(2 @ d6.map({2: d6.clip(2), 1: d6}))


@question
def two_exploding_plus_two() -> Answers:
    """Deep enough for the twelve digits that oddsmith gives."""
    return means(icepool.highest(d8.explode(depth=14), d6.explode(depth=16)) + 2)


@question
def pool() -> Answers:
    return means(10 @ d10.map(lambda face: (face >= 7) - (face == 1)))


@question
def duel() -> Answers:
    """Each fighter's blows to fell the other are independent, so they are solved apart."""
    blow = icepool.map(lambda attack, defence: 6 + min((attack + 1) // 2, 5) if attack >= defence else 0, d10, d10)
    first, second = (blow.time_to_sum(life, max_time=60) for life in (58, 40))
    return means(first <= second, icepool.lowest(first, second))


@question
def pool_duel() -> Answers:
    die = d10.map(lambda face: 1 + icepool.Again if face == 10 else int(face >= 8), again_depth=8)

    @cache
    def hits(dice: int, health: int) -> Die:
        return (dice - max(4 - health, 0)) @ die

    @cache
    def one_round(first: int, second: int) -> Die | State:
        if not (first and second):
            return first, second

        def reply(left: int) -> Die | State:
            return (first - hits(7, left)).clip(0).map(lambda own: (own, left)) if left else (first, 0)

        return (second - hits(6, first)).clip(0).map(reply)

    start = Die([(8, 8)])
    won = start.map(one_round, star=True, repeat="inf").marginals[0] > 0
    return [won.mean(), start.mean_time_to_absorb(one_round, star=True)]


def main(names: Sequence[str]) -> None:
    start = time.process_time()
    answers = QUESTIONS[names[0]]()
    print(time.process_time() - start, *map(float, answers))


if __name__ == "__main__":
    main(sys.argv[1:])
