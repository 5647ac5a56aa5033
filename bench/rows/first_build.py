"""The README's first command, on a fresh clone."""

import resource
import tomllib
from collections.abc import Iterator

from measure import call
from table import Line
from workshop import REPOSITORY, Workshop


def cpu_seconds(shop: Workshop, settings: list[str]) -> float:
    """The crates are already downloaded, and nothing is built."""
    clone = shop.folder("clone")
    call(["git", "clone", "--quiet", REPOSITORY, clone])
    call(["cargo", "fetch", "--locked"], clone)
    command = [
        "cargo",
        "run",
        "--target-dir=target",
        *(f"--config={setting}" for setting in settings),
        "-p",
        "judge",
    ]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    call(["env", f"JUDGE_CACHE_DIR={clone}/cache", *command, "--", "problems/coin-tower"], clone)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def first_build(shop: Workshop) -> Iterator[Line]:
    if shop.quick:
        return
    tuned = tomllib.loads((REPOSITORY / "Cargo.toml").read_text())["profile"]["dev"]["package"]
    profiles = ["profile.dev", *(f"profile.dev.package.{name}" for name in tuned)]
    ours = cpu_seconds(shop, [])
    plain = cpu_seconds(shop, [f"{profile}.opt-level=0" for profile in profiles])
    work, against = "the first `cargo run` of a fresh clone", f"unoptimised: {plain:.0f} CPU s"
    result = f"{ours / plain:.2f}x its time"
    yield Line(work, f"{ours:.0f} CPU s", against, result, "at most 1.35x", ours <= 1.35 * plain)
