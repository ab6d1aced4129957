"""Restricted Python to LLVM: it walks a function's syntax tree, and tells an emitter what to write.

It must look at Python's objects only through `statics`, or cached code would outlive a change in them.
"""

import ast
from collections.abc import Callable, Sequence
from types import MethodType
from typing import Any, NamedTuple

from srch import native
from srch.native.arrays import GrowingArray
from srch.native.emitter import Dynamic, Emitter, Slot
from srch.native.module import LlvmModule
from srch.native.source import TranslationError
from srch.native.statics import ATTRIBUTE, GLOBAL, SOURCE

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


def translate(module: LlvmModule, function: Callable[..., Any], arguments: Sequence[Value]) -> str:
    """Add a function, specialised for its static arguments, to the module; return its symbol."""
    if isinstance(function, MethodType):
        return translate(module, function.__func__, [function.__self__, *arguments])
    key = (function, *(given.element if isinstance(given, Dynamic) else id(given) for given in arguments))
    if key not in module.symbols:
        symbol = module.symbols[key] = f"@f{len(module.symbols)}"
        module.parts.append(FunctionTranslator(module, function).text(symbol, arguments))
    return module.symbols[key]


class _Activation(NamedTuple):
    """The Python function being read: the one that is translated, or a generator that is copied into it."""

    function: Callable[..., Any]
    locals: dict[str, Any]  # a Slot, or a static object
    loops: list[tuple[str, str]]  # where `continue` and `break` go
    consume: Callable[[Value], None] | None = None  # writes the body of the loop over the generator
    end: str = ""  # where that loop ends


