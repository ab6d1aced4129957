"""Why the parser stopped, and what to write instead.

Each recogniser knows one family of slips and gives None for the rest. The first to answer wins.
"""

import re
import unicodedata
from collections.abc import Callable

from srch.errors import ModelError, Span, did_you_mean
from srch.syntax import mistakes
from srch.syntax.builder import claim_named
from srch.syntax.error_site import ErrorSite
from srch.syntax.grammars import END
from srch.syntax.lexer import CLOSERS, KEYWORDS, NESTING, SOFT_KEYWORDS, STRAY, Token
from srch.syntax.mistakes import CLAUSES, FORMS

_STATEMENT = "A statement starts with a keyword, such as `const`, `state`, `var` or `constraint`."


def diagnose(site: ErrorSite) -> ModelError:
    for recognise in _RECOGNISERS:
        if error := recognise(site):
            return error
    return _unrecognised(site)


def _foreign_comment(site: ErrorSite) -> ModelError | None:
    """`//` and `%` are operators here, so the parser stops only some words into such a comment."""
    span = site.span()
    start = span.start - span.column + 1
    opening = re.match(r"\s*(//|%|--|;;)", span.line_text)
    continued = opening and opening.start(1) > 0 and site.kind != "NAME" and not site.starts_line
    if opening and not continued:
        place = Span(site.source, start + opening.start(1), start + opening.end(1))
        return ModelError(f"`{opening[1]}` does not start a comment.", mistakes.COMMENT, place)
    sign = site.back(2)
    if sign.kind in ("//", "%") and site.previous.kind == site.kind == "NAME" and not site.starts_line:
        return site.error(f"`{sign.text}` does not start a comment.", mistakes.COMMENT, sign)
    return None


def _foreign_sign(site: ErrorSite) -> ModelError | None:
    if site.kind == "STRING" or site.token.text[:1].isalnum():
        return None
    # The parser may have taken the first half of a sign such as `&&`.
    at = site.token.start
    for sign in sorted(mistakes.SIGNS, key=len, reverse=True):
        start = site.source.text.find(sign, max(0, at - len(sign) + 1), at + len(sign))
        if start >= 0 and start + len(sign) >= site.token.end:
            place = Span(site.source, start, start + len(sign))
            return ModelError(f"`{sign}` has no meaning here.", mistakes.SIGNS[sign], place)
    return None


def _stray_character(site: ErrorSite) -> ModelError | None:
    text = site.token.text
    if site.kind != STRAY:
        return None
    if text == '"':
        if site.source.text.startswith('"""', site.token.start):
            return site.error("This text is never closed.", 'End it with `"""`.')
        return site.error("This string is never closed.", 'End it with `"`; for several lines, use `"""`.')
    if text == ".":
        advice = "A decimal has digits on both sides (`0.5`), a range is `1..n`, and an element is `p[0]`."
        return site.error("This `.` is not part of a number, a range or a field.", advice)
    name = f"U+{ord(text):04X} {unicodedata.name(text, '')}".rstrip()
    plain = unicodedata.normalize("NFKC", text)
    advice = (
        f"Write `{plain}`." if plain != text and plain.isascii() and not plain.isalnum() else "Remove it."
    )
    shown = f"`{text}` ({name})" if text.isprintable() else name
    return site.error(f"The character {shown} has no meaning here.", advice)


def _pddl(site: ErrorSite) -> ModelError | None:
    if site.kind == "(" and site.ahead(1).text in ("define", ":"):
        return site.error("This looks like PDDL.", f"Here an action starts as in `{FORMS['operator']}`.")
    if site.kind in ("and", "or") and site.previous.kind == "(":
        advice = f"Write `a {site.kind} b`; separate effects with commas."
        return site.error(f"`{site.kind}` goes between its conditions.", advice)
    return None


