"""The uniform blocks that all shaders share for a frame. Positions in them are relative to the eye.

They are declared here alone. A shader gets them with `#include "frame.glsl"` and `#include "daylight.glsl"`,
which are generated. Python fills the first, and the GPU fills the second (`light/daylight.frag.glsl`).
"""

import math
import struct
from collections.abc import Sequence
from functools import lru_cache

from terrain_demo.base.geometry import Point, View
from terrain_demo.effects.effect_list import Effects
from terrain_demo.effects.night import LAMP_RANGE, MAX_LIGHTS, darkness
from terrain_demo.lod.mesh import FIXED_POINT_STEPS
from terrain_demo.quality import Quality
from terrain_demo.shadows.cascades import RADII
from terrain_demo.shadows.clipmap import MAX_LEVELS
from terrain_demo.shadows.sweep import SIDE
from terrain_demo.sky.conditions import Conditions
from terrain_demo.sky.weather import Weather
from terrain_demo.terrain.heightfield import Land
from terrain_demo.visibility.draw_list import DrawList
from terrain_demo.visibility.mip_requests import CLOUD_PERIOD
from terrain_demo.world.site import Site

BILLOW_PERIOD = 2048.0  # metres to one copy of the clouds' 3D noise
KEY_HIGH = 3000.0  # metres above the valley floors at which `key_high` is measured
NEARNESS = 100.0  # over a depth in metres; it keeps any depth within a half float's range
_DETAIL_PERIOD = 16384.0  # metres; a multiple of every scale that surface.glsl and water.frag.glsl repeat at
_MOTION_PERIOD = 2000.0  # seconds in which ripples and raindrops move by whole copies of themselves
_NO_EDGE = 1e9
_EDGE_MIST = 0.025  # of a map's shorter side
_USUAL_FAR = 45_000.0  # metres; a land that is seen further than this gets clearer air
_EARTH_RADIUS = 6360.0  # kilometres
_DOWNWIND = 0.94, 0.34
_DAY_SKY, _NIGHT_SKY = (0.73, 0.81, 0.89), (0.05, 0.07, 0.13)  # as displayed, with DRAW_SKY 0

# Each is a colour, already exposed.
DAYLIGHT = (
    "key_low",  # the sun's or the moon's light in the valleys, before any shadow
    "key_high",
    "sky_light",  # on level ground, in this weather
    "sky_tilt",  # what a wall gains by facing the sun's bearing
    "open_sky_light",  # above the clouds
    "land_light",  # all the light on level ground
    "haze_key",  # the two lights that the near air scatters
    "haze_ambient",
    "night_glow",  # of the air, from the moon and stars
    "exposure",  # the factor that all these have had
)
_SKY = {
    "sun": "vec3",  # unit vectors
    "moon_power": "float",  # 1 when it is full
    "moon": "vec3",
    "starlight": "float",  # 1 when the sky is dark enough for stars
    "key": "vec3",  # the sun, or else the moon
    "darkness": "float",  # 1 when lamps and windows are fully lit
    "pole": "vec3",
    "night_vision": "float",  # how far colours have faded
    "equinox": "vec3",
    "exposure_bias": "float",  # stops
    "plain_sky": "vec3",
    "floor_height": "float",  # of the valleys
    "sun_heading": "vec2",
    "wind": "vec2",  # metres a second
    "cloud_cover": "float",
    "overcast": "float",  # 1 when the clouds have closed into a deck
    "gloom": "float",
    "cloud_edge": "float",  # the value of the clouds' map at a cloud's edge
    "cloud_gain": "float",  # and the strength for each unit above that
    "cloud_base": "float",
    "cloud_top": "float",
    "murk": "float",  # extinction in a kilometre, beyond that of clear air
    "fog_density": "float",  # extinction in a metre
    "fog_top": "float",
    "fog_sharpness": "float",  # of that top, for each metre
    "rain": "float",
    "snow": "float",
    "roughness": "float",  # of water
}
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
    "wind_drift": "vec2",  # of rain and snow
    "map_start": "vec2",  # in cells from the eye
    "map_end": "vec2",
    "seconds": "float",
    "edge_mist": "float",  # metres of a map's rim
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
}
_SHADOWS = {
    "land_texel": "vec2",  # metres, in the clipmap's finest level
    "eye_in_land": "vec2",  # in those texels
    "land_levels": "vec2",  # the first and the last that are there
    "land_lag": "float",
    "shadow_squares": "float",
    "light_across": "vec3",  # the cascades' axes
    "light_up": "vec3",
    "light_away": "vec3",
    "cascades": f"vec4[{len(RADII) + 1}]",  # each one's centre, and whether anything is in it
}
_LAMPS = {
    "lamp_places": f"vec4[{MAX_LIGHTS}]",  # and one over the range
    "lamp_colours": f"vec4[{MAX_LIGHTS}]",
    "lamp_count": "float",
}
# For each GLSL type: its std140 alignment in bytes, its number of parts, and their code in the struct module.
_STD140 = {
    "float": (4, 1, "f"),
    "vec2": (8, 2, "f"),
    "uvec2": (8, 2, "I"),
    "vec3": (16, 3, "f"),
    "vec4": (16, 4, "f"),
    "mat4": (16, 16, "f"),
}


