"""A comparison as CSV and as Markdown. In both, a user's text stays text."""

import csv
import io
import re
from collections.abc import Iterable
from decimal import Decimal

from srch.api import Comparison, Run
from srch.problem.values import written
from srch.views.terminal import printable
from srch.views.text.comparison import (
    Column,
    columns,
    notes,
    swept_names,
    swept_value,
    verdict,
    work,
    work_texts,
)

# Some spreadsheets split cells at semicolons, so a formula may start after one too.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@])')
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
# Punctuation that starts markup, and what makes a bare address a link.
_MARKUP = re.compile(r"[][\\`*_{}|~$#!@]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_FIELDS = ("variant", "solver", "status", "standing", "cost", "bound", "steps", "count", "seconds", "peak_mb")


def csv_lines(comparison: Comparison) -> list[str]:
    runs = comparison.runs
    swept = swept_names(runs)
    counts = dict.fromkeys(name for run in runs for name in work(run))
    fields = [*_FIELDS, *counts, "optimal_if", "reason", "complete", "optimal", "why_not"]
    titles = [f"param {name}" if name in ("model", *fields) else name for name in swept]
    rows: list[list[object]] = [
        [run.model, *(swept_value(run, name) for name in swept), *map(_fields(run).get, fields)]
        for run in runs
    ]
    return [csv_line(["model", *titles, *fields]), *map(csv_line, rows)]


def _fields(run: Run) -> dict[str, object]:
    own = {"variant": run.variant, "standing": run.standing, "steps": run.steps, "reason": run.reason}
    return {**run.stats, **run.report, **run.promises, **own}


def csv_line(values: Iterable[object]) -> str:
    def cell(value: object) -> str:
        text = (
            "" if value is None else written(value) if isinstance(value, Decimal) else printable(str(value))
        )
        return text if _NUMBER.fullmatch(text) else _FORMULA.sub(r"\1'", text)

    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(map(cell, values))
    return line.getvalue()


def for_excel(lines: Iterable[str]) -> list[str]:
    """The lines of a CSV file. Without a byte-order mark, Excel misreads anything but ASCII."""
    first, *rest = lines
    return [first if first.isascii() and all(map(str.isascii, rest)) else "\ufeff" + first, *rest]


def markdown_lines(comparison: Comparison) -> list[str]:
    runs = comparison.runs
    shown = [*columns(runs), Column("work", [", ".join(work_texts(run)) for run in runs])]
    head, *rows = zip(*(map(_escaped, [column.title, *column.cells]) for column in shown), strict=True)
    rule = ["---:" if column.numeric else "---" for column in shown]
    lines = [f"| {' | '.join(row)} |" for row in (head, rule, *rows)]
    remarks = [f"{'Note:' if mark == '-' else mark} {text}" for mark, text in notes(comparison)]
    remarks += [f"Incomplete: {comparison.reason}"] if comparison.reason else []
    if remarks:
        lines += ["", *(f"- {_escaped(remark.replace('`', ''))}" for remark in remarks)]
    word, tally = verdict(comparison)
    return [*lines, "", f"**{word}**: {_escaped(tally)}"]


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda mark: "\\" + mark[0], printable(text)).translate(_ENTITIES)
