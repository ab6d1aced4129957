"""Records the search, which meanwhile runs as Python and shows its domains whenever propagation ends."""

from srch.constraints.backtracking.search import Backtracking
from srch.constraints.backtracking.store import BITS, HI, LISTED, LO
from srch.constraints.flat import FlatModel
from srch.problem.domain import Domain
from srch.problem.problem import ConstraintProblem
from srch.problem.trace import MOST_EVENTS, MOST_VALUES, Backtrack, Choice, ConstraintTrace, Pruning, Root
from srch.system.paths import threshold

_MOST_WORK = 1_500_000  # that is traced: a second or two in Python
_MOST_REVISED = 50_000  # the root's revisions are recorded one by one until this many domains are read


def _removed(before: list[Domain], after: list[Domain]) -> dict[int, Domain]:
    changed = [user for user, domain in enumerate(after) if domain is not before[user]]
    return {user: gone for user in changed if (gone := before[user] - after[user])}


class ChoiceRecorder:
    def __init__(
        self, problem: ConstraintProblem, model: FlatModel, variables: list[int], search: Backtracking
    ) -> None:
        """`variables` has the address in the store of each variable of the flat model."""
        self.trace = ConstraintTrace(problem, algorithm="")  # the solver's row names it
        self.search = search
        self.outputs = [
            ([(variables[at], weight) for at, weight in terms], offset) for terms, offset in model.outputs
        ]
        self.users = {variable: at for at, (terms, _) in enumerate(self.outputs) for variable, _ in terms}
        most = threshold(MOST_EVENTS, impatient=10)
        self.most_events = max(1, min(most, MOST_VALUES // max(1, len(self.outputs))))
        # The declared domains, then those at the root, then those at each depth.
        self.levels = [[variable.domain for variable in problem.variables]]
        self.chosen: list[int | None] = []  # the variable at each depth
        self.epoch = self.pruned = -1
        self.revised = self.levels[0]
        self._known: dict[tuple[int, ...], Domain] = {}

    def step(self) -> int | None:
        """Have the search take one step, and return its signal. None once the trace is full."""
        search, trace = self.search, self.trace
        trace.cut = trace.cut or len(trace.events) >= self.most_events or search.store.work > _MOST_WORK
        if trace.cut:
            return None
        if not trace.events:
            self._note_revision()
        solutions, backtracks = search.solutions, search.backtracks
        search.observer = self._note_choice
        try:
            signal = search.advance(1)
        finally:
            search.observer = None
        if search.solutions > solutions:
            state = tuple(domain.lo for domain in self.levels[-1])
            trace.add_solution(state)
        for _ in range(search.backtracks - backtracks):
            trace.events.append(Backtrack(len(self.chosen), self.chosen.pop()))
        return signal

    def _note_revision(self) -> None:
        store, revisions = self.search.store, self.trace.revisions
        if store.failed or store.pruned == self.pruned or len(revisions) * len(self.outputs) > _MOST_REVISED:
            return
        before, self.pruned = self.revised, store.pruned
        self.revised = [self._domain(user) for user in range(len(before))]
        if removed := _removed(before, self.revised):
            revisions.append(removed)

    def _note_choice(self) -> None:
        search, store = self.search, self.search.store
        if store.epoch == self.epoch:  # nothing was assigned: the search is moving on from a solution
            return
        self.epoch = store.epoch
        stack, depth = search.stack, search.stack.depth
        user = self.users.get(store.code[stack.variable()])
        self.chosen[max(0, depth - 1) :] = [user] if depth else []
        if search.is_probing:
            return
        del self.levels[depth + 1 :]
        before = list(self.levels[-1])
        if not depth:
            self.trace.events.append(Root(self._pruning(before)))
            return
        values = Domain.between(stack.lo(), stack.hi())
        if user is not None:
            values = before[user] = before[user] & self._decoded(user, values)
        self.trace.events.append(Choice(depth, user, values, self._pruning(before)))

    def _pruning(self, before: list[Domain]) -> Pruning:
        failed = self.search.store.failed
        after = [self._domain(user) for user in range(len(before))]
        wiped_out = self.users.get(failed)
        if wiped_out is not None and wiped_out in self.chosen and before[wiped_out].size == 1:
            wiped_out = None  # its assigned value broke a constraint, and was not pruned
        if wiped_out is not None:
            after[wiped_out] = Domain(())
        self.levels.append(after)
        return Pruning(_removed(before, after), bool(failed), wiped_out)

    def _domain(self, user: int) -> Domain:
        terms, offset = self.outputs[user]
        if not terms:
            return Domain.between(offset, offset)
        cells, variable = self.search.store.cells, terms[0][0]
        lo, hi, bits = cells[variable + LO], cells[variable + HI], cells[variable + BITS]
        words = cells[bits + (lo >> 5) : bits + (hi >> 5) + 1] if cells[variable + LISTED] else ()
        key = (user, lo, hi, *words)
        if key not in self._known:
            left = Domain.between(lo, hi)
            if words:
                left = Domain.of(value for value in left if cells[bits + (value >> 5)] >> (value & 31) & 1)
            self._known[key] = self._decoded(user, left) & self.levels[0][user]
        return self._known[key]

    def _decoded(self, user: int, values: Domain) -> Domain:
        """The values of a user's variable, or a range around them, from those of the solver's."""
        ((_, weight),), offset = self.outputs[user]
        ends = [(weight * lo + offset, weight * hi + offset) for lo, hi in values.intervals]
        return Domain.joining((min(pair), max(pair)) for pair in ends)
