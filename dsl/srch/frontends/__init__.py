"""The languages in which a model can be written. Each front end turns its texts into a Problem.

`sources` says which texts make up a model, `front_end` is what every language offers, and `language` and
`pddl` are the two that there are.
"""

from srch.data.parameters import Parameters, with_files_read
from srch.frontends.front_end import FrontEnd
from srch.frontends.language import Language
from srch.frontends.sources import Sources, is_pddl
from srch.problem.problem import Problem
from srch.syntax import parse
from srch.system.arguments import default_decimal_context
from srch.system.budget import Budget
from srch.system.watchdog import watched


@default_decimal_context()
def read(sources: Sources, params: Parameters, budget: Budget) -> FrontEnd:
    """Parse and ground the texts of one model, in whichever language they are."""
    values = watched(budget, lambda: with_files_read(params))
    if not is_pddl(sources[0]):
        return Language(parse(sources[0], budget.check), values, budget)
    from srch.frontends.pddl import Pddl

    return watched(budget, lambda: Pddl(sources, values, budget))


def problem_of(sources: Sources, params: Parameters, budget: Budget) -> Problem:
    """What a cluster's worker calls to get the problem that its client has."""
    return read(sources, params, budget).problem
