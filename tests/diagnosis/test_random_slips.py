"""A random model is refused exactly if brute force finds a slip in it. Set SRCH_SEEDS to try more seeds."""

import os
import re
from collections import Counter
from itertools import pairwise, product
from random import Random

import srch
from random_models import constraint_model, planning_model, terms

SEEDS = range(int(os.environ.get("SRCH_SEEDS", 150)))


def refusal(text):
    try:
        srch.loads(text)
    except srch.ModelError as error:
        return error.cause
    return None


def test_a_fault_is_an_error_unless_the_constraints_rule_it_out():
    refused = Counter()
    for seed in SEEDS:
        truth = constraint_model(seed, small=seed % 4 > 0, slips=True)
        cause = refusal(truth.text)
        assert bool(cause) == bool(truth.slips), f"{cause}\n{truth.text}"
        refused[bool(cause)] += 1
        if cause and "This happens" in cause:  # a constant fault needs no assignment
            shown = re.findall(r'= (\(.*?\)|".*?"|[-\w]+)', cause.split("breaks no constraint: ")[1])
            assert sorted(shown) in map(sorted, truth.slips), f"{cause}\n{truth.text}"
            guarded = constraint_model(seed, small=seed % 4 > 0)
            assert refusal(guarded.text) is None, guarded.text
    assert min(refused[True], refused[False]) > len(SEEDS) // 20


def test_a_negative_cost_is_an_error_if_a_reachable_state_allows_it():
    refused = Counter()
    for seed in SEEDS:
        truth = planning_model(seed, small=seed % 8 > 0, slips=True)
        cause = refusal(truth.text)
        assert bool(cause) == truth.slip, f"{cause}\n{truth.text}"
        assert not cause or cause.startswith("The cost is negative")
        refused[bool(cause)] += 1
    assert min(refused[True], refused[False]) > len(SEEDS) // 20


# Constraints on `next` and `last`, and what each means.
RULES = {
    "circuit(next)": lambda next, last: terms.circuit(next),
    "path(next, 1)": lambda next, last: terms.path(next, 1),
    "alldifferent(next)": lambda next, last: terms.alldifferent(next),
    "next[last] == last": lambda next, last: next[last] == last,
    "next[last] == 2": lambda next, last: next[last] == 2,
    "next[3] == 3": lambda next, last: next[3] == 3,
    "next[1] < next[2]": lambda next, last: next[1] < next[2],
    "next[2] - next[1] != 1": lambda next, last: next[2] - next[1] != 1,
    "sum(next) + last > 12": lambda next, last: sum(next.values()) + last > 12,
}
# The keys that a sum of distances reads.
LEGS = {
    "km[t, next[t]] for t in T": lambda next, last: next.items(),
    "km[t, next[t]] for t in T if t != 3": lambda next, last: [(t, next[t]) for t in next if t != 3],
    "km[t, next[t]] for t in T if t != last": lambda next, last: [(t, next[t]) for t in next if t != last],
    "km[next[t], next[t + 1]] for t in 1..3": lambda next, last: pairwise(next.values()),
}


def test_tours_rule_out_just_the_distances_that_they_never_read():
    towns, refused = range(1, 5), Counter()
    assignments = [(dict(zip(towns, each, strict=False)), each[-1]) for each in product(towns, repeat=5)]
    for rng in map(Random, SEEDS):
        rules, legs = (
            {rng.choice([*RULES][:3]), *rng.sample([*RULES], rng.randint(0, 2))},
            rng.choice([*LEGS]),
        )
        km = {(a, b): 1 for a in towns for b in towns if rng.random() < (0.1 if a == b else 0.95)}
        text = (
            f"const T = 1..4 const km = {km} var next[T], last: T minimize sum({legs}) "
            f"constraint {' and '.join(sorted(rules))}"
        )
        allowed = [each for each in assignments if all(RULES[rule](*each) for rule in rules)]
        has_slip = any(leg not in km for each in allowed for leg in LEGS[legs](*each))
        assert bool(refusal(text)) == has_slip, text
        refused[has_slip] += 1
    assert min(refused[True], refused[False]) > len(SEEDS) // 20
