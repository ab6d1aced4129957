"""The list of example models."""

from collections.abc import Iterator, Mapping
from textwrap import wrap

from srch.views.terminal import Terminal


def gallery_lines(summaries: Mapping[str, str], terminal: Terminal) -> Iterator[str]:
    indent = max(map(len, summaries)) + 2
    for name, summary in summaries.items():
        lines = wrap(summary, max(20, terminal.columns - indent)) if terminal.columns else [summary]
        yield terminal.paint(name.ljust(indent), "bold") + ("\n" + " " * indent).join(lines)
    yield ""
    yield "`srch examples NAME` copies one to this folder."
