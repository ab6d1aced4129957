"""Compile an expression's tree to a function of a frame. Names are resolved here, once.

The commonest forms are `templates`. Each handles plain constants in line, since a model's data may be large,
and hands any other operands to the general function that knows about variables, decimals and errors.
"""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache, partial
from itertools import chain
from typing import NamedTuple, Protocol, TypeVar

from srch.errors import ModelError
from srch.ground import arithmetic, comparison, limits, numbers
from srch.ground.context import Code, Context, Frame, Site
from srch.ground.functions import formatted, make_set, rounding, text_of
from srch.ground.indexing import negative_literals, subscript, subscript_from_end
from srch.ground.lookup import choose
from srch.ground.loops import ForClause, LoopText, Rounds, Test, Translated, junction, sure_loops
from srch.ground.nesting import NESTING, bounded
from srch.ground.scope import LetValue, Scope
from srch.ground.sequences import make_dict
from srch.ground.symbolic import BRACES, NUMERIC, Filtered, Term, are_alike
from srch.ground.templates import MOST_OPERANDS, closure
from srch.problem import build
from srch.problem.expr import Expr
from srch.problem.values import Value
from srch.syntax import tree
from srch.syntax.tree import Op

Comprehension = tree.Generator | tree.ListComprehension | tree.SetComprehension | tree.DictComprehension
T = TypeVar("T")

_OPERATIONS = {**arithmetic.OPERATIONS, Op.RATIO: rounding.divide}
_COMPARISONS: dict[Op, Callable[[Site, Value, Value], Value]] = {
    Op.EQ: comparison.equal,
    Op.NE: lambda site, a, b: comparison.negate(comparison.equal(site, a, b)),
    Op.LE: comparison.at_most,
    Op.GE: lambda site, a, b: comparison.at_most(site, b, a),
    Op.LT: comparison.less,
    Op.GT: lambda site, a, b: comparison.less(site, b, a),
}


class _Guarded(NamedTuple):
    """An element of a comprehension that is present only where a condition on variables holds."""

    guard: Expr
    value: Value


class Globals(Protocol):
    """How the compiler reaches the model's own names."""

    definitions: dict[str, tree.Def]

    def value(self, name: tree.Name, scope: Scope) -> Code: ...

    def call(self, call: tree.Call, scope: Scope) -> Code: ...

    def translate(self, text: LoopText) -> Translated: ...


