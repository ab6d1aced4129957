"""Values that have no better picture: a grid with headings, a list in which changes stand out, or text."""

from collections.abc import Sequence

from srch.problem.problem import Named
from srch.problem.values import Value, as_text, written
from srch.views.page.film import TINTS, Data, Look, Tape, text_of
from srch.views.page.meaning import Palette, Shown, found
from srch.views.terminal import printable

MOST_ROWS = 400
_MOST_CELLS = 20_000  # of a grid
_SPARSEST_GRID = 8  # cells for each entry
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


def has_two_indexes(value: Value) -> bool:
    return (
        isinstance(value, dict) and bool(value) and all(type(key) is tuple and len(key) == 2 for key in value)
    )


def grid(frames: Sequence[Shown]) -> Data | None:
    """A dict keyed by pairs, such as a roster. Where values repeat, each has a colour."""
    if not all(has_two_indexes(frame.value) for frame in frames):
        return None
    keys = {key: None for frame in frames for key in frame.value}
    rows, columns = ({key[axis]: None for key in keys} for axis in (0, 1))
    if len(rows) * len(columns) > min(_MOST_CELLS, _SPARSEST_GRID * len(keys)):
        return None
    meaning = frames[0].meaning
    items = {text_of(item): item for frame in frames for item in frame.value.values()}
    labels = [
        item
        for item in items.values()
        if not isinstance(item, int) and found(meaning.blanks or _BLANKS, item) is None
    ]
    is_coloured = not meaning.colours and 0 < len(labels) <= min(TINTS, len(keys) // 2)
    palette = Palette(labels if is_coloured else meaning.colours.values())

    def look(key: Value, item: Value, frame: Shown) -> Look:
        said = frame.meaning
        if item is None or item is False or found(said.blanks or _BLANKS, key, item) is not None:
            return Look()
        colour = (
            item if is_coloured or (item is True and not said.colours) else found(said.colours, key, item)
        )
        name = found(said.names, key, item)
        text = text_of(name if name is not None else "✓" if item is True else item)
        return Look("value", text) if colour is None else Look("painted", text, tint=palette.tint(colour))

    key, tape = palette.key(), Tape()
    for frame in frames:
        pairs = ((row, column) for row in rows for column in columns)
        tape.cut((at, look(pair, frame.value.get(pair), frame)) for at, pair in enumerate(pairs))
    return {
        "kind": "grid",
        "rows": [text_of(meaning.rows.get(row, row)) for row in rows],
        "columns": [text_of(meaning.columns.get(column, column)) for column in columns],
        "tape": tape.data(),
        "key": key,
    }


def plain(values: Sequence[Value]) -> Data:
    if all(isinstance(value, dict) and value for value in values):
        return table([{text_of(key): text_of(item) for key, item in value.items()} for value in values])
    tape = Tape()
    for value in values:
        text = as_text(value)
        lines = (text[:_LONGEST_TEXT] + "…" * (len(text) > _LONGEST_TEXT)).expandtabs().split("\n")
        tape.cut([(0, Look("value", "\n".join(map(printable, lines))))])
    return {"kind": "text", "tape": tape.data()}
