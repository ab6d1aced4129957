"""The adapter for CP-SAT, which runs in a supervised child process."""

import math
from collections.abc import Iterator

from srch.budget import Budget
from srch.child import Child, ChildFailed, borrowed
from srch.constraints import flat
from srch.constraints.cpsat.format import level_text, model_text, objective_text
from srch.constraints.cpsat.limits import TooWide, proofs_hold
from srch.constraints.cpsat.messages import News, Request
from srch.constraints.cpsat.tuning import parameters_text
from srch.constraints.lowering import lower
from srch.constraints.progress import note_solutions, report, trace_solutions
from srch.constraints.symmetry import break_value_symmetry
from srch.errors import InternalError, LimitReached
from srch.problem.outcome import Options, Outcome, Question, Status
from srch.problem.problem import ConstraintProblem

FORMS: flat.Forms = frozenset(
    {flat.AllDifferent, flat.Circuit, flat.NoOverlap, flat.Cumulative, flat.Automaton}
)

_EXACT_FLOATS = 2**53


def solve(problem: ConstraintProblem, options: Options, budget: Budget) -> Outcome:
    counting = options.question is not Question.ONE
    outcome = Outcome(Status.UNKNOWN, count=0 if counting else None, stats={"branches": 0, "conflicts": 0})
    trace_solutions(problem, "cpsat", options, outcome)
    try:
        # The child imports OR-Tools while this process lowers the model.
        with borrowed("srch.constraints.cpsat.child:serve", budget) as child:
            problem = problem if counting else break_value_symmetry(problem)
            model = lower(problem, FORMS, budget.check, listing=options.question is Question.ALL)
            outcome.status = _Run(problem, model, options, budget, child, outcome).run()
    except (LimitReached, ChildFailed, TooWide) as stop:
        outcome.reason = stop.message
        if outcome.answers and not counting:
            outcome.status = Status.SOLVED
    return outcome


class _Run:
    """Keeps `outcome` true at every moment, since the budget may end the run at any."""

    def __init__(
        self,
        problem: ConstraintProblem,
        model: flat.Model,
        options: Options,
        budget: Budget,
        child: Child,
        outcome: Outcome,
    ) -> None:
        self.problem = problem
        self.model = model
        self.options = options
        self.budget = budget
        self.child = child
        self.outcome = outcome
        self.trusted = proofs_hold(model)
        self.sign = -1 if problem.objective and problem.objective.maximize else 1

    def run(self) -> Status:
        if any(isinstance(each, flat.Clause) and not each.literals for each in self.model.constraints):
            return Status.UNSOLVABLE
        text = model_text(self.model, self.budget.check)
        objective, outcome = self.model.objective, self.outcome
        counting = self.options.question is not Question.ONE
        if objective is not None:
            self._find_best(text + objective_text(objective))
            self._accept_proof()
            outcome.bound = outcome.cost
            if counting and outcome.cost is not None:
                # Under an objective CP-SAT lists only improvements, so the optimum becomes a constraint.
                self._enumerate(text + level_text(objective, self.sign * outcome.cost))
        elif counting:
            self._enumerate(text)
        else:
            self._find_best(text)
        if counting or not outcome.answers:
            self._accept_proof()
        if not outcome.answers:
            return Status.UNSOLVABLE
        return Status.SOLVED if objective is None else Status.OPTIMAL

    def _accept_proof(self) -> None:
        if not self.trusted:
            raise TooWide("prove that it has missed no solution")

    def _find_best(self, text: str) -> None:
        objective, outcome = self.model.objective, self.outcome
        for news in self._search(text, "latest"):
            for solution in news.solutions:
                outcome.answers = [self.model.decode(solution)]
                outcome.cost = None if objective is None else self.sign * objective.value(solution)
            bound = news.bound if self.trusted else None
            if objective is not None and bound is not None and abs(bound) < _EXACT_FLOATS:
                outcome.bound = self.sign * (math.floor(bound) + objective.offset)

    def _enumerate(self, text: str) -> None:
        outcome = self.outcome
        wanted = "all" if self.options.question is Question.ALL else "first"
        for news in self._search(text, wanted):
            if news.solutions and not outcome.count:
                outcome.answers = []  # the optimum found before will come again
            for solution in news.solutions:
                outcome.add(self.model.decode(solution), self.options)
            outcome.count = news.found * self.model.multiplicity
        if outcome.answers and not outcome.count:
            raise InternalError("CP-SAT did not find its own optimum again.")

    def _search(self, text: str, wanted: str) -> Iterator[News]:
        """The news of one search. If this ends without an error, the search was complete."""
        stats = self.outcome.stats
        branches, conflicts = stats["branches"], stats["conflicts"]
        parameters = parameters_text(self.model, self.options, enumerating=wanted != "latest")
        self.child.send(Request(text, parameters, wanted))
        while True:
            news: News = self.child.receive()
            stats.update(branches=branches + news.branches, conflicts=conflicts + news.conflicts)
            yield news
            note_solutions(self.outcome)
            report(self.problem, self.outcome, self.budget)
            if news.status in ("OPTIMAL", "INFEASIBLE"):
                return
            if news.status == "MODEL_INVALID":
                raise _refusal(news.complaint)
            if news.status is not None:
                raise LimitReached("CP-SAT stopped before it had finished.")


def _refusal(complaint: str) -> Exception:
    if any(sign in complaint.lower() for sign in ("overflow", "int64", "too large", "out of range")):
        return TooWide()
    return InternalError(f"CP-SAT refused the model: {complaint[:300]}")
