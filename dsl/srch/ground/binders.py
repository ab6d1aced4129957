"""The combinations of values that an operator's parameters, or an array's indexes, run through."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, product

from srch.errors import ModelError
from srch.ground import limits
from srch.ground.context import Frame, ReadsVariable, Site
from srch.ground.expressions import Compiler
from srch.ground.scope import Scope
from srch.ground.sequences import candidates
from srch.problem.values import Value, ValueSet
from srch.syntax import tree

Values = ValueSet | list[Value]


def size_of(values: Values) -> int:
    return values.size if isinstance(values, ValueSet) else len(values)


def _blanks(pattern: tree.Pattern | None) -> int:
    if isinstance(pattern, tree.TuplePattern):
        return sum(map(_blanks, pattern.items))
    return bool(pattern and pattern.name == "_")


class Binders:
    def __init__(
        self,
        compiler: Compiler,
        owner: tree.Name,
        binders: Sequence[tree.Binder],
        scope: Scope,
        as_domain: Callable[[Site, Value, str], Values],
        may_vary: bool = False,
    ) -> None:
        """Declares the binders' names in `scope`, which must be new.

        If `may_vary`, a domain may read variables. It then gives all that it could hold.
        """
        # A value is put together again from its names, which two blanks would not allow.
        self._may_vary = may_vary and sum(_blanks(each.pattern) for each in binders) < 2
        self.varying: set[int] = set()  # the binders whose domains have been seen to read variables
        self.earlier = []  # the names that each domain sees
        self._as_domain = as_domain
        self.context = compiler.context
        self.owner = owner
        self._domains = []
        self._binds = []
        for binder in binders:
            self.earlier.append(dict(scope.names))
            self._domains.append((compiler.site(binder.domain), compiler.compile(binder.domain, scope)))
            self._binds.append(scope.pattern(self.context, binder.pattern) if binder.pattern else None)
        self._independent = scope.layout.slots_read.isdisjoint(scope.own.values())

    def domain(self, at: int, frame: Frame) -> Values:
        site, code = self._domains[at]
        if at not in self.varying:
            try:
                with self.context.constant(f"A domain of `{self.owner.name}`"):
                    return self._as_domain(site, code(frame), "A domain")
            except ReadsVariable:
                if not self._may_vary:
                    raise
                self.varying.add(at)
        context = self.context
        # The inspector gives an empty state where it asks only what the arguments could be.
        state, context.state = context.state, context.state or None
        try:
            return candidates(site, code(frame))
        finally:
            context.state = state
            context.take_faults()  # the operator's test of the value meets them again

    def bind(self, frame: Frame, combination: Sequence[Value]) -> None:
        """Bind the names of a combination, or of its first few values."""
        for bind, value in zip(self._binds, combination, strict=False):
            if bind:
                bind(frame, value)

    def bound(self, frame: Frame, combinations: Iterable[tuple[Value, ...]]) -> Iterator[tuple[Value, ...]]:
        """Each of some combinations, with its names bound in the frame."""
        for combination in combinations:
            self.context.spend(4, self.owner.span)
            self.bind(frame, combination)
            yield combination

    def listed(self, frame: Frame, least: int, most: int) -> Values | None:
        """All the combinations, if their number lies between the two. For one binder, its plain values."""
        if self._independent:
            domains = [self.domain(at, frame) for at in range(len(self._domains))]
            if not least <= math.prod(map(size_of, domains)) <= most:
                return None
            return domains[0] if len(domains) == 1 else list(product(*domains))
        found = list(islice(self.combinations(frame), most + 1))
        return found if least <= len(found) <= most else None

    def _count(self, frame: Frame, at: int, most: int) -> int:
        """The combinations from one binder on, counted only until they pass `most`."""
        domain, bind = self.domain(at, frame), self._binds[at]
        if at + 1 == len(self._domains):
            return size_of(domain)
        total = 0
        for value in domain:
            self.context.spend(1, self.owner.span)
            if bind:
                bind(frame, value)
            if (total := total + self._count(frame, at + 1, most - total)) > most:
                break
        return total

    def combinations(self, frame: Frame, most: int = limits.COMBINATIONS) -> Iterator[tuple[Value, ...]]:
        """Each combination in order, with its names bound in the frame."""
        count = len(self._domains)
        fixed = [self.domain(at, frame) for at in range(count)] if self._independent else []
        size = math.prod(map(size_of, fixed))
        tried = 0

        def require(size: int) -> None:
            if size > most:
                cause = f"`{self.owner.name}` has {size:,} or more combinations; the limit is {most:,}."
                raise ModelError(cause, "Use smaller domains.", self.owner.span)

        def extend(prefix: tuple[Value, ...], guess: int) -> Iterator[tuple[Value, ...]]:
            nonlocal tried
            at = len(prefix)
            domain, bind = fixed[at] if fixed else self.domain(at, frame), self._binds[at]
            guess *= size_of(domain)
            if guess > most and not tried and at + 1 == count:
                require(self._count(frame.copy(), 0, most))
            tried += size_of(domain) if at + 1 == count else 0
            require(max(tried, size_of(domain)))
            for value in domain:
                self.context.spend(4, self.owner.span)
                if bind:
                    bind(frame, value)
                if at + 1 == count:
                    yield (*prefix, value)
                else:
                    yield from extend((*prefix, value), guess)

        require(size)
        return extend((), 1) if count and size else iter([()] * size)
