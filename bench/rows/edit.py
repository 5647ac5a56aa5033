"""From saving a solution to its verdict."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from measure import Contender, require
from table import Line, within
from task import PROGRAMS, Task, emptied, write_cases
from workshop import Workshop


@dataclass(frozen=True)
class Edit:
    """A solution, and how its author would build and run it by hand."""

    work: str
    source: str
    build: str
    most: float
    run: str = "./sol"
    first_line: str = ""
    # Code, not a comment: the program itself must differ each time.
    last_line: str = "int edit = %d;\n"
    flags: tuple[str, ...] = ()


PLAIN = Edit("edit a `bits/stdc++.h` solution, get the verdict", "largest.cpp", "g++ -O2", 0.5)
OTHERS = [
    Edit(
        "the same after `#pragma GCC optimize`",
        "largest.cpp",
        "g++ -O2",
        0.5,
        first_line='#pragma GCC optimize("O3,unroll-loops")\n',
    ),
    Edit(
        "the same under `--debug`",
        "largest.cpp",
        "g++ -O1 -g -fsanitize=address,undefined",
        0.5,
        flags=("--debug",),
    ),
    Edit(
        "edit Java", "Largest.java", "javac", 0.6, "java Largest", last_line="class Edit { int edit = %d; }\n"
    ),
    Edit("edit Rust", "largest.rs", "rustc -O", 1, last_line="#[used]\nstatic EDIT: u32 = %d;\n"),
]


class Editor:
    """Saves another version of the solution ahead of every run."""

    def __init__(self, shop: Workshop, edit: Edit) -> None:
        self.shop, self.edit, self.versions = shop, edit, itertools.count()
        self.folder = shop.folder("edit")
        cases = write_cases(self.folder / "cases", [("1\n7", "7"), ("3\n1 9 4", "9"), ("2\n5 5", "5")])
        self.task = Task(cases, 3, shop.folder("edited") / edit.source, None)
        self.save()

    def save(self) -> None:
        original = (PROGRAMS / self.edit.source).read_text()
        self.task.source.write_text(
            self.edit.first_line + original + self.edit.last_line % next(self.versions)
        )

    def before(self, contender: Contender, first: Callable[[], object] = lambda: None) -> Contender:
        prepare = contender.before

        def before() -> None:
            self.shop.settle()
            first()
            self.save()
            prepare()

        contender.before = before
        return contender

    def judge(self) -> Contender:
        return self.shop.judge_task(self.task, *self.edit.flags)

    def by_hand(self) -> Contender:
        build, output = self.edit.build, "-d ." if self.edit.build == "javac" else "-o sol"
        runs = f'for n in 1 2 3; do {self.edit.run} < "$1/$n.in" | cmp - "$1/$n.ans" || exit; done'
        command = [
            "sh",
            "-c",
            f'{build} "$0" {output} && {runs}',
            str(self.task.source),
            str(self.task.cases),
        ]
        return Contender(f"`{build}` and 3 runs", command, cwd=self.folder)


def edit(shop: Workshop) -> Iterator[Line]:
    for kind in [PLAIN, *OTHERS]:
        editor = Editor(shop, kind)
        judge, floor = editor.judge(), editor.by_hand()
        # The second build earns what is precompiled.
        judge.warm_ups = 2
        peers = shop.peers.judging(editor.task, shop.folder("peers")) if kind is PLAIN else []
        contenders = [editor.before(contender) for contender in [judge, floor, *peers]]
        shop.stopwatch.race(contenders, rounds=15, budget=6)
        yield within(kind.work, judge, floor, kind.most, peers)


def earning(shop: Workshop) -> Iterator[Line]:
    """Of two edits with an empty cache, the second earns the header."""
    editor, cache = Editor(shop, PLAIN), shop.scratch / "cache"

    def has_header() -> bool:
        return any(cache.glob("folders/*/data/out/bits/*.gch"))

    def start_afresh() -> None:
        require(not second.runs or has_header(), "the second edit earned no header")
        emptied(cache)

    first, second = editor.before(editor.judge(), start_afresh), editor.before(editor.judge())
    first.name, first.warm_ups, second.warm_ups = "the call before it", 0, 0
    shop.stopwatch.race([first, second], rounds=5, budget=60)
    shop.settle()
    require(has_header(), "the second edit earned no header")
    # The two do the same work, so a twentieth is allowed for noise.
    yield within("the call that earns a precompiled header", second, first, 1.05)