def _table(site: ErrorSite) -> ModelError | None:
    if site.keyword != "param":
        return None
    words, form = site.statement, f"Write it as in `{mistakes.TABLE_FORM}`."
    if [word.text for word in words[2:5]] == ["=", "table", "("] and site.kind == ":":
        return site.error("A table is declared with a colon, not `=`.", form, words[2])
    if len(words) < 3 or words[2].kind != ":":
        return None
    if len(words) < 5:
        if len(words) == 4 and words[3].text == "table":
            return site.error("A `table` lists its columns in round brackets.", form, words[3])
        advice = f"Write `{FORMS['param']}`, or `{mistakes.TABLE_FORM}`."
        return site.error("A parameter has no type, unless it is a table.", advice, words[2])
    if site.open != words[4:5] or site.wants_value or site.after_value:
        return None
    if ":" in site.expected:
        if site.kind in ("NAME", "-"):
            advice = "Write `max_nights` for `Max nights`, or put the name in quotes."
            return site.error("A column's name is one word, and a colon follows it.", advice)
        return site.error(f"The column `{site.previous.text}` needs a colon and a kind.", form, site.previous)
    return None if site.ends_statement else site.error("A column's name and kind belong here.", form)


def _picture(site: ErrorSite) -> ModelError | None:
    if site.keyword != "show" or site.open:
        return None
    form = 'Write it as in `show board with walls = "#", goals = Target`.'
    if site.kind == "with" and len(site.statement) == 1:
        return site.error("`show` needs a value before `with`.", form)
    if not site.has("with"):
        return None
    if site.kind == "goal" and site.ahead(1).kind == "=":
        return site.error("A picture has no `goal`.", "Did you mean `goals`?")
    runs_on = site.kind in ("with", "=") or (site.kind == "NAME" and site.ahead(1).kind == "=")
    if site.after_value and runs_on:
        return site.error("Commas part the things that a `show` says of its picture.", form)
    if not site.after_value and not site.wants_value:
        return site.error("After `with` come a word of the picture, `=` and a value.", form)
    return None


def _reserved_word(site: ErrorSite) -> ModelError | None:
    word, follower = site.kind, site.ahead(1).kind
    if word not in KEYWORDS or site.previous.kind == "expect":
        return None
    if word == "let" and site.wants_value and follower in ("NAME", "{") and not site.starts_line:
        return site.error("`let` is a clause of an operator.", "Elsewhere, name a value with `def`.")
    if site.wants_value:
        as_name = word in FORMS and not (site.ends_statement and (site.starts_line or follower == "NAME"))
    else:
        signs = ("=", ":", ",", "}", ")", ":=", "+=", "-=", "*=", "|=", "in")
        opens = len(site.statement) == 1 and follower in ("(", "[") and not site.starts_line
        as_name = "NAME" in site.expected and (follower in signs or opens)
    advice = f"Choose another name, such as `{word}_` or `{word.capitalize()}`."
    return site.error(f"`{word}` is a reserved word, so it cannot be a name.", advice) if as_name else None


def _missing_else(site: ErrorSite) -> ModelError | None:
    if "else" not in site.expected or not (site.ends_statement or site.kind in ("for", ",", ")", "]", "}")):
        return None
    advice = "Write `a if condition else b`. A filter goes after its `for`."
    if not site.open and site.keyword == "effect":
        advice = "For a conditional effect, write `when` in place of `if`."
    elif not site.open and site.keyword in ("pre", "goal", "constraint", "initially"):
        advice = "For a rule that holds only sometimes, write `condition implies rule`."
    elif len(site.open) == 1 and site.keyword == "operator":
        advice = "A parameter takes no filter. Write a precondition, as in `pre i < j`."
    word = next(token for token in reversed(site.level) if token.kind == "if")
    return site.error("This `if` has no `else`.", advice, word)


def _brackets(site: ErrorSite) -> ModelError | None:
    closing = site.kind in CLOSERS.values()
    if closing and not site.open:
        if site.wants_value:
            return None
        return site.error(f"This `{site.kind}` closes nothing.", "Remove it, or add its opening bracket.")
    if not site.open:
        return None
    opener, closer = site.open[-1], CLOSERS[site.bracket]
    if closing and site.kind != closer:
        cause = f"This `{opener.text}` meets a `{site.kind}` on line {site.span().line}."
        return site.error(cause, f"Close it with `{closer}`.", opener)
    if site.ends_statement or (site.kind in ("when", "with", "=") and _never_closed(site)):
        where = "" if site.kind == END else f" before `{site.kind}` on line {site.span().line}"
        return site.error(f"This `{opener.text}` is never closed.", f"Add `{closer}`{where}.", opener)
    return None


