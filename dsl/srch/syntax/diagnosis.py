"""Why the parser stopped, and what to write instead.

Each recogniser knows one family of slips and gives None for the rest. The first to answer wins.
"""

import re
import unicodedata
from collections.abc import Callable

from srch.errors import ModelError, Span, did_you_mean
from srch.syntax import habits
from srch.syntax.builder import claim_named
from srch.syntax.grammars import END
from srch.syntax.habits import CLAUSES, FORMS
from srch.syntax.lexer import CLOSERS, KEYWORDS, NESTING, STRAY, Token
from srch.syntax.scene import Scene

_STATEMENT = "A statement starts with a keyword, such as `const`, `state`, `var` or `constraint`."


def diagnose(scene: Scene) -> ModelError:
    for recognise in _RECOGNISERS:
        if error := recognise(scene):
            return error
    return _unrecognised(scene)


def _foreign_comment(scene: Scene) -> ModelError | None:
    """`//` and `%` are operators here, so the parser stops only some words into such a comment."""
    span = scene.span()
    start = span.start - span.column + 1
    opening = re.match(r"\s*(//|%|--|;;)", span.line_text)
    continued = opening and opening.start(1) > 0 and scene.kind != "NAME" and not scene.starts_line
    if opening and not continued:
        place = Span(scene.source, start + opening.start(1), start + opening.end(1))
        return ModelError(f"`{opening[1]}` does not start a comment.", habits.COMMENT, place)
    sign = scene.back(2)
    if sign.kind in ("//", "%") and scene.previous.kind == scene.kind == "NAME" and not scene.starts_line:
        return scene.error(f"`{sign.text}` does not start a comment.", habits.COMMENT, sign)
    return None


def _foreign_sign(scene: Scene) -> ModelError | None:
    if scene.kind == "STRING" or scene.token.text[:1].isalnum():
        return None
    # The parser may have taken the first half of a sign such as `&&`.
    at = scene.token.start
    for sign in sorted(habits.SIGNS, key=len, reverse=True):
        start = scene.source.text.find(sign, max(0, at - len(sign) + 1), at + len(sign))
        if start >= 0 and start + len(sign) >= scene.token.end:
            place = Span(scene.source, start, start + len(sign))
            return ModelError(f"`{sign}` has no meaning here.", habits.SIGNS[sign], place)
    return None


def _stray_character(scene: Scene) -> ModelError | None:
    text = scene.token.text
    if scene.kind != STRAY:
        return None
    if text == '"':
        if scene.source.text.startswith('"""', scene.token.start):
            return scene.error("This text is never closed.", 'End it with `"""`.')
        return scene.error("This string is never closed.", 'End it with `"`; for several lines, use `"""`.')
    if text == ".":
        advice = "A decimal has digits on both sides (`0.5`), a range is `1..n`, and an element is `p[0]`."
        return scene.error("This `.` is not part of a number, a range or a field.", advice)
    name = f"U+{ord(text):04X} {unicodedata.name(text, '')}".rstrip()
    plain = unicodedata.normalize("NFKC", text)
    advice = (
        f"Write `{plain}`." if plain != text and plain.isascii() and not plain.isalnum() else "Remove it."
    )
    shown = f"`{text}` ({name})" if text.isprintable() else name
    return scene.error(f"The character {shown} has no meaning here.", advice)


def _pddl(scene: Scene) -> ModelError | None:
    if scene.kind == "(" and scene.ahead(1).text in ("define", ":"):
        return scene.error("This looks like PDDL.", f"Here an action starts as in `{FORMS['operator']}`.")
    if scene.kind in ("and", "or") and scene.previous.kind == "(":
        advice = f"Write `a {scene.kind} b`; separate effects with commas."
        return scene.error(f"`{scene.kind}` goes between its conditions.", advice)
    return None


def _table(scene: Scene) -> ModelError | None:
    if scene.keyword != "param":
        return None
    words, form = scene.statement, f"Write it as in `{habits.TABLE_FORM}`."
    if [word.text for word in words[2:5]] == ["=", "table", "("] and scene.kind == ":":
        return scene.error("A table is declared with a colon, not `=`.", form, words[2])
    if len(words) < 3 or words[2].kind != ":":
        return None
    if len(words) < 5:
        if len(words) == 4 and words[3].text == "table":
            return scene.error("A `table` lists its columns in round brackets.", form, words[3])
        advice = f"Write `{FORMS['param']}`, or `{habits.TABLE_FORM}`."
        return scene.error("A parameter has no type, unless it is a table.", advice, words[2])
    if scene.open != words[4:5] or scene.wants_value or scene.after_value:
        return None
    if ":" in scene.expected:
        if scene.kind in ("NAME", "-"):
            advice = "Write `max_nights` for `Max nights`, or put the name in quotes."
            return scene.error("A column's name is one word, and a colon follows it.", advice)
        return scene.error(
            f"The column `{scene.previous.text}` needs a colon and a kind.", form, scene.previous
        )
    return None if scene.ends_statement else scene.error("A column's name and kind belong here.", form)


