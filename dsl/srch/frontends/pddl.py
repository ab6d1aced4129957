"""The front end of PDDL."""

from typing import TYPE_CHECKING

from srch.data.parameters import Parameters
from srch.errors import UsageError
from srch.frontends.front_end import FrontEnd
from srch.frontends.sources import Sources
from srch.pddl.encoding import Encoding
from srch.pddl.reader import read_task
from srch.pddl.task import LiftedTask
from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.stepping.dialect import Dialect


class Pddl(FrontEnd):
    def __init__(self, sources: Sources, params: Parameters, budget: Budget) -> None:
        self._encoding = Encoding(task_of(sources, params, budget), budget.check)
        super().__init__(sources, params, self._encoding.problem)

    def dialect(self) -> "Dialect":
        from srch.frontends.pddl_dialect import PddlDialect
        from srch.pddl.inspection import PddlInspector

        return PddlDialect(PddlInspector(self._encoding))


def task_of(sources: Sources, params: Parameters, budget: Budget) -> LiftedTask:
    for name in params:
        raise UsageError(f"A PDDL task has no parameter `{name}`.", "Edit the problem, or `srch convert` it.")
    return read_task(sources, budget.check)
