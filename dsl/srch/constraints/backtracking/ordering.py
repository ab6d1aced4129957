"""Which variable to branch on next."""

from collections.abc import Sequence, Set

from srch.constraints import flat
from srch.constraints.backtracking import store as fields
from srch.constraints.backtracking.network import ConstraintNetwork, joined
from srch.constraints.backtracking.propagators.cover import LEFT, SWITCHES, Column, first_left
from srch.constraints.backtracking.propagators.tour import TourLayout
from srch.constraints.backtracking.store import AWAKE, BLAME, MODE, SIZE, DomainStore
from srch.native import inline
from srch.problem import expr as ir
from srch.problem.globals.tours import Tour
from srch.problem.outcome import VariableOrder
from srch.problem.problem import ConstraintProblem
from srch.system.paths import threshold

# A branch is a variable's row: a view of it, then where the list of its values starts and ends.
# A variable with no such list is tried by halves.
VALUES = 2
VALUES_END = 3
SCORE = 4  # scratch
BRANCH = 5

# The words that TightestColumn keeps for each set
_TABLE = 0
_BRANCHES = 1  # where its switches' branches start; like their views, each takes two words
_BLAME = 2
_COLUMN = 3

_MOST_TRIED = 4096  # values of one variable that are tried one by one
_MOST_TRIED_FOR_BOUNDS = 16  # the same, if only its bounds matter and the order is left to the solver
# Comparing all variables at every choice takes quadratic time, so of very many only the next few compete.
_MOST_SCANNED = 20_000
_WINDOW = 1024
_MOST_BLAME = 1 << 36
_HUGE = 1 << 24  # larger domains count as this large, so that a size times a blame fits 64 bits


class Branches:
    """The table of what there is to branch on: the user's variables as declared, then those of lowering.

    Those follow from the user's variables, and propagation nearly always fixes them. In a count, the model's
    own `helper` variables are `hidden`: they come after the rest of the user's, and any one solution will do.
    """

    def __init__(
        self,
        network: ConstraintNetwork,
        problem: ConstraintProblem,
        mode: int,
        halving: bool,
        hidden: Set[ir.Var],
    ) -> None:
        self.network = network
        self._lists: dict[object, tuple[int, int]] = {}
        self.users: dict[ir.Var, int] = {}
        rows: dict[int, tuple[int, int]] = {}
        outputs = zip(problem.variables, network.model.outputs, strict=True)
        for var, output in sorted(outputs, key=lambda each: each[0] in hidden):
            network.budget.check()
            for variable, weight in network.terms(output):
                self.users[var] = variable
                rows[variable] = self._values(var, variable, weight, output, halving)
                network.cells[variable + fields.IS_USERS] = 1
                if rows[variable] != (0, 0):
                    network.cells[variable + MODE] = mode
                    network.by_value.add(variable)
        rows |= {
            each: (0, 0) for each, domain in network.domains.items() if domain.size > 1 and each not in rows
        }
        self.first = network.write(joined((variable, 0, *values, 0) for variable, values in rows.items()))
        self.shown_end = self.first + BRANCH * sum(var not in hidden for var in self.users)
        self.helpers = self.first + BRANCH * len(self.users)
        self.stop = self.first + BRANCH * len(rows)
        self.of = dict(zip(rows, range(self.first, self.stop, BRANCH), strict=True))
        halvings = [
            (network.domains[variable].hi - network.domains[variable].lo).bit_length()
            for variable, (_, end) in rows.items()
            if not end
        ]
        self.most_levels = len(rows) + sum(halvings)
        self.most_choices = sum(end - start for start, end in rows.values()) + 2 * sum(halvings)

    def _values(
        self, var: ir.Var, variable: int, weight: int, output: flat.Linear, halving: bool
    ) -> tuple[int, int]:
        domain = self.network.domains[variable]
        ascending = var.order is var.domain
        bounds_only = halving and ascending and variable not in self.network.by_value
        if domain.size > (_MOST_TRIED_FOR_BOUNDS if bounds_only else threshold(_MOST_TRIED, large=2)):
            return 0, 0
        key = None if ascending else id(var.order), domain, weight, output.offset
        if key not in self._lists:
            values = {weight * value + output.offset: value for value in domain}
            order = sorted(values) if ascending else var.order
            start = self.network.write(values[value] for value in order if value in values)
            self._lists[key] = start, start + domain.size
        return self._lists[key]


