//! `stress` runs Python generators and references in forks, and they behave as in a fresh interpreter.

use crate::support::{Desk, ECHO, Run, needs};

const GENERATOR: &str = "import sys\nprint(sys.argv[1])\n";

/// Stresses a solution that copies its input.
fn stress(generator: &str, reference: &str, flags: &str) -> Run {
    let desk = Desk::new();
    desk.write("p/gen.py", generator).write("p/brute.py", reference).write("p/echo.rs", ECHO);
    desk.judge(&format!("stress p --runs 12 --no-shrink {flags}"))
}

#[test]
fn only_the_generator_and_the_reference_are_forks_and_never_under_strict() {
    needs!("python3");
    let desk = Desk::new();
    let is_fork = "import sys\nis_fork = sys._getframe().f_back is not None\n";
    desk.write("p/gen.py", format!("{is_fork}print(sys.argv[1], is_fork)\n"));
    // An ordinary run of the reference fails.
    desk.write("p/brute.py", format!("{is_fork}assert is_fork\nprint(input().endswith('True'))\n"));
    desk.write("p/fast.py", format!("{is_fork}print(not is_fork)\n"));
    desk.judge("stress p --runs 12").exits(0).says("12 runs");
    desk.judge("stress p --runs 12 --sandbox strict").exits(2).says("AssertionError");
}

#[test]
fn all_that_an_interpreter_prints_as_it_exits_is_kept() {
    needs!("python3");
    // If a fork lost the copy, it would agree with this solution, and the failure would be missed.
    let desk = Desk::new();
    desk.write("p/gen.py", GENERATOR).write("p/silent.rs", "fn main() {}");
    for reference in [
        "print(open(0).read(), end='')",
        "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())\nexit()",
        "out = open(1, 'w')\nout.write(input())",
        "import sys\nsys.kept = open('/dev/stdout', 'w')\nsys.kept.write(open('/dev/stdin').read())",
        "import atexit\natexit.register(print, input())",
        "import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.01), print(input()))).start()",
        "class Late:\n    def __del__(self):\n        print(line)\nline = input()\nlate = Late()",
        "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint(input())",
        "def main():\n    print(input())\nif __name__ == '__main__':\n    main()",
    ] {
        desk.write("p/brute.py", reference);
        desk.judge("stress p -s p/silent.rs --runs 1 --no-shrink").exits(1).says("expected `1`");
    }
}

#[test]
fn nothing_passes_from_one_run_to_the_next() {
    needs!("python3");
    // An ordinary run would put a reference's wrong answer right, so it is the generator that looks for marks.
    for (mark, is_marked) in [
        ("math.seen = 1", "hasattr(math, 'seen')"),
        ("open('seen', 'w').close()", "os.path.exists('seen')"),
        ("os.environ['SEEN'] = '1'", "'SEEN' in os.environ"),
    ] {
        let generator =
            format!("import math, os, sys\nprint('old' if {is_marked} else sys.argv[1])\n{mark}\n");
        stress(&generator, "line = input()\nassert line != 'old'\nprint(line)\n", "-j 1").exits(0);
    }
    // The child that is left behind makes its file while a later run waits.
    let generator = "import os, sys, time\nif sys.argv[1] == '1' and not os.fork():\n    os.closerange(0, 3)\n    time.sleep(0.03)\n    \
        open('seen', 'w')\n    os._exit(0)\nif sys.argv[1] == '2':\n    time.sleep(0.1)\n    \
        if os.path.exists('seen'):\n        os.remove('seen')\n        sys.argv[1] = 'old'\nprint(sys.argv[1])\n";
    stress(generator, "line = input()\nassert line != 'old'\nprint(line)\n", "-j 1").exits(0);
}

#[test]
fn a_generator_that_takes_no_seed_still_varies() {
    needs!("python3");
    let run = stress("import random\nprint(random.getrandbits(64))\n", "print(input())\n", "-j 1").exits(0);
    assert!(!run.stderr.contains("the same input"), "{}", run.stderr);
    stress("print(1)\n", "print(input())\n", "-j 1").says("every seed gave the same input");
}

#[test]
fn a_failure_is_that_of_an_ordinary_run() {
    needs!("python3");
    let reference = "n = int(input())\nprint(n)\nassert n < 9, 'too large'\n";
    let run = stress(GENERATOR, reference, "").exits(2).says("failed with seed 9").says("too large");
    assert!(!run.stdout.contains("<string>"), "{}", run.stdout);
    stress("import sys\nprint(1)\nsys.exit(int(sys.argv[1]) // 5)\n", "print(1)\n", "")
        .exits(2)
        .says("with seed 5");
    // A run that is too slow for a fork is no failure.
    stress(GENERATOR, "import time\nn = input()\ntime.sleep(0.4 * (n == '3'))\nprint(n)\n", "").exits(0);
}

#[test]
fn a_file_named_like_a_standard_module_is_the_one_imported() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/gen.py", "import string, sys\nprint(string.next() + sys.argv[1])\n");
    desk.write("p/string.py", "def next():\n    return 'own'\n").write("p/echo.rs", ECHO);
    desk.write("p/brute.py", "line = input()\nassert line.startswith('own')\nprint(line)\n");
    desk.judge("stress p -s p/echo.rs --runs 12").exits(0);
}
