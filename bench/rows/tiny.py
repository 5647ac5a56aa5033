"""Cases so small that all of the time is overhead."""

from collections.abc import Iterator
from dataclasses import replace

from measure import Command, Contender, Run, require
from table import Line, faster, within
from task import PROGRAMS, Task, write_sums
from workshop import Workshop


def sums(shop: Workshop, count: int) -> Task:
    return Task(
        write_sums(shop.folder(f"sums-{count}"), count), count, PROGRAMS / "add.c", shop.build("add.c")
    )


def bare_spawn(shop: Workshop, task: Task) -> Contender:
    def check(run: Run) -> None:
        require(run.output == f"{task.count * (task.count + 1)}\n", "the answers do not add up")

    command: Command = [
        shop.build("spawn.c"),
        str(shop.jobs),
        str(task.count),
        task.cases,
        shop.build("add.c"),
    ]
    return Contender("bare spawn", command, check)


def one(shop: Workshop) -> Iterator[Line]:
    task = sums(shop, 1)
    # From source, as people call it: finding the cached build is part of the wait.
    judge = shop.judge([task.cases, "-s", task.source], 1)
    floor, peers = bare_spawn(shop, task), shop.peers.judging(task, shop.folder("peers"))
    shop.stopwatch.race([judge, floor, *peers], rounds=21, budget=1.5)
    line = faster("one tiny case, warm", judge, peers, 20)
    yield replace(line, peers=[*line.peers, floor])


def thousand(shop: Workshop) -> Iterator[Line]:
    task = sums(shop, shop.size(1000, 10))
    judge, floor = shop.judge_task(task), bare_spawn(shop, task)
    peers = shop.peers.judging(task, shop.folder("peers"))
    shop.stopwatch.race([judge, floor, *peers], budget=4)
    yield within(f"{task.count:,} tiny cases", judge, floor, 1.25, peers)
