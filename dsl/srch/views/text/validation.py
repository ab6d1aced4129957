"""The verdict on a plan or an assignment, and the reasons for it."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

from srch.errors import counted
from srch.problem.problem import Kind
from srch.problem.values import written
from srch.views.terminal import Terminal, printable
from srch.views.text.errors import advice_lines, located
from srch.views.text.results import soft_lines, steps_and_total
from srch.views.text.states import picture

if TYPE_CHECKING:
    from srch.ground.inspection import Bindings, Reason
    from srch.stepping.validation import Judgement, Optimum, Validation

_MOST_REASONS_ON_TERMINAL = 10
_MOST_VALUES = 16


def validation_lines(validation: "Validation", name: str, terminal: Terminal) -> list[str]:
    answers, optimum = validation.answers, validation.optimum
    lines = []
    for number, answer in enumerate(answers, 1):
        title = f"answer {number} is " if len(answers) > 1 else ""
        if answer.valid:
            lines += soft_lines(answer.state, terminal)[1:]
            lines.append(f"{title}{terminal.paint('valid:', 'bold green')} {merits(answer, optimum)}")
        else:
            lines += [*_state_lines(answer, terminal), *reason_lines(answer.reasons, terminal)]
            lines.append(f"{title}{terminal.paint('invalid:', 'bold red')} {printable(_flaw(answer, name))}")
    if optimum and optimum.reason:
        lines.append(printable(optimum.reason))
    if len(answers) > 1:
        lines.append(f"{sum(each.valid for each in answers):,} of {len(answers):,} answers are valid")
    return lines


def merits(answer: "Judgement", optimum: "Optimum | None") -> str:
    """What a valid answer costs, and how far that is from the optimum."""
    if answer.state is not None and answer.state.problem.kind is Kind.GAME:
        value = f"; with best play by both it is {written(optimum.best)}" if optimum else ""
        return f"{counted(answer.steps or 0, 'step')}, which end with the value {written(answer.cost)}{value}"
    if answer.cost is None or optimum is None:
        return "every constraint holds"
    steps = "" if answer.steps is None else f", {steps_and_total(answer.steps, answer.total)}"
    return f"cost {written(answer.cost)}{steps}; {_against_optimum(answer, optimum)}"


def _against_optimum(answer: "Judgement", optimum: "Optimum") -> str:
    """It claims no more than is proved."""
    cost, best = answer.cost, written(optimum.best)
    if (cost, answer.total) == (optimum.best, optimum.total):
        return "this is optimal" if optimum.proved else "none better was found, but the optimum is not proved"
    if cost == optimum.best:
        value = "this is the best value" if optimum.proved else "no better value was found"
        return f"{value}, but steps costing {written(optimum.total)} reach it too"
    if isinstance(cost, list) or isinstance(optimum.best, list) or cost is None:
        return f"the optimum is {best}" if optimum.proved else f"an answer of cost {best} is better"
    gap = written(abs(cost - optimum.best))
    if optimum.proved:
        return f"{gap} {'above' if cost > optimum.best else 'below'} the optimum of {best}"
    return f"at least {gap} from the optimum, which is not proved: an answer of cost {best} exists"


def _flaw(answer: "Judgement", name: str) -> str:
    if answer.steps is None:
        return "the assignment is not a solution"
    if answer.step is None:
        return f"the plan ends short of the goal, after {counted(answer.steps, 'step')}"
    if answer.step == 0:
        return "the plan does not start in an initial state"
    place = f" (line {answer.line} of {name})" if answer.line else ""
    return f"step {answer.step}, {(answer.label or '')[:200]}, is not allowed{place}"


def _state_lines(answer: "Judgement", terminal: Terminal) -> list[str]:
    if answer.state is None:
        return []
    title = "The assignment" if answer.steps is None else "The last state"
    title = f"The state before step {answer.step}" if answer.step else title
    return [f"{title}:", *picture(answer.state, terminal), ""]


def reason_lines(reasons: Sequence["Reason"], terminal: Terminal) -> list[str]:
    kept = reasons[:_MOST_REASONS_ON_TERMINAL] if terminal.columns else reasons
    lines = []
    for (cause, span, advice), rounds in groupby(kept, attrgetter("cause", "span", "advice")):
        lines += located(printable(cause), span, terminal)
        for reason in rounds:
            known = ("for", reason.loop_values), ("where", reason.values)
            if parts := [f"{word} {_listed(bindings)}" for word, bindings in known if bindings]:
                lines.append(f"  {', '.join(parts)}")
        lines += advice_lines(advice, terminal)
    return [*lines, f"... and {len(reasons) - len(kept):,} more"] if len(kept) < len(reasons) else lines


def _listed(bindings: "Bindings") -> str:
    texts = [f"{name} = {value}" for name, value in bindings]
    if len(texts) > _MOST_VALUES:  # the last values are kept too, since they decided the condition
        texts[_MOST_VALUES // 2 : -_MOST_VALUES // 2] = ["..."]
    return printable(", ".join(texts))
