"""The uniform block that all shaders share for a frame. Positions in it are relative to the eye.

It is declared here alone. A shader gets it with `#include "frame.glsl"`, which is generated from `_MEMBERS`.
"""

import struct
from collections.abc import Sequence

from terrain_demo.effects.daylight import Daylight
from terrain_demo.lod.mesh import FIXED_POINT_STEPS
from terrain_demo.terrain.heightfield import Land
from terrain_demo.visibility.draw_list import DrawList
from terrain_demo.visibility.mip_requests import CLOUD_PERIOD

_DETAIL_PERIOD = 16384.0  # metres; a multiple of every scale that surface.glsl and water.frag.glsl repeat at
_MOTION_PERIOD = 2000.0  # seconds in which ripples and clouds drift by whole copies of their textures
_NO_EDGE = 1e9
_EDGE_MIST = 0.025  # of a map's shorter side
_FOG_THICKNESS = 1.5  # optical depth at the far limit, at the height of the lowest land
_FOG_HEIGHT = 0.06  # of the far limit: how far up the fog thins by a factor of e

_LIGHT = dict.fromkeys(("sun", "sunlight", "skylight", "zenith", "horizon", "glow"), "vec3")  # as in Daylight
_VIEW = {
    "clip_matrix": "mat4",
    "view_right": "vec3",  # to the picture's right edge, at a depth of one metre
    "far": "float",
    "view_up": "vec3",  # and to its top edge
    "focal": "float",  # pixels that a metre covers at that depth
    "view_forward": "vec3",
    "page_range": "float",
    "cell": "vec2",
    "eye_fraction": "vec2",  # the eye is at eye_sample + eye_fraction, in cells
    "eye_sample": "uvec2",
    "eye_place": "uvec2",  # in fixed point
    "eye_in_detail": "vec3",
    "eye_height": "float",
    "eye_in_clouds": "vec2",
    "seconds": "float",
    "edge_mist": "float",  # metres of a map's rim
    "map_start": "vec2",  # in cells from the eye
    "map_end": "vec2",
    "skirt_slope": "float",
    "skirt_limit": "float",
    "fog_density": "float",
    "fog_falloff": "float",
}
_MEMBERS = _LIGHT | _VIEW
# For each GLSL type: its std140 alignment in bytes, and its code in the struct module.
_STD140 = {"float": (4, "f"), "vec2": (8, "2f"), "uvec2": (8, "2I"), "vec3": (16, "3f"), "mat4": (16, "16f")}


def _packer(members: dict[str, str]) -> struct.Struct:
    codes = "<"
    for alignment, code in (*map(_STD140.__getitem__, members.values()), (16, "")):
        codes += "x" * (-struct.calcsize(codes) % alignment) + code
    return struct.Struct(codes)


_LIGHT_PACKER, _VIEW_PACKER = _packer(_LIGHT), _packer(_VIEW)
LIGHT_BYTES, BLOCK_BYTES = _LIGHT_PACKER.size, _LIGHT_PACKER.size + _VIEW_PACKER.size
DECLARATION = (
    "layout(std140) uniform Frame {" + "".join(f" {kind} {name};" for name, kind in _MEMBERS.items()) + " };"
)


def light_bytes(light: Daylight) -> bytes:
    """Return the block's first part."""
    return _LIGHT_PACKER.pack(*[part for name in _LIGHT for part in getattr(light, name)])


def view_bytes(draw_list: DrawList, land: Land, seconds: float) -> bytes:
    """Return the rest of the block, which starts at LIGHT_BYTES."""
    view, (cell_x, cell_y) = draw_list.view, land.cell
    (x, y, z), (right, up, forward), (wide, high) = view.pose.position, view.axes.tolist(), view.half_extent
    column, row = x / cell_x, y / cell_y
    map_end, mist = (_NO_EDGE, _NO_EDGE), 0.0
    if land.samples:
        across, along = land.samples[0] - 1, land.samples[1] - 1
        map_end, mist = (across - column, along - row), _EDGE_MIST * min(across * cell_x, along * cell_y)
    values: dict[str, Sequence[float]] = {
        "clip_matrix": view.clip_matrix(draw_list.near).T.ravel().tolist(),
        "view_right": [each * wide for each in right],
        "far": [view.far],
        "view_up": [each * high for each in up],
        "focal": [view.focal],
        "view_forward": forward,
        "page_range": [draw_list.page_range],
        "cell": land.cell,
        "eye_fraction": (column % 1, row % 1),
        "eye_sample": (int(column // 1) % 2**32, int(row // 1) % 2**32),
        "eye_place": (round(x * FIXED_POINT_STEPS) % 2**32, round(y * FIXED_POINT_STEPS) % 2**32),
        "eye_in_detail": (x % _DETAIL_PERIOD, y % _DETAIL_PERIOD, z % _DETAIL_PERIOD),
        "eye_height": [z],
        "eye_in_clouds": (x % CLOUD_PERIOD, y % CLOUD_PERIOD),
        "seconds": [seconds % _MOTION_PERIOD],
        "edge_mist": [mist],
        "map_start": (-column, -row),
        "map_end": map_end,
        "skirt_slope": [draw_list.skirt_slope],
        "skirt_limit": [draw_list.skirt_limit],
        "fog_density": [_FOG_THICKNESS / view.far],
        "fog_falloff": [1 / (_FOG_HEIGHT * view.far)],
    }
    return _VIEW_PACKER.pack(*[part for name in _VIEW for part in values[name]])
