"""Views of how it works: surfaces coloured by what was chosen for them, and the octree's boxes."""

import colorsys
import zlib
from dataclasses import replace

import numpy as np

from terrain_demo.assets.textures.cache import TextureCache
from terrain_demo.base.geometry import Floats, Floats32, Ints, Point, View
from terrain_demo.scene import Scene
from terrain_demo.settings import Settings
from terrain_demo.visibility.draw_list import Batch, DrawList, Tinted
from terrain_demo.visibility.octree import Octree

_PLAIN = (0.7, 0.7, 0.7)
_CORNERS = (np.arange(8)[:, None] >> np.arange(3)) & 1
_EDGES = [(corner, corner | axis) for corner in range(8) for axis in (1, 2, 4) if not corner & axis]


def level_colour(level: int) -> Point:
    """Red at 0, then round the rainbow in steps that are easy to tell apart."""
    return colorsys.hsv_to_rgb(level * 0.14 % 1, 0.8, 1.0)


def material_colour(name: str) -> Point:
    named = {"ground": 0.1, "plants": 0.33, "water": 0.6}
    return colorsys.hsv_to_rgb(named.get(name, zlib.crc32(name.encode()) * 0.618034 % 1), 0.75, 1.0)


def legend(draw_list: DrawList, scene: Scene, settings: Settings) -> list[tuple[str, Point]]:
    if settings.debug_view == "lod":
        levels = np.unique(np.maximum(scene.tree.level[scene.drawn.rows], 0)).tolist()
        return [
            (f"level {each}\t{max(scene.tree.land.cell) * 2**each:,.4g} m", level_colour(each))
            for each in levels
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


def tinted(draw_list: DrawList, scene: Scene, cache: TextureCache, settings: Settings) -> DrawList:
    """By tile, the ground takes a draw call for each."""
    mode, tree = settings.debug_view, scene.tree

    def whole(batch: Batch) -> Point:
        if mode == "material":
            return material_colour(batch.material.name)
        texture = batch.material.colour
        return level_colour(cache.entries[texture].level - 1) if mode == "texture" and texture else _PLAIN

    def of_tile(row: int, owner: int, runs: Ints) -> Tinted:
        if mode == "texture":
            return Tinted(runs, level_colour(scene.page_textures.painted_level(owner) - 1))
        tile = tree.tiles[row]
        if mode == "lod":
            red, green, blue = level_colour(max(tile.key.level, 0))
            shade = 1 - 0.18 * ((tile.key.column + tile.key.row) & 1)
            return Tinted(runs, (red * shade, green * shade, blue * shade))
        place = (*(tree.low[row, :2] - draw_list.view.eye[:2]), *np.multiply(tree.land.cell, tile.key.stride))
        return Tinted(runs, _PLAIN, tile.heights, place, settings.lod_error)

    def tints(batch: Batch) -> tuple[Tinted, ...]:
        shader, (rows, owners, meshes) = batch.material.shader, scene.drawn
        if mode == "material" or shader not in ("ground", "water"):
            return (Tinted(batch.runs, whole(batch)),)
        tiles = [index for index, mesh in enumerate(meshes) if shader == "ground" or mesh.wet]
        return tuple(
            of_tile(rows[tiles[mesh]], owners[tiles[mesh]], batch.runs[:, batch.runs[3] == mesh])
            for mesh in np.unique(batch.runs[3]).tolist()
        )

    return replace(draw_list, batches=[replace(batch, tints=tints(batch)) for batch in draw_list.batches])


def octree_lines(octree: Octree, eye: Floats) -> list[Floats32]:
    """Its nodes coloured by depth, and the boxes of the tiles and props in them in grey."""
    boxes = [(*octree.boxes, (0.45, 0.47, 0.5))]
    boxes += [(level.low, level.high, level_colour(depth)) for depth, level in enumerate(octree.levels)]
    return [
        _lines(np.where(_CORNERS, high[:, None], low[:, None]) - eye, colour) for low, high, colour in boxes
    ]


def frustum_lines(view: View, eye: Floats) -> Floats32:
    rays = np.column_stack([(2 * _CORNERS[:, :2] - 1) * view.half_extent, np.ones(8)]) @ view.axes
    return _lines((view.eye - eye + rays * _CORNERS[:, 2:] * view.far)[None], (1.0, 1.0, 1.0))


def _lines(corners: Floats, colour: Point) -> Floats32:
    """From the eight corners of each box, rows of an offset from the eye and a colour: two rows a line."""
    ends = corners[:, _EDGES].reshape(-1, 3)
    return np.column_stack([ends, np.broadcast_to(colour, ends.shape)]).astype(np.float32)
