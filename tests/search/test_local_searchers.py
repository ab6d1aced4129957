"""Beam search and hill climbing."""

from random import Random
from string import ascii_uppercase

import pytest

import srch
from search.test_ties import graph, pairs, route, taken
from srch.system.paths import forcing

QUEENS = """
state row[1..8]: 1..8
def attacks() = count(row[a] == row[b] or abs(row[a] - row[b]) == b - a for a in 1..8 for b in a + 1..8)
operator move(column: 1..8, to: 1..8) pre row[column] != to effect row[column] := to
goal attacks() == 0
guide clashes = attacks()
"""


def test_a_narrow_beam_misses_what_a_wider_one_finds():
    model = graph(pairs("SA SB AC BG"), {"S": 2, "A": 1, "B": 2, "C": 1, "G": 0})
    narrow, wide = (model.solve("beam", width=width) for width in (1, 2))
    assert (narrow.status, narrow.stopped) == ("unknown", "effort") and "width 1" in narrow.reason
    assert (wide.status, route(wide)) == ("solved", "SBG")


@pytest.mark.parametrize("seed", range(20))
def test_a_beam_takes_the_best_of_each_depth(seed):
    rng, names = Random(seed), [*ascii_uppercase[:9], "S"]
    edges = {(a, b): 1 for a in names for b in names if rng.random() < 0.3} or {("S", "A"): 1}
    h, width = {name: rng.randrange(5) for name in names}, rng.randint(1, 3)
    expected, beam = "", ["S"]
    while beam:
        expected += "".join(beam)
        children = {to for state, to in edges if state in beam and to not in expected}
        beam = sorted(children, key=lambda name: (h[name], name))[:width]
    expected = "".join(expected.partition("G")[:2])
    found = taken(graph(edges, h), "beam", width=width, ties="name")
    assert found == expected


def test_hill_climbing_stops_at_a_local_minimum_and_on_a_plateau():
    h = {"S": 3, "A": 2, "B": 2, "C": 2, "D": 3, "G": 0}
    plateau, dip = graph(pairs("SA AB BC CG"), h), graph(pairs("SA AD DG"), h)
    statuses = [plateau.solve("hill-climbing", sideways=most, restarts=0).status for most in (0, 1, 2)]
    assert statuses == ["unknown", "unknown", "solved"]
    stuck = dip.solve("hill-climbing", restarts=0)
    assert (stuck.status, stuck.stats["expanded"]) == ("unknown", 2) and "stuck" in stuck.reason
    assert route(dip.solve("hill-climbing")) == "SADG"  # a restart wanders over the ridge


def test_restarts_draw_from_all_the_initial_states():
    model = srch.loads(QUEENS)
    results = [model.solve("hill-climbing", sideways=0, seed=seed) for seed in range(3)]
    assert all(result.status == "solved" for result in results)
    assert len({result.plan.initial for result in results}) == 3


@pytest.mark.parametrize("solver", ["beam:width=9", "hill-climbing:seed=4", "hill-climbing:ff", "beam:auto"])
def test_both_speeds_agree(solver, gallery):
    model, found = srch.load(gallery / "blocks.srch"), []
    for speed in "python", "native":
        with forcing(speed):
            result = model.solve(solver)
        found.append((result.plan.labels, result.stats["expanded"]))
    assert found[0] == found[1]


@pytest.mark.parametrize("solver", ["beam", "hill-climbing"])
def test_a_row_gives_a_trace_a_page_and_a_place_in_compare(solver, command, gallery, tmp_path):
    page = tmp_path / "page.html"
    ran = command("run", gallery / "romania.srch", "-s", solver, "--trace", "--html", page)
    assert ran.code == 0 and f"Trace of {solver}:" in ran.out and f"Search by {solver}" in page.read_text()
    (run,) = command("compare", gallery / "romania.srch", "-s", solver, "--json").json["runs"]
    assert (run["status"], run["complete"], run["optimal"]) == ("solved", "no", "no")
    assert solver in command("run", "--help").out
