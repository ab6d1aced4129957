"""The adapter for python-constraint, which runs in a supervised child process.

The library tests Python functions of listed values, so this takes expressions from the lowering passes before
they are flattened. There are then no helper variables, to widen the search or to multiply its solutions.
"""

from collections.abc import Iterator

from srch.budget import Budget
from srch.child import Child, ChildFailed, borrowed
from srch.constraints.progress import note_solutions, report, trace_solutions
from srch.constraints.python_constraint.messages import News, Request, Wanted
from srch.constraints.python_constraint.scopes import Scoped, scoped
from srch.errors import LimitReached
from srch.problem import build
from srch.problem.evaluator import Program
from srch.problem.expr import postorder
from srch.problem.outcome import Options, Outcome, Question, Status
from srch.problem.problem import ConstraintProblem, State


def solve(problem: ConstraintProblem, options: Options, budget: Budget) -> Outcome:
    counting = options.question is not Question.ONE
    outcome = Outcome(Status.UNKNOWN, count=0 if counting else None, stats={"assignments": 0})
    trace_solutions(problem, "python-constraint", options, outcome)
    try:
        with borrowed("srch.constraints.python_constraint.child:serve", budget) as child:
            model = scoped(problem, budget.check, listing=options.question is Question.ALL)
            outcome.status = _Run(problem, model, options, budget, child, outcome).run()
    except (LimitReached, ChildFailed) as stop:
        outcome.reason = stop.message
        if outcome.answers and not counting:
            outcome.status = Status.SOLVED
    return outcome


class _Run:
    """Keeps `outcome` true at every moment, since the budget may end the run at any."""

    def __init__(
        self,
        problem: ConstraintProblem,
        model: Scoped,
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
        self.sign = -1 if problem.objective and problem.objective.maximize else 1
        self.outputs = Program(model.system.outputs)

    def run(self) -> Status:
        question = self.options.question
        outcome, optimizing = self.outcome, self.problem.objective is not None
        if build.FALSE in self.model.system.conditions:
            return Status.UNSOLVABLE
        if optimizing or question is Question.ONE:
            self._find_best()
            if not outcome.answers:
                return Status.UNSOLVABLE
            outcome.bound = outcome.cost
        if question is not Question.ONE:
            self._enumerate(Wanted.ALL if question is Question.ALL else Wanted.COUNT)
        if not outcome.answers:
            return Status.UNSOLVABLE
        return Status.OPTIMAL if optimizing else Status.SOLVED

    def _find_best(self) -> None:
        objective = Program([self.model.system.objective])
        for news in self._search(Wanted.BEST, self.model.system.objective.hi):
            for solution in news.solutions:
                self.outcome.answers = [self._decode(solution)]
                if self.problem.objective:
                    self.outcome.cost = self.sign * objective(self._state(solution))[0]

    def _enumerate(self, wanted: Wanted) -> None:
        outcome = self.outcome
        for news in self._search(wanted, self.sign * (outcome.cost or 0)):
            if news.solutions and not outcome.count:
                outcome.answers = []  # the optimum found before will come again
            for solution in news.solutions:
                outcome.add(self._decode(solution), self.options)
            outcome.count = news.found * self.model.multiplicity

    def _search(self, wanted: Wanted, most: int) -> Iterator[News]:
        """The news of one search. If this ends without an error, the search was complete."""
        system, outcome = self.model.system, self.outcome
        before = outcome.stats["assignments"]
        nodes = postorder([*system.conditions, system.objective])
        self.child.send(
            Request(nodes, self.model.variables, system.conditions, system.objective, most, wanted)
        )
        while True:
            news: News = self.child.receive()
            outcome.stats["assignments"] = before + news.assignments
            yield news
            note_solutions(outcome)
            report(self.problem, outcome, self.budget)
            if news.finished:
                return

    def _state(self, solution: State) -> list[int]:
        state = [0] * len(self.problem.variables)
        for var, value in zip(self.model.variables, solution, strict=True):
            state[var.index] = value
        return state

    def _decode(self, solution: State) -> State:
        return tuple(self.outputs(self._state(solution)))
