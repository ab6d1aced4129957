"""What an .xlsx file knows of its cells that calamine does not tell: formulas, and formats such as 00000."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from srch.data.cells import Cell, Flaw


def corrections(data: bytes, sheet: str) -> Iterator[tuple[int, int, Cell]]:
    """The row and column, from 0, of each cell that is not what its stored value says; and what it is."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = {name.lower(): name for name in archive.namelist()}
    if "xl/workbook.xml" not in parts:
        return

    def part(name: str) -> bytes:
        return archive.read(parts[name.lower()]) if name.lower() in parts else b"<none/>"

    book = ElementTree.fromstring(part("xl/workbook.xml"))
    content = part(_path_of(sheet, book, ElementTree.fromstring(part("xl/_rels/workbook.xml.rels"))))
    paddings = _paddings(ElementTree.fromstring(part("xl/styles.xml")))
    if not paddings and not re.search(rb"<(?:\w+:)?f[\s>/]", content):
        return
    # A library that cannot calculate stores 0 or nothing, and asks the spreadsheet to calculate on opening.
    is_stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    for row, column, cell in _cells(content):
        formula, stored, kind = cell.findtext("{*}f"), cell.findtext("{*}v"), cell.get("t", "n")
        is_blank = not stored and not (kind == "inlineStr" or (kind == "str" and stored is not None))
        if formula is not None and (is_blank or (is_stale and stored == "0")):
            advice = "Open the workbook in a spreadsheet program, let it calculate, and save it."
            yield row, column, Flaw(f"={formula}", "is a formula with no stored value", advice)
        elif kind == "n" and stored and stored.isdecimal() and (width := paddings.get(cell.get("s", "0"))):
            yield row, column, stored.zfill(width)


def _path_of(sheet: str, book: ElementTree.Element, links: ElementTree.Element) -> str:
    entries = (each for each in book.iterfind("{*}sheets/{*}sheet") if each.get("name") == sheet)
    ids = [value for entry in entries for key, value in entry.items() if key.endswith("}id")]
    target = next((link.get("Target", "") for link in links if link.get("Id") in ids), "")
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _paddings(styles: ElementTree.Element) -> dict[str, int]:
    """The width of each style that shows leading zeros, by the style's number."""
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
    used = (codes.get(each.get("numFmtId"), "") for each in styles.iterfind("{*}cellXfs/*"))
    return {str(at): len(code) for at, code in enumerate(used) if re.fullmatch("0{2,40}", code)}


def _cells(content: bytes) -> Iterator[tuple[int, int, ElementTree.Element]]:
    """A row or a cell that does not give its place follows the one before it."""
    row = 0
    for _, element in ElementTree.iterparse(io.BytesIO(content)):
        if element.tag.rpartition("}")[2] == "row":
            row, column = int(element.get("r", row + 1)), 0
            for cell in element.iterfind("{*}c"):
                if place := re.fullmatch(r"([A-Z]+)([0-9]+)", cell.get("r", "").upper()):
                    row = int(place[2])
                    column = sum((ord(letter) - 64) * 26**at for at, letter in enumerate(reversed(place[1])))
                else:
                    column += 1
                yield row - 1, column - 1, cell
            element.clear()
