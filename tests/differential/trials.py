"""One seed: its model, and the question and options that each solver gets."""

import math
import time
import traceback
from contextlib import nullcontext
from decimal import Decimal, localcontext
from random import Random
from typing import NamedTuple

import srch
from differential.allowance import Allowance, watching_children
from differential.judge import Told, judge
from differential.sharing import sharing
from differential.thresholds import drawn, lowered
from random_models import ENDLESS, PlanningModel, constraint_model, planning_model
from search.support import running
from srch.api.inputs.settings import SETTINGS
from srch.errors import ModelError
from srch.search import ALGORITHMS, RELAXATIONS
from srch.solvers import SOLVERS

WRONG = "wrong"
_NATIVE_SHARES = 0.025, 0.01  # of the larger and of the small models, on which one solver is compiled
_MOST_LISTED = 60
_IN_A_CHILD = ("cpsat", "python-constraint")


class Run(NamedTuple):
    solver: str
    told: str  # a Told, or WRONG
    seconds: float  # of this process's CPU
    complaint: str = ""


def style_of(seed):
    return {2: "puzzle", 4: "large", 5: "large"}.get(seed % 10, "plain")


def is_small(seed):
    """A small model takes a third of the time, so nine blocks of seeds in ten give those."""
    return seed // 400 % 10 > 0


def truth_of(seed):
    """Even seeds give planning models. The oracle's decimals need more than Python's usual 28 digits."""
    with localcontext(prec=200):
        return (constraint_model if seed % 2 else planning_model)(seed // 2, style_of(seed), is_small(seed))


def runs(seed, solvers=SOLVERS):
    """Judge each of these solvers on the seed's model."""
    rng, truth = Random(f"trial {seed}"), truth_of(seed)
    thresholds = drawn(rng)
    compiled = rng.choice(list(SOLVERS)) if rng.random() < _NATIVE_SHARES[is_small(seed)] else None
    with lowered(thresholds), watching_children(), sharing() if seed % 14 > 1 else nullcontext():
        try:
            model = srch.loads(truth.text)
        except Exception as error:
            if not (
                style_of(seed) == "large" and isinstance(error, ModelError) and "64 bits" in error.message
            ):
                yield Run("(loading)", WRONG, 0, traceback.format_exc())
            return
        for solver in solvers:
            yield _run(truth, model, solver, Random(f"{solver} {seed}"), solver == compiled)


def _run(truth, model, solver, rng, is_compiled):
    options, started = _options(truth, solver, rng), time.process_time()
    try:
        with running("native" if is_compiled else "python"):
            told = judge(truth, model, solver, budget=_allowance(solver, rng, is_compiled), **options)
    except Exception:
        complaint = f"{options}{', native' if is_compiled else ''}\n{traceback.format_exc()}"
        return Run(solver, WRONG, time.process_time() - started, complaint)
    return Run(solver, Told(told), time.process_time() - started)


def _allowance(solver, rng, is_compiled):
    """A few runs are cut off at a random point: what they have found by then must be true too."""
    if is_compiled or solver in _IN_A_CHILD:  # a child that is cut off must be started again
        return Allowance(math.inf, cpu_seconds=1.5 if is_compiled else 0.4)
    return Allowance(rng.randrange(40)) if rng.random() < 0.04 else Allowance()


def _options(truth, solver, rng):
    is_planning = isinstance(truth, PlanningModel)
    declared = [*truth.admissible, *truth.guides] if is_planning else []
    choices = {
        "heuristic": [None, None, None, "none", "auto", "auto", *RELAXATIONS, *declared, *declared],
        "weight": [None] * 8 + [2, Decimal("1.25")],
        "depth_limit": [None] * 15 + [rng.randrange(5)],
        "horizon": [rng.choice([2, 4, 6, 6, 8])],
        "forward_checking": [False, True, True],
        "variable_order": [None, None, "declared", "most-constrained", "degree"],
        "value_order": [None, None, "declared", "least-constraining"],
        "threads": [1] * 9 + [2],
        "seed": [rng.randrange(1000)],
    }
    read = [each.field for each in SETTINGS if each.is_read_by(solver) and each.field in choices]
    options = {field: rng.choice(choices[field]) for field in read}
    if solver in ALGORITHMS and rng.random() < 0.02:
        options["trace"] = True
    if SOLVERS[solver].complete and solver not in ("dfs", "greedy") and rng.random() < 0.3:
        is_short = truth.count == ENDLESS or truth.count <= _MOST_LISTED
        options["find"] = "all" if is_short and rng.random() < 0.6 else "count"
        options["streamed"] = options["find"] == "all" and rng.random() < 0.3
    return options
