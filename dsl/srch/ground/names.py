"""The model's global names. Declarations may come in any order, so each is worked out when first needed."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple, cast

from srch.errors import ModelError, did_you_mean
from srch.ground import numbers
from srch.ground.context import Code, Context, Frame, Site
from srch.ground.expressions import Compiler
from srch.ground.functions import FUNCTIONS, ROUNDED, function_named
from srch.ground.loops import LoopText, Translated, junction
from srch.ground.nesting import bounded
from srch.ground.recursion import Recursion
from srch.ground.scope import Bind, FrameLayout, Scope
from srch.ground.symbolic import Store
from srch.ground.templates import MOST_OPERANDS, closure
from srch.problem.values import Value, ValueSet
from srch.syntax import tree
from srch.syntax.mistakes import METHODS

_PENDING, _IN_PROGRESS = object(), object()  # no value of a model has the bare type `object`
_LONGEST_RECURSION = 8  # constants that wait for each other on Python's stack
# The functions that nest their arguments deeper.
_PAIRING = ("zip", "product", "enumerate", "items", "grouped", "subsets", "grid", "pairs")

_HABITS = {
    "True": "Write `true`.",
    "False": "Write `false`.",
    "None": "There is no `None`; declare a symbol for it, as in `enum Nothing = {None}`.",
    "int": "A domain is finite: give a range, as in `0..100`.",
    "range": "Write a range as `0..n - 1`; both ends are included.",
    "list": "A list's domain says what it holds and how many at most, as in `lists(Card, 7)`.",
    "set": "A set's domain says what it may hold, as in `subsets(Key)`.",
    "str": 'A text\'s domain is a set of strings, or `lists("abc", 8)` for a list of its characters.',
    "deque": "A queue is a list: add with `q += [x]`, read `q[0]`, and drop it with `q := q[1:]`.",
    "tuple": "Write `list(xs)`: a tuple has a fixed length, and `+` adds tuples element by element.",
    "append": "Write `xs + [x]`.",
    "push": "Write `xs + [x]`.",
    "pop": "The last element is `xs[-1]`, and the rest are `xs[:-1]`.",
    "frozenset": "Write `set(xs)` or `{a, b}`.",
    "powerset": "Write `subsets(xs)`.",
    "forall": "Write `all(... for i in S)`, or end the line with `for i in S`.",
    "exists": "Write `any(... for i in S)`.",
    "card": "Write `len(S)`.",
    "pairwise": "Write `pairs(xs)`.",
    "reverse": "Write `reversed(xs)`.",
    "combinations": "Write `subsets(xs, k)`.",
    "permutations": "Write `[p for p in product(S, S, S) if alldifferent(p)]`.",
    "factorial": "Write `prod(1..n)`.",
    "divmod": "Write `(a // b, a % b)`.",
    "map": "Write `[f(x) for x in xs]`.",
    "filter": "Write `[x for x in xs if ...]`.",
    "dict": "Write `{k: v for (k, v) in xs}`.",
    "float": "`number(t)` reads a decimal.",
    "pow": "Write `a ** b`.",
    "bool": "Write `x != 0`, or `len(xs) > 0`.",
    "sign": "Write `(x > 0) - (x < 0)`.",
    "digits": "Write `[n // 10 ** i % 10 for i in 0..k - 1]`, which has the units first.",
    "ord": 'Number the letters, as in `{c: i for (i, c) in enumerate("abc")}`.',
    "chr": 'Index the letters, as in `"abc"[i]`.',
    "bool2int": "A condition already counts as 1 or 0.",
}


class GlobalName:
    """A constant, symbol or variable, and how to work out its value."""

    def __init__(
        self,
        name: tree.Name,
        compute: Callable[[], Value],
        is_variable: bool = False,
        expr: tree.Expr | None = None,
    ) -> None:
        self.name = name
        self.compute = compute
        self.is_variable = is_variable
        self.expr = expr  # if the value is just that of an expression
        self.value: Value = _PENDING


class _Postponed(BaseException):
    """Unwinds the stack of a long chain of constants, to go on from its far end."""


class Function(NamedTuple):
    binds: list[Bind]
    body: Code
    layout: FrameLayout

    def apply(self, arguments: Sequence[Value]) -> Value:
        frame = self.layout.frame()
        for bind, argument in zip(self.binds, arguments, strict=True):
            bind(frame, argument)
        return self.body(frame)


def declared_twice(name: tree.Name, earlier: tree.Name) -> ModelError:
    cause = f"`{name.name}` is declared twice; the first is at {earlier.span.place(name.span)}."
    return ModelError(cause, "Give each its own name.", name.span)


def require_distinct(names: Iterable[tree.Name]) -> None:
    seen: dict[str, tree.Name] = {}
    for name in names:
        if seen.setdefault(name.name, name) is not name:
            raise declared_twice(name, seen[name.name])


class Names:
    def __init__(self, context: Context, definitions: list[tree.Def]) -> None:
        require_distinct(definition.name for definition in definitions)
        self.context = context
        self.compiler = Compiler(context, self)
        self.values: dict[str, GlobalName] = {}
        self.definitions = {definition.name.name: definition for definition in definitions}
        # What each constant was made from, by its value's identity: an expression, or a table's columns.
        # Holding the value keeps that identity from being reused.
        self.sources: dict[int, tuple[Value, tree.Expr | dict[str, list[Value]]]] = {}
        self._functions: dict[str, Function | None] = {}  # None while its body is being compiled
        self.recursive: set[str] = set()  # at least one definition of each cycle of calls
        self._recursion = Recursion(context)
        self._chain: list[GlobalName] = []  # each waits for the next
        self._unwound = 0  # how many of them are not on Python's stack

    def declare(self, entry: GlobalName) -> None:
        if earlier := self.values.get(entry.name.name):
            raise declared_twice(entry.name, earlier.name)
        self.values[entry.name.name] = entry

    def force(self, entry: GlobalName) -> Value:
        if entry.value is _IN_PROGRESS:
            names = [each.name.name for each in [*self._chain[self._chain.index(entry) :], entry]]
            cycle = " -> ".join(names if len(names) <= 12 else [*names[:6], "...", *names[-3:]])
            raise ModelError(
                f"`{names[0]}` depends on itself: {cycle}.", "Give one of them a value.", entry.name.span
            )
        if entry.value is _PENDING:
            entry.value = _IN_PROGRESS
            self._chain.append(entry)
            self._work_out(len(self._chain) - 1)
        return entry.value

    def _work_out(self, start: int) -> None:
        """Work out the chain from its end back to `start`. A postponed constant is later computed afresh."""
        chain = self._chain
        if start - self._unwound >= _LONGEST_RECURSION and start:
            raise _Postponed
        while len(chain) > start:
            if not start:
                self._unwound = len(chain) - 1
            try:
                entry = chain[-1]
                with self.context.sketching(None):  # the value is kept, so it must be whole
                    entry.value = entry.compute()
                if entry.expr:
                    self.sources.setdefault(id(entry.value), (entry.value, entry.expr))
                chain.pop()
            except _Postponed:
                if start:
                    raise
            except BaseException:
                for entry in chain[start:]:
                    entry.value = _PENDING
                del chain[start:]
                raise

    def value(self, name: tree.Name, scope: Scope) -> Code:
        entry = self.values.get(name.name)
        if entry is None:
            if name.name == "bool":
                booleans = ValueSet.of((False, True))
                return lambda frame: booleans
            raise self.unknown(name, scope)
        site = Site(self.context, name.span)
        template = "v if type(v := entry.value) is not object else force(entry)"
        constant = closure(template, entry=entry, force=self.force)

        def variable(frame: Frame) -> Value:
            store: Store = constant(frame)
            return store if store.keys else site.read(store, 0)

        return variable if entry.is_variable else constant

    def translate(self, text: LoopText) -> Translated:
        from srch.ground.translation import Translation  # most models have no long loop

        return Translation(self, text).run

    def constant_so_far(self, name: str) -> Value:
        """A constant's value if it has been worked out, and otherwise None."""
        entry = self.values.get(name)
        return None if not entry or entry.is_variable or type(entry.value) is object else entry.value

    def unknown(self, name: tree.Name, scope: Scope) -> ModelError:
        advice = _HABITS.get(name.name, "")
        if name.name in self.definitions or (name.name in FUNCTIONS and not advice):
            advice = f"It is a function: call it, as in `{name.name}(...)`."
        advice = advice or did_you_mean(name.name, [*scope.names, *self.values, "bool"])
        line = name.span.line_text
        if re.search(rf"(\w\(|\|)\s*{re.escape(name.name)}\s+in\s", line):
            advice = f"{advice} A loop needs `for`, as in `[x[i] for i in 1..n]`.".lstrip()
        elif line[: name.span.column - 1].rstrip().endswith(("//", "%")):
            advice = f"{advice} If this is meant as a comment, start it with `#`.".lstrip()
        advice = advice or "Declare it, or put it in quotes if it is a string."
        return ModelError(f"Unknown name `{name.name}`.", advice, name.span)

    def function(self, name: tree.Name) -> Function | None:
        """None within its own body."""
        if name.name not in self._functions:
            definition, scope = self.definitions[name.name], Scope()
            scope.layout.is_definition = True
            binds = [scope.pattern(self.context, pattern) for pattern in definition.parameters]
            self._functions[name.name] = None
            try:
                body = self.compiler.compile(definition.body, scope)
            finally:
                del self._functions[name.name]
            self._functions[name.name] = Function(binds, body, scope.layout)
        return self._functions[name.name]

    def call(self, call: tree.Call, scope: Scope) -> Code:
        name = call.function.name
        if name in self.definitions:
            return self._call_definition(call, scope)
        if name in FUNCTIONS:
            return self._call_built_in(call, scope)
        advice = _HABITS.get(name) or METHODS.get(name) or did_you_mean(name, [*self.definitions, *FUNCTIONS])
        if name in self.values or name in scope.names:
            advice = f"`{name}` is a value; index it with square brackets, as in `{name}[i]`."
        raise ModelError(f"Unknown function `{name}`.", advice or "Define it with `def`.", call.function.span)

    def _call_definition(self, call: tree.Call, scope: Scope) -> Code:
        name, context, span = call.function, self.context, call.span
        function, count = self.function(name), len(self.definitions[name.name].parameters)
        if call.keywords or len(call.arguments) != count:
            given = "a named one" if call.keywords else str(len(call.arguments))
            cause = f"`{name.name}` takes {count} argument{'s' * (count != 1)}, but is given {given}."
            raise ModelError(cause, span=span)
        if not function:
            self.recursive.add(name.name)
        else:
            self.compiler.count_calls(scope, function.layout.calls, call)
            if unrounded := function.layout.unrounded:
                cause = (
                    f"`{span.excerpt}` needs rounding, for `{unrounded.excerpt}` at line {unrounded.line}."
                )
                scope.require_rounding(span, cause, numbers.DIVIDE)
        arguments = [self.compiler.compile(each, scope) for each in call.arguments]

        def run(frame: Frame) -> Value:
            context.spend(1, span)
            values = [argument(frame) for argument in arguments]
            if function:
                return function.apply(values)
            return self._recursion.call(name, cast(Function, self.function(name)).apply, values)

        return run

    def built_in(self, name: str) -> Callable[..., Value]:
        return partial(_pairing, function_named(name)) if name in _PAIRING else function_named(name)

    def _call_built_in(self, call: tree.Call, scope: Scope) -> Code:
        name, compiler, site = call.function.name, self.compiler, Site(self.context, call.span)
        _check_arguments(call)
        if (
            name in ("all", "any")
            and call.arguments
            and isinstance(generator := call.arguments[0], tree.Generator)
        ):
            rounds, inner = compiler.loops(generator.loops, scope, stops_early=True)
            test = compiler.repeated(partial(compiler.test, generator.element, inner), scope)
            under = self.context.under
            tested = rounds.giving(
                lambda frame, guard: (guard, under(guard, test, frame)), generator.element, name == "all"
            )
            return lambda frame: junction(site.context, tested(frame), name == "all")
        function = self.built_in(name)
        if name == "sqrt":
            advice = "Write it as in `round(sqrt(x), 2)`. `isqrt(n)` is the square root, rounded down."
            scope.require_rounding(call.span, "This `sqrt` needs rounding.", advice)
            scope = scope.rounded()
        arguments = [
            compiler.rounded(argument, scope)
            if name in ROUNDED and name != "sqrt" and not at
            else compiler.compile(argument, scope)
            for at, argument in enumerate(call.arguments)
        ]
        keywords = {keyword.name.name: compiler.compile(keyword.value, scope) for keyword in call.keywords}
        if len(arguments) <= MOST_OPERANDS and not keywords:
            parts = {f"argument{at}": code for at, code in enumerate(arguments)}
            listed = "".join(f", {part}(frame)" for part in parts)
            return closure(f"function(site{listed})", function=function, site=site, **parts)
        return lambda frame: function(
            site,
            *[argument(frame) for argument in arguments],
            **{k: code(frame) for k, code in keywords.items()},
        )


