"""`pre`, `goal`, `initially` and `constraint` lines: one Condition for each round of their loops."""

from collections.abc import Callable, Iterator
from itertools import chain

from srch.errors import Span
from srch.ground.context import Frame
from srch.ground.expressions import Compiler
from srch.ground.loops import in_turn
from srch.ground.scope import Scope
from srch.ground.symbolic import Term
from srch.problem import build
from srch.problem.expr import Expr
from srch.problem.problem import Condition, Fault, any_fault
from srch.problem.values import Value
from srch.syntax import tree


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
        self._source = compiler, line.condition, inner
        self._loop_slots = [
            (name, slot)
            for name, slot in inner.names.items()
            if isinstance(slot, int) and scope.names.get(name) != slot
        ]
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
        return Condition(expr, self.span, self.name, loop_values)

    def constraints(self, frame: Frame) -> Iterator[Condition]:
        """The instances in a constraint model, each after the conditions that it meets no fault."""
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
                    instance = self.condition(build.FALSE, frame)._replace(bounds=tuple(self._bounds(frame)))
                elif result is not build.TRUE:
                    instance = self.condition(result, frame)
                else:
                    continue
                yield instance._replace(valueless=any_fault(met)) if met else instance
                if result is False and not met:
                    return
        for fault in context.take_faults():  # met in a filter after the last round
            yield Condition(build.negation(fault.when), self.span, self.name, fault=fault)

    def _bounds(self, frame: Frame) -> Iterator[tuple[Span, int, int]]:
        """What each side of a comparison can be. Folding it to `false` has lost that, so it is read again."""
        compiler, condition, scope = self._source
        if not isinstance(condition, tree.Comparison) or len(condition.links) > 1:
            return
        for side in condition.first, condition.links[0].operand:
            code = compiler.compile(side, scope)
            value = code(frame + [None] * (self.layout.size - len(frame)))
            self.context.take_faults()
            if isinstance(value, Term) and value.type is int:
                yield side.span, value.expr.lo, value.expr.hi
