"""The shapes in GeoJSON, with the colours of the simplestyle convention."""

from typing import Any

import numpy as np

from terrain_demo.terrain.dem.placement import WGS84
from terrain_demo.world.layers.shapes import DOT, LINE, RING, ShapeList, Shapes, check_size, name_in
from terrain_demo.world.layers.style import Style, own_style
from terrain_demo.world.vector.geojson import (
    Geometry,
    Properties,
    declared_system,
    geometries,
    parse_documents,
    refusing_malformed,
)

_MAX_VALUES = 16_000_000  # a real file of the largest size has fewer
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
    return shapes_of(parse_documents(text, _MAX_VALUES), label, has_crs)


def shapes_of(documents: list[Any], label: str | None, has_crs: bool) -> Shapes:
    """Return the shapes of some GeoJSON objects. Coordinates that cannot be degrees have no known system."""
    shapes = ShapeList()
    with refusing_malformed():
        for geometry in geometries(documents, {}):
            _add(geometry, label, shapes)
        if not has_crs and (crs := declared_system(documents)):
            return shapes.finish(crs)
    found = shapes.finish(WGS84)
    return found if (np.abs(found.points) <= 361).all() else shapes.finish(None)


def _add(geometry: Geometry, label: str | None, shapes: ShapeList) -> None:
    kind, members, _, properties = geometry
    check_size(0, len(members))
    if kind == "point":
        colour, size = properties.get("marker-color"), _MARKER_SIZES.get(str(properties.get("marker-size")))
        style = own_style(colour=colour and str(colour), size=size)
        shapes.add(DOT, ([each] for each in members), style, name_in(properties, label))
    elif kind == "linestring":
        shapes.add(LINE, members, _style(properties))
    else:
        for rings in members:
            shapes.add(RING, rings, _style(properties))


def _style(properties: Properties) -> Style:
    return own_style(
        **{ours: str(properties[key]) for key, ours in _STYLE_KEYS.items() if properties.get(key) is not None}
    )
