"""Functions that read published formats. The readers are in `srch.data.formats`, and load on first use."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import TYPE_CHECKING

from srch.errors import ModelError
from srch.ground import limits, numbers
from srch.ground.context import Site
from srch.ground.functions.text import file_of, picture, require_text
from srch.ground.sequences import constants
from srch.problem.domain import Domain
from srch.problem.values import Value, ValueSet

if TYPE_CHECKING:
    from srch.data.formats.text import Line, Text

# A name such as `data/a280.tsp` or `ft06`, given where the text of that file was meant.
_FILE_NAME = re.compile(r"(?=.{1,200}$)(?:[\w~.:-]*[/\\])*(?:[\w-]+\.[a-z]{3,4}|[a-z]{2,3}[0-9]{1,2})")


def tsplib(site: Site, text: Value) -> Value:
    from srch.data.formats.tsplib import read_tour

    with _reading(site, text) as source:
        tour = read_tour(source)
    _check_decimals(site, tour.distance.values())
    return tour._asdict() | {"nodes": _numbered(tour.nodes), "fixed": ValueSet.of(tour.fixed)}


def cvrplib(site: Site, text: Value) -> Value:
    from srch.data.formats.tsplib import read_routing

    with _reading(site, text) as source:
        routing = read_routing(source)
    _check_decimals(site, [routing.capacity, *routing.demand.values(), *routing.distance.values()])
    return routing._asdict() | {"nodes": _numbered(routing.nodes), "depots": ValueSet.of(routing.depots)}


def dimacs(site: Site, text: Value) -> Value:
    from srch.data.formats.dimacs import read_graph

    with _reading(site, text) as source:
        graph = read_graph(source)
    return {
        "nodes": ValueSet.of(graph.nodes),
        "edges": ValueSet.of(graph.edges),
        "neighbours": {node: ValueSet.of(others) for node, others in graph.neighbours.items()},
    }


def job_shop(site: Site, text: Value, number: Value = 1) -> Value:
    from srch.data.formats.job_shop import read_shop

    with _reading(site, text) as source:
        return read_shop(source, numbers.constant_integer(site, number, "A job shop's number"))


def sudoku(site: Site, text: Value, number: Value = 1, box: Value = 3) -> Value:
    from srch.data.formats.sudoku import read_sudoku

    if (side := numbers.constant_integer(site, box, "The side of a box")) < 1:
        raise site.error(f"The side of a box cannot be {side}.", "It is 3 in a sudoku of 9 by 9.")
    with _reading(site, text) as source:
        return read_sudoku(source, numbers.constant_integer(site, number, "A puzzle's number"), side)


def movingai(site: Site, text: Value) -> Value:
    from srch.data.formats.movingai import read_map

    with _reading(site, text) as source:
        return read_map(source)


def sokoban(site: Site, text: Value, number: Value = 1) -> Value:
    from srch.data.formats.sokoban import read_level

    with _drawing(site, text) as (source, rows):
        return read_level(source, rows, numbers.constant_integer(site, number, "A level's number"))


def board(site: Site, text: Value, marks: Value) -> Value:
    from srch.data.formats.board import read_board

    with _drawing(site, text) as (source, rows):
        return read_board(source, rows, require_text(site, marks))


@contextmanager
def _reading(site: Site, text: Value) -> Iterator[Text]:
    """Hand a text to a reader, and place the reader's errors at the call."""
    from srch.data.formats.text import Text

    def spend(count: int) -> None:
        if count > limits.COLLECTION:
            cause = (
                f"is too large: it takes {count:,} values, and at most {limits.COLLECTION:,} can be listed."
            )
            raise source.error(cause, "Try a smaller problem.")
        site.check_size(count)

    file = file_of(site, require_text(site, text))
    source = Text(f"`{file}`" if file else "the text", text, spend)
    try:
        yield source
    except ModelError as error:
        is_name = not file and _FILE_NAME.fullmatch(text)
        advice = f"If `{text}` is a file, put `@` before its name." if is_name else error.advice
        raise ModelError(error.cause, advice, error.span or site.span) from None


@contextmanager
def _drawing(site: Site, drawing: Value) -> Iterator[tuple[Text, list[Line]]]:
    """As with `grid`, a drawing is a text, which loses its indentation, or a list of rows."""
    from srch.data.formats.text import Line

    if isinstance(drawing, list | tuple):
        listed = (constants(site, row, "A row") for row in drawing)
        rows, top = ["".join(require_text(site, mark) for mark in row) for row in listed], 0
        drawing = "\n".join(rows)
    else:
        rows, top, _ = picture(site, require_text(site, drawing))
    with _reading(site, drawing) as source:
        source.spend(len(rows))
        yield source, [Line(source.name, number, row) for number, row in enumerate(rows, top + 1)]


def _numbered(nodes: list[int]) -> ValueSet:
    """Ascending numbers as a set, which is a range if none is skipped."""
    is_range = nodes[-1] - nodes[0] == len(nodes) - 1
    return ValueSet(Domain.between(nodes[0], nodes[-1])) if is_range else ValueSet.of(nodes)


def _check_decimals(site: Site, values: Iterable[int | Decimal]) -> None:
    for value in values:
        if isinstance(value, Decimal):
            numbers.checked(site, value)
