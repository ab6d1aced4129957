"""Operators grounded once for all their parameters, against brute force. SRCH_SEEDS lengthens the run."""

import os
from random import Random

import srch
from differential.allowance import Allowance
from differential.judge import judge
from random_models import planning_model
from srch.problem.families import Operators
from srch.system.paths import forcing

SEEDS = int(os.environ.get("SRCH_SEEDS", "80"))


def test_families_mean_what_their_members_do():
    lifted = 0
    for seed in range(SEEDS):
        rng, truth = Random(seed), planning_model(seed, "indexed", small=seed % 4 > 0)
        with forcing("large", "python"):
            model = srch.loads(truth.text)
            lifted += isinstance(model.problem.operators, Operators)
            for solver, find in (
                ("ucs", "count"),
                ("astar", "one"),
                (rng.choice(["auto", "idastar", "ac3"]), "one"),
            ):
                try:
                    judge(truth, model, solver, find, horizon=4, budget=Allowance())
                except Exception as fault:
                    fault.add_note(f"Seed {seed}, {solver}:\n{truth.text}")
                    raise
    assert lifted > SEEDS // 4