@inline
def is_open(store: DomainStore, branch: int) -> int:
    """Whether the variable is still to be assigned."""
    variable = store.code[branch]
    return store.cells[variable + SIZE] > 1 or store.cells[variable + MODE] != AWAKE


class VariableOrdering:
    """The declared order. Its subclasses pick among the user's open variables by their own rule."""

    def __init__(self, network: ConstraintNetwork, branches: Branches) -> None:
        self.cursor = network.reserve([branches.first])  # no branch before this one is open
        self.shown_end = branches.shown_end
        self.helpers = branches.helpers
        self.stop = branches.stop

    @inline
    def next_branch(self, store: DomainStore) -> int:
        """0 if nothing is open."""
        branch = store.cells[self.cursor]
        while branch < self.stop and not is_open(store, branch):
            branch += BRANCH
        store.set(self.cursor, branch)
        if branch < self.helpers:
            return self.best(store, branch, self.shown_end if branch < self.shown_end else self.helpers)
        return branch if branch < self.stop else 0

    @inline
    def best(self, store: DomainStore, first: int, stop: int) -> int:
        return first

    @inline
    def blame(self, store: DomainStore, assigned: int) -> None:
        """Learn from a failure that came after this branch was assigned."""


class MostConstrained(VariableOrdering):
    """The fewest values left, divided by the variable's blame. Only WeightedDegree raises that above 1."""

    @inline
    def best(self, store: DomainStore, first: int, stop: int) -> int:
        if stop - first > BRANCH * _MOST_SCANNED:
            stop = first + BRANCH * _WINDOW
        store.work += (stop - first) >> 2
        best = first
        fewest = _HUGE + 1
        blame = 1
        for branch in range(first, stop, BRANCH):
            size = min(store.size(branch), _HUGE)
            if is_open(store, branch) and size * blame < fewest * store.cells[store.code[branch] + BLAME]:
                best = branch
                fewest = size
                blame = store.cells[store.code[branch] + BLAME]
        return best


class WeightedDegree(MostConstrained):
    """Failures draw the search to the variables that had a part in them, as in dom/wdeg."""

    @inline
    def blame(self, store: DomainStore, assigned: int) -> None:
        _blame(store, store.failed)
        _blame(store, store.code[assigned])


@inline
def _blame(store: DomainStore, variable: int) -> None:
    store.cells[variable + BLAME] = min(store.cells[variable + BLAME] + 1, _MOST_BLAME)


class TightestColumn(WeightedDegree):
    """Algorithm X. An exactly-one set competes as a variable would whose values are its switches.

    The first switch left in the winning set is turned on, and then off. Blame only breaks ties between sets:
    dividing by it makes the search of a tiling twenty times as large.
    """

    def __init__(
        self, network: ConstraintNetwork, branches: Branches, columns: Sequence[Column], others: Sequence[int]
    ) -> None:
        """`others` are the branches of the variables that are in no set."""
        super().__init__(network, branches)
        rows = [
            network.write(joined((branches.of[each], 0) for each in column.switches)) for column in columns
        ]
        self.columns = network.write(
            joined((each.table, row, 1) for each, row in zip(columns, rows, strict=True))
        )
        self.others = network.write(others)
        self.others_end = len(network.code)
        self.chosen = self.columns

    def best(self, store: DomainStore, first: int, stop: int) -> int:
        code = store.code
        store.work += (self.others_end - self.columns) >> 1
        best = first
        fewest = _HUGE + 1
        blame = 0
        for column in range(self.columns, self.others, _COLUMN):
            size = store.cells[code[code[column + _TABLE] + LEFT]]
            if size > 1 and (size < fewest or (size == fewest and code[column + _BLAME] > blame)):
                self.chosen = column
                fewest = size
                blame = code[column + _BLAME]
        if fewest <= _HUGE:
            table = code[self.chosen + _TABLE]
            best = code[code[self.chosen + _BRANCHES] + first_left(store, table) - table - SWITCHES]
        blame = 1
        for other in range(self.others, self.others_end):
            branch = code[other]
            size = min(store.size(branch), _HUGE)
            if size > 1 and size * blame < fewest * store.cells[code[branch] + BLAME]:
                best = branch
                fewest = size
                blame = store.cells[code[branch] + BLAME]
        return best

    @inline
    def blame(self, store: DomainStore, assigned: int) -> None:
        _blame(store, store.failed)
        _blame(store, store.code[assigned])
        store.code[self.chosen + _BLAME] = min(store.code[self.chosen + _BLAME] + 1, _MOST_BLAME)