def _reserved_word(scene: Scene) -> ModelError | None:
    word, follower = scene.kind, scene.ahead(1).kind
    if word not in KEYWORDS or scene.previous.kind == "expect":
        return None
    if word == "let" and scene.wants_value and follower in ("NAME", "{") and not scene.starts_line:
        return scene.error("`let` is a clause of an operator.", "Elsewhere, name a value with `def`.")
    if scene.wants_value:
        as_name = word in FORMS and not (scene.ends_statement and (scene.starts_line or follower == "NAME"))
    else:
        signs = ("=", ":", ",", "}", ")", ":=", "+=", "-=", "in")
        opens = len(scene.statement) == 1 and follower in ("(", "[") and not scene.starts_line
        as_name = "NAME" in scene.expected and (follower in signs or opens)
    advice = f"Choose another name, such as `{word}_` or `{word.capitalize()}`."
    return scene.error(f"`{word}` is a reserved word, so it cannot be a name.", advice) if as_name else None


def _missing_else(scene: Scene) -> ModelError | None:
    if "else" not in scene.expected or not (
        scene.ends_statement or scene.kind in ("for", ",", ")", "]", "}")
    ):
        return None
    advice = "Write `a if condition else b`. A filter goes after its `for`."
    if not scene.open and scene.keyword == "effect":
        advice = "For a conditional effect, write `when` in place of `if`."
    elif not scene.open and scene.keyword in ("pre", "goal", "constraint", "initially"):
        advice = "For a rule that holds only sometimes, write `condition implies rule`."
    word = next(token for token in reversed(scene.level) if token.kind == "if")
    return scene.error("This `if` has no `else`.", advice, word)


def _brackets(scene: Scene) -> ModelError | None:
    closing = scene.kind in CLOSERS.values()
    if closing and not scene.open:
        if scene.wants_value:
            return None
        return scene.error(f"This `{scene.kind}` closes nothing.", "Remove it, or add its opening bracket.")
    if not scene.open:
        return None
    opener, closer = scene.open[-1], CLOSERS[scene.bracket]
    if closing and scene.kind != closer:
        cause = f"This `{opener.text}` meets a `{scene.kind}` on line {scene.span().line}."
        return scene.error(cause, f"Close it with `{closer}`.", opener)
    if scene.ends_statement or (scene.kind in ("when", "with", "=") and _never_closed(scene)):
        where = "" if scene.kind == END else f" before `{scene.kind}` on line {scene.span().line}"
        return scene.error(f"This `{opener.text}` is never closed.", f"Add `{closer}`{where}.", opener)
    return None


def _never_closed(scene: Scene) -> bool:
    depth = 1
    for token in scene.rest:
        depth += NESTING.get(token.kind, 0)
        if depth == 0 or token.kind in FORMS:
            break
    return depth > 0


def _foreign_word(scene: Scene) -> ModelError | None:
    word, before = scene.token.text, scene.previous
    if scene.kind == "NAME" and scene.after_value and word in habits.OPERATORS:
        return scene.error(f"`{word}` has no meaning here.", habits.OPERATORS[word])
    if before.text in ("lambda", "return", "forall", "exists") and scene.after_value:
        return scene.error(f"`{before.text}` has no meaning here.", habits.OPENERS[before.text], before)
    if scene.kind == "NAME" and scene.between_statements and word in habits.OPENERS:
        assigned = scene.ahead(1).kind in ("=", ":=", "+=", "-=")
        return None if assigned else scene.error(f"`{word}` starts no statement.", habits.OPENERS[word])
    if scene.kind == "if" and (
        scene.wants_value or ":=" in scene.expected or scene.previous.kind == "effect"
    ):
        return scene.error("An `if` comes after its first value.", habits.CHOICE)
    if scene.kind == "(" and scene.after_value:
        return _misplaced_call(scene)
    return None


def _misplaced_call(scene: Scene) -> ModelError:
    before = scene.previous
    if before.kind == "FIELD":
        return scene.error(
            "Values have no methods.", f"Call a function, as in `{before.text[1:]}(x)`.", before
        )
    if [token.kind for token in scene.level[-3:]] == ["NAME", "(", ")"]:
        function = scene.level[-3]
        name = {"forall": "all", "exists": "any"}.get(function.text, function.text)
        advice = f"Put the loop inside, as in `{name}(x[i] for i in 1..n)`."
        return scene.error(f"`{function.text}(...)(...)` has no meaning here.", advice, function)
    return scene.error("An operator is missing before this `(`.", "Add one, such as `*` or `and`.")


