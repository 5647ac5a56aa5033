"""From saving a C++ solution to its verdict."""

import itertools
from collections.abc import Callable, Iterator

from measure import Contender
from table import Line, within
from task import PROGRAMS, Task, write_cases
from workshop import Workshop

BY_HAND = 'g++ -O2 "$0" -o sol && for n in 1 2 3; do ./sol < "$1/$n.in" | cmp - "$1/$n.ans" || exit; done'


def edit(shop: Workshop) -> Iterator[Line]:
    folder = shop.folder("edit")
    cases = write_cases(folder / "cases", [("1\n7", "7"), ("3\n1 9 4", "9"), ("2\n5 5", "5")])
    task = Task(cases, 3, shop.folder("edited") / "largest.cpp", None)
    original, edits = (PROGRAMS / "largest.cpp").read_text(), itertools.count()

    def save() -> None:
        # Code, not a comment: the program itself must differ each time.
        task.source.write_text(f"{original}int edit = {next(edits)};\n")

    def after_saving(prepare: Callable[[], object]) -> Callable[[], object]:
        def before() -> None:
            save()
            prepare()

        return before

    save()
    judge = shop.judge_task(task)
    # The second build earns the precompiled header.
    judge.warm_ups = 2
    floor = Contender(
        "`g++ -O2` and 3 runs", ["sh", "-c", BY_HAND, task.source, cases], cwd=folder, warm_ups=0
    )
    peers = shop.peers.judging(task, shop.folder("peers"))
    for contender in [judge, floor, *peers]:
        contender.before = after_saving(contender.before)
    shop.stopwatch.race([judge, floor, *peers], rounds=3, budget=3)
    yield within("edit a `bits/stdc++.h` solution, get the verdict", judge, floor, 0.5, peers)
