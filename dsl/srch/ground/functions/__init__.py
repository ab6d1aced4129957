"""The built-in functions. Each takes its Site, then the model's arguments; its signature is its arity."""

from collections.abc import Callable

from srch.ground import numbers
from srch.ground.functions import aggregates, collections, conditions, formats, tables, text, times
from srch.ground.functions.collections import make_set
from srch.ground.functions.text import formatted, text_of
from srch.problem.values import Value

__all__ = ["FUNCTIONS", "formatted", "make_set", "text_of"]

FUNCTIONS: dict[str, Callable[..., Value]] = {
    "all": aggregates.all_hold,
    "any": aggregates.any_holds,
    "count": aggregates.count,
    "sum": aggregates.total,
    "min": aggregates.least,
    "max": aggregates.greatest,
    "abs": numbers.absolute,
    "isqrt": numbers.isqrt,
    "round": numbers.nearest,
    "alldifferent": conditions.all_different,
    "increasing": conditions.increasing,
    "circuit": conditions.circuit,
    "path": conditions.path,
    "routes": conditions.routes,
    "no_overlap": conditions.no_overlap,
    "cumulative": conditions.cumulative,
    "regular": conditions.regular,
    "len": collections.length,
    "enumerate": collections.numbered,
    "zip": collections.zipped,
    "indices": collections.indices,
    "product": collections.product,
    "subsets": collections.subsets,
    "set": collections.make_set,
    "keys": collections.keys,
    "values": collections.values,
    "items": collections.items,
    "grouped": collections.grouped,
    "sorted": collections.in_order,
    "the": collections.the,
    "sample": collections.sample,
    "visits": collections.visits,
    "grid": text.grid,
    "lines": text.lines,
    "words": text.words,
    "int": text.integer,
    "number": text.number,
    "str": text.string,
    "symbol": text.symbol,
    "time": times.time,
    "date": times.date,
    "weekday": times.weekday,
    "csv": tables.read_csv,
    "board": formats.board,
    "tsplib": formats.tsplib,
    "cvrplib": formats.cvrplib,
    "dimacs": formats.dimacs,
    "job_shop": formats.job_shop,
    "sudoku": formats.sudoku,
    "movingai": formats.movingai,
    "sokoban": formats.sokoban,
}
