"""The reference evaluator, with operators indexed by the states where they may apply and by their labels."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from srch.problem.domain import Domain
from srch.problem.evaluator import Evaluator
from srch.problem.expr import Var, as_fact, conjuncts
from srch.problem.families import Family, expressions, grouped, with_expressions
from srch.problem.problem import Operator, PlanningProblem, RawState
from srch.problem.rewrite import substitute
from srch.problem.values import Value
from srch.stepping.notation import Matcher, StepCall

_WIDEST_FILED = 16  # the most values of a variable under which the index lists one operator


class Stepper:
    def __init__(self, problem: PlanningProblem) -> None:
        self.problem = problem
        self._starts = [start for start, _ in grouped(problem.operators)]
        self._groups = [group for _, group in grouped(problem.operators)]
        # A family's template reads its row from one more cell at the end of the state.
        width = len(problem.variables)
        templates = [_reading_row(each, width) if isinstance(each, Family) else each for each in self._groups]
        self.evaluator = Evaluator(replace(problem, operators=templates))
        self._by_name: dict[str, Matcher[int]] = {}

    def step(self, state: RawState, operator: int) -> tuple[RawState, int] | None:
        """The next state and the step's cost, or None if the operator does not apply."""
        at = bisect_right(self._starts, operator) - 1
        if not isinstance(self._groups[at], Family):
            return self.evaluator.step(state, at)
        result = self.evaluator.step((*state, operator - self._starts[at]), at)
        return result and (result[0][:-1], result[1])

    def heading(self, operator: int) -> Operator:
        """An operator, of which only the name and arguments are to be read."""
        at = bisect_right(self._starts, operator) - 1
        group = self._groups[at]
        if isinstance(group, Family):
            return group.template._replace(arguments=group.arguments[operator - self._starts[at]])
        return group

    def candidates(self, state: RawState) -> list[int]:
        """In order, the operators that may apply or meet a fault."""
        everywhere, filed, families = self._index
        found = list(everywhere)
        for index, by_value in filed.items():
            found += by_value.get(state[index], ())
        for start, family in families:
            value, values = state[family.key.index], family.values
            rows = family.rows[bisect_left(values, value) : bisect_right(values, value)]
            found += {start + row for row in rows}
        return sorted(found)

    @cached_property
    def _index(self) -> tuple[list[int], dict[int, dict[int, list[int]]], list[tuple[int, Family]]]:
        everywhere, families = [], []
        filed: dict[int, dict[int, list[int]]] = {}
        for start, group in zip(self._starts, self._groups, strict=True):
            if isinstance(group, Family):
                families.append((start, group))
            elif fact := _rarest_fact(group):
                for value in fact[1]:
                    filed.setdefault(fact[0].index, {}).setdefault(value, []).append(start)
            else:
                everywhere.append(start)
        return everywhere, filed, families

    def find(self, call: StepCall) -> list[int]:
        """The operators of exactly that name whose arguments the typed ones may mean."""
        if call.name not in self._by_name:
            self._by_name[call.name] = Matcher(self._arguments(call.name))
        return self._by_name[call.name].find(call.arguments)

    def _arguments(self, name: str) -> Iterator[tuple[tuple[Value, ...], int]]:
        for start, group in zip(self._starts, self._groups, strict=True):
            if isinstance(group, Family):
                if group.template.name == name:
                    yield from ((arguments, at) for at, arguments in enumerate(group.arguments, start))
            elif group.name == name:
                yield group.arguments, start


def _reading_row(family: Family, index: int) -> Operator:
    row = Var(index, family.row.name, family.row.domain)
    return with_expressions(family.template, substitute(expressions(family.template), {family.row: row}))


def _rarest_fact(operator: Operator) -> tuple[Var, Domain] | None:
    """A few values of one variable, outside which the operator neither applies nor meets a fault."""
    tests = conjuncts(condition.expr for condition in operator.preconditions)
    for fault in operator.faults:
        guards = set(conjuncts([fault.when]))
        tests = [test for test in tests if test in guards]
    facts = [fact for test in tests if (fact := as_fact(test)) and fact[1].size <= _WIDEST_FILED]
    return min(facts, key=lambda fact: fact[1].size / fact[0].domain.size, default=None)
