"""The Python API: load a model, solve it, read the result. All its names are also in `srch` itself.

    inputs ─ loading ─▶ Model ─┬─ solving ──┬─▶ results
                               └─ stepping ─┘

`comparison` and `testing` do that many times over, by way of `batch`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from srch.api.conversion import convert
    from srch.api.inputs.settings import Settings
    from srch.api.loading import load, loads
    from srch.api.model import Model
    from srch.comparison import Comparison, compare
    from srch.comparison.agreement import Standing
    from srch.comparison.jobs import Run
    from srch.data.documents import read_data
    from srch.data.files import read_text
    from srch.errors import InternalError, LimitReached, ModelError, Source, SrchError, UsageError
    from srch.ground.inspection import Reason
    from srch.problem.outcome import Status
    from srch.problem.trace import Trace
    from srch.results.answers import Plan, State, Step
    from srch.results.explanation import Explanation
    from srch.results.report import Report
    from srch.results.result import Result, Start
    from srch.search.census import Exploration
    from srch.stepping.space import StateSpace
    from srch.stepping.validation import Judgement, Validation
    from srch.system.budget import Budget
    from srch.testing.expectations import Check, Verdict, check_expectations
else:
    # Each is imported on first use.
    _HOMES = {
        "Budget": "srch.system.budget",
        "Check": "srch.testing.expectations",
        "Comparison": "srch.comparison",
        "Explanation": "srch.results.explanation",
        "Exploration": "srch.search.census",
        "InternalError": "srch.errors",
        "Judgement": "srch.stepping.validation",
        "LimitReached": "srch.errors",
        "Model": "srch.api.model",
        "ModelError": "srch.errors",
        "Plan": "srch.results.answers",
        "Reason": "srch.ground.inspection",
        "Report": "srch.results.report",
        "Result": "srch.results.result",
        "Run": "srch.comparison.jobs",
        "Settings": "srch.api.inputs.settings",
        "Source": "srch.errors",
        "SrchError": "srch.errors",
        "Standing": "srch.comparison.agreement",
        "Start": "srch.results.result",
        "State": "srch.results.answers",
        "StateSpace": "srch.stepping.space",
        "Status": "srch.problem.outcome",
        "Step": "srch.results.answers",
        "Trace": "srch.problem.trace",
        "UsageError": "srch.errors",
        "Validation": "srch.stepping.validation",
        "Verdict": "srch.testing.expectations",
        "check_expectations": "srch.testing.expectations",
        "compare": "srch.comparison",
        "convert": "srch.api.conversion",
        "load": "srch.api.loading",
        "loads": "srch.api.loading",
        "read_data": "srch.data.documents",
        "read_text": "srch.data.files",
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
