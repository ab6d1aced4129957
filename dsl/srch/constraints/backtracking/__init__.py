"""The built-in constraint solver: backtracking, alone or with forward checking or arc consistency.

The model becomes tables, which one search in restricted Python reads, so the time to compile does not grow
with the model. Start with `search`.

search                 the main loop, and AC-3
inference              what sets `backtrack` and `ac3` apart
ordering, warnsdorff   which variable comes next
values                 in what order its values are tried
store, choices, cost   the domains and the agenda, the stack, and the bounds on the cost
network, propagators/  the tables, and the revision of each kind of constraint
driver                 builds a search and runs it within the budget
run                    branch and bound, counting and listing
sharing, recording     splitting a search among workers, and tracing one
"""

from srch.constraints.backtracking.inference import Inference
from srch.constraints.backtracking.run import BacktrackingRun
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import ConstraintProblem
from srch.system.budget import Budget


def solve(inference: Inference, problem: ConstraintProblem, options: Options, budget: Budget) -> Outcome:
    run = BacktrackingRun(inference, problem, options, budget)
    run.advance()
    return run.outcome
