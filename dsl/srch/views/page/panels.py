"""The small pages that the live page shows beside those of results: a check, and a position in play.

A click on the picture of a position posts `{clicked: [place, what stands on it]}` to the page around it.
"""

from collections.abc import Sequence

from srch.errors import Source
from srch.results.answers import State, Step
from srch.results.report import Report
from srch.views.page.answers import plan_film, state_film
from srch.views.page.document import document
from srch.views.page.film import Data, file_name, text_of
from srch.views.page.results import facts, lines_view, source_view
from srch.views.terminal import Terminal
from srch.views.text.report import report_lines

_ROOM = 60_000
_MOST_PATHS = 6


def report_page(report: Report, source: Source) -> str:
    *lines, _ = report_lines(report, Terminal())  # the last has the figures
    verdict = next(line for line in reversed(lines) if line.startswith(f"{report.status}: "))
    paths = [(f"Where {name} is too high", found.path) for name, _, found in report.heuristics if found]
    paths += [
        (f"The way to fault {at}", path) for at, (_, path) in enumerate(report.faults, 1) if path is not None
    ]
    films = [
        plan_film(path.problem, path, _ROOM) | {"title": text_of(title), "atEnd": True}
        for title, path in paths[:_MOST_PATHS]
    ]
    return document(
        {
            "title": file_name(source.name),
            "status": report.status,
            "summary": verdict.partition(": ")[2],
            "remarks": [],
            "facts": facts(report.stats),
            "views": [lines_view("Check", lines, _ROOM), *films, source_view(source, None, _ROOM)],
        }
    )


def state_page(initial: State, steps: Sequence[Step] = ()) -> str:
    """The picture of the state after some steps, with what the last one moved; or of a solution."""
    return _bare(state_film([initial, *(step.state for step in steps)], _ROOM))


def lines_page(lines: list[str]) -> str:
    return _bare(lines_view("Position", [f" {line}" for line in lines], _ROOM))


def _bare(view: Data) -> str:
    return document({"title": "Position", "bare": True, "views": [view]})
