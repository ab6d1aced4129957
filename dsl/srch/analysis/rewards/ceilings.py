"""The most that an objective can still come to from a state, as an expression in that state.

It is the least of several bounds, each of which relaxes the problem in its own way:

- A variable that only rises or only falls has a narrower range in the future than its domain.
- A step that sets such a variable to its last value, as `open[v] := true` does, earns its gain only *once*.
  So does one that moves a *stage* on, as `i += 1` does in going through a list.
- The last step of a plan leaves some variables with known values, such as one peg on the board.
- A *resource* is a sum that only rises and has a limit, such as the time spent. Steps that can be repeated
  earn at most its room times their best rate. Those that earn once make a knapsack of it, whose linear
  relaxation is bounded by putting a price on the room.
- Moving uses a resource too, so a gain or a goal may be too far away.
- If every step uses a resource, plans are short. The ranges of the variables can then be followed step by
  step, as if all steps that may apply were taken at once. That sees gains which must first be built up.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import accumulate, islice
from typing import NamedTuple

from srch.analysis.bounds import Bounds, bounds, loosest
from srch.analysis.cases import Case, split, write_indexes
from srch.analysis.effort import NODE, Effort, GaveUp
from srch.analysis.finite_domain import FiniteDomainTask
from srch.analysis.regions.region import FEW, Region
from srch.analysis.rewards.travel import Travel
from srch.problem import build
from srch.problem.domain import INT_MAX, INT_MIN, Domain
from srch.problem.evaluator import Program
from srch.problem.expr import (
    Expr,
    If,
    In,
    Lookup,
    Max,
    Min,
    Sum,
    Var,
    as_fact,
    conjuncts,
    postorder,
    variables_of,
)
from srch.problem.families import Family, grouped
from srch.problem.problem import Objective, PlanningProblem
from srch.problem.rewrite import columns, substitute, terms_of
from srch.system.paths import threshold

_EFFORT = 10_000_000
_MOST_PRICES = 6  # that are tried for one resource; each adds a sum over the gains to every evaluation
_MOST_RESOURCES = 4
_MOST_TRAVELS = 2
_MOST_PLACES = 1024
_MOST_STAGES = 2048
_MOST_FOLLOWED = 2000  # effects, over all the steps that are followed; each is evaluated for every node
_WIDEST_FOLLOWED = 64
_THOROUGH_AFTER = 200  # expansions


def merit(rank: Objective) -> Expr:
    """A rank as a value to raise. Taking 1 off a negated value keeps it within 64 bits."""
    return rank.expr if rank.maximize else build.linear([(-1, rank.expr)], -1)


def convert(rank: Objective, number: int) -> int:
    """A rank's value as its merit, or its merit as its value."""
    return number if rank.maximize else -1 - number


def is_worth_thoroughness(expanded: int) -> bool:
    """Whether a search that has come so far will be compiled in any case."""
    return expanded >= threshold(_THOROUGH_AFTER, derived=0)


def ceilings(problem: PlanningProblem, check: Callable[[], None], is_thorough: bool) -> list[Expr]:
    """For each rank: no state that can follow one, or is that one, and is a goal, has a greater merit.

    Where it is less than any merit, no goal can be reached. Thorough ones may be far longer to evaluate.
    """
    merits = [*map(merit, problem.ranks)]
    found: list[Expr] = [build.const(each.hi) for each in merits]
    with suppress(GaveUp):
        future = _Future(problem, Effort(_EFFORT, check))
        for at, each in enumerate(merits):
            found[at] = future.most(each)
        for at, each in enumerate(merits if is_thorough else ()):
            found[at] = _with_if_tighter(problem, found[at], future.stepwise_most(each))
    return found


def _with_if_tighter(problem: PlanningProblem, ceiling: Expr, costly: Expr | None) -> Expr:
    """A long expression is evaluated for every node, so it must be the better one at the start."""
    if costly is None or not _fits(costly):
        return ceiling
    start = [
        var.lo if first is None else first
        for var, first in zip(problem.variables, problem.first, strict=True)
    ]
    old, new = Program([ceiling, costly])(start)
    return build.minimum([ceiling, costly]) if new < old else ceiling


class _Resource(NamedTuple):
    room: Expr  # how much more of it a plan can use
    uses: dict[Case, int]  # the least that each step uses
    changes: dict[Case, Expr]  # exactly what it uses


