"""A long dialogue between a solution and an interactor."""

import shutil
from collections.abc import Iterator

from measure import Command, Contender
from table import Line, within
from task import PROGRAMS, write_cases
from workshop import Workshop


def round_trips(shop: Workshop) -> Iterator[Line]:
    rounds = shop.size(100_000, 500)
    problem = write_cases(shop.folder("dialogue"), [(str(rounds), "")])
    shutil.copy(PROGRAMS / "interactor.c", problem)
    solution = shop.build("echo.c")
    judge = shop.judge([problem, "-s", solution, "-t", "60s"], 1)
    joined: Command = [shop.build("join.c"), solution, shop.build("interactor.c"), problem / "1.in"]
    floor = Contender("bare pipes", joined, warm_ups=0)
    shop.stopwatch.race([judge, floor], rounds=5, budget=5)
    yield within(f"{rounds:,} round trips", judge, floor, 1.5)
