"""The uniform blocks that all shaders share for a frame. Positions in them are relative to the eye.

They are declared in Python alone. A shader gets them with `#include "frame.glsl"` and `#include
"daylight.glsl"`, which are generated. Python fills the first, and the GPU fills the second
(`light/daylight.frag.glsl`).
"""

import math

from terrain_demo.effects.effect_list import Effects
from terrain_demo.lod.mesh import fixed_place
from terrain_demo.quality import Quality
from terrain_demo.render.gl.std140 import BlockPart
from terrain_demo.render.light.shadow_block import LAMPS, SHADOWS, lamp_bytes, shadow_bytes
from terrain_demo.render.light.sky_block import DAYLIGHT, DOWNWIND, SKY, air_scale, sky_height
from terrain_demo.terrain.heightfield import Land
from terrain_demo.visibility.draw_list import DrawList
from terrain_demo.visibility.mip_requests import CLOUD_PERIOD
from terrain_demo.world.site import Site

BILLOW_PERIOD = 2048.0  # metres to one copy of the clouds' 3D noise
NEARNESS = 100.0  # over a depth in metres, so that 1 is a hundred metres away
_DETAIL_PERIOD = 16384.0  # metres; a multiple of every scale that surface.glsl and water.frag.glsl repeat at
_MOTION_PERIOD = 2000.0  # seconds in which ripples, raindrops and plants move by whole copies of themselves
_NO_EDGE = 1e9
_EDGE_MIST = 0.025  # of a map's shorter side
EARTH_RADIUS = 6360.0  # kilometres


_VIEW = BlockPart(
    {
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
        "lod_eye": "vec3",  # these two are as in DrawList
        "mesh_range": "float",
        "eye_in_clouds": "vec2",
        "wind_drift": "vec2",  # of rain and snow
        "map_start": "vec2",  # in cells from the eye
        "map_end": "vec2",
        "seconds": "float",
        "edge_mist": "float",  # metres of a map's rim
        "snow_height": "float",  # of the snow line, above the eye
        "skirt_slope": "float",
        "skirt_limit": "float",
        "near": "float",
        "horizon_dip": "float",  # its sine
        "air_scale": "float",  # kilometres of air in a metre
        "cloud_rise": "float",  # metres that the billows have risen through the clouds
        "cloud_steps": "float",  # these four are as in Quality
        "cloud_divisor": "float",
        "reflection_steps": "float",
        "shadow_texels": "float",
        "contour_interval": "float",  # metres as drawn
    }
)
_PARTS = SKY, _VIEW, SHADOWS, LAMPS
BLOCK_BYTES = sum(len(part.blank) for part in _PARTS)
DECLARATIONS = {
    "frame.glsl": "layout(std140) uniform Frame {" + "".join(part.declaration for part in _PARTS) + " };",
    "daylight.glsl": "layout(std140) uniform Daylight {"
    + "".join(f" vec3 {name};" for name in DAYLIGHT)
    + " };",
}


def view_bytes(
    draw_list: DrawList, effects: Effects, land: Land, site: Site, quality: Quality, contour_interval: float
) -> bytes:
    """Return the rest of the block, after the sky's part."""
    view, (cell_x, cell_y), drift = draw_list.view, land.cell, effects.conditions.drift
    (x, y, z), (right, up, forward), (wide, high) = view.pose.position, view.basis, view.half_extent
    column, row, height = x / cell_x, y / cell_y, sky_height(view, site)
    map_end, mist = (_NO_EDGE, _NO_EDGE), 0.0
    if land.samples:
        across, along = land.samples[0] - 1, land.samples[1] - 1
        map_end, mist = (across - column, along - row), _EDGE_MIST * min(across * cell_x, along * cell_y)
    east, north = drift * DOWNWIND[0], drift * DOWNWIND[1]
    lod_x, lod_y, lod_z = draw_list.lod_eye
    packed = _VIEW.pack(
        clip_matrix=view.clip_matrix(draw_list.near),
        view_right=(wide * right[0], wide * right[1], wide * right[2]),
        far=[view.far],
        view_up=(high * up[0], high * up[1], high * up[2]),
        focal=[view.focal],
        view_forward=forward,
        page_range=[draw_list.page_range],
        cell=land.cell,
        eye_fraction=(column % 1, row % 1),
        eye_sample=(int(column // 1) % 2**32, int(row // 1) % 2**32),
        eye_place=fixed_place(x, y),
        eye_in_detail=(x % _DETAIL_PERIOD, y % _DETAIL_PERIOD, z % _DETAIL_PERIOD),
        eye_height=[z],
        lod_eye=(lod_x - x, lod_y - y, lod_z - z),
        mesh_range=[draw_list.mesh_range],
        eye_in_clouds=(
            (x - site.middle[0] - east) % CLOUD_PERIOD,
            (y - site.middle[1] - north) % CLOUD_PERIOD,
        ),
        wind_drift=(east / 2 % _DETAIL_PERIOD, north / 2 % _DETAIL_PERIOD),
        map_start=(-column, -row),
        map_end=map_end,
        seconds=[effects.seconds % _MOTION_PERIOD],
        edge_mist=[mist],
        snow_height=[land.climate.snow_line - z],
        skirt_slope=[draw_list.skirt_slope],
        skirt_limit=[draw_list.skirt_limit],
        near=[draw_list.near],
        horizon_dip=[math.sqrt(height * (2 * EARTH_RADIUS + height)) / (EARTH_RADIUS + height)],
        air_scale=[air_scale(site)],
        cloud_rise=[0.25 * drift % BILLOW_PERIOD],
        cloud_steps=[quality.cloud_steps],
        cloud_divisor=[quality.cloud_divisor],
        reflection_steps=[quality.reflection_steps],
        shadow_texels=[quality.shadow_texels],
        contour_interval=[contour_interval],
    )
    return packed + shadow_bytes(effects, view, land) + lamp_bytes(effects, view)