def _never_closed(site: ErrorSite) -> bool:
    depth = 1
    for token in site.rest:
        depth += NESTING.get(token.kind, 0)
        if depth == 0 or token.kind in FORMS:
            break
    return depth > 0


def _foreign_word(site: ErrorSite) -> ModelError | None:
    word, before = site.token.text, site.previous
    if site.kind == "NAME" and site.after_value and word in mistakes.OPERATORS:
        return site.error(f"`{word}` has no meaning here.", mistakes.OPERATORS[word])
    if before.text in ("lambda", "return", "forall", "exists") and site.after_value:
        return site.error(f"`{before.text}` has no meaning here.", mistakes.OPENERS[before.text], before)
    if site.kind == "NAME" and site.between_statements and word in mistakes.OPENERS:
        assigned = site.ahead(1).kind in ("=", ":=", "+=", "-=", "*=", "|=")
        return None if assigned else site.error(f"`{word}` starts no statement.", mistakes.OPENERS[word])
    if site.kind == "if" and (site.wants_value or ":=" in site.expected or site.previous.kind == "effect"):
        return site.error("An `if` comes after its first value.", mistakes.CHOICE)
    if site.kind == "(" and site.after_value:
        return _misplaced_call(site)
    return None


def _method(site: ErrorSite, field: Token) -> ModelError:
    name = field.text[1:]
    advice = mistakes.METHODS.get(name, f"Call a function, as in `{name}(x)`.")
    return site.error("Values have no methods.", advice, field)


def _misplaced_call(site: ErrorSite) -> ModelError:
    before = site.previous
    if before.kind == "FIELD":
        return _method(site, before)
    if [token.kind for token in site.level[-3:]] == ["NAME", "(", ")"]:
        function = site.level[-3]
        name = {"forall": "all", "exists": "any"}.get(function.text, function.text)
        advice = f"Put the loop inside, as in `{name}(x[i] for i in 1..n)`."
        return site.error(f"`{function.text}(...)(...)` has no meaning here.", advice, function)
    return site.error("An operator is missing before this `(`.", "Add one, such as `*` or `and`.")


def _declaration(site: ErrorSite) -> ModelError | None:
    keyword, kind = site.keyword, site.kind
    form = f"Write it as in `{FORMS.get(keyword)}`."
    if keyword == "operator" and kind in (":", "{", "="):
        return site.error(f"An operator's heading takes no `{kind}`.", "Go straight on to `pre` or `effect`.")
    if keyword == "operator" and site.open and ":" in site.expected:
        return site.error("An operator's parameter needs a colon and a domain.", form, site.previous)
    if keyword in ("const", "param") and (len(site.statement), kind) in ((1, "("), (2, ",")):
        return site.error(f"A `{keyword}` has one name.", f"Write `{keyword} a = pair[0]`, and so on.")
    if keyword == "def" and len(site.statement) == 2 and kind == "=":
        return site.error("A `def` needs brackets.", f"Write `def {site.previous.text}() = ...`.")
    if keyword == "def" and kind == ":" and not site.after_value:
        return site.error("A `def` takes no `:` and no types.", form)
    if keyword == "expect" and site.back(2).kind == "expect" and site.previous.kind == "NAME":
        claim_named(site.span(site.previous))
    if keyword not in ("var", "helper", "state") or site.open:
        return None
    if not site.has(":"):
        return site.error(f"A `{keyword}` needs its name, then a colon and its domain.", form)
    if kind == "=" and keyword != "state":
        return site.error(
            f"A `{keyword}` has no first value.", "Fix it with a `constraint`, or make it a `state`."
        )
    if kind == ",":
        advice = f"Start another `{keyword}`, or share one domain, as in `{keyword} x, y: 0..3`."
        return site.error(f"A `{keyword}` has one domain.", advice)
    return None


