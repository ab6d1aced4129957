"""What a shell offers for an option's value. Typer keeps those that start with what has been typed."""

from contextlib import suppress
from pathlib import Path

from typer import Context

from srch.data.files import read_text
from srch.errors import SrchError
from srch.search.heuristics import BUILT_IN
from srch.solvers import SOLVERS


def solver_names() -> list[str]:
    return list(SOLVERS)


def solver_lists(incomplete: str) -> list[str]:
    """For the last name in `bfs,ucs,ast`."""
    earlier, comma, _ = incomplete.rpartition(",")
    return [earlier + comma + name for name in SOLVERS]


def example_names() -> list[str]:
    from srch.api import gallery

    return [example.name for example in gallery.examples()]


def parameter_names(context: Context, incomplete: str) -> list[str]:
    if "=" in incomplete:
        return []
    found = [f"{name}=" for name in _declared(context, "parameter") if name.startswith(incomplete)]
    # A shell puts a space after a lone match, but not after what two matches share.
    return [found[0], f"{found[0]}@"] if len(found) == 1 else found


def heuristic_names(context: Context) -> list[str]:
    return [*_declared(context, "heuristic", "guide"), *BUILT_IN]


def _declared(context: Context, *kinds: str) -> list[str]:
    """The names of these kinds in the models on the command line."""
    from srch.editor.index import Index

    given = [*context.args, *context.params.values()]
    words = [word for each in given for word in (each if isinstance(each, list | tuple) else [each])]
    names: dict[str, None] = {}
    for word in words:
        with suppress(SrchError, OSError, RuntimeError):
            if str(word).endswith(".srch") and (path := Path(word).expanduser()).is_file():
                names |= {each.name: None for each in Index(read_text(path)).globals if each.kind in kinds}
    return list(names)
