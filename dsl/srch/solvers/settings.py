"""The options of solvers, and variants such as `astar:manhattan` that set them by name.

A new option is a field of `Options`, a key of `Settings` and a row of `SETTINGS`. The API, every command
and the variants then take it, for each solver whose row lists it.
"""

from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal, DecimalException, InvalidOperation
from enum import StrEnum
from typing import Any, NamedTuple, TypedDict

from srch.data.objects import built_in
from srch.errors import UsageError, did_you_mean
from srch.problem.outcome import (
    DEPTH_LIMIT,
    USER_DEFAULTS,
    Options,
    Question,
    Ties,
    ValueOrder,
    VariableOrder,
)
from srch.search.heuristics import BEST, BLIND, HEURISTICS
from srch.solvers import AUTO, SOLVERS, Solver, solver_named
from srch.solvers.solver import STOPS
from srch.system.arguments import check_type

_GREATEST_FACTOR = 1_000_000
_FACTOR_DIGITS = 6
_DERIVED = ", ".join(
    [f"{BEST} (whichever suits)", *(f"{name} ({row.summary})" for name, row in HEURISTICS.items())]
)


class Settings(TypedDict, total=False):
    """Solvers' options as keyword arguments. None leaves one at its default."""

    heuristic: str | None
    weight: int | float | Decimal | str | None
    ties: str | None
    tree_search: bool | None
    depth_limit: int | None
    width: int | None
    sideways: int | None
    restarts: int | None
    playouts: int | None
    horizon: int | None
    forward_checking: bool | None
    variable_order: str | None
    value_order: str | None
    threads: int | None
    seed: int | None
    first: bool | None
    gap: float | Decimal | str | None


