"""A propagator for each form of the flat model.

In each module, a `post_` function writes a constraint's tables and says what wakes it. The functions that
read those tables are restricted Python, and only those that a model uses are compiled.
"""

from srch.constraints import flat
from srch.constraints.backtracking.network import ConstraintNetwork
from srch.constraints.backtracking.propagators import arithmetic, distinct, linear, schedule, tables, tour

FORMS: flat.Forms = frozenset({flat.AllDifferent, flat.Tour, flat.NoOverlap, flat.Cumulative})


def post_model(network: ConstraintNetwork) -> list[tour.TourLayout]:
    """Post every constraint. Returns the tours, which can guide the search."""
    tours = []
    for constraint in network.model.constraints:
        match constraint:
            case flat.Clause(literals):
                linear.post_clause(network, literals)
            case flat.LinearIn(terms, domain, when):
                linear.post_linear(network, network.terms(flat.Linear(tuple(terms))), domain, when)
            case flat.Maximum():
                arithmetic.post_maximum(network, constraint)
            case flat.Product():
                arithmetic.post_product(network, constraint)
            case flat.Element():
                arithmetic.post_element(network, constraint)
            case flat.Table():
                tables.post_table(network, constraint)
            case flat.AllDifferent():
                distinct.post_all_different(network, constraint)
            case flat.Tour():
                tours.append(tour.post_tour(network, constraint))
            case flat.NoOverlap():
                schedule.post_no_overlap(network, constraint)
            case flat.Cumulative():
                schedule.post_cumulative(network, constraint)
            case _:
                raise TypeError(type(constraint).__name__)
    return tours
