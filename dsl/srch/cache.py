"""The user's cache folder, for results that are slow to compute and safe to lose.

An entry that is missing, damaged or cannot be written costs time and nothing else.
"""

import os
from contextlib import suppress
from hashlib import sha256

_SEAL_BYTES = 32


def folder() -> str:
    """`SRCH_CACHE_DIR`, or else the place that the platform sets aside for this user's caches."""
    if chosen := os.environ.get("SRCH_CACHE_DIR"):
        return chosen
    from platformdirs import user_cache_dir

    return user_cache_dir("srch", appauthor=False)


def load(kind: str, key: bytes) -> bytes | None:
    """What was stored under `key`, which must hold everything that the entry depends on."""
    try:
        with open(_path(kind, key), "rb") as file:
            seal, data = file.read(_SEAL_BYTES), file.read()
    except (OSError, RuntimeError):  # RuntimeError: the user has no home folder
        return None
    return data if seal == _seal(key, data) else None


def store(kind: str, key: bytes, data: bytes) -> None:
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


def _path(kind: str, key: bytes) -> str:
    return os.path.join(folder(), f"{kind}-{sha256(key).hexdigest()[:32]}")


def _seal(key: bytes, data: bytes) -> bytes:
    digest = sha256(sha256(key).digest())
    digest.update(data)
    return digest.digest()
