"""`subcircuit`, `connected` and exact covers, against brute force."""

from itertools import combinations, compress, product
from random import Random

import pytest

import srch
from random_models.terms import connected, subcircuit
from srch.solvers import SOLVERS, Proves

EVERY_KIND = ["ac3", "backtrack", "cpsat", "python-constraint", "dfs", "anneal"]


def agrees(solver, text, truths):
    model = srch.loads(text)
    if SOLVERS[solver].proves is not Proves.NOTHING:
        assert model.solve(solver, find="count").count == sum(truths), text
    elif any(truths):
        assert model.solve(solver).solution is not None, text


@pytest.mark.parametrize("solver", EVERY_KIND)
def test_subcircuit(solver, one_child):
    holds = [subcircuit(dict(enumerate(each, 1))) for each in product(range(5), repeat=4)]
    agrees(solver, "var next[1..4]: 0..4 constraint subcircuit(next)", holds)
    agrees(solver, "var next[1..4]: 0..4 constraint not subcircuit(next)", [not each for each in holds])


@pytest.mark.parametrize("solver", EVERY_KIND)
def test_connected(solver, one_child):
    for seed in range(12 if solver == "ac3" else 2):
        rng = Random(seed)
        edges = rng.sample(list(product(range(6), range(7))), 9)
        negation = "not " * (seed == 1)
        text = f"""
            const edge = {edges}
            var on[0..5], open[0..3]: bool
            constraint {negation}connected(
                (n for n in 0..5 if n == {seed} or on[n]), (edge[e] for e in 0..8 if e > 3 or open[e]))
        """
        truths = [
            connected([n for n in range(6) if n == seed or bits[n]], compress(edges, bits[6:] + (1,) * 5))
            != bool(negation)
            for bits in product((0, 1), repeat=10)
        ]
        agrees(solver, text, truths)


@pytest.mark.parametrize("solver", ["auto", "bfs", "cpsat"])
def test_they_serve_as_goals(solver):
    model = srch.loads("""
        const Cell = product(0..2, 0..2)
        state road[p: Cell]: bool = p in {(0, 0), (2, 2)}
        state next[i: 1..3]: 1..3 = 2
        operator pave(p: Cell) effect road[p] := true
        operator point(i: 1..3, j: 1..3) effect next[i] := j
        goal connected([p for p in Cell if road[p]], [(p, p + d) for p in Cell for d in [(0, 1), (1, 0)]])
        goal subcircuit(next)
    """)
    assert model.solve(solver).cost == 5


def test_constant_graphs_give_constants():
    assert srch.loads("""
        assert connected([], []) and connected(1..3, subsets(1..3, 2))
        assert not connected({1, 3}, [(1, 2), (2, 3)])
        assert subcircuit([0, 2, 1]) and not subcircuit([1, 0, 3, 2])
        var x: bool
    """).solve()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("connected(on, [(1, 2)])", "if on"),
        ("connected(1..2, [(1, x)])", "filter them"),
        ("connected(1..2, {1: [2]})", "pair of nodes"),
        ('connected(1..2, [("1", "2")])', "one kind"),
    ],
)
def test_slips_get_advice(call, words):
    with pytest.raises(srch.ModelError) as caught:
        srch.loads(f"var on[1..2]: bool var x: 1..2 constraint {call}")
    assert words in f"{caught.value.cause} {caught.value.advice}"


@pytest.mark.parametrize("paths", [("python",), ("native",)])
def test_exact_covers(paths, force):
    force(*paths)
    for seed in range(30 if paths == ("python",) else 3):
        rng = Random(seed)
        sets = [(rng.sample(range(9), rng.randint(3, 5)), rng.choice(["==", "==", "<="])) for _ in range(4)]
        lines = [f"constraint count(use[i] for i in {each}) {sign} 1" for each, sign in sets]
        text = "\n".join(["var use[0..8]: bool var n: 0..2 constraint use[0] + use[1] != n", *lines])
        truths = [
            use[0] + use[1] != n
            and all((sign == "==") <= sum(use[i] for i in each) <= 1 for each, sign in sets)
            for *use, n in product(*[(0, 1)] * 9, range(3))
        ]
        agrees("ac3", text, truths)


def test_an_exact_cover_branches_on_its_tightest_set():
    """No pairs cover the last five points. The wider sets of the first ten are never tried."""
    pairs = [*combinations(range(10), 2), *((10 + i, 10 + j) for i, j in combinations(range(5), 2))]
    result = srch.loads(f"""
        const Pair = {pairs}
        var use[Pair]: bool
        constraint count(use[p] for p in Pair if n in p) == 1 for n in 0..14
    """).solve("ac3", find="count")
    assert result.count == 0 and result.stats["assignments"] < 20
