"""The verdict on a plan or an assignment, and the reasons for it."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

from srch.errors import counted
from srch.problem.values import written
from srch.results.answers import Amount
from srch.views.terminal import Terminal, printable
from srch.views.text.errors import advice_lines, located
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
            lines.append(f"{title}{terminal.paint('valid:', 'bold green')} {_merits(answer, optimum)}")
        else:
            lines += [*_state_lines(answer, terminal), *reason_lines(answer.reasons, terminal)]
            lines.append(f"{title}{terminal.paint('invalid:', 'bold red')} {printable(_flaw(answer, name))}")
    if optimum and optimum.reason:
        lines.append(printable(optimum.reason))
    if len(answers) > 1:
        lines.append(f"{sum(each.valid for each in answers):,} of {len(answers):,} answers are valid")
    return lines


def _merits(answer: "Judgement", optimum: "Optimum | None") -> str:
    if answer.cost is None or optimum is None:
        return "every constraint holds"
    steps = "" if answer.steps is None else f", {counted(answer.steps, 'step')}"
    return f"cost {written(answer.cost)}{steps}; {against_optimum(answer.cost, optimum)}"


def against_optimum(cost: Amount, optimum: "Optimum") -> str:
    """How far a cost is from the optimum, claiming no more than is proved."""
    best, gap = written(optimum.best), written(abs(cost - optimum.best))
    if cost == optimum.best:
        return "this is optimal" if optimum.proved else "none better was found, but the optimum is not proved"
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
