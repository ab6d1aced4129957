"""A ground Problem: integer variables, total expressions over them, and what decodes them for display.

A state or an assignment is a sequence of integers, one for each variable. Costs, estimates and the
objective are integers too, counted in units of 10 ** -digits.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypeVar

from srch.errors import Span
from srch.problem import build
from srch.problem.declarations import Container, Declaration, Named
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var
from srch.problem.values import Value, written

T = TypeVar("T")

RawState = tuple[int, ...]  # as solvers hold it; `srch.State` decodes one for users
Cost = int | Decimal | list[int | Decimal]  # of an answer, as users see it; ranked objectives give a list
Reader = Callable[[Expr], int]  # gives an expression's value in some known state

DEAD_END = 2**62  # a derived estimate of this or more says that no goal can be reached
_RADIX = 2**65  # of a packed cost; it exceeds the difference of any two 64-bit values


class RawPlan(NamedTuple):
    """A plan as solvers give it; `srch.Plan` decodes one for users."""

    initial: RawState
    steps: Sequence[int]  # indexes into the problem's operators


class Fault(NamedTuple):
    """Evaluation meets a fault in exactly the states where `when` holds; it includes all guards before it."""

    when: Expr
    span: Span
    cause: Callable[[Reader], str]
    advice: str
    is_negative_cost: bool = False


class Side(NamedTuple):
    span: Span
    expr: Expr


class Inequality(NamedTuple):
    """A comparison of numbers as the model wrote it, before anything was folded: `lesser <= greater`."""

    lesser: Side
    greater: Side
    is_strict: bool
    digits: int  # both sides are counted in units of 10 ** -digits
    is_conclusion: bool  # it follows an `implies`

    @property
    def excess(self) -> Expr:
        """How far it is from holding; 0 or less where it holds."""
        return build.shift(build.subtract(self.lesser.expr, self.greater.expr), self.is_strict)


class Condition(NamedTuple):
    """One instance of a `pre`, `goal`, `initially` or `constraint` line."""

    expr: Expr
    span: Span
    name: str = ""
    loop_values: tuple[tuple[str, Value], ...] = ()
    fault: Fault | None = None  # set if all it says is that this fault is not met
    read_again: "Callable[[Condition], list[Inequality]] | None" = None  # None unless a line says it
    # In a constraint model: where the line meets a fault, so that `expr` means nothing.
    valueless: Expr = build.FALSE

    def inequalities(self) -> list[Inequality]:
        """What it compares, if its line is a comparison. They are worked out on demand, for explanations."""
        return self.read_again(self) if self.read_again else []


class Requirement(NamedTuple):
    """Conditions that must all hold, and the faults that checking them in order can meet."""

    conditions: tuple[Condition, ...] = ()
    faults: tuple[Fault, ...] = ()

    @property
    def holds(self) -> Expr:
        return build.all_of(condition.expr for condition in self.conditions)


def any_fault(faults: Sequence[Fault]) -> Expr:
    return build.any_of(fault.when for fault in faults)


def guarded(faults: Sequence[Fault], condition: Expr) -> tuple[Fault, ...]:
    """The faults of an expression that is evaluated only where a condition holds."""
    narrowed = (fault._replace(when=build.all_of((condition, fault.when))) for fault in faults)
    return tuple(fault for fault in narrowed if fault.when is not build.FALSE)


def avoiding(faults: Iterable[Fault]) -> tuple[Condition, ...]:
    """The conditions that none of some faults is met."""
    return tuple(Condition(build.negation(fault.when), fault.span) for fault in faults)


class Effect(NamedTuple):
    """If `when` holds, `cells[position]` becomes `value`. The bounds of `position` lie within `cells`."""

    cells: tuple[Var, ...]
    position: Expr
    value: Expr
    when: Expr
    span: Span


class Odds(NamedTuple):
    """A step's weight where chance picks the step. In a game, its faults are among the operator's."""

    expr: Expr
    digits: int  # it is counted in units of 10 ** -digits
    faults: tuple[Fault, ...]


class Operator(NamedTuple):
    """One ground step. All its expressions read the state before.

    In a state, it meets a fault if one of `faults` holds. Otherwise it applies if `guard` holds and the
    next state meets the problem's constraints. Then its effects stay in their domains, those that write
    one cell agree, and its cost is not negative.
    """

    name: str
    arguments: tuple[Value, ...]
    span: Span
    preconditions: tuple[Condition, ...]
    domain_checks: tuple[Condition, ...]  # that each effect stays in its domain; named after the variable
    effects: tuple[Effect, ...]
    cost: Expr
    faults: tuple[Fault, ...]
    odds: Odds | None = None

    @property
    def label(self) -> str:
        return f"{self.name}({', '.join(map(written, self.arguments))})" if self.arguments else self.name

    @property
    def guard(self) -> Expr:
        return build.all_of(condition.expr for condition in self.preconditions + self.domain_checks)

    @property
    def negative_cost(self) -> Fault | None:
        return next((fault for fault in self.faults if fault.is_negative_cost), None)

    def next_values(self) -> dict[Var, Expr]:
        """For each variable that the step may write, its value afterwards."""
        return next_values(self.effects, lambda cell: cell)


def next_values(effects: Iterable[Effect], before: Callable[[Var], Expr]) -> dict[Var, Expr]:
    """For each variable that some effects may write, its value afterwards, given its value `before`."""
    after: dict[Var, Expr] = {}
    for cells, position, value, when, _ in effects:
        is_known = position.lo == position.hi
        for at in (position.lo,) if is_known else build.values_of(position):
            hit = when if is_known else build.all_of((when, build.between(position, at, at)))
            after[cells[at]] = build.if_else(hit, value, after.get(cells[at]) or before(cells[at]))
    return after


class OperatorSchema(NamedTuple):
    """An `operator` statement. It is kept even if constants left it no operator, to say why."""

    name: str
    span: Span
    stopper: Condition | None = None  # the last of its checks that constants made false, for some arguments
    is_domain: bool = False  # whether that is the check that an effect stays in its domain


class Estimate(NamedTuple):
    """A heuristic (never negative) or guide."""

    name: str
    is_guide: bool
    expr: Expr
    faults: tuple[Fault, ...]
    span: Span
    is_derived: bool = False  # srch derived it, so a value of DEAD_END is a proof
    recipe: "Callable[..., Estimate] | None" = (
        None  # pickled, it derives this again from a problem and budget
    )


class Objective(NamedTuple):
    """A solver's own code sees no `later` ranks, and no objective of a plan: the bridges remove those."""

    expr: Expr
    maximize: bool
    span: Span
    digits: int = 0  # it is counted in units of 10 ** -digits; the first rank's are the problem's
    later: "tuple[Objective, ...]" = ()  # the ranks that break its ties, in order

    @property
    def sign(self) -> int:
        return -1 if self.maximize else 1

    def no_worse_than(self, value: int) -> Expr:
        limit = build.const(value)
        return build.at_most(limit, self.expr) if self.maximize else build.at_most(self.expr, limit)