class Compiler:
    def __init__(self, context: Context, names: Globals) -> None:
        self.context = context
        self.names = names
        # For loops that run in every round of another, by identity: that other, and the slots that vary.
        self._around: dict[int, tuple[ForClause, list[int]]] = {}

    def site(self, node: tree.Expr) -> Site:
        return Site(self.context, node.span)

    def compile(self, node: tree.Expr, scope: Scope) -> Code:
        return (scope.layout.compile or self.compile_form)(node, scope)

    def compile_form(self, node: tree.Expr, scope: Scope) -> Code:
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
                target, key = self.compile(node.target, scope), self.compile(node.key, scope)
                template = "subscript(site, target(frame), key(frame))"
                from_end = negative_literals(node.key)
                read = partial(subscript_from_end, from_end=from_end) if any(from_end) else subscript
                return closure(template, subscript=read, site=self.site(node), target=target, key=key)
            case tree.Slice():
                from srch.ground.slices import sliced  # most models have none

                site, target = self.site(node), self.compile(node.target, scope)
                bounds = [each and self.compile(each, scope) for each in (node.start, node.stop, node.step)]
                return lambda frame: sliced(site, target(frame), *[each and each(frame) for each in bounds])
            case tree.Arithmetic():
                return self._arithmetic(node, scope)
            case tree.Comparison():
                return self._comparison(node, scope)
            case tree.Negate():
                site, operand = self.site(node), self.compile(node.operand, scope)
                return lambda frame: arithmetic.minus(site, operand(frame))
            case tree.Not():
                test = self.test(node.operand, scope, negated=True)
                return closure("t if type(t := test(frame)) is bool else term(t, bool)", test=test, term=Term)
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
            case tree.FileReference():
                raise ModelError('`@"file"` belongs only after `expect ... with name =`.', span=node.span)
        return self._comprehension(node, scope)

    def test(self, node: tree.Expr, scope: Scope, negated: bool = False) -> Test:
        """An expression that must be a condition."""
        return _as_test(self.site(node), self.compile(node, scope), negated)

    def rounded(self, node: tree.Expr, scope: Scope) -> Code:
        """The argument of `round`, `floor` or `ceil`. A division that comes last is left to the function."""
        scope = scope.rounded()
        if not isinstance(node, tree.Arithmetic) or node.links[-1].op is not Op.RATIO:
            return self.compile(node, scope)
        dividend = self.compile(node._replace(links=node.links[:-1]) if node.links[1:] else node.first, scope)
        divisor = self.compile(node.links[-1].operand, scope)
        return lambda frame: rounding.Quotient(dividend(frame), divisor(frame))

    def loops(
        self,
        loops: Sequence[tree.Loop],
        scope: Scope,
        stops_early: bool = False,
        body: tree.Expr | None = None,
    ) -> tuple[Rounds, Scope]:
        """`body` is evaluated in each round, and will be compiled next."""
        compiled: list[ForClause] = []
        outer, bound = self._around.pop(id(loops), (None, []))
        layout, text = scope.layout, LoopText(loops, scope)
        for loop in loops:
            earlier, layout.slots_read = layout.slots_read, set()
            source = self.compile(loop.source, scope)
            skipped = stops_early or bool(compiled and compiled[-1].filters)
            repeats = not skipped and layout.slots_read.isdisjoint(bound)
            earlier.update(layout.slots_read)
            layout.slots_read = earlier
            scope = Scope(scope)
            outer = ForClause(self.site(loop.source), source, loop.pattern, scope, outer if repeats else None)
            outer.filters = [self.test(each, scope) for each in loop.filters]
            bound = [*bound, *scope.own.values()]
            compiled.append(outer)
        if body and loops and not loops[-1].filters:
            self._around.update((id(inner), (compiled[-1], bound)) for inner in sure_loops(body))
        return Rounds(self.names.translate, compiled, text), scope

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
        return closure("value", value=value)

    def _name(self, node: tree.Name, scope: Scope) -> Code:
        local = scope.names.get(node.name)
        if local is None:
            return self.names.value(node, scope)
        if isinstance(local, LetValue):
            self.count_calls(scope, local.calls, node)
            return local.code
        scope.layout.slots_read.add(local)
        return closure("frame[slot]", slot=local)

    def _arithmetic(self, node: tree.Arithmetic, scope: Scope) -> Code:
        site, ops = self.site(node), tuple(link.op for link in node.links)
        operands = [
            self.compile(each, scope) for each in (node.first, *(link.operand for link in node.links))
        ]
        general = _OPERATIONS[ops[0]] if len(ops) == 1 else partial(_in_order, ops)
        for link in node.links:
            is_root = link.op is Op.POWER and type(getattr(link.operand, "value", None)) is Decimal
            if link.op is Op.RATIO or is_root:
                advice = numbers.DIVIDE if link.op is Op.RATIO else "Write it as in `round(x ** 0.5, 2)`."
                scope.require_rounding(link.span, f"This `{link.op.value}` needs rounding.", advice)
            if is_root or (link.op is Op.POWER and scope.is_rounded):
                general = rounding.power
        if len(operands) > MOST_OPERANDS:
            return lambda frame: general(site, *[operand(frame) for operand in operands])
        return closure(_arithmetic_template(ops), general=general, site=site, **_numbered(operands))

    def _comparison(self, node: tree.Comparison, scope: Scope) -> Code:
        if len(node.links) == 1 and node.links[0].op in (Op.EQ, Op.NE, Op.IN, Op.NOT_IN):
            sides = node.first, node.links[0].operand
            if any(map(self._joined_list, sides)):
                return self._compared_joins(node, sides, scope)
        site, left = self.site(node), self.compile(node.first, scope)
        *inner, (op, last) = [(link.op, self.compile(link.operand, scope)) for link in node.links]
        links = []
        for each, operand in inner:
            slot = scope.layout.new_slot()  # holds the operand that two links share
            links.append(_compared(site, each, left, partial(_keep, operand, slot)))
            left = closure("frame[slot]", slot=slot)
        links.append(_compared(site, op, left, last))
        return self._junction([_as_test(site, link) for link in links], is_and=True) if inner else links[0]

    def _joined_list(self, node: tree.Expr) -> tree.Expr | None:
        """The `xs` of `join(xs)` or `join(xs, "")`, if that is what a node is."""
        match node:
            case tree.Call(
                function=tree.Name(name="join"), arguments=(xs,) | (xs, tree.Literal(value="")), keywords=()
            ) if "join" not in self.names.definitions:
                return xs
        return None

    def _compared_joins(self, node: tree.Comparison, sides: Sequence[tree.Expr], scope: Scope) -> Code:
        from srch.ground import joined  # most models have none

        def operand(side: tree.Expr) -> Code:
            if not (xs := self._joined_list(side)):
                return self.compile(side, scope)
            site, parts = self.site(side), self.compile(xs, scope)
            return lambda frame: joined.join(site, parts(frame))

        site, op, (left, right) = self.site(node), node.links[0].op, map(operand, sides)
        return lambda frame: joined.compare(site, op, left(frame), right(frame))

    def _junction(self, tests: Sequence[Test], is_and: bool) -> Code:
        context = self.context

        def go_on(at: int, result: bool | Expr, frame: Frame) -> Value:
            """The value, given the result of one test and that those before it left the matter open."""
            later = ((None, test(frame)) for test in tests[at + 1 :])
            return junction(context, chain([(None, result)], later), is_and)

        if len(tests) > MOST_OPERANDS:
            return partial(go_on, -1, is_and)
        settled = f"t if t is {not is_and} else go_on(at, t, frame)"
        template = f"rest(frame) if (t := test(frame)) is {is_and} else {settled}"
        code = closure("value", value=is_and)
        for at, test in reversed([*enumerate(tests)]):
            code = closure(template, test=test, rest=code, go_on=go_on, at=at)
        return code

    def _conditional(self, node: tree.Conditional, scope: Scope) -> Code:
        site, context = self.site(node), self.context
        branches: list[tuple[Test, Code]] = []
        last: tree.Expr = node
        while isinstance(last, tree.Conditional):
            branches.append((self.test(last.condition, scope), self.compile(last.then, scope)))
            last = last.otherwise
        otherwise = self.compile(last, scope)

        def go_on(at: int, first: bool | Expr, frame: Frame) -> Value:
            """The value, given the condition of one branch and that those before it were false."""
            outer, undecided = context.guards, []
            for later, (test, then) in enumerate(branches[at:]):
                condition = test(frame) if later else first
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

        if len(branches) > MOST_OPERANDS:
            return lambda frame: go_on(0, branches[0][0](frame), frame)
        template = "then(frame) if (t := test(frame)) is True else go_on(at, t, frame) if t else rest(frame)"
        code = otherwise
        for at, (test, then) in reversed([*enumerate(branches)]):
            code = closure(template, test=test, then=then, rest=code, go_on=go_on, at=at)
        return code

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
        elif 0 < len(items) <= MOST_OPERANDS:
            flat = " and ".join(f"type(t[{at}]) not in nesting" for at in range(len(items)))
            template = f"t if (t := {_tuple_template(len(items))}) and {flat} else bounded(site, t)"
            code = closure(template, nesting=NESTING, bounded=bounded, site=site, **_numbered(items))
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
        element = self.repeated(partial(self._element, node, inner), scope)
        under, may_be_filtered = self.context.under, False

        def body(frame: Frame, guard: Expr | None) -> Value:
            nonlocal may_be_filtered
            if guard is None:
                return element(frame)
            may_be_filtered = True
            return _Guarded(guard, under(guard, element, frame))

        made = rounds.giving(body, node)

        def run(frame: Frame) -> Value:
            values = list(made(frame))
            if len(values) > limits.COLLECTION:
                site.check_size(len(values))
            if may_be_filtered and _Guarded in set(map(type, values)):
                return Filtered([(*each,) if type(each) is _Guarded else (None, each) for each in values])
            return bounded(site, values)

        return run

    def _element(self, node: tree.Expr, scope: Scope) -> Code:
        """An element of a comprehension. A tuple's nesting is left to be judged with the whole list's."""
        if not isinstance(node, tree.TupleOf) or len(node.items) > MOST_OPERANDS:
            return self.compile(node, scope)
        items = [self._element(item, scope) for item in node.items]
        return closure(_tuple_template(len(items)), **_numbered(items))


