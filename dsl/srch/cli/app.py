"""The table of commands, and the one place where a failure becomes a message and an exit code."""

from typing import Annotated

from typer import Context, Option, Typer, TyperException
from typer.main import get_command

from srch.cli.commands.check import check
from srch.cli.commands.compare import compare
from srch.cli.commands.convert import convert
from srch.cli.commands.examples import examples
from srch.cli.commands.explore import explore
from srch.cli.commands.lsp import lsp
from srch.cli.commands.play import play
from srch.cli.commands.run import run
from srch.cli.commands.test import test
from srch.cli.commands.validate import validate
from srch.cli.session import Exit, Session
from srch.errors import UsageError, as_srch_error
from srch.version import __version__

COMMANDS = (run, compare, test, check, explore, validate, play, convert, examples, lsp)

app = Typer(rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]})
for command in COMMANDS:
    app.command()(command)


@app.callback(invoke_without_command=True)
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
    try:
        code: int = get_command(app).main(session.arguments, "srch", standalone_mode=False, obj=session)
    except TyperException as error:
        names = [command.__name__ for command in COMMANDS if command.__name__ in session.arguments[:1]]
        advice = f"See `{' '.join(['srch', *names])} --help`."
        code = session.fail(UsageError(error.format_message(), advice))
    except Exception as error:
        code = session.fail(as_srch_error(error))
    return int(Exit.INTERRUPTED if session.interrupted else code)
