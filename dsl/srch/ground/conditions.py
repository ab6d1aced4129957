"""`pre`, `goal`, `initially` and `constraint` lines: one Condition for each round of their loops."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import chain, pairwise

from srch.errors import ModelError
from srch.ground.context import Frame, Site
from srch.ground.expressions import Compiler
from srch.ground.loops import in_turn
from srch.ground.numbers import aligned
from srch.ground.objectives import cost_of_breaking
from srch.ground.scope import Scope
from srch.ground.symbolic import number_type
from srch.problem import build
from srch.problem.expr import Expr
from srch.problem.problem import Condition, Fault, Inequality, Side, SoftConstraint, any_fault
from srch.problem.values import Value
from srch.syntax import tree

# For each inequality that a comparison makes: which of its two sides is the lesser, and whether strictly.
_INEQUALITIES = {
    tree.Op.LT: [(0, True)],
    tree.Op.LE: [(0, False)],
    tree.Op.GT: [(1, True)],
    tree.Op.GE: [(1, False)],
    tree.Op.EQ: [(0, False), (1, False)],
}


class ConditionLine:
    def __init__(
        self, compiler: Compiler, line: tree.Pre | tree.Goal | tree.Initially | tree.Constraint, scope: Scope
    ) -> None:
        self.context = compiler.context
        self.layout = scope.layout
        self.span = line.condition.span
        self.name = line.name.name if isinstance(line, tree.Constraint) and line.name else ""
        self._rounds, inner = compiler.loops(line.loops, scope, body=line.condition)
        self._test = compiler.test(line.condition, inner)
        cost = line.cost if isinstance(line, tree.Constraint) else None
        self._cost = cost and (compiler.site(cost), compiler.compile(cost, inner))
        self._source = compiler, line.condition, inner
        self._loop_slots = [
            (name, slot)
            for name, slot in inner.names.items()
            if isinstance(slot, int) and scope.names.get(name) != slot
        ]
        self._read_again = self._inequalities  # one object, which all the instances share
        self.ended = False  # whether the last run met a constant `false`

    def instances(self, frame: Frame) -> Iterator[Condition]:
        """Those not simply true. Each becomes a guard of what follows it, until the context's are reset."""
        self.ended = False
        tested = ((guard, self.context.under(guard, self._test, frame)) for guard in self._rounds(frame))
        for result in in_turn(self.context, tested, goes_on=True):
            self.ended = result is False
            expr = build.FALSE if isinstance(result, bool) else result
            if expr is not build.TRUE:
                yield self.condition(expr, frame)

    def condition(self, expr: Expr, frame: Frame) -> Condition:
        loop_values: tuple[tuple[str, Value], ...] = tuple(
            [(name, frame[slot]) for name, slot in self._loop_slots]
        )
        return Condition(expr, self.span, self.name, loop_values, read_again=self._read_again)

    def constraints(self, frame: Frame) -> Iterator[Condition]:
        """The instances in a constraint model, each after the conditions that it meets no fault.

        A false one guards the rest. But a soft line needs them all, and so does one that `--relax` can name.
        """
        try:
            for instance in self._constraints(frame):
                yield instance
                if self.ended and not self.name:
                    return
        except ModelError:
            if not self.ended:
                raise
            self.context.take_faults()
            yield Condition(build.FALSE, self.span)  # the cases that have no meaning cannot be relaxed

    def softened(self, instance: Condition, frame: Frame) -> SoftConstraint:
        """The instance of a soft line that `constraints` has just given, with its cost."""
        assert self._cost
        site, code = self._cost
        with self.context.constant("A soft constraint's cost"):
            return SoftConstraint(instance, cost_of_breaking(site, code(frame)))

    def _constraints(self, frame: Frame) -> Iterator[Condition]:
        context = self.context
        on_the_way: dict[Callable[[Frame], Value], list[Fault]] = {}

        def noting(code: Callable[[Frame], Value]) -> Callable[[Frame], Value]:
            """A fault in a loop's source or filter is met by all the rounds under it."""

            def run(frame: Frame) -> Value:
                earlier = len(context.faults)
                value = code(frame)
                on_the_way[code] = context.faults[earlier:]
                return value

            return run

        for loop in self._rounds.loops:
            loop.source, loop.filters = noting(loop.source), [*map(noting, loop.filters)]
        for guard in self._rounds(frame):
            earlier = len(context.faults)
            results = list(in_turn(context, [(guard, context.under(guard, self._test, frame))], goes_on=True))
            met = [*chain(*on_the_way.values()), *context.faults[earlier:]]
            for fault in context.take_faults():
                yield self.condition(build.negation(fault.when), frame)._replace(fault=fault)
            for result in results:
                if isinstance(result, bool) or result is build.FALSE:
                    instance = self.condition(build.FALSE, frame)
                elif result is not build.TRUE:
                    instance = self.condition(result, frame)
                else:
                    continue
                self.ended |= result is False and not met and not self._cost
                yield instance._replace(valueless=any_fault(met)) if met else instance
        for fault in context.take_faults():  # met in a filter after the last round
            yield Condition(build.negation(fault.when), self.span, self.name, fault=fault)

    def _inequalities(self, instance: Condition) -> list[Inequality]:
        """The links of the comparison that the line is, or that it implies."""
        compiler, whole, scope = self._source
        comparison = whole
        while isinstance(comparison, tree.Implies):
            comparison = comparison.conclusion
        # An instance knows its loops' values, but not its operator's parameters.
        unknown = scope.names.keys() - dict(self._loop_slots).keys()
        if not isinstance(comparison, tree.Comparison) or not unknown.isdisjoint(tree.names_in(comparison)):
            return []
        operands = [comparison.first, *(link.operand for link in comparison.links)]
        with self.context.knowing(None), suppress(ModelError):  # a premise may have guarded a constant fault
            codes = [compiler.compile(operand, scope) for operand in operands]
            frame = self.layout.frame()
            for (_, slot), (_, value) in zip(self._loop_slots, instance.loop_values, strict=True):
                frame[slot] = value
            values = [code(frame) for code in codes]
            if all(number_type(value) in (int, Decimal) for value in values):
                exprs, digits = aligned(Site(self.context, self.span), values)
                sides = [Side(operand.span, expr) for operand, expr in zip(operands, exprs, strict=True)]
                return [
                    Inequality(pair[lesser], pair[1 - lesser], is_strict, digits, comparison is not whole)
                    for link, pair in zip(comparison.links, pairwise(sides), strict=True)
                    for lesser, is_strict in _INEQUALITIES.get(link.op, ())
                ]
        return []
