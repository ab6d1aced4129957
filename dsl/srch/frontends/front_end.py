"""What a front end gives: a Problem, and the means to speak of it in the author's own language."""

from abc import ABC, abstractmethod
from typing import ClassVar

from srch.data.parameters import Parameters, with_files_read
from srch.errors import UsageError
from srch.frontends.sources import Sources
from srch.pddl.converted import Converted
from srch.problem.problem import Problem
from srch.stepping.dialect import Dialect
from srch.syntax import tree
from srch.system.arguments import default_decimal_context
from srch.system.budget import Budget
from srch.system.watchdog import watched


class FrontEnd(Dialect, ABC):
    """A subclass is a language, and an instance is a model in it. Solvers see only the `problem`."""

    converts_to: ClassVar[str]  # the other language, as `--to` names it
    converted_files: ClassVar[tuple[str, ...]]  # the usual names for the texts that `convert` gives
    prints_plan_files: ClassVar[bool] = False  # whether results are printed as planning competitions do

    problem: Problem

    def __init__(self, sources: Sources, params: Parameters, budget: Budget) -> None:
        """A subclass parses and grounds the sources here."""
        self.sources = sources
        self.params = params

    @classmethod
    @default_decimal_context()
    def read(cls, sources: Sources, params: Parameters, budget: Budget) -> "FrontEnd":
        """The model, from parameters as a program gives them."""
        return cls(sources, watched(budget, lambda: with_files_read(params)), budget)

    @staticmethod
    @abstractmethod
    def outline(sources: Sources) -> tree.Module:
        """The statements that declare the model's parameters and estimates. Nothing is grounded."""

    @staticmethod
    @abstractmethod
    def convert(sources: Sources, params: Parameters, budget: Budget) -> Converted: ...

    @property
    def rules(self) -> dict[str, tree.Constraint]:
        """The constraint lines that have names."""
        return {}

    def with_params(self, changed: Parameters, budget: Budget) -> "FrontEnd":
        raise UsageError("Only a model in srch's language has parameters.")
