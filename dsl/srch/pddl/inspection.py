"""Reading a task's own conditions again in a known state, to say why one does not hold."""

from collections.abc import Collection, Iterator, Sequence

from srch.errors import Source, did_you_mean
from srch.ground.inspection import Line, Pick, Reason
from srch.pddl.conditions import TRUE, Valuation
from srch.pddl.encoding import Encoding
from srch.pddl.expressions import Expressions
from srch.pddl.forms import parse
from srch.pddl.formulas import Formulas
from srch.pddl.task import (
    ActionSchema,
    Binding,
    Charge,
    Formula,
    Quantified,
    atom_text,
    bound,
    conjuncts,
    literals,
    names_of,
)
from srch.problem import build
from srch.problem.problem import RawState
from srch.problem.values import Value, as_text, written
from srch.syntax import tree


class _InState(Valuation):
    """The truth of conditions in one state. Only derived facts are numbered, and they come out constant."""

    def __init__(self, encoding: Encoding, state: Sequence[int]) -> None:
        super().__init__(encoding.task, dict.fromkeys(encoding.facts(state), TRUE), lambda: None)
        self._exprs = Expressions(self, lambda _: build.FALSE)

    def holds(self, formulas: Sequence[Formula], binding: Binding) -> bool:
        return self._exprs[self.all_hold(formulas, binding)] is build.TRUE


class PddlInspector:
    """A task's side of `stepping.dialect.Inspection`."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._task = encoding.task
        self.operators: Collection[str] = dict.fromkeys(action.name for action in self._task.actions)
        self.shows: list[str] = []
        self.names: list[str] = []

    def evaluate(self, text: str, state: Sequence[int]) -> Value:
        """Whether a condition, written in PDDL, holds."""
        formulas = Formulas(self._task)
        forms = parse(
            Source("expression", text if text.lstrip().startswith("(") else f"({text})"), lambda: None
        )
        parts = [part for form in forms for part in formulas.conditions(form, {})]
        return _InState(self._encoding, state).holds(parts, {})

    def cells_read(self, text: str, state: Sequence[int]) -> Collection[str]:
        """A condition names facts, and never the variables that encode them."""
        return ()

    def unmet(self, kind: type[Line], state: Sequence[int]) -> list[Reason]:
        goals = self._task.goals if kind is tree.Goal else ()
        return list(
            _breaches(_InState(self._encoding, state), goals, {}, Reason("goal", "A goal is not met."))
        )

    def arguments(self, name: str, given: Sequence[Value], pick: Pick) -> tuple[Value, ...] | None:
        return tuple(map(as_text, given))

    def refusal(self, name: str, given: Sequence[Value], pick: Pick, state: RawState) -> Reason | None:
        """Of several actions with one name, the first that takes these objects answers."""
        objects, valuation = tuple(map(as_text, given)), _InState(self._encoding, state)
        namesakes = [(each, self._misfit(each, objects)) for each in self._task.actions if each.name == name]
        action, misfit = min(namesakes, key=lambda pair: pair[1] is not None)
        if misfit:
            return misfit
        binding = dict(zip(names_of(action.parameters), objects, strict=True))
        failure = Reason("precondition", "A precondition does not hold.")
        breach = next(_breaches(valuation, action.preconditions, binding, failure), None)
        return breach or next(self._unpriced(valuation, action, binding), None)

    def _misfit(self, action: ActionSchema, objects: tuple[str, ...]) -> Reason | None:
        if len(objects) != (count := len(action.parameters)):
            cause = (
                f"`{action.name}` takes {count} argument{'s' * (count != 1)}, but is given {len(objects)}."
            )
            return Reason("argument", cause, action.span)
        for (variable, kind), name in zip(action.parameters, objects, strict=True):
            if name not in (members := self._task.members(kind)):
                cause = (
                    f"`{variable}` cannot be `{name[:60]}`: that is no {' or '.join(kind)} of this problem."
                )
                return Reason("argument", cause, action.span, advice=did_you_mean(name, members))
        return None

    def _unpriced(self, valuation: _InState, action: ActionSchema, binding: Binding) -> Iterator[Reason]:
        for parameters, conditions, change in action.effects:
            if isinstance(change, Charge):
                for inner in valuation.bindings(parameters, binding):
                    happens = valuation.holds(conditions, inner)
                    if happens and self._task.amount(change.amount, inner) is None:
                        yield Reason("cost", "The problem gives this cost no value.", change.span)


def _breaches(
    valuation: _InState, formulas: Sequence[Formula], binding: Binding, reason: Reason
) -> Iterator[Reason]:
    """Each false formula, with the facts that it reads; of a `forall`, each false instance."""
    for formula in formulas:
        if valuation.holds([formula], binding):
            continue
        if isinstance(formula, Quantified) and formula.every:
            for inner in valuation.bindings(formula.parameters, binding):
                yield from _breaches(valuation, list(conjuncts(formula.body)), inner, reason)
            continue
        facts = [each._replace(terms=bound(each.terms, binding), positive=True) for each in literals(formula)]
        values = {
            atom_text((fact.predicate, fact.terms)): written(valuation.holds([fact], {}))
            for fact in facts
            if not any(term.startswith("?") for term in fact.terms)
        }
        yield reason._replace(span=formula.span, values=tuple(values.items()))
