"""Lowered thresholds, which send small models down the paths that are meant for large ones."""

from contextlib import contextmanager
from importlib import import_module

import pytest

# Each constant's low values. None of them may change what is true of a model.
LOW = {
    "ground.columnar.WORTHWHILE": [1],
    "ground.columnar._BATCH": [2],
    "ground.lifting.WORTHWHILE": [1, 2],
    "problem.build._LONGEST_OPENED": [1],
    "problem.build._SMALL_TABLE": [2],
    "search.model.successors.MOST_WRITTEN_OUT": [0],
    "search.model.successors.LARGEST_TABULATED": [0, 3],
    "search.model.successors._MOST_EARLY_EXITS": [1],
    "search.model.incremental.MOST_REWRITTEN": [0],
    "search.model.writer.MOST_UNROLLED": [0, 2],
    "search.model.writer._TERMS_A_LINE": [2],
    "search.model.writer._DENSE": [0],
    "search.model.model._LONGEST_INLINED": [0],
    "search.kernels.best_first._CACHED": [0],
    "search.kernels.deepening.MOST_REMEMBERED": [0, 1, 5],
    "search.kernels.deepening.UNWATCHED_DEPTH": [4],
    "search.kernels.nodes._REINDEXED_AT_ONCE": [7],
    "search.subtrees.SHARED_AFTER": [0],
    "search.attempt.PATIENCE": [0, 3],
    "search.strategies.auto._FIRST_TURN": [1],
    "search.strategies.auto._PROOF_TURN": [1, 3],
    "search.strategies.auto.HARD": [1, 4],
    "search.strategies.auto._LISTABLE": [0],
    "search.strategies.auto._SMALL": [1],
    "search.strategies.auto.PROOF_EFFORT": [5, 3_000_000, 3_000_000],
    "search.strategies.derived.SIZES": [(6, 40, 1000), (20, 200)],
    "search.strategies.derived._SHORTEST_TURN": [2],
    "search.strategies.derived._VAST": [0],
    "search.strategies.relaxed._FIRST_TURN": [4],
    "search.relaxation.inheritance._LARGEST_POOL": [64],
    "constraints.auto._EFFORT": [100],
    "constraints.auto._EFFORT_FOR_A_VARIABLE": [0],
    "constraints.backtracking.run.SHARED_AFTER": [0],
    "constraints.backtracking.run._SMALL_STEPS": [0],
    "constraints.backtracking.network._PART": [0],
    "constraints.backtracking.network._FEWEST_IN_A_PART": [1],
    "constraints.backtracking.ordering._MOST_TRIED": [2],
    "constraints.lowering.narrow._LONGEST_LISTED": [2],
    "constraints.lowering.narrow._WIDE": [2],
    "constraints.lowering.integers._FEW": [2],
    "constraints.lowering.arithmetic._LONGEST_TABULATED": [0],
    "constraints.lowering.flatten._LONGEST_WHEN": [1],
    "constraints.lowering.terms._SMALL_TABLE": [0],
    "constraints.lowering.relations._MOST_PAIRS": [0],
    "constraints.python_constraint.scopes._WIDE": [0],
    "bridges.unrolling.relaxation._MOST_COMBINATIONS": [2],
    "bridges.unrolling.closure._FEWEST_STATES": [2],
}
# Local search gives up sooner, so that a model with no solution takes little time.
ALWAYS = {"constraints.local._PATIENCE": 20, "constraints.local._PATIENCE_A_VARIABLE": 2}


def _place(name):
    module, _, constant = name.rpartition(".")
    return import_module(f"srch.{module}"), constant


# All are imported before any is lowered, lest one module keep another's low value.
_PLACES = {name: _place(name) for name in LOW | ALWAYS}


def drawn(rng):
    """No threshold, about half of them, or nearly all."""
    share = rng.choice([0, 0, 0.5, 0.5, 0.9])
    return {name: rng.choice(values) for name, values in LOW.items() if rng.random() < share}


@contextmanager
def lowered(thresholds):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in (ALWAYS | thresholds).items():
            patch.setattr(*_PLACES[name], value)
        yield
