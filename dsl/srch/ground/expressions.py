"""Compile an expression's tree to a closure. Names are resolved here, once, however often it then runs.

Each closure first tries the commonest constant case, since a model's data may be large.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol, TypeVar

from srch.errors import ModelError
from srch.ground import arithmetic, columnar, comparison, limits, numbers
from srch.ground.context import Code, Context, Frame, Site
from srch.ground.functions import formatted, make_set, text_of
from srch.ground.indexing import subscript
from srch.ground.lookup import choose
from srch.ground.loops import Loop, Rounds, Test, junction, sure_loops
from srch.ground.nesting import NESTING, bounded
from srch.ground.scope import Let, Scope
from srch.ground.sequences import elements, make_dict
from srch.ground.symbolic import BRACES, NUMERIC, Filtered, Term
from srch.problem import build
from srch.problem.domain import INT_MAX, INT_MIN
from srch.problem.expr import Expr
from srch.problem.values import Symbol, Value, ValueSet
from srch.syntax import tree
from srch.syntax.tree import Op

Comprehension = tree.Generator | tree.ListComprehension | tree.SetComprehension | tree.DictComprehension
T = TypeVar("T")
Binary = Callable[[Value, Value], Value]

_ON_INTEGERS: dict[Op, Binary] = {
    Op.ADD: operator.add,
    Op.SUBTRACT: operator.sub,
    Op.MULTIPLY: operator.mul,
    Op.EQ: operator.eq,
    Op.NE: operator.ne,
    Op.LT: operator.lt,
    Op.LE: operator.le,
    Op.GT: operator.gt,
    Op.GE: operator.ge,
}
_COMPARISONS: dict[Op, Callable[[Site, Value, Value], Value]] = {
    Op.EQ: comparison.equal,
    Op.NE: lambda site, a, b: comparison.negate(comparison.equal(site, a, b)),
    Op.LE: comparison.at_most,
    Op.GE: lambda site, a, b: comparison.at_most(site, b, a),
    Op.LT: lambda site, a, b: comparison.negate(comparison.at_most(site, b, a)),
    Op.GT: lambda site, a, b: comparison.negate(comparison.at_most(site, a, b)),
    Op.IN: lambda site, a, b: comparison.contains(site, b, a),
    Op.NOT_IN: lambda site, a, b: comparison.negate(comparison.contains(site, b, a)),
}


class Globals(Protocol):
    """How the compiler reaches the model's own names."""

    def value(self, name: tree.Name, scope: Scope) -> Code: ...

    def call(self, call: tree.Call, scope: Scope) -> Code: ...


