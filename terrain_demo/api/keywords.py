"""Turns the values that a Python program passes into those that the command line gives."""

import datetime
import numbers
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from copy import copy
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from terrain_demo.api import values
from terrain_demo.api.layers import layer_list
from terrain_demo.base.errors import UserError
from terrain_demo.base.setting_kinds import Choice, Date, Hour, OptionalFile
from terrain_demo.settings import DECLARED, Settings, canonical
from terrain_demo.terrain.dem.formats.cover_array import CoverArray
from terrain_demo.terrain.dem.formats.drape_array import DrapeArray
from terrain_demo.terrain.dem.formats.numpy_file import HeightArray
from terrain_demo.world.world import LandSource

Value = TypeVar("Value")

_MAX_PARTS = 100  # of one value, such as a camera
_OPTION = re.compile(
    r"(?<!\S)--(antialias|distance|error|fit|fps|frames|heading|look-at|music|overwrite"
    r"|path|radius|range|region|samples|seconds|size|step|texture)\b"
)
_ARRAYS = {"COVER": CoverArray, "DRAPE": DrapeArray}
_SWITCHES = {"look-at": "look_at", "music": "with_music=True", "overwrite": "overwrite=True"}


def land_source(land: Any) -> LandSource:
    """Return the files that `land` names, or a copy of its heights. No files means the built-in world."""
    if land is None:
        return []
    if isinstance(land, str | os.PathLike):
        return [file_name("land", land)]
    if isinstance(land, Iterator | Set):  # such as the result of Path.glob
        land = list(land)
    if isinstance(land, list | tuple) and all(isinstance(each, str | os.PathLike) for each in land):
        if not land:
            raise UserError("the list of files is empty. Give at least one, or None for the built-in world.")
        return [file_name("land", each) for each in land]
    return HeightArray(land)


def file_name(keyword: str, value: object) -> Path:
    """Return an absolute path, which still holds after the program changes its folder."""
    if not isinstance(value, str | os.PathLike) or not (name := os.fsdecode(value)) or "\0" in name:
        raise UserError(f"{keyword}: {value!r:.60} is not a file's name.")
    return Path(os.path.expanduser(name)).absolute()  # noqa: PTH111 - Path's own raises for an unknown ~name


def parsed(keyword: str, value: object, parse: Callable[[str], Value]) -> Value:
    """Check a keyword's value with the parser of its command-line option."""
    text = _as_text(keyword, value)
    try:
        return parse(text)
    except UserError as error:
        raise UserError(f"{keyword}: {error}.") from None


def with_keywords(settings: Settings, keywords: Mapping[str, object]) -> Settings:
    """Return a copy of the settings, changed by keywords. `size` stands for the width and the height."""
    changed, keywords = copy(settings), dict(keywords)
    if (size := keywords.pop("size", None)) is not None:
        keywords["screen_width"], keywords["screen_height"] = parsed("size", size, values.size)
    for name, value in keywords.items():
        if canonical(name) == "LAYERS" and not isinstance(value, str | None):
            changed.set(name, "none", source="Python")
            changed.layers = layer_list(value, file_name)
            continue
        kind = _ARRAYS.get(canonical(name))
        is_array = kind and hasattr(value, "__array__") and not isinstance(value, str)
        changed.set(name, "none" if is_array else _setting_text(name, value), Path.cwd(), source="Python")
        if kind and is_array:
            setattr(changed, name.lower(), kind(np.asanyarray(value)))
    return changed


def naming_keywords(message: str) -> str:
    """Reword a message that names command-line options, so that it names their keywords."""
    return _OPTION.sub(lambda found: f"`{_SWITCHES.get(found[1], found[1])}`", message)


def _setting_text(name: str, value: object) -> str:
    kind = DECLARED[canonical(name)].metadata["kind"]
    if value is None:
        return "none" if isinstance(kind, OptionalFile) and "auto" not in kind.words else "auto"
    if isinstance(value, bool | np.bool_) and isinstance(kind, Choice) and {"0", "1"} <= {*kind.options}:
        return str(int(value))
    if isinstance(value, datetime.datetime) and isinstance(kind, Date | Hour):
        value = value.date() if isinstance(kind, Date) else value.timetz()
    if isinstance(value, datetime.time) and value.tzinfo:
        raise UserError(f"{name} goes by the sun, which is highest at 12. Give a time with no time zone.")
    return _as_text(name, value)


def _as_text(keyword: str, value: object) -> str:
    """Write a value as it would be typed, with commas between the parts of a sequence."""
    if isinstance(value, os.PathLike):
        return str(file_name(keyword, value))
    if isinstance(value, str | numbers.Number | np.generic | datetime.date | datetime.time):
        text = str(value)  # the shortest that reads back, so that float32's 0.1 is 0.1
        if "\0" not in text:
            return text if isinstance(value, str) else text.removesuffix(".0")
    elif hasattr(value, "__array__"):
        if (array := np.asarray(value)).size <= _MAX_PARTS:
            return _as_text(keyword, list(array.flat))
    elif isinstance(value, Sequence) and not isinstance(value, bytes | range) and len(value) <= _MAX_PARTS:
        return ",".join(_as_text(keyword, each) for each in value)
    raise UserError(f"{keyword} cannot be this {type(value).__name__}. Give a number, text or a file's name.")
