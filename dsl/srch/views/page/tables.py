"""Values that have no better picture: a grid with headings, a list in which changes stand out, or text."""

from collections.abc import Iterable, Sequence
from itertools import product

from srch.problem.declarations import Named
from srch.problem.values import Value, as_text, written
from srch.results.tables import grid_of, rows_in
from srch.views.page.film import TINTS, Data, Look, Tape, text_of
from srch.views.page.meaning import Meaning, Palette, Shown, found
from srch.views.terminal import printable

MOST_ROWS = 400
_MOST_CELLS = 20_000  # of a grid
_LONGEST_TEXT = 4000
_BLANKS = {"": "", " ": "", ".": "", "-": ""}


def table(frames: Sequence[dict[str, str]], title: str = "", **more: object) -> Data:
    """A name that a frame lacks is hidden in it."""
    names = list(dict.fromkeys(name for frame in frames for name in frame))
    tape = Tape()
    for frame in frames:
        tape.cut(
            (row, Look("value", frame[name]) if name in frame else Look())
            for row, name in enumerate(names[:MOST_ROWS])
        )
    return table_picture(names, tape, title) | more


def table_picture(names: Sequence[str], tape: Tape, title: str) -> Data:
    rest = max(0, len(names) - MOST_ROWS)
    return {"kind": "table", "title": title, "names": names[:MOST_ROWS], "rest": rest, "tape": tape.data()}


def variables(named: Sequence[Named], states: Sequence[Sequence[int]]) -> Data:
    entries = [(entry.name, each, at) for each in named for at, entry in enumerate(each.entries)]
    tape = Tape()
    for codes in states:
        values = (text_of(written(each.value_at(at, codes))) for _, each, at in entries[:MOST_ROWS])
        tape.cut((row, Look("value", text)) for row, text in enumerate(values))
    return table_picture([text_of(name) for name, *_ in entries], tape, "Variables")


def grid(frames: Sequence[Shown]) -> Data | None:
    """A dict keyed by pairs, such as a roster. Where values repeat, each has a colour."""
    if not all(isinstance(frame.value, dict) for frame in frames):
        return None
    whole = grid_of({key: None for frame in frames for key in frame.value})
    if whole is None or len(whole.rows) * len(whole.titles) > _MOST_CELLS:
        return None
    rows, columns, meaning = [row[0] for row in whole.rows], whole.titles[1:], frames[0].meaning
    items = {text_of(item): item for frame in frames for item in frame.value.values()}
    labels = [item for item in items.values() if not isinstance(item, int) and not _is_blank(meaning, item)]
    is_coloured = not meaning.colours and 0 < len(labels) <= min(TINTS, len(frames[0].value) // 2)
    palette = Palette(labels if is_coloured else meaning.colours.values())

    def look(pair: Value, item: Value, said: Meaning) -> Look:
        if item is None or item is False or _is_blank(said, pair, item):
            return Look()
        is_its_own = is_coloured or (item is True and not said.colours)
        colour, name = item if is_its_own else found(said.colours, pair, item), found(said.names, pair, item)
        text = text_of(name if name is not None else "✓" if item is True else item)
        return Look("value", text) if colour is None else Look("painted", text, tint=palette.tint(colour))

    key, tape = palette.key(), Tape()
    for value, said in frames:
        tape.cut(enumerate(look(pair, value.get(pair), said) for pair in product(rows, columns)))
    headings = (
        [meaning.rows.get(row, row) for row in rows],
        [meaning.columns.get(each, each) for each in columns],
    )
    return _grid_picture(*headings, tape) | {"key": key}


def _is_blank(meaning: Meaning, *things: Value) -> bool:
    return found(meaning.blanks or _BLANKS, *things) is not None


def listing(values: Sequence[Value]) -> Data | None:
    """A list of rows, such as a timetable. They are numbered, unless they keep the same names."""
    tables = [table for table in map(rows_in, values) if table]
    if len(tables) < len(values) or any(table.titles != tables[0].titles for table in tables):
        return None
    names = {tuple(row[0] for row in table.rows) for table in tables} if tables[0].labels else set()
    first = int(len(names) == 1)
    width = max(len(table.rows[0]) for table in tables) - first
    height = min(max(len(table.rows) for table in tables), _MOST_CELLS // width)
    tape = Tape()
    for table in tables:
        cells = {(r, c): cell for r, row in enumerate(table.rows) for c, cell in enumerate(row[first:])}
        texts = (cells.get(pair) for pair in product(range(height), range(width)))
        tape.cut(enumerate(Look() if cell is None else Look("value", text_of(cell)) for cell in texts))
    rows = names.pop()[:height] if first else range(1, height + 1)
    return _grid_picture(rows, tables[0].titles[first:] or [""] * width, tape)


def _grid_picture(rows: Iterable[Value], columns: Iterable[Value], tape: Tape) -> Data:
    return {
        "kind": "grid",
        "rows": [*map(text_of, rows)],
        "columns": [*map(text_of, columns)],
        "tape": tape.data(),
    }


def captioned(pictures: Sequence[Data | None], values: Sequence[Sequence[Value]]) -> list[Data]:
    """A short line of text that never changes, and is shown just before a grid, becomes its caption."""
    kept: list[Data] = []
    caption = None
    for picture, (first, *others) in zip(pictures, values, strict=True):
        if picture and picture["kind"] == "grid" and caption:
            kept[-1] = picture | {"caption": caption}
        elif picture:
            kept.append(picture)
        is_fixed_line = first == text_of(first) and all(each == first for each in others)
        caption = first if picture and picture["kind"] == "text" and is_fixed_line else None
    return kept


def plain(values: Sequence[Value]) -> Data:
    if all(isinstance(value, dict) and value for value in values):
        return table([{text_of(key): text_of(item) for key, item in value.items()} for value in values])
    tape = Tape()
    for value in values:
        text = as_text(value)
        lines = (text[:_LONGEST_TEXT] + "…" * (len(text) > _LONGEST_TEXT)).expandtabs().split("\n")
        tape.cut([(0, Look("value", "\n".join(map(printable, lines))))])
    return {"kind": "text", "tape": tape.data()}
