"""A text's errors and the values of its names, from the real parser and grounder.

The work is done in a child process, which can be stopped at any moment and never holds up the server.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from srch.data.parameters import Parameters
from srch.diagnosis.kinds import refuse_slips
from srch.editor.facts import facts_of
from srch.editor.words import statements
from srch.errors import LimitReached, ModelError, NotGiven, Source, SrchError, as_srch_error
from srch.ground.grounder import Grounder
from srch.ground.symbolic import Store
from srch.syntax import tree
from srch.syntax.parser import parse
from srch.system.budget import Budget
from srch.system.channel import Channel
from srch.system.child import borrowed

MOST_ERRORS = 20

Facts = dict[str, list[str]]  # by global name


class Diagnostic(NamedTuple):
    message: str
    start: int = 0
    end: int = 0
    is_error: bool = True

    @staticmethod
    def of(error: SrchError, text: str) -> "Diagnostic":
        """An error in another text, such as a parameter's, names its place in the message."""
        message = f"{error.cause}\n{error.advice}".rstrip()
        start, end = error.span[1:] if error.span else (0, 0)
        if error.span and error.span.source.text != text:
            message, start, end = f"{error.span!r}: {message}", 0, 0
        return Diagnostic(message, start, end, is_error=not isinstance(error, NotGiven))


def check(text: str, budget: Budget, on_facts: Callable[[Facts], None]) -> list[Diagnostic]:
    """The text's errors, or those found before a limit. `on_facts` is called before the slowest part."""
    found: list[Diagnostic] = []
    try:
        budget.restart()
        budget.check()
        with borrowed(f"{__name__}:serve", budget) as child:
            child.send(text)
            while (message := child.receive()) is not None:
                if isinstance(message, Diagnostic):
                    found.append(message)
                else:
                    on_facts(message)
    except LimitReached as error:
        advice = "`srch check` examines the whole model; `srch lsp --help` lists the limits."
        found.append(
            Diagnostic(f"This model was checked only in part. {error.cause}\n{advice}", is_error=False)
        )
    return found


def serve(channel: Channel) -> None:
    """The child's main loop."""
    while True:
        text = channel.receive()
        try:
            for finding in islice(findings(text, channel.send), MOST_ERRORS):
                channel.send(finding)
        except Exception as error:
            channel.send(Diagnostic.of(as_srch_error(error), text))
        channel.send(None)


def findings(
    text: str, on_facts: Callable[[Facts], None], params: Parameters | None = None
) -> Iterator[Diagnostic]:
    """One for each place with an error, however many statements fail because of it."""
    places = set()
    for error in _errors(Source("<model>", text), on_facts, params or {}):
        finding = Diagnostic.of(error, text)
        if (finding.start, finding.end) not in places:
            places.add((finding.start, finding.end))
            yield finding


def _errors(source: Source, on_facts: Callable[[Facts], None], params: Parameters) -> Iterator[ModelError]:
    try:
        module = parse(source)
    except ModelError as error:
        yield error
        yield from _later_syntax_errors(source, error)
        return
    try:
        grounder = Grounder(module, params, Budget())
    except ModelError as error:
        yield error
        return
    yield from _grounding_errors(grounder, on_facts)


def _later_syntax_errors(source: Source, error: ModelError) -> Iterator[ModelError]:
    """Parse again from the next statement that starts a line; a keyword within one may be a misused name."""
    for statement in statements(source):
        start = statement.words[0].start
        if error.span and start >= max(error.span.start, 1) and source.text[start - 1] == "\n":
            try:
                parse(source, start=start)
                return
            except ModelError as later:
                error = later
                yield later


def _grounding_errors(grounder: Grounder, on_facts: Callable[[Facts], None]) -> Iterator[ModelError]:
    every = grounder.module.statements
    assertions = [partial(grounder.check_alone, each) for each in every if isinstance(each, tree.Assert)]
    if failed := list(_raised_by(assertions)):  # they come first, as they often explain the other errors
        yield from failed
        return

    facts: Facts = {}

    def learn(name: str) -> None:
        value = grounder.global_value(name)
        # An empty domain has a stand-in, which would be shown as if it were the model's.
        if not (isinstance(value, Store) and grounder.table.impossible):
            facts[name] = facts_of(value)

    yield from _raised_by([partial(learn, name) for name in grounder.names.values])
    on_facts(facts)
    for error in _raised_by([lambda: refuse_slips(grounder.problem(), grounder.context.budget)]):
        yield error
        yield from _raised_by([partial(grounder.check_alone, each) for each in every])


def _raised_by(jobs: Sequence[Callable[[], object]]) -> Iterator[ModelError]:
    for job in jobs:
        try:
            job()
        except ModelError as error:
            yield error
