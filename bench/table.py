"""The results, as Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from measure import Contender


@dataclass(frozen=True)
class Line:
    work: str
    judge: str
    against: str
    result: str
    target: str
    met: bool | None
    """None when what the target refers to was not measured."""
    peers: Sequence[Contender] = ()


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.{2 if seconds < 10 else 1}f} s"
    return f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"


def timed(contender: Contender) -> str:
    if contender.failure:
        return f"{contender.name}: {contender.failure}"
    if contender.too_slow:
        return f"{contender.name}: stopped after {contender.patience:g} s"
    return f"{contender.name}: {duration(contender.seconds)}"


def within(
    work: str, judge: Contender, floor: Contender, most: float, peers: Sequence[Contender] = ()
) -> Line:
    ratio = judge.seconds / floor.seconds
    result, target = f"{ratio:.2f}x its time", f"at most {most:g}x"
    return Line(work, duration(judge.seconds), timed(floor), result, target, ratio <= most, peers)


def faster(work: str, judge: Contender, rivals: Sequence[Contender], least: float) -> Line:
    """Against the fastest of the rivals."""
    ours, target = duration(judge.seconds), f"{least:g}x faster"
    finished = [rival for rival in rivals if rival.finished]
    if not finished:
        return Line(work, ours, "", "", target, None, rivals)
    best = min(finished, key=lambda rival: rival.seconds)
    ratio = best.seconds / judge.seconds
    others = [rival for rival in rivals if rival is not best]
    return Line(work, ours, timed(best), f"{ratio:.1f}x faster", target, ratio >= least, others)


def memory(work: str, judge: Contender, most_mib: float) -> Line:
    peak = judge.peak_mib
    return Line(f"{work}: memory", f"{peak:.1f} MiB", "", "", f"under {most_mib:g} MiB", peak < most_mib)


def linear(work: str, small: Contender, large: Contender) -> Line:
    """`large` does ten times the work of `small`; a quarter more is allowed for noise."""
    ratio = large.seconds / small.seconds
    result = f"{ratio:.1f}x its time"
    return Line(work, duration(large.seconds), timed(small), result, "linear: at most 12.5x", ratio <= 12.5)


def render(lines: Iterable[Line]) -> str:
    rows = [["work", "judge", "against", "result", "target", "outcome", "peers"], ["---"] * 7]
    for line in lines:
        outcome = {True: "met", False: "**missed**", None: "not measured"}[line.met]
        peers = "; ".join(map(timed, line.peers))
        rows.append([line.work, line.judge, line.against, line.result, line.target, outcome, peers])
    cells = ([" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)
