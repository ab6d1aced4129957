"""The apostrophes that keep a CSV cell's text as it is: added in writing, and taken off in reading."""

import re

# Some spreadsheets split cells at semicolons or tabs, or rows inside quotes, so a formula may start there.
_CELL_START = r"(^|[;\t\r\n])"
# Text that already has apostrophes before its sign gets one more, so that reading can always drop one.
_FORMULA = r"""(?=(?:['"]|[^\S\t\r\n])*[-=+@])"""
_UNGUARDED = re.compile(_CELL_START + _FORMULA)
_GUARDED = re.compile(_CELL_START + "'" + _FORMULA)
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def guarded(text: str) -> str:
    """A cell that no spreadsheet runs as a formula, and whose outer spaces no reader trims."""
    if _NUMBER.fullmatch(text):
        return text
    return _UNGUARDED.sub(r"\1'", f"'{text}'" if _is_padded(text) else text)


def unguarded(cell: str) -> str:
    """The text that `guarded` made a cell from. Any other cell is left as it is."""
    if "'" not in cell:
        return cell
    text = _GUARDED.sub(r"\1", cell)
    return text[1:-1] if text[:1] == text[-1:] == "'" and _is_padded(text) else text


def _is_padded(text: str) -> bool:
    """Whether a text starts or ends with a space, inside any pairs of apostrophes around it."""
    pairs = min(len(text) - len(text.lstrip("'")), len(text) - len(text.rstrip("'")))
    inside = text[pairs : len(text) - pairs]
    return inside != inside.strip()
