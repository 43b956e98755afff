"""Times best play beside the Storm model checker, on one thread.

usage: python3 benches/storm.py target/release/oddsmith     (after: pip install "stormpy>=2")

oddsmith's time is the whole process, from the plain script. Storm's is to read, build and solve a model that has
been reduced by hand, soundly and to 1e-9.
"""

import collections
import csv
import functools
import io
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path

import stormpy
from stormpy.environments import MinMaxMethod

ROUNDS = 5


def branches(outcomes: Iterable[tuple[str, str]]) -> str:
    return " + ".join(f"{chance}:{update}" for chance, update in outcomes)


def duel() -> str:
    """The two blows are separate steps, and each has its hit and its damage in one."""
    potion = collections.Counter(sum(dice) + 4 for dice in itertools.product(range(1, 5), repeat=4))
    blow = branches(("13/160", f"(foe'=max(foe-{harm},0))&(reply'=true)") for harm in range(3, 11))
    reply = branches(("11/120", f"(hero'=max(hero-{harm},0))&(reply'=false)") for harm in range(4, 10))
    drink = branches(
        (f"{ways}/256", f"(hero'=min(hero+{gain},100))&(potions'=potions-1)&(reply'=true)")
        for gain, ways in potion.items()
    )
    return f"""mdp
formula over = hero=0 | foe=0;
module duel
  hero : [0..100] init 100; foe : [0..200] init 200; potions : [0..5] init 5; reply : bool init false;
  [] !over & !reply -> 7/20:(reply'=true) + {blow};
  [] !over & !reply & potions>0 -> {drink};
  [] !over & reply -> 9/20:(reply'=false) + {reply};
  [] over -> true;
endmodule
label "won" = foe=0;
"""


def pig() -> str:
    """The pot is capped at what wins, so that all winning pots are one state."""

    def throw(score: str) -> str:
        gains = branches(("1/6", f"(pot'=min(pot+{face},100-{score}))") for face in range(2, 7))
        return f"1/6:(pot'=0)&(yours'=!yours) + {gains}"

    return f"""mdp
formula over = me=100 | you=100;
formula banks = pot>=20 | you+pot=100;
module pig
  me : [0..100]; you : [0..100]; pot : [0..100]; yours : bool init false;
  [] !over & !yours & me+pot<100 -> {throw("me")};
  [] !over & !yours & pot>0 -> (me'=me+pot)&(pot'=0)&(yours'=true);
  [] !over & yours & !banks -> {throw("you")};
  [] !over & yours & banks -> (you'=you+pot)&(pot'=0)&(yours'=false);
  [] over -> true;
endmodule
label "won" = me=100;
"""


MODELS: dict[str, Callable[[], str]] = {"duel-heal-large": duel, "pig-against-hold-at-20": pig}


def storm(path: Path, method: MinMaxMethod) -> float:
    program = stormpy.parse_prism_program(str(path))
    properties = stormpy.parse_properties('Pmax=? [F "won"]', program)
    model = stormpy.build_model(program, properties)
    environment = stormpy.environments.sound()
    environment.solver().min_max().method = method
    environment.solver().min_max().precision = stormpy.Rational("1/1000000000")
    result = stormpy.model_checking(model, properties[0], only_initial_states=True, environment=environment)
    return float(result.get_value(model.initial_states[0]))


def oddsmith(script: str) -> float:
    flags = ["--format", "csv", "--threads", "1", "--engine", "exact", "--maximise", "result"]
    printed = subprocess.run([sys.argv[1], "odds", *flags, "--", script], capture_output=True, text=True, check=True)
    return float(next(csv.DictReader(io.StringIO(printed.stdout)))["estimate"])


def race(name: str, jobs: dict[str, Callable[[], float]]) -> None:
    """Prints each job's median time, and how much faster the last is than the best other. All must agree."""
    times: dict[str, list[float]] = {label: [] for label in jobs}
    answers = []
    for _ in range(ROUNDS):
        for label, job in jobs.items():
            start = time.perf_counter()
            answers.append(job())
            times[label].append(time.perf_counter() - start)
    assert max(answers) - min(answers) < 2e-9, (name, answers)
    medians = [statistics.median(taken) for taken in times.values()]
    columns = "".join(f"   {label} {taken:5.2f} s" for label, taken in zip(jobs, medians, strict=True))
    print(f"{name:<24}{columns}   {min(medians[:-1]) / medians[-1]:4.1f}x")


def main() -> None:
    answers = Path(__file__).parent.parent / "tests" / "answers" / "best-play.toml"
    scripts = {case["name"]: case["script"] for case in tomllib.loads(answers.read_text())["case"]}
    methods = {
        "Storm topological": MinMaxMethod.TOPOLOGICAL,
        "Storm optimistic": MinMaxMethod.OPTIMISTIC_VALUE_ITERATION,
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, model in MODELS.items():
            path = Path(folder) / f"{name}.nm"
            path.write_text(model())
            peers = {label: functools.partial(storm, path, method) for label, method in methods.items()}
            race(name, {**peers, "oddsmith": functools.partial(oddsmith, scripts[name])})


if __name__ == "__main__":
    main()
