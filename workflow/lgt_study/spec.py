"""What every part of a config shares: strict keys, limits and sweeps."""

import math
from difflib import get_close_matches
from itertools import product
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

MAX_SWEEP = 1_000


def unknown(kind: str, name: object, known: Any) -> str:
    """The message for a name that is not among the `known`."""
    folded = {option.lower(): option for option in known}
    nearest = [folded[word] for word in get_close_matches(str(name).lower(), folded, n=1)]
    choice = f"choose from {', '.join(known)}" if known else "remove it"
    fix = f"did you mean '{nearest[0]}'?" if nearest else choice
    return f"unknown {kind} '{name}'; {fix}"


class Spec(BaseModel):
    """A mapping in the config."""

    model_config = ConfigDict(
        frozen=True, defer_build=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, raw: Any) -> Any:
        if not isinstance(raw, dict):
            raise ValueError(f"write keys and values here, from: {', '.join(cls.model_fields)}")
        strays = [key for key in raw if key not in cls.model_fields]
        if strays and cls.model_config.get("extra") != "allow":
            raise ValueError("; ".join(unknown("key", key, cls.model_fields) for key in strays))
        return raw


def between(least: int | float, most: int | float, *words: str) -> BeforeValidator:
    """A number within limits, or one of some `words`. It must be whole if both limits are."""
    whole = isinstance(least + most, int)

    def check(value: Any) -> Any:
        if value in words:
            return value
        if type(value) not in (int, float) or not least <= value <= most or (whole and value % 1):
            wanted = [f"a {'whole ' * whole}number from {least:,} to the limit of {most:,}"]
            raise ValueError(f"write {' or '.join([*wanted, *map(repr, words)])}, not {value!r}")
        return int(value) if whole else value

    return BeforeValidator(check)


def one_of(kind: str, known: Any) -> AfterValidator:
    """A name among the `known`."""

    def check(name: str) -> str:
        if name not in known:
            raise ValueError(unknown(kind, name, known))
        return name

    return AfterValidator(check)


def listed(value: Any) -> list[Any]:
    if value == []:
        raise ValueError("the list is empty; give at least one value")
    return value if isinstance(value, list) else [value]


def _is_one_value(entry: dict[str, Any], key: str) -> bool:
    """Whether a list is one value, and no sweep: a table's `drop`, or Algorithm 1's own sizes."""
    if key == "sizes" and entry.get("algorithm") == "adplgt":
        return all(type(size) in (int, float) or size == "rest" for size in entry[key])
    return key == "drop" and "table" in entry


def _expand(raw: Any) -> list[Any]:
    """Every combination of the lists in a mapping, at any depth, or in each of several."""
    points = []
    for entry in listed(raw):
        if not isinstance(entry, dict):
            points.append(entry)
            continue
        choices = [
            [value]
            if value == [] or (isinstance(value, list) and _is_one_value(entry, key))
            else _expand(value)
            for key, value in entry.items()
        ]
        if (count := len(points) + math.prod(map(len, choices))) > MAX_SWEEP:
            raise ValueError(f"the lists make {count:,} combinations; the limit is {MAX_SWEEP:,}")
        points += [dict(zip(entry, values, strict=True)) for values in product(*choices)]
    return points


def _distinct(points: list[Any]) -> list[Any]:
    return list({repr(point): point for point in points}.values())


T = TypeVar("T")
# One value or a list of them. In a mapping, each list is swept in turn.
Sweep = Annotated[list[T], BeforeValidator(_expand), AfterValidator(_distinct)]
