"""The Python API: load a model, solve it, read the result. All its names are also in `srch` itself."""

from srch.api.answers import Plan, State, Step
from srch.api.comparison import Comparison, compare
from srch.api.comparison.agreement import Standing
from srch.api.comparison.jobs import Run
from srch.api.data import read_data
from srch.api.expectations import Check, Verdict, check_expectations
from srch.api.files import read_text
from srch.api.model import Model, load, loads
from srch.api.result import Result
from srch.api.settings import Settings
from srch.budget import Budget
from srch.errors import InternalError, LimitReached, ModelError, Source, SrchError, UsageError
from srch.problem.outcome import Status

__all__ = [
    "Budget",
    "Check",
    "Comparison",
    "InternalError",
    "LimitReached",
    "Model",
    "ModelError",
    "Plan",
    "Result",
    "Run",
    "Settings",
    "Source",
    "SrchError",
    "Standing",
    "State",
    "Status",
    "Step",
    "UsageError",
    "Verdict",
    "check_expectations",
    "compare",
    "load",
    "loads",
    "read_data",
    "read_text",
]
