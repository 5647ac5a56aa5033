"""Measures judge against floors and peers, and prints a Markdown table. See docs/performance.md."""

import argparse
import fcntl
import os
import shutil
import sys
import time
from pathlib import Path

import machine
from measure import Failure, progress
from peers import Peers
from rows import ROWS
from table import Line, render
from workshop import Workshop

MARKER = ".judge-bench"


def row_names(text: str) -> list[str]:
    names = text.split(",")
    if unknown := [name for name in names if name not in ROWS]:
        raise argparse.ArgumentTypeError(f"no row `{unknown[0]}`; there are {', '.join(ROWS)}")
    return names


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).absolute()


def parse_arguments() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", type=row_names, metavar="NAME,...", help=f"of {', '.join(ROWS)}")
    add("--quick", action="store_true", help="a scaled-down smoke run, whose figures mean nothing")
    add("--judge", type=existing, metavar="BINARY", help="measure this, in place of a release build")
    add("--debug-judge", type=existing, metavar="BINARY", help="likewise for the debug build")
    add("--no-peers", action="store_true", help="neither install nor run the peers")
    add("--contest", type=existing, metavar="PATH", help="a folder of Kattis packages to verify")
    add("--testlib", type=existing, metavar="FILE", help="a testlib.h, for the row `spec` to compare with")
    add("--python", type=existing, metavar="BINARY", help="an optimised Python 3.12 or later, for the peers")
    add("--patience", type=float, default=8, metavar="SECONDS", help="when to stop a peer (default: 8)")
    add("--jobs", type=int, default=2, metavar="N", help="for every contender (default: 2)")
    add("--work", type=Path, default=cache / "judge-bench", metavar="DIR", help="default: %(default)s")
    arguments = parser.parse_args()
    if "contest" in (arguments.only or []) and not arguments.contest:
        parser.error("the row `contest` needs --contest PATH")
    if arguments.jobs < 1 or arguments.patience <= 0:
        parser.error("--jobs and --patience must be positive")
    return arguments


def claim(work: Path) -> None:
    """Holds the folder until this process ends. Parts of it get deleted, so it must not be someone's."""
    work.mkdir(parents=True, exist_ok=True)
    if not (work / MARKER).exists() and any(work.iterdir()):
        raise Failure(f"{work} holds other files; give --work a new or empty folder")
    try:
        fcntl.flock(os.open(work / MARKER, os.O_CREAT | os.O_RDWR, 0o644), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError as error:
        raise Failure(f"another benchmark is using {work}; wait for it to end") from error


def measure_rows(shop: Workshop, names: list[str]) -> tuple[list[Line], list[str]]:
    lines: list[Line] = []
    failures: list[str] = []
    for name in names:
        start = time.monotonic()
        try:
            for line in ROWS[name](shop):
                lines.append(line)
                progress(render([line]).splitlines()[-1])
        except Failure as error:
            failures.append(f"Row `{name}` failed: {error}")
        shop.settle()
        progress(f"{name} took {time.monotonic() - start:.0f} s")
    return lines, failures


def main() -> int:
    arguments = parse_arguments()
    work = arguments.work.absolute()
    claim(work)
    # In CI the judge precompiles nothing, and the rows are about a person's machine.
    os.environ.pop("CI", None)
    hardware = machine.describe()
    peers = Peers(work, not arguments.no_peers, arguments.python, arguments.jobs, arguments.patience)
    shop = Workshop(
        work,
        arguments.judge,
        arguments.debug_judge,
        arguments.jobs,
        arguments.quick,
        arguments.contest,
        arguments.testlib,
        peers,
    )
    progress(f"measuring {shop.release_judge}")
    names = arguments.only or [name for name in ROWS if name != "contest" or shop.contest]
    try:
        lines, failures = measure_rows(shop, names)
    finally:
        shutil.rmtree(shop.scratch)

    notes = [hardware, f"{shop.jobs} jobs; isolation: {', '.join(sorted(shop.sandboxes)) or 'as named'}."]
    notes += peers.notes + failures
    if shop.quick:
        notes.append("A scaled-down smoke run: the figures say nothing about the targets.")
    print(render(lines), "", *(f"- {note}" for note in notes), sep="\n")
    return 1 if failures or any(peer.failure for line in lines for peer in line.peers) else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError) as failure:
        progress(f"error: {failure}")
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
