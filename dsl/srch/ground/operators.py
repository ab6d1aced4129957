"""An `operator` statement: one ground operator for each combination that its constant preconditions allow."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from srch.errors import ModelError
from srch.ground import lifting, limits, numbers
from srch.ground.binders import Binders
from srch.ground.conditions import ConditionLine
from srch.ground.context import Code, Frame, Site
from srch.ground.effects import EffectLine, settle
from srch.ground.names import Names, require_distinct
from srch.ground.scope import LetValue, Scope
from srch.ground.sequences import distinct
from srch.problem import build
from srch.problem.families import Family
from srch.problem.problem import (
    Condition,
    Fault,
    Odds,
    Operator,
    OperatorSchema,
    Requirement,
    any_fault,
    guarded,
)
from srch.problem.rewrite import substitute
from srch.problem.values import Value
from srch.syntax import tree
from srch.system.paths import threshold

_NOT_A_REWARD = (
    "For a reward, write `state score: 0..1000 = 0`, `effect score += 1` and `maximize score`. "
    "Otherwise guard the cost with a test that it is `>= 0`."
)


class Schema:
    def __init__(self, names: Names, statement: tree.Operator, rows: lifting.Rows | None = None) -> None:
        """With `rows`, it is grounded for all of them at once."""
        compiler, scope = names.compiler, Scope()
        self.context = names.context
        self._names, self._statement = names, statement
        self.name = statement.name
        self.layout = scope.layout
        self.binders = Binders(compiler, statement.name, statement.parameters, scope, distinct, may_vary=True)
        if rows:
            rows.take_over(scope)
        self._memberships = [self._membership(at, scope) for at in range(len(statement.parameters))]
        self.preconditions: list[ConditionLine] = []
        self.pre_scopes: list[tuple[tree.Pre, Scope]] = []
        self.effects: list[EffectLine] = []
        self.record = OperatorSchema(statement.name.name, statement.name.span)
        self.cost: Code | None = None
        self.cost_site = Site(self.context, statement.name.span)
        self.odds: tuple[Site, Code] | None = None
        lets = [clause.pattern for clause in statement.clauses if isinstance(clause, tree.Let)]
        require_distinct(name for pattern in lets for name in _names_of(pattern))
        for clause in statement.clauses:
            match clause:
                case tree.Let():
                    calls_before = scope.layout.calls
                    code = compiler.compile(clause.value, scope)
                    scope = Scope(scope)
                    for name, part in self._parts(clause.pattern, code, scope).items():
                        scope.names[name] = LetValue(part, scope.layout.calls - calls_before)
                case tree.Pre():
                    self.preconditions.append(ConditionLine(compiler, clause, scope))
                    self.pre_scopes.append((clause, scope))
                case tree.Effect():
                    self.effects.append(EffectLine(names, clause, scope))
                case tree.Cost() if self.cost:
                    raise ModelError(
                        "An operator has one `cost` clause.", "Add the two up in one.", clause.span
                    )
                case tree.Cost():
                    self.cost = compiler.compile(clause.value, scope)
                    self.cost_site = Site(self.context, clause.span)
                case tree.Odds() if self.odds:
                    raise ModelError(
                        "An operator has one `odds` clause.", "Multiply the two in one.", clause.span
                    )
                case tree.Odds():
                    self.odds = Site(self.context, clause.span), compiler.compile(clause.value, scope)

    def _parts(self, pattern: tree.Pattern, whole: Code, scope: Scope) -> dict[str, Code]:
        """The code of each name of a `let`. A tuple is taken apart only where one of its names is used."""
        if isinstance(pattern, tree.Name):
            return {pattern.name: whole}
        own = Scope(scope)
        bind = own.pattern(self.context, pattern)

        def part(slot: int, frame: Frame) -> Value:
            bind(frame, whole(frame))
            return frame[slot]

        return {name: partial(part, slot) for name, slot in own.own.items()}

    def _membership(self, at: int, scope: Scope) -> ConditionLine:
        """That a parameter's value is in its domain, which sees only the parameters before it."""
        compiler, (pattern, domain) = self._names.compiler, self._statement.parameters[at]
        assert pattern
        earlier, argument = Scope(scope), tree.Name(pattern.span, "the argument")  # no model has this name
        earlier.names = {
            **self.binders.earlier[at],
            argument.name: LetValue(compiler.compile(_as_expr(pattern), scope), 0),
        }
        test = tree.Comparison(domain.span, argument, (tree.Link(domain.span, tree.Op.IN, domain),))
        return ConditionLine(compiler, tree.Pre(domain.span, test, ()), earlier)

    def _tests(self) -> list[ConditionLine]:
        """A domain that reads variables gives all that it could hold, so the value is tested first."""
        return [*(self._memberships[at] for at in sorted(self.binders.varying)), *self.preconditions]

    def ground(self, constraints: Requirement) -> Iterator[tuple[Operator | Family, Value]]:
        """Each operator or family, and its cost. The cost goes in once the unit of all costs is known."""
        frame = self.layout.frame()
        blank = Operator(self.name.name, (), self.name.span, (), (), (), build.ONE, ())

        listed = self.binders.listed(frame, threshold(lifting.WORTHWHILE, large=2), limits.OPERATORS)
        if listed is not None:
            rows = lifting.Rows(self._names, self._statement, listed)
            lifted = Schema(self._names, self._statement, rows)
            lifted.binders.varying = self.binders.varying
            rows.narrow(partial(lifted._preconditions, blank, lifted.layout.frame()))
            instantiate = partial(lifted._instance, blank, lifted.layout.frame(), constraints)
            if family := not self.odds and rows.family(instantiate):
                yield family
                return
            is_any = False
            for step in self._each(blank, frame, constraints, self.binders.bound(frame, rows.arguments())):
                is_any = True
                yield step
            if is_any or rows.left is listed:
                return  # otherwise all are tried, to record what stops them
        yield from self._each(blank, frame, constraints, self.binders.combinations(frame))

    def _each(
        self,
        blank: Operator,
        frame: Frame,
        constraints: Requirement,
        combinations: Iterable[tuple[Value, ...]],
    ) -> Iterator[tuple[Operator, Value]]:
        for arguments in combinations:
            operator = blank._replace(arguments=arguments)
            try:
                operator, cost = self._instance(operator, frame, constraints)
            except ModelError as error:
                if not arguments:
                    raise
                raise ModelError(
                    f"{error.cause} This is in {operator.label}.", error.advice, error.span
                ) from None
            conditions = operator.preconditions + operator.domain_checks
            failed = next((at for at, each in enumerate(conditions) if each.expr is build.FALSE), None)
            if operator.faults or failed is None:
                yield operator, cost
            elif not self.record.stopper or conditions[failed].span.start > self.record.stopper.span.start:
                is_domain = failed >= len(operator.preconditions)
                self.record = self.record._replace(stopper=conditions[failed], is_domain=is_domain)

    def _preconditions(self, operator: Operator, frame: Frame) -> Operator:
        preconditions: list[Condition] = []
        for line in self._tests():
            preconditions += line.instances(frame)
            if line.ended:
                break
        return operator._replace(preconditions=tuple(preconditions), faults=self.context.take_faults())

    def _instance(self, operator: Operator, frame: Frame, constraints: Requirement) -> tuple[Operator, Value]:
        context = self.context
        preconditions: list[Condition] = []
        for line in self._tests():
            preconditions += line.instances(frame)
            if line.ended:
                return operator._replace(preconditions=tuple(preconditions), faults=context.take_faults()), 1
        context.spend(20, self.name.span)
        effects, checks = settle([write for line in self.effects for write in line.writes(frame)])
        operator = operator._replace(
            preconditions=tuple(preconditions), domain_checks=tuple(checks), effects=tuple(effects)
        )
        cost: Value = 1
        for check in checks if self.cost or self.odds else ():
            context.assume(check.expr)
        if self.cost:
            earlier = len(context.faults)
            cost = numbers.require_number(self.cost_site, self.cost(frame), "A cost")
            within = len(context.faults)
            numbers.forbid_negative(self.cost_site, cost, "The cost", _NOT_A_REWARD)
            context.faults[within:] = [
                each._replace(is_negative_cost=True) for each in context.faults[within:]
            ]
            context.faults[earlier:] = _if_allowed(context.faults[earlier:], operator, constraints)
        if self.odds:
            operator = operator._replace(odds=self._odds(*self.odds, operator, frame, constraints))
        return operator._replace(faults=context.take_faults()), cost

    def _odds(
        self, site: Site, code: Code, operator: Operator, frame: Frame, constraints: Requirement
    ) -> Odds:
        faults, earlier = self.context.faults, len(self.context.faults)
        weight = numbers.require_number(site, code(frame), "A step's odds")
        digits = numbers.digits_of(weight)
        expr, cause = (
            numbers.as_expr(site, weight, digits),
            f"The odds are not above 0 in `{site.span.excerpt}`.",
        )
        site.fault(
            build.at_most(expr, build.ZERO),
            lambda read: cause,
            "Rule the step out with a `pre` where it has none.",
        )
        own, faults[earlier:] = faults[earlier:], []
        return Odds(expr, digits, _if_allowed(own, operator, constraints))


def _if_allowed(faults: Sequence[Fault], operator: Operator, constraints: Requirement) -> tuple[Fault, ...]:
    """Only a step that applies has a cost, or odds."""
    if not faults or not any(constraints):
        return tuple(faults)
    sound = build.negation(any_fault(constraints.faults))
    (allowed,) = substitute([build.all_of((constraints.holds, sound))], operator.next_values())
    return guarded(faults, allowed)


def _names_of(pattern: tree.Pattern) -> list[tree.Name]:
    if isinstance(pattern, tree.Name):
        return [] if pattern.name == "_" else [pattern]
    return [name for item in pattern.items for name in _names_of(item)]


def _as_expr(pattern: tree.Pattern) -> tree.Expr:
    return (
        pattern
        if isinstance(pattern, tree.Name)
        else tree.TupleOf(pattern.span, tuple(map(_as_expr, pattern.items)))
    )
