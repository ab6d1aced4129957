"""Effects: from assignments as written to plain simultaneous ones, with their domain checks and conflicts."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from srch.errors import ModelError
from srch.ground import arithmetic, comparison, numbers
from srch.ground.context import Code, Frame, Site, known
from srch.ground.indexing import place
from srch.ground.lookup import locate
from srch.ground.names import Names
from srch.ground.scope import Scope
from srch.ground.symbolic import NUMBER, Store, Term, a_kind, brief, describe, kind_of, number_type
from srch.problem import build
from srch.problem.expr import Expr
from srch.problem.problem import Condition, Effect, Reader
from srch.problem.values import Value
from srch.syntax import tree


class Write(NamedTuple):
    site: Site
    store: Store
    position: Expr
    when: Expr
    value: Value
    adds: bool  # whether the value is an amount to add


class _Assignment(NamedTuple):
    site: Site
    store: Store
    key: Code | None
    value: Code
    op: tree.Op | None


class EffectLine:
    def __init__(self, names: Names, line: tree.Effect, scope: Scope) -> None:
        compiler = names.compiler
        self.context = names.context
        self._rounds, scope = compiler.loops(line.loops, scope)
        self._when = compiler.test(line.when, scope) if line.when else None
        self._assignments = [
            _Assignment(
                Site(self.context, assignment.span),
                _target(names, assignment, scope),
                compiler.compile(assignment.key, scope) if assignment.key else None,
                compiler.compile(assignment.value, scope),
                assignment.op,
            )
            for assignment in line.assignments
        ]

    def writes(self, frame: Frame) -> Iterator[Write]:
        context = self.context
        for guard in self._rounds(frame):
            condition = context.under(guard, self._when, frame) if self._when else True
            if condition is False:
                continue
            outer, when = context.guards, guard or build.TRUE
            if condition is not True:
                when = build.all_of((when, condition))
            context.assume(when)
            for site, store, key, code, op in self._assignments:
                at = place(site, store, key(frame)) if key else 0
                value = arithmetic.minus(site, code(frame)) if op is tree.Op.SUBTRACT else code(frame)
                if at is not None and when is not build.FALSE:
                    position = (
                        build.const(at) if isinstance(at, int) else build.clamp(at, 0, len(store.cells) - 1)
                    )
                    yield Write(site, store, position, when, value, op is not None)
            context.guards = outer


def _target(names: Names, assignment: tree.Assignment, scope: Scope) -> Store:
    name, span = assignment.target.name, assignment.target.span
    entry = names.values.get(name)
    if name in scope.names or (entry and not entry.is_variable):
        what = "a local name" if name in scope.names else "a constant"
        raise ModelError(
            f"`{name}` is {what}, so it cannot be assigned.", "Only `state` variables change.", span
        )
    if entry is None:
        raise names.unknown(assignment.target, scope)
    store: Store = names.force(entry)
    if store.keys and not assignment.key:
        advice = f"Assign its cells, as in `effect {name}[i] := ... for i in keys({name})`."
        raise ModelError(f"The array `{name}` cannot be assigned as a whole.", advice, span)
    if assignment.key and not store.keys:
        raise ModelError(
            f"`{name}` is not an array.", f"Assign it whole, as in `{name} := ...`.", assignment.span
        )
    return store


def settle(writes: Sequence[Write]) -> tuple[list[Effect], list[Condition]]:
    """Plain effects and the checks that they stay in their domains. Conflicts are recorded as faults."""
    by_store: dict[str, list[Write]] = {}
    for write in writes:
        by_store.setdefault(write.store.name, []).append(write)
    effects, checks = [], []
    for group in by_store.values():
        plain = _add_up(group)
        for write in plain:
            effect, fits = _encode(write)
            effects.append(effect)
            if fits is not build.TRUE:
                checks.append(Condition(fits, write.site.span, write.store.name))
        for a, b in _overlapping(plain):
            if not (a.adds and b.adds):
                _forbid_conflict(a, b)
    return effects, checks


def _is_fixed(write: Write) -> bool:
    return write.position.lo == write.position.hi


def _overlapping(writes: Sequence[Write]) -> Iterator[tuple[Write, Write]]:
    """The pairs that could write one cell."""
    by_cell: dict[int, list[Write]] = {}
    for write in filter(_is_fixed, writes):
        by_cell.setdefault(write.position.lo, []).append(write)
    moving = [write for write in writes if not _is_fixed(write)]
    for group in (*by_cell.values(), moving):
        yield from combinations(group, 2)
    yield from ((a, b) for a in moving for group in by_cell.values() for b in group)


def _add_up(writes: Sequence[Write]) -> list[Write]:
    """Give each position that is added to one write: its old value plus all that lands on that cell."""
    additions: dict[Expr, list[Write]] = {}
    for write in writes:
        if write.adds:
            additions.setdefault(write.position, []).append(write)
    moving = [position for position in additions if position.lo < position.hi]
    summed = [write for write in writes if not write.adds]
    for position, own in additions.items():
        site, store = own[0].site, own[0].store
        when = build.any_of(write.when for write in own)
        amounts = []
        for other in additions if position.lo < position.hi else [position, *moving]:
            for write in additions[other]:
                lands = build.all_of(
                    (build.equal(position, other), build.TRUE if write.when is when else write.when)
                )
                amounts.append(
                    write.value
                    if lands is build.TRUE
                    else arithmetic.multiply(site, write.value, Term(lands))
                )
        value = site.read(store, position.lo if position.lo == position.hi else position)
        if all(kind_of(each) == NUMBER for each in (value, *amounts)):
            value = numbers.weighted_sum(site, [1] * (1 + len(amounts)), [value, *amounts])
        else:
            for amount in amounts:
                value = arithmetic.add(site, value, amount)
        summed.append(Write(site, store, position, when, value, True))
    return summed


def _encode(write: Write) -> tuple[Effect, Expr]:
    """The effect, and the condition that it stays in the domain."""
    site, store, position, when, value, _ = write
    if store.book and kind_of(value) in store.book.kinds:
        code = locate(site, store.book, value).code
    elif not store.book and number_type(value) in (bool, store.type):
        code = numbers.as_expr(site, value)
    else:
        holds = (
            a_kind(store.book.kinds[0])
            if store.book
            else "a condition"
            if store.type is bool
            else "an integer"
        )
        raise site.error(f"`{store.name}` holds {holds}, but is given {describe(value)}.")
    cells = store.cells
    if _is_fixed(write):
        cells, position = (cells[position.lo],), build.ZERO
    domains = {cell.domain for cell in cells}
    if len(domains) == 1:
        fits = build.member(code, cells[0].domain)
    else:
        tests = {domain: build.member(code, domain) for domain in domains}
        fits = build.element(position, [tests[cell.domain] for cell in cells])
    return Effect(cells, position, code, when, site.span), fits if when is build.TRUE else build.implies(
        when, fits
    )


def _forbid_conflict(a: Write, b: Write) -> None:
    a, b = sorted((a, b), key=lambda write: write.site.span.start)
    differ = numbers.condition_expr(comparison.negate(comparison.equal(b.site, a.value, b.value)))

    def cause(read: Reader) -> str:
        first, second = (
            f"{brief(known(write.value, read))} by `{write.site.span.excerpt}` at line {write.site.span.line}"
            for write in (a, b)
        )
        return f"One step gives `{a.store.cells[read(a.position)].name}` two values: {first}, and {second}."

    advice = "Effects are simultaneous. Keep the two apart with `when` or a `pre`."
    b.site.fault(build.all_of((a.when, b.when, build.equal(a.position, b.position), differ)), cause, advice)