class SoftConstraint(NamedTuple):
    """One case of a constraint that may be broken."""

    condition: Condition
    cost: int | Decimal  # of breaking it


def unscaled(units: int, digits: int) -> int | Decimal:
    """A number that is counted in units of 10 ** -digits, as a model would write it."""
    whole, fraction = divmod(units, 10**digits)
    return Decimal(written(Decimal(f"{units}e-{digits}"))) if fraction else int(whole)


class PictureSetting(NamedTuple):
    """One thing that a `show` line says of its picture, such as `walls = "#"`."""

    span: Span
    read: Callable[[Sequence[int]], Value]  # its value in a state


class GivenParameter(NamedTuple):
    """A parameter that was set from outside."""

    name: str
    span: Span
    value: Value


class Kind(StrEnum):
    PLANNING = "planning"
    CONSTRAINT = "constraint"
    GAME = "game"


def per_kind(*, planning: T, constraint: T, game: T) -> dict[Kind, T]:
    """The table of what one layer does with each kind of problem, to be read as `table[problem.kind]`.

    A layer has at most one. A new kind is a new parameter here, and its row may repeat another kind's.
    The views need none: they go by the class of an answer or a trace, which kinds may share.
    """
    return {Kind.PLANNING: planning, Kind.CONSTRAINT: constraint, Kind.GAME: game}


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """What every kind of problem has. There may be no variables; no domain is empty."""

    kind: ClassVar[Kind]
    keyword: ClassVar[str]  # that declares its variables
    answer_name: ClassVar[str]  # what an answer is called, in messages and as a field of a Result
    has_states: ClassVar[bool] = False  # whether it has the starts, states and steps of a PlanningProblem
    least_cost: ClassVar[int | None] = None  # that any answer to a problem of this kind can have

    variables: tuple[Var, ...]
    declarations: tuple[Declaration, ...]
    digits: int
    show: Callable[[Sequence[int]], list[Value]]  # the value of each `show` line; an array comes as a dict
    pictures: Sequence[Mapping[str, PictureSetting]] = field(default=(), kw_only=True)  # of each `show` line
    given: Sequence[GivenParameter] = field(default=(), kw_only=True)
    indexes: Mapping[str, Sequence[str]] = field(default_factory=dict, kw_only=True)  # the names, by array
    # Gives a value with the times and dates in its tables' rows written out, as they are shown.
    readable: Callable[[Value], Value] = field(default=lambda value: value, kw_only=True)
    # It judges a solution, or a plan's last state. There its faults are among the goal's.
    objective: Objective | None = field(default=None, kw_only=True)
    soft: tuple[SoftConstraint, ...] = field(default=(), kw_only=True)  # the objective already counts them

    @property
    def has_costs(self) -> bool:
        """Whether one answer can be better than another."""
        return True

    @property
    def sign(self) -> int:
        """Solvers minimize the cost times this."""
        return self.objective.sign if self.objective else 1

    @property
    def ranks(self) -> tuple[Objective, ...]:
        """The objectives, the most important first."""
        return (self.objective._replace(later=()), *self.objective.later) if self.objective else ()

    @property
    def has_total(self) -> bool:
        """Whether an answer's cost is an objective, and the total cost of its steps only breaks ties."""
        return self.kind is Kind.PLANNING and self.objective is not None

    @property
    def _signs(self) -> list[int]:
        """Of each value in a packed cost, beside the first."""
        return [self.sign * sign for sign in [rank.sign for rank in self.ranks] + [1] * self.has_total] or [1]

    def packed(self, values: Sequence[int]) -> int:
        """The values of the ranks, and then a plan's total, as one cost that compares as they do.

        It may pass 64 bits, so no solver's own code sees it. With one value to pack, it is that value.
        Values that are left out count as the best possible, which makes a bound.
        """
        best = [rank.expr.hi if rank.maximize else rank.expr.lo for rank in self.ranks]
        cost = 0
        for sign, value in zip(self._signs, [*values, *[*best, 0][len(values) :]], strict=False):
            cost = cost * _RADIX + sign * value
        return cost

    def unpacked(self, cost: int) -> list[int]:
        values = []
        for sign in self._signs[:0:-1]:
            cost, digit = divmod(cost + _RADIX // 2, _RADIX)
            values.append(sign * (digit - _RADIX // 2))
        return [cost, *reversed(values)]

    def decode_cost(self, cost: int) -> Cost:
        """An outcome's cost or bound as users see it."""
        values = self.unpacked(cost)
        if len(ranks := self.ranks) <= 1:
            return self.amount(values[0])
        return [unscaled(value, rank.digits) for rank, value in zip(ranks, values, strict=False)]

    def decode_total(self, cost: int | None) -> int | Decimal | None:
        """What a plan's steps cost, if its own cost is an objective."""
        return self.amount(self.unpacked(cost)[-1]) if self.has_total and cost is not None else None

    @property
    def sizes(self) -> dict[str, int]:
        """How many there are of each of its parts."""
        return {"variables": len(self.variables)}

    @property
    def estimate_names(self) -> list[str]:
        return []

    @cached_property
    def named(self) -> list[Named]:
        """The variables as the model names them: the parts of a list or set are joined."""
        return list({(each.whole or each).name: each.whole or each for each in self.declarations}.values())

    @property
    def shown(self) -> list[Named]:
        """The variables that make up an answer."""
        return [each for each in self.named if not each.is_helper]

    @property
    def helpers(self) -> frozenset[Var]:
        return frozenset(cell for each in self.declarations if each.is_helper for cell in each.cells)

    def padding(self, domains: Sequence[Domain]) -> set[int]:
        """The variables that lie past the end of their lists, if each variable has only these values left."""
        return {
            place.index
            for each in self.named
            if isinstance(each, Container)
            for entry in each.entries
            if entry.length and (lengths := domains[entry.length.index])
            for place in entry.places[lengths.hi :]
        }

    @property
    def chosen(self) -> list[Named]:
        """The variables that have no first value, so that each start chooses one."""
        return []

    def amount(self, units: int) -> int | Decimal:
        """A cost, estimate or objective as the model would write it."""
        return unscaled(units, self.digits)

    def decode(self, state: Sequence[int]) -> dict[str, Value]:
        return {declaration.name: declaration.value(state) for declaration in self.shown}


@dataclass(frozen=True, eq=False, repr=False)
class PlanningProblem(Problem):
    kind = Kind.PLANNING
    keyword = "state"
    answer_name = "plan"
    has_states = True
    least_cost: ClassVar[int | None] = 0
    stops_at_goals: ClassVar[bool] = False  # whether a goal has no successors, as in a game

    first: tuple[int | None, ...]  # each variable's first value; None if any will do
    initially: Requirement
    constraints: Requirement  # on every state, the first included
    operators: Sequence[Operator]  # in the order of successors
    goal: Requirement
    estimates: tuple[Estimate, ...]
    schemas: tuple[OperatorSchema, ...] = ()
    # If its states are beliefs: this replays a plan from each start of the model itself, and gives its cost.
    replay_blind: Callable[[RawPlan], int] | None = field(default=None, kw_only=True)

    @property
    def sizes(self) -> dict[str, int]:
        return super().sizes | {"steps": len(self.operators)}

    @property
    def estimate_names(self) -> list[str]:
        return [estimate.name for estimate in self.estimates]

    @property
    def chosen(self) -> list[Named]:
        return [each for each in self.named if any(self.first[c.index] is None for c in each.cells)]


@dataclass(frozen=True, eq=False, repr=False)
class ConstraintProblem(Problem):
    """A solution meets every constraint. Some of these rule out faults, so solvers need not look for any."""

    kind = Kind.CONSTRAINT
    keyword = "var"
    answer_name = "solution"

    constraints: tuple[Condition, ...]

    def unbroken(self) -> list[Condition]:
        """The constraints, each weakened to hold also where it meets a fault and so has no value."""
        return [
            each
            if each.valueless is build.FALSE
            else each._replace(expr=build.any_of((each.valueless, each.expr)))
            for each in self.constraints
            if not each.fault
        ]

    @property
    def has_costs(self) -> bool:
        return self.objective is not None


def beats(cost: Any, other: Any, sign: int) -> bool:
    """Whether one `Cost` is better than another of the same problem."""
    return bool(cost < other if sign > 0 else cost > other)
