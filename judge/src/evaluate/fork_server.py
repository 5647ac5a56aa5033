"""Runs the script named by its argument once for each request, in a fork of this interpreter.

A request is two messages: the arguments, each ended by a zero byte, and the input. The reply is the output.
After any run that is not a clean success it exits without a reply, and the judge runs the script afresh.
"""

import _thread
import atexit
import gc
import os
import sys

# Importing these prints nothing and reads nothing, and `random` seeds itself again in a fork.
PRELOADED = """argparse array bisect collections copy dataclasses decimal fractions functools heapq itertools
math operator random re string threading typing"""

script = sys.argv[1]
requests, replies = os.dup(0), os.dup(1)
# These are read and written without buffers, so that a fork inherits none.
stdin = os.open(".", os.O_TMPFILE | os.O_RDWR, 0o600)
os.dup2(stdin, 0)
os.close(stdin)


def read(descriptor: int, most: int) -> bytes:
    parts = []
    while most > 0:
        part = os.read(descriptor, min(most, 1 << 16))
        if not part:
            break
        parts.append(part)
        most -= len(part)
    return b"".join(parts)


def write(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


def receive() -> bytes:
    length = read(requests, 8)
    if len(length) < 8:
        os._exit(0)
    return read(requests, int.from_bytes(length, "little"))


def reply(message: bytes) -> None:
    write(replies, len(message).to_bytes(8, "little") + message)


def preload(words: "tuple[str, ...]") -> None:
    """Gives up if a file of the user's stands in for a standard module, since its state would be shared."""
    before = set(sys.modules)
    for name in PRELOADED.split():
        if name in words:
            __import__(name)
    standard = os.path.dirname(os.__file__) + "/"
    for name in set(sys.modules) - before:
        if not (getattr(sys.modules[name], "__file__", None) or standard).startswith(standard):
            os._exit(1)


def state() -> object:
    """What a script can change, such that the interpreter has something to do when it exits."""
    return len(sys.modules), atexit._ncallbacks(), _thread._count(), sys.stdout, sys.stdout.closed


def run(arguments: bytes, output: int) -> None:
    """Tearing the interpreter down takes longer than most runs, so that is done only if it could print."""
    os.dup2(output, 1)
    for descriptor in output, requests, replies:
        os.close(descriptor)
    sys.argv = [script] + [os.fsdecode(argument) for argument in arguments.split(b"\0")[:-1]]
    try:
        exec(code, vars(sys.modules["__main__"]))  # noqa: S102
    except SystemExit as end:
        if end.code is not None and not (isinstance(end.code, int) and end.code == 0):
            raise
    if state() == at_start and not any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects()))):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)
    gc.unfreeze()
    sys.exit(0)


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


sys.path[0] = os.path.dirname(os.path.realpath(script))
with open(script, "rb") as source:
    code = compile(source.read(), script, "exec")
preload(code.co_names)
# Nothing else may hold the script's module, or its objects would be torn down in another order.
own_module, sys.modules["__main__"] = sys.modules["__main__"], type(sys)("__main__")
vars(sys.modules["__main__"]).update(
    __file__=script, __builtins__=sys.modules["builtins"], __annotations__={}
)
at_start, files = state(), os.listdir()
# From here on, `gc.get_objects` gives only what the script made.
gc.freeze()
reply(b"")

while True:
    arguments, given = receive(), receive()
    os.ftruncate(0, 0)
    os.lseek(0, 0, os.SEEK_SET)
    write(0, given)
    os.lseek(0, 0, os.SEEK_SET)
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        os.close(reader)
        run(arguments, writer)
    os.close(writer)
    printed = read(reader, sys.maxsize)
    os.close(reader)
    # No process and no file may pass from one run to the next.
    if os.waitpid(child, 0)[1] != 0 or has_children() or os.listdir() != files:
        os._exit(1)
    reply(printed)
