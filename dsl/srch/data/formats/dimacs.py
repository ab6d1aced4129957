"""Undirected graphs in the DIMACS format. Without a `p` line, nodes may have any names."""

import re
from typing import NamedTuple

from srch.data.formats.text import WHOLE, Line, Text, quoted
from srch.errors import counted

_COMMENT = re.compile(r"[#%]|c(omment)?\b", re.IGNORECASE)
_FORMS = {"p": "`p edge NODES EDGES`", "e": "`e A B`", "n": "`n A`"}
_DRAWING = ("d", "v", "x")  # lines that say where the nodes lie and how the graph was made
_UNSUPPORTED = {"a": "a directed arc", "f": "a list of allowed colours"}
_ADVICE = "An edge is `e A B`, a node `n A`, and a comment starts with `c`."


class Graph(NamedTuple):
    nodes: list[str]
    edges: list[tuple[str, str]]  # each once, whichever way it was given, and no loops
    neighbours: dict[str, list[str]]


def read_graph(text: Text) -> Graph:
    rows = [(line, words) for line in text.lines() if (words := _words(line))]
    start = next((at for at, (_, words) in enumerate(rows) if words[0] == "p"), None)
    header, nodes, promised = None, [], 0
    if start is not None:
        header, words = rows.pop(start)
        size, promised = _sizes(header, words)
        text.spend(size)
        nodes = [str(node) for node in range(1, size + 1)]
        rows[:start] = [row for row in rows[:start] if row[1][0] in ("e", "n")]  # the rest is a title

    pairs, lone = [], []
    for line, (kind, *names) in rows:
        text.spend(1)
        if header and kind in _DRAWING:
            continue
        names = _names(line, kind, names)
        if header:
            names = [_numbered(line, name, len(nodes)) for name in names]
        if kind == "e":
            pairs.append((names[0], names[1]))
        else:
            lone.append(names[0])

    # The published optima ignore loops, such as homer's, which no colouring could satisfy.
    edges = list(dict.fromkeys((min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]))
    # Published files list an edge once or both ways, and count it once or twice.
    if header and promised not in (len(pairs), len(edges), 2 * len(edges)):
        cause = f"promises {counted(promised, 'edge')}, but the file lists {len(pairs):,}."
        raise header.error(cause, "Correct the count, or check that the file is whole.")
    nodes = list(dict.fromkeys([*nodes, *(name for pair in pairs for name in pair), *lone]))
    if not nodes:
        raise text.error("has no nodes.", _ADVICE)
    neighbours: dict[str, list[str]] = {node: [] for node in nodes}
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    return Graph(nodes, edges, neighbours)


def _words(line: Line) -> list[str]:
    """The line's kind in lower case and then its other words; nothing for a comment."""
    words = line.text.split()
    if not words or _COMMENT.match(words[0]):
        return []
    remark = next((at for at, word in enumerate(words) if word == "#"), len(words))
    return [words[0].lower(), *words[1:remark]]


def _sizes(line: Line, words: list[str]) -> tuple[int, int]:
    if len(words) != 4 or words[1].lower() not in ("edge", "edges", "col"):
        cause = f"has {quoted(line.text.strip())}, which does not start a plain undirected graph."
        raise line.error(cause, f"Such a graph starts with {_FORMS['p']}.")
    return line.whole(words[2], "the number of nodes"), line.whole(words[3], "the number of edges")


def _names(line: Line, kind: str, words: list[str]) -> list[str]:
    """The two nodes of an `e` line, or the one of an `n` line."""
    shown = quoted(line.text.strip())
    if kind == "p":
        raise line.error("is a second `p` line.", "Keep one graph in a file.")
    if kind in _UNSUPPORTED:
        raise line.error(f"has {shown}, {_UNSUPPORTED[kind]}, which srch does not support.", _ADVICE)
    if kind not in _FORMS:
        raise line.error(f"has {shown}, which is no DIMACS line.", _ADVICE)
    count = 2 if kind == "e" else 1
    names, rest = words[:count], words[count:]
    if len(rest) == 1 and WHOLE.fullmatch(rest[0]):
        if int(rest[0]) != 1:
            cause = f"has {shown}, with a weight, which srch does not support."
            raise line.error(cause, "Remove the weights if the problem is the same without them.")
    elif rest or len(names) < count:
        raise line.error(f"has {shown}.", f"Write {_FORMS[kind]}, with no space inside a name.")
    return names


def _numbered(line: Line, name: str, size: int) -> str:
    if not WHOLE.fullmatch(name) or not 1 <= int(name) <= size:
        cause = f"names the node {quoted(name)}, but the `p` line numbers the nodes from 1 to {size}."
        raise line.error(cause, "Correct one of them, or remove the `p` line to name nodes freely.")
    return str(int(name))
