"""One backtracking search shared by a pool."""

from itertools import cycle

import pytest

import srch
from constraints.backtracking.structured_problems import problems
from constraints.backtracking.support import VARIANTS, assert_agrees
from constraints.random_problems import Generator
from srch.constraints.backtracking import sharing
from srch.constraints.backtracking.run import BacktrackingRun
from srch.problem.outcome import Options
from srch.system.pool import Threads

QUEENS = """
var row[1..6]: 1..6
constraint alldifferent(row[c] for c in 1..6)
constraint abs(row[a] - row[b]) != b - a for a in 1..6 for b in 1..6 if a < b
"""
WIDE = "var x: 0..5000 var y: 0..5000 var free: 1..3 constraint x + 50 * y == 5000"
TIED = "var x[1..5]: 0..3 constraint sum(x[i] for i in 1..5) >= 7 minimize sum(x[i] for i in 1..5)"
NONE = "var x[1..5]: 1..4 constraint x[a] != x[b] for a in 1..5 for b in 1..5 if a < b"


@pytest.mark.parametrize("solver", ["backtrack:forward-checking", "ac3", "ac3:least-constraining"])
@pytest.mark.parametrize(("text", "count"), [(QUEENS, 4), (WIDE, 303), (TIED, 155), (NONE, 0)])
def test_threads_count_the_same(text, count, solver, force, tmp_path):
    force("split")
    (tmp_path / "m.srch").write_text(text)
    model = srch.load(tmp_path / "m.srch")
    alone, shared = (model.solve(solver, find="count", threads=threads) for threads in (1, 2))
    assert (shared.status, shared.cost, shared.count) == (alone.status, alone.cost, count)


class Neighbours:
    """Stands in for a cluster, with workers that hand back their part at the first chance."""

    def __init__(self, problem):
        self.problem = problem

    def pool(self, make_worker, _):
        pool = Threads(2, srch.Budget(), lambda budget: make_worker(self.problem, budget)[0])
        pool.task_seconds = 0
        return pool


@pytest.mark.parametrize("after", [0, 60, 400])
def test_parts_that_are_cut_anywhere_agree_with_brute_force(after, monkeypatch, force):
    """Counting, listing and optimising, in every variant."""
    parts, search_part = [], sharing.search_part
    monkeypatch.setattr(sharing, "search_part", lambda *task: parts.append(1) or search_part(*task))
    monkeypatch.setattr(Options, "remote_for", lambda _, problem: Neighbours(problem))
    advance = BacktrackingRun.advance  # a run shares its work only once its effort has no limit
    monkeypatch.setattr(BacktrackingRun, "advance", lambda run: advance(run, after) or advance(run))
    force("split", "stepwise")
    cases = [*problems(4), *((seed, Generator(seed).problem()) for seed in range(after, after + 12))]
    for (note, problem), variant in zip(cases, cycle(VARIANTS)):
        assert_agrees(problem, variant, note)
    assert len(parts) > 4 * len(cases)
