"""TSPLIB's tours and CVRPLIB's routing problems."""

from decimal import Decimal
from itertools import pairwise, permutations, product
from random import Random

import pytest

import srch
from data.formats.support import (
    BOX,
    ROUTING,
    matrix,
    points,
    read,
    solve,
)


@pytest.mark.parametrize(
    ("metric", "p", "q", "distance"),
    [
        ("EUC_2D", "0 0", "1.5 2", 3),  # 2.5 rounds up, and not to the even number
        ("EUC_2D", "-1 -1", "1.0e+00 0", 2),
        ("EUC_3D", "0 0 0", "2 3 6", 7),
        ("CEIL_2D", "0 0", "1 1", 2),
        ("CEIL_2D", "0 0", "3 4", 5),
        ("ATT", "0 0", "30 10", 10),
        ("ATT", "0 0", "31 10", 11),  # 10.3 goes up
        ("MAN_2D", "0 0", "1.3 -1.3", 3),  # the sum is rounded, and not its parts
        ("MAN_3D", "0 0 0", "1 2 -3", 6),
        ("MAX_2D", "0 0", "1 -2.5", 3),
        ("MAX_3D", "0 0 0", "1 2 4.4", 4),
        ("GEO", "0 0", "0 1", 112),  # a degree is 111.32 km, and 1 is added before truncation
        ("GEO", "0 -0.50", "0 0.50", 186),  # 100 minutes
        ("GEO", "60 0", "60 2", 112),  # the latitude comes first
        ("GEO", "0 0", "0 58.40", 6531),
        ("GEO", "12.34 5.06", "12.34 5.06", 1),
    ],
)
def test_each_metric_rounds_as_tsplib_does(metric, p, q, distance):
    found = read("tsplib(t).distance", points(metric, p, q))
    assert found == {(1, 1): 0, (1, 2): distance, (2, 1): distance, (2, 2): 0}


@pytest.mark.parametrize(
    ("layout", "weights"),
    [
        ("FULL_MATRIX", "99 12 13 14\n12 99 23 24\n13 23 99 34\n14 24 34 99"),
        ("UPPER_ROW", "12 13 14 23\n24 34"),
        ("LOWER_ROW", "12 13 23 14 24 34"),
        ("UPPER_DIAG_ROW", "0 12 13 14 0 23 24 0 34 0"),
        ("LOWER_DIAG_ROW", "0 12 0 13 23 0 14 24 34 0"),
        ("UPPER_COL", "12 13 23 14 24 34"),
        ("LOWER_COL", "12 13 14 23 24 34"),
        ("UPPER_DIAG_COL", "0 12 0 13 23 0 14 24 34 0"),
        ("LOWER_DIAG_COL", "0 12 13 14 0 23 24 0 34 0"),
    ],
)
def test_each_layout_gives_the_same_matrix(layout, weights):
    pairs = product(range(1, 5), repeat=2)
    expected = {(a, b): (10 * min(a, b) + max(a, b)) * (a != b) for a, b in pairs}
    assert read("tsplib(t).distance", matrix(layout, 4, weights)) == expected


@pytest.mark.parametrize("seed", range(24))
def test_tours_with_fixed_edges_agree_with_brute_force(seed):
    rng = Random(seed)
    n, directed = rng.randint(3, 5), seed % 2
    nodes = range(1, n + 1)
    km = {pair: rng.randint(1, 50) for pair in product(nodes, nodes)}
    if not directed:
        km = {(a, b): km[min(a, b), max(a, b)] for a, b in km}
    fixed = [tuple(rng.sample(nodes, 2)) for _ in range(rng.randint(0, 3))]
    section = "FIXED_EDGES_SECTION\n" + "".join(f"{a} {b}\n" for a, b in fixed) + "-1"
    text = matrix("FULL_MATRIX", n, " ".join(map(str, km.values())), "ATSP" if directed else "TSP", section)
    tours = [list(pairwise([1, *rest, 1])) for rest in permutations(nodes[1:])]
    costs = [
        sum(km[edge] for edge in tour)
        for tour in tours
        if all(edge in tour or (not directed and edge[::-1] in tour) for edge in fixed)
    ]
    result = solve("tsplib", file=text)
    assert (result.status, result.cost) == (("optimal", min(costs)) if costs else ("unsolvable", None))


