"""Effects: from assignments as written to plain simultaneous ones, with their domain checks and conflicts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, product
from typing import NamedTuple

from srch.errors import ModelError
from srch.ground import arithmetic, comparison, numbers
from srch.ground.context import Code, Frame, Site, known
from srch.ground.indexing import list_and_index, negative_literals, place
from srch.ground.lookup import common_codes, components, locate, note_meeting
from srch.ground.names import Names
from srch.ground.scope import Scope
from srch.ground.symbolic import (
    LIST,
    NUMBER,
    SET,
    Coded,
    Store,
    Term,
    a_kind,
    brief,
    columns_of,
    describe,
    holds_strings,
    is_constant,
    kind_of,
    number_type,
)
from srch.problem import build
from srch.problem.expr import Expr, Var
from srch.problem.problem import Condition, Effect, Reader
from srch.problem.rewrite import columns
from srch.problem.values import Value
from srch.syntax import tree

_PAIR_STEPS = 10  # what setting one write against another costs, in steps of evaluation


class Write(NamedTuple):
    site: Site
    store: Store
    position: Expr
    when: Expr
    value: Value
    op: tree.Op | None  # None for `:=`. An amount to subtract from a number or point is negated, and added

    @property
    def adds(self) -> bool:
        return self.op is not None


class _Assignment(NamedTuple):
    site: Site
    store: Store
    key: Code | None
    value: Code
    op: tree.Op | None
    from_end: bool  # whether the last index is a negative literal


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
                negative_literals(assignment.key)[-1:] == [True],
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
            for site, target, key, code, op, from_end in self._assignments:
                store, position = _cell(site, target, key(frame), from_end) if key else (target, build.ZERO)
                value = code(frame)
                if op is tree.Op.UNION and not store.container:
                    advice = "For a condition, write `x := x or y`."
                    raise site.error(f"`|=` is for sets, and `{store.name}` holds none.", advice)
                if op is tree.Op.SUBTRACT and not store.container:
                    value = arithmetic.minus(site, value)
                if position is not None and when is not build.FALSE:
                    yield Write(site, store, position, when, value, op)
            context.guards = outer


def _cell(site: Site, store: Store, key: Value, from_end: bool) -> tuple[Store, Expr | None]:
    """What a key names: a cell of an array, or an element of a list. None if there is no such thing."""
    split = list_and_index(store, key) if store.keys else (None, key)
    at = place(site, store, split[0] if split else key) if store.keys else 0
    if at is None:
        return store, None
    if split:
        return store.container.places, store.container.element(site, at, split[1], from_end)
    return store, build.const(at) if isinstance(at, int) else build.clamp(at, 0, store.size - 1)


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
    if assignment.key and not store.keys and not (store.container and store.container.kind == LIST):
        advice = f"Assign it whole, as in `{name} := ...`."
        if store.container:
            advice = f"Write `{name} += {{x}}` to add to a set, and `{name} -= {{x}}` to remove."
        raise ModelError(f"`{name}` is not an array.", advice, assignment.span)
    return store


def settle(writes: Sequence[Write]) -> tuple[list[Effect], list[Condition]]:
    """Plain effects and the checks that they stay in their domains. Conflicts are recorded as faults."""
    by_store: dict[int, list[Write]] = {}
    for write in writes:
        by_store.setdefault(id(write.store), []).append(write)
    effects, checks = [], []
    for group in by_store.values():
        container = group[0].store.container
        plain = _edit_in_turn(group) if container else _add_up(group)
        for write in plain:
            parts = list(container.effects(write)) if container else [_encode(write)]
            effects += [effect for effect, _ in parts if effect]
            fits = build.all_of(fits for _, fits in parts) if container else parts[0][1]
            if fits is not build.TRUE:
                checks.append(Condition(fits, write.site.span, write.store.name))
        for rivals in _rivals(plain):
            for some in combinations(rivals, 2) if container else [rivals]:
                _forbid_conflict(some)
        for pair in product(plain, by_store.get(id(container.places), ())) if container else ():
            _forbid_overlap(*pair)
    return effects, checks


def _by_position(writes: Iterable[Write]) -> dict[Expr, list[Write]]:
    groups: dict[Expr, list[Write]] = {}
    for write in writes:
        groups.setdefault(write.position, []).append(write)
    return groups


def _meetings(positions: Sequence[Expr]) -> Iterable[tuple[Expr, Expr]]:
    """The pairs of different positions that could be one cell."""
    moving = [position for position in positions if position.lo < position.hi]
    if not moving:
        return ()
    var = moving[0].sole
    if var and var.domain.size <= 4 * len(moving) and all(position.sole is var for position in moving):
        # A shift or rotation by one variable: trying its values is quicker than comparing every pair.
        crowds: dict[tuple[Expr, ...], None] = {}
        for cells in zip(*columns(positions, list(var.domain)), strict=True):
            if len(set(cells)) < len(cells):
                at: dict[int, list[Expr]] = {}
                for cell, position in zip(cells, positions, strict=True):
                    at.setdefault(cell, []).append(position)
                crowds |= dict.fromkeys(map(tuple, at.values()))
        return dict.fromkeys(pair for crowd in crowds for pair in combinations(crowd, 2))
    fixed = [position for position in positions if position.lo == position.hi]
    return chain(combinations(moving, 2), product(moving, fixed))


def _rivals(writes: Sequence[Write]) -> Iterator[Sequence[Write]]:
    """Groups of writes that must agree if they fall on one cell. Only a pair may differ in position."""
    groups = _by_position(writes)
    yield from (group for group in groups.values() if len(group) > 1)
    if not all(write.adds for write in writes):
        for here, there in _meetings(list(groups)):
            yield from ((a, b) for a, b in product(groups[here], groups[there]) if not (a.adds and b.adds))


def _add_up(writes: Sequence[Write]) -> list[Write]:
    """Give each position that is added to one write: its old value plus all that lands on that cell."""
    additions = _by_position(write for write in writes if write.adds)
    meets = {position: [position] for position in additions}
    for here, there in _meetings(list(additions)):
        writes[0].site.context.spend(_PAIR_STEPS, writes[0].site.span)
        meets[here].append(there)
        meets[there].append(here)
    summed = [write for write in writes if not write.adds]
    for position, own in additions.items():
        site, store = own[0].site, own[0].store
        when = build.any_of(write.when for write in own)
        amounts = []
        site.context.spend(_PAIR_STEPS * (len(meets[position]) - 1), site.span)
        for other in meets[position]:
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
        summed.append(Write(site, store, position, when, value, tree.Op.ADD))
    return summed


def _edit_in_turn(writes: Sequence[Write]) -> list[Write]:
    """As `_add_up`, for lists and sets. The `+=` and `-=` that land on one apply in the order written."""
    edits = [write for write in writes if write.adds]
    edited = [write for write in writes if not write.adds]
    for position, own in _by_position(edits).items():
        site, store = own[0].site, own[0].store
        when = build.any_of(write.when for write in own)
        value = site.read(store, position.lo if position.lo == position.hi else position)
        site.context.spend(_PAIR_STEPS * len(edits), site.span)
        for edit in edits:
            is_met = build.TRUE if edit.when is when else edit.when
            if (lands := build.all_of((build.equal(position, edit.position), is_met))) is not build.FALSE:
                value = store.container.edited(edit, value, lands)
        edited.append(own[0]._replace(when=when, value=value))
    return edited


def _note_constants(site: Site, cell: Value, value: Value) -> None:
    """A step that assigns a misspelt string would leave the domain, and so never apply."""
    if isinstance(value, Coded):
        note_meeting(site, cell, value.book)
    elif is_constant(value):
        note_meeting(site, cell, value)
    elif holds_strings(kind_of(value)):
        for pair in zip(components(site, cell), value, strict=True):
            _note_constants(site, *pair)


def _encode(write: Write) -> tuple[Effect, Expr]:
    site, store, position, when, value, _ = write
    return effect_of(site, store.cells, position, code_of(site, store, value), when)


def code_of(site: Site, store: Store, value: Value, subject: str = "") -> Expr:
    """A value that is to be stored. `subject` begins the error for one of the wrong kind."""
    if store.book and kind_of(value) in store.book.kinds:
        code = locate(site, store.book, value).code
        _note_constants(site, store.wrap(code), value)
        return code
    if not store.book and number_type(value) in (bool, store.type):
        return numbers.as_expr(site, value)
    holds = (
        a_kind(store.book.kinds[0]) if store.book else "a condition" if store.type is bool else "an integer"
    )
    advice = ""
    if kind_of(value) in (LIST, SET) and not subject:
        advice = "A variable that holds a list or a set has a domain such as `lists(T, 7)` or `subsets(T)`."
    raise site.error(f"{subject or f'`{store.name}` holds'} {holds}, but is given {describe(value)}.", advice)


def effect_of(
    site: Site, cells: tuple[Var, ...], position: Expr, code: Expr, when: Expr
) -> tuple[Effect, Expr]:
    """The effect, and the condition that it stays in the domain."""
    if position.lo == position.hi:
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


def _forbid_overlap(whole: Write, element: Write) -> None:
    entry = build.quotient(element.position, build.const(whole.store.container.width))
    element.site.fault(
        build.all_of((whole.when, element.when, build.equal(whole.position, entry))),
        lambda read: f"One step assigns both `{whole.store.label(read(entry))}` and an element of it.",
        "Make the whole list in one assignment, as in `xs := xs[:i] + [x] + xs[i + 1:]`.",
    )


def _forbid_conflict(rivals: Sequence[Write]) -> None:
    rivals = sorted(rivals, key=lambda write: write.site.span.start)
    site = rivals[-1].site
    site.context.spend(_PAIR_STEPS * len(rivals), site.span)
    if len(rivals) == 2:
        a, b = rivals
        differ = numbers.condition_expr(comparison.negate(comparison.equal(site, a.value, b.value)))
        conflict = build.all_of((a.when, b.when, build.equal(a.position, b.position), differ))
    else:
        conflict = _vary(site, [write.value for write in rivals], [write.when for write in rivals])

    def cause(read: Reader) -> str:
        (first, a), *others = [(known(write.value, read), write) for write in rivals if read(write.when)]
        second, b = next(other for other in others if other[0] != first)
        one, two = (
            f"{brief(value)} by `{write.site.span.excerpt}` at line {write.site.span.line}"
            for value, write in ((first, a), (second, b))
        )
        return f"One step gives `{a.store.label(read(a.position))}` two values: {one}, and {two}."

    site.fault(conflict, cause, "Effects are simultaneous. Keep the two apart with `when` or a `pre`.")


def _vary(site: Site, values: Sequence[Value], whens: Sequence[Expr]) -> Expr:
    """That the values whose conditions hold are not all equal: the least is below the greatest."""
    if kind_of(values[0]) == NUMBER:
        codes = numbers.aligned(site, values)[0]
    elif shared := common_codes(site, values):
        codes = shared[0]
    else:
        places = columns_of([components(site, value) for value in values])
        return build.any_of(_vary(site, place, whens) for place in places)
    lo, hi = build.const(min(code.lo for code in codes)), build.const(max(code.hi for code in codes))
    least = build.minimum(build.if_else(when, code, hi) for when, code in zip(whens, codes, strict=True))
    greatest = build.maximum(build.if_else(when, code, lo) for when, code in zip(whens, codes, strict=True))
    return build.less(least, greatest)
