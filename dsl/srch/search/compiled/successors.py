"""The source of `expand(states, at, out, end)`, which appends a state's successors to `out[:end]`.

A successor is a packed state, its operator and its cost. `expand` returns the new end. A few operators are
written out one by one; many share one function for each shape, and are indexed by a precondition.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from srch.problem import build
from srch.problem.expr import And, Expr, Var, as_fact, conjuncts
from srch.problem.families import Family, grouped
from srch.problem.problem import Effect, Operator, PlanningProblem, any_fault
from srch.problem.rewrite import tabulate
from srch.search.compiled.layout import Field, Layout
from srch.search.compiled.tables import Tables
from srch.search.compiled.writer import TemplateWriter, Writer
from srch.system.paths import threshold

_MOST_WRITTEN_OUT = 96  # operators
_LARGEST_TABULATED = 256  # values of a variable
_DEEPEST_SHARED_TEST = 6
_MOST_EARLY_EXITS = 48
_SIGNATURE = "states, at, out, end"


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


def _prepare(index: int, operator: Operator, thorough: bool) -> PreparedOperator:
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
    return PreparedOperator(index, gates, fault, tests, effects, cost)


def _implied(test: Expr, conditions: list[Expr]) -> bool:
    return test in conditions or build.FALSE in conditions


def prepared(problem: PlanningProblem, check: Callable[[], None]) -> list[PreparedOperator]:
    """The operators that may apply. If they are many, those of families are left to their templates."""
    few, steps = are_few(len(problem.operators)), []
    for index, operator in enumerate(problem.operators) if few else grouped(problem.operators):
        check()
        if not isinstance(operator, Family):
            steps.append(_prepare(index, operator, few))
    return [step for step in steps if build.FALSE not in step.gates]


class Successors:
    def __init__(
        self, problem: PlanningProblem, steps: list[PreparedOperator], layout: Layout, tables: Tables
    ) -> None:
        self.layout = layout
        self.tables = tables
        self.check = tables.check
        self.constrained = bool(problem.constraints.conditions or problem.constraints.faults)
        self.most = len(steps)  # no state has more successors
        if are_few(len(problem.operators)):
            self.lines = self._written_out(steps)
        else:
            lifted = {at: group for at, group in grouped(problem.operators) if isinstance(group, Family)}
            self.lines = self._indexed(steps, lifted, len(problem.operators))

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
        width = self.layout.width
        code.copy_state()
        code.effects(step.effects)
        if self.constrained:
            allowed = code.let("allows(out, end)")
            code.line(f"if {allowed} < 0: {self._noting(operator)}")
            code.line(f"if {allowed} <= 0: {leave}")
        code.line(f"out[end + {width}] = {operator}")
        code.line(f"out[end + {width + 1}] = {code.value(step.cost)}")
        code.line(f"end += {width + 2}")

    # Few operators

    def _written_out(self, steps: list[PreparedOperator]) -> list[str]:
        code = Writer(self.layout, self.tables)
        code.load_words()
        self._tree(code, steps, set(), 0)
        return [f"def expand({_SIGNATURE}):", *code.lines, "    return end"]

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

    # Many operators

    def _indexed(self, steps: list[PreparedOperator], lifted: dict[int, Family], operators: int) -> list[str]:
        """`lifted` has the families that came ready made, each under its first operator."""
        families: dict[str, list[tuple[int, list[int]]]] = {}
        for step in steps:
            self.check()
            shape = TemplateWriter(self.layout, self.tables)
            self._step(shape, step, step.gates, "operator", "return end")
            families.setdefault("\n".join(shape.lines), []).append((step.operator, shape.numbers))
        lines: list[str] = []
        code = Writer(self.layout, self.tables)
        directory = [0] * (2 * operators)  # each operator's family, and where its row starts
        for family, (template, members) in enumerate(families.items()):
            self.check()
            body, start, length = code.fill(template, [numbers for _, numbers in members], "row")
            lines += [f"def family{family}({_SIGNATURE}, operator, row):", body, "    return end"]
            for at, (operator, _) in enumerate(members):
                directory[2 * operator : 2 * operator + 2] = family, start + at * length
        for family, (first, ready) in enumerate(lifted.items(), len(families)):
            own, size = Writer(self.layout, self.tables), len(ready.arguments)
            own.given(ready.row, "row")
            step = _prepare(first, ready.template, thorough=False)
            self._step(own, step, step.gates, "operator", "return end")
            lines += [f"def family{family}({_SIGNATURE}, operator, row):", *own.lines, "    return end"]
            directory[2 * first : 2 * (first + size) : 2] = [family] * size
            directory[2 * first + 1 : 2 * (first + size) : 2] = range(size)
        start = self.tables.add(directory)
        self._mark_candidates(code, steps, lifted)
        with code.block(f"for block in range({(operators >> 12) + 1}):"), code.block("while summary[block]:"):
            code.line("operator = take_first(marks, summary, block)")
            code.line(f"family = table[{start} + 2 * operator]")
            code.line(f"row = table[{start + 1} + 2 * operator]")
            _dispatch(code, 0, len(families) + len(lifted))
        return [*lines, f"def expand({_SIGNATURE}):", *code.lines, "    return end"]

    def _mark_candidates(
        self, code: Writer, steps: list[PreparedOperator], lifted: dict[int, Family]
    ) -> None:
        """File each operator under one gate `variable == value`; write the look-up of a state's values."""
        facts = [[fact for gate in step.gates if (fact := _equality(gate))] for step in steps]
        uses = Counter(fact for own in facts for fact in own)
        filed: list[tuple[int, int, int]] = []  # variable, value and operator; with no gate, -1 and 0
        for step, own in zip(steps, facts, strict=True):
            self.check()
            # A value of a wide domain seldom holds, nor, in most models, does `true`.
            key = max(own, key=lambda fact: (fact[0].domain.size, fact[1] != 0, -uses[fact]), default=None)
            filed.append((key[0].index, key[1], step.operator) if key else (-1, 0, step.operator))
        indexes = [
            (family.key.index, family.values, [first + row for row in family.rows])
            for first, family in lifted.items()
        ]
        for variable, group in groupby(sorted(filed), lambda entry: entry[0]):
            _, wanted, members = zip(*group, strict=True)
            indexes.append((variable, wanted, list(members)))
        directory = []
        self.most = 0
        for variable, values, operators in indexes:
            field = self.layout.fields[variable] if variable >= 0 else Field(0, 0, 0, 0)
            keys = [value - field.base for value in values]
            directory += [field.place, field.mask, self.tables.add([*keys, *operators]), len(keys)]
            self.most += max(Counter(values).values())
        start = self.tables.add(directory)
        with code.block(f"for entry in range({start}, {start + len(directory)}, 4):"):
            code.line("key = read(states, at, table[entry], table[entry + 1])")
            code.line("mark_matching(marks, summary, table, table[entry + 2], table[entry + 3], key)")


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


def _dispatch(code: Writer, lo: int, hi: int) -> None:
    """Call the function of `family`, which lies in lo..hi - 1, by bisection."""
    if hi - lo == 1:
        code.line(f"end = family{lo}({_SIGNATURE}, operator, row)")
    elif hi > lo:
        middle = (lo + hi) // 2
        with code.block(f"if family < {middle}:"):
            _dispatch(code, lo, middle)
        with code.block("else:"):
            _dispatch(code, middle, hi)
