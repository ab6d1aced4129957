"""Machine code for restricted Python. Importing this module loads LLVM, so import it late."""

import ctypes
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from types import MethodType

import llvmlite
import llvmlite.binding as llvm

from srch import cache
from srch.native.program import Dynamic, Program, address
from srch.native.translate import translate

llvm.initialize_native_target()
llvm.initialize_native_asmprinter()

_TRANSLATING = threading.Lock()  # `ast.parse` is not for several threads in Python 3.11
_COMPILING = threading.Lock()  # all modules share one LLVM context, which is not for several threads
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
        engine = pool.submit(_engine_in_turn, f"{program.text()}\n{entry}", program.pinned, keep, level)
        pool.shutdown(wait=False)
        while not wait([engine], _WAIT).done:
            check()
        self._engine = engine.result()
        signature = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, *[ctypes.c_int64] * arity)
        self._entry = signature(self._engine.get_function_address("entry"))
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


def _engine_in_turn(
    text: str, arrays: Mapping[str, memoryview], keep: bool, level: int
) -> llvm.ExecutionEngine:
    with _COMPILING:
        return _engine(text, arrays, keep, level)


def _engine(text: str, arrays: Mapping[str, memoryview], keep: bool, level: int) -> llvm.ExecutionEngine:
    triple, cpu = llvm.get_process_triple(), llvm.get_host_cpu_name()
    features = llvm.get_host_cpu_features().flatten()
    target = llvm.Target.from_triple(triple)
    machine = target.create_target_machine(cpu=cpu, features=features, opt=level, jit=True)
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    key = repr((llvmlite.__version__, llvm.llvm_version_info, triple, cpu, features, level, text)).encode()
    kept = cache.load("native", key) if keep else None
    if kept is None:
        builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=level))
        builder.getModulePassManager().run(module, builder)
    engine = llvm.create_mcjit_compiler(module, machine)
    for symbol in module.global_variables:
        if symbol.name in arrays:
            engine.add_global_mapping(symbol, address(arrays[symbol.name]))
    if keep:
        engine.set_object_cache(lambda _, code: cache.store("native", key, code), lambda _: kept)
    engine.finalize_object()
    return engine