@pytest.mark.parametrize(
    "text",
    [
        BOX.lower(),
        BOX.replace(": ", " "),
        BOX.replace("\n", " \t\r\n\r\n").replace("SECTION", "SECTION :"),
        BOX.replace("EOF\n", ""),
        BOX.replace("TSP", "TSP (A. Author)\nCOMMENT: not GEO\nCOMMENT: DIMENSION 9, no EOF"),
        BOX.replace("EUC_2D", "EUC_2D\nEDGE_WEIGHT_FORMAT: FUNCTION\nDISPLAY_DATA_TYPE: COORD_DISPLAY"),
        BOX.replace("1 0 0\n", "").replace("EOF", "1 0 0"),
        "A small box\n# of 4 towns\n" + BOX,
    ],
)
def test_a_tsplib_file_may_vary(text):
    assert read("tsplib(t)", text) == read("tsplib(t)", BOX)


def test_nodes_keep_their_numbers():
    assert solve("tsplib", file=BOX.replace("4 0 30", "0 0 30")).cost == 140


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        (ROUTING, "Line 1 of `F` gives the TYPE `CVRP`"),
        (ROUTING.replace("TYPE : CVRP\n", ""), "Line 1 of `F` has `CAPACITY`"),
        (BOX.replace("TSP", "SOP"), "sequential ordering"),
        (BOX.replace("TSP", "HCP"), "Hamiltonian cycle"),
        (BOX.replace("EOF", "EDGE_DATA_SECTION\n1 2\n-1"), "Line 9 of `F` has `EDGE_DATA_SECTION`"),
        (BOX.replace("EOF", "FIXED_EDGES :\n1 2\n-1"), "Did you mean `FIXED_EDGES_SECTION`"),
        (BOX.replace("EOF", "FIXED_EDGES_SECTION\n1 5\n-1"), "Line 10 of `F` names node 5"),
        (BOX.replace("EOF", "FIXED_EDGES_SECTION\n1 2\n3\n-1"), "Line 11 of `F` leaves a fixed edge"),
        (BOX.replace("EOF", "EDGE_WEIGHT_SECTION\n1"), "EUC_2D computes them"),
        (BOX.replace("EUC_2D", "XRAY1"), "Line 3 of `F` gives the EDGE_WEIGHT_TYPE `XRAY1`"),
        (BOX.replace("DIMENSION: 4", "DIMENSION: 3"), "of 4 nodes, but the DIMENSION is 3"),
        (BOX.replace("DIMENSION: 4\n", ""), "`F` has no DIMENSION"),
        (BOX.replace("3 40 30", "2 40 30"), "Line 7 of `F` repeats node 2 of line 6"),
        (BOX.replace("40 30", "40 30 5"), "Line 7 of `F` has `3 40 30 5`"),
        (BOX.replace("40 30", "40,5 30"), "`40,5` as a coordinate"),
        (BOX.replace("40 30", "1e999 30"), "too large"),
        (BOX.replace("EOF\n", "") * 2, "Line 9 of `F` repeats the TYPE"),
        (matrix("UPPER_ROW", 3, "0 1 2 0 3 0"), "6 distances, but UPPER_ROW with DIMENSION 3 has 3"),
        (matrix("UPPER_ROW", 10**9, "1"), "`F` is too large"),
    ],
)
def test_a_tour_that_cannot_be_honoured_is_refused(text, phrase, refusal):
    assert phrase in refusal("tsplib", "file", text)


def test_a_routing_problem():
    found = read("cvrplib(t)", ROUTING)
    assert (list(found["nodes"]), list(found["depots"]), found["vehicles"]) == ([1, 2, 3], [1], 2)
    assert (found["capacity"], found["demand"]) == (10, {1: 0, 2: 7, 3: Decimal("4.5")})
    assert [found["distance"][3, node] for node in (1, 2, 3)] == [10, 5, 0]
    assert read("cvrplib(t).vehicles", "VEHICLES: 1\n" + ROUTING) == 1


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        (BOX, "which `tsplib` reads"),
        ("DISTANCE: 200\n" + ROUTING, "has `DISTANCE`"),
        (ROUTING.replace("EOF", "TIME_WINDOW_SECTION\n1 0 9"), "has `TIME_WINDOW_SECTION`"),
        (ROUTING.replace("2 7\n", ""), "DEMAND_SECTION of 2 nodes"),
        (ROUTING.replace("2 7\n", "4 7\n"), "names node 4"),
        (ROUTING.replace("2 7\n", "2 -7\n"), "cannot be negative"),
        (ROUTING.replace("\t1\t\n", ""), "no depot"),
    ],
)
def test_routing_that_cannot_be_honoured_is_refused(text, phrase):
    with pytest.raises(srch.ModelError, match=phrase):
        read("cvrplib(t)", text)
