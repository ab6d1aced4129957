"""DIMACS graphs."""

import pytest

from data.formats.support import PATH, read, solve


@pytest.mark.parametrize(
    "text",
    [
        PATH,
        "A path\nc e 1 3\nc-----\n" + PATH.replace("edge", "col").upper(),
        "p edge 4 4\ne 1 2\ne 2 3",
        "p edge 4 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2",
        "p edge 4 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2",
        "p edge 4 3\ne 01 2 1\ne 2 2\ne 2 3  # last\nv 1 5 5",
        "e 1 2\ne 3 2\nn 4",
    ],
)
def test_a_graph_may_vary(text):
    graph = read("dimacs(t)", text)
    assert (list(graph["nodes"]), list(graph["edges"])) == (list("1234"), [("1", "2"), ("2", "3")])
    assert ["".join(others) for others in graph["neighbours"].values()] == ["2", "13", "2", ""]
    assert solve("map_colouring", graph=text).cost == 2


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("c nothing", "`F` has no nodes"),
        (PATH.replace("4 2", "4 3"), "Line 1 of `F` promises 3 edges, but the file lists 2"),
        (PATH.replace("2 3", "2 5"), "Line 3 of `F` names the node `5`"),
        (PATH.replace("2 3", "2 3 7"), "with a weight"),
        (PATH + "n 1 3", "with a weight"),
        (PATH + "f 1 2", "allowed colours"),
        (PATH + PATH, "Line 4 of `F` is a second `p` line"),
        (PATH.replace("edge", "cnf"), "`p cnf 4 2`"),
        (PATH.replace("4", "9" * 12), "too large"),
        ("e A B\nB C", "Line 2 of `F` has `B C`, which is no DIMACS line"),
        ("e A B\nCA OR", "Line 2 of `F` has `CA OR`"),
        ("e New York Vermont", "no space inside a name"),
    ],
)
def test_a_faulty_graph_is_refused(text, phrase, refusal):
    assert phrase in refusal("map_colouring", "graph", text)
