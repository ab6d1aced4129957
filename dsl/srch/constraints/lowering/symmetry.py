"""An optional pass: where values are interchangeable, as colours or equal bins are, some are ruled out.

Any solution can be renamed so that, in some order of the variables, each takes the value of an earlier one or
else the least that is new. So the variable in place k needs only the k least values, and variables at the
front that must all differ are fixed. The pass keeps a best solution, but not all of them.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from srch.constraints.lowering.packing import Packing, ceilings, packings, tightly_packed
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var, conjuncts, postorder
from srch.problem.globals.distinct import AllDifferent
from srch.problem.problem import Condition, ConstraintProblem
from srch.problem.rewrite import results_by_value, terms_of

_MOST_SEEDS = 32
_MOST_VALUES = 2048
_UNORDERED = ir.And | ir.Or | ir.Min | ir.Max | ir.Equal | AllDifferent


class Broken(NamedTuple):
    problem: ConstraintProblem
    hint: Sequence[int | None] | None = None  # a good packing, if the values are bins


def break_value_symmetry(problem: ConstraintProblem, check: Callable[[], None]) -> Broken:
    conditions = conjuncts(condition.expr for condition in problem.constraints)
    variables = _interchangeable(problem, conditions, check)
    if not variables:
        return Broken(problem)
    packing = next(
        (each for each in packings(conditions, check) if each.weights.keys() <= {*variables}), None
    )
    order, apart = _ordered(variables, conditions, packing)
    values, span = list(variables[0].domain), problem.constraints[0].span  # the new conditions have no text
    limits = [
        Condition(build.between(var, value if at < apart else var.lo, value), span)
        # Beyond a clique, the limits only slow a colouring down.
        for at, (var, value) in enumerate(zip(order if packing else order[:apart], values, strict=False))
    ]
    hint = None
    if packing and problem.objective and (bins := tightly_packed(packing, order, check)):
        hint = [values[bins[var]] if var in bins else None for var in problem.variables]
    return Broken(replace(problem, constraints=(*problem.constraints, *limits)), hint)


def _interchangeable(
    problem: ConstraintProblem, conditions: list[Expr], check: Callable[[], None]
) -> list[Var]:
    """Variables with one domain, whose values may be renamed together at no loss."""
    objective = terms_of(problem.objective.expr) if problem.objective else {}
    tested: dict[Domain, dict[Var, None]] = {}
    for node in postorder([*conditions, *objective]):
        for var in node.args if isinstance(node, ir.In | ir.Equal | ir.Max | AllDifferent) else ():
            if isinstance(var, Var) and not var.is_condition and 1 < var.domain.size <= _MOST_VALUES:
                tested.setdefault(var.domain, {})[var] = None
    variables = max(tested.values(), key=len, default={})
    if len(variables) < 2 or not conditions:
        return []
    values = list(next(iter(variables)).domain)

    # Renaming to the least values cannot break an upper limit on them all, nor raise their maximum.
    limits = ceilings(conditions, variables.keys())
    spared = {condition for each in limits.values() for condition in each}
    roots = [*limits, *(each for each in conditions if each not in spared)]
    terms = [
        (problem.sign * weight, term)
        for term, weight in objective.items()
        if not (isinstance(term, ir.Max) and problem.sign * weight > 0 and set(term.args) == variables.keys())
    ]
    roots.append(build.linear(terms))

    # A swap and a rotation together make every permutation.
    shapes = _Shapes(problem, roots, variables, check)
    same, swapped, rotated = values, [values[1], values[0], *values[2:]], [*values[1:], values[0]]
    expected = shapes.of(dict(zip(values, same, strict=True)), len(limits))
    for renamed in swapped, rotated:
        if expected is None or shapes.of(dict(zip(values, renamed, strict=True)), len(limits)) != expected:
            return []
    return list(variables)


class _Shapes:
    """Numbers expressions so that two have one number if they differ only in the order of their parts."""

    def __init__(
        self,
        problem: ConstraintProblem,
        roots: list[Expr],
        renamed: Mapping[Var, None],
        check: Callable[[], None],
    ) -> None:
        self.roots, self.renamed, self.check = roots, renamed, check
        self.nodes = postorder(roots)
        self.numbers: dict[Hashable, int] = {}
        # An array with a cell for each value, such as `used[bin]`, is permuted along with the values.
        some = next(iter(renamed))
        decode = next((each.decode for each in problem.declarations if some in each.cells), int)
        codes = {decode(code): code for code in some.domain}
        self.arrays = [
            {codes[key]: cell for key, cell in zip(each.keys, each.cells, strict=True)}
            for each in problem.declarations
            if each.keys and set(each.keys) == codes.keys() and renamed.keys().isdisjoint(each.cells)
            if len({cell.domain for cell in each.cells}) == 1
        ]

    def of(self, renaming: dict[int, int], limits: int) -> Hashable | None:
        """Those of the roots after a renaming, or None if a root reads a value as more than a name.

        The first roots are `limits`, the last is the objective, and the others are conditions.
        """
        moved: dict[Expr, Expr] = {
            cells[old]: cells[new] for cells in self.arrays for old, new in renaming.items()
        }
        shape: dict[Expr, int | None] = {}
        for node in self.nodes:
            self.check()
            key = (
                moved.get(node, node)
                if isinstance(node, Var | ir.Const)
                else self._key(node, renaming, shape)
            )
            is_bare = key is None or node in self.renamed
            shape[node] = None if is_bare else self.numbers.setdefault(key, len(self.numbers))
        found = [shape[root] for root in self.roots]
        return None if None in found else (tuple(found[:limits]), frozenset(found[limits:-1]), found[-1])

    def _key(self, node: Expr, renaming: dict[int, int], shape: dict[Expr, int | None]) -> Hashable | None:
        first, args = node.args[0], [shape[arg] for arg in node.args]
        if isinstance(node, ir.In) and isinstance(first, Var) and first in self.renamed:
            return first, frozenset(map(renaming.get, node.domain & first.domain))
        if isinstance(node, ir.Equal | AllDifferent) and all(arg in self.renamed for arg in node.args):
            return node
        if isinstance(node, ir.Element) and first.sole in self.renamed and None not in args[1:]:
            places = results_by_value(first, renaming).items()
            return ir.Element, first.sole, frozenset((renaming[value], args[1 + at]) for value, at in places)
        if None in args:
            return None
        if isinstance(node, ir.Sum):
            return ir.Sum, node.offset, tuple(sorted(zip(node.weights, args, strict=True)))
        fields = [getattr(node, slot) for kind in type(node).__mro__[:-2] for slot in vars(kind)["__slots__"]]
        return type(node), tuple(sorted(args, key=hash) if isinstance(node, _UNORDERED) else args), *fields


def _ordered(variables: list[Var], conditions: list[Expr], packing: Packing | None) -> tuple[list[Var], int]:
    """The variables with the most constrained first, and how many at the front must all differ."""
    differs: dict[Expr, set[Expr]] = {var: set() for var in variables}
    cliques: list[Sequence[Expr]] = [()]
    for condition in conditions:
        match condition:
            case AllDifferent() if condition.args[0] in differs:
                cliques.append(condition.args)
            case ir.Not(args=(ir.Equal(args=(a, b)),)) if a in differs:
                differs[a].add(b)
                differs[b].add(a)
    weights = packing.weights if packing else {}
    ranked = sorted(variables, key=lambda var: (-weights.get(var, 0), -len(differs[var])))
    cliques += [_grown(seed, ranked, differs) for seed in ranked[:_MOST_SEEDS]]
    if packing:
        cliques.append(packing.too_large_to_pair(ranked))
    largest = max(cliques, key=len)
    clique = set(largest)
    return sorted(ranked, key=lambda var: var not in clique), len(clique)


def _grown(seed: Expr, candidates: Sequence[Expr], differs: dict[Expr, set[Expr]]) -> list[Expr]:
    """A clique of variables that must differ, grown greedily."""
    clique, common = [seed], differs[seed]
    for var in candidates:
        if var in common:
            clique.append(var)
            common = common & differs[var]
    return clique
