"""Models that never end, and real processes to run them in."""

import json
import time

import psutil

PATIENCE = 120  # seconds; the machine may be busy

DIALS = """
state x[1..40]: 0..3 = 0
operator turn(i: 1..39) effect x[i] := (x[i] + 1) % 4, x[i + 1] := (x[i + 1] + x[i]) % 4
goal x[i] == 3 for i in 1..40
"""
# Any solver soon has an answer, and none can prove it the best.
SPREAD = """
var x[1..60]: 0..9
maximize sum(x[i] != x[j] for i in 1..60 for j in 1..i - 1 if (i * j + i) % 3 == 0)
"""
PIGEONS = "var x[1..30]: 1..29  constraint x[i] != x[j] for i in 1..30 for j in 1..i - 1"
# Hashing this is one call of C, which holds the interpreter for minutes.
DEAF = """
const row = (1, 2, 3, 4, 5, 6, 7, 8)
const a = ({})
const hashed = {{a for i in 1..300_000}}
var x: 0..1
expect solutions 2
""".format("row, " * 5000)
HUNGRY = """
const text = "{}"
const many = [text + str(i) for i in 1..4000]
var x: 0..1
expect solutions 2
""".format("a" * 20_000)

FAMILIES = {
    "best-first": (DIALS, "ucs"),
    "depth-first": (DIALS, "ids"),
    "derived": (DIALS, "astar:auto"),
    "backtracking": (SPREAD, "ac3"),
    "local": (SPREAD, "anneal"),
    "cpsat": (SPREAD, "cpsat"),
    "python-constraint": (SPREAD, "python-constraint"),
    "unrolling": (DIALS, "cpsat"),
    "assigning": (PIGEONS, "bfs"),
}


def finish(process):
    """The exit code, and standard output, which must be one JSON object."""
    out, err = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in err, err
    return process.returncode, json.loads(out)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def family(process):
    return psutil.Process(process.pid).children(recursive=True)


def at_work(process, seconds=0.7):
    """Wait until the command's processes have used so much CPU time, and give them."""

    def busy():
        assert process.poll() is None, process.communicate()
        members = family(process)
        return sum(sum(member.cpu_times()[:2]) for member in members) > seconds and members

    return wait_until(busy)


def is_gone(member):
    try:
        return member.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
