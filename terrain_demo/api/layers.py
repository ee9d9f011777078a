"""The value of the `layers` keyword: files, arrays, GeoJSON or objects that offer it, and their styles."""

import os
from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from terrain_demo.base.errors import UserError, suggestion
from terrain_demo.base.setting_kinds import FileList
from terrain_demo.world.fingerprint import digest
from terrain_demo.world.layers.entries import MAX_LAYERS, OPTIONS, LayerEntry, is_option
from terrain_demo.world.layers.geojson import shapes_of
from terrain_demo.world.layers.shapes import (
    DOT,
    LINE,
    RING,
    ShapeList,
    Shapes,
    check_size,
    name_in,
)
from terrain_demo.world.vector.systems import described_system
from terrain_demo.world.vector.values import VectorError

_KINDS = {"points": DOT, "line": LINE, "area": RING}
_DATA_KEYS = ("file", "features", *_KINDS)

FileNamer = Callable[[str, object], Path]


def layer_list(value: Any, file_name: FileNamer) -> FileList:
    """Return LAYERS for one layer or a list of them. Arrays are copied."""
    value = list(value) if isinstance(value, Iterator | Set) else value
    is_list = isinstance(value, list | tuple) and not (value and _is_position(value[0]))
    if is_list and len(value) > MAX_LAYERS:
        raise UserError(
            f"layers has {len(value):,} entries; the limit is {MAX_LAYERS}. Put shapes in one layer."
        )
    try:
        entries = [_entry(each, file_name) for each in (value if is_list else [value])]
    except (VectorError, UserError) as error:
        raise UserError(f"layers: {error}") from None
    return FileList.of(entries, map(_text, entries))


def _is_position(value: object) -> bool:
    return isinstance(value, list | tuple | np.ndarray) and np.ndim(value[0] if len(value) else [[]]) == 0


def _entry(given: Any, file_name: FileNamer) -> LayerEntry:
    if isinstance(given, str | os.PathLike):
        given = {"file": given}
    elif hasattr(given, "__geo_interface__") or (isinstance(given, Mapping) and "type" in given):
        given = {"features": given}
    elif not isinstance(given, Mapping):
        given = {"line": given}
    known = (*_DATA_KEYS, "names", *OPTIONS)
    for key in given:
        if not (key in known or is_option(key)):
            raise UserError(
                f"{key!r:.60} is not known.{suggestion(str(key), known)} Allowed: {', '.join(known)}."
            )
    if len(keys := [key for key in _DATA_KEYS if key in given]) != 1:
        raise UserError(f"a layer needs just one of {', '.join(_DATA_KEYS)}.")
    if "names" in given and keys != ["points"]:
        raise UserError("`names` are for `points`. For a file or features, give the property as `label`.")
    entry, data = LayerEntry(Path()), given[keys[0]]
    for key, value in given.items():
        entry = entry.with_option(key, _option_text(value)) if is_option(key) else entry
    if keys == ["file"]:
        return replace(entry, data=file_name("file", data))
    if keys == ["features"]:
        return replace(entry, data=_features(data, entry))
    return replace(entry, data=_array(keys[0], data, given.get("names")))


def _option_text(value: object) -> str:
    """Write a value as a world file would. A colour may be three or four shares, or whole numbers to 255."""
    if isinstance(value, list | tuple | np.ndarray) and (parts := np.asarray(value)).dtype.kind in "uif":
        parts = parts * 255 if (parts <= 1).all() else parts
        if parts.shape in ((3,), (4,)) and ((parts >= 0) & (parts <= 255)).all():
            return "#" + bytes(np.rint(parts).astype(np.uint8)).hex()
    return str(value)


def _features(data: Any, entry: LayerEntry) -> Shapes:
    """An object's coordinates are in its own `crs` if it has one, as a GeoDataFrame does."""
    members = data if isinstance(data, list | tuple) and data else [data]
    documents = [getattr(each, "__geo_interface__", each) for each in members]
    shapes = shapes_of(documents, entry.label, entry.crs is not None)
    if hasattr(crs := getattr(data, "crs", None), "to_wkt") and crs is not None:
        return replace(shapes, crs=described_system(crs.to_wkt(), "its crs"))
    return (
        shapes if isinstance(documents[0], Mapping) and "crs" in documents[0] else replace(shapes, crs=None)
    )


def _array(key: str, data: Any, names: Any) -> Shapes:
    try:
        rows = np.atleast_2d(np.ma.filled(np.ma.asarray(data, np.float64), np.nan))
    except (TypeError, ValueError):
        rows = np.empty(0)
    if rows.ndim != 2 or rows.shape[1] not in (2, 3):
        found = (
            f"has shape {rows.shape}" if rows.ndim > 1 else f"is a {type(data).__name__} of something else"
        )
        raise UserError(
            f"`{key}` takes numbers of shape (n, 2), with a row of NaN between parts, and this {found}."
        )
    shapes, gaps = ShapeList(), np.flatnonzero(np.isnan(rows[:, :2]).any(axis=1))
    check_size(len(rows), len(rows) if key == "points" else len(gaps))
    if key != "points":
        shapes.add(_KINDS[key], np.split(rows, gaps))
        return shapes.finish(None)
    names = [""] * len(rows) if names is None else np.atleast_1d(np.asarray(names, object)).tolist()
    if len(names) != len(rows):
        raise UserError(f"there are {len(names):,} names for {len(rows):,} points. Give one for each.")
    for row, name in zip(rows[:, None], names, strict=True):
        shapes.add(DOT, [row], name=name_in({"name": name}, None))
    return shapes.finish(None)


def _text(entry: LayerEntry) -> str:
    """Return text that differs whenever the entry does, since settings are compared by their text."""
    options = replace(entry, data=Path())
    if isinstance(data := entry.data, Path):
        return str(data) if options == LayerEntry(Path()) else f"{data} {digest(options)[:16]}"
    arrays = data.points.ravel().data, data.parts.view(np.int64).data
    return f"array {digest(options, data.styles, data.names, data.crs, *arrays)[:16]}"
