"""A diagram as Mermaid and as Graphviz's DOT. In both, a user's text stays text."""

import re

from srch.views.exports.diagrams import Arrow, Box, Diagram
from srch.views.terminal import printable

_PLAN, _FADED, _INITIAL, _GOAL = "#d9480f", "#868e96", "#d0ebff", "#d3f9d8"
_LONGEST_TEXT = 90
_MOST_MERMAID = 50_000  # characters
# All but letters, digits and plain punctuation: Mermaid reads Markdown, HTML, icons and formulas in labels.
_MERMAID_MARKUP = re.compile(r"[^][\w ,.()=/:-]|_|:(?! )|^-|(?<=\])[(:]|(?<=\d)[.)](?= )|(?<=www)\.")
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def _plain(text: str, longest: int = _LONGEST_TEXT) -> str:
    text = printable(text)
    return text if len(text) <= longest else f"{text[: longest - 3]}..."


def mermaid_lines(diagram: Diagram) -> list[str]:
    """Labels are shortened as far as it takes for Mermaid to accept the whole."""
    for longest in _LONGEST_TEXT, 40, 20, 8:
        lines = _mermaid(diagram, longest)
        if len("\n".join(lines)) < _MOST_MERMAID:
            break
    return lines


def _mermaid(diagram: Diagram, longest: int) -> list[str]:
    def quoted(*lines: str, longest: int = longest) -> str:
        texts = [_plain(line, longest) for line in lines]
        escaped = [_MERMAID_MARKUP.sub(lambda mark: f"#{ord(mark[0])};", text) for text in texts]
        return f'"{"<br>".join(escaped) or " "}"'

    lines = []
    for at, box in diagram.boxes.items():
        opening, closing = ("[[", "]]") if box.goal else ("([", "])") if box.initial else ("[", "]")
        lines.append(f"n{at}{opening}{quoted(*box.lines)}{closing}")
    for tail, head, label, on_plan, faded in diagram.arrows:
        line = "==>" if on_plan else "-.->" if faded else "-->"
        lines.append(f"n{tail} {line}{f'|{quoted(label)}|' if label else ''} n{head}")
    styles = {
        "initial": f"fill:{_INITIAL},color:#000",
        "goal": f"fill:{_GOAL},color:#000",
        "faded": f"fill:none,stroke:{_FADED},color:{_FADED},stroke-dasharray:4",
        "on_plan": f"stroke:{_PLAN},stroke-width:3px",
    }
    for name, style in styles.items():
        if members := [f"n{at}" for at, box in diagram.boxes.items() if getattr(box, name)]:
            lines += [f"classDef {name} {style}", f"class {','.join(members)} {name}"]
    if marked := [str(at) for at, arrow in enumerate(diagram.arrows) if arrow.on_plan]:
        lines.append(f"linkStyle {','.join(marked)} stroke:{_PLAN}")
    if diagram.notes:
        lines += [
            f"notes[{quoted(*diagram.notes, longest=_LONGEST_TEXT)}]",
            "style notes fill:none,stroke:none",
        ]
    return [f"flowchart {'TD' if diagram.is_tree else 'LR'}", *(f"  {line}" for line in lines)]


def dot_lines(diagram: Diagram) -> list[str]:
    lines = [f"rankdir={'TB' if diagram.is_tree else 'LR'}"]
    lines += [f"label={_dot_text(*diagram.notes)}"] if diagram.notes else []
    lines += ['fontname="sans-serif"', 'node [shape=box, fontname="sans-serif"]']
    lines += ['edge [fontname="sans-serif", fontsize=10]']
    lines += [f"n{at} [{', '.join(_dot_box(box))}]" for at, box in diagram.boxes.items()]
    for arrow in diagram.arrows:
        attributes = [f"label={_dot_text(arrow.label)}", *_dot_stroke(arrow)]
        lines.append(f"n{arrow.tail} -> n{arrow.head} [{', '.join(attributes)}]")
    return ["digraph {", *(f"  {line};" for line in lines), "}"]


def _dot_text(*lines: str) -> str:
    return '"' + "\\n".join(_plain(line).translate(_DOT_ESCAPES) for line in lines) + '"'


def _dot_box(box: Box) -> list[str]:
    attributes = [f"label={_dot_text(*box.lines)}", *_dot_stroke(box)]
    if box.initial or box.goal:
        style = "rounded,filled" if box.initial else "filled"
        attributes += [f'style="{style}"', f'fillcolor="{_GOAL if box.goal else _INITIAL}"']
    return [*attributes, "peripheries=2"] if box.goal else attributes


def _dot_stroke(part: Box | Arrow) -> list[str]:
    if part.on_plan:
        return [f'color="{_PLAN}"', "penwidth=2.5"]
    return [f'color="{_FADED}"', f'fontcolor="{_FADED}"', "style=dashed"] if part.faded else []
