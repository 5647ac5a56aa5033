"""Times commands against each other, and checks the result of every run."""

import os
import select
import signal
import statistics
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

Command = Sequence[str | Path]


class Failure(Exception):
    """There is no figure to trust; the message says why."""


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


def call(command: Command, cwd: Path | None = None) -> str:
    """Runs a step of the set-up, and returns what it printed."""
    try:
        done = subprocess.run(
            command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
        )
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from error
    require(done.returncode == 0, f"{Path(command[0]).name} failed: {done.stderr.strip()[-400:]}")
    return done.stdout


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mib: float
    status: int
    output: str


def succeeds(run: Run) -> None:
    require(run.status == 0, f"exit status {run.status}")


@dataclass(eq=False)
class Contender:
    name: str
    command: Command
    check: Callable[[Run], None] = succeeds
    before: Callable[[], object] = lambda: None
    """Untimed, ahead of every run."""
    cwd: Path | None = None
    env: dict[str, str] = field(default_factory=dict)
    patience: float = 3600
    grace: float = 0
    """More patience for the first run, which may have tools to build."""
    warm_ups: int = 1
    runs: list[Run] = field(default_factory=list)
    failure: str | None = None
    too_slow: bool = False

    @property
    def seconds(self) -> float:
        return statistics.median(run.seconds for run in self._trusted_runs())

    @property
    def peak_mib(self) -> float:
        return max(run.peak_mib for run in self._trusted_runs())

    @property
    def finished(self) -> bool:
        return bool(self.runs) and not self.failure and not self.too_slow

    def _trusted_runs(self) -> list[Run]:
        require(self.finished, f"{self.name}: {self.failure or 'stopped unfinished'}")
        return self.runs


@dataclass(frozen=True)
class Stopwatch:
    program: Path
    scratch: Path
    most_rounds: int

    def race(self, contenders: Sequence[Contender], rounds: int = 7, budget: float = 3) -> None:
        """Runs the contenders in turn. One that has used `budget` seconds sits out the later rounds."""
        for contender in contenders:
            for _ in range(contender.warm_ups):
                self._turn(contender)
            contender.runs.clear()
        for _ in range(min(rounds, self.most_rounds)):
            for contender in contenders:
                if sum(run.seconds for run in contender.runs) < budget:
                    self._turn(contender)

    def _turn(self, contender: Contender) -> None:
        if contender.failure or contender.too_slow:
            return
        log = self.scratch / "output"
        log.write_bytes(b"")
        try:
            contender.before()
            run = self._run(contender, log)
            contender.check(run)
            contender.runs.append(run)
        except subprocess.TimeoutExpired:
            contender.too_slow = True
        except (Failure, OSError) as error:
            contender.failure = str(error)
            progress(f"{contender.name}: {error}\n{log.read_text(errors='replace')[-1500:]}")

    def _run(self, contender: Contender, log: Path) -> Run:
        report = self.scratch / "stopwatch"
        report.unlink(missing_ok=True)
        grace, contender.grace = contender.grace, 0
        with log.open("wb") as output:
            process = subprocess.Popen(
                [self.program, report, *contender.command],
                cwd=contender.cwd or self.scratch,
                env=os.environ | {"TMPDIR": str(self.scratch), "NO_COLOR": "1"} | contender.env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                process_group=0,
            )
        try:
            status = _wait(process, contender.patience + grace)
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            raise
        seconds, kib = report.read_text().split()
        return Run(float(seconds), int(kib) / 1024, status, log.read_text(errors="replace"))


def _wait(process: subprocess.Popen[bytes], patience: float) -> int:
    """Sleeps throughout, where `Popen.wait` would poll and take time from what is measured."""
    handle = os.pidfd_open(process.pid)
    try:
        if not select.select([handle], [], [], patience)[0]:
            raise subprocess.TimeoutExpired(process.args, patience)
    finally:
        os.close(handle)
    return process.wait()
