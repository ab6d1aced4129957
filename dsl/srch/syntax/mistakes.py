"""Common mistakes that other languages invite, each with its advice. `diagnosis` decides when they apply."""

COMMENT = "A comment starts with `#`."
_QUOTES = 'Put a string in straight double quotes, as in "text".'
_FOR_ALL = "Write `all(x[i] > 0 for i in 1..n)`, or end the line with `for i in 1..n`."
CHOICE = (
    "Write `a if condition else b`. For a rule, write `p implies q`; for an effect, end it with `when p`."
)
_NO_BLOCKS = "Each statement starts with its keyword, and needs nothing to end it."

# Signs as they are typed. The longest one that covers the place of the error is chosen.
SIGNS = {
    "&&": "Write `and`.",
    "/\\": "Write `and`.",
    "∧": "Write `and`.",
    "||": "Write `or`.",
    "\\/": "Write `or`.",
    "∨": "Write `or`.",
    "!": "Write `not`.",
    "~": "Write `not`.",
    "¬": "Write `not`.",
    "÷": "Write `//` to divide and round down.",
    "×": "Write `*`, or `product(A, B)` for all pairs.",
    "^": "Write `**` for a power, or `!=` for exactly one of two conditions.",
    "->": "Write `implies`.",
    "=>": "Write `implies`, or `>=` to compare.",
    "==>": "Write `implies`.",
    "→": "Write `implies`.",
    "⇒": "Write `implies`.",
    "<-": "Write `:=` to assign, or `b implies a` for an implication.",
    "←": "Write `:=`.",
    "<->": "Write `==` between the two conditions, each in brackets.",
    "<=>": "Write `==` between the two conditions, each in brackets.",
    "<>": "Write `!=`.",
    "=/=": "Write `!=`.",
    "~=": "Write `!=`.",
    "!==": "Write `!=`.",
    "≠": "Write `!=`.",
    "===": "Write `==`.",
    "=<": "Write `<=`.",
    "≤": "Write `<=`.",
    "≥": "Write `>=`.",
    "∈": "Write `in`.",
    "∉": "Write `not in`.",
    "∪": "Write `|`.",
    "∩": "Write `&`.",
    "∀": _FOR_ALL,
    "−": "Write the plain minus sign, `-`.",
    "–": "Write the plain minus sign, `-`.",
    "<<": "Write `x * 2**n`.",
    ">>": "Write `x // 2**n`.",
    "++": "Write `x += 1` in an effect, or `+` to join lists or strings.",
    "--": f"Write `x -= 1` in an effect. {COMMENT}",
    "/=": "Write `x := x // y` to divide, or `!=` to compare.",
    "//=": "Write `x := x // y`.",
    "%=": "Write `x := x % y`.",
    "&=": "Write `x := x & y` for sets, or `x := x and y`.",
    "...": "Write a range with two dots, as in `1..n`.",
    "…": "Write a range with two dots, as in `1..n`.",
    "..<": "A range includes both ends: write `0..n - 1`.",
    "[|": "Write a table as a list of rows, as in `[[1, 2], [3, 4]]`.",
    "?": "Write `a if condition else b`. A name takes no question mark.",
    ";": f"Remove it. {_NO_BLOCKS} {COMMENT}",
    "\\": "Remove it: a statement may run over several lines as it is.",
    "/*": COMMENT,
    "'": _QUOTES,
    "‘": _QUOTES,
    "’": _QUOTES,
    "“": _QUOTES,
    "”": _QUOTES,
    "@": 'A model reads no files. Declare a `param` and give it `-p name=@file`; `@"file"` may only follow '
    "`expect ... with name =`.",
}

# Words met where a value has just ended.
OPERATORS = {
    "is": "Write `==`, or `!=` for `is not`.",
    "mod": "Write `%`.",
    "div": "Write `//`.",
    "xor": "Write `!=` between the two conditions, each in brackets.",
    "iff": "Write `==` between the two conditions, each in brackets.",
    "union": "Write `|`.",
    "intersect": "Write `&`.",
    "diff": "Write `-`.",
    "subset": "Write `A <= B`.",
    "to": "Write a range as `1..n`.",
    "where": "Write `if`, as in `for i in 1..n if i != j`.",
    "then": CHOICE,
    "elif": "Write `a if p else b if q else c`.",
    "forall": _FOR_ALL,
}

