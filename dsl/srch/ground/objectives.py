"""`minimize` and `maximize` lines, and the soft constraints whose costs `penalty()` adds up."""

from collections.abc import Sequence

from srch.errors import ModelError
from srch.ground import numbers
from srch.ground.context import Site, known
from srch.ground.symbolic import Term
from srch.problem import build
from srch.problem.evaluator import evaluate
from srch.problem.problem import Objective, SoftConstraint
from srch.problem.values import Value
from srch.syntax import tree


def ranks_of(site: Site, value: Value) -> list[Value]:
    """The numbers that an objective's value ranks. An empty tuple is refused, as no number."""
    ranks = list(value) if type(value) is tuple and value else [value]
    return [numbers.require_number(site, rank, "An objective") for rank in ranks]


def objective_of(site: Site, ranks: Sequence[Value], maximize: bool, digits: int) -> Objective:
    """`digits` are those of the first rank. Each later one is counted in units of its own."""
    first, *later = (
        Objective(numbers.as_expr(site, rank, own), maximize, site.span, own)
        for rank, own in zip(ranks, [digits, *map(numbers.digits_of, ranks[1:])], strict=True)
    )
    return first._replace(later=tuple(later))


def cost_of_breaking(site: Site, value: Value) -> Value:
    if isinstance(numbers.require_number(site, value, "A cost"), Term):
        raise site.error("A soft constraint's cost must be constant, but it depends on variables.")
    if value < 0:
        advice = "To reward a condition, make its opposite the soft constraint."
        raise site.error(f"The cost is negative in `{site.span.excerpt}`.", advice)
    return value + 0  # a boolean counts as a number


def total_cost(site: Site, cases: Sequence[SoftConstraint]) -> Value:
    costs = [
        numbers.multiply(site, case.cost, Term(build.negation(case.condition.expr), bool)) for case in cases
    ]
    return numbers.weighted_sum(site, [1] * len(costs), costs)


def penalty(site: Site) -> Value:
    context = site.context
    if context.constant_only:
        raise site.error(f"{context.constant_only} must be constant, but it reads `penalty()`.")
    if context.penalty is None:
        raise site.error("A soft constraint cannot read `penalty()`, since it is a part of it.")
    if (state := context.state) is None:
        return context.penalty
    return known(context.penalty, lambda expr: evaluate(expr, state))


def require_penalty(
    objective: tree.Objective, soft: tree.Constraint, definitions: Sequence[tree.Def]
) -> None:
    """An objective must call `penalty()`, if only through a `def`, or soft constraints mean nothing."""
    bodies = {each.name.name: each.body for each in definitions}
    is_hidden = "penalty" in bodies
    pending: list[object] = [] if is_hidden else [objective.value]
    while pending:
        node = pending.pop()
        if isinstance(node, tree.Call):
            if node.function.name == "penalty":
                return
            pending.append(bodies.pop(node.function.name, None))
        pending += tree.children(node)
    cause = (
        f"The objective leaves out `penalty()`, so `{soft.condition.span.excerpt}` could be broken for free."
    )
    word, sign = ("maximize", "-") if objective.maximize else ("minimize", "")
    text = objective.value.span.excerpt
    advice = (
        f"Rank it, as in `{word} {sign}penalty(), {text}`, or weigh it in with `{sign or '+'} penalty()`."
    )
    if is_hidden:
        advice = "The model's own `def penalty` hides it; give that another name."
    raise ModelError(cause, advice, objective.span)
