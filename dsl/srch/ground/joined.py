"""`join(xs)` of variables in a comparison. It could be too many texts to list, so it goes by characters."""

from srch.ground import comparison
from srch.ground.context import Site
from srch.ground.functions import text
from srch.ground.lookup import possible
from srch.ground.sequences import items_of, positional, varies
from srch.ground.slices import sliced
from srch.ground.symbolic import STRING, Coded, Filtered, Positional, Term, is_constant, kind_of
from srch.problem.values import Value, ValueSet
from srch.syntax.tree import Op


class Characters:
    """A text, as the list of its characters. Only `compare` ever sees one."""

    def __init__(self, characters: Positional) -> None:
        self.characters = characters


def join(site: Site, xs: Value) -> Value:
    if site.context.state is not None or is_constant(xs):
        return text.join(site, xs)
    items = [(guard, text.text_of(site, part)) for guard, part in items_of(site, xs)]
    parts = [each for _, part in items for each in (possible(part) if isinstance(part, Coded) else [part])]
    if any(len(part) != 1 for part in parts):
        return text.join(site, xs)
    return Characters(positional(site, Filtered(items)))


def compare(site: Site, op: Op, a: Value, b: Value) -> Value:
    """`==`, `!=`, `in` or `not in`."""
    holds = _equal(site, a, b) if op in (Op.EQ, Op.NE) else _is_in(site, a, b)
    return holds if op in (Op.EQ, Op.IN) else comparison.negate(holds)


def _characters(site: Site, value: Value) -> Positional:
    if isinstance(value, Characters):
        return value.characters
    if kind_of(value) != STRING:
        comparison.equal(site, "", value)  # raises the error for different kinds
    return positional(site, value)


def _equal(site: Site, a: Value, b: Value) -> Value:
    if Characters not in (type(a), type(b)):
        return comparison.equal(site, a, b)
    return comparison.equal(site, _characters(site, a), _characters(site, b))


def _is_in(site: Site, a: Value, b: Value) -> Value:
    if Characters not in (type(a), type(b)):
        return comparison.is_in(site, a, b)
    part = _characters(site, a)
    if isinstance(b, Characters) or kind_of(b) == STRING:
        whole = _characters(site, b)
        length = part.most if part.length.lo == part.most else Term(part.length)
        starts = (sliced(site, whole, at, None, None) for at in range(whole.most + 1))
        return comparison.some(
            comparison.equal(site, part, sliced(site, rest, None, length, None)) for rest in starts
        )
    items = items_of(site, b)
    if part.length.lo == part.most > 0 and not varies(b) and all(type(word) is str for _, word in items):
        # A row of fixed length is looked up in one table, however long the word list is.
        rows = ValueSet.of(tuple(word) for _, word in items if len(word) == part.most)
        return comparison.is_in(site, tuple(each for _, each in part.items), rows)
    return comparison.among(site, [(guard, _characters(site, word)) for guard, word in items], part)
