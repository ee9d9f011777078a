"""GeoJSON (RFC 7946), with the `crs` of the 2008 format and the colours of the simplestyle convention."""

import json
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from terrain_demo.terrain.dem.placement import WGS84
from terrain_demo.world.layers.shapes import (
    DOT,
    LINE,
    RING,
    LayerError,
    ShapeList,
    Shapes,
    check_size,
    name_in,
)
from terrain_demo.world.layers.style import Style, own_style
from terrain_demo.world.layers.systems import named_system

_MAX_VALUES = 16_000_000  # a real file of the largest size has fewer
_BETWEEN = re.compile(r"[\s\0\x1a\x1e]*")  # documents, in a file that has a feature on each line
_MARKER_SIZES = {"small": "6", "large": "13"}
_STYLE_KEYS = {
    "stroke": "colour",
    "stroke-width": "width",
    "stroke-opacity": "opacity",
    "fill": "fill",
    "fill-opacity": "fill_opacity",
}


def read_geojson(text: str, label: str | None, has_crs: bool) -> Shapes:
    """`label` is the property that names a point. With `has_crs`, the file's own is not needed."""
    if text.count(",") + text.count("[") + text.count("{") > _MAX_VALUES:
        raise LayerError(f"is over the limit of {_MAX_VALUES:,} JSON values. Export a part of it.")
    decoder, documents, at = json.JSONDecoder(object_hook=_compact, strict=False), [], 0
    try:
        while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text):
            document, at = decoder.raw_decode(text, gap.end())
            documents.append(document)
    except (RecursionError, ValueError) as error:
        cause = f"{error.msg}, at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else error
        raise LayerError(f"is not a whole GeoJSON file ({cause!s:.80}). Export it again.") from error
    return shapes_of(documents, label, has_crs)


def shapes_of(documents: list[Any], label: str | None, has_crs: bool) -> Shapes:
    """Return the shapes of some GeoJSON objects. Coordinates that cannot be degrees have no known system."""
    shapes = ShapeList()
    try:
        _add(documents, {}, label, shapes)
        crs = documents[0].get("crs") if isinstance(documents[0], Mapping) and not has_crs else None
        if crs := (crs.get("properties") or {}) if isinstance(crs, Mapping) else crs:
            name = crs if isinstance(crs, str) else crs.get("name") or crs.get("code") or crs.get("href")
            return shapes.finish(named_system(str(name)))
    except (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError) as error:
        raise LayerError("is not valid GeoJSON: a feature or its coordinates are malformed.") from error
    found = shapes.finish(WGS84)
    return found if (np.abs(found.points) <= 361).all() else shapes.finish(None)


def _compact(node: dict[str, Any]) -> dict[str, Any]:
    """Turn a geometry's lists into an array as soon as it is parsed, which takes a tenth of the memory."""
    if isinstance(coordinates := node.get("coordinates"), list):
        try:
            node["coordinates"] = np.array(coordinates, np.float64)
        except (OverflowError, TypeError, ValueError):  # its parts differ in length
            return node
    return node


def _add(node: Any, properties: Mapping[str, Any], label: str | None, shapes: ShapeList) -> None:
    if isinstance(node, list | tuple):
        for each in node:
            _add(each, properties, label, shapes)
    elif node and (coordinates := node.get("coordinates")) is not None:
        _add_geometry(node["type"].lower(), coordinates, properties, label, shapes)
    elif node and node.get("type") == "Topology":
        raise LayerError("is TopoJSON. Convert it to GeoJSON.")
    elif node:
        own = {} if "features" in node else node.get("properties") or properties
        _add(node.get("features") or node.get("geometries") or node.get("geometry"), own, label, shapes)


def _add_geometry(
    kind: str, coordinates: Any, properties: Mapping[str, Any], label: str | None, shapes: ShapeList
) -> None:
    members = coordinates if kind.startswith("multi") else [coordinates]
    check_size(0, len(members))
    if kind in ("point", "multipoint"):
        colour, size = properties.get("marker-color"), _MARKER_SIZES.get(str(properties.get("marker-size")))
        style = own_style(colour=colour and str(colour), size=size)
        shapes.add(DOT, ([each] for each in members), style, name_in(properties, label))
    elif kind in ("linestring", "multilinestring"):
        shapes.add(LINE, members, _style(properties))
    elif kind in ("polygon", "multipolygon"):
        for rings in members:
            shapes.add(RING, rings, _style(properties))
    else:
        raise LayerError(f"has a geometry of type {kind!r:.40}, which GeoJSON does not.")


def _style(properties: Mapping[str, Any]) -> Style:
    return own_style(
        **{ours: str(properties[key]) for key, ours in _STYLE_KEYS.items() if properties.get(key) is not None}
    )
