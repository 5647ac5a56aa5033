"""Generator, reference and solution, over and over."""

import statistics
from collections.abc import Iterator

from measure import Command, Contender, Run, call, require, succeeds
from peers import oj
from table import Line, within
from task import PROGRAMS, write_cases
from workshop import Workshop

SOURCES = ["largest_generator.cpp", "largest_reference.cpp", "largest.cpp"]
PYTHON_SOURCES = ["largest_generator.py", "largest_reference.py", "largest.cpp"]
SHELL_LOOP = """
for ((seed = 1; seed <= $3; seed++)); do
    $4 "$0" $seed > input && $4 "$1" < input > expected && "$2" < input > actual && diff expected actual || exit
done
"""


def judging(shop: Workshop, sources: list[str], runs: int) -> Contender:
    generator, reference, solution = (PROGRAMS / name for name in sources)
    problem = write_cases(shop.folder("stress"), [("1\n7", "7")])

    def check(run: Run) -> None:
        succeeds(run)
        require(f"{runs} runs in" in run.output.replace(",", ""), f"it does not report {runs} runs")

    roles: Command = ["-s", solution, "--reference", reference, "--gen", generator]
    judge = shop.judge_command(["stress", problem, *roles, "--runs", str(runs), "--seed", "1"])
    judge.check = check
    return judge


def shell_loop(shop: Workshop, programs: Command, runs: int, interpreter: str = "") -> Contender:
    command = ["bash", "-c", SHELL_LOOP, *programs, str(runs), interpreter]
    return Contender("shell loop", command, cwd=shop.folder("loop"))


def with_python(shop: Workshop) -> Iterator[Line]:
    runs = shop.size(500, 10)
    # The interpreter itself, since a shim such as pyenv's would slow only the loop.
    python = call(["python3", "-c", "import sys; print(sys.executable)"]).strip()
    programs = [PROGRAMS / PYTHON_SOURCES[0], PROGRAMS / PYTHON_SOURCES[1], shop.build(PYTHON_SOURCES[2])]
    judge, loop = judging(shop, PYTHON_SOURCES, runs), shell_loop(shop, programs, runs, python)
    loop.warm_ups = 0
    shop.stopwatch.race([judge, loop], rounds=3, budget=30)
    yield within(f"stress, {runs} runs with a Python generator and reference", judge, loop, 0.1)


def stress(shop: Workshop) -> Iterator[Line]:
    runs, fewer = shop.size(2000, 20), shop.size(300, 10)
    programs = [shop.build(name) for name in SOURCES]
    judge, loop = judging(shop, SOURCES, runs), shell_loop(shop, programs, fewer)
    peers = shop.peers.stressing(programs, 4, shop.folder("peers"))
    shop.stopwatch.race([judge, loop, *peers], rounds=3, budget=5)

    work, rate = "stress, iterations per second", runs / judge.seconds

    def against(name: str, theirs: float, least: float) -> Line:
        result, target = f"{rate / theirs:.1f}x faster", f"{least:g}x faster"
        return Line(work, f"{rate:,.0f}", f"{name}: {theirs:,.0f}", result, target, rate >= least * theirs)

    yield against(loop.name, fewer / loop.seconds, 5)
    if peers and peers[0].finished:
        yield against("oj", statistics.median(oj.iterations(run) / run.seconds for run in peers[0].runs), 1.5)
    else:
        yield Line(work, f"{rate:,.0f}", "", "", "1.5x faster than oj", None, peers)
