"""The table of commands, and the one place where a failure becomes a message and an exit code."""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Annotated

from typer import Context, Option, Typer, TyperException
from typer.main import get_command

from srch.cli.session import Exit, Session
from srch.errors import UsageError, as_srch_error
from srch.version import __version__

# Each is the function of that name in the module of that name in `srch.cli.commands`.
COMMANDS = (
    "run",
    "compare",
    "test",
    "check",
    "explore",
    "validate",
    "play",
    "serve",
    "convert",
    "examples",
    "lsp",
)


def application(names: Sequence[str] = COMMANDS) -> Typer:
    app = Typer(rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]})
    app.callback(invoke_without_command=True)(_without_command)
    for name in names:
        app.command()(resolve_name(f"srch.cli.commands.{name}:{name}"))
    return app


def _without_command(
    context: Context, version: Annotated[bool, Option("--version", help="Print the version.")] = False
) -> None:
    """Describe a problem in a few lines; solve it by search or by constraint solvers."""
    if version or context.invoked_subcommand is None:
        session: Session = context.obj
        text = f"srch {__version__}" if version else context.get_help()
        session.answer(lambda _: [text], lambda: {"version": __version__})
        context.exit()


def execute(session: Session) -> int:
    """Run the session's command, and give its exit code."""
    # Only the command that is named is imported and built, so that it starts sooner.
    names = [name for name in session.arguments[:1] if name in COMMANDS]
    try:
        app = application(names or COMMANDS)
        code: int = get_command(app).main(session.arguments, "srch", standalone_mode=False, obj=session)
    except TyperException as error:
        advice = f"See `{' '.join(['srch', *names])} --help`."
        code = session.fail(UsageError(error.format_message(), advice))
    except Exception as error:
        code = session.fail(as_srch_error(error))
    return int(Exit.INTERRUPTED if session.interrupted else code)