# The methods of Python's lists and sets.
_REMOVE = "Write `S -= {x}` for a set, or `xs := [y for y in xs if y != x]` for a list."
METHODS = {
    "append": "Write `effect xs += [x]`.",
    "push": "Write `effect xs += [x]`.",
    "extend": "Write `effect xs += ys`.",
    "appendleft": "Write `effect xs := [x] + xs`.",
    "insert": "Write `effect xs := xs[:i] + [x] + xs[i:]`.",
    "pop": "Read the last element as `xs[-1]`, and drop it with `effect xs := xs[:-1]`.",
    "popleft": "Read the first element as `xs[0]`, and drop it with `effect xs := xs[1:]`.",
    "top": "The last element is `xs[-1]`.",
    "reverse": "Write `reversed(xs)`.",
    "sort": "Write `sorted(xs)`.",
    "clear": "Write `effect xs := []`, or `effect S := {}`.",
    "copy": "Remove it: values never change, so none needs a copy.",
    "count": "Write `count(y == x for y in xs)`.",
    "index": "Write `min(i for i in indices(xs) if xs[i] == x)`.",
    "add": "Write `effect S += {x}`.",
    "remove": _REMOVE,
    "discard": _REMOVE,
    "union": "Write `A | B`.",
    "intersection": "Write `A & B`.",
    "difference": "Write `A - B`.",
    "issubset": "Write `A <= B`.",
    "issuperset": "Write `A >= B`.",
    "isdisjoint": "Write `A & B == {}`.",
    "startswith": "Write `xs[:len(start)] == start`.",
    "endswith": "Write `xs[-len(end):] == end`.",
}

# Words that start a statement or an expression elsewhere.
OPENERS = {
    "lambda": "Name the function first, as in `def double(x) = 2 * x`.",
    "return": "A function is one expression: `def double(x) = 2 * x`.",
    "function": "Write `def double(x) = 2 * x`.",
    "predicate": "Write `def near(a, b) = abs(a - b) <= 1`.",
    "forall": _FOR_ALL,
    "exists": "Write `any(x[i] > 0 for i in 1..n)`.",
    "import": "A model stands alone: its functions are built in, and its data comes through `param`.",
    "include": "A model stands alone: its functions are built in, and its data comes through `param`.",
    "print": "Write `show` and a value.",
    "output": "Write `show` and a value.",
    "solve": "Write `minimize` or `maximize` and a value, or nothing if any solution will do.",
    "int": "Write `param n = 8` for a constant, or `var x: 1..n` for a variable.",
    "array": "Write `var x[1..n]: 1..9` for variables, or `const a = [1, 2, 3]` for a list.",
    "set": "Write `const S = 1..n`.",
    "action": "Write `operator`.",
    "precondition": "Write `pre`.",
    "requires": "Write `pre`.",
    "post": "Write `effect`.",
    "init": "Give a first value, as in `state x: 0..3 = 0`, or write `initially` and a condition.",
    "end": f"Remove it. {_NO_BLOCKS}",
    "while": "A model has no loops: it says what each `operator` does, and the solver repeats them.",
}


# An example of each statement and clause, shown when there is no better advice.
FORMS = {
    "param": "param n = 3",
    "const": "const Disk = 1..n",
    "assert": 'assert n > 0, "message"',
    "enum": "enum Peg = {A, B, C}",
    "def": "def near(a, b) = abs(a - b) <= 1",
    "state": "state on[1..n]: 0..3 = 0",
    "var": "var x[1..n]: 1..9",
    "operator": "operator move(d: Disk, to: Peg)",
    "let": "let to = at + 1",
    "pre": "pre x > 0",
    "effect": "effect x := 0, y[i] += 1",
    "cost": "cost 2",
    "initially": "initially x < y",
    "goal": "goal x == 3",
    "constraint": "constraint x[i] < x[i + 1] for i in 1..n - 1",
    "heuristic": "heuristic distance = abs(x - 3)",
    "guide": "guide nearest = abs(x - 3)",
    "minimize": "minimize x + y",
    "maximize": "maximize x + y",
    "show": "show x",
    "expect": "expect cost 7 with n = 3",
}
TABLE_FORM = "param roads: table(from: text, km: number, toll: bool = false)"
CLAUSES = ("let", "pre", "effect", "cost")
