"""Plain operators and conditions as rows of the table, which one piece of code reads for every problem.

A test is five words: a word of the state, a mask, the bits that it must leave, and where to go on if it
does and if it does not. That is another test, or else HOLDS or FAILS.
An operator is its cost, where its row ends, and four words for each effect: the test on which it depends,
a word of the state, the mask of the bits that stay, and the new bits.

In a circuit, each `and` and `or` is a *gate*. The gates are worked out once for each state, into words that
follow a copy of it, and tests read those as they read any other.
"""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain

from srch.analysis.lists import Pass
from srch.analysis.operators import PlainOperators
from srch.analysis.plain import Plainness, is_connective
from srch.native import I64, Array, inline, wrap, zeros
from srch.native.arrays import filled
from srch.problem.expr import And, Expr, Not, Or, Var, as_fact, postorder
from srch.search.compiled.layout import Layout
from srch.search.compiled.runtime import FAILS, HOLDS
from srch.search.compiled.tables import Tables
from srch.system.budget import Budget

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

    def operators(self, plain: PlainOperators, budget: Budget) -> tuple[Array, Array]:
        """Write plain operators. Return where each one's tests start, and where its row does."""
        tests = plain.preconditions
        facts = [self._bits_of(fact) for fact in tests.facts]
        rests = [self.all_of(rest) for rest in tests.rests]
        effects = [
            (self._test(when, HOLDS, FAILS), *self._bits_of((cells[position.lo], value.lo)))
            for cells, position, value, when, _ in plain.effects
        ]
        writer = _OperatorWriter(plain, facts, rests, effects, len(self._tables), budget)
        self._tables.add(writer.written())
        return writer.tests[:-1], writer.rows[:-1]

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


class _OperatorWriter(Pass):
    """It joins the facts that an operator needs in one word, and the effects with one test on one word."""

    def __init__(
        self,
        plain: PlainOperators,
        facts: Sequence[Bits],
        rests: Sequence[int],
        effects: Sequence[tuple[int, int, int, int]],
        origin: int,
        budget: Budget,
    ) -> None:
        """A rest is a test, and an effect a test and bits. `origin` is where its words go in the table."""
        self.parts, self.effects_of, self.costs = (
            plain.preconditions.parts,
            plain.effects_of,
            filled(I64, plain.costs),
        )
        self.count = len(plain.costs)
        size = 5 * self.parts.size + 4 * self.effects_of.size + 2 * self.count
        super().__init__(self.parts.size + self.effects_of.size, budget)
        budget.reserve(8 * size)
        self.facts, self.first_rest, self.rests = filled(I64, chain(*facts)), len(facts), filled(I64, rests)
        kinds: dict[tuple[int, int], int] = {}
        self.effects = filled(I64, chain(*effects))
        self.kind = filled(I64, (kinds.setdefault(effect[:2], len(kinds)) for effect in effects))
        # Where the last test of each word of the state is, and the last effect of each kind.
        self.last_test = filled(I64, [-1] * (1 + max((word for word, _, _ in facts), default=0)))
        self.last_effect = filled(I64, [-1] * len(kinds))
        self.tests, self.rows = zeros(I64, self.count + 1), zeros(I64, self.count + 1)
        self.words, self.origin, self.used = zeros(I64, size), origin, 0

    def written(self) -> "array[int]":
        self.run(self.count)
        words = array("q")
        words.frombytes(self.words[: self.used].cast("B"))
        return words

    @inline
    def visit(self, at: int) -> None:
        self.tests[at] = self.write_tests(at)
        self.rows[at] = self.origin + self.used
        self.write_row(at)

    @inline
    def write_tests(self, operator: int) -> int:
        """They are written from last to first, and the first is returned."""
        words = self.words
        parts = self.parts
        start = self.used
        test = HOLDS
        for part in parts.of(operator):
            if part >= self.first_rest:
                test = self.rests[part - self.first_rest]
        for place in range(parts.starts[operator + 1] - 1, parts.starts[operator] - 1, -1):
            if parts.items[place] < self.first_rest:
                fact = 3 * parts.items[place]
                word = self.facts[fact]
                if self.last_test[word] < start:
                    self.last_test[word] = at = self.used
                    self.used += 5
                    words[at] = word
                    words[at + 3] = test
                    words[at + 4] = FAILS
                    test = self.origin + at
                at = self.last_test[word]
                if words[at + 1] & self.facts[fact + 1]:  # it needs two values of one variable
                    return FAILS
                words[at + 1] |= self.facts[fact + 1]
                words[at + 2] |= self.facts[fact + 2]
        return test

    @inline
    def write_row(self, operator: int) -> None:
        words = self.words
        start = self.used
        self.used += 2
        for effect in self.effects_of.of(operator):
            kind = self.kind[effect]
            if self.last_effect[kind] < start:
                self.last_effect[kind] = at = self.used
                self.used += 4
                words[at] = self.effects[4 * effect]
                words[at + 1] = self.effects[4 * effect + 1]
                words[at + 2] = -1
            at = self.last_effect[kind]
            words[at + 2] &= ~self.effects[4 * effect + 2]
            words[at + 3] |= self.effects[4 * effect + 3]
        words[start] = self.costs[operator]
        words[start + 1] = self.origin + self.used
