"""The Python API: load a model, solve it, read the result. All its names are also in `srch` itself."""

from importlib import import_module
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from srch.api.stepping.space import StateSpace
    from srch.api.stepping.validation import Judgement, Validation
    from srch.ground.inspection import Reason
else:

    def __getattr__(name: str) -> object:
        """These are imported on first use, since solving needs none of them."""
        if name not in __all__:
            raise AttributeError(f"module 'srch.api' has no attribute {name!r}")
        return getattr(import_module("srch.api.stepping.validation"), name)


__all__ = [
    "Budget",
    "Check",
    "Comparison",
    "InternalError",
    "Judgement",
    "LimitReached",
    "Model",
    "ModelError",
    "Plan",
    "Reason",
    "Result",
    "Run",
    "Settings",
    "Source",
    "SrchError",
    "Standing",
    "State",
    "StateSpace",
    "Status",
    "Step",
    "UsageError",
    "Validation",
    "Verdict",
    "check_expectations",
    "compare",
    "load",
    "loads",
    "read_data",
    "read_text",
]
