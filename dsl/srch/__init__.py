"""Describe a problem in a few lines; solve it by search or by constraint solvers.

This module is the one home of the public names. It stands above every package, and none imports from it.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from srch.results import notebook as _notebook
from srch.version import __version__ as __version__

# The public names by module. Each is imported on first use, so a program pays only for those that it needs.
_PUBLIC = {
    "api.conversion": "convert",
    "api.loading": "load loads",
    "api.model": "Model",
    "comparison": "Comparison compare",
    "comparison.agreement": "Standing",
    "comparison.jobs": "Run",
    "data.documents": "read_data",
    "data.files": "read_text",
    "errors": "InternalError LimitReached ModelError Source SrchError UsageError",
    "ground.inspection": "Reason",
    "problem.outcome": "Status",
    "problem.trace": "Trace",
    "results.answers": "Plan State Step",
    "results.explanation": "Explanation",
    "results.report": "Report",
    "results.result": "Result Start",
    "search.census": "Exploration",
    "solvers.settings": "Settings",
    "stepping.space": "StateSpace",
    "stepping.validation": "Judgement Validation",
    "system.budget": "Budget",
    "testing.expectations": "Check Verdict check_expectations",
}
_HOMES = {name: f"srch.{module}" for module, names in _PUBLIC.items() for name in names.split()}

if TYPE_CHECKING:
    # Type checkers and editors cannot read the table, so these imports repeat it for them.
    from srch.api.conversion import convert as convert
    from srch.api.loading import load as load
    from srch.api.loading import loads as loads
    from srch.api.model import Model as Model
    from srch.comparison import Comparison as Comparison
    from srch.comparison import compare as compare
    from srch.comparison.agreement import Standing as Standing
    from srch.comparison.jobs import Run as Run
    from srch.data.documents import read_data as read_data
    from srch.data.files import read_text as read_text
    from srch.errors import InternalError as InternalError
    from srch.errors import LimitReached as LimitReached
    from srch.errors import ModelError as ModelError
    from srch.errors import Source as Source
    from srch.errors import SrchError as SrchError
    from srch.errors import UsageError as UsageError
    from srch.ground.inspection import Reason as Reason
    from srch.problem.outcome import Status as Status
    from srch.problem.trace import Trace as Trace
    from srch.results.answers import Plan as Plan
    from srch.results.answers import State as State
    from srch.results.answers import Step as Step
    from srch.results.explanation import Explanation as Explanation
    from srch.results.report import Report as Report
    from srch.results.result import Result as Result
    from srch.results.result import Start as Start
    from srch.search.census import Exploration as Exploration
    from srch.solvers.settings import Settings as Settings
    from srch.stepping.space import StateSpace as StateSpace
    from srch.stepping.validation import Judgement as Judgement
    from srch.stepping.validation import Validation as Validation
    from srch.system.budget import Budget as Budget
    from srch.testing.expectations import Check as Check
    from srch.testing.expectations import Verdict as Verdict
    from srch.testing.expectations import check_expectations as check_expectations
else:
    __all__ = sorted(_HOMES)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'srch' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)


def load_ipython_extension(shell: object) -> None:
    """IPython calls this for `%load_ext srch`."""
    from srch.system.extras import require

    require("IPython", "notebook", "The `%%srch` magic")
    from srch.magic import register

    register(shell)


@_notebook.drawn_by
def _draw(subject: Any) -> str:
    from srch.views.page import embedded

    return embedded(subject)
