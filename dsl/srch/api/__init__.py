"""The Python API: load a model, solve it, read the result. All its names are also in `srch` itself."""

from srch.api.answers import Plan, State, Step
from srch.api.expectations import Check, Verdict, check_expectations
from srch.api.files import read_data, read_text
from srch.api.model import Model, load, loads
from srch.api.result import Result
from srch.api.settings import Settings
from srch.budget import Budget
from srch.errors import InternalError, LimitReached, ModelError, SrchError, UsageError
from srch.problem.outcome import Status

__all__ = [
    "Budget",
    "Check",
    "InternalError",
    "LimitReached",
    "Model",
    "ModelError",
    "Plan",
    "Result",
    "Settings",
    "SrchError",
    "State",
    "Status",
    "Step",
    "UsageError",
    "Verdict",
    "check_expectations",
    "load",
    "loads",
    "read_data",
    "read_text",
]
