"""The other judges, as contenders. Each module holds one's layout, fastest setting and verdict check."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from measure import Contender, Failure
from peers import bapctools, oj, pisek, problemtools
from peers.install import install
from task import Task

JUDGES = {
    "online-judge-tools": oj.judging,
    "bapctools": bapctools.judging,
    "problemtools": problemtools.judging,
    "pisek": pisek.judging,
}


@dataclass
class Peers:
    work: Path
    wanted: bool
    python: Path | None
    jobs: int
    patience: float
    notes: list[str] = field(default_factory=list)
    homes: dict[str, Path | None] = field(default_factory=dict)

    def home(self, package: str) -> Path | None:
        if self.wanted and package not in self.homes:
            try:
                self.homes[package], note = install(package, self.work, self.python)
            except Failure as error:
                self.homes[package], note = None, f"{package} could not be installed: {error}"
            self.notes.append(" ".join(note.split()))
        return self.homes.get(package)

    def judging(self, task: Task, folder: Path) -> list[Contender]:
        contenders = []
        for package, judging in JUDGES.items():
            if home := self.home(package):
                (folder / package).mkdir()
                contenders.append(judging(home, task, folder / package, self.jobs))
                contenders[-1].patience = self.patience
        return contenders

    def comparing_floats(self, task: Task, tolerance: str, folder: Path) -> list[Contender]:
        home = self.home("problemtools")
        return [problemtools.comparing_floats(home, task, tolerance, folder)] if home else []

    def stressing(self, programs: Sequence[Path], seconds: int, folder: Path) -> list[Contender]:
        home = self.home("online-judge-tools")
        return [oj.stressing(home, programs, seconds, folder, self.jobs)] if home else []

    def verifying(self, problems: Sequence[Path]) -> list[Contender]:
        home = self.home("problemtools")
        return [problemtools.verifying(home, problems, self.jobs, self.notes)] if home else []
