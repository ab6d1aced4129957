"""Sequences of steps that a depth-first search may skip, such as the second order of two that commute.

A sequence is redundant if an earlier one applies wherever it does, has the same effect, and costs no more.
Earlier means shorter, or else first by the operators' numbers. The earliest cheapest path to a state then has
no redundant part, so skipping them all loses no state and no optimum (Burch and Holte, 2012).

Sequences are run on a state of unknowns, so what is found holds in every state.
"""

import marshal
import pickle
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from io import BytesIO
from typing import TypeAlias

from srch.analysis.effort import NODE, Effort, GaveUp
from srch.problem import build
from srch.problem.expr import Expr, Var, conjuncts, postorder, variables_of
from srch.problem.picking import picker
from srch.problem.problem import Operator, PlanningProblem, any_fault
from srch.problem.rewrite import substitute
from srch.system import cache as disk
from srch.system.budget import Budget

Steps = tuple[int, ...]
_Values = tuple[Expr, ...]  # of the variables, in terms of the state where a sequence began
_Trie: TypeAlias = "dict[int, _Trie]"  # the steps that may follow a sequence, and what may follow those

_FORMAT = 1  # raise it whenever the same key would give other sequences
_SEQUENCE = 10  # the effort of trying one, apart from its variables
_VARIABLES_PER_UNIT = 4
_BYTES_PER_UNIT = 48


def redundant_sequences(problem: PlanningProblem, units: int, budget: Budget) -> Sequence[Steps]:
    """The earliest ones that so many units of effort find; none if memory is short. None contains another."""
    key = f"{_FORMAT} {units} ".encode() + _description(problem)
    if (kept := disk.load("redundant", key)) is not None:
        return list(marshal.loads(kept))
    found: list[Steps] = []
    if not budget.shortage(2 * _BYTES_PER_UNIT * units):
        with suppress(GaveUp):
            for sequence in _each_redundant(problem, Effort(units, budget.check)):
                found.append(sequence)
        disk.store("redundant", key, marshal.dumps(found))
    return found


def _each_redundant(problem: PlanningProblem, effort: Effort) -> Iterator[Steps]:
    """A breadth-first search over the sequences that are not redundant, which yields those that are.

    A sequence is extended only by the steps that may follow it without its first step. Any other step would
    end a shorter redundant sequence.
    """
    step_of = cache(lambda at: _Step(problem.operators[at], problem, effort))
    price = _SEQUENCE + len(problem.variables) // _VARIABLES_PER_UNIT
    unknowns: _Values = tuple(problem.variables)
    anywhere = frozenset[Expr]()
    # For each effect, the conditions and the greatest cost of each sequence that has it.
    known = {unknowns: [(anywhere, 0)]}
    first_steps: _Trie = {}
    every_step = dict.fromkeys(range(len(problem.operators)), first_steps)
    # Each sequence has its steps, the values after them, the conditions on which it applies, its least and
    # greatest cost, the steps found to follow it, and the steps to try after it.
    longest = [(Steps(), unknowns, anywhere, 0, 0, first_steps, every_step)]
    while longest:
        effort.spend(sum(len(tried) * (price + len(needs)) for _, _, needs, _, _, _, tried in longest))
        shorter, longest = longest, []
        for steps, values, conditions, least, most, followers, candidates in shorter:
            effort.check()
            for at, next_candidates in candidates.items():
                step = step_of(at)
                tests, cost, computed = step.outcome(step.read(values))
                if build.FALSE in tests:
                    continue
                after, needs = step.write(values + computed), conditions | tests if tests else conditions
                cheapest, dearest = least + cost.lo, most + cost.hi
                if rivals := known.setdefault(after, []):
                    effort.spend(len(rivals))
                    if any(theirs <= needs and their_cost <= cheapest for theirs, their_cost in rivals):
                        yield (*steps, at)
                        continue
                rivals.append((needs, dearest))
                followers[at] = {}
                longest.append(
                    ((*steps, at), after, needs, cheapest, dearest, followers[at], next_candidates)
                )


class _Step:
    """An operator that works on unknowns. A value that it only copies takes no algebra.

    `read` picks the inputs of `outcome` from a state. `write` picks the next state from that state followed
    by the values that `outcome` has computed.
    """

    def __init__(self, operator: Operator, problem: PlanningProblem, effort: Effort) -> None:
        after = {cell: build.clamp(value, cell.lo, cell.hi) for cell, value in operator.next_values().items()}
        rules = [problem.constraints.holds, build.negation(any_fault(problem.constraints.faults))]
        met = set(conjuncts(rules))  # in every state that a search reaches
        at_stake = [rule for rule in conjuncts(substitute(rules, after)) if rule not in met]
        guard = build.all_of((operator.guard, build.negation(any_fault(operator.faults)), *at_stake))
        computed = [value for value in after.values() if not isinstance(value, Var)]
        self._roots, self._effort = [guard, operator.cost, *computed], effort
        self._inputs = variables_of(self._roots)
        self._price = NODE * len(postorder(self._roots))
        effort.spend(self._price + NODE * len(postorder(rules)))
        place = {value: at for at, value in enumerate((*problem.variables, *computed))}
        self.read = picker(tuple(variable.index for variable in self._inputs))
        self.write = picker(tuple(place[after.get(variable, variable)] for variable in problem.variables))
        self.outcome = cache(self._outcome)

    def _outcome(self, inputs: _Values) -> tuple[frozenset[Expr], Expr, _Values]:
        """Its conditions, its cost and the values that it computes, given those that it reads."""
        self._effort.spend(self._price)
        guard, cost, *computed = substitute(self._roots, dict(zip(self._inputs, inputs, strict=True)))
        return frozenset(conjuncts([guard])) - {build.TRUE}, cost, tuple(computed)


def _description(problem: PlanningProblem) -> bytes:
    """All that the analysis reads, so neither the names nor the start nor the goal."""
    roots = [*problem.variables, problem.constraints.holds, any_fault(problem.constraints.faults)]
    shapes = []
    for operator in problem.operators:
        roots += operator.guard, any_fault(operator.faults), operator.cost
        for cells, position, value, when, _ in operator.effects:
            roots += *cells, position, value, when
        shapes.append([len(effect.cells) for effect in operator.effects])
    pickler = pickle.Pickler(written := BytesIO())
    pickler.dispatch_table = {Var: lambda variable: (tuple, ((variable.index, variable.domain),))}
    pickler.dump((postorder(roots), roots, shapes))  # with its arguments first, no node makes pickle recurse
    return written.getvalue()
