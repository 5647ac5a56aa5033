"""Ten times the work should take ten times as long, and memory only for the results."""

import itertools
import os
from collections.abc import Iterator

from measure import Contender
from rows.output import numbers
from rows.tiny import sums
from table import Line, linear, memory
from task import write_sums
from workshop import Workshop

SOLUTIONS, CASES = 20, 50


def race_sizes(shop: Workshop, judges: list[Contender]) -> None:
    """Each size keeps its warm-up: a first reading of the files would count as growth."""
    os.sync()
    shop.stopwatch.race(judges, rounds=3, budget=20)


def more_cases(shop: Workshop) -> Iterator[Line]:
    counts = [shop.size(1000, 2) * factor for factor in (1, 10, 100)]
    judges = [shop.judge_task(sums(shop, count)) for count in counts]
    for count, judge in zip(counts, judges, strict=True):
        judge.name = f"{count:,} cases"
    race_sizes(shop, judges)
    for small, large in itertools.pairwise(judges):
        yield linear(large.name, small, large)
    small, large = judges[1:]
    kib = (large.peak_mib - small.peak_mib) * 1024 / (counts[2] - counts[1])
    ours, theirs = f"{large.peak_mib:.1f} MiB", f"{small.name}: {small.peak_mib:.1f} MiB"
    is_linear = large.peak_mib <= 10 * small.peak_mib
    yield Line(f"{large.name}: memory", ours, theirs, f"{kib:.2f} KiB a case", "at most 10x", is_linear)


def more_output(shop: Workshop) -> Iterator[Line]:
    sizes = [shop.size(100, 1), shop.size(1000, 10)]
    tasks = [numbers(shop, size) for size in sizes]
    for task in tasks:
        (task.cases / "problem.json").write_text('{"output_limit_mib": 2048}')
    small, large = map(shop.judge_task, tasks)
    small.name, large.name = (f"{size:,} MB of output" for size in sizes)
    race_sizes(shop, [small, large])
    yield linear(large.name, small, large)
    yield memory(large.name, large, 32)


def contest_of(shop: Workshop, problems: int) -> Contender:
    root, cases = shop.folder(f"many-{problems}"), shop.size(CASES, 1)
    program = shop.build("add.c")
    for index in range(problems):
        write_sums(root / f"problems/p{index}", cases, first=index * cases)
        solutions = root / f"solutions/p{index}"
        solutions.mkdir(parents=True)
        for number in range(SOLUTIONS):
            os.link(program, solutions / f"s{number}")
    judge = shop.judge([root / "problems"], problems * SOLUTIONS * cases)
    judge.name = f"{problems} problems x {SOLUTIONS} solutions x {cases} cases"
    return judge


def more_problems(shop: Workshop) -> Iterator[Line]:
    small, large = (contest_of(shop, shop.size(10, 1) * factor) for factor in (1, 10))
    small.warm_ups = 0
    race_sizes(shop, [small, large])
    yield linear(large.name, small, large)
    yield memory(large.name, large, 256)
