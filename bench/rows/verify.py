"""`judge verify` with an empty cache, and again with nothing changed."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from measure import Contender, Run, require
from table import Line, faster
from task import emptied
from workshop import REPOSITORY, Json, Workshop, cases, solutions


def cold_and_unchanged(shop: Workshop, path: Path, surprises: set[str]) -> tuple[Contender, Contender]:
    """Races the two. Submissions that miss their folder's verdict are added to `surprises`."""
    cache = shop.folder("verify-cache")
    cold_verdicts: list[str] = []

    def check_cold(run: Run, report: Json) -> None:
        require(run.status in (0, 1) and bool(cases(report)), f"exit status {run.status}")
        cold_verdicts[:] = (solution["verdict"] for solution in solutions(report))
        surprises.update(solution["path"] for solution in solutions(report) if not solution["ok"])

    def check_unchanged(_: Run, report: Json) -> None:
        verdicts = [solution["verdict"] for solution in solutions(report)]
        require(verdicts == cold_verdicts, "the verdicts differ from the cold run's")
        executed = sum(not case["cached"] and case["verdict"] != "SKIP" for case in cases(report))
        require(executed == 0, f"{executed} cases ran again")

    cold = shop.judge_reporting(["verify", path], check_cold)
    cold.name, cold.warm_ups, cold.before = "cold", 0, lambda: emptied(cache)
    unchanged = shop.judge_reporting(["verify", path], check_unchanged)
    unchanged.warm_ups = 0
    for judge in (cold, unchanged):
        judge.env["JUDGE_CACHE_DIR"] = str(cache)
    shop.stopwatch.race([cold, unchanged], rounds=5, budget=10)
    require(cold.finished, f"cold: {cold.failure}")
    return cold, unchanged


def shipped(shop: Workshop) -> Iterator[Line]:
    path = "problems/last-token" if shop.quick else "problems"
    surprises: set[str] = set()
    cold, unchanged = cold_and_unchanged(shop, REPOSITORY / path, surprises)
    require(not surprises, f"unexpected verdicts for {', '.join(sorted(surprises))}")
    yield faster(f"`verify {path}`, unchanged", unchanged, [cold], 50)


def contest(shop: Workshop) -> Iterator[Line]:
    assert shop.contest
    problems = sorted(settings.parent for settings in shop.contest.rglob("problem.yaml"))
    require(bool(problems), f"{shop.contest} holds no problem.yaml")
    surprises: set[str] = set()
    cold, unchanged = cold_and_unchanged(shop, shop.contest, surprises)
    peers = shop.peers.verifying(problems)
    shop.stopwatch.race(peers, rounds=1)
    work = f"`verify` a contest of {len(problems)} problems"
    # Real contests hold submissions that are borderline on any given machine, so this is no failure.
    line = faster(f"{work}, cold", cold, peers, 3)
    if surprises:
        names = ", ".join(sorted(Path(path).name for path in surprises))
        line = replace(line, judge=f"{line.judge}; unexpected verdicts: {names}")
    yield line
    yield faster(f"{work}, unchanged", unchanged, peers, 100)
