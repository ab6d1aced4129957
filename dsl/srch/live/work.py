"""A worker of the live page. It does one job after another, and answers each with a stream of messages.

It reads no file: a model's text and its data come with the job.
"""

import io
from base64 import b64decode
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

from srch.api.model import Model
from srch.batch.interim import Reporter
from srch.comparison import DEFAULT_SECONDS, compare, judged
from srch.comparison.jobs import Run
from srch.data.documents import read_data
from srch.data.files import normalised, read_parameter
from srch.editor.checking import MOST_ERRORS, Diagnostic, findings
from srch.errors import LimitReached, ModelError, Source, Stop, UsageError, as_srch_error
from srch.frontends.language import Language
from srch.ground import Typed
from srch.live.jobs import STOPPED, Message, ended_by
from srch.live.playing import play
from srch.results.result import Result
from srch.solvers import AUTO, SOLVERS
from srch.solvers.settings import request
from srch.syntax import parse, tree
from srch.system.budget import Budget, Progress
from srch.system.channel import Channel, Limits
from srch.system.worker import forking_workers
from srch.views.exports.diagrams import MOST_BOXES
from srch.views.page import exploration_page, page
from srch.views.page.panels import report_page
from srch.views.text.results import figures

_TYPING_SECONDS = 10  # for checking a text as it is typed
_HINT_SECONDS = 5
_PAGE_INTERVAL = 1.0  # seconds between the pages of improving answers


def serve(channel: Channel) -> None:
    kept: dict[str, Model] = {}
    parse(Source("", ""))  # loads the parser before anyone is waiting
    while True:
        job = _Job(channel.receive(), channel, kept)
        try:
            job.do()
        except LimitReached as limit:
            channel.send(ended_by(limit))
        except Exception as error:
            channel.send({"error": Diagnostic.of(as_srch_error(error), job.source.text)._asdict()})
        channel.send(Limits())
        channel.send(None)