def _numbered(operands: Sequence[Code]) -> dict[str, Code]:
    return {f"operand{at}": operand for at, operand in enumerate(operands)}


def _tuple_template(length: int) -> str:
    return "(" + "".join(f"operand{at}(frame), " for at in range(length)) + ")"


def _as_test(site: Site, code: Code, negated: bool = False) -> Test:
    template = "t if type(t := code(frame)) is bool else truth(site, t)"
    if negated:
        template = "not t if type(t := code(frame)) is bool else negation(truth(site, t))"
    return closure(template, code=code, truth=numbers.truth, site=site, negation=build.negation)


def _keep(code: Code, slot: int, frame: Frame) -> Value:
    value = frame[slot] = code(frame)
    return value


def _compared(site: Site, op: Op, left: Code, right: Code) -> Code:
    operands = {"site": site, "left": left, "right": right}
    if op is Op.IN:
        return closure("is_in(site, left(frame), right(frame))", is_in=comparison.is_in, **operands)
    if op is Op.NOT_IN:
        template = "not t if type(t := is_in(site, left(frame), right(frame))) is bool else negate(t)"
        return closure(template, is_in=comparison.is_in, negate=comparison.negate, **operands)
    are_plain = "type(a := left(frame)) is type(b := right(frame)) is int"
    are_plain += " or are_alike(a, b)" if op in (Op.EQ, Op.NE) else ""
    template = f"a {op.value} b if {are_plain} else general(site, a, b)"
    return closure(template, general=_COMPARISONS[op], are_alike=are_alike, **operands)