def _assignment(site: ErrorSite) -> ModelError | None:
    kind, expected = site.kind, site.expected
    if ":=" in expected:
        if kind == "FIELD" and site.ahead(1).kind == "(":
            return _method(site, site.token)
        if kind in ("=", "=="):
            return site.error(f"`{kind}` does not assign.", "Write `:=`.")
        if kind == "[":
            return site.error(
                "An effect names its cell with one pair of brackets.", "Write `x[i, j] := ...`."
            )
        advice = "Write `x := value`, `x += 1` or `flag := true`; for several, `x := 1, y := 2`."
        return site.error("This effect assigns nothing.", advice, site.previous)
    if kind == "(" and site.previous.kind == "effect":
        return site.error("An effect starts with a variable's name.", "For several, write `x, y := y, x`.")
    if kind == "not" and site.keyword == "effect" and site.previous.kind in ("effect", ","):
        return site.error("An effect cannot be a condition.", "Write `flag := false`.")
    if kind in (":=", "==", ":") and "=" in expected and not site.after_value:
        return site.error(f"`{kind}` does not define a name.", f"Write `=`, as in `{_form(site)}`.")
    if kind in ("=", "==", ":") and site.back(2).kind == "expect":
        return site.error(f"`expect` takes no `{kind}`.", f"Write it as in `{FORMS['expect']}`.")
    if kind not in ("=", ":=", "+=", "-=", "*=", "|="):
        return None
    if len(site.statement) == 1 and site.wants_value:
        advice = f"Write it as in `{_form(site)}`. If it was meant as a name, choose another."
        return site.error(f"The reserved word `{site.previous.text}` takes no `{kind}`.", advice)
    if not site.after_value:
        return None
    if kind == "=":
        return site.error("`=` does not compare.", "Write `==`.")
    if site.keyword == "effect":
        signs = [token.kind for token in site.level if token.kind in (",", ":=", "+=", "-=", "*=", "|=")]
        if signs[:1] == [","]:
            return site.error("`a, b := x, y` takes a whole `effect`.", "Start another `effect`.")
        return site.error("Two assignments run together.", "Separate them with a comma, not with `and`.")
    advice = "Write `=` for a first value." if "=" in expected else "To compare, write `==`."
    return site.error(f"`{kind}` belongs in an `effect`.", advice)


def _form(site: ErrorSite) -> str:
    return FORMS.get(site.keyword, FORMS["const"])


def _punctuation(site: ErrorSite) -> ModelError | None:
    kind = site.kind
    if kind == ":" and site.bracket == "[" and site.keyword not in ("state", "var"):
        if site.keyword == "effect" and site.back(len(site.level) + 3).kind in ("effect", ","):
            return site.error("A slice cannot be assigned.", "Write `xs := xs[:i] + ys + xs[j:]`.")
        return site.error("This `:` is not part of a slice.", "Write a slice as `xs[1:3]` or `xs[::-1]`.")
    if kind == ":" and site.has("for") and not site.open:
        return site.error("A `for` takes no body.", "It follows what it repeats: `x[i] > 0 for i in 1..n`.")
    if kind == "..":
        if site.after_value:
            return site.error("A range has two ends and no step.", "Write `{2 * i for i in 0..n}`.")
        return site.error("This range has no first value.", "Give both ends, as in `0..n`.")
    if kind == "+" and site.wants_value:
        return site.error("A value is missing before this `+`.", "A positive number takes no sign.")
    if kind == "*" and site.wants_value and site.previous.kind in ("(", "[", "{", ","):
        advice = "Join lists as `xs + [y]` and sets as `S | {y}`. For `zip(*rows)`, index the columns."
        return site.error("`*` does not unpack a collection.", advice)
    if kind == "not" and site.wants_value:
        return site.error("`not` binds too loosely to stand here.", "Put brackets round it: `(not p)`.")
    if kind == "when" and site.keyword != "effect":
        return site.error("`when` belongs to an `effect`.", "For a rule, write `condition implies rule`.")
    if kind == "else" and site.after_value:
        advice = "Write `a if condition else b`, before any `for`, and with no `when`."
        return site.error("This `else` has no `if` of its own.", advice)
    if kind == "for" and (site.after_value or site.between_statements):
        return _misplaced_for(site)
    return _misplaced_comma(site) if kind == "," and site.after_value else None


