"""pisek."""

import json
from pathlib import Path

from measure import Command, Contender, Run, call, require
from peers.kattis import keep_current
from task import Task, link_cases

CONFIG = """\
[task]
version=v3
[tests]
in_gen=
has_sample_test=no
static_subdir=cases
out_check=tokens
in_format=binary
out_format=binary
[test01]
points=1
in_globs=*.in
[solution_{name}]
primary=yes
[run_solution]
time_limit=60
[limits]
output_max_size=0
"""
# It reuses the results of runs and checks, where the others execute every case. Its builds stay.
FORGET_RESULTS = """
from pisek.jobs.cache import Cache
cache = Cache.load()
cache.cache = {name: jobs for name, jobs in cache.cache.items() if not name.startswith(("Run ", "Check "))}
cache.export()
"""


def judging(home: Path, task: Task, folder: Path, jobs: int) -> Contender:
    link_cases(task, folder / "cases", ".out")
    (folder / "config").write_text(CONFIG.format(name=task.source.stem))
    log = folder / "testing_log.json"

    def prepare() -> None:
        keep_current(task.source, folder / task.source.name)
        log.unlink(missing_ok=True)
        call([home / "bin/python", "-c", FORGET_RESULTS], folder)

    def check(run: Run) -> None:
        if task.right:
            results = json.loads(log.read_bytes())["solutions"][task.source.stem]["results"].values()
            require([result["result"] for result in results] == ["ok"] * task.count, "wrong verdicts")
        else:
            require(run.status != 0 and "wrong_answer" in run.output, "wrong verdict")

    command: Command = [home / "bin/pisek", "--plain", "test", "-j", str(jobs), "--testing-log", "primary"]
    return Contender("pisek", command, check, prepare, folder)
