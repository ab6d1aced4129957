"""Machine code for restricted Python. Importing this module loads LLVM, so import it late."""

import ctypes
import threading
import weakref
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from types import MethodType

import llvmlite
import llvmlite.binding as llvm

from srch.native.program import Dynamic, Program, address
from srch.native.translate import translate
from srch.system import cache

llvm.initialize_native_target()
llvm.initialize_native_asmprinter()

_TRANSLATING = threading.Lock()  # `ast.parse` is not for several threads in Python 3.11
_WAIT = 0.01  # seconds between looks at the budget


class Compiled:
    """A function or bound method of integers, as machine code. Call it as you would the original.

    Each call copies the records' attributes in and their integers out again, so Python may read them,
    change them and replace arrays between calls, and may take turns with the native code.
    With `keep`, the machine code is cached. `level` is that of LLVM's optimization.
    `check` is called as it compiles, and may raise. LLVM cannot be stopped: its thread then ends unheeded.
    """

    def __init__(
        self,
        function: Callable[..., int | None],
        keep: bool = False,
        level: int = 1,
        check: Callable[[], None] = lambda: None,
    ) -> None:
        arity = function.__code__.co_argcount - isinstance(function, MethodType)
        self._program = program = Program(check)
        with _TRANSLATING:
            symbol = translate(program, function, [Dynamic("")] * arity)
        parameters = ", ".join(["ptr %frame", *(f"i64 %a{at}" for at in range(arity))])
        entry = f"define i64 @entry({parameters}) {{\n%r = call i64 {symbol}({parameters})\nret i64 %r\n}}"
        pool = ThreadPoolExecutor(1)
        code = pool.submit(_MachineCode, f"{program.text()}\n{entry}", program.pinned, keep, level)
        pool.shutdown(wait=False)
        while not wait([code], _WAIT).done:
            check()
        self._code = code.result()
        signature = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, *[ctypes.c_int64] * arity)
        self._entry = signature(self._code.entry)
        self._frame = (ctypes.c_int64 * len(program.fields))()

    def __call__(self, *arguments: int) -> int:
        fields, frame = self._program.fields, self._frame
        before = [getattr(record, name) for record, name in fields]
        frame[:] = [value if isinstance(value, int) else address(value) for value in before]
        result: int = self._entry(frame, *arguments)
        for (record, name), old, new in zip(fields, before, frame, strict=True):
            if isinstance(old, int) and old != new:
                setattr(record, name, new)
        return result


class _MachineCode:
    """A compiled module, which is freed with this object.

    It has a context of its own, since LLVM frees types, constants and metadata only with their context.
    """

    def __init__(self, text: str, arrays: Mapping[str, memoryview], keep: bool, level: int) -> None:
        context = llvm.create_context()
        engine = _engine(context, text, arrays, keep, level)
        weakref.finalize(self, _free, engine, context).atexit = False
        self.entry: int = engine.get_function_address("entry")


def _free(engine: llvm.ExecutionEngine, context: llvm.ContextRef) -> None:
    """The engine must go before its context, and the garbage collector keeps to no order."""
    engine.close()
    context.close()


def _optimize(module: llvm.ModuleRef, machine: llvm.TargetMachine, level: int) -> None:
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=level))
    passes = builder.getModulePassManager()
    passes.run(module, builder)
    # llvmlite never frees a pass manager: the empty `_dispose` of its first base class hides this one.
    llvm.NewPassManager._dispose(passes)
    passes.detach()


def _engine(
    context: llvm.ContextRef, text: str, arrays: Mapping[str, memoryview], keep: bool, level: int
) -> llvm.ExecutionEngine:
    triple, cpu = llvm.get_process_triple(), llvm.get_host_cpu_name()
    features = llvm.get_host_cpu_features().flatten()
    target = llvm.Target.from_triple(triple)
    machine = target.create_target_machine(cpu=cpu, features=features, opt=level, jit=True)
    module = llvm.parse_assembly(text, context)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    key = repr((llvmlite.__version__, llvm.llvm_version_info, triple, cpu, features, level, text)).encode()
    kept = cache.load("native", key) if keep else None
    if kept is None:
        _optimize(module, machine, level)
    engine = llvm.create_mcjit_compiler(module, machine)
    for symbol in module.global_variables:
        if symbol.name in arrays:
            engine.add_global_mapping(symbol, address(arrays[symbol.name]))
    if keep:
        engine.set_object_cache(lambda _, code: cache.store("native", key, code), lambda _: kept)
    engine.finalize_object()
    return engine
