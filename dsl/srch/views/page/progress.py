"""How the best answer and the bound closed in on each other during a run."""

from collections.abc import Sequence

from srch.problem.problem import Cost
from srch.results.result import Moment
from srch.views.page.film import Data, sample

_MOST_MOMENTS = 500


def progress_view(history: Sequence[Moment], seconds: float) -> Data | None:
    """A chart for each rank of the objective. A run whose only answer was proved best has none."""
    costs = {str(moment.cost) for moment in history if moment.cost is not None}
    if not costs or (len(costs) == 1 and history[-1].bound in (None, history[-1].cost)):
        return None
    moments = [history[at] for at in sample(len(history), _MOST_MOMENTS)]
    moments.append(moments[-1]._replace(seconds=max(seconds, moments[-1].seconds)))
    curves = {
        "best answer": [(each.seconds, _ranks(each.cost)) for each in moments if each.cost is not None],
        "bound": [(each.seconds, _ranks(each.bound)) for each in moments if each.bound is not None],
    }
    ranks = len(curves["best answer"][0][1])
    charts = [
        {
            "title": f"Objective {rank + 1}" if ranks > 1 else "Objective",
            "axis": "seconds",
            "series": [
                (name, [(time, values[rank], False) for time, values in curve if rank < len(values)])
                for name, curve in curves.items()
                if curve
            ],
        }
        for rank in range(ranks)
    ]
    return {"kind": "charts", "title": "Progress", "charts": charts}


def _ranks(cost: Cost) -> list[float]:
    return list(map(float, cost if isinstance(cost, list) else [cost]))
