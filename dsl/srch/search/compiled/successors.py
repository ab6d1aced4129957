"""The source of `expand(states, at, out, end)`, which appends a state's successors to `out[:end]`.

A successor is a packed state, its operator and its cost. `expand` returns the new end. A few operators are
written out one by one, here; many are indexed (see `indexed.py`).
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from srch.problem import build
from srch.problem.expr import And, Expr, Var, as_fact, conjuncts
from srch.problem.problem import Effect, Operator, PlanningProblem, any_fault
from srch.problem.rewrite import tabulate
from srch.search.compiled.layout import Layout
from srch.search.compiled.tables import Tables
from srch.search.compiled.writer import Writer
from srch.system.paths import threshold

_MOST_WRITTEN_OUT = 96  # operators
_LARGEST_TABULATED = 256  # values of a variable
_DEEPEST_SHARED_TEST = 6
_MOST_EARLY_EXITS = 48
SIGNATURE = "states, at, out, end"


def are_few(operators: int) -> bool:
    return operators <= threshold(_MOST_WRITTEN_OUT, large=0)


def largest_tabulated() -> int:
    """A function of a variable with at most so many values is worked out in advance, as a table."""
    return threshold(_LARGEST_TABULATED, large=3)


def tests_in_turn(condition: Expr) -> list[Expr]:
    """A condition as tests to make in turn. Each costs a branch to compile, so a long tail stays whole."""
    if type(condition) is not And:
        return [] if condition is build.TRUE else [condition]
    tests, most = conjuncts([condition]), threshold(_MOST_EARLY_EXITS, large=1)
    return tests if len(tests) <= most else [*tests[:most], build.all_of(tests[most:])]


class PreparedOperator(NamedTuple):
    """An operator, ready to be written. Where one of `gates` fails, it neither applies nor meets a fault."""

    operator: int
    gates: list[Expr]
    fault: Expr
    tests: list[Expr]
    effects: list[Effect]
    cost: Expr


def prepare(index: int, operator: Operator, thorough: bool) -> PreparedOperator | None:
    """None if it plainly neither applies nor meets a fault."""
    roots = [operator.guard, any_fault(operator.faults) if operator.faults else build.FALSE, operator.cost]
    roots += [part for effect in operator.effects for part in (effect.position, effect.value, effect.when)]
    guard, fault, cost, *parts = tabulate(roots, largest_tabulated()) if thorough else roots
    effects = [
        Effect(
            cells, build.clamp(parts[3 * at], 0, len(cells) - 1), parts[3 * at + 1], parts[3 * at + 2], span
        )
        for at, (cells, _, _, _, span) in enumerate(operator.effects)
    ]
    gates, tests = tests_in_turn(guard), []
    if fault is not build.FALSE:
        cases = [conjuncts([each.when]) for each in operator.faults]
        tests = [test for test in gates if not all(_implied(test, case) for case in cases)]
        gates = [test for test in gates if test not in tests]
    return None if build.FALSE in gates else PreparedOperator(index, gates, fault, tests, effects, cost)


def _implied(test: Expr, conditions: list[Expr]) -> bool:
    return test in conditions or build.FALSE in conditions


def prepared(problem: PlanningProblem, check: Callable[[], None]) -> list[PreparedOperator]:
    """The operators that may apply, of a problem that has few."""
    steps = []
    for index, operator in enumerate(problem.operators):
        check()
        if step := prepare(index, operator, thorough=True):
            steps.append(step)
    return steps


class Successors:
    """Writes the code of single steps."""

    def __init__(self, problem: PlanningProblem, layout: Layout, tables: Tables) -> None:
        self.layout = layout
        self.tables = tables
        self.check = tables.check
        self.constrained = bool(problem.constraints.conditions or problem.constraints.faults)

    def _step(
        self, code: Writer, step: PreparedOperator, gates: Sequence[Expr], operator: str, leave: str
    ) -> None:
        """Write the code that appends one successor, or runs the statement `leave`."""
        for gate in gates:
            code.line(f"if not {code.value(gate)}: {leave}")
        if step.fault is not build.FALSE:
            code.line(f"if {code.value(step.fault)}: {self._noting(operator)}; {leave}")
        for test in step.tests:
            code.line(f"if not {code.value(test)}: {leave}")
        self._append(code, step, operator, leave)

    def _noting(self, operator: str) -> str:
        return f"note_fault(fault, {operator}, states, at, {self.layout.width})"

    def _append(self, code: Writer, step: PreparedOperator, operator: str, leave: str) -> None:
        code.copy_state()
        code.effects(step.effects)
        self._finish(code, operator, leave, code.value(step.cost))

    def _finish(self, code: Writer, operator: str, leave: str, cost: str) -> None:
        """Keep the state that has been built at `out[end]`, if it meets the constraints."""
        width = self.layout.width
        if self.constrained:
            allowed = code.let("allows(out, end)")
            code.line(f"if {allowed} < 0: {self._noting(operator)}")
            code.line(f"if {allowed} <= 0: {leave}")
        code.line(f"out[end + {width}] = {operator}")
        code.line(f"out[end + {width + 1}] = {cost}")
        code.line(f"end += {width + 2}")


class WrittenOut(Successors):
    def __init__(
        self, problem: PlanningProblem, steps: list[PreparedOperator], layout: Layout, tables: Tables
    ) -> None:
        super().__init__(problem, layout, tables)
        self.lines = self._written_out(steps)

    def _written_out(self, steps: list[PreparedOperator]) -> list[str]:
        code = Writer(self.layout, self.tables)
        code.load_words()
        self._tree(code, steps, set(), 0)
        return [f"def expand({SIGNATURE}):", *code.lines, "    return end"]

    def _tree(self, code: Writer, steps: list[PreparedOperator], passed: set[Expr], depth: int) -> None:
        """Write steps in order. Neighbours that have gates in common test them once."""
        at = 0
        while at < len(steps):
            self.check()
            gates = [gate for gate in steps[at].gates if gate not in passed]
            length, shared = _best_run(gates, steps[at + 1 :] if depth < _DEEPEST_SHARED_TEST else [])
            with code.block("while True:"):
                if length == 1:
                    self._step(code, steps[at], gates, str(steps[at].operator), "break")
                else:
                    for gate in shared:
                        code.line(f"if not {code.value(gate)}: break")
                    self._tree(code, steps[at : at + length], passed | set(shared), depth + 1)
                    if not depth and _excludes(shared, steps[at + length :]):
                        code.line("return end")  # so that LLVM can turn a chain of such tests into one jump
                code.line("break")
            at += length


def _best_run(gates: list[Expr], following: list[PreparedOperator]) -> tuple[int, list[Expr]]:
    """How many steps to group with the first, and the gates that they share, to save the most tests."""
    best, saved = (1, gates), 0
    for others, step in enumerate(following, 1):
        gates = [gate for gate in gates if gate in step.gates]
        if not gates:
            break
        if others * len(gates) > saved:
            best, saved = (others + 1, gates), others * len(gates)
    return best


def _excludes(gates: list[Expr], steps: list[PreparedOperator]) -> bool:
    """Whether each step needs some variable to have another value than the gates give it."""
    known = dict(filter(None, map(_equality, gates)))
    return all(
        any(
            known.get(variable, value) != value
            for variable, value in filter(None, map(_equality, step.gates))
        )
        for step in steps
    )


def _equality(gate: Expr) -> tuple[Var, int] | None:
    fact = as_fact(gate)
    return (fact[0], fact[1].lo) if fact and fact[1].size == 1 else None
