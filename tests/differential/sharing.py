"""Work that every solver would repeat on one model is done once, which nearly halves a long run."""

from contextlib import contextmanager

import pytest

from srch.bridges import assigning
from srch.bridges.unrolling import planner, system
from srch.search import memo


def _once(make, *arguments):
    """`make`, remembered by the identity of its first argument. Shared work answers to no solver's budget."""
    made = {}

    def remembered(subject, *_):
        if id(subject) not in made:
            made[id(subject)] = subject, make(subject, *arguments)
        return made[id(subject)][1]

    return remembered


def _generated_once(generate):
    made = {}

    def compiled(problem, budget):
        if id(problem) not in made or made[id(problem)].fault[0]:  # a fault stays noted in the code
            made[id(problem)] = generate(problem, budget)
        return made[id(problem)].reused(problem, budget)

    return compiled


@contextmanager
def sharing():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(memo, "CompiledProblem", _generated_once(memo.CompiledProblem))
        for module, name in (assigning, "Translation"), (planner, "ReachableValues"), (system, "to_goals"):
            patch.setattr(module, name, _once(getattr(module, name), lambda: None))
        for name in "to_faults", "to_faulty_starts":
            patch.setattr(system, name, _once(getattr(system, name)))
        yield
