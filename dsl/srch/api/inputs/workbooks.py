"""A spreadsheet's sheet as CSV text, which is how a model takes any table."""

import csv
import io

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from srch.errors import UsageError, did_you_mean


def sheet_text(name: str, data: bytes, sheet: str | None) -> str:
    """The sheet named, or the only visible one that is not empty."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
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
        rows = book.get_sheet_by_name(sheet).to_python(skip_empty_area=False)
    except CalamineError as error:
        raise UsageError(
            f"Cannot read the workbook `{name}`: {error}.", "Save it again, or as CSV."
        ) from None
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # as a spreadsheet shows it, without the noise of binary fractions
    return str(value).upper() if isinstance(value, bool) else str(value)
