"""What is refuted without listing any state holds in no state."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from srch.analysis.effort import Effort
from srch.analysis.regions.comparisons import Comparisons
from srch.analysis.regions.outline import never_holds
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Var
from srch.problem.rewrite import columns_over

VARIABLES = [
    Var(at, f"v{at}", Domain.of(values)) for at, values in enumerate([(0, 1, 2), (-1, 0, 3), (0, 2)])
]
COLUMNS = list(zip(*product(*(var.domain for var in VARIABLES)), strict=True))


def conditions(rng):
    terms = list(VARIABLES)
    for _ in range(rng.randrange(5)):
        some = rng.sample(terms, rng.randint(2, 3))
        made = [build.maximum(some), build.minimum(some), build.element(VARIABLES[0], some)]
        terms.append(rng.choice([*made, build.subtract(*some[:2]), build.multiply(*some[:2])]))
    for _ in range(rng.randint(1, 3)):
        a, b = rng.sample(terms[-3:], 2)
        tests = [
            build.less(a, b),
            build.equal(a, b),
            build.between(build.subtract(a, b), rng.randint(-3, 1), 1),
        ]
        test = rng.choice(tests)
        yield test if rng.random() < 0.6 else build.negation(test)


@pytest.mark.parametrize("paths", [(), ("large",)])
def test_against_brute_force(paths, force):
    """On the path for large models, `min` and `max` stay whole, as they do over a long array."""
    force(*paths)
    refuted = Counter()
    for rng in map(Random, range(600)):
        parts = list(conditions(rng))
        whole = build.all_of(parts)
        holds = any(columns_over([whole], lambda var: COLUMNS[var.index], len(COLUMNS[0]))[0])
        verdicts = {
            "outline": never_holds(whole, Effort(10**6, lambda: None)),
            "comparisons": Comparisons(parts[:1]).rule_out(parts[1:]),
        }
        assert not (holds and any(verdicts.values())), (parts, verdicts)
        refuted.update(name for name, verdict in verdicts.items() if verdict and whole is not build.FALSE)
    assert min(refuted["outline"], refuted["comparisons"]) > 10
