"""A comparison as the page's data: the verdict, a row for each run, and the curves of a sweep."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from srch.comparison import Comparison
from srch.comparison.jobs import Run
from srch.problem.outcome import Status
from srch.views.comparison import columns, notes, swept_names, swept_value, verdict, work, work_texts
from srch.views.page.film import Data, file_name, text_of

_MEASURED = ("time", "memory")
_SIZES = ("horizon",)  # counts that tell how large a problem was made, and not how much was done


def _work(run: Run) -> tuple[str, float] | None:
    """The first count that a solver gives is the one that best stands for its effort."""
    counts = [(name, value) for name, value in work(run).items() if value and name not in _SIZES]
    return next(((name.replace("_", " "), value) for name, value in counts), None)


_MEASURES: dict[str, Callable[[Run], float | Decimal | None]] = {
    "Time, in seconds": lambda run: run.stats.get("seconds"),
    "Work, in each solver's own count": lambda run: (_work(run) or ("", None))[1],
    "Memory, in MB": lambda run: run.stats.get("peak_mb"),
    "Cost": lambda run: run.cost[0] if isinstance(run.cost, list) else run.cost,
}


def comparison_data(comparison: Comparison, room: int) -> Data:
    most = room // 100
    runs = comparison.runs[:most]
    word, tally = verdict(comparison)
    remarks = [f"{mark} {text[:1000]}".removeprefix("- ") for mark, text in notes(comparison)][-most:]
    if len(runs) < len(comparison.runs):
        remarks.append(f"To keep the page small, it shows {len(runs):,} of {len(comparison.runs):,} runs.")
    shown = columns(runs)
    table = {
        "kind": "runs",
        "title": "Solvers",
        "columns": [
            column._replace(cells=list(map(text_of, column.cells)))._asdict()
            for column in shown
            if column.title not in _MEASURED
        ],
        "bars": [
            _bars("time", runs, shown, "seconds"),
            _bars("memory", runs, shown, "peak_mb"),
            _work_bars(runs),
        ],
        "problems": [run.job.problem for run in runs],
        "charts": _charts(runs),
        "notes": remarks,
    }
    return {
        "title": ", ".join(dict.fromkeys(file_name(run.model) for run in runs)) or "Comparison",
        "status": word,
        "summary": tally,
        "remarks": [f"Incomplete: {comparison.reason}"] if comparison.reason else [],
        "facts": [],
        "views": [table],
    }


def _bars(title: str, runs: Sequence[Run], shown: Sequence[tuple[str, list[str], bool]], key: str) -> Data:
    texts = next((cells for name, cells, *_ in shown if name == title), [""] * len(runs))
    return {"title": title, "values": [run.stats.get(key, 0) for run in runs], "texts": texts}


def _work_bars(runs: Sequence[Run]) -> Data:
    counts = [_work(run) or ("", 0) for run in runs]
    return {
        "title": "work",
        "values": [value for _, value in counts],
        "texts": [f"{value:,} {name}" if value else "" for name, value in counts],
        "hints": [", ".join(work_texts(run)) for run in runs],
    }


def _charts(runs: Sequence[Run]) -> list[Data]:
    names = swept_names(runs)

    def point(run: Run) -> str:
        values = [swept_value(run, name) for name in names]
        return text_of(", ".join(values if len(set(values)) > 1 else values[:1]))

    points = {text: at for at, text in enumerate(dict.fromkeys(map(point, runs)))}
    several = len({run.model for run in runs}) > 1
    charts = []
    for title, measure in _MEASURES.items() if len(points) > 1 else ():
        series: dict[str, list[tuple[int, float, bool]]] = {}
        for run in runs:
            curve = series.setdefault(f"{run.model} {run.variant}" if several else run.variant, [])
            if (value := measure(run)) is not None:
                curve.append((points[point(run)], float(value), run.status == Status.UNKNOWN))
        if any(series.values()):
            charts.append(
                {
                    "title": title,
                    "axis": ", ".join(names),
                    "points": list(points),
                    "series": list(series.items()),
                }
            )
    return charts
