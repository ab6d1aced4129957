"""The global conditions for which local search has a measure of violation of its own."""

from srch.constraints.local import automata, distinct, schedule, tours
from srch.constraints.local.graph import Form
from srch.problem.expr import Expr
from srch.problem.globals.automata import Regular
from srch.problem.globals.distinct import AllDifferent
from srch.problem.globals.resources import Cumulative
from srch.problem.globals.tours import Circuit, HamiltonianPath

FORMS: dict[type[Expr], Form] = {
    AllDifferent: distinct.violation,
    Circuit: tours.violation,
    HamiltonianPath: tours.violation,
    Cumulative: schedule.violation,
    Regular: automata.violation,
}
