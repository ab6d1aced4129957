"""Which statements go together: a model is for planning or for constraints, never both."""

from collections.abc import Iterable

from srch.errors import ModelError, Span, UsageError, did_you_mean
from srch.ground.names import require_distinct
from srch.syntax import tree

_PLANNING_ONLY = (tree.Operator, tree.Goal, tree.Initially, tree.Estimate, tree.Turn)


def _keyword(statement: tree.Statement) -> str:
    return statement.span.excerpt.replace("(", " ").split()[0]


def _is_planning(statement: tree.Statement) -> bool | None:
    """None for a statement that fits both kinds of model."""
    if isinstance(statement, tree.Variables):
        return not statement.decision
    return True if isinstance(statement, _PLANNING_ONLY) else None


def check_structure(module: tree.Module) -> bool:
    """Whether it is a planning model."""
    statements = module.statements
    variables = [each for each in statements if isinstance(each, tree.Variables)]
    telling = [
        *(each for each in variables if not each.is_helper),
        *(each for each in statements if _is_planning(each) is not None),
    ]
    if not telling and not any(isinstance(each, tree.Constraint | tree.Objective) for each in statements):
        advice = (
            "Declare `state`, `operator` and `goal` for a plan, or `var` and `constraint` for an assignment."
        )
        raise ModelError("The model has nothing to solve.", advice, Span(module.span.source, 0, 0))
    planning = bool(telling and _is_planning(telling[0]))
    for statement in statements:
        if _is_planning(statement) is (not planning):
            first, kind = telling[0], "planning" if planning else "constraint"
            cause = (
                f"`{_keyword(statement)}` does not belong in a {kind} model, "
                f"which `{_keyword(first)}` at {first.span.place(statement.span)} makes this."
            )
            advice = "Use `state` for a plan's variables." if planning else "Use `var` and `constraint`."
            if planning and _keyword(statement) == "helper":
                advice = "Make it a `state`, and leave it out of `show`; or name an expression with `def`."
            raise ModelError(cause, advice, statement.span)
    if planning and not any(isinstance(each, tree.Goal) for each in statements):
        raise ModelError("The model has no goal.", "Add a line such as `goal x == 3`.", telling[0].span)
    for each in statements:
        if planning and isinstance(each, tree.Constraint) and each.cost:
            advice = "Put a step's `cost` in its operator, or judge the last state with `minimize`."
            raise ModelError("Only a constraint model has soft constraints.", advice, each.cost.span)
    _check_uniqueness(statements)
    _check_odds(statements)
    for line in variables:
        if line.decision and line.first:
            raise ModelError("A `var` has no first value.", "Fix it with a `constraint`.", line.first.span)
    return planning


def _check_odds(statements: tuple[tree.Statement, ...]) -> None:
    if any(isinstance(each, tree.Turn) and each.is_chance for each in statements):
        return
    for operator in statements:
        for clause in operator.clauses if isinstance(operator, tree.Operator) else ():
            if isinstance(clause, tree.Odds):
                advice = "Say in which states the step is drawn by lot, as in `chance phase == Rolling`."
                raise ModelError(
                    "`odds` has no effect, since the model has no `chance` line.", advice, clause.span
                )


def _check_uniqueness(statements: tuple[tree.Statement, ...]) -> None:
    objectives = [each for each in statements if isinstance(each, tree.Objective)]
    if len(objectives) > 1:
        advice = "Rank them in one line, as in `minimize delay, -profit`, or weigh them in one sum."
        raise ModelError("A model has at most one objective.", advice, objectives[1].span)
    estimates = [each.name for each in statements if isinstance(each, tree.Estimate)]
    for name in estimates:
        if name.name in ("auto", "none"):
            raise ModelError(
                f"`--heuristic {name.name}` has a meaning of its own.", "Choose another name.", name.span
            )
    require_distinct(estimates)
    require_distinct(each.name for each in statements if isinstance(each, tree.Operator))
    require_distinct(each.name for each in statements if isinstance(each, tree.Constraint) and each.name)


def check_parameters(module: tree.Module, given: Iterable[str]) -> None:
    """That `expect` lines and the user set only parameters that exist."""
    known = [each.name.name for each in module.statements if isinstance(each, tree.Param | tree.Table)]

    def unknown(name: str) -> tuple[str, str]:
        listed = f"Its parameters are {', '.join(known)}." if known else "Declare it with `param`."
        return f"The model has no parameter `{name}`.", did_you_mean(name, known) or listed

    for line in module.statements:
        if isinstance(line, tree.Expect):
            require_distinct(setting.name for setting in line.settings)
            for setting, _ in line.settings:
                if setting.name not in known:
                    raise ModelError(*unknown(setting.name), setting.span)
    for name in given:
        if name not in known:
            raise UsageError(*unknown(name))
