"""Values that have no better picture: a table in which changes stand out, or plain text."""

from collections.abc import Sequence

from srch.problem.problem import Problem
from srch.problem.values import Value, as_text, written
from srch.views.page.film import Data, Look, Tape, text_of
from srch.views.terminal import printable

MOST_ROWS = 400
_LONGEST_TEXT = 4000


def table(frames: Sequence[dict[str, str]], title: str = "") -> Data:
    names = list(dict.fromkeys(name for frame in frames for name in frame))
    tape = Tape()
    for frame in frames:
        tape.cut((row, Look("value", frame.get(name, ""))) for row, name in enumerate(names[:MOST_ROWS]))
    return table_picture(names, tape, title)


def table_picture(names: Sequence[str], tape: Tape, title: str) -> Data:
    rest = max(0, len(names) - MOST_ROWS)
    return {"kind": "table", "title": title, "names": names[:MOST_ROWS], "rest": rest, "tape": tape.data()}


def variables(problem: Problem, states: Sequence[Sequence[int]]) -> Data:
    cells = [(cell, each.decode) for each in problem.declarations for cell in each.cells]
    tape = Tape()
    for codes in states:
        values = (text_of(written(decode(codes[cell.index]))) for cell, decode in cells[:MOST_ROWS])
        tape.cut((row, Look("value", text)) for row, text in enumerate(values))
    return table_picture([text_of(cell.name) for cell, _ in cells], tape, "Variables")


def plain(values: Sequence[Value]) -> Data:
    if all(isinstance(value, dict) for value in values):
        return table([{text_of(key): text_of(item) for key, item in value.items()} for value in values])
    tape = Tape()
    for value in values:
        text = as_text(value)
        lines = (text[:_LONGEST_TEXT] + "…" * (len(text) > _LONGEST_TEXT)).expandtabs().split("\n")
        tape.cut([(0, Look("value", "\n".join(map(printable, lines))))])
    return {"kind": "text", "tape": tape.data()}
