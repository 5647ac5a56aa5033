"""What the sandbox costs, and whether a busy machine changes verdicts."""

import subprocess
from collections.abc import Iterator

from measure import Run, require
from rows.tiny import sums
from table import Line, within
from task import write_cases
from workshop import Json, Workshop, cases

BACKENDS = ["namespaces", "landlock"]
LIMIT_MS = 300


def cost(shop: Workshop) -> Iterator[Line]:
    task = sums(shop, shop.size(1000, 10))
    off = shop.judge_task(task, backend="off")
    off.name = "`--sandbox off`"
    isolated = [shop.judge_task(task, backend=backend) for backend in BACKENDS]
    shop.stopwatch.race([off, *isolated], budget=5)
    for backend, judge in zip(BACKENDS, isolated, strict=True):
        work = f"{task.count:,} tiny cases under `{backend}`"
        if judge.finished:
            yield within(work, judge, off, 1.25)
        else:
            yield Line(work, "", "", "", "at most 1.25x", None, [judge])


def busy(shop: Workshop) -> Iterator[Line]:
    count = shop.size(50, 2)
    problem = write_cases(shop.folder("busy"), ((f"{LIMIT_MS * 7 // 10} {n}", str(n)) for n in range(count)))
    verdicts: list[str] = []

    def collect(_: Run, report: Json) -> None:
        verdicts.extend(case["verdict"] for case in cases(report))
        require(len(verdicts) == count, f"{len(verdicts)} of {count} cases ran")

    judge = shop.judge_reporting([problem, "-s", shop.build("burn.c"), "-t", f"{LIMIT_MS}ms"], collect)
    judge.warm_ups = 0
    stopwatch = shop.stopwatch
    # They end by themselves after five minutes of CPU time, should this process be killed.
    loops = [subprocess.Popen([shop.build("burn.c")], stdin=subprocess.PIPE) for _ in range(4)]
    try:
        for loop in loops:
            assert loop.stdin
            with loop.stdin as order:
                order.write(b"300000 0\n")
        stopwatch.race([judge], rounds=1)
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()
    require(judge.finished, f"judge: {judge.failure}")
    passed = verdicts.count("AC")
    work = "70% of the time limit, beside four busy loops"
    yield Line(work, f"{passed} AC", "", "", f"{count} AC of {count}", passed == count)
