"""BAPCtools."""

from functools import partial
from pathlib import Path

from measure import Command, Contender, Run, require
from peers.kattis import keep_current, write_package
from task import Task


def judging(home: Path, task: Task, folder: Path, jobs: int) -> Contender:
    submission = write_package(task, folder / "task", "2025-09")

    def check(run: Run) -> None:
        verdict = "AC" if task.right else "WA"
        summary = [line for line in run.output.splitlines() if submission.name in line]
        require(any(verdict in line.split() for line in summary), "wrong verdict")
        require(run.status == (not task.right), f"exit status {run.status}")

    flags = ["--no-generate", "--no-test-case-sanity-checks", "--no-bar", "-j", str(jobs)]
    command: Command = [home / "bin/bt", "run", *flags]
    update = partial(keep_current, task.source, submission)
    # It keeps a register of problems among the user's settings.
    env = {"XDG_CONFIG_HOME": str(folder / "settings")}
    return Contender("BAPCtools", command, check, update, folder / "task", env, grace=8)
