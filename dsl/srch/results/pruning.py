"""Why each value left a domain in a trace, and why each choice failed, in the model's own constraints.

A solver propagates a lowered model, which has lost the constraints' names. So its removals are derived again
here, from the constraints as they were written. Each reason is checked against the domains of its moment.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.evaluator import Program
from srch.problem.expr import Equal, Expr, Global, Var, conjuncts, postorder, variables_of
from srch.problem.globals.distinct import AllDifferent
from srch.problem.globals.resources import Cumulative
from srch.problem.globals.tours import Circuit
from srch.problem.names import VariableNames
from srch.problem.problem import Condition, ConstraintProblem
from srch.problem.rewrite import results_by_value, substitute
from srch.problem.trace import Choice, ConstraintEvent, ConstraintTrace, Root, Solution
from srch.problem.values import written

_MOST_COMBINATIONS = 1000  # that are tried one by one; past this, only bounds are reasoned on
_MOST_SINGLY = 12  # values of a range that are tested one by one
_MOST_PAIRED = 30  # tasks of one machine
_MOST_CAUSES = 4  # that a sentence names
_MOST_CLASHES = 3
_REBUILDING = 4  # the effort of rebuilding a node, where evaluating one takes 1

Domains = Sequence[Domain]
Losses = Mapping[int, Domain]
_NONE: Losses = {}


class Reason(NamedTuple):
    """Why some variables cannot take some values."""

    lost: Losses
    condition: Condition | None = None  # None if it is not one constraint of the model
    causes: Losses = _NONE  # the other variables that it rests on, with the values that they had left
    remark: str = ""  # what is said in place of a constraint, or of causes
    needed: Losses = _NONE  # a value that must be used, which no other variable can take

    @property
    def rule(self) -> str:
        if not self.condition:
            return self.remark
        values = ", ".join(f"{loop} = {written(value)}" for loop, value in self.condition.loop_values)
        return _name(self.condition) + (f" ({values})" if values else "")

    def grounds(self, names: VariableNames) -> str:
        if len(self.causes) > _MOST_CAUSES:
            return f"given the values left to {len(self.causes):,} other variables"
        causes = [names.choice(*cause) for cause in self.causes.items()]
        causes += [f"only {names[at]} can be {names.listed(at, value)}" for at, value in self.needed.items()]
        text = " and ".join(causes) or (self.remark if self.condition else "")
        return text and f"since {text}"

    def text(self, names: VariableNames) -> str:
        return ", ".join(filter(None, (self.rule, self.grounds(names))))


def _name(condition: Condition) -> str:
    return condition.name or condition.span.place()


class Step(NamedTuple):
    event: ConstraintEvent | None  # None for one revision on the way to the first Root
    before: Domains  # with any choice made, but not yet propagated
    after: Domains
    reasons: Sequence[Reason] = ()  # of every value that went, in an order in which each follows
    clashes: Sequence[Reason] = ()  # what the remaining values break, if it failed with none wiped out


def reasoned(trace: ConstraintTrace) -> Iterator[Step]:
    """The trace's first revisions, and then its events."""
    reasoner = _Reasoner(trace.problem, trace.effort)
    declared = start = [variable.domain for variable in trace.problem.variables]
    for removed in trace.revisions if trace.events else ():
        before, start = start, [now - removed[at] if at in removed else now for at, now in enumerate(start)]
        padding = trace.problem.padding(start)
        if shown := {at: values for at, values in removed.items() if at not in padding}:
            yield Step(None, before, start, reasoner.reasons(before, shown))
    for event, after in trace.replay():
        if not isinstance(event, Root | Choice):
            if isinstance(event, Solution) and event.cost is not None:
                reasoner.demand_better(event.cost)
            yield Step(event, after, after)
            continue
        removed, failed, wiped_out = event.pruning
        chosen = event.variable if isinstance(event, Choice) else None
        if isinstance(event, Root):
            removed = {at: lost for at, values in removed.items() if (lost := values & start[at])}
            start = declared
        before = [now | removed[at] if at in removed else now for at, now in enumerate(after)]
        reasons = reasoner.reasons(before, removed, chosen)
        suspects = range(len(after)) if chosen is None else [chosen, *removed]
        clashes = reasoner.clashes(after, suspects) if failed and wiped_out is None else []
        yield Step(event, before, after, reasons, clashes)


