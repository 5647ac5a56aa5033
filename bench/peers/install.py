"""One virtual environment per peer, on a Python built with optimisations."""

import shutil
from pathlib import Path

from measure import Failure, call, progress, require

PACKAGES: dict[str, list[str]] = {
    # It imports distutils, which Python 3.12 leaves to setuptools.
    "online-judge-tools": ["setuptools"],
    "bapctools": [],
    "problemtools": [],
    "pisek": [],
}
SUITABLE = """
import sys, sysconfig
sys.exit(sys.version_info < (3, 12) or "--enable-optimizations" not in sysconfig.get_config_var("CONFIG_ARGS"))
"""
DESCRIBE = """
import importlib.metadata, platform, sys
print(sys.argv[1], importlib.metadata.version(sys.argv[1]), "on optimised Python", platform.python_version())
"""


def is_suitable(python: str | Path) -> bool:
    try:
        call([python, "-c", SUITABLE])
    except Failure:
        return False
    return True


def optimised_python(work: Path, chosen: Path | None) -> Path:
    if chosen:
        require(is_suitable(chosen), f"{chosen} is not a Python 3.12 or later built with optimisations")
        return chosen
    own = work / "python/bin/python"
    for candidate in [own, *map(shutil.which, ["python3.12", "python3.13", "python3"])]:
        if candidate and is_suitable(candidate):
            return Path(candidate)
    require(
        bool(shutil.which("micromamba")), "no optimised Python 3.12: give --python, or install micromamba"
    )
    call(["micromamba", "create", "-q", "-y", "-p", work / "python", "-c", "conda-forge", "python=3.12"])
    return own


def install(package: str, work: Path, python: Path | None) -> tuple[Path, str]:
    """Returns the environment and its description. A finished one is reused."""
    home = work / "peers" / package
    done = home / "installed"
    if not done.exists():
        progress(f"installing {package}")
        call([optimised_python(work, python), "-m", "venv", "--clear", home])
        call([home / "bin/python", "-m", "pip", "install", "-q", package, *PACKAGES[package]])
        done.write_text(call([home / "bin/python", "-c", DESCRIBE, package]).strip())
    return home, done.read_text()
