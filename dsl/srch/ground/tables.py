"""`param staff: table(...)`: its columns as the model declares them, and its rows as they are given."""

from collections.abc import Callable, Iterable

from srch.data import kinds, times
from srch.data.cells import BadValue, quoted
from srch.data.grids import TableRequest
from srch.data.tables import DeclaredColumn, read_table
from srch.errors import ModelError, NotGiven, did_you_mean
from srch.ground.context import Site
from srch.ground.names import Names
from srch.ground.parameters import EXPRESSION_STARTS, Typed, Written, parsed
from srch.ground.sequences import as_set
from srch.ground.symbolic import DICT, LIST, SET, describe, kind_of
from srch.problem.values import Value
from srch.syntax import tree

_KINDS = "A kind is text, int, number, bool, time, date, a constant collection, or list(KIND)."
_HABITS = {
    **dict.fromkeys(("str", "string", "String"), "text"),
    **dict.fromkeys(("float", "decimal", "real", "double", "money"), "number"),
    **dict.fromkeys(("duration", "minutes"), "time"),
    "integer": "int",
    "boolean": "bool",
    "list": "list(text)",
}


class TableParameter:
    def __init__(self, statement: tree.Table, names: Names, evaluate: Callable[[tree.Expr], Value]) -> None:
        self.statement = statement
        self.names = names
        self.evaluate = evaluate

    def default(self) -> Value:
        span, name = self.statement.name
        if self.statement.value is None:
            for column in self.statement.columns:
                self._column(column)  # the declaration's own errors come first
            advice = f"Give it with `-p {name}=@{name}.csv` or `--data`, or add `= ...` for a default."
            raise NotGiven(f"The table `{name}` is not given.", advice, span)
        return self.rows(Written(self.statement.value))

    def rows(self, given: object) -> Value:
        (span, name), context = self.statement.name, self.names.context
        columns = list(map(self._column, self.statement.columns))
        if isinstance(given, Typed):
            # A header may start with a quote, but an expression has no line break.
            is_expression = given.text.startswith(EXPRESSION_STARTS) and "\n" not in given.text
            given = Written(parsed(name, given.text)) if is_expression else given.text
        from_model = isinstance(given, Written)
        if isinstance(given, Written):
            given = self.evaluate(given.expr)
            given = context.origins.get(given, given) if isinstance(given, str) else given
        table = read_table(
            given, columns, TableRequest(span, context.budget.check, context.note_unrounded, name), from_model
        )
        count = max(map(len, table.values()), default=0)
        Site(context, span).check_size(count)
        # Filling copies of one row, a column at a time, is quicker than making each row from its cells.
        blank = dict.fromkeys(table)
        rows = [blank.copy() for _ in range(count)]
        for key, column in table.items():
            for row, value in zip(rows, column, strict=True):
                row[key] = value
        self.names.sources[id(rows)] = rows, table
        return rows

    def _column(self, declared: tree.Column) -> DeclaredColumn:
        name, kind = declared.name.name, self._kind(declared.kind)
        if declared.default is None:
            return DeclaredColumn(name, kind)
        default = self.evaluate(declared.default)
        try:
            return DeclaredColumn(
                name, kind, kind.reader([default], kinds.Conventions(from_model=True))(default)
            )
        except BadValue as error:
            item = f"holds {quoted(error.item)}" if error.item else ""
            cause = f"The default of `{name}` {item or 'is ' + quoted(default)}, which {error.cause}."
            raise ModelError(cause, error.advice, declared.default.span) from None

    def _kind(self, expr: tree.Expr) -> kinds.ColumnKind:
        match expr:
            case tree.Name(name=name) if name in kinds.NAMED:
                return kinds.NAMED[name]
            case tree.Name(name=name) if name not in self.names.values:
                habit = f"Write `{_HABITS[name]}`." if name in _HABITS else ""
                advice = habit or did_you_mean(name, [*kinds.NAMED, *self.names.values]) or _KINDS
                raise ModelError(f"`{name}` is no kind of column.", advice, expr.span)
            case tree.Call(function=tree.Name(name="list"), arguments=(inner,), keywords=()):
                if isinstance(item := self._kind(inner), kinds.ListKind):
                    raise ModelError("A cell cannot hold a list of lists.", "Use a row for each.", expr.span)
                return kinds.ListKind(item)
            case tree.Subscript(target=tree.Name(name="list")):
                raise ModelError("`list` takes round brackets.", "Write it as in `list(text)`.", expr.span)
        members, site = self.evaluate(expr), Site(self.names.context, expr.span)
        if kind_of(members) not in (SET, LIST, DICT) and not isinstance(members, tuple):
            raise site.error(f"`{expr.span.excerpt}` is {describe(members)}, and no kind of column.", _KINDS)
        return kinds.MemberKind(as_set(site, members, "A column's kind"), expr.span.excerpt)


def with_times_written(tables: Iterable[tree.Table]) -> Callable[[Value], Value]:
    """A function that writes out the times and dates in rows of these tables, known by their columns."""
    writers = {"time": times.time_text, "date": times.date_text}
    by_columns = {}
    for table in tables:
        own = {each.name.name: each.kind.name for each in table.columns if isinstance(each.kind, tree.Name)}
        if timed := {name: writers[kind] for name, kind in own.items() if kind in writers}:
            by_columns[tuple(each.name.name for each in table.columns)] = timed

    def readable(value: Value) -> Value:
        if not by_columns or type(value) not in (list, dict):
            return value
        if type(value) is list:
            return [*map(readable, value)]
        timed = by_columns.get(tuple(value), {})
        return {
            key: timed[key](item) if key in timed and type(item) is int else readable(item)
            for key, item in value.items()
        }

    return readable