@cache
def _arithmetic_template(ops: tuple[Op, ...]) -> str:
    """All operands are evaluated first. Integers are then worked out in line, if every step fits 64 bits."""
    names = "abcdefghijklmnop"[: len(ops) + 1]
    if not {Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.MODULO}.issuperset(ops):
        return f"general(site, *{_tuple_template(len(names))})"
    a, b, *others = (f"type({name} := operand{at}(frame))" for at, name in enumerate(names))
    tests = [" & ".join([f"({a} is {b} is int)", *(f"({other} is int)" for other in others)])]
    for at, op in enumerate(ops):
        left, right = "r" if at else "a", names[at + 1]
        tests += [right] * (op in (Op.DIVIDE, Op.MODULO))
        tests.append(f"INT_MIN <= (r := {left} {op.value} {right}) <= INT_MAX")
    return f"r if {' and '.join(tests)} else general(site, {', '.join(names)})"


def _in_order(ops: Sequence[Op], site: Site, *values: Value) -> Value:
    """Apply a run of operators of one level from left to right."""
    types = set(map(type, values))
    if (
        ops[0] in (Op.ADD, Op.SUBTRACT)
        and Term in types
        and types <= NUMERIC
        and numbers.sum_surely_fits(values)
    ):
        signs = [1, *(1 if op is Op.ADD else -1 for op in ops)]
        return numbers.weighted_sum(site, signs, values)  # pair by pair would take quadratic time
    result = values[0]
    for op, value in zip(ops, values[1:], strict=True):
        result = _OPERATIONS[op](site, result, value)
    return result