class _Job:
    def __init__(self, order: Message, channel: Channel, kept: dict[str, Model]) -> None:
        """`kept` holds the model of the last job, so that each move of a player need not load it again."""
        self.order = order
        self.channel = channel
        self.kept = kept
        self.source = Source(order["name"], normalised(order["text"]))
        self.next_page = 0.0

    def do(self) -> None:
        tasks: dict[str, tuple[Callable[[], None], float | None]] = {
            "inspect": (self.inspect, _TYPING_SECONDS),
            "run": (self.run, self.order.get("seconds")),
            "check": (self.check, self.order.get("seconds")),
            "explore": (self.explore, self.order.get("seconds")),
            "compare": (self.compare, None),
            "play": (self.play, None),
        }
        if self.order["task"] not in tasks:
            raise UsageError("There is no such task.", f"The tasks are: {', '.join(tasks)}.")
        task, seconds = tasks[self.order["task"]]
        self.budget = Budget(seconds, self.order["megabytes"], self.on_progress)
        self.channel.on_interrupt = lambda: setattr(self.budget, "interrupted", True)
        self.channel.hold_to(self.budget)
        task()

    def on_progress(self, progress: Progress) -> None:
        self.channel.send({"progress": figures({**progress, "seconds": self.budget.elapsed})})

    @cached_property
    def parameters(self) -> dict[str, object]:
        """A file of parameters comes first, and then each field of the form: a text, or a file."""

        def stream(upload: Message) -> io.BytesIO:
            return io.BytesIO(b64decode(upload["bytes"]))

        data = self.order.get("data")
        values: dict[str, object] = read_data(data["name"], stream(data)) if data else {}
        for name, given in self.order.get("parameters", {}).items():
            values[name] = (
                Typed(given) if isinstance(given, str) else read_parameter(given["name"], stream(given))
            )
        return values

    @property
    def model(self) -> Model:
        key = repr([self.source, self.order.get("parameters"), self.order.get("data")])
        if key not in self.kept:
            self.kept.clear()
            front_end = Language.read((self.source,), self.parameters, self.budget)
            self.kept[key] = Model(front_end.problem, front_end)
        return self.kept[key]

    def show(self, make_page: Callable[[], str]) -> None:
        """Send the last page. A limit that has ended the work does not end this."""
        self.budget.extend_for_output()
        self.channel.send(Limits(is_answering=True))
        self.channel.send({"page": make_page()})

    # The tasks

    def inspect(self) -> None:
        try:
            statements = parse(self.source).statements
        except ModelError:  # `findings` reports it
            parameters = {}
        else:
            outline = _outline(statements)
            self.channel.send({"outline": outline})
            # The form may still hold a value for a parameter that has just been deleted.
            declared = {each["name"] for each in outline["parameters"]}
            parameters = {name: value for name, value in self.parameters.items() if name in declared}
        for finding in islice(findings(self.source.text, lambda _: None, parameters), MOST_ERRORS):
            self.channel.send({"error": finding._asdict()})

    def run(self) -> None:
        solver, find = self.order.get("solver", "auto"), self.order.get("find", "one")
        heuristic = self.order.get("heuristic") or None
        chosen, options = request(solver, find, {"heuristic": heuristic})
        model, shown = self.model, None

        def show_better(result: Result) -> None:
            nonlocal shown
            if result.answer is not None and result.cost != shown and self._is_time_for_a_page():
                shown = result.cost
                self.channel.send({"page": page(replace(result, reason="The search goes on."))})

        result = model.solve(
            solver,
            find=find,
            heuristic=heuristic,
            trace=self.order.get("trace", True),
            explain=True,
            watch=Reporter(model.problem, chosen, options, self.budget, show_better),
            budget=self.budget,
        )
        if result.stopped is Stop.INTERRUPT:
            result = replace(result, reason=STOPPED)
        self.show(lambda: page(result))

    def _is_time_for_a_page(self) -> bool:
        is_time = self.budget.elapsed >= max(self.next_page, _PAGE_INTERVAL / 2)
        if is_time:
            self.next_page = self.budget.elapsed + _PAGE_INTERVAL
        return is_time

    def check(self) -> None:
        report = self.model.check(budget=self.budget)
        self.show(lambda: report_page(report, self.source))

    def explore(self) -> None:
        model = self.model
        found = model.explore(budget=self.budget)
        graph = model.state_graph(MOST_BOXES, planned=found.goals > 0, budget=self.budget)
        self.show(lambda: exploration_page(found, graph))

    def compare(self) -> None:
        """By default, of the solvers that are made for this kind of model. Each gets the time limit."""
        runs: list[Run] = []

        def show_so_far(run: Run) -> None:
            runs.append(run)
            self.channel.send({"progress": f"{len(runs)} of {len(solvers)} solvers have run"})
            if self._is_time_for_a_page():
                self.channel.send({"page": page(judged(runs, "The comparison goes on."))})

        kind = self.model.problem.kind
        suited = [name for name, solver in SOLVERS.items() if kind in solver.code and solver is not AUTO]
        solvers = self.order.get("solvers") or suited
        self.budget.on_progress = None
        with forking_workers():
            comparison = compare(
                self.source,
                solvers,
                self.parameters,
                time_limit=self.order.get("seconds") or DEFAULT_SECONDS,
                memory_limit=self.order["megabytes"],
                on_run=show_so_far,
                budget=self.budget,
            )
        if self.budget.interrupted:
            comparison = comparison._replace(reason=STOPPED)
        self.show(lambda: page(comparison))

    def play(self) -> None:
        model, budget = self.model, self.budget
        budget.seconds = self.order.get("seconds") or _HINT_SECONDS
        budget.restart()
        self.channel.send(play(model, self.order, budget))


def _outline(statements: Iterable[tree.Statement]) -> dict[str, Any]:
    """What the page's forms need of a model."""
    parameters, heuristics = [], []
    for statement in statements:
        if isinstance(statement, tree.Param | tree.Table):
            default = statement.value.span if statement.value else None
            is_long = not default or "\n" in default.text
            rest = statement.span.source.text[statement.span.end :].partition("\n")[0]
            parameters.append(
                {
                    "name": statement.name.name,
                    "default": "must be given"
                    if not default
                    else "as in the model"
                    if is_long
                    else default.excerpt,
                    "help": rest.partition("#")[2].strip(),
                    "isLong": is_long,
                }
            )
        elif isinstance(statement, tree.Estimate):
            heuristics.append(statement.name.name)
    return {"parameters": parameters, "heuristics": heuristics}
