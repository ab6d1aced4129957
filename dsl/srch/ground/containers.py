"""Variables that hold lists and sets, as integer variables, so that solvers need know nothing of them.

A list is a length and a cell for each place. The places past its end hold their least value, so equal lists
are one state. A set is a boolean for each member that it could have. All entries of an array are equally
wide, so that a variable index picks a cell by arithmetic.

An assignment writes only what can differ. A push writes a length and one place, and adding a key one boolean.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import ClassVar

from srch.errors import Span
from srch.ground import arithmetic, comparison, limits, numbers
from srch.ground.context import Site
from srch.ground.effects import Write, code_of, effect_of
from srch.ground.encoding import Cell, Integers, cell_name, codes_of, encoding
from srch.ground.indexing import position_in
from srch.ground.lookup import locate, note_meeting
from srch.ground.sequences import as_set, gap, items_of, positional, simplest, varies
from srch.ground.symbolic import (
    BRACES,
    LIST,
    SET,
    Codebook,
    Coded,
    Membership,
    Origin,
    Picked,
    Positional,
    Store,
    Term,
    brief,
    describe,
    is_constant,
    kind_of,
    present,
)
from srch.problem import build
from srch.problem.declarations import Container, Declaration, Entry
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var
from srch.problem.problem import Condition, Effect
from srch.problem.values import Collections, Value, ValueSet, written
from srch.syntax import tree

Checked = tuple[Effect | None, Expr]  # an effect, if any, and a condition for staying in the domain


def declare(
    table: Integers,
    statement: tree.Variables,
    declared: tree.Declared,
    cells: Sequence[Cell],
    keys: Codebook | None,
    domains: Sequence[Value],
) -> Store:
    """`cells` has the domain and the first value of each list or set, and `domains` each domain once."""
    name, site = declared.name.name, table.compiler.site(statement.domain)
    store = Store(name, keys, (), object, None)
    shapes = {id(domain): _shape(site, name, domain) for domain in domains}
    if len({shape.are_lists for shape in shapes.values()}) > 1:
        raise site.error(f"The domain of `{name}` mixes lists and sets.", "Choose one kind.")
    kind = Lists if next(iter(shapes.values())).are_lists else Sets
    holder = store.container = kind(site, table, store, cells, [shapes[id(cell.domain)] for cell in cells])
    table.declarations += holder.parts(declared.name.span, statement.is_helper)
    table.note_strings(statement.domain, holder.book)
    for at, (cell, entry) in enumerate(zip(cells, holder.entries, strict=True)):
        if cell.first is None:
            conditions = [
                *holder.canonical(entry),
                holder.allows(site, build.const(at), holder.stored(at)),
            ]
            if (condition := build.all_of(conditions)) is not build.TRUE:
                table.implicit.append(Condition(condition, site.span))
        elif statement.first:
            for var, code in holder.first_codes(
                table.compiler.site(statement.first), entry, cell.first
            ).items():
                table.first[var.index] = code
    return store


def _shape(site: Site, name: str, domain: ValueSet | list[Value]) -> Collections:
    """The domain if `lists` or `subsets` made it, or else the least such domain that holds its members."""
    if isinstance(domain, ValueSet) and isinstance(domain.members, Collections):
        return domain.members
    kinds = set(map(kind_of, domain))
    if not kinds:
        raise site.error(f"A domain of `{name}` is empty.", "Give each list or set a value that it can have.")
    if kinds not in ({LIST}, {SET}):
        raise site.error(f"The values of `{name}` must be all lists, or all sets.", "Choose one kind.")
    members = [[value for _, value in items_of(site, member)] for member in domain]
    pool, sizes = as_set(site, [*chain(*members)], "A domain"), [*map(len, members)]
    return Collections(pool, min(sizes), max(sizes), are_lists=kinds == {LIST})


class Holder(ABC):
    """Reads and writes the cells of a Store whose values are lists or sets."""

    kind: ClassVar[str]
    advice: ClassVar[str]  # for an assignment of another kind of value

    entries: list[Entry]
    places: Store  # those of all entries, one entry after another
    width: int  # the places of one entry
    book: Codebook | None  # of the elements, unless they stand for themselves

    def __init__(self, store: Store, cells: Sequence[Cell]) -> None:
        self.store = store
        self._values: dict[Expr, Value] = {}
        self.domains = [cell.domain for cell in cells]
        self.labels = [cell_name(store.name, cell.key) for cell in cells]

    def stored(self, at: int | Expr) -> Value:
        """The value of an entry, in terms of its variables. It is kept, so its items are listed once."""
        if (position := self._position(at)) not in self._values:
            self._values[position] = self._value(position)
        return self._values[position]

    @abstractmethod
    def _value(self, position: Expr) -> Value: ...

    @abstractmethod
    def _effects(self, write: Write) -> Iterator[Checked]: ...

    @abstractmethod
    def _declarations(self, span: Span) -> list[Declaration]: ...

    @abstractmethod
    def edited(self, write: Write, old: Value, lands: Expr) -> Value:
        """What `+=` or `-=` makes of a value, which it leaves as it is unless `lands` holds."""

    def canonical(self, entry: Entry) -> Iterator[Expr]:
        """Conditions that leave each value one set of codes."""
        return iter(())

    def parts(self, span: Span, is_helper: bool) -> list[Declaration]:
        keys = self.store.keys
        whole = Container(
            self.store.name, span, tuple(keys.values) if keys else None, tuple(self.entries), is_helper
        )
        return [part._replace(whole=whole, is_helper=whole.is_helper) for part in self._declarations(span)]

    def _keyed_by(self, inner: Sequence[Value]) -> tuple[Value, ...]:
        keys = self.store.keys
        return tuple((key, each) for key in keys.values for each in inner) if keys else tuple(inner)

    def first_codes(self, site: Site, entry: Entry, first: Value) -> dict[Var, int]:
        """Any collection will do, so that a stack can start as `1..n` and a word as a string."""
        value, advice = first, f"Its domain is {brief(entry.domain)}."
        if isinstance(first, list | ValueSet | str | tuple):
            found = [each for _, each in items_of(site, first)]
            value = found if self.kind == LIST else as_set(site, found, "A first value")
            if all(map(self._could_hold, found)) and (codes := entry.codes(value)) is not None:
                return codes
        if self.store.keys and isinstance(first, list | dict) and len(first) == self.store.size:
            advice += " Give an array's first value cell by cell, as in `x[i: 0..2]: ... = first[i]`."
        raise site.error(f"The first value of `{entry.name}`, {brief(first)}, is outside its domain.", advice)

    def _could_hold(self, element: Value) -> bool:
        if self.book:
            return kind_of(element) in self.book.kinds
        return type(element) in (bool, self.places.type)

    def read(self, site: Site, at: int | Expr) -> Value:
        state, reads = site.context.state, site.context.reads
        if state is None or not isinstance(at, int):
            return self.stored(at)
        value = self.entries[at].value(state)
        if reads is not None:
            reads[self.labels[at]] = value
        return value

    def require_kind(self, site: Site, value: Value) -> None:
        if kind_of(value) != self.kind:
            raise site.error(
                f"`{self.store.name}` holds a {self.kind}, but is given {describe(value)}.", self.advice
            )

    def effects(self, write: Write) -> Iterator[Checked]:
        self.require_kind(write.site, write.value)
        value = write.value
        if isinstance(value, Picked) and any(map(varies, value.options)):
            # Taken one by one, the branches of `a if c else b` can each write only what differs.
            for which, option in enumerate(value.options):
                when = build.all_of((write.when, build.between(value.index, which, which)))
                if when is not build.FALSE:
                    yield from self.effects(write._replace(when=when, value=option))
            return
        yield from self._effects(write)
        yield None, build.implies(write.when, self.allows(write.site, write.position, write.value))

    def allows(self, site: Site, position: Expr, value: Value) -> Expr:
        """What an entry's domain asks of a value beyond that its cells lie in their own."""
        tests = {
            id(domain): build.TRUE
            if _is_free(domain)
            else numbers.condition_expr(comparison.contains(site, domain, value))
            for domain in {id(each): each for each in self.domains[position.lo : position.hi + 1]}.values()
        }
        if len(tests) == 1:
            return next(iter(tests.values()))
        return build.element(position, [tests.get(id(domain), build.TRUE) for domain in self.domains])

    def _position(self, at: int | Expr) -> Expr:
        return build.const(at) if isinstance(at, int) else build.clamp(at, 0, len(self.entries) - 1)

    def _among(self, position: Expr, place: Expr) -> tuple[tuple[Var, ...], Expr]:
        """The fewest cells among which a place of an entry lies, and which of them it is."""
        place = build.clamp(place, 0, self.width - 1)
        if position.lo == position.hi:
            return self.entries[position.lo].places, place
        if place.lo == place.hi:
            return self.places.cells[place.lo :: self.width], position
        return self.places.cells, build.linear([(self.width, position), (1, place)])

    def _code(self, position: Expr, place: Expr) -> Expr:
        return _picked(*self._among(position, place)) if self.width else build.ZERO

    def _assigned(self, write: Write, place: Expr, code: Expr, when: Expr = build.TRUE) -> Iterator[Checked]:
        when = build.all_of((write.when, when))
        if when is not build.FALSE and code is not self._code(write.position, place):
            yield effect_of(write.site, *self._among(write.position, place), code, when)


