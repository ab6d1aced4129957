"""The user's cache folder, for results that are slow to compute and safe to lose.

An entry that is missing, damaged or cannot be written costs time and nothing else.
"""

import os
import re
from contextlib import suppress
from hashlib import sha256

MOST_BYTES = 1 << 30  # in the folder; the least recently used entries make way

_SEAL_BYTES = 32
_LEAST_BYTES = 1 << 19  # an entry counts as at least this, which bounds their number too
_ENTRY = r"[a-z]+-[0-9a-f]{32}(\.[0-9a-f]{16}\.part)?"  # other files in the folder are not ours to remove


def folder() -> str:
    """`SRCH_CACHE_DIR`, or else the place that the platform sets aside for this user's caches."""
    if chosen := os.environ.get("SRCH_CACHE_DIR"):
        return chosen
    from platformdirs import user_cache_dir

    return user_cache_dir("srch", appauthor=False)


def load(kind: str, key: bytes) -> bytes | None:
    """What was stored under `key`, which must hold everything that the entry depends on."""
    try:
        with open(path := _path(kind, key), "rb") as file:
            seal, data = file.read(_SEAL_BYTES), file.read()
    except (OSError, RuntimeError):  # RuntimeError: the user has no home folder
        return None
    with suppress(OSError):
        os.utime(path)
    return data if seal == _seal(key, data) else None


def store(kind: str, key: bytes, data: bytes | memoryview) -> None:
    """Keep `data` if possible. Readers see the whole of an entry or none of it."""
    with suppress(OSError, RuntimeError):
        path = _path(kind, key)
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        draft = f"{path}.{os.urandom(8).hex()}.part"
        try:
            with open(draft, "xb") as file:
                file.writelines([_seal(key, data), data])
            os.replace(draft, path)
        finally:
            with suppress(FileNotFoundError):
                os.remove(draft)
        _evict()


def _evict() -> None:
    entries = []
    for entry in list(os.scandir(folder())):
        if re.fullmatch(_ENTRY, entry.name):
            with suppress(OSError):  # another process may be evicting too
                entries.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
    total = 0
    for _, size, path in sorted(entries, reverse=True):
        total += max(size, _LEAST_BYTES)
        if total > MOST_BYTES:
            with suppress(OSError):
                os.remove(path)


def _path(kind: str, key: bytes) -> str:
    return os.path.join(folder(), f"{kind}-{sha256(key).hexdigest()[:32]}")


def _seal(key: bytes, data: bytes | memoryview) -> bytes:
    digest = sha256(sha256(key).digest())
    digest.update(data)
    return digest.digest()
