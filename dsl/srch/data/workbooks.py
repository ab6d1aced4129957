"""A spreadsheet's sheet as CSV text, which is how a model takes any table.

A child process reads it: the library may take gigabytes for one stray cell, and panics on some values.
"""

import csv
import io

from srch.budget import Budget
from srch.child import Channel, ChildFailed, borrowed
from srch.errors import UsageError, did_you_mean

MOST_CELLS = 10_000_000  # from A1 to the last one in use, empty ones included


def sheet_text(name: str, data: bytes, sheet: str | None) -> str:
    """The sheet named, or the only visible one that is not empty."""
    try:
        with borrowed(f"{__name__}:serve", Budget()) as child:
            child.send((name, data, sheet))
            reply: str | UsageError = child.receive()
    except ChildFailed:
        advice = "Look for a stray cell far from the table, or an impossible date; or save it as CSV."
        raise UsageError(f"Cannot read the workbook `{name}`.", advice) from None
    if isinstance(reply, UsageError):
        raise reply
    return reply


def serve(channel: Channel) -> None:
    from python_calamine import CalamineError

    while True:
        name, data, sheet = channel.receive()
        try:
            channel.send(_converted(name, data, sheet))
        except UsageError as error:
            channel.send(error)
        except CalamineError as error:
            channel.send(
                UsageError(f"Cannot read the workbook `{name}`: {error}.", "Save it again, or as CSV.")
            )


def _converted(name: str, data: bytes, sheet: str | None) -> str:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    if not book.sheet_names:
        raise UsageError(f"`{name}` has no sheets.", "Save it again, or as CSV.")
    if sheet is None:
        visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        filled = [each for each in visible if book.get_sheet_by_name(each).height] or visible[:1]
        if len(filled) != 1:
            cause = f"`{name}` has the sheets {', '.join(filled or book.sheet_names)}."
            raise UsageError(cause, f"Name one, as in `{name}#{(filled or book.sheet_names)[0]}`.")
        sheet = filled[0]
    if sheet not in book.sheet_names:
        advice = did_you_mean(sheet, book.sheet_names) or f"It has {', '.join(book.sheet_names)}."
        raise UsageError(f"`{name}` has no sheet `{sheet}`.", advice)
    cells = book.get_sheet_by_name(sheet)
    height, width = (last + 1 for last in cells.end or (0, 0))
    if height * width > MOST_CELLS:
        cause = f"`{name}` reaches row {height:,} and column {width:,}: more than {MOST_CELLS:,} cells."
        raise UsageError(cause, "Delete any stray cell far from the table.")
    text = io.StringIO()
    rows = cells.to_python(skip_empty_area=False)
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # as a spreadsheet shows it, without the noise of binary fractions
    return str(value).upper() if isinstance(value, bool) else str(value)
