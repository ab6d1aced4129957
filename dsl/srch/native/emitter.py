"""Writes one function in LLVM's text form. It knows nothing of Python's syntax.

Every local is a stack slot, which LLVM turns into a register. LLVM's time grows with the text, so the emitter
leaves out what is plainly needless: blocks that nothing jumps to, and loads of values that it has at hand.
"""

from collections.abc import Sequence

from srch.native import BYTES

FRAME_SIZE = "FRAME_SIZE"  # stands for the frame's bytes, until the module is complete
# Knowing that the whole frame may be written lets LLVM keep attributes in registers in a small loop.
_FRAME = f"ptr noalias writable dereferenceable({FRAME_SIZE}) %frame"

# Alias classes tell LLVM that the frame, and arrays of different widths, never overlap.
_ALIAS_CLASSES = ["frame", "1", "2", "4", "8"]
_FRAME_ALIAS = "!tbaa !1"
_ARRAY_ALIAS = {element: f"!tbaa !{_ALIAS_CLASSES.index(str(size)) + 1}" for element, size in BYTES.items()}
_ELEMENT_TYPE = {element: f"i{8 * size}" for element, size in BYTES.items()}

PRELUDE = """
declare i64 @llvm.smin.i64(i64, i64)
declare i64 @llvm.smax.i64(i64, i64)
declare i64 @llvm.abs.i64(i64, i1)
declare i64 @llvm.ctpop.i64(i64)
declare i64 @llvm.cttz.i64(i64, i1)
declare i64 @llvm.ctlz.i64(i64, i1)
declare i64 @llvm.expect.i64(i64, i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)
!0 = !{!"memory"}
""" + "".join(
    f'!{at} = !{{!{at + 10}, !{at + 10}, i64 0}}\n!{at + 10} = !{{!"{name}", !0, i64 0}}\n'
    for at, name in enumerate(_ALIAS_CLASSES, 1)
)

# The right operand with which an instruction gives back its left one.
_IDENTITY = {"add": "0", "sub": "0", "or": "0", "xor": "0", "shl": "0", "ashr": "0", "mul": "1"}


class Dynamic:
    """A value known only when running: an integer, or an array if `element` is set."""

    __slots__ = ("element", "operand")

    def __init__(self, operand: str, element: str = "") -> None:
        self.operand = operand
        self.element = element

    def typed(self) -> str:
        return f"ptr {self.operand}" if self.element else f"i64 {self.operand}"


class Slot:
    """The place of a local on the stack."""

    def __init__(self, address: str, element: str) -> None:
        self.address = address
        self.element = element
        self.type = "ptr" if element else "i64"
        self.stores: list[int] = []  # the lines that write it
        self.is_loaded = False


