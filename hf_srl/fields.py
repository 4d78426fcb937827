"""Checked access to the values of a JSON object or dataset row. Errors name the key."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from numbers import Integral, Real
from reprlib import repr as brief
from typing import Any

from hf_srl.errors import SrlError

_KIND_NAMES = {str: "a string", int: "a whole number", float: "a number", bool: "true or false"}


def optional(kind: type, record: Mapping[str, Any], key: str) -> Any:
    value = record.get(key)
    return None if value is None else scalar(kind, value, key)


def scalar(kind: type, value: Any, key: str) -> Any:
    if type(value) is kind:
        return value
    if value is None:
        raise SrlError(f'"{key}" is missing. Give {_KIND_NAMES[kind]}.')
    # Pandas turns a column of whole numbers into floats as soon as one of them is null.
    if kind is int and isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    # NumPy's numbers, as in a dataset row with a format set, become Python's.
    accepted: Any = {int: Integral, float: Real}.get(kind, kind)
    if isinstance(value, accepted) and not isinstance(value, bool):
        with suppress(OverflowError):
            return kind(value)
    raise SrlError(f'"{key}" holds {brief(value)} where {_KIND_NAMES[kind]} belongs.')


def position(value: Any, key: str, size: int) -> int:
    position = scalar(int, value, key)
    if not 0 <= position < size:
        raise SrlError(
            f'"{key}" is {position}, outside the sentence\'s {size} words. Words count from 0.'
        )
    return position


def sequence(values: Any, key: str, size: int | None = None) -> list[Any]:
    if type(values) is not list:
        if values is None:
            raise SrlError(f'"{key}" is missing. Give a list, even an empty one.')
        if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
            raise SrlError(f'"{key}" holds {brief(values)} where a list belongs.')
        values = list(values)
    if size is not None and len(values) != size:
        raise SrlError(f'"{key}" has {len(values)} entries for {size} words. Give one a word.')
    return values


def list_of(kind: type, values: Any, key: str, size: int | None = None) -> list[Any]:
    values = sequence(values, key, size)
    if set(map(type, values)) <= {kind}:
        return list(values)
    return [scalar(kind, value, key) for value in values]


def objects(values: Any, key: str) -> list[Mapping[str, Any]]:
    values = sequence(values, key)
    for value in values:
        if type(value) is not dict and not isinstance(value, Mapping):
            raise SrlError(f'"{key}" holds {brief(value)} where an object belongs.')
    return values
