"""The `csv` function: a table's text, as people and spreadsheets save it, to rows."""

from srch.ground.context import Site
from srch.ground.functions.text import require_text
from srch.ground.sequences import constants
from srch.problem.values import Value


def read_csv(site: Site, table: Value, key: Value = None, *, text: Value = None) -> Value:
    from srch.data import grids, undeclared  # most models read no table

    names = [] if text is None else [text] if isinstance(text, str) else constants(site, text, "`text`")
    if isinstance(table, list):
        constants(site, table, "`csv`")
    else:
        table = site.context.origins.get(require_text(site, table), table)
    return undeclared.read_csv(
        table,
        None if key is None else require_text(site, key),
        [require_text(site, name) for name in names],
        grids.TableRequest(site.span, site.context.budget.check, site.context.note_unrounded),
    )
