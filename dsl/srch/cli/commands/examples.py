"""`srch examples`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from srch.cli import completion, options
from srch.cli.session import Exit, Session
from srch.views.terminal import printable
from srch.views.text.gallery import gallery_lines


def examples(
    context: Context,
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME]...", help="Examples to copy.", autocompletion=completion.example_names),
    ] = None,
    to: Annotated[
        str | None, Option("--to", metavar="FOLDER", help="Where to copy them; with no names, copy all.")
    ] = None,
    json: options.Json = False,
) -> Exit:
    """List the example models, or copy some to work on."""
    from srch.api import gallery

    session: Session = context.obj
    chosen = gallery.examples(names or ())
    if names or to is not None:
        copies = [str(path) for path in gallery.copy_examples(chosen, Path(to or "."))]
        session.answer(lambda _: map(printable, copies), lambda: {"files": copies})
    else:
        summaries = {example.name: example.summary for example in chosen}
        session.answer(
            lambda terminal: gallery_lines(summaries, terminal),
            lambda: {"examples": [{"name": name, "summary": text} for name, text in summaries.items()]},
        )
    return Exit.OK
