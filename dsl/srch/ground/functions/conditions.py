"""The language's global conditions. Each checks its arguments, and makes a node of `problem.globals`."""

from collections.abc import Sequence
from itertools import combinations, pairwise

from srch.ground import comparison, numbers
from srch.ground.context import Site
from srch.ground.functions.aggregates import members
from srch.ground.functions.collections import entries
from srch.ground.lookup import common_codes, components, is_codable, locate, note_meeting, require_kind
from srch.ground.sequences import as_set
from srch.ground.symbolic import (
    BRACES,
    NUMBER,
    STRING,
    SYMBOL,
    Codebook,
    Item,
    Positional,
    Store,
    Term,
    brief,
    describe,
    is_constant,
    kind_of,
)
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr
from srch.problem.globals import automata, distinct, resources, tours
from srch.problem.globals.routes import routes as depot_routes
from srch.problem.globals.subcircuit import subcircuit as one_cycle
from srch.problem.values import Value


def as_value(expr: Expr, *operands: Value) -> Value:
    """A condition as a value of the language, which is a constant if all its operands are."""
    return expr is build.TRUE if is_constant(operands) else Term(expr, bool)


def _is_plain(items: Sequence[Item]) -> bool:
    """Whether every item is always present: none comes with an `if` that reads variables."""
    return all(guard is None for guard, _ in items)


def _when_present(a: Item, b: Item, condition: Value) -> Value:
    absent = [Term(build.negation(guard), bool) for guard, _ in (a, b) if guard]
    return comparison.some([*absent, condition])


