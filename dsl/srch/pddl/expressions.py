"""Ground conditions as expressions over the state.

A derived fact is no variable. It becomes the condition on basic facts under which the axioms derive it, made
of `and`, `or` and `not` alone, so no solver and no analysis knows of axioms. Where facts depend on each
other, the least solution of their equations is written out. Shared nodes keep its size polynomial.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping
from heapq import heapify, heappop, heappush

from srch.pddl.conditions import Test, Valuation
from srch.problem import build
from srch.problem.expr import Expr

# A fact holds if a condition under None does, or if another fact does and a condition under that fact.
_Linear = dict[int | None, list[Expr]]


class Expressions(dict[Test, Expr]):
    """The expression of each test, made when it is first looked up."""

    def __init__(self, valuation: Valuation, of_basic_fact: Callable[[int], Expr]) -> None:
        self._valuation = valuation
        self._of_basic_fact = of_basic_fact

    def __missing__(self, test: Test) -> Expr:
        if not isinstance(test, int):
            expr = (build.all_of if test.every else build.any_of)(map(self.__getitem__, test.parts))
        elif test < 0:
            expr = build.negation(self[~test])
        elif test in self._valuation.derived:
            for equations in self._components(test):
                self.update(self._least_solution(equations))
            expr = self[test]
        else:
            expr = self._of_basic_fact(test)
        self[test] = expr
        return expr

    def _components(self, root: int) -> Iterator[dict[int, Test]]:
        """The definitions that a fact rests on, in groups that depend on each other, by Tarjan's algorithm.

        The caller solves each group before it takes the next, which may read it.
        """
        unsolved: list[tuple[int, Test]] = []
        places: dict[int, int] = {}  # in `unsolved`
        lowest: dict[int, int] = {}  # the first place that a fact is known to lead back to
        path: list[tuple[int, Iterator[int]]] = []

        def enter(fact: int) -> None:
            self._valuation.check()
            definition = self._valuation.definition(fact)
            places[fact] = lowest[fact] = len(unsolved)
            unsolved.append((fact, definition))
            path.append((fact, _read(definition, self._valuation.derived)))

        enter(root)
        while path:
            fact, reads = path[-1]
            for other in reads:
                if other not in self:
                    if other not in places:
                        enter(other)
                        break
                    lowest[fact] = min(lowest[fact], places[other])
            else:
                path.pop()
                if lowest[fact] == places[fact]:
                    yield dict(reversed(unsolved[places[fact] :]))
                    del unsolved[places[fact] :]
                else:
                    parent = path[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[fact])

    def _least_solution(self, equations: dict[int, Test]) -> Mapping[Test, Expr]:
        """The axioms are stratified, so no equation negates one of the unknowns."""
        rows: dict[int, _Linear] = {}
        for fact, definition in equations.items():
            if len(equations) == 1 or (row := self._linear(definition, equations)) is None:
                return self._by_rounds(equations)
            rows[fact] = row
        return _by_elimination(rows, self._valuation.check)

    def _linear(self, test: Test, unknowns: Container[int]) -> _Linear | None:
        """None if the test can need two unknowns at once."""
        if next(_read(test, unknowns), None) is None:
            return {None: [self[test]]}
        if isinstance(test, int):
            return {test: [build.TRUE]}
        rows = [row for part in test.parts if (row := self._linear(part, unknowns)) is not None]
        if len(rows) < len(test.parts):
            return None
        if test.every:
            recursive, *others = sorted(rows, key=lambda row: list(row) == [None])
            if any(list(row) != [None] for row in others):
                return None
            factors = [row[None][0] for row in others]
            return {key: [build.all_of([*factors, build.any_of(ways)])] for key, ways in recursive.items()}
        total: _Linear = defaultdict(list)
        for row in rows:
            for key, ways in row.items():
                total[key] += ways
        return total

    def _by_rounds(self, equations: dict[int, Test]) -> Mapping[Test, Expr]:
        """Start from false, and apply the equations in turn until no state could gain from another round.

        A round gains only if the one before derived a fact that an earlier equation reads.
        """
        values: dict[Test, Expr] = dict.fromkeys(equations, build.FALSE)

        def value(test: Test) -> Expr:
            if isinstance(test, int):
                return values.get(test) or self[test]
            return (build.all_of if test.every else build.any_of)(map(value, test.parts))

        order = {fact: at for at, fact in enumerate(equations)}
        late = {
            other
            for fact, at in order.items()
            for other in _read(equations[fact], order)
            if order[other] > at
        }
        for _ in range(len(late) + 1):
            before = dict(values)
            for fact, definition in equations.items():
                self._valuation.check()
                values[fact] = value(definition)
            if values == before:
                break
        return values


def _read(test: Test, among: Container[int]) -> Iterator[int]:
    """Those of some facts that a test reads."""
    if not isinstance(test, int):
        for part in test.parts:
            yield from _read(part, among)
    elif (fact := max(test, ~test)) in among:
        yield fact


def _by_elimination(rows: dict[int, _Linear], check: Callable[[], None]) -> Mapping[Test, Expr]:
    """Gaussian elimination, with `or` as the sum and `and` as the product. No fact helps to derive itself.

    The fact that makes the fewest new terms goes first, so that a sparse network stays sparse.
    """
    readers: dict[int | None, dict[int, None]] = defaultdict(dict)
    for fact, row in rows.items():
        row.pop(fact, None)
        for other in row:
            readers[other][fact] = None

    def entry(fact: int) -> tuple[int, int]:
        return len(readers[fact]) * len(rows[fact]), fact

    queue = list(map(entry, rows))
    heapify(queue)
    eliminated: dict[int, dict[int | None, Expr]] = {}
    while queue:
        size, fact = heappop(queue)
        if fact not in rows or (size, fact) != entry(fact):
            continue
        terms = eliminated[fact] = {other: build.any_of(ways) for other, ways in rows.pop(fact).items()}
        for other in terms:
            del readers[other][fact]
        for reader in readers[fact]:
            check()
            factor = build.any_of(rows[reader].pop(fact))
            for other, term in terms.items():
                if other != reader and (way := build.all_of((factor, term))) is not build.FALSE:
                    rows[reader].setdefault(other, []).append(way)
                    readers[other][reader] = None
        for changed in *readers[fact], *terms:
            if changed is not None:
                heappush(queue, entry(changed))
    values: dict[Test, Expr] = {}
    for fact, terms in reversed(eliminated.items()):
        check()
        values[fact] = build.any_of(
            term if other is None else build.all_of((term, values[other])) for other, term in terms.items()
        )
    return values
