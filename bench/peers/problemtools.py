"""problemtools: `verifyproblem`, and its default output validator."""

import re
from collections.abc import Sequence
from pathlib import Path

from measure import Command, Contender, Run, require
from peers.kattis import keep_current, write_package
from task import Task

ACCEPTED = 42


def judging(home: Path, task: Task, folder: Path, jobs: int) -> Contender:
    submission = write_package(task, folder / "task", "2023-07-draft")

    def check(run: Run) -> None:
        require(("OK: AC" if task.right else "got WA") in run.output, "wrong verdict")

    command: Command = [home / "bin/verifyproblem", folder / "task", "-j", str(jobs), "-p", "submissions"]
    return Contender("problemtools", command, check, lambda: keep_current(task.source, submission))


def comparing_floats(home: Path, task: Task, tolerance: str, folder: Path) -> Contender:
    assert task.program
    validator = next(home.glob("lib/*/site-packages/problemtools/support/default_validator"))

    def check(run: Run) -> None:
        require(run.status == ACCEPTED, f"exit status {run.status}")

    script = '"$0" < 1.in | "$1" 1.in 1.ans "$2" float_tolerance "$3"'
    command: Command = ["sh", "-c", script, task.program, validator, folder, tolerance]
    return Contender("problemtools' validator", command, check, cwd=task.cases, warm_ups=0)


def verifying(home: Path, problems: Sequence[Path], jobs: int, notes: list[str]) -> Contender:
    def check(run: Run) -> None:
        tested = len(re.findall(r" tested: \d+ errors?", run.output))
        require(tested == len(problems), f"it finished {tested} of {len(problems)} problems")
        right = run.output.count(") OK: ")
        wrong = re.findall(r"^ERROR (\S+) \(.*\) got [A-Z]+", run.output, re.MULTILINE)
        require(right > 0, "it ran no submission")
        notes.append(f"verifyproblem: {right} verdicts as expected; others: {', '.join(wrong) or 'none'}.")

    # Not the statement: that needs LaTeX, and judge does not look at it.
    parts = ["config", "data", "graders", "submissions", "validators"]
    command: Command = [home / "bin/verifyproblem", *problems, "-j", str(jobs), "-p", *parts]
    return Contender("verifyproblem", command, check, warm_ups=0)
