"""The built-in constraint solver: backtracking, alone or with forward checking or arc consistency.

    flat.FlatModel ─ propagators ─▶ ConstraintNetwork ─▶ DomainStore ◀─ Search ◀─ driver ◀─ run

The model becomes tables, and one engine in restricted Python reads them, so the time to compile does not
grow with the model. `store` has the domains, `search` the choices, `ordering` and `warnsdorff` their order.
`sharing` splits a search among workers, and `recording` traces one.
"""

from srch.constraints.backtracking.run import BacktrackingRun
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import ConstraintProblem
from srch.system.budget import Budget


def solve(problem: ConstraintProblem, algorithm: str, options: Options, budget: Budget) -> Outcome:
    run = BacktrackingRun(problem, algorithm, options, budget)
    run.advance()
    return run.outcome


def backtrack(problem: ConstraintProblem, options: Options, budget: Budget) -> Outcome:
    return solve(problem, "backtrack", options, budget)


def ac3(problem: ConstraintProblem, options: Options, budget: Budget) -> Outcome:
    return solve(problem, "ac3", options, budget)