def _misplaced_for(site: ErrorSite) -> ModelError:
    if site.has("when"):
        return site.error("`for` comes before `when`.", "Write `effect x[i] := 0 for i in A when p`.")
    if site.open:
        advice = "Give it brackets of its own, as in `f(a, (x for x in xs))`."
        return site.error("This `for` shares its brackets with something else.", advice)
    advice = "Use brackets, as in `[x for x in xs]` or `sum(x for x in xs)`."
    cause = "A bare `for` may only end a `pre`, `effect`, `goal`, `initially` or `constraint`."
    return site.error(cause, advice)


def _misplaced_comma(site: ErrorSite) -> ModelError | None:
    if site.has("for") and site.ahead(2).kind == "in":
        return site.error("Each loop needs its own `for`.", "Write `for i in A for j in B`.")
    if site.keyword == "effect" and not site.open:
        return site.error(
            "`for` and `when` cover a whole `effect`, so they end it.", "Start another `effect`."
        )
    if site.has("for") and site.bracket == "(":
        advice = "Write `max((x for x in xs), default = 0)`."
        return site.error("A generator needs its own brackets beside other arguments.", advice)
    if site.open:
        return None
    if site.keyword in ("pre", "goal", "constraint", "initially"):
        return site.error("A comma does not join conditions.", f"Write `and`, or another `{site.keyword}`.")
    return site.error("A comma cannot follow this value.", "A tuple needs brackets: `(a, b)`.")


def _missing_keyword(site: ErrorSite) -> ModelError | None:
    word, follower = site.token.text, site.ahead(1).kind
    if site.kind in CLAUSES and site.between_statements:
        advice = "Put it under an `operator`." + (" A constant is a `const`." if word == "let" else "")
        return site.error(f"`{word}` is a clause of an operator, but none is open here.", advice)
    if site.kind != "NAME":
        return None
    fitting = [keyword for keyword in sorted(KEYWORDS | SOFT_KEYWORDS) if keyword in site.expected]
    fresh = site.between_statements and site.starts_line
    if fresh and follower in ("=", ":=", "+=", "-=", "*=", "|="):
        start = "effect" if site.in_operator and follower != "=" else "const"
        return site.error(f"`{word}` starts no statement.", f"Put a keyword, such as `{start}`, before it.")
    guess = did_you_mean(word, fitting) if len(word) > 2 or word.lower() in KEYWORDS else ""
    if fresh:
        return site.error(f"`{word}` starts no statement.", guess or _STATEMENT)
    return (
        site.error(f"`{word}` cannot follow `{site.span(site.previous).excerpt}`.", guess) if guess else None
    )


def _unrecognised(site: ErrorSite) -> ModelError:
    before = site.span(site.previous).excerpt
    form = f"Write it as in `{FORMS[site.keyword]}`." if site.keyword else ""
    if not site.statement:
        if site.wants_value:
            return site.error("A value is missing here.", 'Write one, such as `3`, `[1, 2]` or `"text"`.')
        return site.error(f"`{site.span().excerpt}` starts no statement.", _STATEMENT)
    if site.wants_value:
        advice = form if site.previous.kind in FORMS else f"Add one, or remove `{before}`."
        return site.error(f"A value is missing after `{before}`.", advice, site.previous)
    if site.ends_statement:
        return site.error(f"Something is missing after `{before}`.", form or "Finish it.", site.previous)
    cause = f"`{site.span().excerpt}` cannot follow `{before}`."
    if site.after_value and _starts_value(site.token):
        comma = "a comma or " if "," in site.expected else ""
        return site.error(cause, f"Put {comma}an operator between them. A name has no spaces.")
    if site.has("for") and not site.has("in"):
        return site.error(cause, "Write a loop as `for i in 1..n`.")
    return site.error(cause, form or "Remove it.")


def _starts_value(token: Token) -> bool:
    return token.kind in ("NAME", "NUMBER", "STRING", "FSTRING", "true", "false", "{")


_RECOGNISERS: list[Callable[[ErrorSite], ModelError | None]] = [
    _foreign_comment,
    _foreign_sign,
    _stray_character,
    _pddl,
    _table,
    _picture,
    _reserved_word,
    _missing_else,
    _brackets,
    _foreign_word,
    _declaration,
    _assignment,
    _punctuation,
    _missing_keyword,
]
