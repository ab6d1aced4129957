"""Which results of different solvers can stand together."""

import random

import pytest

from srch.comparison.agreement import RunSummary, judge
from srch.problem.outcome import Status

TRUST = "the heuristic `h` never overestimates"


def claim(status, cost=None, **rest):
    return RunSummary("solver", Status(status), cost, **rest)


def standings(*claims, maximize=False):
    return " ".join(judge(claims, maximize)[0])


@pytest.mark.parametrize(
    ("one", "other", "maximize"),
    [
        (claim("optimal", 3), claim("optimal", 4), False),
        (claim("optimal", 3), claim("optimal", 4), True),
        (claim("optimal", 3), claim("solved", 2), False),
        (claim("optimal", 3), claim("solved", 4), True),
        (claim("optimal", 1), claim("unknown", 0, solutions=1), False),
        (claim("unsolvable"), claim("solved"), False),
        (claim("unsolvable"), claim("optimal", 0), False),
        (claim("unsolvable", solutions=0), claim("unknown", solutions=1), False),
        (claim("solved", solutions=92), claim("solved", solutions=91), False),
        (claim("solved", solutions=92), claim("unknown", solutions=93), False),
        (claim("optimal", 5, solutions=2), claim("optimal", 5, solutions=3), False),
        (claim("unknown", bound=5), claim("solved", 4), False),
        (claim("solved", 2, bound=5), claim("solved", 6), True),
    ],
)
def test_contradictions_in_either_order(one, other, maximize):
    assert standings(one, other, maximize=maximize) == "contradicts contradicts"
    assert standings(other, one, maximize=maximize) == "contradicts contradicts"


@pytest.mark.parametrize(
    ("one", "other", "maximize", "expected"),
    [
        (claim("optimal", 3), claim("solved", 3), False, "agrees agrees"),
        (claim("optimal", 3), claim("solved", 9), False, "agrees dearer"),
        (claim("optimal", 3), claim("solved", 2), True, "agrees dearer"),
        (claim("solved", 3), claim("solved", 4, optimal_if=TRUST), False, "agrees overestimates"),
        (claim("unsolvable"), claim("unknown", bound=40), False, "agrees skipped"),
        (claim("unsolvable", solutions=0), claim("unknown", solutions=0), False, "agrees skipped"),
        (claim("solved", solutions=92), claim("unknown", solutions=92), False, "agrees skipped"),
        (claim("optimal", 3, solutions=1), claim("solved", 4, solutions=7), False, "agrees dearer"),
        (claim("solved", 5), claim("unknown", bound=5), False, "agrees skipped"),
    ],
)
def test_what_is_no_contradiction(one, other, maximize, expected):
    assert standings(one, other, maximize=maximize) == expected


def test_a_contradiction_names_both_and_spares_the_rest():
    claims = [claim("optimal", 4)._replace(name="a"), claim("unknown"), claim("solved", 3)._replace(name="b")]
    found, [finding] = judge(claims)
    assert found == ["contradicts", "skipped", "contradicts"]
    assert finding[1:] == (0, 2, "`a` says that 4 is optimal, but `b` found an answer of cost 3.")


def test_true_claims_never_contradict():
    chance = random.Random(1)
    for _ in range(300):
        sign, best, count = chance.choice([1, -1]), chance.randint(-3, 3), chance.randint(1, 4)
        worse, better = best + sign * chance.randint(0, 3), best - sign * chance.randint(0, 3)
        claims = [
            claim("optimal", best, bound=best, solutions=count),
            claim("solved", worse, bound=better),
            claim("unknown", best, solutions=chance.randint(0, count)),
            claim("unknown", bound=better),
        ]
        chance.shuffle(claims)
        assert "contradicts" not in standings(*claims, maximize=sign < 0)
