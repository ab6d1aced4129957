"""The fewest cases to drop so that a constraint model has a solution, and such a solution."""

from collections import Counter
from collections.abc import Sequence

from srch.diagnosis.explaining.learning_solver import LearningSolver, with_switches
from srch.diagnosis.explaining.reasons import RawRepair
from srch.errors import InternalError
from srch.problem import build
from srch.problem.domain import INT_MAX
from srch.problem.evaluator import Program, evaluate
from srch.problem.expr import Expr, Global
from srch.problem.outcome import Status
from srch.problem.problem import Condition, ConstraintProblem
from srch.system.budget import Budget

_MOST_CASES = 1000  # of a rule in a conflict; one with more, as on every arc of a graph, is not worth a try


def find_repair(
    problem: ConstraintProblem, conflict: Sequence[Condition], budget: Budget
) -> RawRepair | None:
    """A global condition, such as a circuit, is the very shape of the answer, so it is never dropped."""
    cases = [each for each in problem.constraints if not each.fault]
    # An empty domain, or a false case of an unnamed line, ends the grounding, so the rest is not known.
    if any(
        each.expr is build.FALSE and (not each.read_again or (each.loop_values and not each.name))
        for each in cases
    ):
        return None
    plain = [each for each in cases if not isinstance(each.expr, Global)]
    blamed = {(each.span, id(each.loop_values)) for each in conflict}
    sizes = Counter(each.span for each in conflict)
    plain = [each for each in plain if sizes[each.span] <= _MOST_CASES]
    suspects = [each for each in plain if (each.span, id(each.loop_values)) in blamed]
    if not suspects:
        return None

    repairer = _Repairer(problem, LearningSolver(problem, budget))
    status = repairer.try_dropping(suspects)
    is_settled = status in (Status.OPTIMAL, Status.UNSOLVABLE)  # if not, a wider choice is hopeless
    if is_settled and len(suspects) < len(plain) and not (repairer.best and len(repairer.best.dropped) == 1):
        status = repairer.try_dropping(plain)
    if not repairer.best:
        return None
    repairer.move_least()
    return repairer.best._replace(is_smallest=status is Status.OPTIMAL or len(repairer.best.dropped) == 1)


class _Repairer:
    def __init__(self, problem: ConstraintProblem, solver: LearningSolver) -> None:
        self.problem = problem
        self.solver = solver
        self.judge = Program([each.expr for each in problem.constraints])
        self.best: RawRepair | None = None

    def try_dropping(self, candidates: Sequence[Condition]) -> Status:
        """Drop as few of these as can be."""
        switches, switched = with_switches(candidates)
        dropped = build.linear(((-1, switch) for switch in switches), len(switches))
        # The model has no solution, which the solver would be slow to prove again.
        some = switched[0]._replace(expr=build.between(dropped, 1, len(switches)))
        return self._solve(candidates, [*switched, some], dropped)

    def move_least(self) -> None:
        """Of the solutions without the dropped cases, find one that comes nearest to their bounds."""
        assert self.best
        excesses = [
            build.maximum((each.excess, build.ZERO))
            for case in self.best.dropped
            for each in case.inequalities()
            if not each.is_conclusion
        ]
        distance = build.total(excesses)
        if distance.lo < distance.hi < INT_MAX:
            reached = evaluate(distance, self.best.solution)
            if reached > len(self.best.dropped):
                nearer = self.best.dropped[0]._replace(expr=build.between(distance, 1, reached))
                self._solve(self.best.dropped, [nearer], distance)

    def _solve(self, without: Sequence[Condition], added: Sequence[Condition], least: Expr) -> Status:
        left_out = set(map(id, without))
        kept = [each for each in self.problem.constraints if id(each) not in left_out]
        status, solution = self.solver.solve([*kept, *added], least=least)
        if status in (Status.OPTIMAL, Status.SOLVED):
            broken = [
                each
                for each, holds in zip(self.problem.constraints, self.judge(solution), strict=True)
                if not holds
            ]
            if not broken or not left_out.issuperset(map(id, broken)):
                raise InternalError("A repair does not break the constraints that it should.")
            if not self.best or len(broken) <= len(self.best.dropped):
                self.best = RawRepair(tuple(solution), broken, is_smallest=False)
        return status
