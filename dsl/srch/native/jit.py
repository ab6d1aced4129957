"""Machine code for restricted Python. Importing this module loads LLVM, so import it late."""

import ctypes
import threading
import weakref
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from hashlib import sha256
from types import MethodType

import llvmlite
import llvmlite.binding as llvm

from srch.native.emitter import Dynamic
from srch.native.module import LlvmModule, declaration
from srch.native.statics import Statics
from srch.native.translate import translate
from srch.system import cache

llvm.initialize_native_target()
llvm.initialize_native_asmprinter()

_TRIPLE, _CPU = llvm.get_process_triple(), llvm.get_host_cpu_name()
_FEATURES = llvm.get_host_cpu_features().flatten()
_TRANSLATING = threading.Lock()  # `ast.parse` is not for several threads in Python 3.11
_WAIT = 0.01  # seconds between looks at the budget
_BUFFER_WORDS = 12  # room for a Py_buffer, whose first word is the address


def address(array: memoryview) -> int:
    """Where an array starts. `ctypes.from_buffer` would refuse a read-only one, such as a mapped file."""
    view = (ctypes.c_size_t * _BUFFER_WORDS)()
    ctypes.pythonapi.PyObject_GetBuffer(ctypes.py_object(array), view, 0)
    start: int = view[0]
    ctypes.pythonapi.PyBuffer_Release(view)
    return start


class Compiled:
    """A function or bound method of integers, as machine code. Call it as you would the original.

    Each call copies the records' attributes in and their integers out again, so Python may read them,
    change them and replace arrays between calls, and may take turns with the native code.
    With `keep`, the machine code is cached. `level` is that of LLVM's optimization.
    `check` is called as it compiles, and may raise. LLVM cannot be stopped, so its thread is left to end.
    """

    def __init__(
        self,
        function: Callable[..., int | None],
        keep: bool = False,
        level: int = 1,
        check: Callable[[], None] = lambda: None,
    ) -> None:
        arity = function.__code__.co_argcount - isinstance(function, MethodType)
        statics = Statics(function)
        with _TRANSLATING:
            recalled = statics.recall() if keep else None
            kept = recalled and cache.load("native", _key(recalled[0], level))
            if recalled and kept:
                _, fields, arrays = recalled
                text = "\n".join(map(declaration, arrays))
            else:
                text, fields, arrays = _translated(function, arity, statics, check)
        key = None
        if keep and not kept:
            digest = sha256(text.encode()).hexdigest()
            kept = cache.load("native", key := _key(digest, level))
            if not recalled:
                statics.keep((digest, fields, arrays))
        self._fields = [(statics.objects[record], name) for record, name in fields]
        # The machine code reads these arrays, so they must stay alive.
        self._pinned = {name: statics.objects[array] for name, array in arrays.items()}
        pool = ThreadPoolExecutor(1)
        code = pool.submit(_MachineCode, text, self._pinned, level, key, kept)
        pool.shutdown(wait=False)
        while not wait([code], _WAIT).done:
            check()
        self._code = code.result()
        signature = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, *[ctypes.c_int64] * arity)
        self._entry = signature(self._code.entry)
        self._frame = (ctypes.c_int64 * len(fields))()

    def __call__(self, *arguments: int) -> int:
        fields, frame = self._fields, self._frame
        before = [getattr(record, name) for record, name in fields]
        frame[:] = [value if isinstance(value, int) else address(value) for value in before]
        result: int = self._entry(frame, *arguments)
        for (record, name), old, new in zip(fields, before, frame, strict=True):
            if isinstance(old, int) and old != new:
                setattr(record, name, new)
        return result


