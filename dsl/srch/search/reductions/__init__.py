"""Ways to search fewer states and still find a cheapest plan. Only `auto` uses them.

    canonical  one key for symmetric states, so that one state of each class is searched
    stubborn   of steps that commute, only one order is tried

They are sound together. A search stores true states and only looks them up by key, so its paths are true
plans. From each state a stubborn set keeps the first step of a cheapest plan with the fewest steps, and
symmetric states have plans of the same costs and lengths.
"""

from collections.abc import Callable
from typing import NamedTuple

from srch.analysis.symmetry import EFFORT, Group, find_symmetries
from srch.search.compiled.problem import CompiledProblem
from srch.search.reductions.canonical import CanonicalForm, canonical_form
from srch.search.reductions.stubborn import StubbornSets, stubborn_sets
from srch.system.paths import threshold

__all__ = ["EFFORT", "Reductions", "find_reductions"]


class Reduced(CompiledProblem):
    """A problem as a searcher sees it under some reductions. It shares the generated code."""

    def __init__(
        self, whole: CompiledProblem, canonical: CanonicalForm | None, expand: Callable[..., int]
    ) -> None:
        vars(self).update(vars(whole))
        self.canonical, self.expand = canonical, expand


class Reductions(NamedTuple):
    canonical: CanonicalForm | None
    stubborn: StubbornSets | None

    def applied_to(self, whole: CompiledProblem) -> Reduced:
        prunes = self.stubborn and self.stubborn.is_on
        return Reduced(
            whole, self.canonical, self.stubborn.expand if self.stubborn and prunes else whole.expand
        )

    @property
    def summary(self) -> list[str]:
        """What an answer says of them."""
        return [each.summary for each in self if each]


def find_reductions(compiled: CompiledProblem, units: int) -> Reductions | None:
    """None if the problem is too large for so much effort."""
    if (group := find_symmetries(compiled.problem, compiled.budget, units=units)) is None:
        return None
    is_slight = threshold(_is_slight(group, compiled), reduced=False)
    canonical = None if is_slight else canonical_form(compiled.problem, group, compiled.layout)
    return Reductions(canonical, stubborn_sets(compiled))


def _is_slight(group: Group, compiled: CompiledProblem) -> bool:
    """A lone symmetry at best halves a search, which pays for its keys only if it keeps the start."""
    if group.order != 2 or (packed := next(compiled.starts(), None)) is None:
        return False
    start = compiled.unpack(packed, 0)
    return any(each.image(start) != start for each in (*group.swaps, *group.others))
