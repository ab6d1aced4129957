"""The example models that ship with srch."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from srch.data.files import read_text, write_whole
from srch.errors import UsageError, did_you_mean


class Example(NamedTuple):
    name: str
    text: str

    @property
    def summary(self) -> str:
        return self.text.partition("\n")[0].lstrip("# ")


def examples(names: Sequence[str] = ()) -> list[Example]:
    """The examples named, or all of them."""
    entries = files("srch.models").iterdir()
    gallery = {entry.name.removesuffix(".srch"): entry for entry in entries if entry.name.endswith(".srch")}
    chosen = [name.removesuffix(".srch") for name in names] or sorted(gallery)
    for name in chosen:
        if name not in gallery:
            advice = did_you_mean(name, gallery) or "`srch examples` lists them."
            raise UsageError(f"There is no example `{name}`.", advice)
    return [Example(name, gallery[name].read_text(encoding="utf-8")) for name in chosen]


def copy_examples(chosen: Sequence[Example], folder: Path) -> list[Path]:
    """Write examples into a folder. If that would replace someone's own text, write nothing."""
    targets = {folder / f"{example.name}.srch": example.text for example in chosen}
    try:
        for path, text in targets.items():
            if path.exists() and read_text(path) != text:
                raise UsageError(
                    f"`{path}` exists, with other contents.", "Move it, or copy to another folder."
                )
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in targets.items():
            if not path.exists():
                write_whole(str(path), text)
    except OSError as error:
        raise UsageError(f"Cannot write to `{folder}`: {error.strerror}.", "Choose another folder.") from None
    return list(targets)