class _Rule:
    """A constraint, or a part of one, that can tell which values it rules out."""

    def __init__(self, expr: Expr, condition: Condition | None, remark: str = "") -> None:
        self.expr, self.condition, self.remark = expr, condition, remark
        self.scope = {variable.index: variable for variable in variables_of([expr])}
        self.work = 0  # not yet charged to the effort

    @cached_property
    def _size(self) -> int:
        return len(postorder([self.expr]))

    @cached_property
    def _program(self) -> Program:
        return Program([self.expr], list(self.scope.values()))

    def reasons(self, domains: Domains, wanted: Losses, changed: int | None = None) -> Iterator[Reason]:
        """Those of the `wanted` values that it rules out. `changed` is the variable to blame, if known."""
        self.work += len(self.scope)
        for at in [at for at in self.scope if at in wanted and at != changed]:
            others = [other for other in self.scope if other != at]
            is_small = prod(domains[other].size for other in others) * wanted[at].size <= _MOST_COMBINATIONS
            if lost := (self._unsupported if is_small else self._out_of_bounds)(at, wanted[at], domains):
                causes = {each: domains[each] for each in others if domains[each] != self.scope[each].domain}
                yield Reason({at: lost}, self.condition, causes, self.remark)

    def _unsupported(self, at: int, values: Domain, domains: Domains) -> Domain:
        def is_supported(value: int) -> bool:
            for state in product(*([value] if each == at else domains[each] for each in self.scope)):
                self.work += self._size
                if self._program(state)[0]:
                    return True
            return False

        return Domain.of(value for value in values if not is_supported(value))

    def _out_of_bounds(self, at: int, values: Domain, domains: Domains) -> Domain:
        variable = self.scope[at]
        others = {var: _within(var, domains[each]) for each, var in self.scope.items() if each != at}
        [expr] = substitute([self.expr], others)
        self.work += _REBUILDING * self._size

        def is_refuted(lo: int, hi: int) -> bool:
            self.work += _REBUILDING * self._size
            return _is_false(substitute([expr], {variable: _within(variable, Domain.between(lo, hi))})[0])

        lost: list[tuple[int, int]] = []
        for lo, hi in values.intervals if not expr.lo else ():
            if is_refuted(lo, hi):
                lost.append((lo, hi))
            elif hi - lo < _MOST_SINGLY:
                lost += [(value, value) for value in range(lo, hi + 1) if is_refuted(value, value)]
            else:  # the longest stretch from each end, bit by bit
                low = high = 0
                for bit in reversed(range((hi - lo).bit_length())):
                    low += is_refuted(lo, min(hi, lo + low + (1 << bit) - 1)) << bit
                    high += is_refuted(max(lo, hi - high - (1 << bit) + 1), hi) << bit
                lost += [(lo, lo + low - 1), (hi - high + 1, hi)]
        return Domain.joining(lost)


def _within(variable: Var, values: Domain) -> Expr:
    return build.const(values.lo) if values.size == 1 else Var(variable.index, variable.name, values)


def _is_false(condition: Expr) -> bool:
    if isinstance(condition, Circuit):  # whether the known successors close a loop too early
        after = {node: arg.lo for node, arg in enumerate(condition.args) if arg.lo == arg.hi}
        while after:
            first, node = after.popitem()
            while node in after:
                node = after.pop(node)
            if node == first:
                return True
    if isinstance(condition, Global):
        return not condition.may_hold([arg.lo for arg in condition.args], [arg.hi for arg in condition.args])
    return not condition.hi


class _Distinct(_Rule):
    """An `alldifferent` with a variable for each item. It names the one variable that has taken a value."""

    @staticmethod
    def fits(expr: Expr) -> bool:
        owners = {arg.sole for arg in expr.args if arg.sole and arg.sole.domain.size <= _MOST_COMBINATIONS}
        return isinstance(expr, AllDifferent) and len(owners) == len(expr.args)

    @cached_property
    def _items(self) -> dict[int, dict[int, int]]:
        """For each variable, the value of its item for each value of its own."""
        self.work += sum(variable.domain.size for variable in self.scope.values())
        return {arg.sole.index: results_by_value(arg, arg.sole.domain) for arg in self.expr.args if arg.sole}

    def reasons(self, domains: Domains, wanted: Losses, changed: int | None = None) -> Iterator[Reason]:
        items = self._items
        for owner in items if changed is None else [changed]:
            if domains[owner].size == 1:
                taken = items[owner][domains[owner].lo]
                losers = [at for at in items if at in wanted and at != owner]
                self.work += len(items) + sum(wanted[at].size for at in losers)
                lost = {at: [value for value in wanted[at] if items[at][value] == taken] for at in losers}
                if gone := {at: Domain.of(values) for at, values in lost.items() if values}:
                    yield Reason(gone, self.condition, {owner: domains[owner]})
        if changed is None:
            yield from self._counted(domains, wanted)

    def _counted(self, domains: Domains, wanted: Losses) -> Iterator[Reason]:
        """With no more values than items, every value must be used."""
        items, takers = self._items, defaultdict(set)
        for at, item in items.items():
            self.work += domains[at].size
            for value in domains[at]:
                takers[item[value]].add(at)
        for at in [at for at in items if at in wanted and len(takers) <= len(items)]:
            if len(takers) < len(items):
                remark = f"its {len(items):,} items have only {len(takers):,} values left"
                yield Reason({at: wanted[at]}, self.condition, remark=remark)
                continue
            for own in [value for value, variables in takers.items() if variables == {at}]:
                needed = Domain.of(value for value in domains[at] if items[at][value] == own)
                if at in wanted and needed and (lost := wanted[at] - needed):
                    yield Reason({at: lost}, self.condition, needed={at: needed})