def _pairing(function: Callable[..., Value], site: Site, /, *arguments: Value, **keywords: Value) -> Value:
    return bounded(site, function(site, *arguments, **keywords))


@cache
def signature(name: str) -> inspect.Signature:
    """A built-in function's parameters, as a model sees them."""
    parameters = list(inspect.signature(function_named(name)).parameters.values())[1:]
    return inspect.Signature([each.replace(annotation=each.empty) for each in parameters])


def _check_arguments(call: tree.Call) -> None:
    name = call.function.name
    require_distinct(keyword.name for keyword in call.keywords)
    try:
        signature(name).bind(*call.arguments, **{keyword.name.name: None for keyword in call.keywords})
    except TypeError as error:
        advice = f"Call it as `{name}{str(signature(name)).replace('=None', ' = ...')}`."
        given = {keyword.name.name for keyword in call.keywords}
        if "key" in given:
            advice = f"Put the key first in a tuple, as in `{name}((len(x), x) for x in xs)`."
        elif "reverse" in given:
            advice = "Write `reversed(sorted(xs))`."
        elif "repeat" in given:
            advice = "Name the collection once for each place, as in `product(S, S, S)`."
        elif name == "count" and len(call.arguments) == 2:
            advice = f"{METHODS['count']} For several conditions, write `count([a, b, c])`."
        elif len(call.arguments) > 1 and list(signature(name).parameters) in (["xs"], ["conditions"]):
            advice = f"It takes one collection, as in `{name}([a, b, c])`."
        if not call.arguments and name in ("set", "list"):
            advice = "An empty set is `{}`, and an empty list `[]`."
        raise ModelError(f"Wrong arguments for `{name}`: {error}.", advice, call.span) from None