def _translated(
    function: Callable[..., int | None], arity: int, statics: Statics, check: Callable[[], None]
) -> tuple[str, list[tuple[int, str]], dict[str, int]]:
    """LLVM's text, the attribute in each word of the frame, and the constant arrays. Objects are numbers."""
    module = LlvmModule(statics, check)
    symbol = translate(module, function, [Dynamic("")] * arity)
    parameters = ", ".join(["ptr %frame", *(f"i64 %a{at}" for at in range(arity))])
    entry = f"define i64 @entry({parameters}) {{\n%r = call i64 {symbol}({parameters})\nret i64 %r\n}}"
    fields = [(statics.number(record), name) for record, name in module.fields]
    arrays = {name: statics.number(array) for name, array in module.pinned.items()}
    return f"{module.text()}\n{entry}", fields, arrays


def _key(digest: str, level: int) -> bytes:
    """All that machine code depends on, given the digest of its text."""
    return repr(
        (llvmlite.__version__, llvm.llvm_version_info, _TRIPLE, _CPU, _FEATURES, level, digest)
    ).encode()


class _MachineCode:
    """A compiled module, which is freed with this object.

    It has a context of its own, since LLVM frees types, constants and metadata only with their context.
    """

    def __init__(
        self, text: str, arrays: Mapping[str, memoryview], level: int, key: bytes | None, kept: bytes | None
    ) -> None:
        """For `kept` code, the text need only declare the arrays. New code is cached if it has a `key`."""
        context = llvm.create_context()
        engine = _engine(context, text, arrays, level, key, kept)
        weakref.finalize(self, _free, engine, context).atexit = False
        self.entry: int = engine.get_function_address("entry")


def _free(engine: llvm.ExecutionEngine, context: llvm.ContextRef) -> None:
    """The engine must go before its context, and the garbage collector keeps to no order."""
    engine.close()
    context.close()


def _optimize(module: llvm.ModuleRef, machine: llvm.TargetMachine, level: int) -> None:
    """Level 1 inlines, then simplifies each function once. That is a third quicker than LLVM's whole
    pipeline, whose further rounds gain nothing in a loop that waits for memory or for branches.
    """
    tuning = llvm.create_pipeline_tuning_options(speed_level=level)

    def run(make: Callable[[llvm.PassBuilder], llvm.NewPassManager], code: object) -> None:
        # Each run needs its own builder, since llvmlite leaves dangling callbacks in one that it has used.
        builder = llvm.create_pass_builder(machine, tuning)
        passes = make(builder)
        passes.run(code, builder)
        # llvmlite never frees a pass manager: the empty `_dispose` of its first base class hides this one.
        llvm.NewPassManager._dispose(passes)
        passes.detach()

    if level != 1:
        run(llvm.PassBuilder.getModulePassManager, module)
        return
    run(_inlining, module)
    for function in module.functions:
        if not function.is_declaration:
            run(llvm.PassBuilder.getFunctionPassManager, function)


def _inlining(_: llvm.PassBuilder) -> llvm.ModulePassManager:
    """Passes that inline, and that tell each function what is known of its arguments and callees."""
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_always_inliner_pass()
    passes.add_ipsccp_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.add_dead_arg_elimination_pass()
    passes.add_post_order_function_attributes_pass()
    return passes


def _engine(
    context: llvm.ContextRef,
    text: str,
    arrays: Mapping[str, memoryview],
    level: int,
    key: bytes | None,
    kept: bytes | None,
) -> llvm.ExecutionEngine:
    target = llvm.Target.from_triple(_TRIPLE)
    machine = target.create_target_machine(cpu=_CPU, features=_FEATURES, opt=level, jit=True)
    module = llvm.parse_assembly(text, context)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    if kept is None:
        _optimize(module, machine, level)
    engine = llvm.create_mcjit_compiler(module, machine)
    for symbol in module.global_variables:
        if symbol.name in arrays:
            engine.add_global_mapping(symbol, address(arrays[symbol.name]))
    if kept:
        engine.set_object_cache(getbuffer_func=lambda _: kept)
    elif key:
        engine.set_object_cache(lambda _, code: cache.store("native", key, code))
    engine.finalize_object()
    return engine
