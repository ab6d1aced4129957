"""The pass that turns conditions that must hold into flat constraints; `terms` lowers their parts.

Takes conditions that have passed `arithmetic`. A global condition gets the solver's own form if there is one,
and is otherwise decomposed. A condition gets a literal of its own only where it cannot be posted directly.
"""

from collections.abc import Callable, Mapping
from typing import Any

from srch.constraints import flat
from srch.constraints.flat import Literal
from srch.constraints.lowering.system import variable
from srch.constraints.lowering.terms import Terms
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.domain import Domain
from srch.problem.expr import Expr
from srch.system.paths import threshold

# Makes a constraint under which a global holds if a literal does, or gives None to have it decomposed.
Form = Callable[[Terms, Any, Literal], flat.Constraint | None]
Forms = Mapping[type[ir.Global], Form]

When = tuple[Literal, ...]
_LONGEST_WHEN = 4


def flatten(conditions: list[Expr], terms: Terms, forms: Forms) -> None:
    flattener = _Flattener(terms, forms)
    # Globals go first: the literals that they make decide the best form for the rest.
    for condition in sorted(conditions, key=lambda condition: not isinstance(condition, ir.Global)):
        flattener.require(condition)


class _Flattener:
    def __init__(self, terms: Terms, forms: Forms) -> None:
        self.terms = terms
        self.model = terms.model
        self.forms = forms
        self.opened: set[Expr] = set()
        self.orders: dict[tuple[Expr, Expr], Literal] = {}

    def require(self, condition: Expr) -> None:
        pending: list[tuple[Expr, When]] = [(condition, ())]
        while pending:
            self.terms.check()
            pending += reversed(self._post(*pending.pop()))

    def _post(self, node: Expr, when: When) -> list[tuple[Expr, When]]:
        """Make `node` hold if all of `when` do. Returns what remains to be posted for that."""
        if when and (node in self.opened or self.terms.is_lowered(node)):
            # Posting a shared node again under each guard could take exponential time.
            return self._clause(node, when)
        self.opened.add(node)
        negated = isinstance(node, ir.Not)
        inner = node.args[0] if negated else node
        match inner:
            case ir.And() | ir.Or() | ir.If():
                return self._connective(inner, negated, when)
            case ir.Lookup() if not when and len(inner.args) > 1:
                self._relation(inner, flat.only(0 if negated else 1))
            case ir.In(args=(ir.Lookup(args=(_, _, *_)) as lookup,)) if not (when or negated):
                self._relation(lookup, inner.domain)
            case ir.In() if not isinstance(inner.args[0], ir.Sum):
                self._clause(node, when)
            case ir.In() | ir.Equal() | ir.AtMost():
                linear, domain = self.terms.comparison(inner)
                self.model.add_linear(linear, self.model.span(linear) - domain if negated else domain, when)
            case ir.Global() if not negated:
                return self._global(inner, when)
            case _:
                self._clause(node, when)
        return []

    def _clause(self, node: Expr, when: When) -> list[tuple[Expr, When]]:
        self.model.add_clause([self.terms.literal(node), *(~literal for literal in when)])
        return []

    def _global(self, node: ir.Global, when: When) -> list[tuple[Expr, When]]:
        guard = self.model.conjunction(when)
        form = self.forms.get(type(node))
        if form and (constraint := form(self.terms, node, guard)) is not None:
            self.model.constraints.append(constraint)
            return []
        helpers = []

        def helper(domain: Domain) -> Expr:
            helpers.append(variable("helper", domain))
            return helpers[-1]

        [encoding] = self.terms.arithmetic.rewrite([node.encoded(helper)])
        if not when:
            return [(encoding, ())]
        # Where the global need not hold, its helpers are fixed, so that each solution is counted once.
        fixed = [build.between(each, each.lo, each.lo) for each in helpers]
        return [(encoding, (guard,)), *((each, (~guard,)) for each in fixed)]

    def _connective(self, node: Expr, negated: bool, when: When) -> list[tuple[Expr, When]]:
        if len(when) > threshold(_LONGEST_WHEN, large=1):  # each part would repeat the long guard
            when = (self.model.conjunction(when),)
        parts = [build.negation(arg) for arg in node.args] if negated else list(node.args)
        if isinstance(node, ir.If):
            test = self.terms.literal(node.args[0])
            return [(parts[1], (*when, test)), (parts[2], (*when, ~test))]
        if isinstance(node, ir.And) != negated:
            return [(part, when) for part in parts]
        rivals = [part for part in parts if isinstance(part, ir.AtMost)] if self.model.may_decide else []
        if len(rivals) == 2 and (first := self._decision(*rivals)) is not None:
            when += tuple(~self.terms.literal(part) for part in parts if part not in rivals)
            for rival, literal in zip(rivals, (first, ~first), strict=True):
                self.model.add_linear(*self.terms.comparison(rival), (*when, literal))
            return []
        # One alternative of a disjunction needs no literal: it must hold if all the others fail.
        last = max(reversed(parts), key=_cost_of_literal)
        when += tuple(~self.terms.literal(part) for part in parts if part is not last)
        return [(last, when)] if _cost_of_literal(last) else self._clause(last, when)

    def _decision(self, one: Expr, other: Expr) -> Literal | None:
        """A literal that picks one of two inequalities, as between two orders of a pair of tasks.

        Unlike the literal of a condition, it says nothing where it is false. All the disjunctions that put
        the same two variables in one order or the other share it.
        """
        if self.terms.is_lowered(one) or self.terms.is_lowered(other):
            return None
        pair = _strict_order(one)
        if pair is None or pair[::-1] != _strict_order(other):
            return self.model.variable()
        if pair not in self.orders:
            self.orders[pair] = self.model.variable()
            self.orders[pair[1], pair[0]] = ~self.orders[pair]
        return self.orders[pair]

    def _relation(self, lookup: ir.Lookup, results: Domain) -> None:
        """A test on a table with several keys allows some rows, or forbids some."""
        forbidden = lookup.table.default in results
        domains = [build.values_of(key) for key in lookup.args]
        rows = [
            key
            for key, result in lookup.table.rows.items()
            if (result in results) != forbidden
            and all(value in domain for value, domain in zip(key, domains, strict=True))
        ]
        if rows:
            keys = [self.terms.affine(key) for key in lookup.args]
            self.model.constraints.append(flat.InTable(keys, rows, forbidden))
        elif not forbidden:
            self.model.add_clause(())


def _strict_order(inequality: Expr) -> tuple[Expr, Expr] | None:
    """Two terms, if it says only that the second exceeds the first by a margin."""
    gap = build.subtract(*inequality.args)
    if not (isinstance(gap, ir.Sum) and gap.offset > 0 and sorted(gap.weights) == [-1, 1]):
        return None
    return gap.args[gap.weights.index(1)], gap.args[gap.weights.index(-1)]


def _cost_of_literal(condition: Expr) -> int:
    if isinstance(condition, ir.Global):
        return 2
    return 0 if ir.as_fact(condition) else 1