def _declaration(scene: Scene) -> ModelError | None:
    keyword, kind = scene.keyword, scene.kind
    form = f"Write it as in `{FORMS.get(keyword)}`."
    if keyword == "operator" and kind in (":", "{", "="):
        return scene.error(
            f"An operator's heading takes no `{kind}`.", "Go straight on to `pre` or `effect`."
        )
    if keyword == "operator" and scene.open and ":" in scene.expected:
        return scene.error("An operator's parameter needs a colon and a domain.", form, scene.previous)
    if keyword == "def" and len(scene.statement) == 2 and kind == "=":
        return scene.error("A `def` needs brackets.", f"Write `def {scene.previous.text}() = ...`.")
    if keyword == "def" and kind == ":" and not scene.after_value:
        return scene.error("A `def` takes no `:` and no types.", form)
    if keyword == "expect" and scene.back(2).kind == "expect" and scene.previous.kind == "NAME":
        claim_named(scene.span(scene.previous))
    if keyword not in ("var", "state") or scene.open:
        return None
    if not scene.has(":"):
        return scene.error(f"A `{keyword}` needs its name, then a colon and its domain.", form)
    if kind == "=" and keyword == "var":
        return scene.error("A `var` has no first value.", "Fix it with a `constraint`, or make it a `state`.")
    if kind == ",":
        advice = f"Start another `{keyword}`, or share one domain, as in `{keyword} x, y: 0..3`."
        return scene.error(f"A `{keyword}` has one domain.", advice)
    return None


def _assignment(scene: Scene) -> ModelError | None:
    kind, expected = scene.kind, scene.expected
    if ":=" in expected:
        if kind in ("=", "=="):
            return scene.error(f"`{kind}` does not assign.", "Write `:=`.")
        if kind == "[":
            return scene.error(
                "An effect names its cell with one pair of brackets.", "Write `x[i, j] := ...`."
            )
        advice = "Write `x := value`, `x += 1` or `flag := true`; for several, `x := 1, y := 2`."
        return scene.error("This effect assigns nothing.", advice, scene.previous)
    if kind == "not" and scene.keyword == "effect" and scene.previous.kind in ("effect", ","):
        return scene.error("An effect cannot be a condition.", "Write `flag := false`.")
    if kind in (":=", "==", ":") and "=" in expected and not scene.after_value:
        return scene.error(f"`{kind}` does not define a name.", f"Write `=`, as in `{_form(scene)}`.")
    if kind in ("=", "==", ":") and scene.back(2).kind == "expect":
        return scene.error(f"`expect` takes no `{kind}`.", f"Write it as in `{FORMS['expect']}`.")
    if kind not in ("=", ":=", "+=", "-="):
        return None
    if len(scene.statement) == 1 and scene.wants_value:
        advice = f"Write it as in `{_form(scene)}`. If it was meant as a name, choose another."
        return scene.error(f"The reserved word `{scene.previous.text}` takes no `{kind}`.", advice)
    if not scene.after_value:
        return None
    if kind == "=":
        return scene.error("`=` does not compare.", "Write `==`.")
    if scene.keyword == "effect":
        return scene.error("Two assignments run together.", "Separate them with a comma, not with `and`.")
    advice = "Write `=` for a first value." if "=" in expected else "To compare, write `==`."
    return scene.error(f"`{kind}` belongs in an `effect`.", advice)


def _form(scene: Scene) -> str:
    return FORMS.get(scene.keyword, FORMS["const"])


def _punctuation(scene: Scene) -> ModelError | None:
    kind = scene.kind
    if kind == ":" and scene.bracket == "[" and scene.keyword not in ("state", "var"):
        return scene.error("There are no slices.", "Write `[xs[i] for i in 1..3]`.")
    if kind == ":" and scene.has("for") and not scene.open:
        return scene.error("A `for` takes no body.", "It follows what it repeats: `x[i] > 0 for i in 1..n`.")
    if kind == "..":
        if scene.after_value:
            return scene.error("A range has two ends and no step.", "Write `{2 * i for i in 0..n}`.")
        return scene.error("This range has no first value.", "Give both ends, as in `0..n`.")
    if kind == "+" and scene.wants_value:
        return scene.error("A value is missing before this `+`.", "A positive number takes no sign.")
    if kind == "not" and scene.wants_value:
        return scene.error("`not` binds too loosely to stand here.", "Put brackets round it: `(not p)`.")
    if kind == "when" and scene.keyword != "effect":
        return scene.error("`when` belongs to an `effect`.", "For a rule, write `condition implies rule`.")
    if kind == "else" and scene.after_value:
        advice = "Write `a if condition else b`, before any `for`, and with no `when`."
        return scene.error("This `else` has no `if` of its own.", advice)
    if kind == "for" and (scene.after_value or scene.between_statements):
        return _misplaced_for(scene)
    return _misplaced_comma(scene) if kind == "," and scene.after_value else None