class Emitter:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.is_reachable = True  # false from the end of a block until the next one begins
        self.uses_frame = False
        self._names = 0
        self._slots: list[Slot] = []
        self._frame_words: set[int] = set()
        self._conditions: dict[str, str] = {}  # the one-bit value from which an integer was widened
        self._held: dict[Slot, Dynamic] = {}  # what slots are known to hold at this point
        self._arrivals: dict[str, list[dict[Slot, Dynamic]]] = {}  # that, at each jump to a label

    def fresh(self) -> str:
        """A new name for a value or a label."""
        self._names += 1
        return f"%v{self._names}"

    def emit(self, instruction: str) -> str:
        name = self.fresh()
        self.lines.append(f"{name} = {instruction}")
        return name

    # Blocks

    def jump(self, label: str) -> None:
        self._end_block(f"br label {label}", label)

    def branch(self, condition: str, yes: str, no: str) -> None:
        self._end_block(f"br i1 {condition}, label {yes}, label {no}", yes, no)

    def leave(self, result: str) -> None:
        self._end_block(f"ret i64 {result}")

    def _end_block(self, instruction: str, *targets: str) -> None:
        if self.is_reachable:
            self.lines.append(instruction)
            self.is_reachable = False
            for label in targets:
                self._arrivals.setdefault(label, []).append(self._held)

    def begin(self, label: str) -> bool:
        """Begin a block after all the jumps to it. If there were none, say so: it needs no code."""
        if arrivals := self._arrivals.pop(label, None):
            self.is_reachable = True
            self._held = dict(arrivals[0]) if len(arrivals) == 1 else {}
            if len(arrivals) == 1 and self.lines[-1] == f"br label {label}":
                self.lines.pop()  # the block before simply goes on
            else:
                self.lines.append(f"{label[1:]}:")
        return self.is_reachable

    def begin_loop(self) -> str:
        """Begin a block that later ones may jump back to, and return its label."""
        label = self.fresh()
        self.lines += f"br label {label}", f"{label[1:]}:"
        self._held = {}
        return label

    # Memory

    def slot(self, element: str = "") -> Slot:
        self._slots.append(slot := Slot(self.fresh(), element))
        return slot

    def store(self, slot: Slot, value: Dynamic) -> None:
        slot.stores.append(len(self.lines))
        self.lines.append(f"store {slot.type} {value.operand}, ptr {slot.address}")
        self._held[slot] = value

    def load(self, slot: Slot) -> Dynamic:
        if slot not in self._held:
            slot.is_loaded = True
            self._held[slot] = Dynamic(self.emit(f"load {slot.type}, ptr {slot.address}"), slot.element)
        return self._held[slot]

    def _frame_word(self, word: int) -> str:
        self.uses_frame = True
        self._frame_words.add(word)
        return f"ptr %word{word}, {_FRAME_ALIAS}"

    def load_field(self, word: int, element: str) -> Dynamic:
        return Dynamic(self.emit(f"load {'ptr' if element else 'i64'}, {self._frame_word(word)}"), element)

    def store_field(self, word: int, value: str) -> None:
        self.lines.append(f"store i64 {value}, {self._frame_word(word)}")

    def element_address(self, array: Dynamic, index: str) -> str:
        return self.emit(f"getelementptr {_ELEMENT_TYPE[array.element]}, ptr {array.operand}, i64 {index}")

    def load_element(self, address: str, element: str) -> str:
        kind = _ELEMENT_TYPE[element]
        loaded = self.emit(f"load {kind}, ptr {address}, {_ARRAY_ALIAS[element]}")
        extend = "zext" if element.isupper() else "sext"
        return loaded if kind == "i64" else self.emit(f"{extend} {kind} {loaded} to i64")

    def store_element(self, address: str, element: str, value: str) -> None:
        kind = _ELEMENT_TYPE[element]
        narrowed = value if kind == "i64" else self.emit(f"trunc i64 {value} to {kind}")
        self.lines.append(f"store {kind} {narrowed}, ptr {address}, {_ARRAY_ALIAS[element]}")

    def prefetch(self, address: str) -> None:
        self.lines.append(f"call void @llvm.prefetch.p0(ptr {address}, i32 0, i32 3, i32 1)")

    # Integers

    def arithmetic(self, instruction: str, left: str, right: str) -> str:
        return (
            left if _IDENTITY.get(instruction) == right else self.emit(f"{instruction} i64 {left}, {right}")
        )

    def divide(self, left: str, right: str, remainder: bool) -> str:
        """Python's `//` or `%`, which round down where the processor rounds toward zero."""
        emit = self.emit
        # Processors trap on a divisor of 0, and on the least integer over -1: multiply by those instead.
        trapping = emit(f"icmp ult i64 {emit(f'add i64 {right}, 1')}, 2")
        divisor = emit(f"select i1 {trapping}, i64 1, i64 {right}")
        rest = emit(f"srem i64 {left}, {divisor}")
        opposed = emit(f"icmp slt i64 {emit(f'xor i64 {rest}, {divisor}')}, 0")
        rounded_up = emit(f"and i1 {opposed}, {emit(f'icmp ne i64 {rest}, 0')}")
        if remainder:
            return emit(f"add i64 {rest}, {emit(f'select i1 {rounded_up}, i64 {divisor}, i64 0')}")
        floor = emit(f"add i64 {emit(f'sdiv i64 {left}, {divisor}')}, {emit(f'sext i1 {rounded_up} to i64')}")
        return emit(f"select i1 {trapping}, i64 {emit(f'mul i64 {left}, {right}')}, i64 {floor}")

    def as_integer(self, condition: str) -> str:
        integer = self.emit(f"zext i1 {condition} to i64")
        self._conditions[integer] = condition
        return integer

    def as_condition(self, integer: str) -> str:
        return self._conditions.get(integer) or self.emit(f"icmp ne i64 {integer}, 0")

    # Functions

    def call(self, symbol: str, arguments: Sequence[Dynamic], with_frame: bool) -> str:
        self.uses_frame |= with_frame
        passed = ["ptr %frame" if with_frame else "ptr null", *(each.typed() for each in arguments)]
        return self.emit(f"call i64 {symbol}({', '.join(passed)})")

    def finish(self, symbol: str, parameters: Sequence[Dynamic], inline: bool, in_registers: bool) -> str:
        """The function's whole text."""
        self.leave("0")
        words = sorted(self._frame_words)
        body = [f"%word{at} = getelementptr inbounds i64, ptr %frame, i64 {at}" for at in words]
        for slot in self._slots:
            if slot.is_loaded:
                body.append(f"{slot.address} = alloca {slot.type}")
            else:
                for line in slot.stores:
                    self.lines[line] = ""
        body += filter(None, self.lines)
        declared = [each.typed() for each in parameters]
        if self.uses_frame and in_registers:
            return _with_own_frame(symbol, declared, body)
        return _defined(symbol, [_FRAME if self.uses_frame else "ptr %frame", *declared], body, inline)


def _defined(symbol: str, parameters: Sequence[str], body: Sequence[str], inline: bool) -> str:
    hint = "alwaysinline" if inline else "noinline"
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
    inner = _defined(f"{symbol}.body", ["ptr %frame", *parameters], body, inline=True)
    return f"{inner}\n{_defined(symbol, [_FRAME, *parameters], wrapper, inline=False)}"
