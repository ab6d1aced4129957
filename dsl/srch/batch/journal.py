"""The file of `--out`: each result is saved as it arrives, so that a rerun does only what is missing.

It is JSON Lines, and is only ever added to. docs/output.md gives the format.
"""

import json
import os
import pickle
from collections.abc import Callable, Iterable, Mapping, Set
from contextlib import suppress
from decimal import Decimal
from hashlib import sha256
from typing import Any, TypeVar

from srch.data.files import FilePath, FileText, check_target, write_whole
from srch.errors import UsageError
from srch.results.plain_data import dumps

T = TypeVar("T")
Record = dict[str, Any]

_FORMAT = "srch results"
_VERSION = 1
_HEADER = dumps({"format": _FORMAT, "version": _VERSION}) + "\n"
# Every key digests this, so changing it makes all saved results count as missing. It is not srch's version.
_EDITION = "0.1.0"
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Journal:
    """CP-SAT's proofs could be false in release 0.1.0, whose records have no `srch` field.

    So a result of that release that may rest on one is run again, and stands unless that contradicts it.
    """

    def __init__(self, path: FilePath, inputs: Iterable[str]) -> None:
        from importlib import metadata  # slow to import

        self._name = name = os.fspath(path)
        self._records: dict[str, Record] = {}
        self._doubted: dict[str, Any] = {}  # saved results that are being run again, by key
        self._release = metadata.version("srch")
        check_target(name, inputs)
        try:
            if not os.path.exists(name) or not os.path.getsize(name):
                write_whole(name, _HEADER)
            with open(name, "rb") as file:
                self._check_header(file.readline(2 * len(_HEADER)))
                for line in file:
                    with suppress(*_DAMAGE):  # a kill may tear a line, whose work is then done again
                        record = json.loads(line, parse_float=Decimal)
                        self._records[record["key"]] = record
        except OSError as error:
            raise UsageError(f"Cannot read `{name}`: {error.strerror}.", "Name another file.") from None

    def _check_header(self, line: bytes) -> None:
        if line.rstrip() != _HEADER.rstrip().encode():
            is_ours = line.startswith(_HEADER.partition(",")[0].encode())
            what = "in a format that this srch does not know" if is_ours else "not a file of srch's results"
            raise UsageError(f"`{self._name}` is {what}.", "It was left as it is. Name a new file.")

    def key(self, work: object) -> str:
        """A digest of all that a result depends on. Keys are stored, so `work` must keep its form."""
        return sha256(ascii(_canonical((_EDITION, work))).encode()).hexdigest()

    def recall(self, key: str, decode: Callable[[Record], T], may_use_cpsat: Callable[[T], bool]) -> T | None:
        """A saved result, or None if the job must be run. An error is run again, since it may have passed."""
        try:
            record = self._records[key]
            if "error" in record:
                return None
            saved = decode(record)
        except _DAMAGE:
            return None
        if "srch" not in record and may_use_cpsat(saved):
            self._doubted[key] = saved
            return None
        return saved

    def settle(
        self, key: str, fresh: T, encode: Callable[[T], Record], conflict: Callable[[T, T], bool]
    ) -> T:
        """Save a job's fresh result and return it, unless an old result for the job stands."""
        if key in self._doubted and not conflict(self._doubted[key], fresh):
            saved: T = self._doubted[key]
            return saved
        self._save(key, encode(fresh))
        return fresh

    def _save(self, key: str, record: Record) -> None:
        line = f"{dumps({'key': key, 'srch': self._release, **record})}\n".encode()
        try:
            with open(self._name, "r+b") as reader, open(self._name, "ab") as file:
                reader.seek(-1, os.SEEK_END)
                file.write(line if reader.read(1) == b"\n" else b"\n" + line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            advice = "The results so far are in it: run the command again to resume."
            raise UsageError(f"Cannot write `{self._name}`: {error.strerror}.", advice) from None


def files_among(*parameters: Mapping[str, object]) -> list[str]:
    return [value.path for each in parameters for value in each.values() if isinstance(value, FileText)]


def _canonical(value: object) -> object:
    """Values that are given alike have the same `repr` in every process, and no others do."""
    if value is None or isinstance(value, str | float | Decimal | range):
        return value
    if isinstance(value, int):
        return type(value).__name__, hex(value)
    if isinstance(value, Mapping):
        return "dict", [*map(_canonical, value.items())]
    if isinstance(value, Set):
        return "set", sorted(ascii(_canonical(item)) for item in value)
    if isinstance(value, list | tuple):
        return type(value).__name__, [*map(_canonical, value)]
    try:
        return pickle.dumps(value)
    except (pickle.PicklingError, TypeError, AttributeError):
        return os.urandom(16)  # it cannot be known again