def own_ordering(
    network: ConstraintNetwork, branches: Branches, columns: Sequence[Column], picks_values: bool
) -> WeightedDegree:
    """What `ac3` does unless it is told an order."""
    shown = {variable: row for variable, row in branches.of.items() if row < branches.shown_end}
    columns = [column for column in columns if all(switch in shown for switch in column.switches)]
    switches = {switch for column in columns for switch in column.switches}
    others = [row for variable, row in shown.items() if variable not in switches]
    if not (columns and picks_values) or len(columns) + len(others) > _MOST_SCANNED:
        return WeightedDegree(network, branches)
    on_first = network.write((1, 0))
    for switch in switches:
        network.code[shown[switch] + VALUES : shown[switch] + SCORE] = on_first, on_first + 2
    return TightestColumn(network, branches, columns, others)


class Degree(VariableOrdering):
    """The most constraints with other open variables; one on k variables counts as k - 1 for each."""

    def __init__(
        self, network: ConstraintNetwork, branches: Branches, scopes: Sequence[Sequence[int]]
    ) -> None:
        super().__init__(network, branches)
        self.scopes = network.write(joined([len(scope), *scope] for scope in scopes))
        self.scopes_end = len(network.code)

    def best(self, store: DomainStore, first: int, stop: int) -> int:
        code = store.code
        store.work += self.scopes_end - self.scopes + self.helpers - first
        for branch in range(first, self.helpers, BRANCH):
            code[branch + SCORE] = 0
        scope = self.scopes
        while scope < self.scopes_end:
            end = scope + 1 + code[scope]
            others = -1
            for member in range(scope + 1, end):
                others += is_open(store, code[member])
            for member in range(scope + 1, end):
                if code[member] >= first:
                    code[code[member] + SCORE] += others
            scope = end
        best = first
        for branch in range(first, stop, BRANCH):
            if is_open(store, branch) and code[branch + SCORE] > code[best + SCORE]:
                best = branch
        return best


def ordering_for(
    order: VariableOrder | None, problem: ConstraintProblem, branches: Branches, tours: Sequence[TourLayout]
) -> VariableOrdering:
    network = branches.network
    if order is not VariableOrder.DEGREE:
        return (MostConstrained if order is VariableOrder.MOST_CONSTRAINED else VariableOrdering)(
            network, branches
        )
    groups = []
    for condition in ir.conjuncts(constraint.expr for constraint in problem.constraints):
        network.budget.check()
        if not (tours and isinstance(condition, Tour)):
            groups.append([branches.users.get(var, 0) for var in ir.variables_of([condition])])
    for tour in tours:  # the nodes that could enter the same node constrain each other
        rivals: dict[int, list[int]] = {}
        for variable, heads in zip(tour.successors, tour.heads, strict=True):
            for head in heads:
                rivals.setdefault(head, []).append(variable)
        groups += rivals.values()
    users = set(branches.users.values())
    return Degree(
        network, branches, [[branches.of[each] for each in group if each in users] for group in groups]
    )
