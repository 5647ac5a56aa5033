"""What the figures were measured on."""

import os
import platform
import re
from pathlib import Path

from measure import call


def cores() -> int:
    return len(os.sched_getaffinity(0))


def describe() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    gcc = call(["g++", "-dumpfullversion"]).strip()
    return (
        f"{model[1] if model else platform.machine()}, {cores()} cores, {gib:.0f} GiB, "
        f"Linux {platform.release()}, GCC {gcc}; load {os.getloadavg()[0]:.1f} at the start."
    )
