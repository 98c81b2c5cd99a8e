"""The source files that a job depends on, found by following imports."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from importlib.util import resolve_name
from pathlib import Path

from lgt_study import ROOT

FOLDERS = {
    "lgt": Path(str(files("lgt"))),
    "lgt_study": ROOT / "workflow" / "lgt_study",
    "scripts": ROOT / "scripts",
}

# Imports that are not followed: from a module, to those that start with a prefix.
UNFOLLOWED = {
    # The default method. A job always names its own.
    "lgt.recovery": "lgt.guided",
    # Registries. A job adds the modules that it takes from them.
    "lgt_study.algorithms": "lgt_study.algorithms.",
    "lgt_study.datasets": "lgt_study.datasets.",
    "lgt_study.figures": "lgt_study.figures.",
}


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@cache
def _file(module: str) -> Path | None:
    package, *parts = module.split(".")
    # A capital marks a class, which some file systems would take for a module: lgt.Oracle.
    if package not in FOLDERS or not module.islower():
        return None
    base = FOLDERS[package].joinpath(*parts)
    return next(filter(Path.is_file, (base / "__init__.py", base.with_suffix(".py"))), None)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


@cache
def _read(module: str) -> tuple[dict[str, str], set[str]]:
    """A module's checksum, with that of its template, and the modules it imports anywhere."""
    file = _file(module)
    assert file is not None, module
    package = module if file.stem == "__init__" else module.rpartition(".")[0]
    imported = set()
    for node in _statements(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{parent}.{alias.name}" for alias in node.names]
            imported |= {name if _file(name) else parent for name in names}
    skip = UNFOLLOWED.get(module, ())
    top = FOLDERS[module.partition(".")[0]].parent
    paths = [file, *file.parent.glob(f"{file.stem}.typ")]
    return (
        {path.relative_to(top).as_posix(): checksum(path) for path in paths},
        {name for name in imported if _file(name) and not name.startswith(skip)},
    )


def sources(modules: Iterable[str]) -> dict[str, str]:
    """The checksum of each file that `modules` import, directly or not.

    A package's `__init__` counts only where names are taken from it. Otherwise everything would
    depend on everything, through `lgt/__init__.py`.
    """
    found: dict[str, str] = {}
    waiting, seen = set(modules), set()
    while waiting:
        seen.add(module := waiting.pop())
        checksums, imported = _read(module)
        found |= checksums
        waiting |= imported - seen
    return dict(sorted(found.items()))
