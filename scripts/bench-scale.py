#!/usr/bin/env python3
"""Measures how the judge's time and memory grow with the amount of work.

usage: bench-scale.py JUDGE [PROBLEMS...]

Each problem has 20 solutions and 50 tiny cases. By default it judges 10 problems, then 100.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOLUTIONS = 20
CASES = 50


def lay_out(root: Path, problems: int) -> None:
    program = shutil.copy("/bin/cat", root)
    for problem in range(problems):
        cases = root / f"problems/p{problem}/cases"
        solutions = root / f"solutions/p{problem}"
        cases.mkdir(parents=True)
        solutions.mkdir(parents=True)
        for case in range(CASES):
            for extension in ("in", "out"):
                (cases / f"{case}.{extension}").write_text(f"{problem} {case}\n")
        for solution in range(SOLUTIONS):
            os.link(program, solutions / f"cat{solution}")


def measure(judge: Path, problems: int) -> str:
    with tempfile.TemporaryDirectory() as root:
        lay_out(Path(root), problems)
        environment = {**os.environ, "JUDGE_CACHE_DIR": f"{root}/.cache"}
        command = [str(judge), "problems", "--quiet", "--json", "report.json"]
        start = time.monotonic()
        process = subprocess.Popen(command, cwd=root, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - start
    if status != 0:
        sys.exit("the judge did not accept every solution")
    runs = problems * SOLUTIONS * CASES
    mib = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{runs} runs: {seconds:.1f} s, {seconds / runs * 1000:.2f} ms each, peak {mib:.0f} MiB"


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for problems in sys.argv[2:] or ["10", "100"]:
        print(measure(Path(sys.argv[1]).resolve(), int(problems)), flush=True)


if __name__ == "__main__":
    main()
