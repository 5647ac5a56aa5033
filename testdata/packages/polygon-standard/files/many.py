import sys
from pathlib import Path

for test, number in enumerate(sys.argv[1:], 3):
    Path(str(test)).write_text(number + "\n")
