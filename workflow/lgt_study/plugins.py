"""Code that a config names, such as "mylab:Pairs" or sklearn.svm.SVC, and its options."""

import inspect
import json
import os
import pkgutil
import re
import sys
import traceback
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, model_validator

from lgt.errors import InputError
from lgt_study.digests import code, watched
from lgt_study.spec import Spec, unknown

FOLDERS = [Path()]  # where a user's modules may lie


def look_in(folder: Path) -> None:
    """Take modules from the config's folder first, and then from the working one."""
    FOLDERS[:] = [folder, Path()]


def explained(error: BaseException) -> str:
    """An exception from a user's code, in one line with its place."""
    frames = traceback.extract_tb(error.__traceback__)
    roots = tuple(str(folder.resolve()) for folder in FOLDERS)
    own = [f for f in frames[1:] if f.filename.startswith(roots) and "-packages" not in f.filename]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())}{place}"


def resolve(reference: Any) -> Any:
    """The class or function that MODULE:NAME or MODULE.NAME stands for."""
    if not re.fullmatch(r"\w[\w.]*[:.][\w.]*\w", str(reference)) or ".py:" in reference:
        raise InputError(f'write "MODULE:NAME", such as "mylab:Pairs", not {reference!r}')
    top = re.split("[:.]", reference)[0]
    for folder in map(Path.resolve, FOLDERS):
        if (folder / f"{top}.py").is_file() or any(folder.glob(f"{top}/*.py")):
            sys.path[:0] = {str(folder)} - {*sys.path[:1]}
            break
    try:
        found = pkgutil.resolve_name(reference)
    except Exception as error:
        raise InputError(f"cannot import {reference}: {explained(error)}") from None
    if not callable(found):
        raise InputError(f"{reference} is not a class or a function")
    return found


@cache
def parameters(function: Any) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(function).parameters


def check_keys(takes: Mapping[str, Any], given: Collection[str], filled: Collection[str]) -> None:
    """Refuse options that are not parameters, or that leave one without a value."""
    named = {key: p for key, p in takes.items() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    open_ended = any(p.kind == p.VAR_KEYWORD for p in takes.values())
    if strays := [key for key in given if key not in named and not open_ended]:
        raise InputError("; ".join(unknown("key", key, named) for key in strays))
    if missing := [
        k for k, p in named.items() if p.default is p.empty and k not in {*given, *filled}
    ]:
        raise InputError(f"the key {missing[0]} is missing; add it")


def construct(value: Any) -> Any:
    """An option's value, in which each {class: NAME, …} has become an object."""
    if isinstance(value, list):
        return [construct(item) for item in value]
    if not isinstance(value, dict):
        return value
    # JSON has turned the keys of a mapping such as class_weight into text.
    given: dict[Any, Any] = {
        int(k) if re.fullmatch(r"-?\d+", k) else k: construct(v) for k, v in value.items()
    }
    if "class" not in given:
        return given
    function = resolve(name := given.pop("class"))
    check_keys(parameters(function), list(map(str, given)), ())
    try:
        built = function(**given)
        # scikit-learn would check the values only at the first fit.
        if hasattr(built, "_parameter_constraints"):
            built._validate_params()
    except Exception as error:
        raise InputError(f"{name}: {explained(error)}") from None
    return built


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each plain value in some options, with its dotted path. `class` has its mapping's path."""
    if not isinstance(value, dict):
        yield path, value
        return
    for key, item in value.items():
        yield from leaves(item, path if key == "class" else f"{path}.{key}".lstrip("."))


def _texts(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Each text in some options, even inside a list, with its key."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict | list):
        for inner, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(item, str(inner))


class Plugin(Spec):
    """A mapping that names code. Its other keys are that code's options."""

    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _as_a_job_reads_it(cls, raw: Any) -> Any:
        return json.loads(json.dumps(raw, default=str))

    @property
    def options(self) -> dict[str, Any]:
        return self.model_extra or {}

    def digests(self, *references: str) -> dict[str, str]:
        """Of the code that it names, and of each file that an option names."""
        texts = list(_texts(self.options))
        named = [*references, *(text for key, text in texts if key == "class")]
        files = {text: watched(Path(text)) for _, text in texts if os.path.isfile(text)}  # noqa: PTH113
        return code(name.replace(":", ".") for name in named) | files
