"""The passes over lists of lists, against their definitions."""

from random import Random

import pytest

from srch.analysis.lists import Closure, Lists
from srch.system.budget import Budget

ITEMS = 9


def some_lists(chance, count):
    return [chance.sample(range(ITEMS), chance.randint(0, 3)) for _ in range(count)]


def plain(lists):
    return [list(row) for row in lists.rows()]


@pytest.mark.parametrize("seed", range(20))
def test_each_pass_does_what_it_says(seed):
    chance, budget = Random(seed), Budget()
    takes, gives, by = some_lists(chance, seed), some_lists(chance, seed), some_lists(chance, ITEMS)
    rows = chance.sample(range(seed), seed // 2)
    assert plain(Lists(takes).followed_by(Lists(gives))) == takes + gives

    takers = Lists(takes).inverted(ITEMS, budget)
    assert plain(takers) == [[at for at in range(seed) if item in takes[at]] for item in range(ITEMS)]

    first = Lists(takes).replaced(by, budget, rows, otherwise=0)
    assert plain(first) == [
        [*dict.fromkeys(new for old in takes[at] for new in by[old])] or [0] for at in rows
    ]
    second = Lists(gives).replaced(by, budget, rows, without=first)
    for at, own, unwanted in zip(rows, plain(second), plain(first), strict=True):
        assert sorted(own) == sorted({new for old in gives[at] for new in by[old]} - {*unwanted})

    reached = {0, 1}
    for _ in takes:
        reached.update(*(gives[at] for at in range(seed) if takes[at] and reached.issuperset(takes[at])))
    assert sorted(Closure(takers, Lists(gives), map(len, takes), [0, 1], budget).reached) == sorted(reached)
