"""A comparison as CSV and as Markdown. In both, a user's text stays text."""

import re

from srch.comparison import Comparison
from srch.comparison.jobs import Run
from srch.views.comparison import Column, columns, notes, swept_names, swept_value, verdict, work, work_texts
from srch.views.exports.spreadsheets import csv_line
from srch.views.terminal import printable

# Punctuation that starts markup, and what makes a bare address a link.
_MARKUP = re.compile(r"[][\\`*_{}|~$#!@]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_FIELDS = ("variant", "solver", "status", "standing", "cost", "bound", "steps", "count", "seconds", "peak_mb")


def csv_lines(comparison: Comparison) -> list[str]:
    runs = comparison.runs
    swept = swept_names(runs)
    counts = dict.fromkeys(name for run in runs for name in work(run))
    fields = [*_FIELDS, *counts, "optimal_if", "reason", "complete", "optimal", "why_not", "stopped"]
    titles = [f"param {name}" if name in ("model", *fields) else name for name in swept]
    rows: list[list[object]] = [
        [run.model, *(swept_value(run, name) for name in swept), *map(_fields(run).get, fields)]
        for run in runs
    ]
    return [csv_line(["model", *titles, *fields]), *map(csv_line, rows)]


def _fields(run: Run) -> dict[str, object]:
    own = {"variant": run.variant, "standing": run.standing, "steps": run.steps, "reason": run.reason}
    return {**run.stats, **run.exact_report, **run.guarantee_fields, **own}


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
