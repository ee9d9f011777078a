"""Views of how it works: surfaces coloured by what was chosen for them, and the octree's boxes."""

import colorsys
import zlib
from typing import NamedTuple

import numpy as np

from terrain_demo.assets.textures.texture import Texture
from terrain_demo.base.geometry import Floats, Floats32, Ints, Point, View
from terrain_demo.lod.quadtree import Quadtree
from terrain_demo.lod.selection import PAGE_LEVEL_SHIFT
from terrain_demo.settings import Settings
from terrain_demo.visibility.draw_list import Batch, DrawList, Tinted
from terrain_demo.visibility.octree import Octree

_PLAIN = (0.7, 0.7, 0.7)
_CORNERS = (np.arange(8)[:, None] >> np.arange(3)) & 1
_EDGES = [(corner, corner | axis) for corner in range(8) for axis in (1, 2, 4) if not corner & axis]


class TextureLevels(NamedTuple):
    """What the texture view shows."""

    loaded: dict[Texture, int]
    pages: Ints  # for each slot of the surface cache, the level that its page was baked from


def level_colour(level: int) -> Point:
    """Return red for 0, then round the rainbow in steps that are easy to tell apart."""
    return colorsys.hsv_to_rgb(level * 0.14 % 1, 0.8, 1.0)


def material_colour(name: str) -> Point:
    named = {"ground": 0.1, "plants": 0.33, "water": 0.6}
    return colorsys.hsv_to_rgb(named.get(name, zlib.crc32(name.encode()) * 0.618034 % 1), 0.75, 1.0)


def legend(draw_list: DrawList, tree: Quadtree, settings: Settings) -> list[tuple[str, Point]]:
    """Return the text and the colour of each line of the debug view's legend."""
    if settings.debug_view == "lod":
        levels = np.unique(np.maximum(tree.nodes["level"][draw_list.tiles], 0)).tolist()
        cells = (float(f"{max(tree.land.cell) * 2**each:.4g}") for each in levels)
        return [
            (f"level {each}\t{cell:,.10g} m", level_colour(each))
            for each, cell in zip(levels, cells, strict=True)
        ]
    if settings.debug_view == "material":
        batches = sorted(draw_list.batches, key=lambda batch: -batch.triangles)[:16]
        return [
            (f"{each.material.name}\t{each.triangles:,}", material_colour(each.material.name))
            for each in batches
        ]
    if settings.debug_view == "error":
        shares = {0.0: (0.3, 0.4, 1.0), 0.5: (0.2, 1.0, 0.2), 1.0: (1.0, 0.2, 0.2)}
        return [(f"off by\t{share * settings.lod_error:g} px", colour) for share, colour in shares.items()]
    return [(f"LOD{level}", level_colour(level - 1)) for level in range(1, 6)]


def tinted(
    draw_list: DrawList, tree: Quadtree, levels: TextureLevels, mode: str, settings: Settings
) -> DrawList:
    """Return the draw list coloured for a debug view. Coloured by tile, each tile is a draw call."""

    def whole(batch: Batch) -> Point:
        if mode == "material":
            return material_colour(batch.material.name)
        texture = batch.material.colour
        return level_colour(levels.loaded[texture] - 1) if mode == "texture" and texture else _PLAIN

    def of_tile(node: int, start: int, stop: int) -> Tinted:
        if mode == "texture":
            return Tinted(
                start, stop, level_colour(levels.pages[draw_list.page_table[node] % 2**PAGE_LEVEL_SHIFT] - 1)
            )
        tile = tree.tiles[node]
        if mode == "lod":
            red, green, blue = level_colour(max(tile.key.level, 0))
            shade = 1 - 0.18 * ((tile.key.column + tile.key.row) & 1)
            return Tinted(start, stop, (red * shade, green * shade, blue * shade))
        corner = tree.nodes["low"][node, :2] - draw_list.view.eye[:2]
        place = (*corner, *np.multiply(tree.land.cell, tile.key.stride))
        return Tinted(start, stop, _PLAIN, tile.heights, place, settings.lod_error)

    def tints(batch: Batch) -> tuple[Tinted, ...]:
        if mode == "material" or batch.material.shader not in ("ground", "water"):
            return (Tinted(batch.start, batch.stop, whole(batch)),)
        owners = batch.ranges.owners
        starts = (
            batch.start + np.flatnonzero(np.diff(owners[batch.start : batch.stop], prepend=-1))
        ).tolist()
        return tuple(map(of_tile, owners[starts].tolist(), starts, [*starts[1:], batch.stop]))

    return draw_list._replace(batches=[batch._replace(tints=tints(batch)) for batch in draw_list.batches])


def octree_lines(octree: Octree, eye: Floats) -> list[Floats32]:
    """Return the lines of its nodes, coloured by depth, and of the boxes in them, in grey."""
    boxes, depths = [(octree.low, octree.high, (0.45, 0.47, 0.5))], octree.nodes["depth"]
    for depth in np.unique(depths).tolist():
        nodes = octree.nodes[depths == depth]
        boxes.append((nodes["low"], nodes["high"], level_colour(depth)))
    return [
        _lines(np.where(_CORNERS, high[:, None], low[:, None]) - eye, colour) for low, high, colour in boxes
    ]


def frustum_lines(view: View, eye: Floats) -> Floats32:
    rays = np.column_stack([(2 * _CORNERS[:, :2] - 1) * view.half_extent, np.ones(8)]) @ view.axes
    return _lines((view.eye - eye + rays * _CORNERS[:, 2:] * view.far)[None], (1.0, 1.0, 1.0))


def _lines(corners: Floats, colour: Point) -> Floats32:
    """Return the edges of boxes, given their corners (n, 8, 3), as two rows of position and colour each."""
    ends = corners[:, _EDGES].reshape(-1, 3)
    return np.column_stack([ends, np.broadcast_to(colour, ends.shape)]).astype(np.float32)