def _is_free(domain: ValueSet | list[Value]) -> bool:
    shape = domain.members if isinstance(domain, ValueSet) else None
    return isinstance(shape, Collections) and (shape.are_lists or shape.most - shape.least == shape.pool.size)


def _picked(cells: Sequence[Var], index: Expr) -> Expr:
    if index.lo == index.hi:
        cells, index = [cells[index.lo]], build.ZERO
    return build.element(index, [cell if cell.lo < cell.hi else build.const(cell.lo) for cell in cells])


def _require_room(site: Site, table: Integers, name: str, needed: int) -> None:
    if len(table.variables) + needed > limits.VARIABLES:
        cause = f"`{name}` needs {needed:,} variables; the limit is {limits.VARIABLES:,}."
        raise site.error(cause, "Use shorter lists, or sets of fewer things.")


class Lists(Holder):
    kind = LIST
    advice = (
        "Write `xs += [x]` to append, `xs := xs[:-1]` to drop the last, "
        "and `xs := [y for y in xs if y != x]` to remove. `list(S)` makes a list of a set or a string."
    )

    def __init__(
        self, site: Site, table: Integers, store: Store, cells: Sequence[Cell], shapes: list[Collections]
    ) -> None:
        super().__init__(store, cells)
        pools = {id(shape.pool): shape.pool for shape in shapes}
        element_type, self.book = encoding(site, store.name, list(pools.values()), None)
        codes = {key: codes_of(pool, self.book) for key, pool in pools.items()}
        self.width = max((shape.most for shape in shapes), default=0)
        _require_room(site, table, store.name, len(cells) * (self.width + 1))
        self.lengths = tuple(
            table.add(f"len({label})", Domain.between(shape.least, shape.most))
            for label, shape in zip(self.labels, shapes, strict=True)
        )
        rows = []
        for label, shape in zip(self.labels, shapes, strict=True):
            domain, order = codes[id(shape.pool)]
            used = [table.add(f"{label}[{at}]", domain, order) for at in range(shape.most)]
            blank = Domain.between(domain.lo, domain.lo)
            rows.append(
                (*used, *(table.add(f"{label}[{at}]", blank) for at in range(shape.most, self.width)))
            )
        self.places = Store(store.name, None, tuple(chain(*rows)), element_type, self.book)
        encode = self.book.code.__getitem__ if self.book else int
        self.entries = [
            Entry(*each, self.places.decode, encode)
            for each in zip(self.labels, self.domains, self.lengths, rows, strict=True)
        ]

    def _declarations(self, span: Span) -> list[Declaration]:
        name, keys = self.store.name, self.store.keys
        return [
            Declaration(f"len({name})", span, tuple(keys.values) if keys else None, self.lengths, int),
            Declaration(name, span, self._keyed_by(range(self.width)), self.places.cells, self.places.decode),
        ]

    def canonical(self, entry: Entry) -> Iterator[Expr]:
        assert entry.length
        for at, cell in enumerate(entry.places):
            is_used = build.between(entry.length, at + 1, self.width)
            yield build.any_of((is_used, build.between(cell, cell.lo, cell.lo)))

    def _value(self, position: Expr) -> Value:
        length = _picked(self.lengths, position)
        return Positional(
            length,
            self.width,
            lambda place: self.places.wrap(self._code(position, place)),
            Origin(self.store, position, kept=length),
        )

    def element(self, site: Site, at: int | Expr, index: Value, from_end: bool) -> Expr | None:
        """Where an element that is assigned stands among `places`."""
        if not all(map(_is_free, self.domains)):
            cause = f"The values of `{self.store.name}` are listed, so it can only be assigned whole."
            raise site.error(cause, "Write `xs := xs[:i] + [x] + xs[i + 1:]`, or use `lists(T, n)`.")
        place = position_in(site, positional(site, site.read(self.store, at)), index, from_end)
        if not self.width:
            return None
        return build.linear([(self.width, self._position(at)), (1, build.clamp(place, 0, self.width - 1))])

    def edited(self, write: Write, old: Value, lands: Expr) -> Value:
        if write.op is not tree.Op.ADD:
            raise write.site.error(f"`{self.store.name}` holds a list, which takes only `+=`.", self.advice)
        self.require_kind(write.site, write.value)
        more = write.value
        if lands is not build.TRUE:
            row = positional(write.site, more)
            more = Positional(build.if_else(lands, row.length, build.ZERO), row.most, row.at)
        return arithmetic.add(write.site, old, more)

    def _effects(self, write: Write) -> Iterator[Checked]:
        site, position = write.site, write.position
        new, old_length = positional(site, write.value), _picked(self.lengths, position)
        if new.length is not old_length:
            yield effect_of(site, self.lengths, position, new.length, write.when)
        if not self.width:
            return
        code_at = partial(_code_at, site, self.places, new)
        blank = build.element(position, [build.const(entry.places[0].lo) for entry in self.entries])
        origin = new.origin
        kept = origin.kept if origin and origin[:2] == (self.store, position) else None
        if kept:
            added, dropped = gap(kept, new.length), gap(new.length, old_length)
            changes = range(min(added.hi, new.most)), range(dropped.hi)
            if sum(map(len, changes)) < self.width:
                for offset in changes[0]:
                    place = simplest(build.shift(kept, offset))
                    yield from self._assigned(
                        write, place, code_at(place), build.less(build.const(offset), added)
                    )
                for offset in changes[1]:
                    place = simplest(build.shift(new.length, offset))
                    yield from self._assigned(write, place, blank, build.less(build.const(offset), dropped))
                return
        for place in map(build.const, range(self.width)):
            is_used = build.less(place, new.length) if place.lo < new.most else build.FALSE
            code = blank if is_used is build.FALSE else build.if_else(is_used, code_at(place), blank)
            yield from self._assigned(write, place, code)


