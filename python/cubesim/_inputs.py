"""From Python's values to the documents and flags that the library takes."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any, Optional, Union

from . import _core
from ._errors import InputError

Path = Union[str, "os.PathLike[str]"]
Scenario = Union[Mapping[str, Any], Path]
Scenarios = Union[Scenario, Sequence["Scenarios"]]
Names = Union[str, Iterable[str], None]
# Keys with their values, or what follows the flag on the command line.
Settings = Union[Mapping[str, Any], str, Iterable[str], None]
Lines = Union[tuple[Optional[int], Optional[int]], str, None]
Flags = list[tuple[str, str]]

_PLAIN_WORD = re.compile(r"(?!null$)\w+", re.ASCII | re.IGNORECASE)
_YAML_TEXT = re.compile(r"\n|: |^\s*[{\[]|^\s*$")


def _json_value(value: Any) -> Any:
    if hasattr(value, "tolist"):  # The numbers and arrays of NumPy and PyTorch.
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, (Sequence, Set)) and not isinstance(value, (bytes, bytearray)):
        return list(value)
    raise TypeError(f"{value!r} is a {type(value).__name__}")


def _checked(text: str) -> str:
    if re.search("[\0\ud800-\udfff]", text):
        raise InputError(f"{text[:60]!r} is not text. Remove its NUL characters and lone surrogates.")
    return text


def yaml_of(value: Any) -> str:
    if isinstance(value, str) and _PLAIN_WORD.fullmatch(value):
        return value
    try:
        return _checked(json.dumps(value, ensure_ascii=False, default=_json_value))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"a scenario cannot hold this: {error}. Use numbers, strings, lists and mappings.") from None


def path_of(path: Path) -> bytes:
    encoded = os.fsencode(path) if isinstance(path, (str, os.PathLike)) else b""
    if not encoded or b"\0" in encoded:
        raise InputError(f"{path!r:.60} is not a path. Give a string or a pathlib.Path.")
    return b"./-" if encoded == b"-" else encoded  # To the library, "-" is a standard stream.


def documents_of(scenarios: Scenarios) -> list[_core.Document]:
    if isinstance(scenarios, Mapping):
        is_named = any(str(key).lower() == "name" for key in scenarios)
        named = scenarios if is_named else {"name": "scenario", **scenarios}
        return _core.parse_all(yaml_of(named), "")  # Without a file's name, messages give no line.
    if isinstance(scenarios, str) and _YAML_TEXT.search(scenarios) and not os.path.exists(scenarios):
        return _core.parse_all(_checked(scenarios), "scenario.yaml")
    if isinstance(scenarios, (str, os.PathLike)):
        return _core.read(path_of(scenarios))
    if isinstance(scenarios, (list, tuple)):
        return [document for scenario in scenarios for document in documents_of(scenario)]
    raise InputError(f"{scenarios!r:.60} is not a scenario. Give a mapping, YAML text, a path, or a list of them.")


def flags_of(**options: object) -> Flags:
    """Leaves out those that are None or False."""
    return [
        (name.replace("_", "-"), "" if value is True else _checked(str(value)))
        for name, value in options.items()
        if value is not None and value is not False
    ]


def repeated(flag: str, texts: Names) -> Flags:
    if texts is None:
        return []
    each = texts if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]
    return [(flag, _checked(str(text))) for text in each]


def setting_flags(flag: str, settings: Settings) -> Flags:
    if isinstance(settings, Mapping):
        settings = [f"{key}={yaml_of(value)}" for key, value in settings.items()]
    return repeated(flag, settings)


def _value_list(values: Any) -> str:
    if isinstance(values, str):
        return values
    is_one_value = isinstance(values, Mapping) or not isinstance(values, Iterable)
    return ",".join(map(yaml_of, [values] if is_one_value else values))


def axis_flags(flag: str, axes: Settings) -> Flags:
    if isinstance(axes, Mapping):
        axes = [f"{key}={_value_list(values)}" for key, values in axes.items()]
    return repeated(flag, axes)


def span_text(span: object, separator: str) -> object:
    """A pair as the command line writes it, where None is an open end."""
    if not isinstance(span, (list, tuple)):
        return span
    return separator.join("" if end is None else str(end) for end in span)
