"""The debug profile, which `cargo run` uses."""

import statistics
from collections.abc import Iterator

from measure import Run, require, succeeds
from rows.output import numbers
from table import Line, duration, memory
from workshop import REPOSITORY, Json, Workshop, cases


def debug(shop: Workshop) -> Iterator[Line]:
    own_times: list[float] = []

    def check(run: Run, report: Json) -> None:
        succeeds(run)
        require({case["verdict"] for case in cases(report)} == {"AC"}, "not every case got AC")
        # As if the cases were shared out perfectly, which is the harder figure to come close to.
        own_times.append(sum(case["wall_ms"] for case in cases(report)) / 1000 / shop.jobs)

    judge = shop.judge_reporting([REPOSITORY / "problems/coin-tower"], check, shop.debug_judge)
    size = shop.size(100, 1)
    comparing = shop.judge_task(numbers(shop, size), binary=shop.debug_judge)
    comparing.warm_ups = 0
    shop.stopwatch.race([judge, comparing], budget=1.5)
    total, own = judge.seconds, statistics.median(own_times[judge.warm_ups :])
    against, result = f"its solutions: {duration(own)}", f"{duration(total - own)} more"
    yield Line("debug build, coin-tower", duration(total), against, result, "50 ms more", total - own <= 0.05)
    yield memory(f"debug build, {size} MB of output", comparing, 64)
