"""Plain operators and conditions as rows of the table, which one piece of code reads for every problem.

A test is five words: a word of the state, a mask, the bits that it must leave, and where to go on if it
does and if it does not. That is another test, or else HOLDS or FAILS.
An operator is its cost, where its row ends, and four words for each effect: the test on which it depends,
a word of the state, the mask of the bits that stay, and the new bits.
"""

from collections.abc import Iterable, Sequence

from srch.analysis.plain import Plainness
from srch.native import wrap
from srch.problem.expr import And, Expr, Not, Var, as_fact
from srch.problem.problem import Operator
from srch.search.compiled.layout import Layout
from srch.search.compiled.runtime import FAILS, HOLDS
from srch.search.compiled.tables import Tables

Bits = tuple[int, int, int]  # a word of the state, a mask, and the bits under it


class Rows:
    def __init__(self, layout: Layout, tables: Tables) -> None:
        self.plainness = Plainness()
        self._fields = layout.fields
        self._tables = tables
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
