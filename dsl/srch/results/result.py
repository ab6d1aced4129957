"""What a user gets from a solver: the verdict, the answers, and the work that they took."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple

from srch.errors import LimitReached, Stop, UsageError
from srch.problem.outcome import Guarantee, Status
from srch.problem.problem import Cost
from srch.results.answers import Amount, Plan, State, Step
from srch.results.plain_data import for_json, without_none
from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.problem.trace import Trace
    from srch.results.broken import Broken
    from srch.results.explanation import Explanation
    from srch.results.games import GameAnswer


class Start(NamedTuple):
    """How the search from one initial state ended."""

    initial: State
    status: Status
    cost: Cost | None

    def as_dict(self, exact: bool = False) -> dict[str, Any]:
        document = without_none(initial=self.initial.as_json(), status=self.status, cost=self.cost)
        return for_json(document, exact)


class Moment(NamedTuple):
    seconds: float
    cost: Cost | None
    bound: Cost | None


@dataclass(frozen=True, repr=False)
class Result:
    """A field that does not apply is None."""

    status: Status
    solver: str
    cost: Cost | None = None  # the objective, or a list if it is ranked; with none, the cost of the plan
    plan: Plan | None = None
    solution: State | None = None
    count: int | None = None  # a lower bound if the status is UNKNOWN
    plans: list[Plan] | None = None
    solutions: list[State] | None = None
    bound: Cost | None = None  # no answer is better than this
    optimal_if: str | None = None
    stopped: Stop | None = None  # why the solver stopped short
    reason: str | None = None  # the same in words, or why there is no answer
    guarantee: Guarantee | None = None  # what the run would achieve with time and memory enough
    heuristic: str | None = None  # the one that srch derived: "patterns", "scp", "lmcut" or "ff"
    reductions: list[str] | None = None  # a sentence on each symmetry or pruning that was used
    note: str | None = None  # why a cluster, or some of a hint, was not used
    stats: dict[str, float] = field(default_factory=dict)
    trace: "Trace | None" = None  # what the solver did, if that was asked for
    explanation: "Explanation | None" = None  # of an UNSOLVABLE verdict, if that was asked for
    starts: list[Start] | None = None  # from `solve_each_start`
    all_starts: bool | None = None  # False if a limit cut `starts` short
    worst: Start | None = None  # the start that the other fields describe
    game: "GameAnswer | None" = (
        None  # of a game, whose `cost` is its value and whose `plan` a line of best play
    )
    total: Amount | None = None  # the cost of the plan's steps, if `cost` is an objective
    history: list[Moment] | None = None  # of a run with a trace: each change of the cost or the bound

    @property
    def move(self) -> Step | None:
        """A game's best first move."""
        return self.game.move if self.game else None

    @property
    def initial(self) -> State | None:
        if self.worst:
            return self.worst.initial
        return None if self.plan is None else self.plan.initial

    @property
    def final(self) -> State | None:
        """The solution, or the plan's last state."""
        return self.solution if self.plan is None else self.plan.final

    @property
    def answer(self) -> Plan | State | None:
        """The plan or the solution."""
        return self.solution if self.plan is None else self.plan

    @property
    def broken(self) -> "list[Broken] | None":
        """The cases of soft constraints that the solution breaks, if the model has any to break."""
        if self.solution is None or not self.solution.problem.soft:
            return None
        from srch.results.broken import broken_in

        return broken_in(self.solution)

    @property
    def listed(self) -> Sequence[Plan | State]:
        """The plans or the solutions, if all were asked for."""
        return self.plans or self.solutions or ()

    def to_frame(self, name: str | None = None) -> Any:
        """One of the answer's tables as a pandas DataFrame, by its sheet's name; by default, the first."""
        from srch.results.frames import frame_of

        return frame_of(self.answer, name)

    def __repr__(self) -> str:
        shown = without_none(
            cost=self.cost,
            steps=None if self.plan is None else len(self.plan),
            count=self.count,
            starts=None if self.starts is None else len(self.starts),
            reason=self.reason,
        )
        facts = "".join(f", {name}: {_brief(value)}" for name, value in shown.items())
        return f"<Result: {self.status} by {self.solver}{facts}>"

    def _repr_html_(self) -> str:
        from srch.views.page import embedded  # an import upwards, which pyproject.toml allows

        return embedded(self)

    def as_dict(self, exact: bool = False) -> dict[str, Any]:
        """Plain data that needs no model: the object that `srch run --json` prints."""
        plan, plans, solutions = self.plan, self.plans, self.solutions
        several_starts = plan is not None and bool(plan.chosen)
        initial = self.initial if several_starts or self.worst else None
        document = without_none(
            status=self.status,
            solver=self.solver,
            heuristic=self.heuristic,
            cost=self.cost,
            total=self.total,
            initial=None if initial is None else initial.as_json(),
            plan=None if plan is None else plan.labels,
            solution=None if self.solution is None else self.solution.as_json(),
            broken=None if (broken := self.broken) is None else [each.as_dict(exact=True) for each in broken],
            count=self.count,
            initials=[each.initial.as_json() for each in plans] if plans and several_starts else None,
            plans=None if plans is None else [each.labels for each in plans],
            solutions=None if solutions is None else [each.as_json() for each in solutions],
            bound=self.bound,
            optimal_if=self.optimal_if,
            stopped=self.stopped,
            reason=self.reason,
            reductions=self.reductions,
            note=self.note,
            explanation=self.explanation and self.explanation.as_dict(exact=True),
            starts=None if self.starts is None else [each.as_dict(exact=True) for each in self.starts],
            all_starts=self.all_starts,
            **self._trace_fields(),
            stats=dict(self.stats),
        )
        if self.game:
            document |= self.game.as_dict(is_lost=self.status is Status.UNSOLVABLE)
            document["stats"] = document.pop("stats")
        return for_json(document, exact)

    def as_parameter(self) -> str:
        """What a model's parameter is given for it: the text of `--json`."""
        if self.final is None:
            raise UsageError("This result has no answer to give a parameter.", "Test its `status` first.")
        return self.final.as_parameter()

    def _trace_fields(self) -> dict[str, Any]:
        if self.trace is None:
            return {}
        from srch.results.traces import trace_fields

        return trace_fields(self.trace)


def _brief(value: object) -> str:
    """Python refuses to write an integer of thousands of digits."""
    return f"{Decimal(value):.3e}" if isinstance(value, int) and abs(value) > 10**30 else str(value)


def usage(budget: Budget) -> dict[str, float]:
    return {"seconds": round(budget.elapsed, 3), "peak_mb": budget.peak_mb}


def cut_short(solver: str, limit: LimitReached, budget: Budget) -> Result:
    """The result of a run that a limit ended before a solver had anything to say."""
    return Result(Status.UNKNOWN, solver, stopped=limit.stop, reason=limit.message, stats=usage(budget))


def incomplete(result: Result, limit: LimitReached) -> Result:
    """A result whose list of answers a limit has cut short."""
    return replace(result, status=Status.UNKNOWN, stopped=limit.stop, reason=limit.message)


def abridged(result: Result, limit: LimitReached) -> Result | None:
    """A result without the long parts that a limit left no room to print, if it has any."""
    listed = result.listed or result.starts
    if not listed and result.trace is None:
        return None
    return replace(
        result,
        status=Status.UNKNOWN if listed else result.status,
        stopped=limit.stop,
        reason=f"{limit.message} The {'list' if listed else 'trace'} was too long to print within it.",
        plans=None,
        solutions=None,
        starts=None,
        all_starts=False if result.starts else None,
        trace=None,
    )
