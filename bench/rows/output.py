"""One case with a great deal of output."""

import os
import subprocess
from collections.abc import Iterator
from dataclasses import replace

from measure import Contender, Run, require
from table import Line, faster, memory, within
from task import PROGRAMS, Task
from workshop import Workshop

LINES_PER_MB = 10_000


def numbers(shop: Workshop, megabytes: int, printed: str = "p", expected: str = "p") -> Task:
    """The styles are those of numbers.c."""
    folder, program = shop.folder(f"numbers-{megabytes}-{expected}"), shop.build("numbers.c")
    lines = megabytes * LINES_PER_MB
    (folder / "1.in").write_text(f"{lines} {printed}\n")
    with (folder / "1.ans").open("wb") as answer:
        subprocess.run([program], input=f"{lines} {expected}".encode(), stdout=answer, check=True)
        # Or it would be written to disk during the race.
        os.fsync(answer.fileno())
    return Task(folder, 1, PROGRAMS / "numbers.c", program)


def piped_to_cmp(shop: Workshop, task: Task) -> Contender:
    def check(run: Run) -> None:
        require(run.status == (not task.right), f"exit status {run.status}")

    command = ["sh", "-c", '"$0" < 1.in | cmp - 1.ans', str(shop.build("numbers.c"))]
    return Contender("`sol | cmp`", command, check, cwd=task.cases)


def right(shop: Workshop) -> Iterator[Line]:
    size = shop.size(100, 1)
    task, work = numbers(shop, size), f"{size} MB of output, by tokens"
    judge, crlf, spaced = map(shop.judge_task, [task, *(numbers(shop, size, "p", style) for style in "cs")])
    floor, peers = piped_to_cmp(shop, task), shop.peers.judging(task, shop.folder("peers"))
    shop.stopwatch.race([judge, floor, crlf, spaced, *peers], budget=2.5)
    yield within(work, judge, floor, 1.25, peers)
    yield memory(work, judge, 32)
    yield within("the same, expected file with CRLF", crlf, floor, 2)
    yield within("the same, expected file with double spaces", spaced, floor, 2)


def wrong(shop: Workshop) -> Iterator[Line]:
    size = shop.size(100, 1)
    task = replace(numbers(shop, size), right=False)
    with (task.cases / "1.ans").open("r+b") as answer:
        # Ten lines from the end, the second token: no number of the solution's is as small.
        answer.seek(-990, os.SEEK_END)
        answer.write(b"-12345678")
    judge, floor = shop.judge_task(task), piped_to_cmp(shop, task)
    peers = shop.peers.judging(task, shop.folder("peers"))
    shop.stopwatch.race([judge, floor, *peers], budget=2.5)
    yield within(f"{size} MB, wrong near the end, with a diff", judge, floor, 1.5, peers)


def floats(shop: Workshop) -> Iterator[Line]:
    size = shop.size(100, 1)
    task = numbers(shop, size, "f", "g")
    judge = shop.judge_task(task, "--tolerance", "1e-6")
    peers = shop.peers.comparing_floats(task, "1e-6", shop.folder("peers"))
    shop.stopwatch.race([judge, *peers], budget=5)
    yield faster(f"{size * LINES_PER_MB * 10:,} floats with a tolerance", judge, peers, 5)
