"""Shows how time and peak memory grow with ten times the trials, cases, dice and fighters. Unix only.

usage: python3 benches/growth.py target/release/oddsmith [OLDER_BINARY]

With an older binary, it also times each game's `fight` against that one's, at four a side.
"""

import os
import statistics
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple

ROUNDS = 5
SIDES = tomllib.loads((Path(__file__).parent / "speed/fights.toml").read_text())["side"]

# What grows, its sizes, and the arguments with {} for the size.
JOBS: list[tuple[str, list[int], list[str]]] = [
    ("trials", [10**6, 10**7, 10**8, 10**9], ["10d10cs>=7f1", "--trials", "{}"]),
    ("cases", [1_000, 10_000, 100_000], ["3d6 + bonus", "--sweep", "bonus=1..{}", "--trials", "10k"]),
    ("dice", [100, 1_000, 10_000], ["{}d10!cs>=8", "--trials", "1M"]),
]


class Cost(NamedTuple):
    """Of a whole process. The seconds are CPU time, over all its threads."""

    seconds: float
    megabytes: float


def measure(binary: str, engine: str, arguments: list[str]) -> Cost:
    command = [binary, "odds", "--engine", engine, "--format", "csv", *arguments]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def fight(binary: str, function: str, rows: str, a_side: int, trials: int) -> Cost:
    script = f"""let rows = {rows}
        let side = [rows[(place - 1) % len(rows) + 1] for place in 1..{a_side}]
        let fight = {function}(side, side)
        {{ won: fight.won, rounds: fight.rounds }}"""
    return measure(binary, "simulate", [script, "--trials", str(trials)])


def show(size: int, name: str, cost: Cost) -> None:
    print(f"{size:>13,} {name:<26} {cost.seconds:8.3f} s {cost.megabytes:7.1f} MB")


def compare(binary: str, older: str, function: str, rows: str) -> None:
    rounds = [[fight(one, function, rows, 4, 200_000).seconds for one in (older, binary)] for _ in range(ROUNDS)]
    before, now = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"{function:<18} {before:8.3f} s before {now:8.3f} s now {before / now:6.1f}x")


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    binary = sys.argv[1]
    for name, sizes, arguments in JOBS:
        for size in sizes:
            show(size, name, measure(binary, "every-die", [word.replace("{}", str(size)) for word in arguments]))
    games = [(function, side["rows"]) for side in SIDES for function in side["meets_in"]]
    for function, rows in games:
        for a_side in (4, 40):
            show(a_side, f"a side, {function}", fight(binary, function, rows, a_side, 100_000))
    for older in sys.argv[2:]:
        for function, rows in games:
            if function.endswith(".fight"):
                compare(binary, older, function, rows)


if __name__ == "__main__":
    main()