class Compiler:
    def __init__(self, context: Context, names: Globals) -> None:
        self.context = context
        self.names = names
        # For loops that run in every round of others, by identity: those others, and the slots that vary.
        self._around: dict[int, tuple[Rounds, list[int]]] = {}

    def site(self, node: tree.Expr) -> Site:
        return Site(self.context, node.span)

    def compile(self, node: tree.Expr, scope: Scope) -> Code:
        match node:
            case tree.Literal():
                return self._constant(node, node.value)
            case tree.Negate(operand=tree.Literal(value=int() as magnitude)):
                return self._constant(node, -magnitude)
            case tree.Name():
                return self._name(node, scope)
            case tree.Call():
                return self.names.call(node, scope)
            case tree.Subscript():
                return self._subscript(node, scope)
            case tree.Arithmetic():
                return self._arithmetic(node, scope)
            case tree.Comparison():
                return self._comparison(node, scope)
            case tree.Negate():
                site, operand = self.site(node), self.compile(node.operand, scope)
                return lambda frame: arithmetic.minus(site, operand(frame))
            case tree.Not():
                test = self.test(node.operand, scope, negated=True)
                return lambda frame: _as_value(test(frame))
            case tree.And() | tree.Or():
                return self._junction(
                    [self.test(each, scope) for each in node.operands], isinstance(node, tree.And)
                )
            case tree.Implies():
                tests = [self.test(node.premise, scope, negated=True), self.test(node.conclusion, scope)]
                return self._junction(tests, is_and=False)
            case tree.Conditional():
                return self._conditional(node, scope)
            case tree.FString():
                site, parts = self.site(node), [self.compile(part, scope) for part in node.parts]
                return lambda frame: text_of(site, *(part(frame) for part in parts))
            case tree.Formatted():
                site, value = self.site(node), self.compile(node.value, scope)
                form = self.compile(node.format, scope)
                return lambda frame: formatted(site, value(frame), form(frame))
            case tree.SetOf(items=()):
                return self._constant(node, BRACES)
            case tree.TupleOf() | tree.ListOf() | tree.SetOf() | tree.DictOf():
                return self._display(node, scope)
            case tree.FileText():
                raise ModelError('`@"file"` belongs only after `expect ... with name =`.', span=node.span)
        return self._comprehension(node, scope)

    def test(self, node: tree.Expr, scope: Scope, negated: bool = False) -> Test:
        """An expression that must be a condition."""
        site, code = self.site(node), self.compile(node, scope)

        def test(frame: Frame) -> bool | Expr:
            value = code(frame)
            if value is True or value is False:
                return value is not negated
            expr = numbers.truth(site, value)
            assert not isinstance(expr, bool)
            return build.negation(expr) if negated else expr

        return test

    def loops(
        self,
        loops: Sequence[tree.Loop],
        scope: Scope,
        stops_early: bool = False,
        body: tree.Expr | None = None,
    ) -> tuple[Rounds, Scope]:
        """`body` is evaluated in each round, and will be compiled next."""
        compiled: list[Loop] = []
        outer, bound = self._around.pop(id(loops), (None, []))
        layout = scope.layout
        for loop in loops:
            earlier, layout.slots_read = layout.slots_read, set()
            source = self.compile(loop.source, scope)
            skipped = stops_early or bool(compiled and compiled[-1].filters)
            repeats = not skipped and layout.slots_read.isdisjoint(bound)
            earlier.update(layout.slots_read)
            layout.slots_read = earlier
            scope = Scope(scope)
            bind = scope.pattern(self.context, loop.pattern)
            bound = [*bound, *scope.own.values()]
            filters = [self.test(each, scope) for each in loop.filters]
            compiled.append(Loop(self.site(loop.source), source, bind, filters, repeats))
        rounds = Rounds(compiled, outer)
        if body and loops and not loops[-1].filters:
            self._around.update((id(inner), (rounds, bound)) for inner in sure_loops(body))
        return rounds, scope

    def repeated(self, compile_body: Callable[[], T], scope: Scope) -> T:
        """Compile a loop's body. Its calls count twice, which is enough to show those that multiply."""
        before = scope.layout.calls
        code = compile_body()
        scope.layout.calls += scope.layout.calls - before
        return code

    def count_calls(self, scope: Scope, calls: int, node: tree.Expr) -> None:
        """Refuse definitions that double at each level before any time goes into them."""
        scope.layout.calls += calls + 1
        if calls > limits.EXPANSION:
            cause = f"`{node.span.excerpt}` unfolds into more than {limits.EXPANSION:,} calls."
            raise ModelError(cause, "Let each definition use the one before it just once.", node.span)

    def _constant(self, node: tree.Expr, value: Value) -> Code:
        if type(value) in NUMERIC:
            numbers.checked(self.site(node), value)
        return lambda frame: value

    def _name(self, node: tree.Name, scope: Scope) -> Code:
        local = scope.names.get(node.name)
        if local is None:
            return self.names.value(node, scope)
        if isinstance(local, Let):
            self.count_calls(scope, local.calls, node)
            return local.code
        scope.layout.slots_read.add(local)
        return operator.itemgetter(local)

    def _subscript(self, node: tree.Subscript, scope: Scope) -> Code:
        site, target_code, key_code = (
            self.site(node),
            self.compile(node.target, scope),
            self.compile(node.key, scope),
        )

        def run(frame: Frame) -> Value:
            target, key = target_code(frame), key_code(frame)
            if isinstance(target, dict):
                try:
                    if type(key) in (tuple, str, int, Symbol):
                        return target[key]
                except (KeyError, TypeError):
                    pass
            elif type(key) is int and type(target) in (list, tuple) and 0 <= key < len(target):
                return target[key]
            return subscript(site, target, key)

        return run

    def _binary(self, site: Site, op: Op) -> Binary:
        general = _COMPARISONS.get(op) or arithmetic.OPERATIONS[op]
        quick = _ON_INTEGERS.get(op)
        types = (int, str, Symbol) if op in (Op.EQ, Op.NE) else (int,)

        def apply(a: Value, b: Value) -> Value:
            if (
                quick
                and type(a) is type(b)
                and type(a) in types
                and INT_MIN <= (result := quick(a, b)) <= INT_MAX
            ):
                return result
            return general(site, a, b)

        return apply

    def _arithmetic(self, node: tree.Arithmetic, scope: Scope) -> Code:
        site, first = self.site(node), self.compile(node.first, scope)
        links = [(self._binary(site, link.op), self.compile(link.operand, scope)) for link in node.links]
        if len(links) == 1:
            apply, second = links[0]
            return lambda frame: apply(first(frame), second(frame))
        is_sum = node.links[0].op in (Op.ADD, Op.SUBTRACT)
        signs = [1, *(1 if link.op is Op.ADD else -1 for link in node.links)]

        def run(frame: Frame) -> Value:
            values = [first(frame), *(operand(frame) for _, operand in links)]
            types = set(map(type, values))
            if is_sum and Term in types and types <= NUMERIC and numbers.sum_surely_fits(values):
                return numbers.weighted_sum(site, signs, values)  # pair by pair would take quadratic time
            result = values[0]
            for (apply, _), value in zip(links, values[1:], strict=True):
                result = apply(result, value)
            return result

        return run

    def _comparison(self, node: tree.Comparison, scope: Scope) -> Code:
        site, first = self.site(node), self.compile(node.first, scope)
        links = [(self._binary(site, link.op), self.compile(link.operand, scope)) for link in node.links]
        if len(links) == 1:
            apply, second = links[0]
            return lambda frame: apply(first(frame), second(frame))
        slot = scope.layout.size  # holds the operand that two links share
        scope.layout.size += 1

        def link(apply: Binary, operand: Code) -> Test:
            def test(frame: Frame) -> bool | Expr:
                left = frame[slot]
                right = frame[slot] = operand(frame)
                return numbers.truth(site, apply(left, right))

            return test

        chain = self._junction([link(*each) for each in links], is_and=True)

        def run(frame: Frame) -> Value:
            frame[slot] = first(frame)
            return chain(frame)

        return run

    def _junction(self, tests: Sequence[Test], is_and: bool) -> Code:
        context = self.context

        def run(frame: Frame) -> Value:
            for at, test in enumerate(tests):
                result = test(frame)
                if result is is_and:
                    continue
                if isinstance(result, bool):
                    return result
                rest: list[Test] = [lambda frame: result, *tests[at + 1 :]]  # noqa: B023
                return junction(context, [(None, each) for each in rest], frame, is_and)
            return is_and

        return run

    def _conditional(self, node: tree.Conditional, scope: Scope) -> Code:
        site, context = self.site(node), self.context
        branches: list[tuple[Test, Code]] = []
        last: tree.Expr = node
        while isinstance(last, tree.Conditional):
            branches.append((self.test(last.condition, scope), self.compile(last.then, scope)))
            last = last.otherwise
        otherwise = self.compile(last, scope)

        def run(frame: Frame) -> Value:
            outer, undecided = context.guards, []
            for test, then in branches:
                condition = test(frame)
                if condition is True:
                    result = then(frame)
                    break
                if condition is not False:
                    undecided.append((condition, context.under(condition, then, frame)))
                    context.assume(build.negation(condition))
            else:
                result = otherwise(frame)
            context.guards = outer
            for condition, value in reversed(undecided):
                result = choose(site, condition, value, result)
            return result

        return run

    def _display(self, node: tree.TupleOf | tree.ListOf | tree.SetOf | tree.DictOf, scope: Scope) -> Code:
        site = self.site(node)
        if isinstance(node, tree.DictOf):
            pairs = [(self.compile(key, scope), self.compile(value, scope)) for key, value in node.pairs]
            return lambda frame: bounded(
                site, make_dict(site, [(key(frame), value(frame)) for key, value in pairs])
            )
        items = [self.compile(item, scope) for item in node.items]
        if isinstance(node, tree.ListOf):
            code: Code = lambda frame: bounded(site, [item(frame) for item in items])  # noqa: E731
        elif isinstance(node, tree.SetOf):
            code = lambda frame: make_set(site, bounded(site, [item(frame) for item in items]))  # noqa: E731
        elif len(items) == 2:
            code = partial(_pair, site, items[0], items[1])
        else:
            code = lambda frame: bounded(site, tuple([item(frame) for item in items]))  # noqa: E731
        return (
            self._constant(node, code([]))
            if all(isinstance(item, tree.Literal) for item in node.items)
            else code
        )

    def _comprehension(self, node: Comprehension, scope: Scope) -> Code:
        site = self.site(node)
        if not isinstance(node, tree.DictComprehension):
            listed = self._listed(site, node.element, node.loops, scope)
            return (
                (lambda frame: make_set(site, listed(frame)))
                if isinstance(node, tree.SetComprehension)
                else listed
            )
        pairs = self._listed(site, tree.TupleOf(node.span, (node.key, node.value)), node.loops, scope)

        def run(frame: Frame) -> Value:
            if isinstance(found := pairs(frame), Filtered):
                raise site.error("A dict's keys cannot depend on variables.", "Filter where it is used.")
            return make_dict(site, found)

        return run

    def _listed(self, site: Site, node: tree.Expr, loops: Sequence[tree.Loop], scope: Scope) -> Code:
        """A list, or a Filtered one."""
        rounds, inner = self.loops(loops, scope, body=node)
        first, context = rounds.loops[0], self.context
        element = self.repeated(partial(self.compile, node, inner), scope)

        def outer_value(frame: Frame, name: tree.Name) -> Value:
            if isinstance(scope.names.get(name.name), Let):
                raise LookupError(name)  # it may meet a fault, under guards that only the usual way knows
            return self._name(name, scope)(frame)

        def run(frame: Frame) -> Value:
            collection = first.source(frame)
            if type(collection) in (list, dict, ValueSet, str):
                collection = elements(first.site, collection)
                if len(collection) >= columnar.WORTHWHILE:
                    context.foresee(rounds.later() * len(collection), first.site.span)
                    column = columnar.evaluate(
                        site, node, loops, list(collection), partial(outer_value, frame)
                    )
                    if column is not None:
                        return bounded(site, column)
            values, guards = [], {}
            for guard in rounds.over(collection, frame):
                if guard is None:
                    values.append(element(frame))
                else:
                    guards[len(values)] = guard
                    values.append(context.under(guard, element, frame))
            if len(values) > limits.COLLECTION:
                site.check_size(len(values))
            return (
                Filtered([(guards.get(at), value) for at, value in enumerate(values)])
                if guards
                else bounded(site, values)
            )

        return run


def _pair(site: Site, first: Code, second: Code, frame: Frame) -> Value:
    pair = a, b = first(frame), second(frame)
    return bounded(site, pair) if type(a) in NESTING or type(b) in NESTING else pair


def _as_value(condition: bool | Expr) -> Value:
    return condition if isinstance(condition, bool) else Term(condition, bool)
