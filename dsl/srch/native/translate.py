"""Restricted Python to LLVM's text form. Every local is a stack slot, which LLVM turns into a register."""

import ast
import builtins
from collections.abc import Callable, Sequence
from types import MethodType
from typing import Any, NamedTuple

from srch import native
from srch.native.arrays import GrowingArray
from srch.native.program import (
    FRAME,
    FRAME_ALIAS,
    FRAME_SIZE,
    Dynamic,
    Program,
    TranslationError,
    array_alias,
    is_final,
)

Value = Any  # a Dynamic, or the static object itself

_ARITHMETIC = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "shl",
    ast.RShift: "ashr",
}
_COMPARISONS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "slt", ast.LtE: "sle", ast.Gt: "sgt", ast.GtE: "sge"}
_INTRINSICS: dict[object, str] = {
    min: "call i64 @llvm.smin.i64(i64 {}, i64 {})",
    max: "call i64 @llvm.smax.i64(i64 {}, i64 {})",
    abs: "call i64 @llvm.abs.i64(i64 {}, i1 false)",
    native.popcount: "call i64 @llvm.ctpop.i64(i64 {})",
    native.trailing_zeros: "call i64 @llvm.cttz.i64(i64 {}, i1 false)",
    native.leading_zeros: "call i64 @llvm.ctlz.i64(i64 {}, i1 false)",
    native.shift_right: "lshr i64 {}, {}",
    native.wrap: "add i64 {}, 0",
    native.rarely: "call i64 @llvm.expect.i64(i64 {}, i64 0)",
}


def translate(program: Program, function: Callable[..., Any], arguments: Sequence[Value]) -> str:
    """Add a function, specialised for its static arguments, to the program; return its symbol."""
    if isinstance(function, MethodType):
        return translate(program, function.__func__, [function.__self__, *arguments])
    key = (function, *(given.element if isinstance(given, Dynamic) else id(given) for given in arguments))
    if key not in program.symbols:
        symbol = program.symbols[key] = f"@f{len(program.symbols)}"
        program.parts.append(_Function(program, function).text(symbol, arguments))
    return program.symbols[key]


def _defined(symbol: str, parameters: Sequence[str], body: Sequence[str], is_inline: bool) -> str:
    hint = "alwaysinline" if is_inline else "noinline"
    return "\n".join(
        [f"define internal i64 {symbol}({', '.join(parameters)}) nounwind {hint} {{", *body, "}"]
    )


def _with_own_frame(symbol: str, parameters: Sequence[str], body: Sequence[str]) -> str:
    """A function that works on a copy of the frame, which LLVM can take apart into registers."""
    copying = (
        "call void @llvm.memcpy.p0.p0.i64(ptr align 8 {}, ptr align 8 {}, i64 " + FRAME_SIZE + ", i1 false)"
    )
    wrapper = [
        f"%own = alloca [{FRAME_SIZE} x i8], align 8",
        copying.format("%own", "%frame"),
        f"%result = call i64 {symbol}.body({', '.join(['ptr %own', *parameters])})",
        copying.format("%frame", "%own"),
        "ret i64 %result",
    ]
    inner = _defined(f"{symbol}.body", ["ptr %frame", *parameters], body, is_inline=True)
    return f"{inner}\n{_defined(symbol, [FRAME, *parameters], wrapper, is_inline=False)}"


class _Scope(NamedTuple):
    """The Python function being read: the one that is translated, or a generator that is copied into it."""

    function: Callable[..., Any]
    locals: dict[str, Value]  # a Dynamic here is the address of a stack slot
    loops: list[tuple[str, str]]  # where `continue` and `break` go
    consume: Callable[[Value], None] | None = None  # writes the body of the loop over the generator
    end: str = ""  # where that loop ends


