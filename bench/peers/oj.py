"""online-judge-tools."""

import json
import time
from collections.abc import Sequence
from pathlib import Path

from measure import Command, Contender, Run, require
from task import Task, link_cases

TIMED_OUT = 124


def without_update_check(folder: Path) -> dict[str, str]:
    """A fresh note that there is no newer version keeps it off the network."""
    note = folder / "cache/online-judge-tools/pypi.json"
    note.parent.mkdir(parents=True)
    entry = {"time": int(time.time()), "version": "0.0.0"}
    note.write_text(json.dumps({"online-judge-tools": entry, "online-judge-api-client": entry}))
    return {"XDG_CACHE_HOME": str(folder / "cache")}


def judging(home: Path, task: Task, folder: Path, jobs: int) -> Contender:
    link_cases(task, folder / "test", ".out")

    def check(run: Run) -> None:
        mark = "[SUCCESS] AC" if task.right else "[FAILURE] WA"
        require(run.output.count(mark) == task.count and run.status == (not task.right), "wrong verdicts")

    # Without GNU time it measures no memory, and saves a process for each case. Comparing bytes is
    # its fastest mode, though a stricter one than the others'.
    command: Command = [
        home / "bin/oj",
        "test",
        "--gnu-time",
        "none",
        "-m",
        "exact-match",
        "-j",
        str(jobs),
        "-c",
    ]
    if task.program:
        command = [*command, task.program]
    else:
        command = ["sh", "-c", 'g++ -O2 "$0" -o sol && exec "$@" ./sol', task.source, *command]
    return Contender("oj", command, check, cwd=folder, env=without_update_check(folder))


def iterations(run: Run) -> int:
    return run.output.count("hack...")


def stressing(home: Path, programs: Sequence[Path], seconds: int, folder: Path, jobs: int) -> Contender:
    """It only stops at a finding, so it is given a time and its iterations are counted."""

    def check(run: Run) -> None:
        require(run.status == TIMED_OUT and iterations(run) > 0, f"exit status {run.status}")
        require("[FAILURE]" not in run.output, "it found a fault in a right solution")

    generator, reference, solution = programs
    hack: Command = ["--hack-actual", solution, "--hack-expected", reference, generator]
    limit = ["timeout", "--foreground", str(seconds)]
    command: Command = [*limit, home / "bin/oj", "generate-input", "-j", str(jobs), *hack]
    return Contender("oj", command, check, cwd=folder, env=without_update_check(folder), warm_ups=0)
