"""The grid maps of the Moving AI Lab's pathfinding benchmarks."""

from srch.data.formats.text import Squares, Text, quoted
from srch.errors import counted

_HEADER = "A map starts with the lines `type octile`, `height H`, `width W` and `map`."
_TERRAIN = ".G@OTSW"


def read_map(text: Text) -> Squares:
    lines = (line._replace(text=line.text.strip()) for line in text.lines() if line.text.strip())
    sizes = {}
    for line in lines:
        match line.text.lower().split():
            case ["map"]:
                break
            case ["height" | "width" as name, word]:
                sizes[name] = line, line.whole(word, f"the {name}")
            case ["type", "octile"]:
                pass
            case _:
                raise line.error(f"has {quoted(line.text)} in the header.", _HEADER)
    if len(sizes) < 2:
        raise text.error("does not give both a height and a width.", _HEADER)
    rows = list(lines)
    (height_line, height), (_, width) = sizes["height"], sizes["width"]
    for row in rows:
        if len(row.text) != width:
            cause = f"has {counted(len(row.text), 'square')}, but the width is {width}."
            raise row.error(cause, "Correct the row or the width.")
    if len(rows) != height:
        cause = f"gives the height {height}, but the map has {counted(len(rows), 'row')}."
        raise height_line.error(cause, "Correct the height, or check that the file is whole.")
    return text.grid(rows, _TERRAIN, "Open ground is . G or S, and an obstacle is @ O T or W.")
