"""One self-contained HTML page for a result, a comparison or a state graph.

Python chooses the pictures and writes their data. The files in `script` draw and play them.

results, comparison, progress   the heading, and the views under it
panels                          the pages of one state, and of a check
answers, searches, domains      the films of an answer, a search of states, and a constraint solver's work
frontiers, choices              the words beside those films: what comes next, and why a value went
meaning                         what a `show` line says of its picture
boards, maps, marks, grids      pictures on squares
graphs, networks, tours, routes pictures of nodes and edges
stacks, schedules, tables       the other pictures
film, document                  the form of frames; and data, script and style as one file
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from srch.comparison import Comparison
from srch.results.result import Result
from srch.views.page.comparison import comparison_data
from srch.views.page.document import document, framed
from srch.views.page.film import Data
from srch.views.page.results import exploration_data, result_data

if TYPE_CHECKING:
    from srch.search.census import Exploration, GraphExcerpt

MOST_BYTES = 5_000_000
_ROOMS = (300_000, 60_000, 10_000, 1000)  # how many values a view may hold; each is tried in turn


def page(subject: Result | Comparison) -> str:
    if isinstance(subject, Comparison):
        return _fitted(lambda room: comparison_data(subject, room))
    return _fitted(lambda room: result_data(subject, room))


def exploration_page(found: "Exploration", graph: "GraphExcerpt") -> str:
    return _fitted(lambda room: exploration_data(found, graph, room))


def embedded(subject: Result | Comparison) -> str:
    """The page as a fragment for a notebook."""
    return framed(page(subject))


def _fitted(data_for: Callable[[int], Data]) -> str:
    for room in _ROOMS:
        text = document(data := data_for(room))
        if len(text.encode(errors="backslashreplace")) < MOST_BYTES:
            return text
    return document(data | {"views": [], "remarks": ["The pictures are left out: they would pass 5 MB."]})
