"""What the steps of a schedule cost on one problem, in work. A unit takes about a third of a microsecond."""

from functools import cached_property
from math import prod

from srch.problem.families import templates
from srch.problem.picking import evenly_spaced
from srch.search.solver_run import SolverRun
from srch.system.paths import threshold

STARTING = 1_000_000  # starting srch
RELAXING = 30_000  # the delete relaxation of a STRIPS task
ANALYSING = 250_000  # finding out what can be derived, apart from splitting the operators
DERIVING = 10_000_000  # building tables, and compiling searches for them
INTERPRETING = 20  # a successor, 160 generated lines or 4 rows of tables, in Python

_COMPILING, _COMPILING_A_LINE = 300_000, 400  # a search, and each generated line in it
_PREPARING_A_STEP = 1000  # for a proof: its symmetries, stubborn sets and abstractions
_REDUCING_A_STEP = 200  # for its symmetries and stubborn sets alone
_EFFORT = 4  # of an analysis, in one unit
_SUCCESSORS = 4  # of a narrow state, in one unit
_TESTS = 64  # of the operators that an index offers, of gates or of conditional effects, in one unit
_SAMPLED = 200  # operators
_CACHE_WORDS = 4  # a state of more words than this makes a successor dearer in proportion


class Prices:
    def __init__(self, run: SolverRun) -> None:
        self.run = run
        self.state_size_factor = max(1, run.compiled.width // _CACHE_WORDS)
        self.preparing_a_proof = _PREPARING_A_STEP * len(run.problem.operators)
        # What a search may save by trying without reductions first, though it is then compiled twice.
        self.reducing = _REDUCING_A_STEP * len(run.problem.operators) - _COMPILING

    def expanding(self, branching: int) -> int:
        """One expansion by a blind search, as machine code."""
        compiled = self.run.compiled
        tests = compiled.branching + compiled.gate_inputs + branching * self._conditions
        sifting = int(tests / _TESTS) if compiled.is_indexed else 0
        return sifting + self.state_size_factor * max(1, branching // _SUCCESSORS)

    @cached_property
    def _conditions(self) -> float:
        """The conditional effects of an average operator, if operators are indexed."""
        operators = templates(self.run.problem.operators) if self.run.compiled.is_indexed else []
        sample = evenly_spaced(operators, _SAMPLED)
        return sum(not effect.when.lo for each in sample for effect in each.effects) / max(1, len(sample))

    @property
    def refuting(self) -> float:
        """What conditional effects add to the search for invariants that rule out any plan."""
        return _PREPARING_A_STEP * self._conditions * len(self.run.problem.operators)

    def interpreting(self, branching: float) -> float:
        """The same in Python."""
        return INTERPRETING * (1 + branching + self.run.compiled.size / 160 + self._rows / 4)

    @cached_property
    def _rows(self) -> int:
        """Of the tables of indexed operators: one for each operator, effect and input of a gate."""
        operators = self.run.problem.operators
        if not self.run.compiled.is_indexed:
            return 0
        effects = sum(len(each.effects) for each in templates(operators))
        return len(operators) + effects + self.run.compiled.gate_inputs

    def opening(self, branching: int) -> int:
        """The work that Python does in the time that compiling would take."""
        expansions = 1 + int(_COMPILING / self.interpreting(branching))
        return threshold(expansions * self.run.heft, derived=1, reduced=1)

    @property
    def compiling(self) -> int:
        return _COMPILING + _COMPILING_A_LINE * self.run.compiled.size

    @cached_property
    def listing(self) -> int:
        """Expanding every state that the variables' domains allow."""
        return self.run.heft * prod(var.domain.size for var in self.run.problem.variables)

    @cached_property
    def splitting(self) -> int:
        """Splitting the operators for abstractions."""
        from srch.analysis.patterns.factors import decoupling_effort

        return decoupling_effort(self.run.problem, self.run.budget.check) // _EFFORT