class FunctionTranslator:
    """Code that cannot be reached is never read, so a static condition may guard what does not translate."""

    def __init__(self, module: LlvmModule, function: Callable[..., Any]) -> None:
        self.module = module
        self.read = module.statics.read
        self.out = Emitter()
        self.scope = _Activation(function, {}, [])

    def text(self, symbol: str, arguments: Sequence[Value]) -> str:
        function = self.scope.function
        source, inline, in_registers = self.read(function, SOURCE)
        tree = self.module.definition(function, source)
        parameters = []
        for parameter, given in zip(tree.args.args, arguments, strict=True):
            if isinstance(given, Dynamic):
                parameters.append(given := Dynamic(self.out.fresh(), given.element))
            self.bind(parameter.arg, given)
        self.block(tree.body)
        if not self.out.uses_frame:
            self.module.frameless.add(symbol)
        return self.out.finish(symbol, parameters, inline, in_registers)

    def error(self, cause: str) -> TranslationError:
        return TranslationError(f"{self.scope.function.__qualname__}: {cause}.")

    def refuse(self, node: ast.AST) -> TranslationError:
        return self.error(f"cannot translate `{ast.unparse(node)}`")

    # Statements

    def block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            if self.out.is_reachable:
                self.module.check()
                self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign():
                value = self.value(node.value)
                for target in node.targets:
                    self.assign(target, value)
            case ast.If():
                self.choose(node.test, lambda: self.block(node.body), lambda: self.block(node.orelse))
            case ast.Continue() | ast.Break():
                self.out.jump(self.scope.loops[-1][isinstance(node, ast.Break)])
            case ast.AugAssign(target, operator, source):
                if any(isinstance(part, ast.Call) for part in ast.walk(target)):
                    raise self.refuse(node)  # the call would be made twice
                self.assign(target, self.value(ast.BinOp(target, operator, source)))
            case ast.While(test, body, []):
                self.loop(lambda inside, done: self.branch(test, inside, done), lambda: self.block(body))
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), limits), body, []):
                self.for_range(name, limits, body)
            case ast.For(ast.Name(name), ast.Call(callee, arguments, []), body, []):
                self.for_generator(name, self.value(callee), arguments, body)
            case ast.Expr(ast.Yield(item)) if self.scope.consume:
                self.scope.consume(self.value(item) if item else None)
            case ast.Expr(ast.YieldFrom(source)):
                each = ast.Name(self.out.fresh())
                self.statement(ast.For(each, source, [ast.Expr(ast.Yield(each))], []))
            case ast.Return() if self.scope.consume:
                self.out.jump(self.scope.end)
            case ast.Return(result):
                self.out.leave(self.integer(result) if result else "0")
            case ast.Expr(source):
                self.value(source)
            case ast.Pass():
                pass
            case _:
                raise self.refuse(node)

    def bind(self, name: str, value: Value) -> None:
        value, names = self.dynamic(value), self.scope.locals
        if name not in names:
            names[name] = self.out.slot(value.element) if isinstance(value, Dynamic) else value
        if isinstance(names[name], Slot):
            self.store(names[name], value)
        elif names[name] is not value:
            raise self.error(f"`{name}` names two static objects")

    def store(self, slot: Slot, value: Value) -> None:
        value = self.dynamic(value)
        if not isinstance(value, Dynamic) or value.element != slot.element:
            raise self.error("a local changes its type")
        self.out.store(slot, value)

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name():
                self.bind(target.id, value)
            case ast.Subscript():
                self.out.store_element(*self.element(target.value, target.slice), self.operand(value, target))
            case ast.Attribute(record, name) if not self.read(owner := self.value(record), ATTRIBUTE, name)[
                1
            ]:
                self.out.store_field(self.module.word_of(owner, name), self.operand(value, target))
            case _:
                raise self.refuse(target)

    def choose(self, test: ast.expr, then: Callable[[], None], otherwise: Callable[[], None]) -> None:
        out = self.out
        yes, no, done = out.fresh(), out.fresh(), out.fresh()
        self.branch(test, yes, no)
        for label, arm in (yes, then), (no, otherwise):
            if out.begin(label):
                arm()
                out.jump(done)
        out.begin(done)

    def loop(self, test: Callable[[str, str], None], body: Callable[[], None]) -> None:
        out = self.out
        again, inside, done = out.begin_loop(), out.fresh(), out.fresh()
        test(inside, done)
        if out.begin(inside):
            self.scope.loops.append((again, done))
            body()
            self.scope.loops.pop()
            out.jump(again)
        out.begin(done)

    def for_range(self, name: str, limits: Sequence[ast.expr], body: Sequence[ast.stmt]) -> None:
        out, counter = self.out, self.out.slot()
        self.store(counter, self.value(limits[0]) if len(limits) > 1 else 0)
        stop = self.integer(limits[len(limits) > 1])
        step = self.value(limits[2]) if len(limits) > 2 else 1
        if not isinstance(step, int):
            raise self.refuse(limits[2])

        def test(inside: str, done: str) -> None:
            more = out.emit(f"icmp {'slt' if step > 0 else 'sgt'} i64 {out.load(counter).operand}, {stop}")
            out.branch(more, inside, done)

        def turn() -> None:
            current = out.load(counter)
            self.bind(name, current)
            out.store(counter, Dynamic(out.arithmetic("add", current.operand, str(step))))
            self.block(body)

        self.loop(test, turn)

    def for_generator(
        self, name: str, generator: Any, arguments: Sequence[ast.expr], body: Sequence[ast.stmt]
    ) -> None:
        """Copy a generator in place of the loop over it, and the loop's body in place of each `yield`."""
        given = [self.value(argument) for argument in arguments]
        if isinstance(generator, MethodType):
            generator, given = generator.__func__, [generator.__self__, *given]
        out, outer, done = self.out, self.scope, self.out.fresh()

        def consume(item: Value) -> None:
            inner, resume = self.scope, out.fresh()
            self.scope = outer._replace(loops=[(resume, done)])
            self.bind(name, item)
            self.block(body)
            self.scope = inner
            out.jump(resume)
            out.begin(resume)

        tree = self.module.definition(generator, self.read(generator, SOURCE)[0])
        self.scope = _Activation(generator, {}, [], consume, done)
        for parameter, value in zip(tree.args.args, given, strict=True):
            self.bind(parameter.arg, value)
        self.block(tree.body)
        self.scope = outer
        out.jump(done)
        out.begin(done)

    # Expressions

    def branch(self, test: ast.expr, yes: str, no: str) -> None:
        """End the block with a jump to `yes` or to `no`. A static condition jumps to only one of them."""
        out = self.out
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                self.branch(operand, no, yes)
            case ast.BoolOp(operator, [first, *rest]):
                more = out.fresh()
                self.branch(first, *((yes, more) if isinstance(operator, ast.Or) else (more, no)))
                if out.begin(more):
                    self.branch(ast.BoolOp(operator, rest) if len(rest) > 1 else rest[0], yes, no)
            case ast.Compare(left, [comparison], [right]):
                out.branch(self.compare(comparison, left, right), yes, no)
            case _ if isinstance(value := self.value(test), Dynamic):
                out.branch(out.as_condition(value.operand), yes, no)
            case _:
                out.jump(yes if value else no)

    def compare(self, comparison: ast.cmpop, left: ast.expr, right: ast.expr) -> str:
        if type(comparison) not in _COMPARISONS:
            raise self.error("`is` and `in` cannot be translated")
        predicate = _COMPARISONS[type(comparison)]
        return self.out.emit(f"icmp {predicate} i64 {self.integer(left)}, {self.integer(right)}")

    def value(self, node: ast.expr) -> Value:
        out = self.out
        match node:
            case ast.Name():
                return self.named(node)
            case ast.Constant():
                return node.value
            case ast.BinOp():
                return Dynamic(self.arithmetic(node))
            case ast.Attribute():
                return self.attribute(self.value(node.value), node.attr)
            case ast.Subscript():
                return Dynamic(out.load_element(*self.element(node.value, node.slice)))
            case ast.Compare(left, [comparison], [right]):
                return Dynamic(out.as_integer(self.compare(comparison, left, right)))
            case ast.Call(callee, arguments, []):
                return self.call(self.value(callee), arguments)
            case ast.NamedExpr(target, source):
                self.assign(target, self.value(source))
                return self.value(target)
            case ast.UnaryOp(ast.USub(), operand):
                if isinstance(negated := self.value(operand), int):
                    return -negated
                return Dynamic(out.arithmetic("sub", "0", self.operand(negated, node)))
            case ast.UnaryOp(ast.Invert(), operand):
                return Dynamic(out.arithmetic("xor", self.integer(operand), "-1"))
            case ast.UnaryOp(ast.Not(), operand):
                return self.value(ast.Compare(operand, [ast.Eq()], [ast.Constant(0)]))
            case ast.Compare(left, [comparison, *others], [middle, *rest]):
                head = ast.Compare(left, [comparison], [kept := self.kept(middle)])
                return self.value(ast.BoolOp(ast.And(), [head, ast.Compare(kept, others, rest)]))
            case ast.BoolOp(junction, [first, *rest]):
                kept, last = self.kept(first), ast.BoolOp(junction, rest) if len(rest) > 1 else rest[0]
                arms = (kept, last) if isinstance(junction, ast.Or) else (last, kept)
                return self.value(ast.IfExp(kept, *arms))
            case ast.IfExp(test, then, otherwise):
                result = out.slot()
                self.choose(
                    test,
                    lambda: self.store(result, self.value(then)),
                    lambda: self.store(result, self.value(otherwise)),
                )
                return out.load(result)
        raise self.refuse(node)

    def dynamic(self, value: Value) -> Value:
        """Constant integers and arrays as operands; anything else as it is."""
        if isinstance(value, int):
            return Dynamic(str(native.wrap(value)))
        return self.module.pin(value) if isinstance(value, memoryview) else value

    def operand(self, value: Value, node: ast.expr) -> str:
        """A value that must be an integer, as LLVM writes it."""
        if isinstance(value, Dynamic) and not value.element:
            return value.operand
        if isinstance(value, int):
            return str(native.wrap(value))
        raise self.refuse(node)

    def integer(self, node: ast.expr) -> str:
        return self.operand(self.value(node), node)

    def named(self, node: ast.Name) -> Value:
        name, scope = node.id, self.scope
        if name in scope.locals:
            local = scope.locals[name]
            return self.out.load(local) if isinstance(local, Slot) else local
        value, exists = self.read(scope.function, GLOBAL, name)
        if not exists:
            raise self.refuse(node)
        return value

    def kept(self, node: ast.expr) -> ast.Name:
        """A name for an expression's value, so that it is evaluated once."""
        name = self.out.fresh()
        self.bind(name, self.value(node))
        return ast.Name(name)

    def arithmetic(self, node: ast.BinOp) -> str:
        left, right = self.integer(node.left), self.integer(node.right)
        if instruction := _ARITHMETIC.get(type(node.op)):
            return self.out.arithmetic(instruction, left, right)
        if isinstance(node.op, ast.FloorDiv | ast.Mod):
            return self.out.divide(left, right, remainder=isinstance(node.op, ast.Mod))
        raise self.refuse(node)

    def attribute(self, record: object, name: str) -> Value:
        if isinstance(record, int | Dynamic):
            raise self.error(f"`{name}` is not an attribute of a record")
        now, is_final = self.read(record, ATTRIBUTE, name)
        if is_final or not isinstance(now, int | memoryview):
            return now
        element = now.format if isinstance(now, memoryview) else ""
        return self.out.load_field(self.module.word_of(record, name), element)

    def element(self, array: ast.expr, index: ast.expr) -> tuple[str, str]:
        """An element's address and its format."""
        base = self.value(array)
        base = self.dynamic(self.attribute(base, "cells") if isinstance(base, GrowingArray) else base)
        if not isinstance(base, Dynamic) or not base.element:
            raise self.refuse(array)
        return self.out.element_address(base, self.integer(index)), base.element

    def call(self, callee: Any, arguments: Sequence[ast.expr]) -> Value:
        if callee is native.prefetch:
            self.out.prefetch(self.element(*arguments)[0])
            return None
        if callee in _INTRINSICS and len(arguments) == _INTRINSICS[callee].count("{}"):
            return Dynamic(self.out.emit(_INTRINSICS[callee].format(*map(self.integer, arguments))))
        if not hasattr(callee, "__code__"):
            raise self.error(f"cannot translate this call of {callee}")
        given = [self.dynamic(self.value(argument)) for argument in arguments]
        symbol = translate(self.module, callee, given)
        passed = [value for value in given if isinstance(value, Dynamic)]
        return Dynamic(self.out.call(symbol, passed, with_frame=symbol not in self.module.frameless))
