"""Generator, reference and solution, over and over."""

import statistics
from collections.abc import Iterator

from measure import Command, Contender, Run, require, succeeds
from peers import oj
from table import Line
from task import PROGRAMS, write_cases
from workshop import Workshop

SOURCES = ["largest_generator.cpp", "largest_reference.cpp", "largest.cpp"]
SHELL_LOOP = """
for ((seed = 1; seed <= $3; seed++)); do
    "$0" $seed > input && "$1" < input > expected && "$2" < input > actual && diff expected actual || exit
done
"""


def stress(shop: Workshop) -> Iterator[Line]:
    runs, fewer = shop.size(2000, 20), shop.size(300, 10)
    generator, reference, solution = (PROGRAMS / name for name in SOURCES)
    problem = write_cases(shop.folder("stress"), [("1\n7", "7")])
    programs = [shop.build(name) for name in SOURCES]

    def check(run: Run) -> None:
        succeeds(run)
        require(f"{runs} runs in" in run.output.replace(",", ""), f"it does not report {runs} runs")

    roles: Command = ["-s", solution, "--reference", reference, "--gen", generator]
    judge = shop.judge_command(["stress", problem, *roles, "--runs", str(runs), "--seed", "1"])
    judge.check = check
    loop = Contender("shell loop", ["bash", "-c", SHELL_LOOP, *programs, str(fewer)], cwd=shop.folder("loop"))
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
