"""Arguments from totals: added up, some rules need more than the others and the domains allow.

Each bound on a sum is an inequality. A linear program looks for a multiple of each such that their total is
false for all values of the variables (a Farkas certificate). That is then checked in exact arithmetic.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from srch.analysis.wording import listed
from srch.constraints.linear_program import LinearProgram, maximize
from srch.problem import build
from srch.problem.expr import And, AtMost, Equal, Expr, In, Lookup, Not, Or, Sum, Var, conjuncts
from srch.problem.problem import Condition
from srch.problem.rewrite import columns
from srch.problem.values import written
from srch.system.budget import Budget

_MOST_VALUES = 1024  # a variable with more is known only by its bounds
_MOST_ENTRIES = 1_000_000  # of the linear program
_LARGEST_DENOMINATOR = 10_000  # of a multiple, as it is read back from a float
_PRICE = 1e-4  # of using an inequality, so that none is used which adds nothing


class _Bound(NamedTuple):
    """A sum is at least `bound` times `unit`, or with `sign` -1 at most. `unit` divides all its values."""

    condition: Condition
    terms: dict[Expr, int]
    sign: int
    bound: int
    unit: int


class Total(NamedTuple):
    conditions: list[Condition]  # that the argument uses
    words: str


def find_total(conditions: Sequence[Condition], budget: Budget) -> Total | None:
    """An argument that the conditions cannot all hold."""
    bounds = [
        bound for each in conditions for part in conjuncts([each.expr]) for bound in _bounds(each, part)
    ]
    variables = [_small_variable(term) for bound in bounds for term in bound.terms]
    if not 0 < sum(var.domain.size if var else 2 for var in variables) <= _MOST_ENTRIES:
        return None
    values = _Values(conditions, bounds, budget)
    multiples = all(values.allowed.values()) and _multiples(bounds, values, budget)
    if not multiples:
        return None
    used = [(multiple, bound) for multiple, bound in zip(multiples, bounds, strict=True) if multiple]
    most, narrowing = values.most(used)
    if sum(multiple * each.sign * each.bound for multiple, each in used) <= most:
        return None
    needed = {id(each) for each in chain(narrowing, (bound.condition for _, bound in used))}
    return Total([each for each in conditions if id(each) in needed], _words(used, most, narrowing))


def _bounds(condition: Condition, part: Expr) -> Iterator[_Bound]:
    """The constant bounds that one part of a condition puts on sums."""
    limits: list[tuple[Expr, int, int]] = []  # an expression, and its least and greatest value
    match part:
        case In(args=(total,)):
            limits = [(total, part.domain.lo, part.domain.hi)]
        case AtMost(args=(a, b)):
            limits = [(a, a.lo, b.hi), (b, a.lo, b.hi)]
        case Not(args=(AtMost(args=(b, a)),)):
            limits = [(a, a.lo, b.hi - 1), (b, a.lo + 1, b.hi)]
        case Equal(args=(a, b)):
            limits = [(a, b.lo, b.hi), (b, a.lo, a.hi)]
        case Or() if all(each.sole for each in part.args):
            limits = [(build.total(part.args), 1, len(part.args))]
        case Not(args=(And() as both,)) if all(each.sole for each in both.args):
            limits = [(build.total(both.args), 0, len(both.args) - 1)]
    for total, lo, hi in limits:
        if isinstance(total, Sum) and not total.sole:
            terms = dict(zip(total.args, total.weights, strict=True))
            unit = math.gcd(*(weight * _step(term) for term, weight in terms.items()))
            if lo > total.lo:
                yield _Bound(condition, terms, 1, -((total.offset - lo) // unit), unit)
            if hi < total.hi:
                yield _Bound(condition, terms, -1, (hi - total.offset) // unit, unit)


def _step(term: Expr) -> int:
    """A number that divides every value of a term."""
    return math.gcd(term.table.default, *term.table.rows.values()) if isinstance(term, Lookup) else 1


class _Values:
    """What the terms of some sums can be.

    Each term has a *source*, whose cases are listed. The terms that read one small variable vary together, so
    that is their source. Any other term is its own, and is taken to vary freely between its two ends.
    """

    def __init__(self, conditions: Sequence[Condition], bounds: Sequence[_Bound], budget: Budget) -> None:
        self.source = {term: _small_variable(term) or term for bound in bounds for term in bound.terms}
        self.by_case: dict[Expr, Sequence[int]] = {}  # each term's value in each case of its source
        self.allowed: dict[Expr, set[int]] = {}  # the cases of each source
        self.narrowing: dict[Expr, list[Condition]] = defaultdict(list)  # the conditions on a source alone
        for term, source in self.source.items():
            budget.check()
            self.by_case[term] = _by_value(term) or (term.lo, term.hi)
            self.allowed[source] = set(range(len(self.by_case[term])))
        for condition in conditions:
            for part in conjuncts([condition.expr]):
                if (var := _small_variable(part)) and var in self.allowed:
                    self.allowed[var] &= {case for case, holds in enumerate(_by_value(part)) if holds}
                    self.narrowing[var].append(condition)

    def most(self, used: Iterable[tuple[Fraction, _Bound]]) -> tuple[Fraction, list[Condition]]:
        """The most that some multiples of sums can add up to, and the conditions that keep it so low."""
        weights: dict[Expr, Fraction] = defaultdict(Fraction)
        for multiple, bound in used:
            for term, weight in bound.terms.items():
                weights[term] += multiple * (bound.sign * weight) / bound.unit
        shares: dict[Expr, dict[int, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
        for term, share in weights.items():
            for case, value in enumerate(self.by_case[term]):
                shares[self.source[term]][case] += share * value
        most, narrowing = Fraction(), []
        for source, by_case in shares.items():
            best = max(by_case[case] for case in self.allowed[source])
            most += best
            if best < max(by_case.values()):
                narrowing += self.narrowing[source]
        return most, narrowing


def _small_variable(expr: Expr) -> Var | None:
    return expr.sole if expr.sole and expr.sole.domain.size <= _MOST_VALUES else None


def _by_value(expr: Expr) -> Sequence[int]:
    """Its value for each value of the one small variable that it reads; empty if it is not of that kind."""
    var = _small_variable(expr)
    return columns([expr], list(var.domain))[0] if var else ()


def _multiples(bounds: Sequence[_Bound], values: _Values, budget: Budget) -> list[Fraction] | None:
    """Those from 0 to 1 whose total is the furthest from holding.

    The program has a variable for each multiple, and one for the most that each source adds to the total.
    """
    if len(bounds) == 1:
        return [Fraction(1)]
    place = {source: len(bounds) + at for at, source in enumerate(values.allowed)}
    rows: dict[Expr, dict[int, dict[int, float]]] = {
        source: {case: {place[source]: -1} for case in cases} for source, cases in values.allowed.items()
    }
    for at, bound in enumerate(bounds):
        budget.check()
        for term, weight in bound.terms.items():
            by_case = values.by_case[term]
            for case, row in rows[values.source[term]].items():
                if by_case[case]:
                    row[at] = row.get(at, 0) + bound.sign * weight * by_case[case] / bound.unit
    program = LinearProgram(
        ranges=[(0, 1)] * len(bounds) + [(-math.inf, math.inf)] * len(place),
        gains=[each.sign * each.bound - _PRICE for each in bounds] + [-1] * len(place),
        rows=[row for by_case in rows.values() for row in by_case.values()],
    )
    best = maximize(program, budget)
    if best is None:
        return None
    return [Fraction(max(0, x)).limit_denominator(_LARGEST_DENOMINATOR) for x in best[: len(bounds)]]


def _rule(condition: Condition) -> str:
    return f"`{condition.name}`" if condition.name else condition.span.place()


def _words(used: list[tuple[Fraction, _Bound]], most: Fraction, narrowing: list[Condition]) -> str:
    """The argument in the units of the rule that counts in the largest, such as shifts and not hours."""
    totals: dict[tuple[str, int], Fraction] = defaultdict(Fraction)
    rates: dict[tuple[str, int], set[Fraction]] = defaultdict(set)  # the multiples of a rule's own unit
    for multiple, bound in used:
        digits = max((each.digits for each in bound.condition.inequalities()), default=0)
        totals[_rule(bound.condition), bound.sign] += multiple * bound.bound
        rates[_rule(bound.condition), bound.sign].add(multiple * 10**digits / bound.unit)
    uniform = {rule: min(own) for (rule, _), own in rates.items() if len(own) == 1}
    measure = max(uniform, key=uniform.__getitem__, default=None)
    scale = uniform[measure] if measure else min(chain(*rates.values()))

    def number(amount: Fraction) -> str:
        return written(round(Decimal((amount / scale).numerator) / (amount / scale).denominator, 6))

    def claims(sign: int, verb: str) -> str:
        return listed(
            [f"{rule} {verb} {number(total)}" for (rule, its), total in totals.items() if its == sign]
        )

    needs, allows = claims(1, "needs at least"), claims(-1, "allows at most")
    given = listed([*dict.fromkeys(_rule(each) for each in narrowing), "the domains"])
    if not allows:
        words = f"{needs}, but with {given} at most {number(most)} can be had"
    elif not needs:
        words = f"{allows}, but with {given} at least {number(-most)} must be used"
    elif most > 0:
        words = f"{needs}, but {allows}, and with {given} at most {number(most)} more can be had"
    else:
        words = f"{needs}, but {allows}"
        if most:
            words += f", of which {number(-most)} must be used otherwise"
    if set(chain(*rates.values())) == {scale}:
        return f"In total, {words}."
    return f"In total, {words} ({f'in the units of {measure}' if measure else 'with the cases weighted'})."