def all_different(site: Site, xs: Value) -> Value:
    items = members(site, xs)
    values = [value for _, value in items]
    comparison.refuse_array(site, *values)
    kinds = [kind_of(value) for value in values[:1]]
    for value in values:
        require_kind(site, value, kinds)
    if _is_plain(items) and kinds and is_codable(kinds[0]):
        if kinds == [NUMBER]:
            return as_value(distinct.all_different(numbers.aligned(site, values)[0]), values)
        if shared := common_codes(site, values):
            constants = Codebook(filter(is_constant, values))
            for value in values if constants.values else ():
                note_meeting(site, value, constants)
            return as_value(distinct.all_different(shared[0]), values)
    site.check_size(len(items) ** 2 // 2)
    return comparison.every(
        _when_present(a, b, comparison.negate(comparison.equal(site, a[1], b[1])))
        for a, b in combinations(items, 2)
    )


def increasing(site: Site, xs: Value) -> Value:
    items = members(site, xs)
    comparison.refuse_array(site, *(value for _, value in items))
    has_no_gaps = _is_plain(items) or isinstance(xs, Positional)
    if not has_no_gaps:
        site.check_size(len(items) ** 2 // 2)
    pairs = pairwise(items) if has_no_gaps else combinations(items, 2)
    return comparison.every(_when_present(a, b, comparison.at_most(site, a[1], b[1])) for a, b in pairs)


def _nodes(site: Site, successors: Value, *others: Value) -> tuple[list[Expr], list[Value]]:
    """The successors and any other values as node numbers, and as they were given."""
    keys, values = entries(site, successors)
    book = successors.keys if isinstance(successors, Store) and successors.keys else Codebook(keys)
    given = [*values, *others]
    return [locate(site, book, value).code for value in given], given


def circuit(site: Site, next: Value) -> Value:
    nodes, given = _nodes(site, next)
    return as_value(tours.circuit(nodes), given)


def subcircuit(site: Site, next: Value) -> Value:
    nodes, given = _nodes(site, next)
    return as_value(one_cycle(nodes), given)


def path(site: Site, next: Value, first: Value) -> Value:
    nodes, given = _nodes(site, next, first)
    if len(given) > 1 and is_constant(first) and nodes[-1].hi < 0:  # it is no index
        note_meeting(site, given[0], first)
    return as_value(tours.path(nodes[-1], nodes[:-1]), given)


def routes(site: Site, next: Value, depot: Value) -> Value:
    stops, successors = entries(site, next)
    if not (is_constant(depot) and is_codable(kind_of(depot))):
        raise site.error(f"The depot of `routes` must be a constant place, not {describe(depot)}.")
    require_kind(site, depot, Codebook(stops).kinds)
    if depot in stops:
        raise site.error(
            f"The depot of `routes`, {brief(depot)}, is also an index of the array.",
            "Many routes leave the depot, so it has no successor. Index the array by the other places alone.",
        )
    for successor in successors[:1]:
        note_meeting(site, successor, depot)
    places = Codebook([depot, *stops])
    return as_value(depot_routes([locate(site, places, each).code for each in successors]), successors)


def no_overlap(site: Site, tasks: Value) -> Value:
    return _schedule(site, tasks, 1, ("start", "length"))


def cumulative(site: Site, tasks: Value, capacity: Value) -> Value:
    numbers.require_integer(site, capacity, "The capacity")
    return _schedule(site, tasks, capacity, ("start", "length", "demand"))


def _schedule(site: Site, tasks: Value, capacity: Value, fields: tuple[str, ...]) -> Value:
    context, items, ground = site.context, members(site, tasks), []
    for guard, task in items:
        kind = kind_of(task)
        if not isinstance(kind, tuple) or len(kind) != len(fields):
            raise site.error(f"Each task is a tuple ({', '.join(fields)}), not {describe(task)}.")
        parts = dict(zip(fields, components(site, task), strict=True))
        outer = context.guards
        context.assume(guard or build.TRUE)
        for field, part in parts.items():
            numbers.require_integer(site, part, f"A task's {field}")
            if field != "start":
                numbers.forbid_negative(site, part, f"A task's {field}")
        context.guards = outer
        start, length, demand = (
            numbers.as_expr(site, parts.get(f, 1)) for f in ("start", "length", "demand")
        )
        numbers.checked(site, Term(build.add(start, length)))
        ground.append((start, build.if_else(guard or build.TRUE, length, build.ZERO), demand))
    numbers.checked(site, Term(build.total(build.maximum((demand, build.ZERO)) for _, _, demand in ground)))
    expr = resources.cumulative(numbers.as_expr(site, capacity), ground)
    return as_value(expr, capacity, [task for _, task in items]) if _is_plain(items) else Term(expr, bool)


def regular(site: Site, xs: Value, moves: Value, first: Value, last: Value) -> Value:
    items = members(site, xs)
    moves = {} if moves is BRACES else moves
    if not (isinstance(moves, dict) and all(isinstance(key, tuple) and len(key) == 2 for key in moves)):
        raise site.error("The moves of `regular` must be a dict from (state, value) to a state.")
    if not is_constant([moves, first]):
        raise site.error("The moves and the first state of `regular` must be constant.")
    if kind_of(last) in (NUMBER, SYMBOL, STRING):
        raise site.error(
            f"The last states of `regular` are a set, not {describe(last)}.", "Put the state in braces."
        )
    finals = as_set(site, last, "The last states of `regular`")
    states = Codebook(as_set(site, [*(state for state, _ in moves), *moves.values()], "`regular`"))
    require_kind(site, first, states.kinds)
    states = Codebook([*states.values, *as_set(site, [first], "`regular`")])
    accepting = Domain.of(
        code for state, code in states.code.items() if comparison.contains(site, finals, state)
    )
    letters = Codebook(letter for _, letter in moves)
    rows = {
        (states.code[state], letters.code[letter]): states.code[to] for (state, letter), to in moves.items()
    }
    table = build.table(rows, -1)
    for _, value in items:
        note_meeting(site, value, letters)
    word = [locate(site, letters, value).code for _, value in items]
    if _is_plain(items):
        return as_value(
            automata.regular(word, table, states.code[first], accepting), [value for _, value in items]
        )
    state: Expr = build.const(states.code[first])
    for (guard, _), letter in zip(items, word, strict=True):
        state = build.if_else(guard or build.TRUE, build.lookup(table, (state, letter)), state)
    return Term(build.member(state, accepting), bool)
