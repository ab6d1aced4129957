"""One seed: its model, and the question and options that each solver gets."""

import math
import time
import traceback
from contextlib import nullcontext
from decimal import Decimal, localcontext
from random import Random
from typing import NamedTuple

import srch
from differential.allowance import WORK, Allowance
from differential.expectations import declared_heuristics, expected, meets
from differential.judge import Told, judge
from differential.sharing import sharing
from random_models import ENDLESS, constraint_model, planning_model
from random_models.objectives import judged_model, ranked_model, reward_model
from random_models.wide_constraint import wide_constraint_model
from random_models.wide_planning import wide_planning_model
from search.support import GENERAL, INCOMPLETE, RELAXATIONS, SEARCHERS, running
from srch.errors import ModelError
from srch.solvers import SOLVERS
from srch.solvers.settings import SETTINGS
from srch.system.paths import PATHS, forcing

WRONG = "wrong"
_NATIVE_SHARES = 0.025, 0.01  # of the larger and of the small models, on which one solver is compiled
_MOST_LISTED = 60
FIRST_JUDGED = 500_000  # from this seed on, objectives are ranked or judge plans, and constraints are soft
FIRST_WIDE = 1_000_000  # from this seed on, numbers are of any size, and some models are of middle size
_IN_A_CHILD = ("cpsat", "python-constraint")
_LOCAL = [solver for solver in INCOMPLETE if solver not in SEARCHERS]
# Each built-in constraint solver, and the share of the wide models on which it is compiled.
_BUILT_IN = ("ac3", 0.06), ("backtrack", 0.01), ("min-conflicts", 0.01), ("anneal", 0.01), ("genetic", 0.01)


class Run(NamedTuple):
    solver: str
    told: str  # a Told, or WRONG
    seconds: float  # of this process's CPU
    complaint: str = ""
    is_decided: bool | None = None  # whether it told what its row promises; None if it promises nothing here


def is_planning(seed):
    return seed % (8 if seed >= FIRST_WIDE else 2) == 0


def style_of(seed):
    if seed >= FIRST_WIDE:
        return "wide"
    if seed >= FIRST_JUDGED:
        return "objectives"
    return {2: "puzzle", 4: "large", 5: "large", 8: "containers", 9: "containers"}.get(seed % 10, "plain")


def is_small(seed):
    """A small model takes a third of the time, so nine blocks of seeds in ten give those."""
    return seed // 400 % 10 > 0


def truth_of(seed):
    """The oracle's decimals need more than Python's usual 28 digits."""
    with localcontext(prec=200):
        if style_of(seed) == "wide":
            return (wide_planning_model if is_planning(seed) else wide_constraint_model)(seed)
        if style_of(seed) == "objectives":
            return (ranked_model, reward_model, ranked_model, judged_model)[(seed + 1) % 4](seed)
        make = planning_model if is_planning(seed) else constraint_model
        return make(seed // 2, style_of(seed), is_small(seed))


def runs(seed, solvers=GENERAL):
    """Judge each of these solvers on the seed's model."""
    rng, truth = Random(f"trial {seed}"), truth_of(seed)
    paths = () if style_of(seed) == "wide" else drawn_paths(rng)
    speeds = _speeds(seed, rng)
    with forcing(*paths), sharing() if seed % 14 > 1 else nullcontext():
        try:
            model = srch.loads(truth.text)
        except Exception as error:
            may_pass = style_of(seed) in ("large", "wide", "objectives")
            if not (may_pass and isinstance(error, ModelError) and "64 bits" in error.message):
                yield Run("(loading)", WRONG, 0, traceback.format_exc())
            return
        for solver in solvers:
            yield _run(truth, model, solver, Random(f"{solver} {seed}"), speeds.get(solver, "python"))


def drawn_paths(rng):
    """None, about half, or nearly all of the paths. The speed is drawn for each solver by itself."""
    share = rng.choice([0, 0, 0.5, 0.5, 0.9])
    return [path for path in PATHS if path not in ("python", "native") and rng.random() < share]


def _speeds(seed, rng):
    """The solvers that are not held to plain Python."""
    if style_of(seed) == "wide" and is_planning(seed):
        return {name: "native" for name in ("auto", *SEARCHERS) if rng.random() < 0.05}
    if style_of(seed) == "wide":
        return {"auto": "adaptive"} | {name: "native" for name, share in _BUILT_IN if rng.random() < share}
    is_compiled = rng.random() < _NATIVE_SHARES[is_small(seed)]
    return {rng.choice(GENERAL): "native"} if is_compiled else {}


def _run(truth, model, solver, rng, speed):
    options, started = _options(truth, solver, rng), time.process_time()
    # A few runs are cut off at a random point: what they have found by then must be true too.
    is_cut = speed == "python" and solver not in _IN_A_CHILD and rng.random() < 0.04
    allowance = Allowance(rng.randrange(40)) if is_cut else _allowance(solver, speed)
    # Local search gives up early, so that a model with no solution takes little time.
    giving_up = ["impatient"] if solver in _LOCAL else []
    try:
        with running(speed), forcing(*giving_up):
            told = judge(truth, model, solver, budget=allowance, **options)
    except Exception:
        complaint = f"{options}, {speed}\n{traceback.format_exc()}"
        return Run(solver, WRONG, time.process_time() - started, complaint)
    least = Told.NOTHING if is_cut else expected(truth, model.problem, solver, options)
    is_decided = None if least is Told.NOTHING else meets(told, least)
    return Run(solver, told, time.process_time() - started, is_decided=is_decided)


def _allowance(solver, speed):
    """Waiting for a compiler or a child takes looks at the budget, the more the busier the machine is."""
    if speed != "python" or solver in _IN_A_CHILD:  # a child that is cut off must be started again
        return Allowance(checks=math.inf, work=30 * WORK)
    return Allowance(work=WORK // 4 if solver in _LOCAL else WORK)  # local search uses all that it is given


def _options(truth, solver, rng):
    declared = declared_heuristics(truth)
    choices = {
        "heuristic": [None, None, None, "none", "auto", "auto", *RELAXATIONS, *declared, *declared],
        "weight": [None] * 8 + [2, Decimal("1.25")],
        "depth_limit": [None] * 15 + [rng.randrange(5)],
        "ties": [None] * 6 + ["name", "first", "last"],
        "width": [1, 2, None],
        "sideways": [0, 2, None],
        "restarts": [0, 3],
        "horizon": [rng.choice([2, 4, 6, 6, 8])],
        "forward_checking": [False, True, True],
        "variable_order": [None, None, "declared", "most-constrained", "degree"],
        "value_order": [None, None, "declared", "least-constraining"],
        "threads": [1] * 8 + [2, 12 if solver == "cpsat" else 1],  # with many, CP-SAT runs other searches
        "seed": [rng.randrange(1000)],
    }
    read = [each.field for each in SETTINGS if SOLVERS[solver].accepts(each.field) and each.field in choices]
    options = {field: rng.choice(choices[field]) for field in read}
    takes_only_declared = solver == "reflex" or options.get("depth_limit") is not None
    if takes_only_declared and "heuristic" in options:
        options["heuristic"] = rng.choice([None, *declared])
    if solver in SEARCHERS and rng.random() < 0.02:
        options["trace"] = True
    if solver not in INCOMPLETE and solver not in ("dfs", "greedy", "bfws") and rng.random() < 0.3:
        is_short = truth.count == ENDLESS or truth.count <= _MOST_LISTED
        options["find"] = "all" if is_short and rng.random() < 0.6 else "count"
        options["streamed"] = options["find"] == "all" and rng.random() < 0.3
    return options
