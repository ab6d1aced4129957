"""A propagator for each constraint of the flat model, and for the globals that `FORMS` lists.

In each module, a `post_` function writes a constraint's tables and says what wakes it. The functions that
read those tables are restricted Python, and only those that a model uses are compiled.
"""

from srch.constraints import flat
from srch.constraints.backtracking.network import ConstraintNetwork
from srch.constraints.backtracking.propagators import (
    arithmetic,
    connection,
    cover,
    distinct,
    linear,
    schedule,
    tables,
    tour,
)
from srch.constraints.backtracking.propagators.deferred import Deferred
from srch.constraints.lowering.flatten import Forms
from srch.problem.globals.connection import Connected
from srch.problem.globals.distinct import AllDifferent
from srch.problem.globals.resources import Cumulative
from srch.problem.globals.tours import Circuit, HamiltonianPath

FORMS: Forms = {
    AllDifferent: distinct.form,
    Circuit: tour.form,
    HamiltonianPath: tour.form,
    Connected: connection.form,
    Cumulative: schedule.form,
}


def post_model(network: ConstraintNetwork) -> tuple[list[tour.TourLayout], list[cover.Column]]:
    """Post every constraint. Returns the tours and the exactly-one sets, which can guide the search."""
    tours, columns = [], []
    for constraint in network.model.constraints:
        match constraint:
            case flat.Clause(literals):
                linear.post_clause(network, literals)
            case flat.LinearIn() if cover.is_column(network, constraint):
                columns.append(constraint)
            case flat.LinearIn(terms, domain, when):
                linear.post_linear(network, network.terms(flat.Linear(tuple(terms))), domain, when)
            case flat.IsMaximum():
                arithmetic.post_maximum(network, constraint)
            case flat.IsProduct():
                arithmetic.post_product(network, constraint)
            case flat.IsElement():
                arithmetic.post_element(network, constraint)
            case flat.InTable():
                tables.post_table(network, constraint)
            case Deferred(post):
                if isinstance(layout := post(network), tour.TourLayout):
                    tours.append(layout)
            case _:
                raise TypeError(type(constraint).__name__)
    return tours, cover.post_columns(network, columns)
