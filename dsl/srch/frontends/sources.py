"""Which texts make up a model: one in srch's language, or a domain and a problem in PDDL."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from srch.data.files import FilePath, normalised, read_source
from srch.errors import Source, UsageError

Sources = tuple[Source, ...]  # a problem comes before its domain
Given = FilePath | Source | Iterable[FilePath | Source]

_BOTH = "Give one .srch file, or a PDDL domain and problem, as in `srch run domain.pddl problem.pddl`."


def is_pddl(source: Source) -> bool:
    """No model in srch's language starts with a bracket or a semicolon."""
    return source.name.lower().endswith(".pddl") or source.text.lstrip().startswith(("(", ";"))


def _defined(source: Source) -> set[str]:
    """Whether it defines a "domain", a "problem" or both."""
    text = re.sub(";.*", "", source.text).lower() if is_pddl(source) else ""
    return set(re.findall(r"\(\s*define\s*\(\s*(domain|problem)\b", text))


def listed(given: Given) -> Iterable[FilePath | Source]:
    if isinstance(given, str | os.PathLike | Source | bytes) or not isinstance(given, Iterable):
        return [given]
    return given


def models_in(given: Given) -> list[Sources]:
    """A problem takes the domain before it (after it, if a problem comes first), or else beside it."""
    sources = [
        Source(each.name, normalised(each.text)) if isinstance(each, Source) else read_source(each)
        for each in listed(given)
    ]
    kinds = list(map(_defined, sources))
    for source, kind in zip(sources, kinds, strict=True):
        if is_pddl(source) and not kind:
            return [(source,)]  # reading it will say what is wrong
    domains = [at for at, kind in enumerate(kinds) if kind == {"domain"}]
    problems = [at for at, kind in enumerate(kinds) if kind == {"problem"}]
    partner = {at: _domain_of(at, domains, problems[0]) for at in problems}
    for at in domains:
        if at not in partner.values():
            raise UsageError(f"`{sources[at].name}` is a PDDL domain with no problem.", _BOTH)
    models: list[Sources] = []
    for at, source in enumerate(sources):
        if at in partner:
            domain = partner[at]
            models.append((source, _beside(source) if domain is None else sources[domain]))
        elif at not in domains:
            models.append((source,))
    return models


def _domain_of(problem: int, domains: Sequence[int], first_problem: int) -> int | None:
    before, after = [at for at in domains if at < problem], [at for at in domains if at > problem]
    if before and (not after or domains[0] < first_problem):
        return before[-1]
    return after[0] if after else None


def _beside(problem: Source) -> Source:
    """The domain under one of the names that the competitions use."""
    path = Path(problem.name)
    own = [f"{path.stem}-domain", f"{path.stem.split('-')[0]}-domain", f"domain_{path.stem}"]
    for name in (*own, f"domain-{path.stem}", "domain"):
        if os.path.isfile(candidate := path.parent / f"{name}.pddl"):
            return read_source(candidate)
    raise UsageError(f"`{problem.name}` is a PDDL problem, and no `domain.pddl` lies beside it.", _BOTH)


def one_model(given: Given) -> Sources:
    models = models_in(given)
    if len(models) != 1:
        raise UsageError(f"These files hold {len(models)} models, not one.", _BOTH)
    return models[0]
