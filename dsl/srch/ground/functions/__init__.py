"""The built-in functions. Each takes its Site, then the model's arguments; its signature is its arity."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import cast

from srch.ground import numbers, objectives, sequences
from srch.ground.functions import aggregates, collections, rounding, text
from srch.ground.functions.collections import make_set
from srch.ground.functions.text import formatted, on_any_text, text_of
from srch.problem.values import Value

__all__ = ["FUNCTIONS", "ROUNDED", "formatted", "function_named", "make_set", "rounding", "text_of"]

ROUNDED = ("round", "floor", "ceil", "sqrt")  # their arguments may use `/`

# Those that few models call are named as "module:function", so that other models do not import them.
FUNCTIONS: dict[str, Callable[..., Value] | str] = {
    "all": aggregates.all_hold,
    "any": aggregates.any_holds,
    "count": aggregates.count,
    "sum": aggregates.total,
    "prod": aggregates.product,
    "min": aggregates.least,
    "max": aggregates.greatest,
    "abs": numbers.absolute,
    "isqrt": numbers.isqrt,
    "round": rounding.nearest,
    "floor": rounding.floor,
    "ceil": rounding.ceil,
    "sqrt": rounding.sqrt,
    "gcd": "integers:gcd",
    "lcm": "integers:lcm",
    "penalty": objectives.penalty,
    "alldifferent": "conditions:all_different",
    "increasing": "conditions:increasing",
    "circuit": "conditions:circuit",
    "subcircuit": "conditions:subcircuit",
    "connected": "graphs:connected",
    "path": "conditions:path",
    "routes": "conditions:routes",
    "no_overlap": "conditions:no_overlap",
    "cumulative": "conditions:cumulative",
    "regular": "conditions:regular",
    "len": collections.length,
    "enumerate": collections.numbered,
    "zip": collections.zipped,
    "reversed": sequences.backwards,
    "pairs": collections.pairs,
    "get": collections.get,
    "indices": collections.indices,
    "product": collections.product,
    "subsets": collections.subsets,
    "lists": collections.lists,
    "list": collections.make_list,
    "set": collections.make_set,
    "keys": collections.keys,
    "values": collections.values,
    "items": collections.items,
    "grouped": collections.grouped,
    "sorted": collections.in_order,
    "the": collections.the,
    "sample": collections.sample,
    "visits": collections.visits,
    "distances": "graphs:distances",
    "grid": text.grid,
    "lines": on_any_text(text.lines),
    "words": on_any_text(text.words),
    "split": on_any_text(text.split),
    "join": text.join,
    "lower": on_any_text(text.lower),
    "upper": on_any_text(text.upper),
    "int": on_any_text(text.integer),
    "number": on_any_text(text.number),
    "str": text.string,
    "symbol": on_any_text(text.symbol),
    "time": "times:time",
    "date": "times:date",
    "weekday": "times:weekday",
    "csv": "tables:read_csv",
    "board": "formats:board",
    "tsplib": "formats:tsplib",
    "cvrplib": "formats:cvrplib",
    "dimacs": "formats:dimacs",
    "job_shop": "formats:job_shop",
    "sudoku": "formats:sudoku",
    "movingai": "formats:movingai",
    "sokoban": "formats:sokoban",
}


def function_named(name: str) -> Callable[..., Value]:
    if isinstance(entry := FUNCTIONS[name], str):
        return cast(Callable[..., Value], resolve_name(f"{__name__}.{entry}"))
    return entry
