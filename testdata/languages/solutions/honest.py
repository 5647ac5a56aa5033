import sys
import tempfile
import threading


def depth(n: int) -> int:
    return depth(n - 1) + 1 if n else 0


sys.setrecursionlimit(10**6)
with open("/dev/stdin") as stdin, tempfile.TemporaryFile("w+") as file:
    file.write(stdin.read())
    file.seek(0)
    threading.Thread(target=print, args=[depth(int(file.read()))]).start()
