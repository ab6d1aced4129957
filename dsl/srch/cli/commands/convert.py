"""`srch convert`."""

import os
from typing import Annotated

from typer import Context, Option

from srch.api import loading
from srch.cli import options
from srch.cli.session import Exit, Session
from srch.cli.targets import STANDARD_OUTPUT, check_ending
from srch.data.files import check_target, write_whole
from srch.errors import UsageError
from srch.frontends import front_end_of
from srch.frontends.sources import one_model
from srch.views.terminal import printable

Language = Annotated[
    str | None, Option("--to", metavar="LANGUAGE", help="srch or pddl; by default, the other one.")
]
Outputs = Annotated[
    list[str] | None,
    Option(
        "--output", "-o", metavar="PATH", help="A file or a folder; or twice, for a domain and a problem."
    ),
]


def convert(
    context: Context,
    path: options.ModelFile,
    params: options.Params = None,
    data: options.Data = None,
    language: Language = None,
    outputs: Outputs = None,
    force: Annotated[bool, Option("--force", help="Replace files that exist.")] = False,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    json: options.Json = False,
) -> Exit:
    """Turn PDDL into a model, or a planning model into PDDL."""
    session: Session = context.obj
    budget = session.start(time_limit, memory_limit, options.inputs(path, params, data))
    sources = one_model(path)
    front_end = front_end_of(sources)
    other = front_end.converts_to
    if language is not None and language.lower() != other:
        raise UsageError(f"This converts to `{other}`, not to `{language}`.", "Name the output with `-o`.")
    targets = _targets(outputs or [], list(front_end.converted_files))
    inputs = options.inputs([source.name for source in sources], params, data)
    for at, target in enumerate(targets):
        check_target(target, [*inputs, *targets[:at]], is_model=other == "srch")
        check_ending(target, other)
        if os.path.exists(target) and not force:
            raise UsageError(f"`{target}` exists.", "Name another file, or replace it with `--force`.")
    texts = loading.convert(sources, options.parameters(params, data), budget=budget)
    whole = "\n".join(texts.values())
    for target, text in zip(targets, texts.values() if len(targets) > 1 else [whole], strict=False):
        write_whole(target, text)
    wrote = [f"wrote {printable(target)}" for target in targets]
    lines = [*wrote, *texts.notes] if targets else whole.splitlines()
    scale = {"cost_scale": texts.cost_scale} if texts.cost_scale != 1 else {}
    session.answer(
        lambda _: lines, lambda: {"status": "ok", **({"files": targets} if targets else texts), **scale}
    )
    return Exit.OK


def _targets(outputs: list[str], usual: list[str]) -> list[str]:
    """No file for standard output, one for everything, or one for each text."""
    if len(outputs) > len(usual):
        raise UsageError("`-o` is given more often than there are files to write.", "Drop the last.")
    if len(outputs) == 1 and (os.path.isdir(outputs[0]) or outputs[0].endswith(("/", os.sep))):
        return [os.path.join(outputs[0], name) for name in usual]
    return [] if outputs == [STANDARD_OUTPUT] else outputs
