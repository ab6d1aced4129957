"""A whole model: its statements in, a Problem out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from srch.errors import ModelError, Span
from srch.ground import limits, numbers, objectives
from srch.ground.conditions import ConditionLine
from srch.ground.context import Context, Site
from srch.ground.functions.text import shown, text_of
from srch.ground.names import GlobalName, Names
from srch.ground.nesting import measure
from srch.ground.operators import Schema
from srch.ground.parameters import Fitter
from srch.ground.scope import Scope
from srch.ground.structure import check_parameters, check_structure
from srch.ground.symbolic import Store
from srch.ground.variables import VariableTable, index_names
from srch.problem import build
from srch.problem.expr import Expr
from srch.problem.families import Family, Operators
from srch.problem.problem import (
    Condition,
    ConstraintProblem,
    Estimate,
    Fault,
    GivenParameter,
    Objective,
    Operator,
    OperatorSchema,
    PictureSetting,
    PlanningProblem,
    Requirement,
)
from srch.problem.values import Symbol, Value, ValueSet
from srch.syntax import tree
from srch.system.budget import Budget
from srch.system.watchdog import watched

S = TypeVar("S")
ConditionStatement = tree.Goal | tree.Initially | tree.Constraint
StateReader = Callable[[Sequence[int]], Value]


def ground(
    module: tree.Module, parameters: Mapping[str, object], budget: Budget
) -> PlanningProblem | ConstraintProblem:
    """`parameters` holds plain Python values, or `Typed` text."""
    return Grounder(module, parameters, budget).problem()


@contextmanager
def _at(span: Span) -> Iterator[None]:
    """Brackets are limited by the parser, but definitions that use definitions can still nest too deep."""
    try:
        yield
    except RecursionError:
        raise ModelError("This is nested too deeply.", "Use fewer levels of definitions.", span) from None


class Grounder:
    def __init__(self, module: tree.Module, parameters: Mapping[str, object], budget: Budget) -> None:
        self.module = module
        self.context = Context(budget)
        self.names = Names(self.context, self._all(tree.Def))
        self.compiler = self.names.compiler
        self.table = VariableTable(self.compiler)
        self._schemas: list[OperatorSchema] = []
        for statement in module.statements:
            self._declare(statement, parameters)
        self._given = list(parameters)

    def _all(self, kind: type[S]) -> list[S]:
        return [statement for statement in self.module.statements if isinstance(statement, kind)]

    def _declare(self, statement: tree.Statement, parameters: Mapping[str, object]) -> None:
        declare = self.names.declare
        match statement:
            case tree.Param(name=name) if name.name in parameters:
                fitter = Fitter(Site(self.context, name.span), name.name, self.constant, self._examples)
                declare(GlobalName(name, partial(fitter.value, parameters[name.name], statement.value)))
            case tree.Table(name=name):
                from srch.ground.tables import TableParameter  # most models have none

                table = TableParameter(statement, self.names, self.constant)
                is_given = name.name in parameters
                declare(
                    GlobalName(
                        name, partial(table.rows, parameters[name.name]) if is_given else table.default
                    )
                )
            case tree.Param() | tree.Const():
                compute = partial(self.constant, statement.value, f"`{statement.name.name}`")
                declare(GlobalName(statement.name, compute, expr=statement.value))
            case tree.EnumDef():
                symbols = self.context.symbols
                for name in statement.symbols:
                    declare(GlobalName(name, partial(symbols.__getitem__, name.name)))
                    symbols[name.name] = Symbol(name.name, statement.name.name, len(symbols))
                members = [symbols[name.name] for name in statement.symbols]
                declare(GlobalName(statement.name, partial(ValueSet.of, members)))
            case tree.Variables():
                for declared in statement.declared:
                    declare(
                        GlobalName(
                            declared.name, partial(self.table.declare, statement, declared), is_variable=True
                        )
                    )

    def _examples(self) -> dict[str, Value]:
        """A value of each variable, but of those whose domains need the parameter that is asking."""
        for entry in self.names.values.values():
            if entry.is_variable:
                with suppress(ModelError):
                    self.names.force(entry)
        highest = [var.hi for var in self.table.variables]
        named = {(each.whole or each).name: each.whole or each for each in self.table.declarations}
        return {name: each.value(highest) for name, each in named.items()}

    def _evaluate(self, expr: tree.Expr) -> Value:
        scope = Scope()
        with _at(expr.span):
            code = self.compiler.compile(expr, scope)
            return code(scope.layout.frame())

    def constant(self, expr: tree.Expr, what: str = "This value") -> Value:
        with self.context.constant(what):
            value = self._evaluate(expr)
            if isinstance(value, Store):
                self.compiler.site(expr).read(value, 0)
            if isinstance(expr, tree.TupleOf | tree.ListOf | tree.DictOf):
                site = self.compiler.site(expr)
                site.check_size(measure(site, value)[0])
            return value

    def in_known_state(self, expr: tree.Expr) -> StateReader:
        """An expression that is evaluated only when asked for, in a state that is known by then."""
        scope, site = Scope(), self.compiler.site(expr)
        with _at(expr.span):
            code = self.compiler.compile(expr, scope)

        def read(state: Sequence[int]) -> Value:
            with self.context.knowing(state), _at(expr.span):
                return shown(site, code(scope.layout.frame()))

        return read

    def global_value(self, name: str) -> Value:
        """A constant's value, or a variable's Store."""
        entry = self.names.values[name]
        with _at(entry.name.span):
            return self.names.force(entry)

    def check_alone(self, statement: tree.Statement) -> None:
        """Raise a statement's own error, if it has one. Values are checked by `global_value`."""
        self.context.take_faults()  # an earlier error may have left guards behind
        with _at(statement.span):
            match statement:
                case tree.Def():
                    self.names.function(statement.name)
                case tree.Assert():
                    self._check(statement)
                case tree.Goal() | tree.Initially() | tree.Constraint():
                    line = ConditionLine(self.compiler, statement, Scope())
                    if not self.table.impossible:
                        list(line.instances(line.layout.frame()))
                case tree.Operator():
                    schema = Schema(self.names, statement)
                    if not self.table.impossible:
                        next(schema.ground(Requirement(())), None)
                case tree.Estimate():
                    self._number(statement.value, "An estimate")
                case tree.Turn():
                    self._turn(statement)
                case tree.Objective():
                    self._ranks(statement)
                case tree.Show():
                    self.in_known_state(statement.value)
                    self._picture(statement)
                case tree.Expect() if statement.value:
                    self.in_known_state(statement.value)

    def problem(self) -> PlanningProblem | ConstraintProblem:
        return watched(self.context.budget, self._problem)

    def _problem(self) -> PlanningProblem | ConstraintProblem:
        is_planning = check_structure(self.module)
        check_parameters(self.module, self._given)
        for definition in self._all(tree.Def):
            with _at(definition.name.span):
                self.names.function(definition.name)
        # Assertions come first, since they explain what would otherwise fail obscurely.
        for assertion in self._all(tree.Assert):
            self._check(assertion)
        for name in self.names.values:
            self.global_value(name)
        for expect in self._all(tree.Expect):
            if expect.value:
                self.in_known_state(expect.value)  # compiling it finds unknown names
        readers = [self.in_known_state(show.value) for show in self._all(tree.Show)]

        def show(state: Sequence[int]) -> list[Value]:
            return [read(state) for read in readers]

        problem = self._planning_problem(show) if is_planning else self._constraint_problem(show)
        if isinstance(problem, PlanningProblem) and (turns := self._all(tree.Turn)):
            from srch.ground.games import TurnLine, game_of

            problem = game_of(
                problem, [TurnLine(each, *self._turn(each)) for each in turns], self.context.budget
            )
        # An `expect` line speaks of the data that it names, or of the defaults.
        claims = [] if self._given else [each for each in self._all(tree.Expect) if not each.settings]
        self.check_spelling([each.value for each in claims if each.value], self._all(tree.Show))
        given = [
            GivenParameter(name, self.names.values[name].name.span, self.global_value(name))
            for name in self._given
        ]
        if tables := self._all(tree.Table):
            from srch.ground.tables import with_times_written

            readable = with_times_written(tables)
            problem = replace(problem, readable=readable, show=lambda state: readable(show(state)))
        return replace(problem, pictures=list(map(self._picture, self._all(tree.Show))), given=given)

    def _picture(self, show: tree.Show) -> dict[str, PictureSetting]:
        return {
            word.name: PictureSetting(value.span, self.in_known_state(value)) for word, value in show.settings
        }

    def check_spelling(self, claims: Sequence[tree.Expr], shows: Sequence[tree.Show] = ()) -> None:
        """Judge the strings that have met variables, and those in expressions that wait for a known state."""
        context, table = self.context, self.table
        if table.impossible or not (table.string_domains or context.meetings):
            return
        from srch.ground.spelling import Spelling, string_literals

        pending = [*claims, *(show.value for show in shows if any(string_literals([show])))]
        for expr in pending:  # which grows meanwhile
            try:
                self._evaluate(expr)
            except ModelError:  # only a known state allows some forms, so try the parts
                pending += expr.operands if isinstance(expr, tree.And | tree.Or) else ()
            context.take_faults()
        meetings, context.meetings = context.meetings, {}
        Spelling(self.module, table.string_domains).refuse_misspelt(meetings)

    def _check(self, assertion: tree.Assert) -> None:
        site = self.compiler.site(assertion.condition)
        if assertion.message:
            self.compiler.compile(assertion.message, Scope())
        if not numbers.truth(site, self.constant(assertion.condition, "An assertion")):
            message = (
                text_of(site, self.constant(assertion.message)) if assertion.message else site.span.excerpt
            )
            raise site.error(f"Assertion failed: {message}")

    def _lines(self, statements: Sequence[ConditionStatement]) -> Iterator[ConditionLine]:
        for statement in statements:
            with _at(statement.span):
                line = ConditionLine(self.compiler, statement, Scope())
            # A variable with an empty domain has no kind to check its uses against, and settles the problem.
            if not self.table.impossible:
                yield line

    def _conditions(self, kind: type[ConditionStatement]) -> tuple[Condition, ...]:
        """They stay in force as guards, until the context's faults are taken."""
        conditions: list[Condition] = []
        for line in self._lines(self._all(kind)):
            with _at(line.span):
                conditions += line.instances(line.layout.frame())
        return tuple(conditions)

    def _requirement(self, kind: type[ConditionStatement]) -> Requirement:
        return Requirement(self._conditions(kind), self.context.take_faults())

    def _turn(self, statement: tree.Turn) -> tuple[Expr, tuple[Fault, ...]]:
        if self.table.impossible:
            return build.FALSE, ()
        holds = numbers.truth(self.compiler.site(statement.condition), self._evaluate(statement.condition))
        return build.const(holds) if isinstance(holds, bool) else holds, self.context.take_faults()

    def _number(self, expr: tree.Expr, what: str) -> tuple[Value, tuple[Fault, ...]]:
        if self.table.impossible:
            self.compiler.compile(expr, Scope())
            return 0, ()
        return numbers.require_number(
            self.compiler.site(expr), self._evaluate(expr), what
        ), self.context.take_faults()

    def _ranks(self, line: tree.Objective) -> list[Value]:
        """Its faults are left in the context."""
        if self.table.impossible:
            self.compiler.compile(line.value, Scope())
            return [0] * (len(line.value.items) if isinstance(line.value, tree.TupleOf) else 1)
        return objectives.ranks_of(self.compiler.site(line.value), self._evaluate(line.value))

    def _constraint_problem(self, show: Callable[[Sequence[int]], list[Value]]) -> ConstraintProblem:
        table, context = self.table, self.context
        constraints, soft = [*table.impossible, *table.implicit], []
        soft_lines = [each for each in self._all(tree.Constraint) if each.cost]
        context.penalty = None
        for line in self._lines(soft_lines):
            frame = line.layout.frame()
            with _at(line.span):
                for instance in line.constraints(frame):
                    if instance.fault:
                        constraints.append(instance)
                    else:
                        soft.append(line.softened(instance, frame))
        context.penalty = objectives.total_cost(Site(context, soft_lines[0].span), soft) if soft else 0
        for line in self._lines([each for each in self._all(tree.Constraint) if not each.cost]):
            with _at(line.span):
                constraints += line.constraints(line.layout.frame())
        objective = self._objective_of_solutions(soft_lines)
        for fault in context.take_faults():
            constraints.append(Condition(build.negation(fault.when), fault.span, fault=fault))
        return ConstraintProblem(
            tuple(table.variables),
            tuple(table.declarations),
            objective.digits if objective else 0,
            show,
            tuple(constraints),
            objective=objective,
            soft=tuple(soft),
            indexes={
                each.name.name: index_names(each)
                for line in self._all(tree.Variables)
                for each in line.declared
            },
        )

    def _objective_of_solutions(self, soft_lines: Sequence[tree.Constraint]) -> Objective | None:
        if line := next(iter(self._all(tree.Objective)), None):
            if soft_lines:
                objectives.require_penalty(line, soft_lines[0], self._all(tree.Def))
            site, ranks, maximize = self.compiler.site(line.value), self._ranks(line), line.maximize
        elif soft_lines:
            site, ranks, maximize = Site(self.context, soft_lines[0].span), [self.context.penalty], False
        else:
            return None
        return objectives.objective_of(site, ranks, maximize, numbers.digits_of(ranks[0]))

    def _planning_problem(self, show: Callable[[Sequence[int]], list[Value]]) -> PlanningProblem:
        table = self.table
        constraints = self._requirement(tree.Constraint)
        initially = (
            Requirement(tuple(table.impossible)) if table.impossible else self._requirement(tree.Initially)
        )
        initially = initially._replace(conditions=(*table.implicit, *initially.conditions))
        steps = self._steps(constraints)
        goals, line = self._conditions(tree.Goal), next(iter(self._all(tree.Objective)), None)
        if any(each.expr is build.FALSE for each in goals):
            self.context.assume(build.FALSE)
        ranks = self._ranks(line) if line else []  # under the goals, since only a goal is judged
        goal = Requirement(goals, self.context.take_faults())
        scores = [(each, *self._number(each.value, "An estimate")) for each in self._all(tree.Estimate)]
        amounts = [*(cost for _, _, cost in steps), *(value for _, value, _ in scores), *ranks[:1]]
        digits = max(map(numbers.digits_of, amounts), default=0)

        estimates = []
        for statement, value, faults in scores:
            expr = numbers.as_expr(self.compiler.site(statement.value), value, digits)
            expr = expr if statement.guide else build.maximum((expr, build.ZERO))
            estimates.append(Estimate(statement.name.name, statement.guide, expr, faults, statement.span))
        groups = [_costing(group, numbers.as_expr(site, cost, digits)) for site, group, cost in steps]
        singles = [group for group in groups if isinstance(group, Operator)]
        return PlanningProblem(
            variables=tuple(table.variables),
            declarations=tuple(table.declarations),
            digits=digits,
            show=show,
            first=tuple(table.first),
            initially=initially,
            constraints=constraints,
            operators=singles if len(singles) == len(groups) else Operators(groups),
            goal=goal,
            estimates=tuple(estimates),
            schemas=tuple(self._schemas),
            objective=line
            and objectives.objective_of(self.compiler.site(line.value), ranks, line.maximize, digits),
        )

    def _steps(self, constraints: Requirement) -> list[tuple[Site, Operator | Family, Value]]:
        steps: list[tuple[Site, Operator | Family, Value]] = []
        for statement in self._all(tree.Operator):
            name = statement.name
            with _at(name.span):
                schema = Schema(self.names, statement)
                for group, cost in () if self.table.impossible else schema.ground(constraints):
                    steps.append((schema.cost_site, group, cost))
                    if len(steps) > limits.OPERATORS:
                        cause = f"With `{name.name}` the model has more than {limits.OPERATORS:,} operators."
                        raise ModelError(cause, "Use smaller domains, or split the step in two.", name.span)
            self._schemas.append(schema.record)
        return steps


def _costing(group: Operator | Family, cost: Expr) -> Operator | Family:
    """A negative cost is a fault, so it need not be kept."""
    cost = build.maximum((cost, build.ZERO))
    if isinstance(group, Family):
        return group._replace(template=group.template._replace(cost=cost))
    return group._replace(cost=cost)
