"""The long sums inside an estimate, as extra variables that each step updates by the terms it changes."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Abs, Equal, Expr, Sum, Table, Var, postorder, variables_of
from srch.problem.problem import Effect, Operator
from srch.problem.rewrite import columns, rebuild, substitute, tabulate
from srch.search.compiled.successors import largest_tabulated

_TERMS = range(3, 1025)  # of a sum that is worth keeping, and quick to analyse
_MOST_READ = 3  # variables, by one term
_BITS = 62  # of a tally


class Tallied(NamedTuple):
    tallies: dict[Var, Expr]  # each new variable, and what it always equals
    operators: Sequence[Operator]
    estimate: Expr


def tallied(estimate: Expr, operators: Sequence[Operator], first: int, check: Callable[[], None]) -> Tallied:
    """Add variables numbered from `first`, unless updating them would be more work than adding up."""
    root = tabulate([estimate], largest_tabulated())[0]
    roaming = {cell for operator in operators for cell in _roaming(operator)}
    keeps = {node for node in postorder([root]) if isinstance(node, Sum) and _can_keep(node, roaming)}
    sums = [node for node in postorder([root], keeps.__contains__) if node in keeps]
    tallies = [_Tally(first + at, group) for at, group in enumerate(_packed(sums))]
    updated, work = [], 0
    for operator in operators:
        check()
        changes = {tally.variable: tally.change(operator) for tally in tallies}
        work += sum(len(change.args) for change in changes.values())
        effects = [
            Effect((variable,), build.ZERO, build.add(variable, change), build.TRUE, operator.span)
            for variable, change in changes.items()
            if change is not build.ZERO
        ]
        updated.append(operator._replace(effects=(*operator.effects, *effects)))
    if work >= len(operators) * sum(len(node.args) for node in sums):
        return Tallied({}, operators, estimate)
    parts = {node: part for tally in tallies for node, part in tally.parts.items()}
    return Tallied({tally.variable: tally.total for tally in tallies}, updated, substitute([root], parts)[0])


def _targets(effect: Effect) -> Sequence[Var]:
    return effect.cells[effect.position.lo : effect.position.hi + 1]


def _roaming(operator: Operator) -> set[Var]:
    """The cells that an operator may write through an index that depends on the state."""
    return {cell for effect in operator.effects if len(cells := _targets(effect)) > 1 for cell in cells}


def _can_keep(node: Sum, roaming: set[Var]) -> bool:
    def is_local(term: Expr) -> bool:
        if term.sole:
            return term.sole not in roaming or term.sole.domain.size <= largest_tabulated()
        read = variables_of([term])
        return len(read) <= _MOST_READ and roaming.isdisjoint(read)

    return len(node.args) in _TERMS and _bits(node) <= _BITS and all(map(is_local, node.args))


def _bits(node: Expr) -> int:
    return (node.hi - node.lo).bit_length()


def _packed(sums: Sequence[Expr]) -> Iterator[list[Expr]]:
    """Groups of sums that fit one word side by side, so that one addition updates them all."""
    group: list[Expr] = []
    for node in sums:
        if sum(map(_bits, group)) + _bits(node) > _BITS:
            yield group
            group = []
        group.append(node)
    if group:
        yield group


class _Tally:
    def __init__(self, index: int, sums: Sequence[Expr]) -> None:
        units = [1 << sum(map(_bits, sums[:at])) for at in range(len(sums))]
        placed = list(zip(units, sums, strict=True))
        self.total = build.linear((unit, build.shift(node, -node.lo)) for unit, node in placed)
        most = sum(unit * (node.hi - node.lo) for unit, node in placed)
        self.variable = Var(index, f"tally {index}", Domain.between(0, most))
        self.parts = {node: self._part(unit, node) for unit, node in placed}  # each sum, read back
        self._terms: dict[Var, dict[Expr, int]] = {}  # those that read a variable, with their weights
        for weight, term in _terms_of(self.total):
            for variable in variables_of([term]):
                self._terms.setdefault(variable, {})[term] = weight
        self._tables: dict[tuple[Var, ...], Table] = {}

    def _part(self, unit: int, node: Expr) -> Expr:
        bits = build.remainder(
            build.quotient(self.variable, build.const(unit)), build.const(1 << _bits(node))
        )
        return build.shift(build.clamp(bits, 0, node.hi - node.lo), node.lo)

    def change(self, operator: Operator) -> Expr:
        """What a step adds to the total, wherever the step applies."""
        roaming = _roaming(operator)
        fixed = tuple(effect for effect in operator.effects if roaming.isdisjoint(_targets(effect)))
        others = [effect for effect in operator.effects if not roaming.isdisjoint(_targets(effect))]
        by_index = (self._by_index(effect, others[:at]) for at, effect in enumerate(others))
        return build.total([self._by_cell(operator._replace(effects=fixed)), *by_index])

    def _by_cell(self, operator: Operator) -> Expr:
        after = {cell: build.clamp(value, cell.lo, cell.hi) for cell, value in operator.next_values().items()}
        touched = {term: weight for cell in after for term, weight in self._terms.get(cell, {}).items()}
        terms = _in_one_order([*substitute([*touched], after), *touched])
        weights = [*touched.values(), *(-weight for weight in touched.values())]
        return build.linear(zip(weights, terms, strict=True))

    def _by_index(self, effect: Effect, earlier: Sequence[Effect]) -> Expr:
        """Effects that write the same cell agree, so only the first of them counts."""
        table, position, cells = self._table(effect.cells), effect.position, _targets(effect)
        value = build.clamp(effect.value, min(cell.lo for cell in cells), max(cell.hi for cell in cells))
        new, old = (
            build.lookup(table, (position, held)) for held in (value, build.element(position, effect.cells))
        )
        repeats = build.any_of(
            build.all_of((other.when, build.equal(_address(other), _address(effect)))) for other in earlier
        )
        counts = build.all_of((effect.when, build.negation(repeats)))
        return build.if_else(counts, build.subtract(new, old), build.ZERO)

    def _table(self, cells: tuple[Var, ...]) -> Table:
        """Each cell's share of the total, by its position and value."""
        if cells not in self._tables:
            rows = {}
            for at, cell in enumerate(cells):
                if terms := [
                    (weight, term) for term, weight in self._terms.get(cell, {}).items() if term.sole
                ]:
                    values = list(cell.domain) if cell.domain.size <= largest_tabulated() else []
                    shares = columns([build.linear(terms)], values)[0]
                    rows.update({(at, value): share for value, share in zip(values, shares, strict=True)})
            self._tables[cells] = Table(rows, 0)
        return self._tables[cells]


def _terms_of(node: Expr) -> list[tuple[int, Expr]]:
    return list(zip(node.weights, node.args, strict=True)) if isinstance(node, Sum) else [(1, node)]


def _address(effect: Effect) -> Expr:
    """The number of the variable that an effect writes."""
    return build.element(effect.position, [build.const(cell.index) for cell in effect.cells])


def _in_one_order(roots: Sequence[Expr]) -> list[Expr]:
    """Write `abs(a - b)` like `abs(b - a)`, and `a == b` like `b == a`, so that mirrored terms cancel."""
    new: dict[Expr, Expr] = {}
    rank: dict[Expr, int] = {}
    for node in postorder(roots):
        result = rebuild(node, [new[arg] for arg in node.args])
        if isinstance(result, Equal):
            result = build.equal(*sorted(result.args, key=lambda arg: rank.setdefault(arg, len(rank))))
        elif isinstance(result, Abs) and isinstance(gap := result.args[0], Sum):
            terms = sorted(_terms_of(gap), key=lambda term: rank.setdefault(term[1], len(rank)))
            result = build.absolute(
                build.scale(build.linear(terms, gap.offset), 1 if terms[0][0] > 0 else -1)
            )
        new[node] = result
    return [new[root] for root in roots]
