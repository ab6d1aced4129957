"""The loop of `srch play`: read a line, carry it out, and survive whatever goes wrong."""

import os
import re
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from srch.api.model import Model
from srch.cli.session import Session
from srch.cli.targets import check_ending
from srch.data.files import check_target, normalised, write_whole
from srch.errors import SrchError, UsageError, as_srch_error, did_you_mean
from srch.problem.values import written
from srch.results.answers import State
from srch.system.budget import Budget
from srch.views.terminal import Terminal, printable
from srch.views.text.errors import error_lines
from srch.views.text.states import board

_ALIASES = {"?": "help", "exit": "quit", "q": "quit", "u": "undo", "print": "eval", "reset": "restart"}


class Command(NamedTuple):
    usage: str  # its name, then what may follow
    help: str
    run: Callable[[str], Iterable[str]]


class Prompt:
    """What all the players share. A command takes the rest of its line, and gives lines to print."""

    moves = ("", "")  # how to make a move, as a row of the help

    def __init__(self, model: Model, session: Session, budget: Budget, seconds: float) -> None:
        self.inspector, self.session = model.dialect.inspector, session
        self.terminal = Terminal.behind(sys.stdout)
        self._limits = Budget(seconds, budget.megabytes)
        self._solving: Budget | None = None
        self._saved: set[str] = set()
        self._over = False
        commands = [
            *self.own_commands(),
            Command("eval EXPRESSION", "Evaluate it here; the word `eval` may be left out.", self.evaluate),
            Command("show", "Show the state again.", lambda _: self.position()),
            Command("history", "List what you have done.", lambda _: self.history() or ["Nothing yet."]),
            Command("save FILE", "Write that to a new file, for `srch validate`.", self._save),
            Command("help", "List these commands.", self._help),
            Command("quit", "Leave; so does Ctrl-D.", self._quit),
        ]
        self.commands = {command.usage.split()[0]: command for command in commands}

    def own_commands(self) -> list[Command]:
        raise NotImplementedError

    def position(self) -> Iterable[str]:
        raise NotImplementedError

    def history(self) -> list[str]:
        raise NotImplementedError

    def is_move(self, line: str) -> bool:
        raise NotImplementedError

    def move(self, line: str) -> Iterable[str]:
        raise NotImplementedError

    def known_state(self) -> State:
        raise NotImplementedError

    def words(self) -> list[str]:
        """The moves that Tab completes."""
        raise NotImplementedError

    def opening(self) -> Iterable[str]:
        return self.position()

    def run(self) -> None:
        interactive = sys.stdin.isatty() and sys.stdout.isatty()
        if interactive:
            self._edit_lines()
        earlier = signal.signal(signal.SIGINT, lambda *_: self._interrupt())
        try:
            with suppress(KeyboardInterrupt):
                self._say([f"{self.moves[1]} `help` lists the commands."])
                self._attempt(self.opening)
            while not self._over:
                with suppress(KeyboardInterrupt):  # one that cuts a long print short
                    self._attempt(lambda: self._obey(self._read(interactive)))
        finally:
            signal.signal(signal.SIGINT, earlier)

    def _read(self, interactive: bool) -> str:
        try:
            if interactive:
                return input("> ")
            line = sys.stdin.buffer.readline().decode(errors="replace")
        except EOFError:
            self._say([""])
            return "quit"
        except OSError:
            return "quit"
        if line.strip():
            self._say([f"> {printable(normalised(line).strip())}"])
        return normalised(line) if line else "quit"

    def _attempt(self, action: Callable[[], Iterable[str]]) -> None:
        lines: list[str] = []
        try:
            for line in action():
                lines.append(line)
                if not line:  # show what there is before anything slow
                    self._say(lines)
                    lines = []
        except KeyboardInterrupt:
            lines += ["", "Interrupted. `quit` or Ctrl-D leaves."]
            if not sys.stdin.isatty():  # nobody is there to type it
                self._over = self.session.interrupted = True
        except Exception as error:
            lines += error_lines(as_srch_error(error), self.terminal)
        self._say(lines)

    def _say(self, lines: list[str]) -> None:
        self.session.say(lambda _: lines)

    def _interrupt(self) -> None:
        """A solver is asked to stop, so that it can end its child processes."""
        if self._solving is None:
            raise KeyboardInterrupt
        self._solving.interrupted = True

    @contextmanager
    def solving(self) -> Iterator[Budget]:
        self._solving = Budget(self._limits.seconds, self._limits.megabytes)
        try:
            yield self._solving
        finally:
            self._solving = None

    def _obey(self, line: str) -> Iterable[str]:
        line = line.strip()
        if not line or line.startswith("#"):
            return []
        word, *rest = line.split(None, 1)
        command = self.commands.get(_ALIASES.get(word.lower(), word.lower()))
        is_alias = word.lower() in _ALIASES
        if is_alias and (word in self.inspector.names or word in self.inspector.operators):
            command = None
        if command and not (rest and rest[0].startswith(("=", "[")) and word in self.inspector.names):
            if rest and " " not in command.usage:
                raise UsageError(f"`{command.usage}` takes nothing after it.")
            if not rest and re.search(r" [A-Z]", command.usage):
                raise UsageError(f"Write `{command.usage}`.")
            return command.run("".join(rest))
        if self.is_move(line):
            return self.move(line)
        inspector, name = self.inspector, re.split(r"\W", line)[0]
        if name not in inspector.names and (
            advice := did_you_mean(name, [*inspector.operators, *self.commands])
        ):
            with suppress(SrchError):
                return self.evaluate(line)
            raise UsageError(f"There is no command or operator `{name}`.", advice)
        return self.evaluate(line)

    def evaluate(self, expression: str) -> list[str]:
        value = self.inspector.evaluate(expression, self.known_state().codes)
        return board(value) or [printable(written(value))]

    def _save(self, name: str) -> list[str]:
        name = os.path.expanduser(name.strip("\"'"))
        if os.path.lexists(name) and name not in self._saved:
            raise UsageError(f"`{name}` exists already.", "Name a new file.")
        check_target(name, ())
        check_ending(name, "text")
        write_whole(name, "".join(f"{line}\n" for line in self.history()))
        self._saved.add(name)
        return [printable(f"Saved to {name}.")]

    def _help(self, _: str) -> list[str]:
        rows = [self.moves, *(command[:2] for command in self.commands.values())]
        return [f"  {self.terminal.paint(usage.ljust(20), 'bold')} {text}" for usage, text in rows]

    def _quit(self, _: str) -> list[str]:
        self._over = True
        return []

    def _edit_lines(self) -> None:
        """Importing readline gives `input` editing and history. Windows has none, but its console edits."""
        if sys.platform == "win32":
            return
        with suppress(ImportError):
            import readline

            matches: list[str] = []

            def complete(text: str, at: int) -> str | None:
                if at == 0:
                    matches[:] = self.completions(text)
                return matches[at] if at < len(matches) else None

            readline.set_completer_delims("")  # a step's label holds spaces and brackets
            readline.set_completer(complete)
            readline.parse_and_bind(
                "bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete"
            )

    def completions(self, line: str) -> list[str]:
        """Whole lines: a command or a move, or else the line with its last name completed."""
        lead = line[: len(line) - len(line.removeprefix("why ").removeprefix("unset "))]
        whole = [lead + word for word in (*self.words(), *(() if lead else self.commands))]
        head = re.sub(r"\w*$", "", line, count=1)
        names = [head + name for name in (*self.inspector.names, *self.inspector.operators)]
        return [each for each in whole if each.startswith(line)] or [n for n in names if n.startswith(line)]