def _misplaced_for(scene: Scene) -> ModelError:
    if scene.has("when"):
        return scene.error("`for` comes before `when`.", "Write `effect x[i] := 0 for i in A when p`.")
    if scene.open:
        advice = "Give it brackets of its own, as in `f(a, (x for x in xs))`."
        return scene.error("This `for` shares its brackets with something else.", advice)
    advice = "Use brackets, as in `[x for x in xs]` or `sum(x for x in xs)`."
    cause = "A bare `for` may only end a `pre`, `effect`, `goal`, `initially` or `constraint`."
    return scene.error(cause, advice)


def _misplaced_comma(scene: Scene) -> ModelError | None:
    if scene.has("for") and scene.ahead(2).kind == "in":
        return scene.error("Each loop needs its own `for`.", "Write `for i in A for j in B`.")
    if scene.keyword == "effect" and not scene.open:
        return scene.error(
            "`for` and `when` cover a whole `effect`, so they end it.", "Start another `effect`."
        )
    if scene.has("for") and scene.bracket == "(":
        advice = "Write `max((x for x in xs), default = 0)`."
        return scene.error("A generator needs its own brackets beside other arguments.", advice)
    if scene.open:
        return None
    if scene.keyword in ("pre", "goal", "constraint", "initially"):
        return scene.error("A comma does not join conditions.", f"Write `and`, or another `{scene.keyword}`.")
    return scene.error("A comma cannot follow this value.", "A tuple needs brackets: `(a, b)`.")


def _missing_keyword(scene: Scene) -> ModelError | None:
    word, follower = scene.token.text, scene.ahead(1).kind
    if scene.kind in CLAUSES and scene.between_statements:
        advice = "Put it under an `operator`." + (" A constant is a `const`." if word == "let" else "")
        return scene.error(f"`{word}` is a clause of an operator, but none is open here.", advice)
    if scene.kind != "NAME":
        return None
    fitting = [keyword for keyword in sorted(KEYWORDS) if keyword in scene.expected]
    fresh = scene.between_statements and scene.starts_line
    if fresh and follower in ("=", ":=", "+=", "-="):
        start = "effect" if scene.in_operator and follower != "=" else "const"
        return scene.error(f"`{word}` starts no statement.", f"Put a keyword, such as `{start}`, before it.")
    guess = did_you_mean(word, fitting) if len(word) > 2 or word.lower() in KEYWORDS else ""
    if fresh:
        return scene.error(f"`{word}` starts no statement.", guess or _STATEMENT)
    return (
        scene.error(f"`{word}` cannot follow `{scene.span(scene.previous).excerpt}`.", guess)
        if guess
        else None
    )


def _unrecognised(scene: Scene) -> ModelError:
    before = scene.span(scene.previous).excerpt
    form = f"Write it as in `{FORMS[scene.keyword]}`." if scene.keyword else ""
    if not scene.statement:
        if scene.wants_value:
            return scene.error("A value is missing here.", 'Write one, such as `3`, `[1, 2]` or `"text"`.')
        return scene.error(f"`{scene.span().excerpt}` starts no statement.", _STATEMENT)
    if scene.wants_value:
        advice = form if scene.previous.kind in FORMS else f"Add one, or remove `{before}`."
        return scene.error(f"A value is missing after `{before}`.", advice, scene.previous)
    if scene.ends_statement:
        return scene.error(f"Something is missing after `{before}`.", form or "Finish it.", scene.previous)
    cause = f"`{scene.span().excerpt}` cannot follow `{before}`."
    if scene.after_value and _starts_value(scene.token):
        comma = "a comma or " if "," in scene.expected else ""
        return scene.error(cause, f"Put {comma}an operator between them. A name has no spaces.")
    if scene.has("for") and not scene.has("in"):
        return scene.error(cause, "Write a loop as `for i in 1..n`.")
    return scene.error(cause, form or "Remove it.")


def _starts_value(token: Token) -> bool:
    return token.kind in ("NAME", "NUMBER", "STRING", "FSTRING", "true", "false", "{")


_RECOGNISERS: list[Callable[[Scene], ModelError | None]] = [
    _foreign_comment,
    _foreign_sign,
    _stray_character,
    _pddl,
    _table,
    _reserved_word,
    _missing_else,
    _brackets,
    _foreign_word,
    _declaration,
    _assignment,
    _punctuation,
    _missing_keyword,
]