class _Part:
    """Some members of the block, which start on a multiple of 16 bytes and are packed together."""

    def __init__(self, members: dict[str, str]) -> None:
        self._names, codes = tuple(members), "<"
        for kind, _, length in (each.rstrip("]").partition("[") for each in members.values()):
            alignment, parts, code = _STD140[kind]
            codes += "x" * (-struct.calcsize(codes) % alignment) + f"{parts * int(length or 1)}{code}"
        padding = -struct.calcsize(codes) % 16
        self._packer = struct.Struct(codes + "x" * padding)
        self.blank = bytes(self._packer.size)
        self.declaration = "".join(f" {kind} {name};" for name, kind in members.items()) + "".join(
            f" float after_{self._names[0]}_{each};" for each in range(padding // 4)
        )

    def pack(self, **values: Sequence[float]) -> bytes:
        return self._packer.pack(*[part for name in self._names for part in values[name]])


_PARTS = _sky, _view, _shadows, _lamps = tuple(map(_Part, (_SKY, _VIEW, _SHADOWS, _LAMPS)))
BLOCK_BYTES = sum(len(part.blank) for part in _PARTS)
DECLARATIONS = {
    "frame.glsl": "layout(std140) uniform Frame {" + "".join(part.declaration for part in _PARTS) + " };",
    "daylight.glsl": "layout(std140) uniform Daylight {"
    + "".join(f" vec3 {name};" for name in DAYLIGHT)
    + " };",
}


def plain_sky(conditions: Conditions) -> Point:
    """Return the colour that stands for the sky with DRAW_SKY 0, as it is displayed."""
    dark = darkness(conditions)
    red, green, blue = [day + (night - day) * dark for day, night in zip(_DAY_SKY, _NIGHT_SKY, strict=True)]
    return red, green, blue


def cloud_layer(weather: Weather, site: Site) -> tuple[float, float]:
    """Return the heights of the clouds' base and top. In fair weather, only the highest peaks reach them."""
    fair = max(site.middling + 1500, site.floor + 0.8 * (site.peak - site.floor))
    base = fair - 0.45 * weather.gloom * (fair - site.middling)
    return base, base + 1100 + 300 * weather.gloom


def sky_height(view: View, site: Site) -> float:
    """Return the kilometres up that the sky is seen from. It moves in steps, so that its table is kept."""
    height = min(max(view.pose.position[2] - site.floor, 20.0), 70_000.0) / 1000
    return float(2 ** (round(48 * math.log2(height + 1)) / 48) - 1)


def sky_bytes(conditions: Conditions, site: Site) -> bytes:
    """Return the block's first part, which is all that the light depends on."""
    return _sky_bytes(conditions._replace(drift=0.0), site)


@lru_cache(1)
def _sky_bytes(conditions: Conditions, site: Site) -> bytes:
    (sun, moon, pole, equinox), weather = conditions.heavens, conditions.weather
    level, (base, top) = math.hypot(*sun[:2]) or 1.0, cloud_layer(weather, site)
    overcast = _ramp(weather.cloud, 0.55, 0.95)
    evening_haze = 0.014 * _ramp(sun[2], 0.35, 0.15) * _ramp(sun[2], -0.06, 0.02)  # for sun shafts to show in
    fog_depth = min(max(0.9 * (site.middling - site.floor), 30.0), 400.0)
    return _sky.pack(
        sun=sun,
        moon_power=[(math.dist(sun, moon) / 2) ** 4],
        moon=moon,
        starlight=[_ramp(-sun[2], 0.07, 0.2)],
        key=conditions.key_light,
        darkness=[darkness(conditions)],
        pole=pole,
        night_vision=[0.55 * _ramp(-sun[2], 0.05, 0.2)],
        equinox=equinox,
        exposure_bias=[conditions.exposure],
        plain_sky=plain_sky(conditions),
        floor_height=[site.floor],
        sun_heading=(sun[0] / level, sun[1] / level),
        wind=[0.5 * conditions.wind * each for each in _DOWNWIND],
        cloud_cover=[weather.cloud],
        overcast=[overcast],
        gloom=[weather.gloom],
        cloud_edge=[1 - weather.cloud - 1.5 * overcast],
        cloud_gain=[1 / (max(weather.cloud, 0.3) + 1.5 * overcast)],
        cloud_base=[base],
        cloud_top=[top],
        murk=[0.5 * weather.haze**2 + 0.06 * weather.haze + evening_haze],
        fog_density=[weather.fog**2 * min(1.6 / fog_depth, 0.012)],
        fog_top=[site.floor + fog_depth],
        fog_sharpness=[6 / fog_depth],
        rain=[weather.rain],
        snow=[weather.snow],
        roughness=[min(0.05 + 0.025 * conditions.wind + 0.2 * weather.rain, 0.8)],
    )


def view_bytes(draw_list: DrawList, effects: Effects, land: Land, site: Site, quality: Quality) -> bytes:
    """Return the rest of the block."""
    view, (cell_x, cell_y), drift = draw_list.view, land.cell, effects.conditions.drift
    (x, y, z), (right, up, forward), (wide, high) = view.pose.position, view.axes.tolist(), view.half_extent
    column, row, height = x / cell_x, y / cell_y, sky_height(view, site)
    map_end, mist = (_NO_EDGE, _NO_EDGE), 0.0
    if land.samples:
        across, along = land.samples[0] - 1, land.samples[1] - 1
        map_end, mist = (across - column, along - row), _EDGE_MIST * min(across * cell_x, along * cell_y)
    east, north = drift * _DOWNWIND[0], drift * _DOWNWIND[1]
    packed = _view.pack(
        clip_matrix=view.clip_matrix(draw_list.near).T.ravel().tolist(),
        view_right=[each * wide for each in right],
        far=[view.far],
        view_up=[each * high for each in up],
        focal=[view.focal],
        view_forward=forward,
        page_range=[draw_list.page_range],
        cell=land.cell,
        eye_fraction=(column % 1, row % 1),
        eye_sample=(int(column // 1) % 2**32, int(row // 1) % 2**32),
        eye_place=(round(x * FIXED_POINT_STEPS) % 2**32, round(y * FIXED_POINT_STEPS) % 2**32),
        eye_in_detail=(x % _DETAIL_PERIOD, y % _DETAIL_PERIOD, z % _DETAIL_PERIOD),
        eye_height=[z],
        eye_in_clouds=(
            (x - site.middle[0] - east) % CLOUD_PERIOD,
            (y - site.middle[1] - north) % CLOUD_PERIOD,
        ),
        wind_drift=(east / 2 % _DETAIL_PERIOD, north / 2 % _DETAIL_PERIOD),
        map_start=(-column, -row),
        map_end=map_end,
        seconds=[effects.seconds % _MOTION_PERIOD],
        edge_mist=[mist],
        skirt_slope=[draw_list.skirt_slope],
        skirt_limit=[draw_list.skirt_limit],
        near=[draw_list.near],
        horizon_dip=[math.sqrt(height * (2 * _EARTH_RADIUS + height)) / (_EARTH_RADIUS + height)],
        air_scale=[0.001 * min(_USUAL_FAR / land.view_distance, 1.0)],
        cloud_rise=[0.25 * drift % BILLOW_PERIOD],
        cloud_steps=[quality.cloud_steps],
        cloud_divisor=[quality.cloud_divisor],
        reflection_steps=[quality.reflection_steps],
        shadow_texels=[quality.shadow_texels],
    )
    return packed + _shadow_bytes(effects, view, land) + _lamp_bytes(effects, view)


def _shadow_bytes(effects: Effects, view: View, land: Land) -> bytes:
    if not (shadows := effects.shadows):
        return _shadows.blank
    (x, y, z), levels, period = view.pose.position, shadows.clipmap.levels, SIDE << MAX_LEVELS
    width, length = land.cell[0] * shadows.stride, land.cell[1] * shadows.stride
    across, up, away = shadows.cascades[0].axes.tolist() if shadows.cascades else [(0, 0, 0)] * 3
    centres = [0.0] * 4 * (len(RADII) + 1)
    for number, each in enumerate(shadows.cascades):
        centres[4 * number : 4 * number + 4] = (
            each.centre[0] - x,
            each.centre[1] - y,
            each.centre[2] - z,
            bool(each.batches),
        )
    return _shadows.pack(
        land_texel=(width, length),
        eye_in_land=(x / width % period, y / length % period),
        land_levels=(min(levels), max(levels)) if levels else (0, -1),
        land_lag=[shadows.lag],
        shadow_squares=[len(shadows.cascades)],
        light_across=across,
        light_up=up,
        light_away=away,
        cascades=centres,
    )


def _lamp_bytes(effects: Effects, view: View) -> bytes:
    if not effects.lights:
        return _lamps.blank
    places, colours, dark = [0.0] * 4 * MAX_LIGHTS, [0.0] * 4 * MAX_LIGHTS, darkness(effects.conditions)
    for number, lamp in enumerate(effects.lights):
        brightness = 5 * dark * lamp.brightness(effects.seconds) * 2**effects.conditions.exposure
        places[4 * number : 4 * number + 4] = *(lamp.at - view.eye).tolist(), 1 / (LAMP_RANGE * lamp.radius)
        colours[4 * number : 4 * number + 3] = [brightness * each**1.6 for each in lamp.colour]
    return _lamps.pack(lamp_places=places, lamp_colours=colours, lamp_count=[len(effects.lights)])


def _ramp(value: float, start: float, end: float) -> float:
    return min(max((value - start) / (end - start), 0.0), 1.0)
