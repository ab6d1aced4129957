"""The lowering passes. Each module says what its pass takes and what it guarantees.

`lower` runs `narrow`, `relations` (if numeric) and `arithmetic` on a System, turns that into a flat model by
`flatten`, and last channels the `integers`. `definitions` and `symmetry` are for the solvers that ask.

An adapter names the global forms that it takes, and one of two styles:

- By default the model suits a solver that reasons on literals. A quantity that is only tested for its values
  may be those literals and no more, and a table's entries weigh its key's literals.
- A `numeric` model suits a solver that reasons on domains. Each output is a constant, or affine in one
  variable of its own. A function of one quantity is a `flat.Table` of two columns, and so is a condition
  on two small variables that is not linear. A literal exists only where a connective needs one. Such a
  solver asks for `flat.Tour`, over successor variables, rather than `flat.Circuit`, over arcs.
"""

import math
from collections.abc import Callable

from srch.constraints import flat
from srch.constraints.flat import FlatModel, Forms, Literal
from srch.constraints.lowering.arithmetic import spell_out_arithmetic
from srch.constraints.lowering.flatten import flatten
from srch.constraints.lowering.narrow import narrow
from srch.constraints.lowering.relations import tabulate_pairs
from srch.constraints.lowering.system import System
from srch.constraints.lowering.terms import Terms
from srch.problem import build
from srch.problem.expr import In, Var, variables_of
from srch.problem.problem import ConstraintProblem


def lower(
    problem: ConstraintProblem, forms: Forms, check: Callable[[], None], listing: bool, numeric: bool = False
) -> FlatModel:
    """The flat model of a problem, for a solver that takes the global `forms`.

    Unless the solutions are wanted for `listing`, a variable that nothing reads is fixed, and the model's
    multiplicity accounts for its other values.
    """
    system = narrowed(problem, check)
    system = spell_out_arithmetic(tabulate_pairs(system, check) if numeric else system, check)

    model = FlatModel()
    if not listing:
        system, model.multiplicity = fix_unread(system)
    known = {test.args[0]: test.domain for test in system.conditions if isinstance(test, In)}
    terms = Terms(model, known, check, numeric)
    flatten(system.conditions, terms, forms)
    if problem.objective:
        model.objective = terms.summand(system.objective)

    outputs = [terms.integer(output) for output in system.outputs]
    exclusive = _exclusive(model)
    values = {}
    for integer in terms.unchannelled:
        check()
        values[integer] = integer.channel(exclusive)
    model.outputs = [values[output] if output in values else output.number() for output in outputs]
    return model


def narrowed(problem: ConstraintProblem, check: Callable[[], None]) -> System:
    """A problem after the first pass. A solver that evaluates expressions itself may stop here."""
    goal = problem.objective
    objective = build.scale(goal.expr, problem.sign) if goal else build.ZERO
    system = System(list(problem.variables), [condition.expr for condition in problem.constraints], objective)
    return narrow(system, check)


def fix_unread(system: System) -> tuple[System, int]:
    """Fix each variable that nothing reads; also return how many solutions each one left stands for."""
    read = set(variables_of([*system.conditions, system.objective]))
    unread = {var for var in system.outputs if isinstance(var, Var) and var not in read}
    outputs = [build.const(output.lo) if output in unread else output for output in system.outputs]
    return system._replace(outputs=outputs), math.prod(var.domain.size for var in unread)


def _exclusive(model: FlatModel) -> set[frozenset[Literal]]:
    """Sets of literals of which the model already makes exactly one true: the arcs out of each node."""
    leaving: dict[tuple[int, int], list[Literal]] = {}
    for at, constraint in enumerate(model.constraints):
        if isinstance(constraint, flat.Circuit):
            for tail, _, literal in constraint.arcs:
                leaving.setdefault((at, tail), []).append(literal)
    return set(map(frozenset, leaving.values()))
