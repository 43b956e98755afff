"""Times oddsmith beside NumPy (simulation) and Icepool (exact answers), in CPU time on one thread. Unix only.

usage: python3 benches/peers.py target/release/oddsmith [NAME...]     (after: pip install -r benches/requirements.txt)

A NAME is `numpy`, `icepool` or one question. It prints the tables of docs/speed.md, and stops at any wrong answer.
"""

import csv
import io
import math
import resource
import statistics
import subprocess
import sys
import time
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import by_icepool
import by_numpy

ROUNDS = 5
# A process's start varies by a good part of a short solution, so oddsmith runs this often in each round.
REPEATS = 5
# In seconds: less than this is lost in that noise, and is counted as this much.
LEAST_TIME = 0.0005
# The mean is over the questions on which Icepool takes this long.
LONG_TIME = 0.020


@dataclass
class Case:
    name: str
    script: str
    expect: list[float]


@dataclass
class Run:
    seconds: float
    # None for a refusal.
    answers: list[float] | None


def read_cases(file: str) -> list[Case]:
    text = (Path(__file__).parent.parent / "tests" / "answers" / file).read_text()
    return [Case(case["name"], case["script"], list(case["expect"].values())) for case in tomllib.loads(text)["case"]]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def oddsmith(script: str, engine: str, *flags: str) -> Run:
    command = [sys.argv[1], "odds", "--format", "csv", "--threads", "1", "--engine", engine, *flags, "--", script]
    start = children_seconds()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    seconds = children_seconds() - start
    if "too large to solve exactly" in done.stderr:
        return Run(seconds, None)
    done.check_returncode()
    return Run(seconds, [float(row["estimate"]) for row in csv.DictReader(io.StringIO(done.stdout))])


def solved_less_start(script: str) -> Run:
    runs: list[Run] = []
    while len(runs) < REPEATS and sum(run.seconds for run in runs) < 0.3:
        start = oddsmith("1", "exact").seconds
        run = oddsmith(script, "exact")
        runs.append(Run(run.seconds - start, run.answers))
    return median(runs)


def numpy(name: str) -> Run:
    start = time.process_time()
    mean = by_numpy.simulate(*by_numpy.SIMULATIONS[name])
    return Run(time.process_time() - start, [mean])


def icepool(name: str) -> Run:
    printed = subprocess.run([sys.executable, by_icepool.__file__, name], capture_output=True, text=True, check=True)
    seconds, *answers = map(float, printed.stdout.split())
    return Run(seconds, answers)


def median(runs: Sequence[Run]) -> Run:
    return Run(statistics.median(run.seconds for run in runs), runs[0].answers)


def race(case: Case, tolerance: float, jobs: Sequence[Callable[[], Run]]) -> list[Run]:
    """The median run of each job, taken in turns so that a busy machine slows them alike."""
    rounds = [[job() for job in jobs] for _ in range(ROUNDS)]
    runs = [median(own) for own in zip(*rounds, strict=True)]
    for run in runs:
        for answer, expected in zip(run.answers or [], case.expect, strict=False):
            if not math.isclose(answer, expected, rel_tol=tolerance, abs_tol=tolerance):
                sys.exit(f"{case.name}: {answer} should be {expected}")
    return runs


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.2g}×"


def against_numpy(cases: Sequence[Case]) -> None:
    print("\n| Program | `every-die` against NumPy | `simulate` against NumPy |\n|---|--:|--:|")
    for case in cases:
        trials = by_numpy.SIMULATIONS[case.name][0]
        ours = [partial(oddsmith, case.script, engine, "--trials", str(trials)) for engine in ("every-die", "simulate")]
        peer, *runs = race(case, 0.01, [partial(numpy, case.name), *ours])
        ratios = " | ".join(times(peer.seconds / run.seconds) for run in runs)
        print(f"| `{case.name}` | {ratios} |", flush=True)


def against_icepool(cases: Sequence[Case]) -> None:
    print("\n| Question | Icepool, ms | `exact`, ms | Ratio |\n|---|--:|--:|--:|")
    ratios = []
    for case in cases:
        peers = [partial(icepool, case.name)] if case.name in by_icepool.QUESTIONS else []
        ours, *theirs = race(case, 1e-6, [partial(solved_less_start, case.script), *peers])
        seconds = max(ours.seconds, LEAST_TIME)
        cells = ["", "refused" if ours.answers is None else f"{seconds * 1e3:,.1f}", ""]
        for peer in theirs:
            cells[0] = f"{peer.seconds * 1e3:,.1f}"
            if ours.answers is not None:
                cells[2] = times(peer.seconds / seconds)
                ratios += [peer.seconds / seconds] if peer.seconds >= LONG_TIME else []
        print(f"| `{case.name}` | {' | '.join(cells)} |", flush=True)
    if ratios:
        label = f"**Geometric mean** of the {len(ratios)} solved that take Icepool {LONG_TIME * 1e3:.0f} ms or more"
        print(f"| {label} | | | **{times(statistics.geometric_mean(ratios))}** |")


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    names, workloads = set(sys.argv[2:]), read_cases("workloads.toml")
    for part, table, cases in [
        ("numpy", against_numpy, workloads),
        ("icepool", against_icepool, [case for case in workloads if case.name in by_icepool.QUESTIONS]),
        ("icepool", against_icepool, read_cases("pools.toml")),
    ]:
        if wanted := [case for case in cases if not names or names & {part, case.name}]:
            table(wanted)


if __name__ == "__main__":
    main()
