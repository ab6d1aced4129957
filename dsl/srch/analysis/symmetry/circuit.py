"""A planning problem as a circuit over facts, in which no value has a name.

A fact is a variable with one of its values. `a == b` becomes "a = 1 and b = 1, or a = 2 and b = 2, or ...",
so renaming values gives the same circuit, just as swapping variables does. What has too many values to be
spelled out stays *opaque*: it keeps its own form, and a symmetry must keep its value.

Each node stands for a function of the state that depends only on its label and on its children's functions.
So a permutation of the facts that maps the circuit to itself maps each step to a step of the same cost.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import accumulate, product
from operator import or_

from srch.analysis.effort import NODE, Effort
from srch.analysis.symmetry.graph import Graph
from srch.problem import expr as ir
from srch.problem.expr import Expr, Var, conjuncts, postorder
from srch.problem.problem import Effect, Operator, PlanningProblem, any_fault
from srch.problem.rewrite import columns

Split = dict[int, int]  # for each value of an expression, the node of the condition that it has that value
Meaning = Split | int  # or else the node of a condition, or of something opaque

_MOST_COMBINED = 1024  # combinations of arguments that are spelled out
_DEEPEST = 8  # nested conditions whose tests narrow the scope of the rest
_COMMUTATIVE = (ir.Min, ir.Max, ir.Product, ir.Equal)
_CONDITIONS = (ir.In, ir.Equal, ir.AtMost, ir.Not)


class Facts:
    """The values that each variable can have, numbered from 0 within it. A set of them is a mask of bits."""

    def __init__(self, values: Mapping[Var, Sequence[int]], effort: Effort) -> None:
        """A variable that has no `values` is opaque."""
        self.values = values
        self.effort = effort
        self._tables: dict[Expr, dict[int, int]] = {}
        self._read: dict[Expr, int] = {}

    def every(self, var: Var) -> int:
        return (1 << len(self.values[var])) - 1

    def table(self, expr: Expr) -> dict[int, int]:
        """For each value of an expression that reads one variable, the values of that one which give it."""
        if expr not in self._tables:
            assert expr.sole
            values, table = self.values[expr.sole], defaultdict[int, int](int)
            self.effort.spend(2 * NODE + len(values) * len(postorder([expr])))
            for at, result in enumerate(columns([expr], values)[0]):
                table[result] |= 1 << at
            self._tables[expr] = dict(table)
        return self._tables[expr]

    def read_by(self, root: Expr) -> int:
        """The variables that an expression reads, as a bit for each."""
        if root not in self._read:
            for node in postorder([root], lambda node: node in self._read or node.sole is not None):
                if node not in self._read:
                    parts = [1 << node.sole.index] if node.sole else map(self._read.__getitem__, node.args)
                    self._read[node] = reduce(or_, parts, 0)
        return self._read[root]

    def narrowed(self, tests: Iterable[Expr], result: int = 1) -> dict[Var, int]:
        """The values with which those of some tests that read one variable all have a result."""
        masks: dict[Var, int] = {}
        for test in tests:
            if (var := test.sole) and var in self.values:
                masks[var] = masks.get(var, -1) & self.table(test).get(result, 0)
        return masks


def _tests(operator: Operator) -> list[Expr]:
    tests = [each.expr for each in operator.preconditions + operator.domain_checks]
    return conjuncts(tests) if ir.And in map(type, tests) else tests


def _inputs(effect: Effect) -> tuple[Expr, ...]:
    return effect.position, effect.value, effect.when


def _reachable(problem: PlanningProblem, widest: int, effort: Effort) -> dict[Var, list[int]]:
    """The values that each narrow variable starts with or is given.

    Others would hide symmetries: a piece that hangs over one edge of a board has no mirror image.
    """
    facts = Facts({var: list(var.domain) for var in problem.variables if var.hi - var.lo < widest}, effort)
    written: dict[Var, set[int]] = {var: set() for var in facts.values}
    for operator in problem.operators:
        effort.spend(NODE // 4 * len(operator.effects))
        for cells, position, value, _, _ in operator.effects:
            if position.lo == position.hi and value is cells[position.lo]:
                continue
            given: Iterable[int] | None = (value.lo,) if value.lo == value.hi else None
            if (source := value.sole) and source in facts.values:
                passing = facts.narrowed(_tests(operator)).get(source, -1)
                given = [result for result, mask in facts.table(value).items() if mask & passing]
            for cell in cells[position.lo : position.hi + 1]:
                if cell in written:
                    written[cell].update(facts.values[cell] if given is None else given)
    # Variables that are written alike share their first values, since they may be interchangeable.
    shared: dict[Hashable, set[int]] = {}
    for var, values in written.items():
        written[var] = shared.setdefault((var.domain, frozenset(values)) if values else var, values)
        first = problem.first[var.index]
        written[var].update(var.domain if first is None else (first,))
    return {var: [value for value in facts.values[var] if value in values] for var, values in written.items()}


class Circuit(Graph):
    """Its leaves are the facts. An opaque variable is one leaf."""

    def __init__(self, problem: PlanningProblem, widest: int, effort: Effort) -> None:
        """A variable that spans more than `widest` values is opaque."""
        self.known = Facts(_reachable(problem, widest, effort), effort)
        values = [self.known.values.get(var, (None,)) for var in problem.variables]
        self.facts = [(var, value) for var in problem.variables for value in values[var.index]]
        super().__init__(("fact" if value is not None else var.domain for var, value in self.facts), effort)
        self.first_leaf = list(accumulate(map(len, values), initial=0))
        self.true, self.false = self.node(ir.And), self.node(ir.Or)
        self.sets: dict[int, tuple[Var, int]] = {}  # the nodes that only test one variable
        self._set_nodes: dict[tuple[Var, int], int] = {}
        self.operators: dict[int, Operator] = {}
        self.scopes: dict[Hashable, _Scope] = {}
        self.everywhere = _Scope(self, {}, None)
        self.nesting = 0
        for var in problem.variables:
            leaves = range(*self.first_leaf[var.index : var.index + 2])
            # A constant is not worth moving, so it gets a label of its own.
            is_constant = var in self.known.values and len(leaves) == 1
            self.roots[self.node(var if is_constant else "variable", *leaves)] += 1

    def keep(self, expressions: Sequence[Expr]) -> None:
        """Let no symmetry change the value of any of these."""
        self.roots[self.sequence("kept", *map(self.everywhere.term, expressions))] += 1

    def add(self, operator: Operator, kept: Sequence[Expr]) -> None:
        """Add an operator, with expressions that have a meaning only where it applies."""
        self.effort.spend(4 * NODE)
        tests, parts = _tests(operator), []
        if operator.faults and (fault := self.everywhere.truth(any_fault(operator.faults))) != self.false:
            parts.append(self.node("fault", fault))
        masks = self.known.narrowed(tests)
        others = [test for test in tests if test.sole not in masks]
        inputs = [operator.cost, *kept, *(part for effect in operator.effects for part in _inputs(effect))]
        # An operator that computes nothing needs no scope of its own, so it shares its effects' nodes.
        narrower = masks if others or any(each.lo < each.hi for each in inputs) else {}
        scope = self.everywhere.within(narrower) if all(masks.values()) else None
        rest = [scope.truth(test) for test in others] if scope else []
        if scope and self.false not in rest:
            parts += {*(self.set(*each) for each in masks.items()), *rest} - {self.true}
            parts += {write for effect in operator.effects for write in scope.writes(effect)}
            parts += [
                self.node(("amount", at), scope.term(each)) for at, each in enumerate((operator.cost, *kept))
            ]
        if parts:
            root = self.node("operator", *parts)
            self.roots[root] += 1
            self.operators[root] = operator

    def set(self, var: Var, mask: int) -> int:
        """The condition that a variable has one of some values. It lists them or the others, if fewer."""
        if (var, mask) not in self._set_nodes:
            others, first = self.known.every(var) & ~mask, self.first_leaf[var.index]
            if not mask or not others:
                return self.true if mask else self.false
            if mask.bit_count() > others.bit_count():
                node = self.node(ir.Not, self.set(var, others))
            elif mask.bit_count() == 1:
                node = first + mask.bit_length() - 1
            else:
                self.effort.spend(mask.bit_length())
                node = self.node(ir.Or, *(first + at for at in range(mask.bit_length()) if mask >> at & 1))
            self._set_nodes[var, mask], self.sets[node] = node, (var, mask)
        return self._set_nodes[var, mask]

    def fact(self, var: Var, value: int) -> int | None:
        mask = self.known.table(var).get(value)
        return self.first_leaf[var.index] + mask.bit_length() - 1 if mask else None


class _Scope:
    """What expressions mean where variables have only the values that pass the tests before them.

    Elsewhere an index may be clamped or a look-up may miss, which gives values that are not symmetric.
    """

    def __init__(self, circuit: Circuit, masks: dict[Var, int], outer: "_Scope | None") -> None:
        self.circuit = circuit
        self.masks = masks
        self._outer = outer  # which is asked about expressions that read no variable that is narrower here
        self._narrower = sum(1 << var.index for var in masks if outer and masks[var] != outer.masks.get(var))
        self._meanings: dict[Expr, Meaning] = {}
        self._writes: dict[Hashable, list[int]] = {}

    def within(self, masks: Mapping[Var, int]) -> "_Scope":
        both = self.masks | {var: mask & self.masks.get(var, -1) for var, mask in masks.items()}
        if both == self.masks or not all(both.values()):
            return self
        if (key := frozenset(both.items())) not in self.circuit.scopes:
            self.circuit.scopes[key] = _Scope(self.circuit, both, self)
        return self.circuit.scopes[key]

    def truth(self, condition: Expr) -> int:
        meaning = self._meaning(condition)
        return meaning if isinstance(meaning, int) else meaning.get(1, self.circuit.false)

    def term(self, expr: Expr) -> int:
        """A node that has the expression's very value."""
        meaning, node = self._meaning(expr), self.circuit.node
        if isinstance(meaning, int):
            return meaning
        self.circuit.effort.spend(NODE // 4 * len(meaning))
        return node("cases", *(node(("value", value), when) for value, when in meaning.items()))

    def split(self, expr: Expr) -> Split | None:
        meaning = self._meaning(expr)
        if isinstance(meaning, dict):
            return meaning
        return self._joined([(1, meaning), (0, self._not(meaning))]) if expr.is_condition else None

    def writes(self, effect: Effect) -> list[int]:
        """A node for each fact that an effect may bring about, which says when it does."""
        if (key := (effect.cells, *_inputs(effect))) not in self._writes:
            self._writes[key] = list(self._written(effect))
        return self._writes[key]

    def _written(self, effect: Effect) -> Iterator[int]:
        circuit, cells, when = self.circuit, effect.cells, self.truth(effect.when)
        if (positions := self.split(effect.position)) is None:
            parts = map(self.term, (effect.position, effect.value))
            yield circuit.sequence("write at", when, *parts, *map(self._target, cells))
            return
        values = self.split(effect.value)
        for position, here in positions.items():
            cell, happens = cells[position], self._both(when, here)
            if happens == circuit.false:
                continue
            if values is None or cell not in circuit.known.values:
                yield circuit.sequence("write", happens, self.term(effect.value), self._target(cell))
                continue
            circuit.effort.spend(NODE * len(values))
            for value, gives in values.items():
                # The operator does not apply where the value lies outside the variable's domain.
                fact, condition = circuit.fact(cell, value), self._both(happens, gives)
                if fact is not None and condition != circuit.false:
                    yield circuit.node("becomes", fact, circuit.node("when", condition))

    def _target(self, cell: Var) -> int:
        """A variable with the names of all its values, also those that this scope rules out."""
        return self.circuit.everywhere.term(cell)

    # Expressions

    def _meaning(self, root: Expr) -> Meaning:
        meanings = self._meanings
        if root not in meanings:
            for node in postorder([root], self._is_leaf) if root.args else [root]:
                if node not in meanings:
                    meanings[node] = self._made(node)
        return meanings[root]

    def _is_leaf(self, node: Expr) -> bool:
        return (
            node in self._meanings
            or node.sole in self.circuit.known.values
            or self._is_guarded(node)
            or isinstance(node, ir.Global)
            or self._is_outer(node)
        )

    def _is_outer(self, node: Expr) -> bool:
        return bool(self._outer) and not self.circuit.known.read_by(node) & self._narrower

    def _is_guarded(self, node: Expr) -> bool:
        """Whether some of its arguments may matter only where another, of one variable, lets them."""
        has_test = isinstance(node, ir.And | ir.Or | ir.If) and any(arg.sole for arg in node.args)
        return has_test and self.circuit.nesting < _DEEPEST

    def _guarded(self, node: Expr) -> Meaning:
        """As in `n == 0 or top(n) == 1`, where `top(0)` reads some other cell."""
        known = self.circuit.known

        def where(tests: Sequence[Expr], result: int, parts: Sequence[Expr]) -> _Scope:
            read = reduce(or_, (known.read_by(part) for part in parts if not part.sole), 0)
            return self.within(
                known.narrowed((each for each in tests if each.sole and read & known.read_by(each)), result)
            )

        self.circuit.nesting += 1
        meaning: Meaning
        if isinstance(node, ir.If):
            test, *branches = node.args
            options = (self.split(test) or {}).items()
            meaning = self._choice(
                {when: (where([test], value, branches), branches[1 - value]) for value, when in options}
            )
        else:
            kind = ir.And if isinstance(node, ir.And) else ir.Or
            inner = where(node.args, kind is ir.And, node.args)
            meaning = self._junction(kind, [(self if arg.sole else inner).truth(arg) for arg in node.args])
        self.circuit.nesting -= 1
        return meaning

    def _made(self, node: Expr) -> Meaning:
        """The meaning of a node, from those of its arguments."""
        circuit, args = self.circuit, node.args
        if isinstance(node, ir.Const):
            return {node.value: circuit.true}
        if self._outer and self._is_outer(node):
            return self._outer._meaning(node)
        if (var := node.sole) and var in circuit.known.values:
            table, passing = circuit.known.table(node), self.masks.get(var, -1)
            circuit.effort.spend(NODE // 8 * len(table))
            return {value: self._set(var, mask) for value, mask in table.items() if mask & passing}
        circuit.effort.spend(NODE + len(args))
        if self._is_guarded(node):
            return self._guarded(node)
        match node:
            case Var():
                return circuit.first_leaf[node.index]
            case ir.Global():
                return self.truth(node.decomposed())
            case ir.And():
                return self._junction(ir.And, map(self.truth, args))
            case ir.Or():
                return self._junction(ir.Or, map(self.truth, args))
            case ir.If() if (options := self.split(args[0])) is not None:
                return self._choice({when: (self, args[2 - value]) for value, when in options.items()})
            case ir.Element() if (options := self.split(args[0])) is not None:
                return self._choice({when: (self, args[1 + at]) for at, when in options.items()})
        if (spelled := self._spelled_out(node)) is not None:
            return spelled.get(1, circuit.false) if isinstance(node, _CONDITIONS) else spelled
        terms = [self.term(arg) for arg in args]
        if isinstance(node, ir.Sum):
            weighted = (
                circuit.node(("times", weight), term)
                for weight, term in zip(node.weights, terms, strict=True)
            )
            return circuit.node((ir.Sum, node.offset), *weighted)
        label = type(node), *(getattr(node, slot) for slot in type(node).__slots__)
        return (circuit.node if isinstance(node, _COMMUTATIVE) else circuit.sequence)(label, *terms)

    def _spelled_out(self, node: Expr) -> Split | None:
        """A function as the combinations of arguments that give each result. A long sum stays whole."""
        if len(node.args) > 2 and not isinstance(node, ir.Lookup):
            return None
        splits = [split for arg in node.args if (split := self.split(arg)) is not None]
        if len(splits) < len(node.args):
            return None
        if isinstance(node, ir.Equal):
            a, b = splits
            self.circuit.effort.spend(NODE // 2 * len(a))
            return self._joined((1, self._both(when, b[value])) for value, when in a.items() if value in b)
        if len(splits) > 1 and math.prod(map(len, splits)) > _MOST_COMBINED:
            return None
        self.circuit.effort.spend(NODE // 2 * math.prod(map(len, splits)))
        least = 1 if isinstance(node, _CONDITIONS) else node.lo  # some combinations cannot come about
        return self._joined(
            (result, self._junction(ir.And, map(dict.__getitem__, splits, values)))
            for values in product(*splits)
            if least <= (result := node.apply(*values)) <= node.hi
        )

    def _choice(self, options: Mapping[int, tuple["_Scope", Expr]]) -> Meaning:
        """The value of whichever expression has its condition hold."""
        splits = {
            when: split for when, (scope, each) in options.items() if (split := scope.split(each)) is not None
        }
        if len(splits) < len(options):
            pairs = (
                self.circuit.sequence("option", when, scope.term(each))
                for when, (scope, each) in options.items()
            )
            return self.circuit.node("choice", *pairs)
        self.circuit.effort.spend(NODE // 2 * sum(map(len, splits.values())))
        return self._joined(
            (value, self._both(when, gives))
            for when, split in splits.items()
            for value, gives in split.items()
        )

    def _joined(self, ways: Iterable[tuple[int, int]]) -> Split:
        """A split, from the conditions under which each value comes about."""
        grouped = defaultdict(list)
        for value, when in ways:
            if when != self.circuit.false:
                grouped[value].append(when)
        return {value: self._junction(ir.Or, whens) for value, whens in grouped.items()}

    # Conditions

    def _set(self, var: Var, mask: int) -> int:
        passing = self.masks.get(var) or self.circuit.known.every(var)
        return self.circuit.true if mask & passing == passing else self.circuit.set(var, mask & passing)

    def _not(self, condition: int) -> int:
        circuit = self.circuit
        if condition in circuit.sets:
            var, mask = circuit.sets[condition]
            return self._set(var, ~mask)
        if condition in (circuit.true, circuit.false):
            return circuit.true + circuit.false - condition
        return circuit.node(ir.Not, condition)

    def _both(self, a: int, b: int) -> int:
        return b if a == self.circuit.true else self._junction(ir.And, (a, b))

    def _junction(self, kind: type[ir.And | ir.Or], conditions: Iterable[int]) -> int:
        """An And or an Or, in which the tests of each variable are merged."""
        circuit = self.circuit
        neutral, decisive = (circuit.true, circuit.false) if kind is ir.And else (circuit.false, circuit.true)
        parts: dict[Var | int, int] = {}
        for part in conditions:
            var, mask = circuit.sets.get(part) or (None, 0)
            if var and var in parts and (other := circuit.sets.get(parts[var])):
                part = self._set(var, mask & other[1] if kind is ir.And else mask | other[1])
            if part == decisive:
                return decisive
            if part != neutral:
                parts[var or part] = part
        return circuit.node(kind, *parts.values()) if len(parts) != 1 else parts.popitem()[1]
