"""A task as a Kattis problem package."""

from pathlib import Path

from task import Task, link_cases

SETTINGS = """\
problem_format_version: {version}
name: Task
uuid: 0b5e2c0e-6d1f-4c59-9a55-3f0d6f3c1a77
license: unknown
limits:
  time_limit: 60
  output: 256
"""


def write_package(task: Task, folder: Path, version: str) -> Path:
    """Returns where the submission belongs."""
    link_cases(task, folder / "data/secret", ".ans")
    (folder / "problem.yaml").write_text(SETTINGS.format(version=version))
    (folder / "statement").mkdir()
    (folder / "statement/problem.en.tex").write_text("\\problemname{Task}\n")
    (folder / "submissions/accepted").mkdir(parents=True)
    return folder / "submissions/accepted" / task.source.name


def keep_current(source: Path, copy: Path) -> None:
    """Leaves an unchanged copy alone, so that its build stays valid."""
    if not copy.exists() or copy.read_bytes() != source.read_bytes():
        copy.write_bytes(source.read_bytes())
