"""How far past a limit a run goes, on models that are slow or large in one phase each."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.harness import ROOT, Bench

SECONDS, MEGABYTES = 2.0, 200
_LONGEST = 12  # seconds for a run to fill its memory in

DIALS = """
state x[1..40]: 0..3 = 0
operator turn(i: 1..39) effect x[i] := (x[i] + 1) % 4, x[i + 1] := (x[i + 1] + x[i]) % 4
goal x[i] == 3 for i in 1..40
"""
RULER = """
param n = 40
var x[1..n]: 0..n * n * n
constraint x[i] < x[i + 1] for i in 1..n - 1
constraint alldifferent(x[j] - x[i] for i in 1..n for j in i + 1..n)
minimize x[n]
"""
LARGE = """
var x[1..150_000]: 0..9
constraint x[i] * x[i + 1] != x[i + 2] + 1 for i in 1..149_998
"""
LINE = "state x: 0..{0} = 0  operator up effect x += 1  goal x == {0}\n"
PIGEONS = "var x[1..30]: 1..29  constraint x[i] != x[j] for i in 1..30 for j in 1..i - 1"
WIDE = """
state x[0..59]: 0..999 = 0
operator mix(i: 0..59, j: 0..29)
    effect x[i] := (x[i] * x[j] + x[(i + j) % 60] * j + x[(i * j) % 60] + 1) % 1000
goal x[i] == 7 * i for i in 0..59
"""
PDDL = """
(define (domain d) (:predicates (p ?a ?b ?c ?d) (q ?a))
  (:action a :parameters (?a ?b ?c ?d) :precondition (and (q ?a) (q ?b) (q ?c) (q ?d))
    :effect (and (p ?a ?b ?c ?d) (not (q ?a)))))
(define (problem p) (:domain d) (:objects {}) (:init {}) (:goal (p o1 o2 o3 o4)))
""".format(" ".join(f"o{i}" for i in range(35)), " ".join(f"(q o{i})" for i in range(35)))

_SEARCHES = ("auto", "bfs", "dfs", "ids", "ucs", "astar:auto", "idastar", "bidirectional", "dfs:lmcut")
_CONSTRAINT_SOLVERS = ("auto", "ac3", "anneal", "genetic", "cpsat", "python-constraint")

# A title, a model, and the command's words less the file.
CASES = [
    ("reading", "# é\n" * 40_000_000 + PIGEONS, "run -s backtrack"),
    ("parsing", f"const xs = [{'1, ' * 4_000_000}]\n{DIALS}", "run"),
    ("sorting", f"const xs = sorted((i * 7919 % 1000003, i) for i in 1..3_000_000)\n{DIALS}", "run"),
    ("building a set", f"const xs = set(product(1..3000, 1..3000))\n{DIALS}", "run"),
    ("grounding", LARGE.replace("150_000", "900_000").replace("149_998", "899_998"), "run"),
    ("reading PDDL", PDDL, "run"),
    ("listing initial states", DIALS.replace("0..3 = 0", "0..3"), "run -s bfs"),
    ("generating and compiling code", WIDE, "run -s bfs"),
    *((f"searching by {name}", DIALS, f"run -s {name}") for name in _SEARCHES),
    *((f"optimizing by {name}", RULER, f"run -s {name}") for name in _CONSTRAINT_SOLVERS),
    *((f"lowering for {name}", LARGE.replace("150_", "20_").replace("149_", "19_"), f"run -s {name}")
      for name in ("ac3", "min-conflicts", "cpsat", "python-constraint")),
    ("unrolling", DIALS, "run -s cpsat"),
    ("assigning", PIGEONS, "run -s bfs"),
    ("replaying", LINE.format(6_000_000), "run -s bfs"),
    ("explaining", PIGEONS + "  constraint alldifferent(x)", "run"),
    ("listing", "var x[1..30]: 0..9", "run --all"),
    ("tracing", DIALS, "run -s ucs --trace"),
    ("drawing a page", DIALS, "run -s ucs --html page.html"),
    ("each start", DIALS.replace("0..3 = 0", "0..3"), "run --each-start"),
    ("checking", DIALS + "heuristic h = count(x[i] != 3 for i in 1..40)", "check"),
    ("exploring", DIALS, "explore"),
]  # fmt: skip


class Seen(NamedTuple):
    seconds: float  # from the start of the process, or from Ctrl-C
    megabytes: float
    code: int
    answer: dict[str, object]


def observe(model: Path, words: str, *options: str, press: float | None = None) -> Seen:
    """Memory is the greatest sum over the processes, where each counts its own mark since the last look."""
    line = [sys.executable, "-m", "srch", *words.split(), str(model), "--json", *options]
    environment = {**os.environ, "SRCH_CACHE_DIR": str(model.parent / "cache"), "PYTHONPATH": str(ROOT)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(line, stdout=output, cwd=model.parent, env=environment)
        while process.poll() is None:
            if press is not None and time.perf_counter() - started > press:
                process.send_signal(signal.SIGINT)
                started, press = time.perf_counter(), None
            with suppress(psutil.Error, OSError):
                peak = max(peak, sum(map(_mark, (process, *process.children(recursive=True)))))
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                process.wait(0.02)
        seconds = time.perf_counter() - started
        output.seek(0)
        return Seen(seconds, peak / 2**20, process.returncode, json.load(output))


def _mark(process: psutil.Process) -> int:
    """Linux keeps the largest resident size, and starts again when asked."""
    if sys.platform != "linux":
        return int(process.memory_info().rss)
    words = Path(f"/proc/{process.pid}/status").read_text().split()
    Path(f"/proc/{process.pid}/clear_refs").write_text("5")
    return int(words[words.index("VmHWM:") + 1]) << 10 if "VmHWM:" in words else 0


def rows(bench: Bench) -> Iterator[str]:
    late, large, slow = [], [], []
    model = bench.scratch / "model.srch"
    for title, text, words in CASES:
        model.write_text(text, encoding="utf-8")
        timed = observe(model, words, "--time-limit", str(SECONDS))
        held = observe(model, words, "--memory-limit", str(MEGABYTES), "--time-limit", str(_LONGEST))
        pressed = observe(model, words, press=SECONDS)
        if not {timed.code, held.code, pressed.code} <= {0, 1, 3, 130}:
            sys.exit(f"{title}: {timed.answer} {held.answer} {pressed.answer}")
        late.append((timed.seconds - SECONDS, title))
        large.append((held.megabytes / MEGABYTES - 1, title))
        slow.append((pressed.seconds if pressed.code == 130 else 0, title))
    cases = f"worst of {len(CASES)}"
    yield f"| Past `--time-limit`, {cases}: {max(late)[1]} | | | | {max(late)[0]:.2f} | | | | ≤ 1 s |"
    yield f"| Past `--memory-limit`, {cases}: {max(large)[1]} | | | | | | | {max(large)[0]:+.0%} | ≤ 10% |"
    yield f"| After Ctrl-C, {cases}: {max(slow)[1]} | | | | {max(slow)[0]:.2f} | | | | |"
