"""What a run should be able to tell, by its solver's row in the table and by the oracle."""

from differential.judge import Told
from random_models import PlanningModel
from random_models.state_space import distances
from srch.problem.outcome import USER_DEFAULTS, Holds, Options, Outcome, Question
from srch.solvers import SOLVERS, Proves
from srch.solvers.guarantees import guarantee


def expected(truth, problem, name, settings):
    """The least that the run should tell if it had work enough: a verdict, an answer, or nothing."""
    solver = SOLVERS[name]
    chosen = {
        option: value for option, value in settings.items() if option in USER_DEFAULTS and value is not None
    }
    options = Options(Question(settings.get("find", "one")), **chosen)
    if options.counting and not solver.finds_optimum(problem):
        return Told.NOTHING
    if solver.proves is Proves.NOTHING:
        return Told.ANSWER if truth.solvable else Told.NOTHING
    promised = guarantee(solver, problem, options, Outcome())
    if promised.complete is Holds.BOUNDED:
        limit = options.horizon if options.depth_limit is None else options.depth_limit
        return Told.ANSWER if _has_answer_within(truth, limit) and not options.counting else Told.NOTHING
    may_overestimate = solver.accepts("heuristic") and _may_overestimate(truth, options.heuristic)
    return Told.ANSWER if promised.optimal is Holds.NO or may_overestimate else Told.VERDICT


def meets(told, least):
    """A fault that the model does have settles any question."""
    return told in (Told.VERDICT, Told.FAULT, least)


def declared_heuristics(truth):
    return [*truth.admissible, *truth.guides] if isinstance(truth, PlanningModel) else []


def _may_overestimate(truth, heuristic):
    """With none named, a search takes one that the model declares."""
    declared = declared_heuristics(truth)
    return heuristic in ("ff", *declared) or (heuristic is None and bool(declared))


def _has_answer_within(truth, most_steps):
    if not isinstance(truth, PlanningModel) or most_steps is None:
        return False
    edges = {state: [(label, after, 1) for label, after, _ in steps] for state, steps in truth.steps.items()}
    steps_left = distances(edges, truth.goals)
    return any(start in steps_left and steps_left[start] <= most_steps for start in truth.starts)
