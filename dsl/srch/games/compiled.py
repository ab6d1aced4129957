"""The generated functions of one game."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Final

from srch.errors import ModelError
from srch.games.watches import Watches
from srch.native import I64, Array, inline
from srch.native.arrays import filled
from srch.problem import build
from srch.problem.domain import INT_MAX
from srch.problem.expr import Expr, Var
from srch.problem.families import changed, templates
from srch.problem.games import CHANCE, GameProblem
from srch.problem.problem import Operator, any_fault
from srch.problem.rewrite import tabulate
from srch.search.compiled.problem import GOAL, CompiledProblem
from srch.search.compiled.successors import largest_tabulated
from srch.search.compiled.tables import Tables
from srch.search.compiled.writer import Writer
from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.search.reductions.canonical import CanonicalForm

# What `examine` says of a state, if not who moves there.
OVER = CHANCE + 1  # it is a goal, whose score is left in `score[0]`
FORFEIT = CHANCE + 2  # you have lost

_LONGEST_INLINED = 120  # lines


class CompiledGame(CompiledProblem):
    """The last word of a successor holds both the step's cost, if costs count, and its odds."""

    odds_bits: Final[int]
    has_chance: Final[bool]
    counts_costs: Final[bool]
    has_watches: Final[bool]

    def __init__(self, rules: GameProblem, budget: Budget) -> None:
        self.rules = rules
        self.has_chance, self.counts_costs = rules.chance is not None, rules.counts_costs
        operators = templates(rules.operators)
        self.most_odds = max((rules.weight(each).hi for each in operators if self.has_chance), default=0)
        self.dearest = max((each.cost.hi for each in operators if self.counts_costs), default=0)
        self.odds_bits = self.most_odds.bit_length()
        if max(self.dearest + 1, len(rules.operators)) << self.odds_bits > INT_MAX:
            cause = "A step's odds, together with its cost, could pass 64 bits."
            raise ModelError(cause, "Use smaller numbers or fewer decimals.", rules.chance)
        super().__init__(replace(rules, operators=changed(rules.operators, self._with_odds)), budget)
        self.score = filled(I64, [0])
        self._roots = [
            any_fault(rules.goal.faults),
            rules.goal.holds,
            rules.is_forfeit,
            rules.score,
            rules.mover,
        ]
        self.watches = Watches(rules.goal.holds, self._roots, self.layout)
        self.has_watches = bool(self.watches.flags)

    def _with_odds(self, operator: Operator) -> Operator:
        cost = operator.cost if self.counts_costs else build.ZERO
        odds = self.rules.weight(operator) if self.has_chance else build.ZERO
        return operator._replace(cost=build.linear([(1 << self.odds_bits, cost), (1, odds)]))

    def canonical_form(self) -> "CanonicalForm | None":
        """One key for all the states that a symmetry of the game maps to one another."""
        from srch.analysis.symmetry import find_symmetries
        from srch.search.reductions.canonical import canonical_form

        rules = self.rules  # whose odds are part of each cost here
        group = find_symmetries(self.problem, self.budget, [rules.mover, rules.score, rules.is_forfeit])
        return group and canonical_form(self.problem, group, self.layout)

    def reduced(self, form: "CanonicalForm") -> CompiledProblem:
        from srch.search.reductions import Reduced

        return Reduced(self, form, self.expand)

    @cached_property
    def _examine(self) -> Callable[[Array, int, int, Array], int]:
        return self._examiner(self._roots, [])

    @cached_property
    def _examine_flags(self) -> Callable[[Array, int, int, Array], int]:
        return self._examiner(self.watches.roots, self.watches.flags)

    def _examiner(
        self, roots: Sequence[Expr], flags: Sequence[Var]
    ) -> Callable[[Array, int, int, Array], int]:
        tables = Tables(self.budget.check)
        code = Writer(self.layout, tables)
        code.load_words()
        for bit, flag in enumerate(flags):
            code.given(flag, code.let(f"flags >> {bit} & 1"))
        fault, is_over, is_forfeit, score, mover = tabulate(roots, largest_tabulated())
        if fault is not build.FALSE:
            code.line(f"if {code.value(fault)}: {self._noting(GOAL)}")
        with code.block(f"if {code.value(is_over)}:"):
            code.line(f"score[0] = {code.value(score)}")
            code.line(f"return {OVER} + {code.value(is_forfeit)}")
        code.line(f"return {code.value(mover)}")
        lines = [
            *["@inline"] * (len(code.lines) <= _LONGEST_INLINED),
            "def examine(states, at, flags, score):",
            *code.lines,
        ]
        examine: Callable[[Array, int, int, Array], int] = self._load(lines, tables)["examine"]
        return examine

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    @inline
    def examine(self, states: Array, at: int) -> int:
        """Who moves in a state; or OVER, or FORFEIT."""
        return self._examine(states, at, 0, self.score)

    @inline
    def examine_after(self, states: Array, before: int, at: int) -> int:
        """The same, for a state that one step made of the state at `before`."""
        if self.has_watches:
            return self._examine_flags(states, at, self.watches.fired(states, before, at), self.score)
        return self.examine(states, at)

    @inline
    def cost(self, last_word: int) -> int:
        return last_word >> self.odds_bits

    @inline
    def odds(self, last_word: int) -> int:
        return last_word & (1 << self.odds_bits) - 1
