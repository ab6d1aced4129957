"""A constraint solver's steps as a story: what each did and why, and what stands refused at each."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from srch.errors import counted
from srch.problem.domain import Domain
from srch.problem.names import VariableNames
from srch.problem.trace import Backtrack, Choice, ConstraintTrace, Root, Solution
from srch.results.pruning import Reason, Step, reasoned
from srch.views.page.film import text_of

_NOTHING = Domain(())
_NO_FACT = -1
_FAILS = "✗"


class Fact(NamedTuple):
    """Why some values are out. The facts that hold in a frame make a chain, from the latest back."""

    frame: int
    earlier: int
    kind: str  # "lost", "refused", "tried" or "chosen"
    why: str
    values: list[tuple[int, str]]  # by variable
    causes: list[int]


class DomainFrame(NamedTuple):
    caption: tuple[str, str, str, str]
    step: Step
    fact: int = _NO_FACT  # the latest that holds
    tried: Mapping[int, Domain] = {}
    untried: Mapping[int, Domain] = {}

    @property
    def chosen(self) -> int | None:
        return self.step.event.variable if isinstance(self.step.event, Choice) else None

    @property
    def failed(self) -> set[int]:
        """The variables whose values are refused, or that have none left."""
        event = self.step.event
        if not isinstance(event, Root | Choice) or not event.pruning.failed:
            return set()
        clashing = [at for clash in self.step.clashes for at in clash.lost]
        return {at for at in (self.chosen, event.pruning.wiped_out, *clashing) if at is not None}

    @property
    def causes(self) -> set[int]:
        return {at for reason in self.step.clashes or self.step.reasons for at in reason.causes}


class _Level(NamedTuple):
    """What holds under the choices down to some depth."""

    fact: int
    tried: dict[int, Domain]
    untried: dict[int, Domain]  # the other values of the chosen variables
    domains: Sequence[Domain]
    choice: Choice | None = None
    number: int = 0  # of the step that made the choice
    refusal: str = ""


class Story:
    def __init__(self, trace: ConstraintTrace) -> None:
        self.trace, self.names = trace, VariableNames(trace.problem)
        self.facts: list[Fact] = []

    def frames(self) -> Iterator[DomainFrame]:
        declared = [variable.domain for variable in self.trace.problem.variables]
        yield DomainFrame(("", "declared domains", "", ""), Step(None, declared, declared))
        levels, number = [_Level(_NO_FACT, {}, {}, declared)], 0
        for frame, step in enumerate(reasoned(self.trace), 1):
            event = step.event
            number += event is not None
            if isinstance(event, Root) and number > 1:
                levels = [_Level(_NO_FACT, {}, {}, declared)]
            if isinstance(event, Choice | Backtrack):
                self._undo(levels, event.depth)
            if isinstance(event, Choice):
                levels.append(self._chosen(levels[-1], event, frame, number))
            level = levels[-1]._replace(domains=step.after)
            for kind, reasons in ("lost", step.reasons), ("refused", step.clashes):
                for reason in reasons:
                    fact = self._add(
                        frame, level.fact, kind, reason.text(self.names), reason.lost, [*reason.causes]
                    )
                    level = level._replace(fact=fact)
            words, figure, detail = self._told(step)
            if not isinstance(event, Solution):
                levels[-1] = level._replace(refusal=detail * (figure.startswith(_FAILS)))
            caption = str(number) if event else "", text_of(words), figure, text_of(detail)
            yield DomainFrame(caption, step, level.fact, level.tried, level.untried)

    def _add(
        self, frame: int, earlier: int, kind: str, why: str, values: Mapping[int, Domain], causes: list[int]
    ) -> int:
        listed = [(at, text_of(self.names.listed(at, each))) for at, each in values.items()]
        self.facts.append(Fact(frame, earlier, kind, text_of(why), listed, causes))
        return len(self.facts) - 1

    def _chosen(self, level: _Level, choice: Choice, frame: int, number: int) -> _Level:
        if (at := choice.variable) is not None:
            others = level.domains[at] - choice.values - level.tried.get(at, _NOTHING)
            fact = self._add(frame, level.fact, "chosen", f"chosen at step {number}", {at: choice.values}, [])
            level = level._replace(
                fact=fact, untried=level.untried | {at: others | level.untried.get(at, _NOTHING)}
            )
        return level._replace(choice=choice, number=number)

    def _undo(self, levels: list[_Level], depth: int) -> None:
        """Take back the choice at a depth, whose values have then been tried."""
        undone, levels[depth:] = levels[depth : depth + 1], []
        for *_, choice, number, refusal in undone:
            if choice and (at := choice.variable) is not None:
                level, outcome = levels[-1], refusal or "every way on from it has been searched"
                why = f"tried at step {number}: {outcome}"
                fact = self._add(0, level.fact, "tried", why, {at: choice.values}, [])
                levels[-1] = level._replace(
                    fact=fact, tried=level.tried | {at: level.tried.get(at, _NOTHING) | choice.values}
                )

    def _told(self, step: Step) -> tuple[str, str, str]:
        """What happens, a figure, and why."""
        event, names = step.event, self.names
        if isinstance(event, Solution):
            cost = "" if event.cost is None else text_of(self.trace.problem.decode_cost(event.cost))
            return "solution", cost, cost and f"cost {cost}"
        if isinstance(event, Backtrack):
            return "backtrack", "↩", f"{names[event.variable]} has no value left to try"
        lost = sum(values.size for reason in step.reasons for values in reason.lost.values())
        figure = f"−{lost:,}" if lost else ""
        if event is None:
            words, detail = self._revision(step.reasons)
            return words, figure, detail
        words = names.chosen(event) if isinstance(event, Choice) else "propagation ends"
        if event.pruning.wiped_out is not None:
            return words, _FAILS, f"it leaves {names[event.pruning.wiped_out]} no value"
        if event.pruning.failed:
            broken = "; and ".join(
                "the constraint " * bool(clash.condition) + clash.text(names) for clash in step.clashes
            )
            figure = f"{_FAILS} {step.clashes[0].rule.partition(' (')[0]}" if step.clashes else _FAILS
            return words, figure, f"it breaks {broken or 'the constraints, taken together'}"
        return words, figure, f"{counted(lost, 'value')} pruned" if lost else ""

    def _revision(self, reasons: Sequence[Reason]) -> tuple[str, str]:
        losses = [loss for reason in reasons for loss in reason.lost.items()]
        variables = list(dict.fromkeys(at for at, _ in losses))
        values = {self.names.listed(*loss) for loss in losses}
        who = self.names[variables[0]] if len(variables) == 1 else counted(len(variables), "variable")
        rules = list(dict.fromkeys(reason.rule for reason in reasons))
        rules = rules if len(rules) == 1 else list(dict.fromkeys(rule.partition(" (")[0] for rule in rules))
        if len(reasons) == 1 and len(values) == 1:
            return (
                f"{rules[0]} strikes {values.pop()}",
                f"from {who}, {reasons[0].grounds(self.names)}".rstrip(", "),
            )
        return f"{' and '.join(rules)} narrow{'s' * (len(rules) == 1)} {who}", ""
