"""The source of `expand` for many operators. It grows with their shapes, and not with their number.

Each operator is filed under one fact that it needs, so a state's values lead to the few that may apply.
Plain operators are rows of the table, and others share one function for each shape. So if all are plain, the
source is the same for every problem with as many words in a state, and its machine code is in the cache.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress

from srch.analysis.lists import numbered
from srch.analysis.operators import PlainOperators, Preconditions, plain_operators
from srch.problem.expr import Expr, Var
from srch.problem.families import Family, grouped
from srch.problem.picking import evenly_spaced
from srch.problem.problem import Operator, PlanningProblem
from srch.search.compiled.layout import Field, Layout
from srch.search.compiled.rows import Rows
from srch.search.compiled.runtime import HOLDS
from srch.search.compiled.successors import SIGNATURE, Successors, prepare
from srch.search.compiled.tables import Tables
from srch.search.compiled.writer import TemplateWriter, Writer
from srch.system.budget import Budget

_SAMPLED = 200  # operators
_NO_FACT = None, 0  # under which an operator is filed if it needs no one value


class Indexed(Successors):
    def __init__(self, problem: PlanningProblem, layout: Layout, tables: Tables, budget: Budget) -> None:
        super().__init__(problem, layout, tables)
        self.lines: list[str] = []
        self.most = 0  # no state has more successors
        self._rows = Rows(layout, tables)
        self._functions = 0
        # Each operator's function, and its row less its own number, which is the same throughout a family.
        self._directory = array("q", [0, 0]) * len(problem.operators)
        self._index: list[int] = []
        self._budget = budget
        plain = plain_operators(problem, budget)
        is_plain = set(plain.numbers).__contains__
        others = [each for each in grouped(problem.operators) if not is_plain(each[0])]
        for at, group in others:
            if isinstance(group, Family):
                self._add_family(at, group)
        if plain.numbers:
            self._add_plain(plain, problem.operators)
        self._add_shapes([(at, group) for at, group in others if not isinstance(group, Family)])
        self._write_expand(len(problem.operators))
        self.gate_inputs = self._rows.gate_inputs

    def _function(self, body: Sequence[str]) -> int:
        """Add a function that appends the successor by an operator, and return its number."""
        self.lines += [f"def take{self._functions}({SIGNATURE}, operator, row):", *body, "    return end"]
        self._functions += 1
        return self._functions - 1

    def _enter(self, first: int, function: int, row: int, count: int = 1) -> None:
        """Put a run of operators, whose rows follow one another, in the directory."""
        self._directory[2 * first : 2 * (first + count)] = array("q", [function, row - first]) * count

    def _add_plain(self, plain: PlainOperators, operators: Sequence[Operator]) -> None:
        code = Writer(self.layout, self.tables)
        code.copy_state()
        code.line("apply_effects(table, row, states, at, out, end)")
        self._finish(code, "operator", "return end", "table[row]")
        function, rows = self._function(code.lines), self._rows
        # A long condition that most operators have is better worked out once than for each candidate.
        sample = [operators[at] for at in evenly_spaced(plain.numbers, _SAMPLED)]
        uses = Counter(test.expr for each in sample for test in each.preconditions)
        for condition, count in uses.items():
            if 2 * count > len(sample) and rows.plainness.is_long(condition):
                rows.add_gates(condition)
        tests, starts = rows.operators(plain, self._budget)
        for at, row in zip(plain.numbers, starts, strict=True):
            self._directory[2 * at], self._directory[2 * at + 1] = function, row - at
        self._file_by_rarest_fact(plain.numbers, tests, plain.preconditions)

    def _add_shapes(self, operators: Sequence[tuple[int, Operator]]) -> None:
        shapes: dict[str, list[tuple[int, list[int]]]] = {}
        gates: dict[int, list[Expr]] = {}
        for at, operator in operators:
            self.check()
            if step := prepare(at, operator, thorough=False):
                shape = TemplateWriter(self.layout, self.tables)
                self._step(shape, step, step.gates, "operator", "return end")
                shapes.setdefault("\n".join(shape.lines), []).append((at, shape.numbers))
                gates[at] = step.gates
        needs = Preconditions(*numbered([*gates.values()], id), self._budget)
        self._file_by_rarest_fact([*gates], [HOLDS] * len(gates), needs)
        code = Writer(self.layout, self.tables)
        for template, members in shapes.items():
            body, start, length = code.fill(template, [numbers for _, numbers in members], "row")
            function = self._function([body])
            for place, (at, _) in enumerate(members):
                self._enter(at, function, start + place * length)

    def _add_family(self, first: int, family: Family) -> None:
        code, size = Writer(self.layout, self.tables), len(family.arguments)
        code.given(family.row, "row")
        if step := prepare(first, family.template, thorough=False):
            self._step(code, step, step.gates, "operator", "return end")
            self._enter(first, self._function(code.lines), 0, size)
            operators = _shifted(family.rows, first)
            self._file(family.key, family.values, operators, array("q", [HOLDS]) * len(operators))

    def _file_by_rarest_fact(
        self, operators: Sequence[int], tests: Sequence[int], needs: Preconditions
    ) -> None:
        """An operator must pass its test before its function is called."""
        facts, uses = needs.facts, Counter(needs.parts.items[:-1])
        # A value of a wide domain seldom holds, nor, in most models, does `true`.
        rarity = [(var.domain.size, value != 0, -uses[at]) for at, (var, value) in enumerate(facts)]
        order = sorted(range(len(facts)), key=rarity.__getitem__)
        ranks = [0] * (len(facts) + len(needs.rests))  # 0 stands for no fact
        for rank, at in enumerate(order, 1):
            ranks[at] = rank
        ranked = [_NO_FACT, *map(facts.__getitem__, order)]
        filed: list[list[int]] = [[] for _ in ranked]
        for at, row in enumerate(needs.parts.replaced(list(zip(ranks)), self._budget, otherwise=0).rows()):
            filed[max(row)].append(at)
        by_variable: dict[Var | None, dict[int, list[int]]] = defaultdict(dict)
        for (var, value), members in compress(zip(ranked, filed, strict=True), filed):
            by_variable[var][value] = members
        for var, own in by_variable.items():
            members = [at for value in sorted(own) for at in own[value]]
            values = [value for value in sorted(own) for _ in own[value]]
            self._file(var, values, [operators[at] for at in members], [tests[at] for at in members])

    def _file(
        self, var: Var | None, values: Sequence[int], operators: Sequence[int], tests: Sequence[int]
    ) -> None:
        """Enter operators in the index, each under a value of a variable. The values ascend."""
        field = self.layout.fields[var.index] if var else Field(0, 0, 0, 0)
        start, *_ = map(self.tables.add, (_shifted(values, -field.base), operators, tests))
        self._index += [field.place, field.mask, start, len(values)]
        self.most += max(Counter(values).values(), default=0)

    def _write_expand(self, operators: int) -> None:
        """All that differs from one problem to the next is in the table, whose root says where."""
        index = self.tables.add(self._index)
        self.tables.set_root([index, index + len(self._index), (operators >> 12) + 1])
        self.tables.add(self._directory)
        code = Writer(self.layout, self.tables)
        opening, state = self._rows.state()
        for line in *opening, "root = table[0]":
            code.line(line)
        code.line(f"mark_candidates(marks, summary, table, table[root], table[root + 1], {state})")
        with code.block("for block in range(table[root + 2]):"), code.block("while summary[block]:"):
            code.line("operator = take_first(marks, summary, block)")
            code.line("function = table[root + 3 + 2 * operator]")
            code.line("row = table[root + 4 + 2 * operator] + operator")
            _dispatch(code, state, 0, self._functions)
        self.lines += [f"def expand({SIGNATURE}):", *code.lines, "    return end"]


def _shifted(values: Sequence[int], offset: int) -> Sequence[int]:
    return [value + offset for value in values] if offset else values


def _dispatch(code: Writer, state: str, lo: int, hi: int) -> None:
    """Call `function`, which lies in lo..hi - 1, by bisection."""
    if hi - lo == 1:
        code.line(f"end = take{lo}({state}, out, end, operator, row)")
    elif hi > lo:
        middle = (lo + hi) // 2
        with code.block(f"if function < {middle}:"):
            _dispatch(code, state, lo, middle)
        with code.block("else:"):
            _dispatch(code, state, middle, hi)