class _Function:
    def __init__(self, program: Program, function: Callable[..., Any]) -> None:
        self.program = program
        self.scope = _Scope(function, {}, [])
        self.slots: list[str] = []
        self.lines: list[str] = []
        self.names = 0
        self.uses_frame = False

    def text(self, symbol: str, arguments: Sequence[Value]) -> str:
        tree = self.program.definition(self.scope.function)
        parameters = []
        for parameter, given in zip(tree.args.args, arguments, strict=True):
            if isinstance(given, Dynamic):
                given = Dynamic(self.fresh(), given.element)
                parameters.append(f"{given.type} {given.operand}")
            self.bind(parameter.arg, given)
        self.block(tree.body)
        function, body = self.scope.function, [*self.slots, *self.lines, "ret i64 0"]
        if not self.uses_frame:
            self.program.frameless.add(symbol)
        elif getattr(function, "in_registers", False):
            return _with_own_frame(symbol, parameters, body)
        frame = FRAME if self.uses_frame else "ptr %frame"
        return _defined(symbol, [frame, *parameters], body, getattr(function, "inline", False))

    def refuse(self, node: ast.AST) -> TranslationError:
        return TranslationError(
            f"{self.scope.function.__qualname__}: cannot translate `{ast.unparse(node)}`."
        )

    # Instructions

    def fresh(self) -> str:
        self.names += 1
        return f"%v{self.names}"

    def emit(self, instruction: str) -> str:
        name = self.fresh()
        self.lines.append(f"{name} = {instruction}")
        return name

    def begin(self, label: str) -> None:
        self.lines.append(f"{label[1:]}:")

    def jump(self, target: str, then_begin: str) -> None:
        self.lines.append(f"br label {target}")
        self.begin(then_begin)

    def stack_slot(self, element: str = "") -> Dynamic:
        slot = Dynamic(self.fresh(), element)
        self.slots.append(f"{slot.operand} = alloca {slot.type}")
        return slot

    def store(self, slot: Dynamic, value: Value) -> None:
        value = self.dynamic(value)
        if not isinstance(value, Dynamic) or value.element != slot.element:
            raise TranslationError(f"{self.scope.function.__qualname__}: a local changes its type.")
        self.lines.append(f"store {slot.type} {value.operand}, ptr {slot.operand}")

    def fetch(self, slot: Dynamic) -> Dynamic:
        return Dynamic(self.emit(f"load {slot.type}, ptr {slot.operand}"), slot.element)

    def dynamic(self, value: Value) -> Value:
        """Constant integers and arrays as operands; anything else as it is."""
        if isinstance(value, int):
            return Dynamic(str(native.wrap(value)))
        return self.program.pin(value) if isinstance(value, memoryview) else value

    def integer(self, node: ast.expr) -> str:
        value = self.dynamic(self.value(node))
        if not isinstance(value, Dynamic) or value.element:
            raise self.refuse(node)
        return value.operand

    # Statements

    def block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self.program.check()
            self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign(targets, source):
                value = self.value(source)
                for target in targets:
                    self.assign(target, value)
            case ast.AugAssign(target, operator, source):
                if any(isinstance(part, ast.Call) for part in ast.walk(target)):
                    raise self.refuse(node)  # the call would be made twice
                self.assign(target, self.value(ast.BinOp(target, operator, source)))
            case ast.If():
                self.choose(node.test, lambda: self.block(node.body), lambda: self.block(node.orelse))
            case ast.While(test, body, []):
                self.loop(lambda inside, done: self.branch(test, inside, done), lambda: self.block(body))
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), limits), body, []):
                self.count(name, limits, body)
            case ast.For(ast.Name(name), ast.Call(callee, arguments, []), body, []):
                self.iterate(name, self.value(callee), arguments, body)
            case ast.Expr(ast.Yield(item)) if self.scope.consume:
                self.scope.consume(self.value(item) if item else None)
            case ast.Expr(ast.YieldFrom(source)):
                each = ast.Name(self.fresh())
                self.statement(ast.For(each, source, [ast.Expr(ast.Yield(each))], []))
            case ast.Return() if self.scope.consume:
                self.jump(self.scope.end, self.fresh())
            case ast.Return(result):
                self.lines.append(f"ret i64 {self.integer(result) if result else 0}")
                self.begin(self.fresh())
            case ast.Continue() | ast.Break():
                self.jump(self.scope.loops[-1][isinstance(node, ast.Break)], self.fresh())
            case ast.Expr(source):
                self.value(source)
            case ast.Pass():
                pass
            case _:
                raise self.refuse(node)

    def bind(self, name: str, value: Value) -> None:
        value = self.dynamic(value)
        if name not in self.scope.locals:
            self.scope.locals[name] = self.stack_slot(value.element) if isinstance(value, Dynamic) else value
        if isinstance(self.scope.locals[name], Dynamic):
            self.store(self.scope.locals[name], value)
        elif self.scope.locals[name] is not value:
            raise TranslationError(f"{self.scope.function.__qualname__}: `{name}` names two static objects.")

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.bind(target.id, value)
            return
        value = self.dynamic(value)
        if not isinstance(value, Dynamic) or value.element:
            raise self.refuse(target)
        match target:
            case ast.Attribute(record, name) if not is_final(type(owner := self.value(record)), name):
                self.lines.append(f"store i64 {value.operand}, ptr {self.field(owner, name)}, {FRAME_ALIAS}")
            case ast.Subscript(array, index):
                pointer, element, kind = self.element(array, index)
                operand = (
                    value.operand if kind == "i64" else self.emit(f"trunc i64 {value.operand} to {kind}")
                )
                self.lines.append(f"store {kind} {operand}, ptr {pointer}, {array_alias(element)}")
            case _:
                raise self.refuse(target)

    def choose(self, test: ast.expr, then: Callable[[], None], otherwise: Callable[[], None]) -> None:
        yes, no, done = self.fresh(), self.fresh(), self.fresh()
        known = self.branch(test, yes, no)
        self.begin(yes)
        if known is not False:
            then()
        self.jump(done, no)
        if known is not True:
            otherwise()
        self.jump(done, done)

    def loop(self, test: Callable[[str, str], object], body: Callable[[], None]) -> None:
        again, inside, done = self.fresh(), self.fresh(), self.fresh()
        self.jump(again, again)
        test(inside, done)
        self.begin(inside)
        self.scope.loops.append((again, done))
        body()
        self.scope.loops.pop()
        self.jump(again, done)

    def count(self, name: str, limits: Sequence[ast.expr], body: Sequence[ast.stmt]) -> None:
        counter = self.stack_slot()
        self.store(counter, self.value(limits[0]) if len(limits) > 1 else 0)
        stop = self.integer(limits[len(limits) > 1])
        step = self.value(limits[2]) if len(limits) > 2 else 1
        if not isinstance(step, int):
            raise self.refuse(limits[2])

        def test(inside: str, done: str) -> None:
            more = self.emit(f"icmp {'slt' if step > 0 else 'sgt'} i64 {self.fetch(counter).operand}, {stop}")
            self.lines.append(f"br i1 {more}, label {inside}, label {done}")

        def turn() -> None:
            current = self.fetch(counter)
            self.bind(name, current)
            self.store(counter, Dynamic(self.emit(f"add i64 {current.operand}, {step}")))
            self.block(body)

        self.loop(test, turn)

    def iterate(
        self, name: str, generator: Any, arguments: Sequence[ast.expr], body: Sequence[ast.stmt]
    ) -> None:
        """Copy a generator in place of the loop over it, and the loop's body in place of each `yield`."""
        given = [self.value(argument) for argument in arguments]
        if isinstance(generator, MethodType):
            generator, given = generator.__func__, [generator.__self__, *given]
        outer, done = self.scope, self.fresh()

        def consume(item: Value) -> None:
            inner, resume = self.scope, self.fresh()
            self.scope = outer._replace(loops=[(resume, done)])
            self.bind(name, item)
            self.block(body)
            self.scope = inner
            self.jump(resume, resume)

        tree = self.program.definition(generator)
        self.scope = _Scope(generator, {}, [], consume, done)
        for parameter, value in zip(tree.args.args, given, strict=True):
            self.bind(parameter.arg, value)
        self.block(tree.body)
        self.scope = outer
        self.jump(done, done)

    # Expressions

    def branch(self, test: ast.expr, yes: str, no: str) -> bool | None:
        """End the block with a jump on a condition. Return the condition's value if it is static."""
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                known = self.branch(operand, no, yes)
                return None if known is None else not known
            case ast.BoolOp(operator, [first, *rest]):
                decisive, more = isinstance(operator, ast.Or), self.fresh()
                known = self.branch(first, yes, more) if decisive else self.branch(first, more, no)
                self.begin(more)
                if known is decisive:
                    self.lines.append("unreachable")
                    return known
                others = self.branch(ast.BoolOp(operator, rest) if len(rest) > 1 else rest[0], yes, no)
                return None if known is None else others
            case ast.Compare(left, [operator], [right]):
                holds = self.compare(operator, self.integer(left), self.integer(right))
            case _:
                value = self.value(test)
                if not isinstance(value, Dynamic):
                    self.lines.append(f"br label {yes if value else no}")
                    return bool(value)
                holds = self.emit(f"icmp ne i64 {value.operand}, 0")
        self.lines.append(f"br i1 {holds}, label {yes}, label {no}")
        return None

    def compare(self, operator: ast.cmpop, left: str, right: str) -> str:
        if type(operator) not in _COMPARISONS:
            raise TranslationError(f"{self.scope.function.__qualname__}: `is` and `in` cannot be translated.")
        return self.emit(f"icmp {_COMPARISONS[type(operator)]} i64 {left}, {right}")

    def value(self, node: ast.expr) -> Value:
        match node:
            case ast.Name(name) if name in self.scope.locals:
                local = self.scope.locals[name]
                return self.fetch(local) if isinstance(local, Dynamic) else local
            case ast.Name(name) if name in self.scope.function.__globals__:
                return self.scope.function.__globals__[name]
            case ast.Name("min" | "max" | "abs" as name):
                return getattr(builtins, name)
            case ast.Constant(constant):
                return constant
            case ast.NamedExpr(target, source):
                self.assign(target, self.value(source))
                return self.value(target)
            case ast.BinOp(left, _, right):
                return Dynamic(self.arithmetic(node, self.integer(left), self.integer(right)))
            case ast.Attribute(record, name):
                return self.attribute(self.value(record), name)
            case ast.Subscript(array, index):
                pointer, element, kind = self.element(array, index)
                loaded = self.emit(f"load {kind}, ptr {pointer}, {array_alias(element)}")
                extend = "zext" if element.isupper() else "sext"
                return Dynamic(loaded if kind == "i64" else self.emit(f"{extend} {kind} {loaded} to i64"))
            case ast.UnaryOp(ast.USub(), operand):
                negated = self.value(operand)
                return (
                    -negated
                    if isinstance(negated, int)
                    else Dynamic(self.emit(f"sub i64 0, {negated.operand}"))
                )
            case ast.UnaryOp(ast.Invert(), operand):
                return Dynamic(self.emit(f"xor i64 -1, {self.integer(operand)}"))
            case ast.UnaryOp(ast.Not(), operand):
                return self.value(ast.Compare(operand, [ast.Eq()], [ast.Constant(0)]))
            case ast.Compare(left, [comparison], [right]):
                holds = self.compare(comparison, self.integer(left), self.integer(right))
                return Dynamic(self.emit(f"zext i1 {holds} to i64"))
            case ast.Compare(left, [comparison, *others], [middle, *rest]):
                head = ast.Compare(left, [comparison], [kept := self.kept(middle)])
                return self.value(ast.BoolOp(ast.And(), [head, ast.Compare(kept, others, rest)]))
            case ast.BoolOp(junction, [first, *rest]):
                kept, last = self.kept(first), ast.BoolOp(junction, rest) if len(rest) > 1 else rest[0]
                arms = (kept, last) if isinstance(junction, ast.Or) else (last, kept)
                return self.value(ast.IfExp(kept, *arms))
            case ast.IfExp(test, then, otherwise):
                result = self.stack_slot()
                self.choose(
                    test,
                    lambda: self.store(result, self.value(then)),
                    lambda: self.store(result, self.value(otherwise)),
                )
                return self.fetch(result)
            case ast.Call(callee, arguments, []):
                return self.call(self.value(callee), arguments)
        raise self.refuse(node)

    def kept(self, node: ast.expr) -> ast.Name:
        """A name for an expression's value, so that it is evaluated once."""
        name = self.fresh()
        self.bind(name, self.value(node))
        return ast.Name(name)

    def arithmetic(self, node: ast.BinOp, left: str, right: str) -> str:
        if type(node.op) in _ARITHMETIC:
            return self.emit(f"{_ARITHMETIC[type(node.op)]} i64 {left}, {right}")
        if not isinstance(node.op, ast.FloorDiv | ast.Mod):
            raise self.refuse(node)
        # Processors trap on a divisor of 0, and on the least integer over -1: multiply by those instead.
        emit = self.emit
        trapping = emit(f"icmp ult i64 {emit(f'add i64 {right}, 1')}, 2")
        divisor = emit(f"select i1 {trapping}, i64 1, i64 {right}")
        rest = emit(f"srem i64 {left}, {divisor}")
        opposed = emit(f"icmp slt i64 {emit(f'xor i64 {rest}, {divisor}')}, 0")
        rounded_up = emit(f"and i1 {opposed}, {emit(f'icmp ne i64 {rest}, 0')}")
        if isinstance(node.op, ast.Mod):
            return emit(f"add i64 {rest}, {emit(f'select i1 {rounded_up}, i64 {divisor}, i64 0')}")
        floor = emit(f"add i64 {emit(f'sdiv i64 {left}, {divisor}')}, {emit(f'sext i1 {rounded_up} to i64')}")
        return emit(f"select i1 {trapping}, i64 {emit(f'mul i64 {left}, {right}')}, i64 {floor}")

    def field(self, record: object, name: str) -> str:
        self.uses_frame = True
        return self.emit(f"getelementptr inbounds i64, ptr %frame, i64 {self.program.slot(record, name)}")

    def attribute(self, record: object, name: str) -> Value:
        now = getattr(record, name)
        if not isinstance(now, int | memoryview) or is_final(type(record), name):
            return now
        slot = Dynamic(self.field(record, name), now.format if isinstance(now, memoryview) else "")
        return Dynamic(self.emit(f"load {slot.type}, ptr {slot.operand}, {FRAME_ALIAS}"), slot.element)

    def element(self, array: ast.expr, index: ast.expr) -> tuple[str, str, str]:
        """An element's address, its format and its LLVM type."""
        base = self.value(array)
        base = self.dynamic(self.attribute(base, "cells") if isinstance(base, GrowingArray) else base)
        if not isinstance(base, Dynamic) or not base.element:
            raise self.refuse(array)
        kind = f"i{8 * native.BYTES[base.element]}"
        pointer = self.emit(f"getelementptr {kind}, ptr {base.operand}, i64 {self.integer(index)}")
        return pointer, base.element, kind

    def call(self, callee: Any, arguments: Sequence[ast.expr]) -> Value:
        if callee is native.prefetch:
            pointer = self.element(*arguments)[0]
            self.lines.append(f"call void @llvm.prefetch.p0(ptr {pointer}, i32 0, i32 3, i32 1)")
            return None
        if callee in _INTRINSICS and len(arguments) == _INTRINSICS[callee].count("{}"):
            return Dynamic(self.emit(_INTRINSICS[callee].format(*map(self.integer, arguments))))
        if not hasattr(callee, "__code__"):
            raise TranslationError(
                f"{self.scope.function.__qualname__}: cannot translate this call of {callee}."
            )
        given = [self.dynamic(self.value(argument)) for argument in arguments]
        passed = [f"{value.type} {value.operand}" for value in given if isinstance(value, Dynamic)]
        symbol = translate(self.program, callee, given)
        frame = "ptr null" if symbol in self.program.frameless else "ptr %frame"
        self.uses_frame |= symbol not in self.program.frameless
        return Dynamic(self.emit(f"call i64 {symbol}({', '.join([frame, *passed])})"))
