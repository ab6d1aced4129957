"""The flat model is the one that a person would write, and its size follows the problem's."""

from collections import Counter
from itertools import pairwise

import pytest

from constraints.random_problems import problem_of, variables_in
from srch.constraints import flat
from srch.constraints.cpsat.forms import FORMS
from srch.constraints.lowering import lower
from srch.errors import Source
from srch.ground import ground
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.globals.resources import cumulative
from srch.problem.globals.tours import circuit
from srch.syntax import parse
from srch.system.budget import Budget

span = Domain.between


def lowered(*parts):
    return lower(problem_of(*parts), FORMS, lambda: None, listing=False)


def kinds(model):
    return Counter(getattr(constraint, "name", type(constraint)) for constraint in model.constraints)


def test_a_tour_is_arc_literals_and_a_weighted_sum_of_them():
    nexts = variables_in(*[span(0, 19)] * 20)
    km = build.table({(a, b): (a * b + a + b) % 17 + 1 for a in range(20) for b in range(20)}, 0)
    length = build.total(build.lookup(km, [build.const(at), to]) for at, to in enumerate(nexts))
    model = lowered(nexts, [circuit(nexts)], length)
    assert kinds(model) == {"circuit": 1}
    assert model.domains[1:] == [flat.BOOLEAN] * (20 * 19)


@pytest.mark.parametrize(
    "distances", ["{(a, b): f(a, b) for a in C for b in C}", "[[f(a, b) for b in C] for a in C]"]
)
def test_a_tour_written_as_text_is_as_lean(distances):
    text = f"""
        const C = 0..19
        def f(a, b) = (a * b + a + b) % 23 + 1
        const km = {distances}
        var next[C]: C
        constraint circuit(next)
        minimize sum(km[c, next[c]] for c in C)
    """
    model = lower(ground(parse(Source("tour", text)), {}, Budget()), FORMS, lambda: None, listing=False)
    assert kinds(model) == {"circuit": 1}
    assert len(model.domains) == 1 + 20 * 19


def test_a_job_shop_is_precedences_machines_and_a_maximum():
    starts = variables_in(*[span(0, 99)] * 9)
    ends = [build.shift(start, at + 2) for at, start in enumerate(starts)]
    order = [build.at_most(ends[at], starts[at + 1]) for at in range(9) if at % 3 < 2]
    tasks = [(start, build.const(at + 2), build.ONE) for at, start in enumerate(starts)]
    machines = [cumulative(build.ONE, tasks[machine::3]) for machine in range(3)]
    model = lowered(starts, order + machines, build.maximum(ends[2::3]))
    assert kinds(model) == {flat.LinearIn: 6, "interval": 9, "no_overlap": 3, flat.IsMaximum: 1}
    assert len(model.domains) == 1 + 9 + 1


def test_counts_of_values_share_one_literal_for_each_value():
    xs = variables_in(*[span(0, 3)] * 10)
    counts = [build.total(build.between(x, value, value) for x in xs) for value in range(4)]
    model = lowered(xs, [build.between(count, 2, 3) for count in counts])
    assert kinds(model) == {flat.LinearIn: 4, flat.ExactlyOne: 10}


def test_a_checked_index_needs_no_clamp():
    a, b, *items = xs = variables_in(*[span(0, 9)] * 6)
    index = build.subtract(a, b)
    model = lowered(xs, [build.between(index, 0, 3), build.less(build.element(index, items), a)])
    assert kinds(model).keys() == {flat.LinearIn, flat.IsElement}


def test_a_long_sum_is_one_constraint():
    xs = variables_in(*[span(0, 9)] * 5000)
    assert kinds(lowered(xs, [build.between(build.total(xs), 7, 7)])) == {flat.LinearIn: 1}


def test_an_or_of_ands_is_not_multiplied_out():
    xs = variables_in(*[span(0, 1)] * 90)
    model = lowered(xs, [build.any_of(build.all_of(xs[at : at + 3]) for at in range(0, 90, 3))])
    assert len(model.constraints) <= 5 * 30


def test_deep_shared_expressions_take_linear_room():
    xs = variables_in(*[span(0, 1)] * 3000)
    shared = xs[0]
    for a, b in pairwise(xs[1:]):
        shared = build.if_else(a, build.any_of((b, shared)), build.negation(shared))
    assert len(lowered(xs, [shared]).constraints) < 40 * len(xs)


SHOP = """
    const takes = [[3, 5], [4, 2], [6, 6]]
    var machine[0..2]: 0..1
    var start[0..2]: 0..30
    def end(t) = start[t] + takes[t][machine[t]]
    constraint no_overlap((start[t], takes[t][m]) for t in 0..2 if machine[t] == m) for m in 0..1
    constraint machine[a] == machine[b] implies end(a) + 2 <= start[b] or end(b) + 1 <= start[a]
        for (a, b) in subsets(0..2, 2)
    minimize max(end(t) for t in 0..2)
"""


def test_set_ups_share_the_literals_of_the_machines_and_one_order_for_each_pair():
    problem = ground(parse(Source("shop", SHOP)), {}, Budget())
    model = lower(problem, FORMS, lambda: None, listing=False, may_decide=True)
    assert model.domains.count(flat.BOOLEAN) == 3 + 3
    guarded = [each for each in model.constraints if isinstance(each, flat.LinearIn) and each.when]
    assert [len(each.terms) for each in guarded] == [2] * (3 * 2 * 2)
