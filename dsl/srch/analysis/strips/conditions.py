"""Conditions as the facts of a relaxed task. What cannot be said in facts is taken to hold."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain
from operator import itemgetter

from srch.analysis.effort import Effort
from srch.analysis.lists import Lists
from srch.analysis.plain import is_connective
from srch.analysis.strips.task import ALWAYS, AXIOM, GOAL, Rules
from srch.problem import build
from srch.problem.expr import And, Expr, Not, Or, Var, as_fact, indexing, postorder, variables_of
from srch.problem.rewrite import columns, substitute

Needs = tuple[int, ...] | None  # facts that all hold where a condition does; None if it never does

MOST_VALUES = 2048  # of a variable that has facts
_WIDEST = 1 << 14  # from its least value to its greatest
_MOST_COMBINATIONS = 1024  # of the values that one condition is split on
_DEEPEST = 40


def is_small(var: Var) -> bool:
    return var.domain.size <= MOST_VALUES and var.hi - var.lo < _WIDEST


class Conditions:
    """A disjunction is a new fact, and a free rule derives it from each alternative."""

    def __init__(self, effort: Effort) -> None:
        self.spend = effort.spend
        self.facts = GOAL + 1
        self.values: dict[Var, dict[int, int]] = {}
        self._rules: list[tuple[int, list[int], list[int]]] = []
        self._known: dict[tuple[Expr, bool], Needs] = {}
        self._derived: dict[frozenset[tuple[int, ...]], int] = {}

    def fact(self, var: Var, value: int) -> int:
        return self.facts_of(var)[value]

    def facts_of(self, var: Var) -> dict[int, int]:
        """The fact that a variable has each of its values. Only a small one has any."""
        if var not in self.values:
            if not is_small(var):
                return {}
            self.spend(var.hi - var.lo)
            self.values[var] = {each: self.facts + at for at, each in enumerate(var.domain)}
            self.facts += var.domain.size
        return self.values[var]

    def new_fact(self) -> int:
        """One that no variable shows."""
        self.facts += 1
        return self.facts - 1

    def add_rule(self, action: int, needs: Iterable[int], adds: Iterable[int]) -> None:
        needs, adds = sorted(set(needs)) or [ALWAYS], list(dict.fromkeys(adds))
        self.spend(len(needs) + len(adds))
        self._rules.append((action, needs, adds))

    @property
    def rules(self) -> Rules:
        rules = sorted(self._rules, key=itemgetter(0))
        action, needs, adds = ([*map(itemgetter(at), rules)] for at in range(3))
        return Rules(action, Lists(needs), Lists(adds))

    def of_all(self, conditions: Iterable[Expr]) -> Needs:
        return _both([self.needs(condition) for condition in conditions])

    def needs(self, condition: Expr, holds: bool = True, depth: int = 0) -> Needs:
        """What a condition needs to be true, or with `holds=False` to be false."""
        if (condition, holds) not in self._known:
            self._known[condition, holds] = self._translate(condition, holds, depth + 1)
        return self._known[condition, holds]

    def _translate(self, condition: Expr, holds: bool, depth: int) -> Needs:
        if condition.lo == condition.hi:
            return () if condition.lo == holds else None
        if var := condition.sole:
            if not is_small(var):
                return ()
            values = self.satisfying(condition, var, holds)
            everywhere = len(values) == var.domain.size
            return () if everywhere else self._either((self.fact(var, value),) for value in values)
        if depth > _DEEPEST:
            return self._bottom_up(condition, holds) if is_connective(condition) else ()
        if type(condition) is Not:
            return self.needs(condition.args[0], not holds, depth)
        if type(condition) in (And, Or):
            parts = [self.needs(part, holds, depth) for part in condition.args]
            return _both(parts) if (type(condition) is And) == holds else self._either(parts)
        return self._split(condition, holds, depth)

    def _bottom_up(self, condition: Expr, holds: bool) -> Needs:
        """Translate the `and`, `or` and `not` of a deep condition from the leaves, with no recursion."""
        pending = [(condition, holds)]
        while pending:
            node, truth = pending[-1]
            parts = [(part, truth != (type(node) is Not)) for part in node.args if is_connective(part)]
            if missing := [part for part in parts if part not in self._known]:
                pending += missing
            else:
                self.needs(*pending.pop(), _DEEPEST - 1)
        return self._known[condition, holds]

    def satisfying(self, condition: Expr, var: Var, holds: bool = True) -> list[int]:
        """The values of the one small variable that a condition reads, for which it is `holds`."""
        if fact := as_fact(condition):
            return list(fact[1] if holds else var.domain - fact[1])
        values = list(var.domain)
        self.spend(len(values))
        results = columns([condition], values)[0]
        return [value for value, result in zip(values, results, strict=True) if result == holds]

    def _split(self, condition: Expr, holds: bool, depth: int) -> Needs:
        """A test of several variables, as a disjunction over the values of one of them.

        That is an index if there is one. Otherwise all but the widest are fixed in turn, the narrowest first.
        """
        variables = indexing([condition])
        if not variables:
            *variables, _ = sorted(variables_of([condition]), key=lambda var: var.domain.size)
        if not all(map(is_small, variables)):
            return ()
        if math.prod(var.domain.size for var in variables) > _MOST_COMBINATIONS:
            return ()
        var, rests = variables[0], {}
        self.spend(var.domain.size * len(postorder([condition])))
        for value in var.domain:
            (rest,) = substitute([condition], {var: build.const(value)})
            rests[value] = self.needs(rest, holds, depth)
        if len(alike := set(rests.values())) == 1:
            return alike.pop()
        return self._either(_both([(self.fact(var, value),), rest]) for value, rest in rests.items())

    def _either(self, alternatives: Iterable[Needs]) -> Needs:
        possible = list(dict.fromkeys(needs for needs in alternatives if needs is not None))
        if len(possible) <= 1 or () in possible:
            return min(possible, default=None)
        key = frozenset(possible)
        if key not in self._derived:
            self._derived[key] = self.new_fact()
            for needs in possible:
                self.add_rule(AXIOM, needs, [self._derived[key]])
        return (self._derived[key],)


def _both(parts: Sequence[Needs]) -> Needs:
    return None if None in parts else tuple(sorted(set(chain.from_iterable(filter(None, parts)))))
