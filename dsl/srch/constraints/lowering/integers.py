"""Integer quantities of the flat model, each of which gets only the representations that are asked for.

An integer may be read as a number, or through literals such as "it equals 3". The last pass, `channel`, adds
the constraints that make these agree. So a tour's successors can be arc literals and nothing else.
A `numeric` integer always has a number, and its literals only test that.
"""

from collections.abc import Iterator, Set

from srch.constraints.flat import BOOLEAN, FALSE, TRUE, ExactlyOne, FlatModel, InTable, Linear, Literal, only
from srch.problem.domain import Domain
from srch.system.paths import threshold

_FAR = (
    2**31
)  # a variable whose domain lies this far from 0 is shifted there, and its offset makes up for that
_FEW = 256  # a literal for each value is cheap for a domain up to this size


class Integer:
    def __init__(
        self, model: FlatModel, domain: Domain, numeric: bool, literal: Literal | None = None
    ) -> None:
        """With two values, `literal` may say when it has the higher one."""
        self.model = model
        self.domain = domain
        self.numeric = numeric
        self._number: Linear | None = None
        self._values: dict[int, Literal] = {}
        self._tests: dict[Domain, Literal] = {}
        if literal is not None:
            self._values = {domain.lo: ~literal, domain.hi: literal}

    @property
    def is_listed(self) -> bool:
        """Whether a literal for each value is cheap: there are few values, or half have one already."""
        return self.domain.size <= max(threshold(_FEW, large=2), 2 * len(self._values))

    @property
    def _is_literal(self) -> bool:
        """Whether it is a constant, or one literal gives its value."""
        return self.domain.size == 1 or (self.domain == BOOLEAN if self.numeric else self.domain.size == 2)

    def equals(self, value: int) -> Literal:
        """The literal for one of the domain's values."""
        if self.domain.size == 1:
            return TRUE
        if value not in self._values:
            literal = self._values[value] = self.model.variable()
            if self.domain.size == 2:
                self._values[self.domain.lo + self.domain.hi - value] = ~literal
        return self._values[value]

    def member(self, domain: Domain) -> Literal:
        inside = self.domain & domain
        if inside.size in (0, self.domain.size):
            return TRUE if inside else FALSE
        if inside.size == 1:
            return self.equals(inside.lo)
        outside = self.domain - inside
        if outside.size == 1:
            return ~self.equals(outside.lo)
        return self._test(inside) if inside.lo < outside.lo else ~self._test(outside)

    def _test(self, domain: Domain) -> Literal:
        if domain not in self._tests:
            self._tests[domain] = self.model.variable()
        return self._tests[domain]

    def cases(self, within: Domain) -> Iterator[tuple[int, Literal]]:
        """Each value in `within` that it may take, and the literal that says so."""
        return ((value, self.equals(value)) for value in self.domain & within)

    def number(self) -> Linear:
        """Its value as an affine expression."""
        if self._number is None:
            self._number = self._from_literals() if self._is_literal else self._new_number()
        return self._number

    def summand(self) -> Linear:
        """Its value in the form that suits a long sum."""
        only_literals = self._number is None and len(self._values) == self.domain.size
        return self._from_literals() if only_literals and not self.numeric else self.number()

    def _new_number(self) -> Linear:
        origin = self.domain.lo if self.domain.lo > _FAR else self.domain.hi if self.domain.hi < -_FAR else 0
        return Linear(((self.model.variable(self.domain.shifted(-origin)), 1),), origin)

    def _from_literals(self) -> Linear:
        """Its value as a weighted sum of its literals."""
        lo = self.domain.lo
        return Linear.sum(((at - lo, Linear.of(self.equals(at))) for at in self.domain if at != lo), lo)

    def channel(self, exclusive: Set[frozenset[Literal]]) -> Linear:
        """Tie its literals to each other or to its number, and give its value.

        Nothing may ask for a new literal afterwards. Its value then determines all its literals.
        Other constraints already make exactly one literal true in each set of `exclusive`.
        """
        if self._is_literal:
            return self.number()
        is_sparse = 2 * len(self._values) < self.domain.size
        if self.numeric or is_sparse or (self._number is not None and not self.model.prefers_sums):
            number = self.number()
            for value, literal in self._values.items():
                self.model.add_reified(literal, number, only(value))
            for domain, literal in self._tests.items():
                self.model.add_reified(literal, number, domain)
            return number
        literals = [self.equals(value) for value in self.domain]
        if frozenset(literals) not in exclusive:
            self.model.constraints.append(ExactlyOne(literals))
        for domain, literal in self._tests.items():
            self.model.constraints.append(ExactlyOne([~literal, *map(self.equals, domain)]))
        if self._number is not None:
            self.model.add_equal(self._number, self._from_literals())
        return self._from_literals()


class MappedInteger(Integer):
    """A function of another integer, whose literals it shares. It needs no channelling."""

    source: Integer
    results: dict[int, int]

    def __init__(self, source: Integer, results: dict[int, int]) -> None:
        """`results` has an entry for each of the source's values."""
        if isinstance(source, MappedInteger):
            results = {at: results[via] for at, via in source.results.items()}
            source = source.source
        self.source = source
        self.results = results
        self._arguments: dict[int, list[int]] = {}
        for argument, result in results.items():
            self._arguments.setdefault(result, []).append(argument)
        super().__init__(source.model, Domain.of(self._arguments), source.numeric)

    def equals(self, value: int) -> Literal:
        arguments = self._arguments[value]
        if len(arguments) == 1:
            return self.source.equals(arguments[0])
        return self.source.member(Domain.of(arguments))

    def _test(self, domain: Domain) -> Literal:
        return self.source.member(Domain.of(at for value in domain for at in self._arguments[value]))

    def summand(self) -> Linear:
        if self.numeric or self._is_literal or not self.source.is_listed:
            return self.number()
        lo, equals = self.domain.lo, self.source.equals
        return Linear.sum(((result - lo, Linear.of(equals(at))) for at, result in self.results.items()), lo)

    def _new_number(self) -> Linear:
        number = super()._new_number()
        if self.numeric:
            self.model.constraints.append(InTable([self.source.number(), number], list(self.results.items())))
        elif self.model.prefers_sums and self.source.is_listed:
            self.model.add_equal(number, self.summand())
        else:
            for value in self.domain:
                self.model.add_reified(self.equals(value), number, only(value))
        return number
