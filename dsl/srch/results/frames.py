"""A table of an answer as a DataFrame."""

from decimal import Decimal
from typing import Any

import pandas

from srch.errors import UsageError, did_you_mean
from srch.results.answers import Plan, State, plain
from srch.results.tables import tables_of


def frame_of(answer: Plan | State | None, name: str | None) -> Any:
    tables = {} if answer is None else tables_of(answer)
    if not tables:
        raise UsageError("There is no answer to make a table of.", "Look at the result's `status` first.")
    if name is not None and name not in tables:
        advice = did_you_mean(str(name), tables) or f"Its tables are: {', '.join(tables)}."
        raise UsageError(f"The answer has no table `{name}`.", advice)
    titles, rows, labels = tables[name or next(iter(tables))]
    cells = [
        [float(cell) if isinstance(cell, Decimal) else plain(cell) for cell in row[labels:]] for row in rows
    ]
    names = [tuple(plain(cell, hashable=True) for cell in row[:labels]) for row in rows]
    index = None
    if labels > 1:
        index = pandas.MultiIndex.from_tuples(names, names=titles[:labels])
    elif labels:
        index = pandas.Index([each for (each,) in names], name=titles[0] or None, tupleize_cols=False)
    columns = pandas.Index([plain(title, hashable=True) for title in titles[labels:]], tupleize_cols=False)
    return pandas.DataFrame(cells, index, columns if titles else None)
