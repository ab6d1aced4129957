"""Random models, from their text to CP-SAT's answers, against an oracle that shares no code with srch."""

from random_models import constraint_model
from srch.budget import Budget
from srch.constraints import cpsat
from srch.errors import Source
from srch.ground import ground
from srch.problem.outcome import Options, Question, Status
from srch.problem.values import written
from srch.syntax import parse


def cells(problem, state):
    return tuple(
        written(each.decode(state[cell.index])) for each in problem.declarations for cell in each.cells
    )


def assert_agrees(model, solve):
    problem = ground(parse(Source("random.srch", model.text)), {}, Budget())
    found = Status.SOLVED if model.cost is None else Status.OPTIMAL
    for question in Question:
        outcome = solve(problem, Options(question, threads=1), Budget())
        assert outcome.status is (found if model.solvable else Status.UNSOLVABLE), model.text
        assert (outcome.cost and problem.amount(outcome.cost)) == model.cost, model.text
        assert outcome.count == (None if question is Question.ONE else model.count), model.text
        answers = {cells(problem, answer) for answer in outcome.answers}
        assert len(answers) == (model.count if question is Question.ALL else min(1, model.count)), model.text
        assert answers <= model.solutions, model.text


def test_verdict_cost_and_solutions(one_child):
    for seed in range(150):
        assert_agrees(constraint_model(seed), cpsat.solve)
