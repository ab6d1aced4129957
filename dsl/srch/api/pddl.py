"""A model that was read from PDDL. Its steps are written `(pick ball1 rooma left)`."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from srch.api.model import Model
from srch.data.arguments import Parameters
from srch.data.files import normalised
from srch.errors import UsageError
from srch.frontends.sources import Sources
from srch.pddl.encoding import Encoding
from srch.pddl.reader import read_task
from srch.pddl.relevance import relevant
from srch.pddl.task import Task
from srch.problem.outcome import Options, Outcome, Plan, Question
from srch.problem.problem import PlanningProblem, Problem
from srch.solvers import AUTO, Solver
from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.ground.inspection import Inspector
    from srch.stepping.space import StateSpace
    from srch.stepping.validation import Validation

# What follows a step in a plan file: a duration, as some planners print it, and a comment.
_REMARK = re.compile(r"(?<=\))[ \t]*\[[0-9. ]*\]|;.*")
_HEADING_MARK = re.compile(r"(?m)^; (?=plan \d+$)")  # `--all` prints its headings as comments
_BETWEEN_STEPS = re.compile(r"\)[ \t]*\(")


class PddlModel(Model):
    problem: PlanningProblem

    def __init__(self, problem: Problem, encoding: Encoding, sources: Sources = ()) -> None:
        super().__init__(problem, sources=sources)
        self._encoding = encoding

    def _outcome(self, solver: Solver, options: Options, budget: Budget) -> Outcome:
        """Counts, traces and named solvers see the whole problem; `auto` needs only what the goal does."""
        if solver is not AUTO or options.question is not Question.ONE or options.trace:
            return super()._outcome(solver, options, budget)
        smaller, places = relevant(self.problem, budget.check)
        outcome = solver.solve(smaller, options, budget)
        plans = [answer for answer in outcome.answers if isinstance(answer, Plan)]
        outcome.answers = [Plan(plan.initial, [places[step] for step in plan.steps]) for plan in plans]
        return outcome

    def validate(self, answer: str, *, name: str = "<answer>", budget: Budget | None = None) -> "Validation":
        from srch.stepping.sheets import delimiter_of

        text = normalised(answer)
        if not delimiter_of(text):  # in a table, `;` starts no comment
            text = _BETWEEN_STEPS.sub(");(", _REMARK.sub("", _HEADING_MARK.sub("", text)))
        return super().validate(text, name=name, budget=budget)

    def restated(self, problem: Problem) -> Model:
        return PddlModel(problem, self._encoding)

    @cached_property
    def space(self) -> "StateSpace":
        from srch.stepping.pddl import PddlSpace

        return PddlSpace(self.problem, self.inspector)

    @cached_property
    def inspector(self) -> "Inspector":
        from srch.pddl.inspection import PddlInspector

        return PddlInspector(self._encoding)


def task_of(sources: Sources, params: Parameters, budget: Budget) -> Task:
    for name in params:
        raise UsageError(f"A PDDL task has no parameter `{name}`.", "Edit the problem, or `srch convert` it.")
    return read_task(sources, budget.check)


def load_pddl(sources: Sources, params: Parameters, budget: Budget) -> Model:
    encoding = Encoding(task_of(sources, params, budget), budget.check)
    return PddlModel(encoding.problem, encoding, sources)
