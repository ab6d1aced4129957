"""A position of a model that is played by clicking. The page holds the moves, so each job replays them."""

from itertools import islice, pairwise
from typing import cast

from srch.api.model import Model
from srch.errors import UsageError, counted
from srch.ground.inspection import Reason
from srch.live.jobs import Message
from srch.problem.evaluator import AssignmentJudge
from srch.problem.expr import Var
from srch.problem.problem import ConstraintProblem, per_kind
from srch.problem.values import as_text, written
from srch.results.answers import Step
from srch.stepping.matches import SECONDS, SIDES
from srch.stepping.playing import STARTS_LISTED, PartialAssignment, PartialPlan
from srch.stepping.validation import Judgement, optimum
from srch.system.budget import Budget
from srch.views.page.panels import lines_page, state_page
from srch.views.terminal import Terminal, printable
from srch.views.text import matches
from srch.views.text import play as view
from srch.views.text.states import on_one_line
from srch.views.text.validation import merits

_MOST_CHOICES = 500
_MOST_REPLIES = 200  # in a row, since play may never come back to the person


def play(model: Model, order: Message, budget: Budget) -> Message:
    """The order has the `moves` so far, one `option` of those last offered, and any wish for a `hint`."""
    return _PLAYERS[model.problem.kind](model, order, budget)


def _position(
    page: str, status: str, moves: list[str], choices: list[Message], said: list[str], **more: object
) -> Message:
    said += ["There are more choices than fit here."] * (len(choices) > _MOST_CHOICES)
    position = {"status": status, "moves": moves, "choices": choices[:_MOST_CHOICES], "said": said}
    return {"page": page, "position": position | more}


def _steps(steps: list[Step]) -> list[Message]:
    is_priced = any(step.cost != 1 for step in steps)
    return [
        {
            "move": step.label,
            "text": printable(step.label) + f" +{written(step.cost)}" * is_priced,
            "things": _things(step),
        }
        for step in steps
    ]


def _things(step: Step) -> list[str]:
    """Its arguments as a picture names them, so that a click there can choose the step."""
    squares = pairwise(step.arguments)  # `play(r, c)` names the square (r, c)
    return [*map(as_text, step.arguments), *map(as_text, squares)]


def _words(reason: Reason) -> str:
    values = ", ".join(f"{name} = {value}" for name, value in reason.values)
    return printable(f"{f'Line {reason.span.line}: ' if reason.span else ''}{reason.cause} {values}".rstrip())


def _plan(model: Model, order: Message, budget: Budget) -> Message:
    walk, space = PartialPlan(model.space, budget), model.space
    starts = [on_one_line(each, walk.chosen) for each in walk.starts[:STARTS_LISTED]] if walk.chosen else []
    if order.get("option") in starts:
        walk.initial = walk.starts[starts.index(order["option"])]
    for label in order["moves"]:
        walk.steps.append(space.apply(walk.state, label))
    steps, faults = walk.choices()
    status = f"{counted(len(walk.steps), 'step')}, cost {written(walk.cost)}"
    said, hint = [*map(_words, faults[:1])], None
    if is_goal := space.is_goal(walk.state):
        best = optimum(walk.problem_from(walk.initial), walk.packed_cost, budget)
        status = (
            f"Goal reached: {merits(Judgement.costing(walk.packed_cost, walk.state, len(walk.steps)), best)}"
        )
        steps = steps if space.problem.objective else []  # with one, a better goal may lie beyond
    if not steps and not is_goal:
        said.append("No step applies here.")
    if order.get("hint"):
        result = walk.best_from_here(budget)
        said.append(view.step_hint(result))
        hint = result.plan.labels[0] if result.plan else None
    page = state_page(walk.initial, walk.steps)
    options = {"title": "Start", "values": starts, "value": order.get("option"), "restarts": True}
    return _position(
        page, status, order["moves"], _steps(steps), said, hint=hint, options=options, isDone=is_goal
    )


def _game(model: Model, order: Message, budget: Budget) -> Message:
    """The moves are those of both sides and of chance. srch adds replies until it is the person's turn."""
    side = order["option"] if order.get("option") in SIDES else SIDES[0]
    match, said, hint = model.match(side, seed=order.get("seed", 0)), list[str](), None
    for label in order["moves"]:
        match.play(label)
    while not match.is_over and not match.is_my_turn and len(said) < _MOST_REPLIES:
        before = match.state
        said.append(matches.reply(match, before, match.reply(budget=_thinking(budget))))
    if order.get("hint"):
        result = match.best_from_here(_thinking(budget))
        said.append(matches.move_hint(result))
        hint = result.move and result.move.label
    page, status = state_page(match.initial, match.steps), matches.standing(match).capitalize()
    options = {"title": "Side", "values": list(SIDES), "value": side, "restarts": True}
    moves, choices = [step.label for step in match.steps], _steps(match.moves())
    return _position(page, status, moves, choices, said, hint=hint, options=options, isDone=match.is_over)


def _thinking(budget: Budget) -> Budget:
    """A part of a job's time, for one move."""
    return Budget(min(SECONDS, max(0.05, (budget.seconds_left or 4 * SECONDS) / 4)), budget.megabytes)


def _assignment(model: Model, order: Message, budget: Budget) -> Message:
    problem = cast(ConstraintProblem, model.problem)
    assignment = PartialAssignment(problem)
    for move in order["moves"]:
        if reasons := assignment.set(move):
            raise UsageError(reasons[0].cause)
    (state, broken), unset = assignment.judged(budget), assignment.unset
    status = f"{len(assignment.codes):,} of {counted(len(assignment.codes) + len(unset), 'value')} set"
    said, hint = [*map(_words, broken[:3])], None
    if is_solved := not broken and not unset:
        cost = AssignmentJudge(problem).replay(tuple(state.codes))
        best = None if cost is None else optimum(problem, cost, budget)
        status = f"Solved: {merits(Judgement.costing(cost, state), best)}"
    cells = [cell for each in problem.shown for cell in each.entries]
    chosen = [each for each in cells if each.name == order.get("option")]
    cell = next(iter(chosen or unset or cells), None)
    if order.get("hint"):
        result = assignment.best_completion(budget)
        said.append(view.value_hint(assignment, result))
        if result.solution is not None and unset:
            cell = unset[0]
            hint = f"{cell.name} = {written(assignment.variables.value(cell, result.solution.codes))}"
    choices = []
    if cell:
        values = (
            map(assignment.variables.owners[cell].decode, cell.order)
            if isinstance(cell, Var)
            else cell.domain
        )
        texts = map(written, islice(values, _MOST_CHOICES + 1))
        choices = [{"move": f"{cell.name} = {text}", "text": printable(text)} for text in texts]
    page = (
        lines_page(view.assignment_lines(assignment, state, Terminal())[2:]) if unset else state_page(state)
    )
    names = [var.name for var in cells]
    options = {"title": "Variable", "values": names, "value": cell and cell.name, "restarts": False}
    return _position(
        page, status, order["moves"], choices, said, hint=hint, options=options, isDone=is_solved
    )


_PLAYERS = per_kind(planning=_plan, constraint=_assignment, game=_game)
