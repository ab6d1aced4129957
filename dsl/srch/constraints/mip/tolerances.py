"""When a proof in floating point may be believed.

SCIP takes a row as met if it misses by a small fraction, and a solution as best if each variable could gain
only a little. All the numbers are whole, so a real difference is at least 1. A proof is believed only where
the tolerances together stay well below that.
"""

from srch.constraints.mip.program import Program

FEASIBILITY = 1e-7  # as a fraction of a row's largest number
OPTIMALITY = 1e-7  # for each unit of each variable, in the costs that SCIP is given
MARGIN = 0.25  # by which a bound is weakened before it is rounded

_LARGEST_IN_A_ROW = round(0.1 / FEASIBILITY)
_LARGEST_COST = 2**20  # larger ones are scaled down, or the simplex method would stall on rounding errors
_LARGEST_TOTAL = 2**40  # of the costs; a float then has 13 bits to spare
_LARGEST_EXACT = 2**53


def cost_unit(program: Program) -> int:
    """The power of two by which the costs are divided for SCIP.

    If its costs are whole, SCIP drops a branch that cannot gain a whole unit, and allows itself only a
    hair's error in that. So unless the total is small, the unit is at least 2.
    """
    dearest = max((abs(weight) for _, weight in program.costs), default=0)
    return max(1 << (dearest // _LARGEST_COST).bit_length(), 1 + (_total(program) > _LARGEST_IN_A_ROW))


def _largest_in_rows(program: Program) -> int:
    sizes = [max(-lo, hi, 1) for lo, hi in program.bounds]
    terms = (abs(weight) * sizes[variable] for row in program.rows for variable, weight in row.terms)
    ends = (abs(end or 0) for row in program.rows for end in (row.lo, row.hi))
    return max(*sizes, max(terms, default=0), max(ends, default=0))


def fits(program: Program) -> bool:
    """Whether SCIP can at least look for solutions. Far beyond its tolerance, it finds only false ones."""
    return _largest_in_rows(program) <= 100 / FEASIBILITY and _total(program) <= _LARGEST_EXACT


def proofs_hold(program: Program) -> bool:
    room = sum(hi - lo for lo, hi in program.bounds)
    return (
        _largest_in_rows(program) <= _LARGEST_IN_A_ROW
        and _total(program) <= _LARGEST_TOTAL
        and OPTIMALITY * cost_unit(program) * room <= MARGIN
    )


def _total(program: Program) -> int:
    return sum(abs(weight) * max(map(abs, program.bounds[variable])) for variable, weight in program.costs)
