"""Which texts make up a model: one in srch's language, or a domain and a problem in PDDL."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from srch.data.files import FilePath, normalised, read_source
from srch.errors import Added, Source, UsageError

Sources = tuple[Source, ...]  # a problem comes before its domain, and a model before what is added to it
Given = FilePath | Source | Iterable[FilePath | Source]

_CONVERT = "`srch convert` turns it into a model."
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


def _read(given: FilePath | Source) -> Source:
    return given._replace(text=normalised(given.text)) if isinstance(given, Source) else read_source(given)


def additions(given: Given | None) -> Sources:
    """The texts that are to join a model's own."""
    added = tuple(Added(*_read(each)) for each in listed(() if given is None else given))
    for source in filter(is_pddl, added):
        raise UsageError(f"`{source.name}` is PDDL, which cannot be added to a model.", _CONVERT)
    return added


def models_in(given: Given, with_files: Given | None = None) -> list[Sources]:
    """Every model gets the `with_files`, and any text among those given that is marked as added."""
    sources = list(map(_read, listed(given)))
    added = (*(each for each in sources if isinstance(each, Added)), *additions(with_files))
    models = _models([each for each in sources if not isinstance(each, Added)])
    for first, *_ in models if added else ():
        if is_pddl(first):
            raise UsageError(f"`{first.name}` is PDDL, so no statements can be added to it.", _CONVERT)
    return [model + added for model in models]


def _models(sources: Sequence[Source]) -> list[Sources]:
    """A problem takes the domain before it (after it, if a problem comes first), or else beside it."""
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


def one_model(given: Given, with_files: Given | None = None) -> Sources:
    models = models_in(given, with_files)
    if len(models) != 1:
        raise UsageError(f"These files hold {len(models)} models, not one.", _BOTH)
    return models[0]
