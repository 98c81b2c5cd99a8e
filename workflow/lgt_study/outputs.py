"""The output folder, where no file is replaced or deleted unless a job wrote it just so."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lgt.errors import InputError
from lgt_study.digests import checksum, fingerprint

MANIFEST = "digests.json"


@dataclass(frozen=True)
class Output:
    folder: str

    @classmethod
    def of(cls, config: Path, chosen: str | None, is_default: bool) -> "Output":
        """The folder for a config's figures. Only the default config may have figures/."""
        folder = Path(chosen or ("figures" if is_default else config.stem)).expanduser()
        if not is_default and folder.resolve() == Path("figures").resolve():
            raise InputError(f"{config}: only the default config writes to figures/; set `output:`")
        if {"{", "}"} & set(str(folder)) or any(p.is_file() for p in [folder, *folder.parents]):
            raise InputError(f"{config}: '{folder}' cannot be the output folder; set `output:`")
        return cls(os.path.relpath(folder.resolve()))

    def __truediv__(self, name: str) -> str:
        return str(Path(self.folder, name))

    @property
    def work(self) -> str:
        """Its own folder of results: results/a+figs for a/figs."""
        name = self.folder.replace("%", "%25").replace("+", "%2B").replace(os.sep, "+")
        return f"results/{name if name.strip('.') else name + '+'}"

    def manifest(self) -> dict[str, Any]:
        """What the last whole run wrote. A file of that name with other contents is the user's."""
        try:
            recorded = json.loads(Path(self / MANIFEST).read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        ours = isinstance(recorded, dict) and {"config", "files", "sources"} <= recorded.keys()
        return recorded if ours else {}

    def mark(self, path: Path, content: bytes | None = None) -> Path:
        """An empty file that says: a job wrote this content under this name."""
        return Path(self.work, "written", fingerprint([path.name, checksum(path, content)]))

    def is_ours(self, path: Path) -> bool:
        """Whether a job wrote it, here or, as the manifest shows, in another checkout."""
        recorded = self.manifest()
        if path.name == MANIFEST:
            return bool(recorded)
        return path.is_file() and (
            self.mark(path).exists() or recorded.get("files", {}).get(path.name) == checksum(path)
        )

    def refuse_foreign(self, paths: Iterable[str]) -> None:
        for path in map(Path, paths):
            if path.parent == Path(self.folder) and path.exists() and not self.is_ours(path):
                raise InputError(
                    f"the run would overwrite {path}, which it did not write or which was edited "
                    "since; move that file, or set `output:` to another folder"
                )
