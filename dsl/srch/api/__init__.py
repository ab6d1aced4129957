"""The Python API: load a model, solve it, read the result. All its names are also in `srch` itself.

    inputs ─ loading ─▶ Model ─┬─ solving ──┬─▶ results
                               └─ stepping ─┘

`comparison` and `testing` do that many times over, by way of `batch`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from srch.api.comparison import Comparison, compare
from srch.api.comparison.agreement import Standing
from srch.api.comparison.jobs import Run
from srch.api.conversion import convert
from srch.api.inputs.settings import Settings
from srch.api.loading import load, loads
from srch.api.model import Model
from srch.api.results.answers import Plan, State, Step
from srch.api.results.result import Result, Start
from srch.api.testing.expectations import Check, Verdict, check_expectations
from srch.budget import Budget
from srch.data.documents import read_data
from srch.data.files import read_text
from srch.errors import InternalError, LimitReached, ModelError, Source, SrchError, UsageError
from srch.problem.outcome import Status

if TYPE_CHECKING:
    from srch.api.results.explanation import Explanation
    from srch.api.results.report import Report
    from srch.api.stepping.space import StateSpace
    from srch.api.stepping.validation import Judgement, Validation
    from srch.ground.inspection import Reason
    from srch.problem.trace import Trace
    from srch.search.census import Exploration
else:
    # Imported on first use, since solving needs none of them.
    _HOMES = {
        "Explanation": "srch.api.results.explanation",
        "Exploration": "srch.search.census",
        "Judgement": "srch.api.stepping.validation",
        "Reason": "srch.ground.inspection",
        "Report": "srch.api.results.report",
        "StateSpace": "srch.api.stepping.space",
        "Trace": "srch.problem.trace",
        "Validation": "srch.api.stepping.validation",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'srch.api' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)


__all__ = [
    "Budget",
    "Check",
    "Comparison",
    "Explanation",
    "Exploration",
    "InternalError",
    "Judgement",
    "LimitReached",
    "Model",
    "ModelError",
    "Plan",
    "Reason",
    "Report",
    "Result",
    "Run",
    "Settings",
    "Source",
    "SrchError",
    "Standing",
    "Start",
    "State",
    "StateSpace",
    "Status",
    "Step",
    "Trace",
    "UsageError",
    "Validation",
    "Verdict",
    "check_expectations",
    "compare",
    "convert",
    "load",
    "loads",
    "read_data",
    "read_text",
]