class _Gain(NamedTuple):
    case: Case
    most: Expr  # in any state from here on


class _Future:
    def __init__(self, problem: PlanningProblem, effort: Effort) -> None:
        self.problem, self.effort = problem, effort
        task = FiniteDomainTask(problem, effort, FEW)
        self.guards: dict[Case, Expr] = {}  # of the operator, for each case
        for index, group in grouped(problem.operators):
            guard = (group.template if isinstance(group, Family) else group).guard
            if whole := task.whole(index, group):
                self.guards |= dict.fromkeys(split(whole, _pivots), guard)
        self.rising, self.falling = set[Var](), set[Var]()  # the variables that some step may raise, or lower
        for case in self.guards:
            for var, value in case.after.items():
                change = _difference(value, case.before(var), 1)
                if change.hi > 0 and value.hi > var.lo:
                    self.rising.add(var)
                if change.lo < 0 and value.lo < var.hi:
                    self.falling.add(var)
        self.variables = set(problem.variables)  # which the row of a family is not among
        self.resources = self._resources()
        self.travels: list[Travel] = []
        with suppress(GaveUp):  # they have an effort of their own, so that the other bounds keep theirs
            self.travels += islice(self._travels(task.goal, Effort(_EFFORT, effort.check)), _MOST_TRAVELS)

    def most(self, value: Expr) -> Expr:
        """A bound on a value in the future."""
        weights = {term: weight for term, weight in terms_of(value).items() if isinstance(term, Var)}
        linear = build.linear((weight, var) for var, weight in weights.items())
        rest = bounds(build.subtract(value, linear), self._range)[1]
        candidates = [bounds(value, self._range)[1], build.const(value.hi)]
        if (gain := self._gain(weights)) is not None:
            candidates.append(build.total([linear, gain, rest]))
        candidates.append(build.maximum([value, build.const(self._most_after_a_step(value, weights))]))
        can_finish = build.all_of(each.can_finish() for each in self.travels)
        most = build.minimum(filter(_fits, candidates))
        return next(filter(_fits, [build.if_else(can_finish, most, build.const(value.lo - 1)), most]))

    def _most_after_a_step(self, value: Expr, weights: dict[Var, int]) -> int:
        def shortfall(case: Case) -> int:
            written = ((weights[var], var, after) for var, after in case.after.items() if var in weights)
            return sum(max(0, build.scale(var, w).hi - build.scale(after, w).hi) for w, var, after in written)

        return value.hi - min(map(shortfall, self.guards), default=0)

    def _range(self, var: Var) -> Bounds:
        lo, hi = loosest(var)
        if var not in self.variables:
            return lo, hi
        return lo if var in self.falling else var, hi if var in self.rising else var

    def _change(self, case: Case, weights: dict[Var, int], at_most: bool = False) -> Expr:
        """What a step adds to a weighted sum."""
        self.effort.spend(NODE * (1 + len(case.after)))
        changed = (var for var in case.after if var in weights)
        return build.total(
            _difference(case.after[var], case.before(var), weights[var], at_most) for var in changed
        )

    def _least(self, case: Case, change: Expr) -> int:
        """Of a change in a step, which may look up a table by where the step starts."""
        var = change.sole
        if var is None or var not in self.variables or var.domain.size > FEW or change.lo > 0:
            return change.lo
        self.effort.spend(NODE + 10 * len(self.guards) + 4 * var.domain.size)
        values = case.region.values(var)
        for flag, _ in self._spent_by(case, build.ZERO):
            values &= self._values_before(flag, var)
        return min(columns([change], list(values))[0], default=change.lo)

    def _values_before(self, flag: Var, var: Var) -> Domain:
        """Those that a variable can have until a flag gets its last value: an unseen place is not `at`."""
        first = self.problem.first[var.index]
        writers = (case for case in self.guards if var in case.after and flag not in self._last_values(case))
        written = [build.values_of(case.after[var]) for case in writers]
        written.append(var.domain if first is None else Domain.between(first, first))
        return Domain.joining(interval for domain in written for interval in domain.intervals)

    def stepwise_most(self, value: Expr) -> Expr | None:
        """A bound on a value, from the ranges after each further step. None unless those steps are few."""
        clocks = [(each.room, use) for each in self.resources if (use := min(each.uses.values()))]
        if not clocks:
            return None
        room, use = min(clocks, key=lambda clock: clock[0].hi // clock[1])
        if room.hi // use * sum(len(case.after) for case in self.guards) > _MOST_FOLLOWED:
            return None
        ranges: dict[Var, Bounds] = {var: (var, var) for var in self.variables}
        for step in range(1, room.hi // use + 1):
            ranges = self._widened(ranges, build.at_most(build.const(step * use), room))
        most = bounds(value, ranges.__getitem__)[1]
        # Code for a wide node is a loop, which would compute the earlier steps afresh for each of its terms.
        widest = max(len(node.args) for node in postorder([most]))
        return most if widest <= threshold(_WIDEST_FOLLOWED, large=0) else None

    def _widened(self, ranges: dict[Var, Bounds], has_time: Expr) -> dict[Var, Bounds]:
        """The ranges with what one more step can bring."""

        def range_of(var: Var) -> Bounds:
            return ranges.get(var) or loosest(var)

        # For each end of each range, the values that it may move to, and the conditions of those steps.
        moves: dict[tuple[Var, int], dict[Expr, list[Expr]]] = {}
        for case in self.guards:
            self.effort.spend(20 * NODE * (1 + len(case.after)))
            may_apply = bounds(build.all_of(case.region.tests), range_of)[1]
            for var, after in case.after.items():
                for end, reached in enumerate(bounds(after, range_of)):
                    moves.setdefault((var, end), {}).setdefault(reached, []).append(may_apply)
        widened = {var: list(pair) for var, pair in ranges.items()}
        for (var, end), tests_of in moves.items():
            old = ranges[var][end]
            options = [build.if_else(build.any_of(tests), value, old) for value, tests in tests_of.items()]
            new = build.clamp((build.maximum if end else build.minimum)([old, *options]), var.lo, var.hi)
            widened[var][end] = build.if_else(has_time, new, old)
        return {var: (lo, hi) for var, (lo, hi) in widened.items()}

    # Resources

    def _resources(self) -> list[_Resource]:
        """The counters, and the sums that conditions limit, that go only one way."""
        always = conjuncts([self.problem.constraints.holds, self.problem.goal.holds])
        sums: list[Expr] = [var for var in self.problem.variables if var.domain.size > 2]
        for test in (*always, *conjuncts(dict.fromkeys(self.guards.values()))):
            if isinstance(test, In) and isinstance(total := test.args[0], Sum):
                sums += [build.shift(total, -total.offset)] if self.variables.issuperset(total.args) else []
        found = []
        for total in dict.fromkeys(sums):
            terms = {var: weight for var, weight in terms_of(total).items() if isinstance(var, Var)}
            for sign in (1, -1):
                weights = {var: sign * weight for var, weight in terms.items()}
                if not any(var in (self.falling if w > 0 else self.rising) for var, w in weights.items()):
                    found.append(self._resource(total, sign, weights, always))
        found.sort(key=lambda each: -sum(use > 0 for use in each.uses.values()))
        return [each for each in found if any(each.uses.values())][:_MOST_RESOURCES]

    def _resource(self, total: Expr, sign: int, weights: dict[Var, int], always: list[Expr]) -> _Resource:
        """`sign * total` only rises. Its limit is in the conditions on all states, or on each step."""
        changes = {case: self._change(case, weights) for case in self.guards}
        before = cache(lambda guard: _limit(total, sign, conjuncts([guard])))
        after = (before(self.guards[case]) + change.hi for case, change in changes.items() if change.hi > 0)
        limit = min(_limit(total, sign, always), max(after, default=INT_MIN))
        room = build.maximum([build.linear([(-sign, total)], limit), build.ZERO])
        return _Resource(
            room, {case: max(0, self._least(case, change)) for case, change in changes.items()}, changes
        )

    def _travels(self, goal: Region | None, effort: Effort) -> Iterator[Travel]:
        for var in self.problem.variables:
            if goal and self._is_a_place(var):
                for resource in self.resources:
                    travel = Travel(var, resource.changes, resource.room, goal.values(var), effort)
                    if travel.has_distances:
                        yield travel

    def _is_a_place(self, var: Var) -> bool:
        """Whether it goes back and forth, and no other variable decides where to."""
        if var not in self.rising or var not in self.falling or not 2 < var.domain.size <= _MOST_PLACES:
            return False
        afters = (case.after[var] for case in self.guards if var in case.after)
        return all(after.sole is var or after.lo == after.hi for after in afters)

    # Gains

    def _gain(self, weights: dict[Var, int]) -> Expr | None:
        """The most that all later steps add to a weighted sum. None if nothing limits that."""
        once: dict[Expr, list[_Gain]] = {}  # by the condition that they are still to be had
        repeated: list[_Gain] = []
        for case in self.guards:
            if (gain := self._change(case, weights, at_most=True)).hi <= 0:
                continue
            self.effort.spend(4 * NODE * len(postorder([gain])))
            if is_ahead := self._stage_ahead(case):
                once.setdefault(is_ahead, []).append(_Gain(case, bounds(gain, self._range)[1]))
                continue
            if spent := next(self._spent_by(case, gain), None):
                var, last = spent
                is_left = build.unequal(var, last)
                first = substitute([gain], {var: build.const(var.lo + var.hi - last.lo)})[0]
                first = first if var.hi - var.lo == 1 else gain
                once.setdefault(is_left, []).append(_Gain(case, bounds(first, self._range)[1]))
                gain = (
                    substitute([gain], {var: last})[0] if last.lo in case.region.values(var) else build.ZERO
                )
            if gain.hi > 0:
                repeated.append(_Gain(case, bounds(gain, self._range)[1]))
        rates = [_at_best_rate(repeated, each) for each in self.resources] if repeated else [build.ZERO]
        if not (limits := [each for each in rates if each is not None and _fits(each)]):
            return None
        return build.add(build.minimum(limits), self._earned_once(once))

    def _stage_ahead(self, case: Case) -> Expr | None:
        """If a step belongs to one stage and leaves it for good: that this stage has not been passed."""
        for var in case.pivots:
            if (var in self.rising) != (var in self.falling) and _moves_on(case, var):
                stage = case.before(var)
                return build.at_most(var, stage) if var in self.rising else build.at_most(stage, var)
        return None

    def _last_values(self, case: Case) -> dict[Var, Expr]:
        """The variables that a step sets to a value that they never leave."""
        return {
            var: value
            for var, value in case.after.items()
            if (value is build.const(var.hi) and var not in self.falling)
            or (value is build.const(var.lo) and var not in self.rising)
        }

    def _spent_by(self, case: Case, gain: Expr) -> Iterator[tuple[Var, Expr]]:
        """Those of its last values that rule the step out, or that its gain reads."""
        read = variables_of([gain])
        for var, last in self._last_values(case).items():
            if var in read or last.lo not in case.region.values(var):
                yield var, last

    def _in_reach(self, gains: Sequence[_Gain]) -> list[Expr]:
        return [travel.can_take(gain.case for gain in gains) for travel in self.travels]

    def _earned_once(self, by_flag: dict[Expr, list[_Gain]]) -> Expr:
        """At any price for a resource, this is at most the room's price and each gain less its own price."""
        once = list(by_flag.items())
        with suppress(GaveUp):
            once = [(build.all_of([is_left, *self._in_reach(gains)]), gains) for is_left, gains in once]
        options = [_priced(once, _Resource(build.ZERO, {}, {}), Fraction(0))]
        for resource in self.resources:
            for price in _prices([*by_flag.values()], resource):
                self.effort.spend(8 * NODE * sum(map(len, by_flag.values())))
                options += filter(_fits, [_priced(once, resource, price)])
        return build.minimum(options)


def _pivots(case: Case) -> list[Var]:
    """Split until it is known which cells are written, and which stage's row of a table is read."""
    indexes = write_indexes(case)
    tables = (node for node in postorder(effect.value for effect in case.effects) if isinstance(node, Lookup))
    keys = (node.sole for node in tables if node.sole and node.sole.domain.size <= _MOST_STAGES)
    stages = (var for var in keys if not indexes and _moves_on(case, var))
    return [*indexes, *stages]


def _moves_on(case: Case, var: Var) -> bool:
    change = build.subtract(case.after.get(var, var), case.before(var))
    return var in case.after and (change.lo > 0 or change.hi < 0)


def _difference(after: Expr, before: Expr, weight: int, at_most: bool = False) -> Expr:
    """The weighted change, with `before` taken off inside each choice, where it may cancel.

    If it is only wanted `at_most`, a constant at which the variable stops rising is left out.
    """
    if isinstance(after, If):
        test, *choices = after.args
        return build.if_else(test, *(_difference(each, before, weight, at_most) for each in choices))
    if isinstance(after, Min | Max):
        is_least = isinstance(after, Min) == (weight > 0)
        kept = [arg for arg in after.args if not (at_most and is_least and arg.lo == arg.hi)]
        parts = [_difference(arg, before, weight, at_most) for arg in kept]
        return build.minimum(parts) if is_least else build.maximum(parts)
    return build.linear([(weight, after), (-weight, before)])


def _limit(total: Expr, sign: int, tests: Sequence[Expr]) -> int:
    """The most that `sign * total` can be where some tests hold."""
    lo, hi = total.lo, total.hi
    for test in tests:
        subject, domain = (
            (test.args[0], test.domain) if isinstance(test, In) else as_fact(test) or (test, None)
        )
        if domain and (offset := build.subtract(subject, total)).lo == offset.hi:
            lo, hi = max(lo, domain.lo - offset.lo), min(hi, domain.hi - offset.lo)
    return hi if sign > 0 else -lo


def _at_best_rate(gains: Sequence[_Gain], resource: _Resource) -> Expr | None:
    """None if some gain uses none of the resource."""
    rates = {(gain.most, resource.uses[gain.case]) for gain in gains}
    if any(not use for _, use in rates):
        return None
    fixed = [Fraction(most.lo, use) for most, use in rates if most.lo == most.hi]
    best = max([Fraction(0), *fixed])
    totals = [(build.scale(resource.room, best.numerator), best.denominator)]
    for gain in dict.fromkeys(gains):
        if gain.most.lo < gain.most.hi:
            totals.append((build.multiply(resource.room, gain.most), resource.uses[gain.case]))
    return build.maximum(build.quotient(total, build.const(use)) for total, use in totals)


def _prices(groups: Sequence[Sequence[_Gain]], resource: _Resource) -> list[Fraction]:
    """Rates of gain, from the best down to the first that no longer fits in all the room."""
    uses = resource.uses
    items = [
        max((Fraction(gain.most.hi, uses[gain.case]), uses[gain.case]) for gain in paid)
        for group in groups
        if (paid := [gain for gain in group if uses[gain.case] and gain.most.hi > 0])
    ]
    rates, room = [], resource.room.hi
    for rate, use in sorted(items, reverse=True):
        rates.append(rate)
        if (room := room - use) < 0:
            break
    rates = list(dict.fromkeys(rates))
    return rates[:: -(1 + (len(rates) - 1) // _MOST_PRICES)] if rates else []


def _priced(once: Sequence[tuple[Expr, list[_Gain]]], resource: _Resource, price: Fraction) -> Expr:
    """Counted in units of 1 / the price's denominator, and then rounded down."""
    terms = [build.scale(resource.room, price.numerator)]
    staged: dict[Var, list[tuple[Domain, int]]] = {}
    for is_left, gains in once:
        profits = [
            build.linear([(price.denominator, most)], -price.numerator * resource.uses.get(case, 0))
            for case, most in gains
        ]
        profit, fact = build.maximum([*profits, build.ZERO]), as_fact(is_left)
        if fact and 2 < fact[0].domain.size <= _MOST_STAGES and profit.lo == profit.hi:
            staged.setdefault(fact[0], []).append((fact[1], profit.lo))
        else:
            terms.append(build.multiply(is_left, profit))
    terms += [_summed_by_value(var, amounts) for var, amounts in staged.items()]
    return build.quotient(build.total(terms), build.const(price.denominator))


def _summed_by_value(var: Var, amounts: Sequence[tuple[Domain, int]]) -> Expr:
    """One table of the total, where each amount counts if the variable has one of its values."""
    values = list(var.domain)
    changes = [0] * (len(values) + 1)
    for domain, amount in amounts:
        for lo, hi in domain.intervals:
            changes[bisect_left(values, lo)] += amount
            changes[bisect_right(values, hi)] -= amount
    return build.tabulated(var, dict(zip(values, accumulate(changes), strict=False)))


def _fits(expr: Expr) -> bool:
    return all(node.lo >= INT_MIN and node.hi <= INT_MAX for node in postorder([expr]))
