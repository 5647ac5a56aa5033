import sys

most = 9 if sys.argv[-2:] == ["--group", "small"] else 100
sys.exit(0 if int(input()) <= most else 3)
