"""What a solver is asked, and what it answers, in the Problem's own integers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from srch.errors import LimitReached, Stop
from srch.problem.problem import Problem, RawPlan, RawState

if TYPE_CHECKING:
    from srch.problem.games import Appraisal
    from srch.problem.trace import Trace
    from srch.system.pool import Remote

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


class Ties(StrEnum):
    NAME = "name"
    FIRST = "first"
    LAST = "last"


def _ignore(_: object) -> None:
    pass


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
    ties: Ties | None = None  # None leaves it to the searcher
    width: int = 100  # of a beam
    sideways: int = 100  # moves in a row that hill climbing may make on a plateau
    restarts: int = 100  # of hill climbing
    first: bool = False  # it stops at its first answer
    playouts: int = 20_000  # of Monte Carlo tree search
    gap: Decimal | None = None  # it stops once the bound is within this fraction of the cost
    # The value to try first for each variable, or None for no preference. They need not make a solution.
    hint: Sequence[int | None] | None = None
    incumbent: "Incumbent | None" = (
        None  # an answer that is known to be valid, and stands unless it is beaten
    )
    wants_only_move: bool = False  # of a game, and no line of play
    shares_time: bool = False  # other problems wait their turn, so local search must not use up a time limit
    # Under Question.ALL, takes each best answer as it is found. A solver that cannot do so just lists them.
    sink: "Callable[[Answer], None] | None" = None
    # Called many times a second with the outcome so far. It must not change it, nor keep it.
    watch: "Callable[[Outcome], None]" = _ignore
    remote: "Remote | None" = None  # a cluster
    memo: dict[str, Any] | None = None  # where a solver may keep work for the same problem with other starts

    def for_worker(self) -> "Options":
        """Only the question and the user's choices, which are plain data."""
        return Options(self.question, **{name: getattr(self, name) for name in USER_DEFAULTS})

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


# The options that a user may set, with their defaults. A solver's row says which of them it accepts.
USER_DEFAULTS = {
    name: usual
    for name, usual in Options._field_defaults.items()
    if name
    not in (
        "question",
        "trace",
        "hint",
        "incumbent",
        "shares_time",
        "wants_only_move",
        "sink",
        "watch",
        "remote",
        "memo",
    )
}


Answer = RawPlan | RawState


class Incumbent(NamedTuple):
    answer: Answer
    cost: int | None


class Holds(StrEnum):
    YES = "yes"
    NO = "no"
    BOUNDED = "bounded"  # it holds among the plans within a horizon or a depth limit
    UNPROVED = "unproved"  # it holds if the heuristic never overestimates


class Guarantee(NamedTuple):
    """What a run would achieve with time and memory enough."""

    complete: Holds  # it finds an answer if there is one, and otherwise says that there is none
    optimal: Holds | None  # its answer is a best one; None if no answer is better than another
    why: str | None = None  # of anything but YES


@dataclass
class Outcome:
    """What a solver has found and proved. It is true at every moment, so a limit may end the run at any.

    A solver returns one however it ends; only errors are raised. It states facts, and `status` follows.
    """

    solver: str = ""  # set by a solver that chose another to do the work
    heuristic: str | None = None  # set by a search that derived one
    answers: list[Answer] = field(default_factory=list)  # the best one; under Question.ALL, all found
    cost: int | None = None  # of each answer, in the problem's units; see `Problem.packed`
    bound: int | None = None  # it is proved that no answer is better than this
    count: int | None = None  # of the best answers found, under ALL and COUNT
    is_exhaustive: bool = False  # it is proved that there is no answer or, with a count, no further one
    stop: Stop | None = None  # why it stopped short
    reason: str | None = None  # the same in words, or why there is no answer
    optimal_if: str | None = None  # an assumption under which the answer is a best one
    is_heuristic_proved: bool = False  # the declared heuristic in use is proved never to overestimate
    reductions: Sequence[str] = ()  # a sentence on each way in which it left out states or steps
    note: str | None = None  # why a cluster was not used
    stats: dict[str, int] = field(default_factory=dict)
    trace: "Trace | None" = None
    appraisal: "Appraisal | None" = None  # of a game, whose answer is its line of best play
    listed: int = 0  # the answers that `add` has taken

    @property
    def status(self) -> Status:
        """The one place that decides a status."""
        if not self.answers and not self.count and self.cost is None:
            return Status.UNSOLVABLE if self.is_exhaustive else Status.UNKNOWN
        if self.count is not None and not self.is_exhaustive:
            return Status.UNKNOWN
        return Status.OPTIMAL if self.cost is not None and self.bound == self.cost else Status.SOLVED

    def stopped_by(self, limit: LimitReached) -> "Outcome":
        self.stop, self.reason = limit.stop, limit.message
        return self

    def carry_over(self, part: "Outcome", earlier: dict[str, int]) -> None:
        """Take in who is solving a part of this run, and add its work to what was done before it began."""
        self.stats = earlier | {
            name: max(count, earlier.get(name, 0)) if name == "horizon" else count + earlier.get(name, 0)
            for name, count in part.stats.items()
        }
        self.solver, self.heuristic = part.solver or self.solver, part.heuristic or self.heuristic

    def limit(self) -> LimitReached:
        """Why it stopped short, as an error again."""
        kind = next((each for each in LimitReached.__subclasses__() if each.stop is self.stop), LimitReached)
        return kind(self.reason or "The solver cannot tell.")

    def complete_trace(self, problem: Problem) -> None:
        """Put the solver's name on its trace. A run that showed nothing of its work gets a bare one."""
        from srch.problem.trace import BARE_TRACES

        if self.trace is None:
            self.trace = BARE_TRACES[problem.kind](problem, self.solver)
            self.trace.add_answers(self.answers, self.cost)
        self.trace.algorithm = self.trace.algorithm or self.solver

    def add(self, answer: Answer, options: Options) -> None:
        """List one more best answer. With a sink, only the first is kept.

        The first replaces an optimum that was found before the listing, since that will be listed too.
        """
        self.listed += 1
        if self.listed == 1:
            self.answers = [answer]
        elif not options.sink:
            self.answers.append(answer)
        if options.sink:
            options.sink(answer)
