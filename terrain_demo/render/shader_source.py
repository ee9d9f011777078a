"""Assembles a shader's source from its file, its includes, and the constants that Python declares.

A number that both languages need is declared in Python, where it belongs, and listed here. Each shader that
mentions its name gets it as a `const`.
"""

import re
from functools import cache
from pathlib import Path

from terrain_demo.assets import flora
from terrain_demo.assets.materials import CLOSE_LAYERS, GROUND_LAYERS
from terrain_demo.effects import depth_mask, glows, ribbons
from terrain_demo.hud import distance_field
from terrain_demo.hud.font import ATLAS_SIDE
from terrain_demo.hud.legend import INDEX_EVERY
from terrain_demo.lod import ground_mesh, mesh, plant_mesh, quadtree, selection
from terrain_demo.render import frame_block
from terrain_demo.render.gl.target import WORLD_DEPTH
from terrain_demo.render.light import sky_block
from terrain_demo.render.shader_trimming import with_switches, without_comments, without_unused
from terrain_demo.render.switches import DUSK
from terrain_demo.shadows import cascades, clipmap, sweep
from terrain_demo.terrain import cover, heightfield, page_source, tiles, undergrowth, vegetation
from terrain_demo.visibility import mip_requests

_FILES = {file.name: file for file in Path(__file__).parent.rglob("*.glsl")}  # each name is used once
_INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)

# An int becomes a GLSL int, and a float a float.
CONSTANTS: dict[str, int | float] = {
    "ATLAS_SIDE": ATLAS_SIDE,
    "BILLOW_PERIOD": frame_block.BILLOW_PERIOD,
    "CASCADE_DEPTH": cascades.DEPTH,
    "CASCADE_MARGIN": cascades.MARGIN,
    "DUSK": DUSK,
    "EARTH_RADIUS": frame_block.EARTH_RADIUS,
    "FIELD_DEPTH": distance_field.FIELD_DEPTH,
    "FIELD_REACH": distance_field.FIELD_REACH,
    "FIRST_CASCADE": cascades.RADII[0],
    "INDEX_EVERY": float(INDEX_EVERY),
    "KEY_HIGH": sky_block.KEY_HIGH,
    "LAND_RADIUS": clipmap.RADIUS,
    "LAND_SIDE": float(sweep.SIDE),
    "NEARNESS": frame_block.NEARNESS,
    "ROOF_RADIUS": cascades.ROOF_RADIUS,
    "WORLD_DEPTH": WORLD_DEPTH,
    "CLOUD_PERIOD": mip_requests.CLOUD_PERIOD,
    "DRY_DEPTH": cover.DRY,
    "FIXED_POINT_STEPS": float(mesh.FIXED_POINT_STEPS),
    "LAYER_COUNT": len(GROUND_LAYERS),
    "LEAF_ALPHA": flora.LEAF_ALPHA,
    "MAX_COLOUR": flora.MAX_COLOUR,
    "MESH_RANGE_PER_METRE": plant_mesh.MESH_RANGE_PER_METRE,
    "MIN_MESH_RANGE": plant_mesh.MIN_MESH_RANGE,
    "SHARE_COUNT": len(GROUND_LAYERS + CLOSE_LAYERS),
    "MAX_DRAW_DISTANCE": vegetation.MAX_DRAW_DISTANCE,
    "MAX_PLANT_HEIGHT": vegetation.MAX_PLANT_HEIGHT,
    "MAX_PROBES": float(depth_mask.MAX_PROBES),
    "MAX_TILES": quadtree.MAX_TILES,
    "PAGE_LEVEL_SHIFT": selection.PAGE_LEVEL_SHIFT,
    "PAGE_BORDER": float(tiles.PAGE_BORDER),
    "PAGE_CELLS": float(heightfield.TILE_CELLS),
    "PAGE_PERIOD": page_source.PAGE_PERIOD,
    "PAINT_ALBEDO": page_source.PAINT_ALBEDO,
    "SMOOTH_GROUND": page_source.SMOOTH_GROUND,
    "PLANT_RANGE": tiles.PLANT_RANGE,
    "RIPPLE_PERIOD": mip_requests.RIPPLE_PERIOD,
    "VARIATION_PERIOD": mip_requests.VARIATION_PERIOD,
    **{f"AT_{name.upper()}": member for member, name in enumerate(sky_block.DAYLIGHT)},
    **{name.upper(): layer for layer, name in enumerate(GROUND_LAYERS + CLOSE_LAYERS)},
    **{name: getattr(ground_mesh, name) for name in ("NODE_BITS", "EAST_BIT", "NORTH_BIT", "HEM_SHIFT")},
    **{f"{name}_SHIFT": shift for name, (shift, _) in plant_mesh.PLANT_TAG.items()},
    **{f"{name}_BITS": bits for name, (_, bits) in plant_mesh.PLANT_TAG.items()},
    **{name: getattr(glows, name) for name in ("STAR", "DISC", "RING")},
    **{name: getattr(ribbons, name) for name in ("JOINED", "DOT", "LAST")},
    **{name: getattr(ribbons, name) for name in ("ROW_POINTS", "STROKE_SIDE", "WIDTH_STEPS")},
    **{name: getattr(undergrowth, name) for name in ("FIRST_CORN", "PLOUGHED", "FALLOW")},
    **{name: getattr(vegetation, name) for name in ("SPRUCE", "FIR", "BEECH", "BIRCH", "BUSH")},
}


@cache
def shader_source(name: str, switches: tuple[str, ...]) -> str:
    """Return the source of a shader, such as "ground.vert.glsl", trimmed to what these switches leave.

    A file with no `main` keeps all its functions.
    """
    source = with_switches(_with_constants(name), switches)
    return "#version 330 core\n" + (without_unused(source) if "void main()" in source else source)


@cache
def _with_constants(name: str) -> str:
    source = without_comments(_with_includes(name, set()))
    words = set(re.findall(r"\w+", source))
    used = {name: value for name, value in CONSTANTS.items() if name in words}
    return (
        "".join(f"const {type(value).__name__} {name} = {value};\n" for name, value in used.items()) + source
    )


def _with_includes(name: str, included: set[str]) -> str:
    """A file is included only where it is first named, so every file can name all that it needs."""
    if name in included:
        return ""
    included.add(name)
    if name in frame_block.DECLARATIONS:
        return frame_block.DECLARATIONS[name]
    return _INCLUDE.sub(
        lambda match: _with_includes(match[1], included), _FILES[name].read_text(encoding="utf-8")
    )
