"""Seeded problems that give one propagator more to do than a random expression would."""

from itertools import product
from random import Random

from constraints.random_problems import problem_of, variables_in
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.globals.distinct import all_different
from srch.problem.globals.resources import cumulative
from srch.problem.globals.tours import circuit, path

span, const = Domain.between, build.const


def some(pick, values, fewest, most):
    return Domain.of(pick.sample(list(values), pick.randint(fewest, most)))


def with_objective(pick, xs, conditions):
    objective = build.linear((pick.randint(-3, 3), x) for x in xs) if pick.random() < 0.4 else None
    return problem_of(xs, conditions, objective, pick.random() < 0.5)


def schedule(pick):
    *starts, spare = xs = variables_in(*(some(pick, range(9), 2, 4) for _ in range(4)), span(0, 2))
    lengths = [pick.choice([spare, *map(const, (1, 2, 2, 3))]) for _ in starts]
    if pick.random() < 0.5:
        capacity, demands = build.ONE, [build.ONE] * 4
    else:
        capacity = pick.choice([const(3), build.shift(spare, 2)])
        demands = [pick.choice([spare, *map(const, (1, 2, 3))]) for _ in starts]
    return with_objective(pick, xs, [cumulative(capacity, zip(starts, lengths, demands, strict=True))])


def tour(pick):
    first, *nexts = xs = variables_in(
        some(pick, range(6), 1, 2), *(some(pick, range(6), 2, 4) for _ in range(5))
    )
    if pick.random() < 0.5:
        nodes = build.table(dict(enumerate(pick.sample(range(6), 6))), 0)
        nexts = [build.lookup(nodes, [each]) for each in nexts]
    return with_objective(pick, xs, [path(first, nexts) if pick.random() < 0.6 else circuit(nexts)])


def distinct(pick):
    values = pick.sample([-33, -32, -1, 0, 31, 32, 63, 64, 500], pick.randint(4, 5))
    offsets = [pick.randint(-40, 40) for _ in range(4)]
    xs = variables_in(*(some(pick, [value - offset for value in values], 2, 4) for offset in offsets))
    return with_objective(pick, xs, [all_different(list(map(build.shift, xs, offsets)))])


def far_apart(pick):
    """Values too scattered to be listed, and some whose products pass 64 bits inside a propagator."""
    unit = pick.choice([300, 10**5, 10**9, 2**60])
    values = [unit * step + pick.randint(-1, 1) for step in range(-2, 3)]
    a, b, c, small = xs = variables_in(*(some(pick, values, 2, 4) for _ in range(3)), span(-1, 2))
    rows = dict.fromkeys(pick.sample(list(product(values, values, range(-1, 3))), 40), 1)
    listed = build.lookup(build.table(rows, 0), [a, b, small])
    conditions = [
        listed,
        build.negation(listed),
        all_different([a, b, c]),
        build.at_most(build.subtract(a, b), c),
        build.unequal(build.element(small, [a, b, c]), build.maximum([a, c])),
        build.less(build.multiply(a, small), b),
        build.equal(build.remainder(a, const(3)), small),
    ]
    return problem_of(xs, pick.sample(conditions, 2), pick.choice([None, a, build.subtract(b, c)]))


def problems(count):
    return [((kind.__name__, seed), kind(Random(seed))) for kind in KINDS for seed in range(count)]


KINDS = schedule, tour, distinct, far_apart
