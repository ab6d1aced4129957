"""Proves that every assignment which meets a fault also breaks a constraint, or raises the fault.

A constraint that meets a fault has no value, so it is not broken. Each fault is first set against the few
constraints near it, which is quick in a model of any size. The built-in solver gets those that remain.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial

from srch.analysis.effort import NODE, Effort, GaveUp
from srch.analysis.regions.comparisons import Comparisons
from srch.analysis.regions.linear import linearly_at_most_zero
from srch.analysis.regions.outline import never_holds
from srch.analysis.regions.prover import LISTED
from srch.analysis.regions.region import Region, replaced
from srch.analysis.wording import assigned
from srch.errors import LimitReached, ModelError
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.evaluator import Program, evaluate
from srch.problem.expr import And, Element, Expr, Global, Var, conjuncts, variables_of
from srch.problem.globals.distinct import AllDifferent, all_different
from srch.problem.globals.tours import HamiltonianPath
from srch.problem.outcome import Status
from srch.problem.problem import Condition, ConstraintProblem, Fault
from srch.problem.rewrite import substitute, without_globals
from srch.system.budget import Budget

# In the units of `Effort`.
_EFFORT = 20_000_000
_EFFORT_PER_FAULT = 10_000  # so that a larger model gets more
_EFFORT_FOR_INEQUALITIES = 200_000
_MOST_NEAR = 8  # variables
_MOST_LISTED = 1 << 21  # values of the fault's own variables, as in a table of distances

# In the built-in solver's work.
_SOLVING = 120_000_000
_SOLVING_PER_TEST = 40_000_000
_LEAST_TESTS = 3  # the solver is set up so many times, however large the model is


def refuse_faults(problem: ConstraintProblem, budget: Budget) -> None:
    faults: dict[Expr, Fault] = {}
    for each in problem.constraints:
        if each.fault:
            faults.setdefault(each.fault.when, each.fault)
    unbroken = problem.unbroken()
    effort = Effort(_EFFORT + _EFFORT_PER_FAULT * len(faults), budget.check)
    nearby = _Nearby(conjuncts(each.expr for each in unbroken), effort)
    doubts = (fault for fault in faults.values() if not nearby.rules_out(fault.when))
    if first := next(doubts, None):
        search = _FaultSearch(
            problem, [*unbroken, *(Condition(each, first.span) for each in nearby.ends)], budget
        )
        search.settle([first])  # alone, since a slip usually shows there
        search.settle(list(doubts))


class _Nearby:
    """Reasoning on a few variables at a time, from conditions that all hold."""

    def __init__(self, conditions: list[Expr], effort: Effort) -> None:
        self.effort = effort
        implied = (part for each in conditions if isinstance(each, Global) for part in each.implied())
        self.conditions = [*conditions, *implied]
        self.comparisons = Comparisons(self.conditions)
        self.ends = [
            each for path in conditions if isinstance(path, HamiltonianPath) for each in self._one_end(path)
        ]
        self.conditions += self.ends
        self._stand_ins: dict[tuple[int, Domain], Var] = {}
        self._verdicts: dict[tuple[Expr, ...], bool] = {}

    def _one_end(self, path: HamiltonianPath) -> list[Expr]:
        """Just one node of a path points to itself."""
        loops = [build.between(successor, node, node) for node, successor in enumerate(path.successors)]
        for end in loops:
            if self.comparisons.rule_out([build.negation(end)]):
                return [build.negation(loop) for loop in loops if loop is not end]
        return [build.between(build.total(loops), 1, 1), *self._chosen_end(loops)]

    def _chosen_end(self, loops: list[Expr]) -> Iterator[Expr]:
        """Given `next[last] == last`, a node that points to itself is `last`."""
        ends, successors = set(loops), set(variables_of(loops))
        for condition in self.conditions:
            picks = [arg for arg in condition.args if isinstance(arg, Element) and arg.args[-1] in successors]
            last = picks[0].args[0].sole if picks else None
            if last is None or last in successors:
                continue
            with suppress(GaveUp):
                chosen: dict[Expr, list[int]] = {}
                for value in last.domain:
                    (end,) = replaced([condition], {last: build.const(value)}, self.effort)
                    chosen.setdefault(end, []).append(value)
                chosen.pop(build.FALSE, None)
                if ends.issuperset(chosen):
                    for loop in loops:
                        yield build.implies(loop, build.member(last, Domain.of(chosen.get(loop, ()))))

    @cached_property
    def _readers(self) -> dict[Var, list[tuple[Expr, Sequence[Var]]]]:
        """The conditions that read each variable, with all that they read, the smallest first."""
        readers: dict[Var, list[tuple[Expr, Sequence[Var]]]] = {}
        for condition in self.conditions:
            self.effort.check()
            scope = variables_of([condition])
            for var in scope if len(scope) <= _MOST_NEAR or isinstance(condition, AllDifferent) else ():
                readers.setdefault(var, []).append((condition, scope))
        return {var: sorted(found, key=lambda each: len(each[1])) for var, found in readers.items()}

    def rules_out(self, when: Expr) -> bool:
        """The guards before a fault can be very many, so the fault is first tried without them."""
        self.effort.check()
        for condition in (when.args[-1], when) if isinstance(when, And) else (when,):
            with suppress(GaveUp):
                self.effort.spend(NODE)
                parts = conjuncts([condition])
                self.effort.spend(NODE * len(parts))
                if self.comparisons.rule_out(parts) or self._clashes(condition):
                    return True
        return never_holds(when, self.effort)

    def _clashes(self, condition: Expr) -> bool:
        """Try the conditions on its own variables, and then those on ever more of their neighbours."""
        scope, most = variables_of([condition]), _MOST_LISTED
        while len(scope) <= _MOST_NEAR:
            readers = dict(each for var in scope for each in self._readers.get(var, ()))
            self.effort.spend(5 * sum(map(len, readers.values())))
            if self._is_void(scope, [condition, *_within(set(scope), readers)], most):
                return True
            wider = dict.fromkeys(scope)
            for read in readers.values():
                if len(read) <= _MOST_NEAR and len({*wider, *read}) <= _MOST_NEAR:
                    wider.update(dict.fromkeys(read))
            if len(wider) == len(scope):
                break
            scope, most = list(wider), LISTED
        return False

    def _is_void(self, scope: list[Var], conditions: list[Expr], most: int) -> bool:
        """The variables are renamed, so that the rounds of a loop ask one question and share its answer."""
        self.effort.spend(4 * NODE * len(conditions))
        names = {
            var: self._stand_ins.setdefault((at, var.domain), Var(at, "", var.domain))
            for at, var in enumerate(scope)
        }
        question = tuple(substitute(conditions, names))
        if question not in self._verdicts:
            self._verdicts[question] = False
            self._verdicts[question] = _has_no_state(Region(self.effort).where(question), most)
        return self._verdicts[question]


def _within(scope: set[Var], conditions: dict[Expr, Sequence[Var]]) -> Iterator[Expr]:
    """What some conditions, each given with the variables that it reads, say of `scope` alone."""
    for condition, read in conditions.items():
        if isinstance(condition, AllDifferent):
            yield all_different([arg for arg in condition.args if arg.sole in scope or arg.lo == arg.hi])
        elif scope.issuperset(read):
            yield condition


def _has_no_state(region: Region | None, most: int) -> bool:
    """By listing at most so many states, or else by inequalities."""
    if region is None or not region.conditions:
        return region is None
    scope = variables_of(region.conditions)
    if region.size(scope) <= most:
        return not region.rows(scope)[scope[0]]
    plain = [each for each in region.conditions if len(each.args) <= _MOST_NEAR]
    with region.effort.share(_EFFORT_FOR_INEQUALITIES) as share:
        return linearly_at_most_zero(region.using(share), build.all_of(without_globals(plain)))
    return False


class _FaultSearch:
    """Looks for an assignment that meets a fault and breaks no constraint."""

    def __init__(self, problem: ConstraintProblem, unbroken: list[Condition], budget: Budget) -> None:
        from srch.diagnosis.condition_solver import ConditionSolver, setting_up

        self.problem = problem
        self.unbroken = unbroken
        self.budget = budget
        effort = _SOLVING + _LEAST_TESTS * setting_up([each.expr for each in problem.constraints])
        self.oracle = ConditionSolver(problem, budget, effort=effort, effort_for_a_test=_SOLVING_PER_TEST)

    def settle(self, faults: list[Fault]) -> None:
        if len(faults) <= 1 or not self._are_ruled_out(faults):
            for fault in faults:
                self._settle_alone(fault)

    def _are_ruled_out(self, faults: list[Fault]) -> bool:
        """One search for all: it chooses a fault first, and then the variables that most of them read."""
        which = Var(-1, "fault", Domain.between(0, len(faults) - 1))
        chosen = [
            Condition(build.implies(build.between(which, at, at), fault.when), fault.span)
            for at, fault in enumerate(faults)
        ]
        uses = Counter(var for fault in faults for var in variables_of([fault.when]))
        return self._refutes(chosen, [which, *(var for var, _ in uses.most_common())])

    def _settle_alone(self, fault: Fault) -> None:
        met = Condition(fault.when, fault.span)
        if self._refutes([met]):
            return
        from srch.diagnosis.condition_solver import ConditionSolver

        status, assignment = ConditionSolver(self.problem, self.budget).solve([met])
        self.budget.check()
        if status is Status.SOLVED:
            where = assigned(self.problem, variables_of([fault.when]), assignment)
            cause = f"{fault.cause(partial(evaluate, state=assignment))} This happens where {where}, and"
        else:
            cause = f"`{fault.span.excerpt}` may meet a fault:"
        if status is not Status.UNSOLVABLE:
            cause += " srch cannot prove that the constraints rule that out."
            raise ModelError(cause, _advice(fault), fault.span)

    def _refutes(self, conditions: list[Condition], order: Sequence[Var] = ()) -> bool:
        """Whether it is proved that the conditions break a constraint. If they need not, raise the fault."""
        status, assignment = self.oracle.solve([*conditions, *self.unbroken], order)
        if self.oracle.stopped:
            self.budget.check()
            raise LimitReached(self.oracle.stopped)
        if status is Status.SOLVED:
            raise _met(self.problem, assignment)
        return status is Status.UNSOLVABLE


def _met(problem: ConstraintProblem, assignment: Sequence[int]) -> ModelError:
    """The first fault that an assignment meets; a later one may only follow from it."""
    faults = [each.fault for each in problem.constraints if each.fault]
    fault = faults[list(Program([each.when for each in faults])(assignment)).index(1)]
    values = assigned(
        problem, [*dict.fromkeys([*variables_of([fault.when]), *problem.variables])], assignment
    )
    place = f"This happens in an assignment that breaks no constraint: {values}." if values else ""
    return ModelError(
        f"{fault.cause(partial(evaluate, state=assignment))} {place}".strip(), _advice(fault), fault.span
    )


def _advice(fault: Fault) -> str:
    return f"{fault.advice} If it should never happen, narrow a domain or add that test as a `constraint`."