def _parts(condition: Expr) -> Iterator[Expr]:
    """Conditions that follow from one, the simplest first. A small one names fewer causes."""
    for node in conjuncts([condition]):
        if isinstance(node, Cumulative) and node.is_one_machine and len(node.tasks) <= _MOST_PAIRED:
            busy = [(start, length) for start, length, demand in node.tasks if length.lo and demand.lo]
            for (a, long_a), (b, long_b) in combinations(busy, 2):
                orders = build.at_most(build.add(a, long_a), b), build.at_most(build.add(b, long_b), a)
                yield build.any_of(orders)
        if isinstance(node, Global):
            yield from node.implied()
        if isinstance(node, Equal) and not node.sole:  # a variable on both sides has tighter bounds on one
            node = build.between(build.subtract(*node.args), 0, 0)
        yield node


class _Reasoner:
    def __init__(self, problem: ConstraintProblem, effort: int) -> None:
        self.problem, self.effort = problem, effort
        self._ceiling: list[_Rule] = []

    @cached_property
    def _rules(self) -> dict[int, list[_Rule]]:
        """By variable."""
        rules = defaultdict(list)
        for condition in self.problem.constraints:
            for part in _parts(condition.expr) if self.effort > 0 else ():
                rule = (_Distinct if _Distinct.fits(part) else _Rule)(part, condition)
                self.effort -= len(rule.scope)
                for at in rule.scope:
                    rules[at].append(rule)
        return rules

    def demand_better(self, cost: int) -> None:
        problem = self.problem
        if problem.objective:
            sides = problem.objective.expr, build.const(cost)
            remark = f"the need to beat {written(problem.amount(cost))}"
            self._ceiling = [_Rule(build.less(*sides[:: problem.sign]), None, remark)]

    def _ask(self, rule: _Rule, domains: Domains, wanted: Losses, changed: int | None) -> Iterator[Reason]:
        if self.effort > 0:
            for reason in rule.reasons(domains, wanted, changed):
                padding = self.problem.padding(domains)
                causes = {at: values for at, values in reason.causes.items() if at not in padding}
                yield reason._replace(causes=causes)
            self.effort, rule.work = self.effort - rule.work - 1, 0

    def reasons(self, before: Domains, removed: Losses, chosen: int | None = None) -> list[Reason]:
        """Propagate again, but remove only what the solver removed."""
        domains, wanted, found = list(before), dict(removed), list[Reason]()
        changes = deque([] if chosen is None else [chosen])

        def revise(rule: _Rule, changed: int | None) -> bool:
            known = len(found)
            for reason in self._ask(rule, domains, wanted, changed):
                found.append(reason)
                for at, lost in reason.lost.items():
                    domains[at] = domains[at] - lost or domains[at]  # an empty one would explain anything
                    wanted[at] -= lost
                    if not wanted[at]:
                        del wanted[at]
                    changes.append(at)
            return len(found) > known

        while wanted and self.effort > 0:
            if changes:
                changed = changes.popleft()
                for rule in self._rules[changed]:
                    revise(rule, changed)
                continue
            shared = Counter(rule for at in wanted for rule in self._rules[at])
            self.effort -= len(shared)
            # A constraint on one variable needs no cause. Of the others, the widest tells most at once.
            if any([revise(rule, None) for rule in shared if len(rule.scope) == 1]):  # noqa: C419
                continue
            if not any(revise(rule, None) for rule in [*dict(shared.most_common()), *self._ceiling]):
                break
        return found + [Reason({at: lost}, remark=self._unexplained(at)) for at, lost in wanted.items()]

    def _unexplained(self, at: int) -> str:
        if self.effort <= 0:
            return "propagation (the trace is too long to work out why)"
        names = [_name(rule.condition) for rule in self._rules[at] if rule.condition]
        names = [*dict.fromkeys(names), *["the objective"] * len(self._ceiling)]
        return f"further reasoning on {', '.join(names)}" if names else "no constraint: any one value will do"

    def clashes(self, domains: Domains, suspects: Iterable[int]) -> list[Reason]:
        """The constraints that allow none of a suspect's values, for the first suspect that has any."""
        for at in suspects:
            wanted = {at: domains[at]}
            found = [
                reason
                for rule in [*self._rules[at], *self._ceiling]
                for reason in self._ask(rule, domains, wanted, None)
                if reason.lost == wanted
            ]
            if found:
                direct = [reason for reason in found if reason.causes] or found
                return list({reason.rule: reason for reason in reversed(direct)}.values())[::-1][
                    :_MOST_CLASHES
                ]
        return []
