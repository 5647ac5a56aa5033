"""Each row sets up its work, races the contenders, and yields lines of the table."""

from collections.abc import Callable, Iterator

from rows import (
    debug,
    edit,
    first_build,
    grade,
    interactive,
    isolation,
    output,
    scale,
    spec,
    stress,
    tiny,
    verify,
)
from table import Line
from workshop import Workshop

ROWS: dict[str, Callable[[Workshop], Iterator[Line]]] = {
    "first-build": first_build.first_build,
    "one": tiny.one,
    "thousand": tiny.thousand,
    "output": output.right,
    "wrong": output.wrong,
    "floats": output.floats,
    "edit": edit.edit,
    "earning": edit.earning,
    "stress": stress.stress,
    "stress-python": stress.with_python,
    "spec": spec.spec,
    "isolation": isolation.cost,
    "busy": isolation.busy,
    "interactive": interactive.round_trips,
    "verify": verify.shipped,
    "debug": debug.debug,
    "scale-cases": scale.more_cases,
    "scale-output": scale.more_output,
    "many": scale.more_problems,
    "class": grade.more_students,
    "contest": verify.contest,
}
