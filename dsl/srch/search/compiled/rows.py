"""Plain operators and conditions as rows of the table, which one piece of code reads for every problem.

A test is five words: a word of the state, a mask, the bits that it must leave, and where to go on if it
does and if it does not. That is another test, or else HOLDS or FAILS.
An operator is its cost, where its row ends, and four words for each effect: the test on which it depends,
a word of the state, the mask of the bits that stay, and the new bits.

In a circuit, each `and` and `or` is a *gate*. The gates are worked out once for each state, into words that
follow a copy of it, and tests read those as they read any other.
"""

from collections.abc import Iterable, Sequence

from srch.analysis.plain import Plainness, is_connective
from srch.native import I64, wrap, zeros
from srch.native.arrays import filled
from srch.problem.expr import And, Expr, Not, Or, Var, as_fact, postorder
from srch.problem.problem import Operator
from srch.search.compiled.layout import Layout
from srch.search.compiled.runtime import FAILS, HOLDS
from srch.search.compiled.tables import Tables

Bits = tuple[int, int, int]  # a word of the state, a mask, and the bits under it


class Rows:
    def __init__(self, layout: Layout, tables: Tables) -> None:
        self.plainness = Plainness()
        self._fields = layout.fields
        self._width = layout.width
        self._tables = tables
        self._gates: dict[Expr, int] = {}  # the word of each
        self._gate_tests: list[int] = []
        self.gate_inputs = 0  # of all gates together
        self._bits: dict[tuple[Var, int], Bits] = {}
        self._tests: dict[tuple[Expr, int, int], int] = {}

    def operator(self, operator: Operator) -> int:
        """Write what a plain operator does, and return where its row starts."""
        writes: dict[tuple[int, int], tuple[int, int]] = {}
        for cells, position, value, when, _ in operator.effects:
            word, mask, bits = self._bits_of((cells[position.lo], value.lo))
            key = HOLDS if when.lo else self._test(when, HOLDS, FAILS), word
            masks, new = writes.get(key, (0, 0))
            writes[key] = masks | mask, new | bits
        row = [operator.cost.lo, len(self._tables) + 2 + 4 * len(writes)]
        for (test, word), (masks, new) in writes.items():
            row += test, word, ~masks, new
        return self._tables.add(row)

    def all_of(self, conditions: Iterable[Expr], yes: int = HOLDS, no: int = FAILS) -> int:
        """Write tests of plain conditions that lead to `yes` if all hold, and else to `no`. Return the first.

        The values that they fix are tested first, a word at a time.
        """
        words: dict[int, tuple[int, int]] = {}
        others = []
        for condition in conditions:
            if equality := self.plainness.equality(condition):
                word, mask, bits = self._bits_of(equality)
                masks, held = words.get(word, (0, 0))
                if masks & mask and held & mask != bits:
                    return no
                words[word] = masks | mask, held | bits
            else:
                others.append(condition)
        for condition in reversed(others):
            yes = self._test(condition, yes, no)
        for word, (masks, held) in reversed(words.items()):
            yes = self._tables.add((word, masks, held, yes, no))
        return yes

    def state(self) -> tuple[list[str], str]:
        """When all is written: the statements that come before any test, and the state that tests read."""
        if not self._gates:
            return [], "states, at"
        self._tables.arrays["gates"] = filled(I64, [len(self._gates), *self._gate_tests])
        self._tables.arrays["wide"] = zeros(I64, self._width + len(self._gates))
        return [f"run_gates(table, gates, states, at, wide, {self._width})"], "wide, 0"

    def add_gates(self, condition: Expr) -> None:
        """Have a plain condition worked out once for each state, before any test."""
        for node in postorder([condition], lambda node: node in self._gates or not is_connective(node)):
            if type(node) in (And, Or) and node not in self._gates:
                self._gate_tests.append(self._junction(node, HOLDS, FAILS))
                self._gates[node] = self._width + len(self._gates)
                self.gate_inputs += len(node.args)

    def _test(self, condition: Expr, yes: int, no: int) -> int:
        key = condition, yes, no
        if key not in self._tests:
            self._tests[key] = self._written(condition, yes, no)
        return self._tests[key]

    def _written(self, condition: Expr, yes: int, no: int) -> int:
        if condition.lo == condition.hi:
            return yes if condition.lo else no
        if fact := as_fact(condition):
            var, allowed = fact
            if 2 * allowed.size <= var.domain.size:
                return self._one_of(var, list(allowed), yes, no)
            return self._one_of(var, list(var.domain - allowed), no, yes)
        if type(condition) is Not:
            return self._test(condition.args[0], no, yes)
        if self.plainness.is_circuit(condition):
            self.add_gates(condition)
        if condition in self._gates:
            return self._tables.add((self._gates[condition], HOLDS, HOLDS, yes, no))
        return self._junction(condition, yes, no)

    def _junction(self, condition: Expr, yes: int, no: int) -> int:
        if type(condition) is And:
            return self.all_of(condition.args, yes, no)
        for alternative in reversed(condition.args):
            no = self._test(alternative, yes, no)
        return no

    def _one_of(self, var: Var, values: Sequence[int], yes: int, no: int) -> int:
        for value in values:
            no = self._tables.add((*self._bits_of((var, value)), yes, no))
        return no

    def _bits_of(self, fact: tuple[Var, int]) -> Bits:
        if fact not in self._bits:
            word, shift, mask, base = self._fields[fact[0].index]
            self._bits[fact] = word, wrap(mask << shift), wrap((fact[1] - base & mask) << shift)
        return self._bits[fact]
