"""The front end of srch's own language."""

from typing import TYPE_CHECKING

from srch.data.parameters import Parameters, with_files_read
from srch.diagnosis.kinds import refuse_slips
from srch.frontends.front_end import FrontEnd
from srch.ground.grounder import Grounder
from srch.syntax import tree
from srch.system.budget import Budget
from srch.system.watchdog import watched

if TYPE_CHECKING:
    from srch.stepping.dialect import Dialect


class Language(FrontEnd):
    def __init__(self, module: tree.Module, params: Parameters, budget: Budget) -> None:
        self._grounder = Grounder(module, params, budget)
        super().__init__((module.span.source,), params, self._grounder.problem())
        refuse_slips(self.problem, budget)

    def dialect(self) -> "Dialect":
        from srch.ground.inspection import Inspector
        from srch.stepping.dialect import Dialect

        return Dialect(Inspector(self._grounder))

    def with_params(self, changed: Parameters, budget: Budget) -> FrontEnd:
        values = watched(budget, lambda: with_files_read(changed))
        return Language(self._grounder.module, {**self.params, **values}, budget)
