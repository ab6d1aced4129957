"""The axioms of derived predicates: whether they have a meaning, and a cheaper form for transitive ones."""

from collections.abc import Iterator, Sequence

from srch.errors import ModelError
from srch.pddl.task import Axiom, Formula, Junction, LiftedTask, Literal, Quantified, conjuncts, literals


def check_stratified(task: LiftedTask) -> None:
    for name in task.axioms:
        for other, _, positive, span in task.reads(name):
            if not positive and name in task.beneath(other):
                loop = (
                    "its own negation" if other == name else f"the negation of `{other}`, which depends on it"
                )
                cause = f"The axioms cannot be stratified: `{name}` depends on {loop}."
                advice = "Negate it only outside its recursion. `imply` negates its first part."
                raise ModelError(cause, advice, span)


def linearise(task: LiftedTask) -> None:
    """Turn "p(x, z) and p(z, y)" into "step(x, z) and p(z, y)", where `step` has the other axioms of `p`.

    Both give the transitive closure, but linear equations have far smaller solutions.
    """
    for name, axioms in list(task.axioms.items()):
        cases = [axiom._replace(conditions=case) for axiom in axioms for case in _cases(axiom.conditions)]
        recursive = [case for case in cases if _leads_to(task, case, name)]
        step = f"step of {name}"  # no predicate's name has a space
        if len(recursive) == 1 and (linear := _with_step(recursive[0], name, step)):
            task.axioms[step] = [case for case in cases if case is not recursive[0]]
            task.axioms[name] = [*task.axioms[step], linear]


def _cases(conditions: Sequence[Formula]) -> Iterator[tuple[Formula, ...]]:
    """The alternatives of a body that is one `or`."""
    match conditions:
        case [Junction(False, parts)]:
            for part in parts:
                yield from _cases([*conjuncts(part)])
        case _:
            yield tuple(conditions)


def _leads_to(task: LiftedTask, axiom: Axiom, name: str) -> bool:
    read = {each.predicate for formula in axiom.conditions for each in literals(formula)} & task.axioms.keys()
    return any(name in task.beneath(other) for other in read) or name in read


def _with_step(axiom: Axiom, name: str, step: str) -> Axiom | None:
    """None unless all that the axiom says is that a predicate is transitive, on one type."""
    match axiom:
        case Axiom(
            [x, y], [Quantified(False, [z], Junction(True, [Literal() as a, Literal() as b]) as body) as some]
        ):
            first, second = (a, b) if x.name in a.terms else (b, a)
            is_chain = [first[:2], second[:2]] == [(name, (x.name, z.name)), (name, (z.name, y.name))]
            if is_chain and x.type == y.type == z.type:
                parts = first._replace(predicate=step), second
                return axiom._replace(conditions=(some._replace(body=body._replace(parts=parts)),))
    return None
