"""The languages in which a model can be written. Each front end turns its texts into a Problem.

`sources` says which texts make up a model, `front_end` is what every language offers, and `language` and
`pddl` are the two that there are.
"""

from srch.data.parameters import Parameters
from srch.frontends.front_end import FrontEnd
from srch.frontends.sources import Sources, is_pddl
from srch.problem.problem import Problem
from srch.system.budget import Budget


def front_end_of(sources: Sources) -> type[FrontEnd]:
    """Only the one that is needed is imported."""
    if not is_pddl(sources[0]):
        from srch.frontends.language import Language

        return Language
    from srch.frontends.pddl import Pddl

    return Pddl


def problem_of(sources: Sources, params: Parameters, budget: Budget) -> Problem:
    """What a cluster's worker calls to get the problem that its client has."""
    return front_end_of(sources).read(sources, params, budget).problem
