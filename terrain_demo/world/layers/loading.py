"""Reading the layers that a world file and LAYERS name, and placing them on a land."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from terrain_demo.base.errors import UserError, say
from terrain_demo.base.geometry import Floats
from terrain_demo.terrain.dem.globe import Globe
from terrain_demo.terrain.dem.placement import DEGREES
from terrain_demo.terrain.heightfield import Land
from terrain_demo.world.layers.entries import MAX_LAYERS, LayerEntry
from terrain_demo.world.layers.formats import read_shapes
from terrain_demo.world.layers.layer import Layer, make_layer
from terrain_demo.world.layers.paths import Paths
from terrain_demo.world.layers.projection import on_map
from terrain_demo.world.layers.shapes import MAP, MAX_POINTS, Shapes
from terrain_demo.world.vector.on_land import corners_of, off_the_map
from terrain_demo.world.vector.values import VectorError

_MAX_CROSSINGS = 50_000
_ENDLESS_REACH = 1e6  # metres from the origin; a ribbon's places repeat at four times that


def load_layers(
    entries: Sequence[LayerEntry], land: Land, globe: Globe | None, under: list[Layer], sources: list[Path]
) -> list[Layer]:
    """Return `under` with the entries' layers on top. Their files go into `sources`, even if unreadable."""
    corners = corners_of(land, _ENDLESS_REACH)
    layers = list(under)
    for entry in entries:
        name = str(entry.data) if isinstance(entry.data, Path) else f"layer {len(layers) + 1}"
        try:
            _add(entry, name, globe, corners, sources, layers)
        except (VectorError, UserError) as error:
            message = str(error) if isinstance(error, UserError) else f"{name}: {error}"
            raise entry.value.error(message) if entry.value else UserError(message) from error
    return layers


def _add(
    entry: LayerEntry,
    name: str,
    globe: Globe | None,
    corners: Floats,
    sources: list[Path],
    layers: list[Layer],
) -> None:
    """Add an entry's layers to the list."""
    tables = read_shapes(entry.data, entry, sources) if isinstance(entry.data, Path) else [entry.data]
    if not (tables := [each for each in tables if len(each.parts)]):
        say(f"{name}: has no points, lines or areas, so nothing of it is drawn.")
        return
    before = len(layers)
    for shapes in tables:
        title = f": {shapes.title}" if len(tables) > 1 and shapes.title else ""
        placed, assumption = on_map(
            shapes, entry.crs or shapes.crs, globe, corners, not isinstance(entry.data, Path)
        )
        if assumption:
            say(f"{name}{title}: {assumption}")
        if entry.label and not shapes.names:
            say(f"{name}{title}: has no point with a {entry.label!r:.60} to be its label.")
        if placed:
            _check_length(placed.paths)
            layers.append(make_layer(Path(name).name + title, shapes, placed, entry, len(layers), corners))
        if len(layers) > MAX_LAYERS or sum(each.point_count for each in layers) > 2 * MAX_POINTS:
            limit = f"{MAX_LAYERS} layers" if len(layers) > MAX_LAYERS else f"{2 * MAX_POINTS:,} points"
            raise VectorError(f"brings the land over the limit of {limit}. Give fewer.")
    if len(layers) == before:
        raise VectorError(_off_the_map(tables[0], entry.crs or tables[0].crs, globe, corners))


def _check_length(paths: Paths) -> None:
    """Refuse a scribble. Each page that its lines cross would take seconds to paint."""
    if paths.lengths.sum() > _MAX_CROSSINGS * np.ptp(paths.points[:, :2], axis=0).max():
        raise VectorError(
            f"is over the limit for a layer: its lines are {_MAX_CROSSINGS:,} times as long as it is wide. "
            "Export a part of it."
        )


def _off_the_map(shapes: Shapes, crs: str | None, globe: Globe | None, corners: Floats) -> str:
    x, y = shapes.points[:1].T
    if globe and crs and crs != MAP:
        longitude, latitude = DEGREES.locate(DEGREES._replace(crs=crs), x, y)
        if abs(latitude[0]) <= 90 and abs(longitude[0]) <= 360:
            return off_the_map(latitude[0], longitude[0], globe, corners)
    start = f"is wholly off the map. It starts at {x[0]:.10g}, {y[0]:.10g}"
    if globe and crs != MAP:
        cause = (
            "which its coordinate system cannot hold"
            if crs
            else "in a coordinate system that it does not name"
        )
        return (
            f"{start}, {cause}. Give it a .prj, or a `crs` such as EPSG:32612 in a world file or in Python."
        )
    return f"{start}, and the land reaches to {corners[1, 0]:.0f}, {corners[1, 1]:.0f} m."
