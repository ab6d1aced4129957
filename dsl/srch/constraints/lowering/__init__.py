"""The lowering passes. Each module says what its pass takes and what it guarantees.

`lower` runs `narrow`, then `relations` if numeric or else `choices` and `packing`, and then `arithmetic` on a
system. It turns that into a flat model by `flatten`, and last channels the `integers`. `definitions` and
`symmetry` are for the solvers that ask, and `cases` reads conditions for those that look for structure.

A solver gives its own forms of the global conditions that it takes whole, and chooses one of two styles:

- By default the model suits a solver that reasons on literals. A quantity that is only compared with
  constants may have a literal for each value and no integer variable. If the model is to be `linear`, an
  integer that has both is the weighted sum of its literals, and there is no `flat.IsElement`.
- A `numeric` model suits a solver that reasons on domains. Each output is a constant, or affine in one
  variable of its own. A function of one quantity is a `flat.InTable` of two columns, and so is a condition
  on two small variables that is not linear. A literal exists only where a connective needs one.
"""

import math
from collections.abc import Callable, Sequence

from srch.constraints.flat import FlatModel
from srch.constraints.lowering.arithmetic import ArithmeticRewriter
from srch.constraints.lowering.flatten import Forms, flatten
from srch.constraints.lowering.narrow import narrow
from srch.constraints.lowering.relations import tabulate_pairs
from srch.constraints.lowering.system import ConstraintSystem
from srch.constraints.lowering.terms import Terms
from srch.problem import build
from srch.problem.expr import Expr, In, Var, conjuncts, variables_of
from srch.problem.problem import ConstraintProblem


def lower(
    problem: ConstraintProblem,
    forms: Forms,
    check: Callable[[], None],
    listing: bool,
    numeric: bool = False,
    linear: bool = False,
    hint: Sequence[int | None] | None = None,
    may_decide: bool = False,
) -> FlatModel:
    """The flat model of a problem, for a solver that has these `forms` of globals.

    Unless the solutions are wanted for `listing`, a variable that nothing reads is fixed, and the model's
    multiplicity accounts for its other values.
    """
    system, arithmetic = narrowed(problem, check), ArithmeticRewriter(check)
    system = tabulate_pairs(system, check) if numeric else _for_literals(system, check)
    system = system.rewritten(arithmetic.rewrite)
    system = system._replace(conditions=conjuncts(system.conditions + arithmetic.take_definitions()))

    model = FlatModel(prefers_sums=linear, may_decide=may_decide)
    if not listing:
        system, model.multiplicity = fix_unread(system, hint)
    known = {test.args[0]: test.domain for test in system.conditions if isinstance(test, In)}
    terms = Terms(model, known, arithmetic, numeric)
    flatten(system.conditions, terms, forms)
    if problem.objective:
        model.objective = terms.summand(system.objective)
    while definitions := arithmetic.take_definitions():  # for the arithmetic in globals' decompositions
        flatten(definitions, terms, forms)

    outputs = [terms.integer(output) for output in system.outputs]
    values = {}
    for integer in terms.unchannelled:
        check()
        values[integer] = integer.channel(terms.exclusive)
    model.outputs = [values[output] if output in values else output.number() for output in outputs]
    return model


def _for_literals(system: ConstraintSystem, check: Callable[[], None]) -> ConstraintSystem:
    from srch.constraints.lowering.choices import split_choices
    from srch.constraints.lowering.packing import with_totals

    return with_totals(split_choices(system, check), check)


def narrowed(problem: ConstraintProblem, check: Callable[[], None]) -> ConstraintSystem:
    """A problem after the first pass. A solver that evaluates expressions itself may stop here."""
    goal = problem.objective
    objective = build.scale(goal.expr, problem.sign) if goal else build.ZERO
    system = ConstraintSystem(
        list(problem.variables), [condition.expr for condition in problem.constraints], objective
    )
    return narrow(system, check)


def fix_unread(
    system: ConstraintSystem, hint: Sequence[int | None] | None = None
) -> tuple[ConstraintSystem, int]:
    """Fix each variable that nothing reads, if possible at its hint.

    Also return how many solutions each one that is left stands for.
    """
    read = set(variables_of([*system.conditions, system.objective]))
    unread = {var for var in system.outputs if isinstance(var, Var) and var not in read}
    values: dict[Expr, int] = {var: var.lo for var in unread}
    for output, wish in zip(system.outputs, hint or (), strict=False):
        if isinstance(output, Var) and output in unread and wish is not None and wish in output.domain:
            values[output] = wish
    outputs = [build.const(values[each]) if each in values else each for each in system.outputs]
    return system._replace(outputs=outputs), math.prod(var.domain.size for var in unread)
