"""The frame block's part for the sun, the moon and the weather, fitted to a land's heights."""

import math
from functools import lru_cache
from typing import NamedTuple

from terrain_demo.base.geometry import Point, View
from terrain_demo.effects.night import darkness
from terrain_demo.render.gl.std140 import BlockPart
from terrain_demo.sky.conditions import Conditions
from terrain_demo.world.site import Site

DOWNWIND = 0.94, 0.34
_DAY_SKY, _NIGHT_SKY = (0.73, 0.81, 0.89), (0.05, 0.07, 0.13)  # as displayed, with DRAW_SKY 0
KEY_HIGH = 3000.0  # metres above the valley floors at which `key_high` is measured
_MAX_CLOUDY_FAR = 300_000.0  # metres; over land that is seen further, clouds and fog would be specks
_GLARE_STOPS, _STEPS_A_STOP = 1.15, 48
_USUAL_FAR = 45_000.0  # metres; a land that is seen further than this gets clearer air


class Planet(NamedTuple):
    """What lies beyond the land."""

    is_sea: bool
    mist: float  # from 0 to 1: how much of it is hidden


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
SKY = BlockPart(
    {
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
)


def plain_sky(conditions: Conditions) -> Point:
    """Return the colour that stands for the sky with DRAW_SKY 0, as it is displayed."""
    dark = darkness(conditions)
    red, green, blue = [day + (night - day) * dark for day, night in zip(_DAY_SKY, _NIGHT_SKY, strict=True)]
    return red, green, blue


def cloud_layer(conditions: Conditions, site: Site) -> tuple[float, float]:
    """Return the heights of the clouds' base and top.

    They wrap a made world's highest peaks. A map is flown to be seen, so they stay above its tours.
    """
    relief, gloom = site.peak - site.floor, conditions.weather.gloom
    if conditions.cloud_base is not None:
        base = conditions.cloud_base
    elif site.width < math.inf:
        base = max(
            site.middling + 1500 - 500 * gloom, site.peak + min(0.9 * relief, 1700), conditions.cloud_floor
        )
    else:
        base = max(site.middling + 1500, site.floor + 0.8 * relief) - 400 * gloom
    return base, base + 1100 + 300 * gloom


def planet_beyond(site: Site, has_sea: bool, far: float) -> Planet:
    """Return what lies beyond the land. Round a small map or a short view, a bare plain would look dull."""
    return Planet(has_sea, _ramp(-min(far, math.inf if has_sea else site.width), -25_000, -5000))


def air_scale(site: Site) -> float:
    """Return the kilometres of air in a metre. A continent's air is thinned, or none of it would be seen."""
    return 0.001 * min(_USUAL_FAR / site.view_distance, 1.0)


def sky_height(view: View, site: Site) -> float:
    """Return the kilometres up that the sky is seen from. It moves in steps, so that its table is kept."""
    height = min(max((view.pose.position[2] - site.floor) * air_scale(site), 0.02), 70.0)
    return float(2 ** (round(48 * math.log2(height + 1)) / 48) - 1)


def sky_bytes(conditions: Conditions, site: Site, view: View) -> bytes:
    """Return the block's first part, which is all that the light depends on.

    Facing a low sun or its afterglow, the exposure closes as a camera's would, so the sky keeps its colours.
    """
    sun = conditions.heavens.sun
    is_low = (
        _ramp(sun[2], 0.36, 0.12) * _ramp(sun[2], -0.24, -0.13) * _ramp(conditions.weather.cloud, 0.95, 0.55)
    )
    stops = is_low and round(
        _STEPS_A_STOP * _GLARE_STOPS * is_low * _ramp(view.to_view_space(sun)[2], 0.0, 0.95) ** 2
    )
    return _sky_bytes(
        conditions._replace(drift=0.0, exposure=conditions.exposure - stops / _STEPS_A_STOP), site
    )


@lru_cache(1)
def _sky_bytes(conditions: Conditions, site: Site) -> bytes:
    (sun, moon, pole, equinox), weather = conditions.heavens, conditions.weather
    level, (base, top) = math.hypot(*sun[:2]) or 1.0, cloud_layer(conditions, site)
    overcast = _ramp(weather.cloud, 0.55, 0.95)
    evening_haze = 0.015 * _ramp(sun[2], 0.35, 0.15) * _ramp(sun[2], -0.06, 0.02)  # for sun shafts to show in
    cover, fog = (weather.cloud, weather.fog) if site.view_distance < _MAX_CLOUDY_FAR else (overcast, 0.0)
    fog_depth = min(max(0.9 * (site.middling - site.floor), 30.0), 700.0)
    return SKY.pack(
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
        wind=[0.5 * conditions.wind * each for each in DOWNWIND],
        cloud_cover=[cover],
        overcast=[overcast],
        gloom=[weather.gloom],
        cloud_edge=[1 - cover - 1.5 * overcast],
        cloud_gain=[1 / (max(weather.cloud, 0.3) + 1.5 * overcast)],
        cloud_base=[base],
        cloud_top=[top],
        murk=[0.5 * weather.haze**2 + 0.06 * weather.haze + evening_haze],
        fog_density=[fog**2 * min(1.6 / fog_depth, 0.012)],
        fog_top=[site.floor + fog_depth],
        fog_sharpness=[6 / fog_depth],
        rain=[weather.rain],
        snow=[weather.snow],
        roughness=[min(0.05 + 0.025 * conditions.wind + 0.2 * weather.rain, 0.8)],
    )


def _ramp(value: float, start: float, end: float) -> float:
    return min(max((value - start) / (end - start), 0.0), 1.0)