class Setting(NamedTuple):
    field: str  # of Options
    values: range | type[StrEnum] | type[bool] | type[str] | type[Decimal]
    help: str

    @property
    def name(self) -> str:
        return self.field.replace("_", "-")

    @property
    def choices(self) -> list[str]:
        values = self.values
        return list(values) if isinstance(values, type) and issubclass(values, StrEnum) else []

    @property
    def readers(self) -> list[str]:
        """The solvers that accept it. `auto` hands it to the one that it picks."""
        return [name for name, solver in SOLVERS.items() if solver.accepts(self.field) and solver is not AUTO]

    @property
    def default(self) -> object:
        return USER_DEFAULTS[self.field]

    def checked(self, value: Any) -> Any:
        """The value as `Options` holds it."""
        if self.values is Decimal:
            return self._fraction(value) if self.field == "gap" else self._factor(value)
        if isinstance(self.values, range):
            fits = type(value) is int and value in self.values
            advice = f"Give a number from {self.values[0]} to {self.values[-1]}."
        elif self.choices:
            fits, advice = value in self.choices, f"Use one of: {', '.join(self.choices)}."
        else:
            fits, advice = isinstance(value, self.values), f"Give a {self.values.__name__}."
        if not fits:
            raise UsageError(f"The option `{self.name}` cannot be `{value}`.", advice)
        return value if isinstance(self.values, range) else self.values(value)

    def _fraction(self, value: object) -> Decimal:
        text = str(value).strip()
        with suppress(DecimalException):
            number = Decimal(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
            if 0 <= number < 1:
                return round(number, 2 * _FACTOR_DIGITS).normalize()
        advice = "Give a percentage below 100, as in `1%`, or the same as a fraction, as in `0.01`."
        raise UsageError(f"The option `{self.name}` cannot be `{value}`.", advice)

    def _factor(self, value: object) -> Decimal:
        with suppress(InvalidOperation):
            number = Decimal(str(value))
            if 1 <= number <= _GREATEST_FACTOR and number == round(number, _FACTOR_DIGITS):
                return Decimal(f"{round(number, _FACTOR_DIGITS).normalize():f}")
        advice = f"Give a number from 1 to {_GREATEST_FACTOR}, with at most {_FACTOR_DIGITS} decimal places."
        raise UsageError(f"The option `{self.name}` cannot be `{value}`.", advice)


SETTINGS = (
    Setting("heuristic", str, f"A declared heuristic or guide, {BLIND}, or a derived one: {_DERIVED}."),
    Setting("weight", Decimal, "Multiply the estimate: quicker, within this factor of optimal."),
    Setting("ties", Ties, "Which of equal nodes comes first: by the state's name, or by age."),
    Setting("tree_search", bool, "Detect no duplicates, so that cycles unroll."),
    Setting(
        "depth_limit",
        range(2**31),
        f"The most steps in a tree search, which this implies; {DEPTH_LIMIT} by default. "
        "Or how far to look ahead in a game.",
    ),
    Setting("width", range(1, 2**31), "The states that are expanded at each depth."),
    Setting("sideways", range(2**31), "The most steps in a row that leave the estimate as it is."),
    Setting("restarts", range(2**31), "How often to start again when stuck."),
    Setting("playouts", range(1, 2**31), "How many games to play out at random."),
    Setting("horizon", range(2**31), "The most steps that a plan is unrolled to."),
    Setting("forward_checking", bool, "Prune the neighbours of each assigned variable."),
    Setting("variable_order", VariableOrder, "Which variable is assigned next."),
    Setting("value_order", ValueOrder, "Which value is tried first."),
    Setting("threads", range(1, 1025), "The most threads that a solver may use."),
    Setting("seed", range(2**31), "The seed of a solver's random choices."),
    Setting("first", bool, "Stop at the first answer, and look for no better one."),
    Setting("gap", Decimal, "Stop once the answer is proved to be this near to the best, as in 1%."),
)
_BY_FIELD = {setting.field: setting for setting in SETTINGS}


def request(variant: str, find: str, settings: Mapping[str, object]) -> tuple[Solver, Options]:
    """The solver that a variant names, and its options. The variant's own words win over `settings`."""
    if find not in tuple(Question):
        raise UsageError(f"`find` cannot be `{find}`.", f"Use one of: {', '.join(Question)}.")
    check_type("solver", variant, str, 'Give its name, as in "astar".')
    name, *words = (part.strip() for part in variant.split(":"))
    solver = solver_named(name)
    values = {}
    for field, value in settings.items():
        if field not in _BY_FIELD:
            advice = did_you_mean(field, _BY_FIELD) or f"The options are: {', '.join(_BY_FIELD)}."
            raise UsageError(f"There is no option `{field}`.", advice)
        if value is not None:
            values[field] = _BY_FIELD[field].checked(built_in(value))
    own: dict[str, Any] = {}
    for word in words:
        setting, value = _meaning(solver, word)
        if setting.field in own:
            raise UsageError(f"`{variant}` sets `{setting.name}` twice.", "Keep one of them.")
        own[setting.field] = setting.checked(value)
    options = Options(Question(find), **(values | own))
    for name in STOPS:
        if options.counting and getattr(options, name):
            raise UsageError(
                f"`{name}` stops short of the best answers, so they cannot be counted.", "Drop it."
            )
    return solver, options


def _meaning(solver: Solver, word: str) -> tuple[Setting, object]:
    """What one word of a variant sets: a switch, a choice, `option=value`, or else a heuristic."""
    readable = [setting for setting in SETTINGS if solver.accepts(setting.field)]
    name, equals, text = word.partition("=")
    for setting in readable:
        # A bare `first` or `name` may well be a model's heuristic.
        if word in setting.choices and setting.values is not Ties:
            return setting, word
        if name == setting.name == "first" and solver.accepts("heuristic"):
            continue
        if name == setting.name and setting.values is bool and not equals:
            return setting, True
        if name == setting.name and setting.values is not bool and equals:
            is_number = isinstance(setting.values, range) and text.isdecimal() and len(text) < 20
            return setting, int(text) if is_number else text
    if word and not equals and "-" not in word and _BY_FIELD["heuristic"] in readable:
        return _BY_FIELD["heuristic"], word
    known = list(
        dict.fromkeys(each for setting in readable if setting.field not in STOPS for each in _words(setting))
    )
    listed = f"It takes: {', '.join(known)}." if known else "It has none."
    raise UsageError(f"`{solver.name}` has no variant `{word}`.", did_you_mean(word, known) or listed)


def _words(setting: Setting) -> list[str]:
    if setting.values is str:
        return [f"the name of a {setting.name}"]
    if setting.values is Ties:
        return [f"ties={choice}" for choice in setting.choices]
    return setting.choices or [setting.name if setting.values is bool else f"{setting.name}=N"]
