import sys
from pathlib import Path

from library import OFFSET

file = Path("extra.txt")
extra = int(file.read_text()) if file.exists() else 0
print(int(input()) * int(sys.argv[1]) + OFFSET + extra)