def _code_at(site: Site, places: Store, xs: Positional, place: Expr) -> Expr:
    return code_of(site, places, xs.at(place), f"Each element of `{places.name}` is")


class Sets(Holder):
    kind = SET
    advice = "Put a single element in braces, as in `held += {key}`. `set(xs)` makes a set of a list."
    book: Codebook

    def __init__(
        self, site: Site, table: Integers, store: Store, cells: Sequence[Cell], shapes: list[Collections]
    ) -> None:
        super().__init__(store, cells)
        pools = list({id(shape.pool): shape.pool for shape in shapes}.values())
        _require_room(site, table, store.name, len(cells) * max((pool.size for pool in pools), default=0))
        encoding(site, store.name, pools, None)  # which refuses what no variable can hold
        self.book = site.context.codebook(pools[0]) if len(pools) == 1 else Codebook(chain(*pools))
        members = self.book.values
        self.width = len(members)
        _require_room(site, table, store.name, len(cells) * self.width)
        domains = Domain.between(0, 0), Domain.between(0, 1)
        rows = [
            tuple(table.add(f"({written(each)} in {label})", domains[each in shape.pool]) for each in members)
            for label, shape in zip(self.labels, shapes, strict=True)
        ]
        self.places = Store(store.name, None, tuple(chain(*rows)), bool, None)
        self.entries = [
            Entry(label, domain, None, row, members.__getitem__, self.book.code.__getitem__)
            for label, domain, row in zip(self.labels, self.domains, rows, strict=True)
        ]

    def _declarations(self, span: Span) -> list[Declaration]:
        return [Declaration(self.store.name, span, self._keyed_by(self.book.values), self.places.cells, bool)]

    def _value(self, position: Expr) -> Value:

        def test(site: Site, value: Value) -> Value:
            found, place = self._located(site, value)
            if found is build.FALSE:
                return False
            return Term(build.all_of((found, self._code(position, place))), bool)

        def listing() -> list[tuple[Expr | None, Value]]:
            held = (self._code(position, build.const(place)) for place in range(self.width))
            return present(zip(held, self.book.values, strict=True))

        return Membership(test, listing, Origin(self.store, position))

    def _located(self, site: Site, value: Value) -> tuple[Expr, Expr]:
        if is_constant(value):
            note_meeting(site, Coded(build.ZERO, self.book), value)
        return locate(site, self.book, value)

    def edited(self, write: Write, old: Value, lands: Expr) -> Value:
        self.require_kind(write.site, write.value)
        op = tree.Op.SUBTRACT if write.op is tree.Op.SUBTRACT else tree.Op.UNION
        other = write.value if lands is build.TRUE else Picked(lands, (BRACES, write.value))
        return arithmetic.OPERATIONS[op](write.site, old, other)

    def _effects(self, write: Write) -> Iterator[Checked]:
        site, new = write.site, write.value
        origin = new.origin if isinstance(new, Membership) else None
        is_edit = origin and origin[:2] == (self.store, write.position)
        sources = origin.touched if origin and is_edit else [new]
        if any(isinstance(each, ValueSet) and each.size > self.width for each in sources):
            is_edit, sources = False, [new]
        touched = [item for each in sources for item in items_of(site, each)]
        is_edit = is_edit and len(touched) < self.width
        for guard, value in touched:
            found, place = self._located(site, value)
            if found is build.TRUE and not is_edit:
                continue
            is_in, guard = numbers.condition_expr(comparison.contains(site, new, value)), guard or build.TRUE
            if is_edit:
                yield from self._assigned(write, place, is_in, build.all_of((guard, found)))
            yield None, build.implies(build.all_of((write.when, guard, is_in)), found)
        for at, member in enumerate(() if is_edit else self.book.values):
            is_in = numbers.condition_expr(comparison.contains(site, new, member))
            yield from self._assigned(write, build.const(at), is_in)
