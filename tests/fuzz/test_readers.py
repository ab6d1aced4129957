"""A short seeded run of each target, with no guidance from coverage."""

from collections import Counter
from itertools import islice

import pytest

from fuzz.targets import TARGETS, mutants, outcome_of

RUNS = {
    "srch": 500,
    "expressions": 500,
    "pddl": 500,
    "plans": 500,
    "tables": 150,
    "declared": 400,
    "workbooks": 200,
    "data": 500,
}


@pytest.mark.parametrize("name", TARGETS)
def test_any_input_gets_an_answer_or_an_error(name, one_child):
    target, outcomes = TARGETS[name], Counter()
    examples = target.examples()
    for example, text in islice(mutants(target, examples, seed=0), RUNS[name]):
        try:
            outcomes[outcome_of(target, examples[example][0], text)] += 1
        except Exception as fault:
            fault.add_note(f"The input was:\n{text[:5000]}")
            raise
    assert min(outcomes["answer"], outcomes["error"]) > RUNS[name] // 20, outcomes
