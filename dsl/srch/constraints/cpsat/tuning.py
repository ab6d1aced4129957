"""CP-SAT's parameters, chosen from the question and from the shape of the flat model."""

from srch.constraints import flat
from srch.constraints.cpsat.forms import ConstraintProto
from srch.problem.outcome import Options

_MOST_WORKERS = 256
_LONGEST_SHORT_SUM = 3
_USUAL_EFFORT = 0.1  # for one neighbourhood of a solution, in CP-SAT's deterministic seconds
_EFFORT_A_TASK = _USUAL_EFFORT / 1000
# CP-SAT's name for the search that uses each level of linear relaxation.
_SEARCHES = {0: "no_lp", 2: "max_lp"}


def parameters_text(model: flat.FlatModel, options: Options, enumerating: bool) -> str:
    # Several workers lose solutions when they enumerate. With 0, there is one for each core.
    workers = 1 if enumerating else min(options.threads or 0, _MOST_WORKERS)
    parameters: dict[str, object] = {
        "num_workers": workers,
        "enumerate_all_solutions": enumerating,
        "random_seed": options.seed % 2**31,
        "catch_sigint_signal": False,
        "absolute_gap_limit": 0,  # the gap is measured in floats, which cannot tell large costs apart
        # In 9.15 this part of presolve can make a conditional constraint unconditional, and so lose solutions
        # (OR-Tools issues 5293 and 5294). It sums coefficients in 32 bits, and may also skip some of them.
        # It is off for every model: it works on sums that presolve has rewritten, so a model's own numbers
        # cannot show that it is safe. On job shops, tours, colourings and a roster, that cost no time.
        "presolve_inclusion_work_limit": 0,
    }
    level = None  # of linear relaxation
    protos = [each for each in model.constraints if isinstance(each, ConstraintProto)]
    if 2 * sum(each.arcs for each in protos) > len(model.domains):  # most variables are arcs
        # Each probe of an arc propagates along the whole graph, and seldom learns anything.
        parameters |= {"cp_model_probing_level": 0, "symmetry_level": 0}
        # Only level 2 has the subtour cuts that bound a tour's length, but it enumerates unreliably.
        if model.objective is not None and not enumerating:
            level = 2
    elif any(each.is_scheduling for each in protos) and not _has_long_sums(model):
        level = 0  # a relaxation of precedences alone is too weak to repay its cost
        tasks = [each for each in protos if each.name == "interval"]
        if not enumerating and any(each.when != flat.TRUE for each in tasks):
            # CP-SAT counts only a tenth of the work on optional tasks, so with its usual effort for each
            # neighbourhood it would take many seconds to learn how large one should be.
            parameters |= {
                "lns_initial_deterministic_limit": min(_USUAL_EFFORT, _EFFORT_A_TASK * max(len(tasks), 100)),
                "lns_initial_difficulty": 0.3,
                "ignore_subsolvers": '["feasibility_pump","rins/rens","ls*"]',  # these rely on sums
            }
    if level is not None and workers == 1:
        parameters["linearization_level"] = level
    elif level is not None:
        parameters["extra_subsolvers"] = f'"{_SEARCHES[level]}"'  # it runs first, beside the usual ones
    return " ".join(f"{name}:{value}" for name, value in parameters.items())


def _has_long_sums(model: flat.FlatModel) -> bool:
    sums = [
        each
        for each in (model.objective, *model.constraints)
        if isinstance(each, flat.Linear | flat.LinearIn)
    ]
    return any(len(each.terms) > _LONGEST_SHORT_SUM for each in sums)
