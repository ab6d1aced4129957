"""What a solver is asked, and what it answers, in the Problem's own integers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from srch.problem.problem import State

if TYPE_CHECKING:
    from srch.crew import Remote
    from srch.problem.trace import Trace

DEPTH_LIMIT = 20  # of a tree search, by default


class Status(StrEnum):
    OPTIMAL = "optimal"  # proved, without trust in a heuristic or a horizon
    SOLVED = "solved"  # valid, and no more is claimed
    UNSOLVABLE = "unsolvable"  # proved
    UNKNOWN = "unknown"  # no answer, or a count cut short; `reason` says why


class Question(StrEnum):
    ONE = "one"
    ALL = "all"
    COUNT = "count"


class VariableOrder(StrEnum):
    DECLARED = "declared"
    MOST_CONSTRAINED = "most-constrained"
    DEGREE = "degree"


class ValueOrder(StrEnum):
    DECLARED = "declared"
    LEAST_CONSTRAINING = "least-constraining"


class Options(NamedTuple):
    question: Question = Question.ONE
    heuristic: str | None = None  # a declared heuristic or guide, "auto" or "none"; None for the default
    threads: int | None = None  # None leaves it to the solver
    seed: int = 0
    horizon: int | None = None  # the most steps that a plan is unrolled to; None leaves it to the solver
    forward_checking: bool = False
    variable_order: VariableOrder | None = None  # None leaves it to the solver
    value_order: ValueOrder | None = None
    trace: bool = False  # whether to record what the solver does
    tree_search: bool = False
    depth_limit: int | None = None  # of a tree search, which it implies
    weight: Decimal = Decimal(1)  # of the estimate in A* and IDA*
    shares_time: bool = False  # other problems wait their turn, so local search must not use up a time limit
    # Under Question.ALL, takes each best answer as it is found. A solver that cannot do so just lists them.
    sink: "Callable[[Answer], None] | None" = None
    remote: "Remote | None" = None  # a cluster

    def remote_for(self, problem: object) -> "Remote | None":
        """Workers ground the model's text, so they cannot help with a problem that was made from it."""
        return self.remote if self.remote and self.remote.problem is problem else None

    @property
    def counting(self) -> bool:
        """Whether every best answer is wanted, to be listed or only counted."""
        return self.question is not Question.ONE

    @property
    def searches_tree(self) -> bool:
        return self.tree_search or self.depth_limit is not None


class Plan(NamedTuple):
    initial: State
    steps: Sequence[int]  # indexes into the problem's operators


Answer = Plan | State


@dataclass
class Outcome:
    """A solver returns one however it ends, also when the budget runs out; only errors are raised."""

    status: Status
    solver: str = ""  # set by a solver that chose another to do the work
    heuristic: str | None = None  # set by a search that derived one
    answers: list[Answer] = field(default_factory=list)  # the best one; under Question.ALL, all found
    cost: int | None = None  # of each answer, in the problem's units
    count: int | None = None  # under ALL and COUNT; a lower bound if the status is UNKNOWN
    bound: int | None = None  # no answer is better than this
    optimal_if: str | None = None
    reason: str | None = None  # why it stopped short, or why there is no answer
    note: str | None = None  # why a cluster was not used
    stats: dict[str, int] = field(default_factory=dict)
    trace: "Trace | None" = None

    def add(self, answer: Answer, options: Options) -> None:
        """List one more best answer. With a sink, only the first is kept."""
        if not options.sink or not self.answers:
            self.answers.append(answer)
        if options.sink:
            options.sink(answer)
