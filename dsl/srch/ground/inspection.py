"""Reading a model's own lines again in a known state, to say why one does not hold.

A Problem has lost the operators that constants rule out, and the values that leave a domain; the source has
both. This only explains: the reference evaluator gives the verdict.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from srch.errors import ModelError, Source, Span, SrchError, did_you_mean
from srch.ground import arithmetic
from srch.ground.context import Frame, Site
from srch.ground.effects import Write
from srch.ground.functions.text import shown
from srch.ground.grounder import Grounder
from srch.ground.operators import Schema
from srch.ground.scope import LetValue, Scope
from srch.ground.sequences import elements
from srch.ground.symbolic import brief
from srch.problem import build
from srch.problem.declarations import Entry
from srch.problem.expr import Var
from srch.problem.problem import RawState
from srch.problem.values import Value, ValueSet, as_text, written
from srch.syntax import parse_expression, tree

Bindings = tuple[tuple[str, str], ...]  # names, and their values as written
Line = tree.Pre | tree.Goal | tree.Initially | tree.Constraint
Pick = Callable[[Iterable[Value], Value], list[Value]]  # the members of a domain that a typed value may mean

_MOST_REASONS = 1000
_MOST_SUGGESTED = 10_000
_LINES: dict[type, tuple[str, str]] = {
    tree.Pre: ("precondition", "A precondition does not hold."),
    tree.Goal: ("goal", "A goal is not met."),
    tree.Initially: ("initially", "An `initially` line does not hold."),
    tree.Constraint: ("constraint", "A constraint is broken."),
}


class Reason(NamedTuple):
    """One thing that rules out a step, a start, a last state or an assignment."""

    kind: str
    cause: str
    span: Span | None = None  # in the model
    loop_values: Bindings = ()
    values: Bindings = ()  # the parameters, `let` names and variables that the line read
    advice: str = ""

    @staticmethod
    def of_fault(error: SrchError) -> "Reason":
        return Reason("fault", error.cause, error.span, advice=error.advice)

    def __str__(self) -> str:
        place = f"L{self.span.place()[1:]}: `{self.span.excerpt}`" if self.span else ""
        known = listed(self.loop_values + self.values)
        where = f"{place}, where {known}." if known else place and f"{place}."
        return " ".join(filter(None, (self.cause, where, self.advice)))


def listed(bindings: Bindings) -> str:
    return ", ".join(f"{name} = {value}" for name, value in bindings)


def domain_text(cell: Var, decode: Callable[[int], Value]) -> str:
    if type(decode(cell.lo)) is int:
        return brief(ValueSet(cell.domain))
    return brief(ValueSet.of(map(decode, islice(cell.order, 50))))


class Inspector:
    def __init__(self, grounder: Grounder) -> None:
        self._grounder = grounder
        self._context = grounder.context
        self._compiler = grounder.compiler
        statements = grounder.module.statements
        self._schemas = {each.name.name: each for each in statements if isinstance(each, tree.Operator)}
        self.operators: Collection[str] = self._schemas.keys()
        self.shows = [each.value.span.excerpt for each in statements if isinstance(each, tree.Show)]
        self.names = [*grounder.names.values, *(e.name.name for e in statements if isinstance(e, tree.Def))]

    def evaluate(self, text: str, state: Sequence[int]) -> Value:
        return self._grounder.in_known_state(parse_expression(Source("expression", text)))(state)

    def cells_read(self, text: str, state: Sequence[int]) -> Collection[str]:
        """The cells that an expression reads before it has a value or meets a fault."""
        node, scope = parse_expression(Source("expression", text)), Scope()
        with self._grounder.context.knowing(state):
            code = self._compiler.compile(node, scope)
            reads = self._context.reads = {}
            with suppress(ModelError):
                shown(self._compiler.site(node), code(scope.layout.frame()))
        return reads

    def unmet(self, kind: type[Line], state: Sequence[int]) -> list[Reason]:
        """Each instance of the lines of one kind that is false, or meets a fault."""
        lines = [each for each in self._grounder.module.statements if isinstance(each, kind)]
        lines = [each for each in lines if not (isinstance(each, tree.Constraint) and each.cost)]
        with self._grounder.context.knowing(state):
            reasons = (reason for line in lines for reason in self._breaches(line, Scope(), []))
            return list(islice(reasons, _MOST_REASONS))

    def arguments(self, name: str, given: Sequence[Value], pick: Pick) -> tuple[Value, ...] | None:
        """The values that typed arguments mean, whether or not constants rule that step out."""
        with self._grounder.context.knowing(()):
            schema = Schema(self._grounder.names, self._schemas[name])
            bound = self._bind(self._schemas[name], schema, schema.layout.frame(), given, pick)
        return None if isinstance(bound, Reason) else tuple(bound)

    def refusal(self, name: str, given: Sequence[Value], pick: Pick, state: RawState) -> Reason | None:
        """The first thing that stops a step of a declared operator."""
        statement = self._schemas[name]
        with self._grounder.context.knowing(state):
            schema = Schema(self._grounder.names, statement)
            frame = schema.layout.frame()
            if isinstance(bound := self._bind(statement, schema, frame, given, pick), Reason):
                return bound
            for clause, scope in schema.pre_scopes:
                if breach := next(self._breaches(clause, scope, frame), None):
                    return breach
            try:
                after = self._after([write for line in schema.effects for write in line.writes(frame)], state)
            except ModelError as fault:
                return Reason.of_fault(fault)
        if isinstance(after, Reason):
            return after
        for broken in self.unmet(tree.Constraint, after):
            return broken._replace(cause=broken.cause.replace(" is broken", " would be broken"))
        return None

    def _bind(
        self, statement: tree.Operator, schema: Schema, frame: Frame, given: Sequence[Value], pick: Pick
    ) -> list[Value] | Reason:
        binders, name = statement.parameters, statement.name
        if len(binders) == 1 and len(given) > 1 and isinstance(binders[0].pattern, tree.TuplePattern):
            given = [tuple(given)]
        if len(given) != len(binders):
            wanted = f"{len(binders)} argument{'s' * (len(binders) != 1)}"
            return Reason("argument", f"`{name.name}` takes {wanted}, but is given {len(given)}.", name.span)
        chosen: list[Value] = []
        for at, (binder, typed) in enumerate(zip(binders, given, strict=True)):
            domain = schema.binders.domain(at, frame)
            meant = pick(domain, typed)
            if len(meant) != 1:
                parameter = binder.pattern.span.excerpt if binder.pattern else at + 1
                cause = f"`{parameter}` cannot be {brief(typed)}: its domain is {brief(domain)}."
                near = did_you_mean(as_text(typed), map(as_text, islice(domain, _MOST_SUGGESTED)))
                if meant:
                    cause, near = f"{brief(typed)} could mean {' or '.join(map(brief, meant[:3]))}.", ""
                return Reason("argument", cause, binder.domain.span, advice=near)
            chosen.append(meant[0])
            schema.binders.bind(frame, chosen)
        return chosen

    def _after(self, writes: Sequence[Write], state: RawState) -> RawState | Reason:
        """The next state, or the first value that leaves its domain."""
        values: dict[Var | Entry, tuple[Write, Value]] = {}
        for write in writes:
            site, store, position, _, value, _ = write
            cell = (store.container.entries if store.container else store.cells)[position.lo]
            if write.adds:
                old = values[cell][1] if cell in values else site.read(store, position.lo)
                value = (
                    store.container.edited(write, old, build.TRUE)
                    if store.container
                    else arithmetic.add(site, old, value)
                )
            values[cell] = write, value
        after = list(state)
        for cell, ((site, store, position, *_), value) in values.items():
            if isinstance(cell, Entry):
                codes = cell.codes(value)
            else:
                code = store.book.code.get(value) if store.book else int(value)
                codes = {cell: code} if code is not None and code in cell.domain else None
            if codes is None:
                domain = brief(cell.domain) if isinstance(cell, Entry) else domain_text(cell, store.decode)
                cause = f"`{cell.name}` would become {brief(value)}, outside its domain {domain}."
                before = (cell.name, written(site.read(store, position.lo)))
                return Reason("domain", cause, site.span, values=(before,))
            for var, code in codes.items():
                after[var.index] = code
        return tuple(after)

    def _breaches(self, line: Line, scope: Scope, frame: Frame) -> Iterator[Reason]:
        kind, cause = _LINES[type(line)]
        if isinstance(line, tree.Constraint) and line.name:
            cause = f"The constraint `{line.name.name}` is broken."
        node, loops = _opened(line.condition, line.loops)
        rounds, inner = self._compiler.loops(loops, scope)
        test = self._compiler.test(node, inner)
        frame += [None] * (scope.layout.size - len(frame))
        slots = [(n, at) for n, at in inner.names.items() if isinstance(at, int) and scope.names.get(n) != at]
        outer = [(name, scope.names[name]) for name in tree.names_in(node) if name in scope.names]
        outer = [(name, local) for name, local in outer if inner.names[name] == local]
        try:
            for _ in rounds(frame):
                reads = self._context.reads = {}
                try:
                    if test(frame) is True:
                        continue
                    reason = Reason(kind, cause, node.span)
                except ModelError as fault:
                    reason = Reason.of_fault(fault)
                self._context.reads = None
                if repeated := self._repeated(node, inner, frame):
                    reason = reason._replace(cause=f"{cause} The value {brief(*repeated)} is repeated.")
                    same = {name: value for name, value in reads.items() if value == repeated[0]}
                    reads = same if len(same) > 1 else reads
                known = {**self._locals(Site(self._context, node.span), outer, frame), **reads}
                yield reason._replace(
                    loop_values=tuple((name, brief(frame[at])) for name, at in slots if name != "_"),
                    values=tuple((name, brief(value)) for name, value in known.items()),
                )
        except ModelError as fault:  # in a loop's collection or filter
            yield Reason.of_fault(fault)

    def _repeated(self, node: tree.Expr, scope: Scope, frame: Frame) -> list[Value]:
        """A value that makes a call of `alldifferent` false, if that is what the node is."""
        match node:
            case tree.Call(function=tree.Name(name="alldifferent"), arguments=(argument,)):
                with suppress(ModelError, TypeError):
                    code = self._compiler.compile(argument, scope)
                    padded = frame + [None] * (scope.layout.size - len(frame))
                    counts = Counter(elements(self._compiler.site(argument), code(padded)))
                    return [value for value, count in counts.most_common(1) if count > 1]
        return []

    def _locals(
        self, site: Site, names: Iterable[tuple[str, int | LetValue]], frame: Frame
    ) -> dict[str, Value]:
        values = {}
        for name, local in names:
            with suppress(ModelError):  # a `let` that the line never reached may have no value
                values[name] = shown(site, local.code(frame) if isinstance(local, LetValue) else frame[local])
        return values


def _opened(node: tree.Expr, loops: tuple[tree.Loop, ...]) -> tuple[tree.Expr, tuple[tree.Loop, ...]]:
    """`all(c for ...)` as `c` under more loops, so that the failing round can be named."""
    match node:
        case tree.Call(function=tree.Name(name="all"), arguments=(tree.Generator() as inner,)):
            return _opened(inner.element, loops + inner.loops)
    return node, loops
