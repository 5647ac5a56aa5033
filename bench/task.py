"""A problem as every contender is given it, and the ways to write one."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent / "programs"


@dataclass(frozen=True)
class Task:
    cases: Path
    """Holds 1.in, 1.ans, 2.in and so on."""
    count: int
    source: Path
    program: Path | None
    """The source, ready built; None when building it is part of the work."""
    right: bool = True
    """Whether the solution passes every case. If not, it gets WA on every case."""


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def write_cases(folder: Path, cases: Iterable[tuple[str, str]]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for number, (given, expected) in enumerate(cases, 1):
        (folder / f"{number}.in").write_text(f"{given}\n")
        (folder / f"{number}.ans").write_text(f"{expected}\n")
    return folder


def write_sums(folder: Path, count: int, first: int = 1) -> Path:
    """Cases for add.c. No two are alike, so nothing is gained by running a repeated input once."""
    return write_cases(folder, ((f"{n} {n}", str(2 * n)) for n in range(first, first + count)))


def link_cases(task: Task, folder: Path, expected_suffix: str) -> None:
    folder.mkdir(parents=True)
    for number in range(1, task.count + 1):
        os.link(task.cases / f"{number}.in", folder / f"{number}.in")
        os.link(task.cases / f"{number}.ans", folder / f"{number}{expected_suffix}")
