"""A config file as plain values.

Snakemake's own reading is YAML 1.1, where 1e6 is text and a repeated key wins silently.
"""

import re
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

from lgt.errors import InputError

MAX_VALUES = 100_000  # with every alias written out; the default config has about a thousand
WHOLE = re.compile(r"[0-9]{1,3}(\.[0-9]+)?[eE]\+?[0-9]{1,2}")  # as in 1e6 or 2.5e3


def parse(text: str, source: object) -> Any:
    """The values in some YAML, or an InputError that names the `source` and the line."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError
    from ruamel.yaml.reader import ReaderError

    yaml = YAML(typ="safe", pure=True)
    try:
        if (root := yaml.compose(text)) is None:
            return None
        _count(root, {})
        return yaml.constructor.construct_document(root)
    except MarkedYAMLError as error:
        line, problem = error.problem_mark.line + 1, error.problem.split(" with value")[0]
        if "duplicate" in problem:
            problem += "; remove or rename one"
        elif error.context and error.context_mark:
            problem += f", {error.context} from line {error.context_mark.line + 1}"
    except ReaderError as error:
        line, problem = text.count("\n", 0, error.position) + 1, error.reason
    except RecursionError:
        raise InputError(f"{source}: the values are nested too deeply") from None
    except ValueError as error:  # such as the date 2027-02-30
        raise InputError(f"{source}: {error}; put the value in quotes") from None
    raise InputError(f"{source}, line {line}: {problem}")


def _count(node: Any, counts: dict[int, int | None]) -> int:
    """How many values a node stands for. On the way, 1e6 becomes the whole number that it is."""
    from ruamel.yaml.composer import ComposerError

    if node.id == "scalar":
        value = node.tag.endswith(":float") and WHOLE.fullmatch(node.value) and Decimal(node.value)
        if value and value == int(value):
            node.tag, node.value = "tag:yaml.org,2002:int", str(int(value))
        return 1
    if id(node) not in counts:
        counts[id(node)] = None
        inside = node.value if node.id == "sequence" else [x for pair in node.value for x in pair]
        counts[id(node)] = 1 + sum(_count(child, counts) for child in inside)
    if (count := counts[id(node)]) is None:
        problem = f"the anchor &{node.anchor} refers to itself"
    elif count > MAX_VALUES:
        problem = f"this stands for {count:,} values, with its aliases; the limit is {MAX_VALUES:,}"
    else:
        return count
    raise ComposerError(None, None, problem, node.start_mark)


def read(path: Path) -> Any:
    try:
        content = path.read_bytes()
        return parse(content.decode("utf-8-sig"), path)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not UTF-8; save the file as UTF-8"
        ) from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def check_before_snakemake() -> None:
    """Exit if a `--configfile` is unreadable. Snakemake would name no line, or give a traceback."""
    from snakemake.cli import get_argument_parser

    if not any(word.startswith("--configf") for word in sys.argv):
        return
    try:
        for file in get_argument_parser().parse_known_args()[0].configfile or []:
            read(Path(file))
    except InputError as error:
        sys.exit(str(error))
