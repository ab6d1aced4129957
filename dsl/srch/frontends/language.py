"""The front end of srch's own language."""

from functools import cached_property
from pathlib import Path
from typing import cast

from srch.data.parameters import Parameters, with_files_read
from srch.diagnosis.kinds import refuse_slips
from srch.errors import ModelError
from srch.frontends.front_end import FrontEnd
from srch.frontends.sources import Sources
from srch.ground.grounder import Grounder
from srch.ground.structure import check_structure
from srch.pddl.converted import Converted
from srch.problem.problem import Kind, PlanningProblem
from srch.stepping.dialect import Inspection
from srch.syntax import parse_together, tree
from srch.system.budget import Budget
from srch.system.watchdog import watched


class Language(FrontEnd):
    converts_to = "pddl"
    converted_files = ("domain.pddl", "problem.pddl")

    def __init__(
        self, sources: Sources, params: Parameters, budget: Budget, parsed: tree.Module | None = None
    ) -> None:
        super().__init__(sources, params, budget)
        self._grounder = Grounder(parsed or parse_together(sources, budget.check), params, budget)
        self.problem = self._grounder.problem()
        refuse_slips(self.problem, budget)

    @staticmethod
    def outline(sources: Sources) -> tree.Module:
        check_structure(module := parse_together(sources))
        return module

    @staticmethod
    def convert(sources: Sources, params: Parameters, budget: Budget) -> Converted:
        from srch.pddl.from_srch import from_srch

        problem = Language.read(sources, params, budget).problem
        if problem.kind is Kind.GAME:
            raise ModelError("PDDL cannot express a game.", "Drop the `opponent` and `chance` lines.")
        if problem.kind is not Kind.PLANNING:
            span = next((each.span for each in problem.declarations), None)
            cause = f"PDDL cannot express `{problem.keyword}`."
            raise ModelError(cause, "Only a planning model can be converted.", span)
        if problem.objective:
            advice = "Put the value that you want in the goal."
            raise ModelError(
                "Classical PDDL cannot judge a plan's last state.", advice, problem.objective.span
            )
        return from_srch(cast(PlanningProblem, problem), Path(sources[0].name).stem, budget.check)

    def with_params(self, changed: Parameters, budget: Budget) -> FrontEnd:
        values = watched(budget, lambda: with_files_read(changed))
        return Language(self.sources, {**self.params, **values}, budget, self._grounder.module)

    @property
    def rules(self) -> dict[str, tree.Constraint]:
        lines = self._grounder.module.statements
        return {each.name.name: each for each in lines if isinstance(each, tree.Constraint) and each.name}

    @cached_property
    def inspector(self) -> Inspection:
        from srch.ground.inspection import Inspector

        return Inspector(self._grounder)
