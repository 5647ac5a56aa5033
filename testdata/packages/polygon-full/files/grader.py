from pathlib import Path

NUMBER = int(Path("in.txt").read_text())


def answer(number: int) -> None:
    Path("out.txt").write_text(f"{number}\n")
