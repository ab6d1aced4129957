"""An error for a person: its place, the source line with a caret, the cause and the advice."""

from srch.errors import InternalError, Span, SrchError
from srch.views.terminal import Terminal, printable, width

_CONTEXT = 80  # characters kept on each side of the caret in a very long line


def error_lines(error: SrchError, terminal: Terminal) -> list[str]:
    kind = "internal error:" if isinstance(error, InternalError) else "error:"
    return [
        *located(f"{terminal.paint(kind, 'bold red')} {printable(error.cause)}", error.span, terminal),
        *advice_lines(error.advice, terminal),
    ]


def located(message: str, span: Span | None, terminal: Terminal) -> list[str]:
    """A printable message after its place, and over its line of the source."""
    if span is None:
        return [message]
    return [terminal.paint(printable(f"{span!r}: "), "bold") + message, *_excerpt(span, terminal)]


def advice_lines(advice: str, terminal: Terminal) -> list[str]:
    return [f"{terminal.paint('advice:', 'bold cyan')} {printable(advice)}"] if advice else []


def _excerpt(span: Span, terminal: Terminal) -> list[str]:
    text, start = span.line_text, span.column - 1
    end = start + min(span.end - span.start, _CONTEXT)
    before, marked, after = text[:start], text[start:end], text[end:]
    if len(before) > _CONTEXT:
        before = "..." + before[-_CONTEXT:]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT] + "..."
    before, marked, after = (printable(part.replace("\t", "    ")) for part in (before, marked, after))
    number = f" {span.line} "
    carets = terminal.paint("^" * max(1, width(marked)), "bold red")
    return [
        f"{terminal.paint(number + '|', 'dim')} {before}{marked}{after}".rstrip(),
        f"{terminal.paint(' ' * len(number) + '|', 'dim')} {' ' * width(before)}{carets}",
    ]
