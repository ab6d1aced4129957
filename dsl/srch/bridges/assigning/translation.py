"""A constraint problem as a planning problem: a state is a partial assignment, and a step sets one variable.

The variables are set in one order, so each solution is exactly one plan.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from srch.analysis.bounds import bounds, loosest
from srch.bridges import NOWHERE, derived
from srch.bridges.assigning import tours
from srch.errors import Refused
from srch.problem import build
from srch.problem.domain import INT_MAX, Domain
from srch.problem.expr import Expr, Global, Var, as_fact, conjuncts, variables_of
from srch.problem.globals.distinct import AllDifferent
from srch.problem.globals.tours import Tour
from srch.problem.problem import (
    ConstraintProblem,
    Effect,
    Estimate,
    Operator,
    PlanningProblem,
    RawPlan,
    RawState,
    Requirement,
)
from srch.problem.rewrite import substitute

if TYPE_CHECKING:
    from srch.problem.trace import Trace

_MOST_VALUES = 20_000  # of all the variables together; each is an operator


class Arc(NamedTuple):
    chains: tours.Chains
    node: int
    to: Expr


class Translation:
    """A plan's cost is its solution's objective, times the problem's sign, less `base`."""

    def __init__(self, problem: ConstraintProblem, check: Callable[[], None]) -> None:
        self.problem = problem
        self.check = check
        conditions = conjuncts(condition.expr for condition in problem.constraints)
        self._values = _listed(problem.variables, conditions)
        # Variables with one value are set first. Then a path's first node, which its early tests need.
        given = [var for var, values in self._values.items() if len(values) <= 1]
        leading = variables_of(each.first for each in conditions if isinstance(each, Tour) and each.first)
        self.order = list(dict.fromkeys([*given, *leading, *problem.variables]))
        self._depth = {var: depth for depth, var in enumerate(self.order, 1)}  # the step that sets it

        self._variables = list(problem.variables)
        self._first = [var.lo for var in problem.variables]
        self._assigned = self._declare("assigned", Domain.between(0, len(self.order)), 0)
        self._tests: list[list[Expr]] = [[] for _ in range(len(self.order) + 1)]  # by depth
        self._arcs: list[list[Arc]] = [[] for _ in self._tests]
        for condition in conditions:
            self._schedule(condition)

        goal = problem.objective
        self._objective = build.scale(goal.expr, problem.sign) if goal else build.ZERO
        self.base = self._least(0).lo
        self.planning = self._planning()

    def assignment(self, plan: RawPlan) -> RawState:
        values = {var: self._chosen[step] for var, step in zip(self.order, plan.steps, strict=True)}
        return tuple(values[var] for var in self.problem.variables)

    def label(self, trace: "Trace") -> None:
        """Tell the trace of a search what its states assign."""
        from srch.problem.trace import Assigning, SearchTrace

        assert isinstance(trace, SearchTrace)
        trace.assigns = Assigning(self.problem, tuple(var.index for var in self.order))
        if self.problem.objective:
            trace.problem = replace(trace.problem, digits=self.problem.digits)

    def _declare(self, name: str, domain: Domain, first: int) -> Var:
        self._variables.append(Var(len(self._variables), name, domain))
        self._first.append(first)
        return self._variables[-1]

    def _depths(self, expr: Expr) -> list[int]:
        """The depths at which an expression's variables are set, ascending."""
        return sorted(self._depth[var] for var in variables_of([expr])) or [0]

    def _bounds(self, expr: Expr, depth: int) -> tuple[Expr, Expr]:
        self.check()
        return bounds(expr, lambda var: (var, var) if self._depth[var] <= depth else loosest(var))

    def _schedule(self, condition: Expr) -> None:
        """Test a condition, as far as it can be, whenever one of its variables is set."""
        if isinstance(condition, AllDifferent):  # each pair is then tested once, and not again at each depth
            for a, b in combinations(condition.args, 2):
                self._schedule(build.unequal(a, b))
        elif isinstance(condition, Tour):
            self._schedule_tour(condition)
        else:
            for implied in condition.implied() if isinstance(condition, Global) else ():
                self._schedule(implied)
            for depth in self._depths(condition):
                self._tests[depth].append(self._bounds(condition, depth)[1])

    def _schedule_tour(self, tour: Tour) -> None:
        for condition in tours.implied(tour, self.check):
            self._schedule(condition)
        end = self._depths(tour)[-1]
        self._tests[end].append(tour)
        successors = tours.successors(tour)
        chains = tours.Chains(len(successors), self._declare)
        # A step's effects are simultaneous, so it links one arc at most. The last test covers the rest.
        arcs = {self._depths(to)[-1]: Arc(chains, node, to) for node, to in enumerate(successors)}
        for depth, arc in arcs.items():
            if depth < end:
                self._arcs[depth].append(arc)

    def _least(self, depth: int) -> Expr:
        return self._bounds(self._objective, depth)[0]

    def _cost(self, depth: int) -> Expr:
        """A step costs what it adds to the least value that the objective can still take."""
        if self.problem.objective is None:
            return build.ONE
        rise = build.subtract(self._least(depth), self._least(depth - 1))
        if max(-rise.lo, rise.hi, self._objective.hi - self.base) > INT_MAX:
            raise Refused("The objective's range is too wide for a search.", "Use a constraint solver.")
        return build.maximum((rise, build.ZERO))

    def _operators(self, var: Var, depth: int) -> Iterator[tuple[int, Operator]]:
        turn = build.between(self._assigned, depth - 1, depth - 1)
        roots = [self._cost(depth), build.all_of(self._tests[depth]), *(arc.to for arc in self._arcs[depth])]
        for value in self._values[var]:
            self.check()
            cost, test, *targets = substitute(roots, {var: build.const(value)})
            if test is build.FALSE:
                continue
            tests, effects = [turn], [_assignment(var, value), _assignment(self._assigned, depth)]
            for arc, to in zip(self._arcs[depth], targets, strict=True):
                arc_tests, arc_effects = arc.chains.link(arc.node, to)
                tests += arc_tests
                effects += arc_effects
            yield (
                value,
                Operator(var.name, (value,), NOWHERE, derived(*tests, test), (), tuple(effects), cost, ()),
            )

    def _planning(self) -> PlanningProblem:
        steps = [step for var, depth in self._depth.items() for step in self._operators(var, depth)]
        self._chosen = [value for value, _ in steps]
        unassigned = build.subtract(build.const(len(self.order)), self._assigned)
        return PlanningProblem(
            variables=tuple(self._variables),
            declarations=(),
            digits=0,
            show=lambda _: [],
            first=tuple(self._first),
            initially=Requirement(derived(*self._tests[0])),
            constraints=Requirement(),
            operators=[operator for _, operator in steps],
            goal=Requirement(derived(build.equal(unassigned, build.ZERO))),
            estimates=(Estimate("unassigned", True, unassigned, (), NOWHERE),),
        )


def _assignment(var: Var, value: int) -> Effect:
    return Effect((var,), build.ZERO, build.const(value), build.TRUE, NOWHERE)


def _listed(variables: tuple[Var, ...], conditions: list[Expr]) -> dict[Var, list[int]]:
    """The values to try for each variable, in their declared order."""
    domains = {var: var.domain for var in variables}
    for var, domain in filter(None, map(as_fact, conditions)):
        domains[var] &= domain
    if not all(domains.values()):
        return {var: [] for var in variables}
    if sum(domain.size for domain in domains.values()) > _MOST_VALUES:
        cause = f"The variables have over {_MOST_VALUES:,} values, and a search tries each in turn."
        raise Refused(cause, "Use a constraint solver, such as `cpsat`.")
    return {var: list(var.in_order(domain)) for var, domain in domains.items()}
