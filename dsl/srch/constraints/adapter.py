"""What the adapters of outside libraries share: a search in a child process, and what its reports prove."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

from srch.constraints.updates import SearchMode, Update
from srch.errors import InternalError, LimitReached, Refused, Stop
from srch.problem.outcome import Options, Outcome, Question
from srch.problem.problem import ConstraintProblem, RawState
from srch.system.budget import Budget
from srch.system.child import borrowed
from srch.system.worker import WorkerProcess


class Unfit(Refused):
    """The library cannot settle this problem. Its child is idle, and can take the next."""


class Adapter(ABC):
    """One run of a library. `outcome` is true at every moment, since the budget may end the run at any."""

    name: ClassVar[str]
    server: ClassVar[str]  # the child's function, which answers each request with a stream of Updates
    counts: ClassVar[tuple[str, ...]]  # the names of its statistics

    def __init__(self, problem: ConstraintProblem, options: Options, budget: Budget) -> None:
        self.problem = problem
        self.options = options
        self.budget = budget
        self.listing = options.question is Question.ALL
        self.multiplicity = 1  # how many of the problem's solutions each of the library's stands for
        self.outcome = Outcome(count=0 if options.counting else None, stats=dict.fromkeys(self.counts, 0))

    @abstractmethod
    def prepare(self) -> bool:
        """Lower the problem for the library. Returns False if it then plainly has no solution."""

    @abstractmethod
    def request(self, mode: SearchMode, least: int | None) -> object:
        """What the child is sent. `least` is the minimized objective's optimum, once that is known."""

    @abstractmethod
    def decode(self, solution: Sequence[int]) -> RawState:
        """The problem's own values in one of the library's solutions."""

    @abstractmethod
    def cost(self, solution: Sequence[int]) -> int:
        """The minimized objective's value."""

    def on_update(self, update: Update) -> None:  # noqa: B027
        """Act on a bound or a failure, if the library reports those."""

    def accept_proof(self) -> None:  # noqa: B027
        """Raise Unfit if the library's complete search may yet have missed solutions."""

    def last_updates(self, child: WorkerProcess) -> Iterator[Update]:
        """Stop a search that has met a limit, and give what the library has still to report."""
        return iter(())

    def solve(self) -> Outcome:
        outcome = self.outcome
        if self.options.trace:
            from srch.problem.trace import solutions_only

            outcome.trace = solutions_only(self.problem, self.name)
        try:
            # The child imports its library while this process lowers the model.
            with borrowed(self.server, self.budget) as child:
                try:
                    if self.prepare():
                        self._settle(child)
                    else:
                        outcome.is_exhaustive = True
                except Unfit as refusal:
                    outcome.stopped_by(refusal)
        except LimitReached as limit:
            outcome.stopped_by(limit)
        return outcome

    def _settle(self, child: WorkerProcess) -> None:
        outcome, counting = self.outcome, self.options.counting
        if self.problem.objective or not counting:
            self._find_best(child)
        if self.problem.objective:
            self.accept_proof()
            outcome.bound = outcome.cost
        if counting and (outcome.answers or not self.problem.objective):
            self._enumerate(child)
        if counting or not outcome.answers:
            self.accept_proof()
            outcome.is_exhaustive = True

    def _find_best(self, child: WorkerProcess) -> None:
        outcome, sign = self.outcome, self.problem.sign
        for update in self._search(child, SearchMode.BEST):
            for solution in update.solutions:
                cost = self.cost(solution) if self.problem.objective else None
                if cost is None or outcome.cost is None or cost <= sign * outcome.cost:
                    outcome.answers = [self.decode(solution)]
                    outcome.cost = None if cost is None else sign * cost

    def _enumerate(self, child: WorkerProcess) -> None:
        outcome = self.outcome
        for update in self._search(child, SearchMode.ALL if self.listing else SearchMode.COUNT):
            for solution in update.solutions:
                outcome.add(self.decode(solution), self.options)
            outcome.count = update.found * self.multiplicity
        if outcome.answers and not outcome.count:
            raise InternalError(f"`{self.name}` did not find its own optimum again.")

    def _search(self, child: WorkerProcess, mode: SearchMode) -> Iterator[Update]:
        """The updates of one search. If this ends without an error, the search was complete."""
        outcome, before = self.outcome, dict(self.outcome.stats)
        child.send(self.request(mode, None if outcome.cost is None else self.problem.sign * outcome.cost))

        def tally(update: Update) -> None:
            outcome.stats.update({name: before[name] + count for name, count in update.stats.items()})

        while True:
            try:
                update: Update = child.receive()
            except LimitReached as limit:
                for update in () if limit.stop is Stop.CRASH else self.last_updates(child):
                    tally(update)
                    yield update
                    self.on_update(update._replace(failure=None))
                raise
            tally(update)
            yield update
            if outcome.trace:
                outcome.trace.add_answers(outcome.answers, outcome.cost)
            self.on_update(update)
            self.options.watch(outcome)
            if update.finished:
                return
