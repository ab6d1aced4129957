"""Counting solutions on several threads."""

import pytest

import srch
from srch.constraints.backtracking import run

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
def test_threads_count_the_same(text, count, solver, monkeypatch, tmp_path):
    monkeypatch.setattr(run, "SHARED_AFTER", 0)
    (tmp_path / "m.srch").write_text(text)
    model = srch.load(tmp_path / "m.srch")
    alone, shared = (model.solve(solver, find="count", threads=threads) for threads in (1, 2))
    assert (shared.status, shared.cost, shared.count) == (alone.status, alone.cost, count)
