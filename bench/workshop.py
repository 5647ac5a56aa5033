"""What every row works with: folders, built programs, the judge and the peers."""

import fcntl
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from measure import Command, Contender, Run, Stopwatch, call, require
from peers import Peers
from task import PROGRAMS, Task, emptied

REPOSITORY = Path(__file__).resolve().parent.parent
Json = dict[str, Any]


def solutions(report: Json) -> list[Json]:
    return [solution for problem in report["problems"] for solution in problem["solutions"]]


def cases(report: Json) -> list[Json]:
    return [case for solution in solutions(report) for case in solution["cases"]]


@dataclass
class Workshop:
    work: Path
    release: Path | None
    """The judge to measure, if the caller named one."""
    debug: Path | None
    jobs: int
    quick: bool
    contest: Path | None
    testlib: Path | None
    peers: Peers
    sandboxes: set[str] = field(default_factory=set)

    @cached_property
    def scratch(self) -> Path:
        return emptied(self.work / "scratch")

    @cached_property
    def stopwatch(self) -> Stopwatch:
        most_rounds = 1 if self.quick else 100
        return Stopwatch(self.build("stopwatch.c"), self.folder("tmp"), most_rounds)

    @cached_property
    def release_judge(self) -> Path:
        return self.release or _build_judge("release")

    @cached_property
    def debug_judge(self) -> Path:
        return self.debug or _build_judge("dev")

    def size(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    def folder(self, name: str) -> Path:
        return emptied(self.scratch / name)

    def build(self, name: str) -> Path:
        """One of programs/: C is linked statically, C++ is a plain `g++ -O2`."""
        source = PROGRAMS / name
        program = self.work / "programs" / source.stem
        if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
            program.parent.mkdir(exist_ok=True)
            compiler = ["gcc", "-static"] if source.suffix == ".c" else ["g++"]
            call([*compiler, "-O2", source, "-o", program])
        return program

    def settle(self) -> None:
        """Waits for what the judge precompiles after a call, as a person's next edit would take that long."""
        lock = self.scratch / "cache/leases/background"
        if lock.exists():
            with lock.open() as file:
                fcntl.flock(file, fcntl.LOCK_SH)

    def judge_command(self, arguments: Command, binary: Path | None = None) -> Contender:
        command = [binary or self.release_judge, *arguments, "-j", str(self.jobs)]
        return Contender("judge", command, env={"JUDGE_CACHE_DIR": str(self.scratch / "cache")})

    def judge_reporting(
        self, arguments: Command, check: Callable[[Run, Json], None], binary: Path | None = None
    ) -> Contender:
        """A call of the judge whose JSON report goes to `check`."""
        path = self.scratch / "report.json"

        def check_report(run: Run) -> None:
            require(path.exists(), f"exit status {run.status} and no report")
            report = json.loads(path.read_bytes())
            path.unlink()
            check(run, report)

        contender = self.judge_command([*arguments, "--json", path], binary)
        contender.check = check_report
        return contender

    def judge(
        self,
        arguments: Command,
        count: int,
        verdict: str = "AC",
        backend: str | None = None,
        binary: Path | None = None,
    ) -> Contender:
        """A call that must execute `count` cases and give each the verdict; isolated, unless told `off`."""

        def check(run: Run, report: Json) -> None:
            got = [case["verdict"] for case in cases(report) if not case["cached"]]
            require(got == [verdict] * count, f"{got.count(verdict)} of {count} cases got {verdict}")
            require(run.status == (verdict != "AC"), f"exit status {run.status}")
            require(verdict != "WA" or "expected" in run.output, "no mismatch was shown")
            sandbox = report["sandbox"]
            require(sandbox == backend if backend else sandbox != "off", f"the sandbox was {sandbox}")
            if not backend:
                self.sandboxes.add(sandbox)

        flags = ["--sandbox", "off"] if backend == "off" else []
        contender = self.judge_reporting([*arguments, *flags], check, binary)
        if backend == "landlock":
            contender.env["JUDGE_SANDBOX_BACKEND"] = backend
        return contender

    def judge_task(
        self, task: Task, *flags: str, backend: str | None = None, binary: Path | None = None
    ) -> Contender:
        arguments: Command = [task.cases, "-s", task.program or task.source, "-t", "60s", *flags]
        return self.judge(arguments, task.count, "AC" if task.right else "WA", backend, binary)


def _build_judge(profile: str) -> Path:
    build = ["cargo", "build", "--locked", "-p", "judge", "--profile", profile, "--message-format", "json"]
    messages = map(json.loads, call(build, REPOSITORY).splitlines())
    return Path([message["executable"] for message in messages if message.get("executable")][-1])
