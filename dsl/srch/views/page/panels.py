"""The small pages that the live page shows beside those of results: a check, and a position in play."""

from collections.abc import Sequence

from srch.errors import Source
from srch.results.answers import State, Step
from srch.results.report import Report
from srch.views.page.answers import _pictures
from srch.views.page.document import document
from srch.views.page.film import Data, Series, file_name, film
from srch.views.page.results import lines_view, source_view
from srch.views.terminal import Terminal
from srch.views.text.report import report_lines

_ROOM = 60_000


def report_page(report: Report, source: Source) -> str:
    views = [lines_view("Check", report_lines(report, Terminal()), _ROOM), source_view(source, _ROOM)]
    return _page(views, file_name(source.name), report.status)


def state_page(initial: State, steps: Sequence[Step] = ()) -> str:
    """The state after some steps, or a solution."""
    state = steps[-1].state if steps else initial
    pictures = _pictures(Series(state.problem, [state.codes], moving=state.problem.has_states), _ROOM)
    return _page([film("Position", [("", "", "")], pictures, [])])


def lines_page(lines: list[str]) -> str:
    return _page([lines_view("Position", lines, _ROOM)])


def _page(views: list[Data], title: str = "", status: str = "") -> str:
    return document(
        {"title": title, "status": status, "summary": "", "remarks": [], "facts": [], "views": views}
    )
