"""The names that shaders are compiled with. A software renderer pays even for a branch that is not taken."""

from functools import lru_cache
from typing import NamedTuple

from terrain_demo.render.gl.device import Switches
from terrain_demo.render.scene_data import SceneData
from terrain_demo.sky.conditions import Conditions

NEEDING_LIGHT = frozenset(("LIT", "FOG", "SKY"))
DUSK = 0.12  # the sine of the sun's elevation, below which the moon, the stars and lamps may show


class Style(NamedTuple):
    """The settings that pick shader variants, and that need no new scene."""

    fog: bool
    draw_sky: bool
    wireframe: bool
    debug_view: str


def is_night_or_weather(conditions: Conditions) -> bool:
    """Return whether a frame needs the code for stars, lamps, rain, snow and fog."""
    weather = conditions.weather
    return conditions.heavens.sun[2] < DUSK or bool(weather.rain or weather.snow or weather.fog)


def scene_switches(data: SceneData, is_lit: bool, is_textured: bool) -> Switches:
    """Return the names that hold for as long as a scene lasts."""
    return _those_on(
        SIMPLE=data.quality.is_simple,
        BOUNDED=data.land.samples is not None,
        DRAPED=data.land.is_draped or data.cartography.scale is not None,
        COLOUR_SCALE=data.cartography.scale is not None and is_textured,
        CONTOURS=data.cartography.interval > 0,
        LIT=is_lit,
        FINE_SHADOWS=data.quality.blends_shadows,
        PLANTS=data.has_plants,
        LAMPS=data.has_lamps,
        TEXTURED=is_textured,
        SHADOWS=data.shadow_squares is not None,
        CASCADES=bool(data.shadow_squares),
        ANISOTROPIC=data.quality.anisotropy > 1,
        MULTISAMPLED=data.quality.samples > 0,
    )


@lru_cache(8)
def switches_for(scene: Switches, style: Style, night_or_weather: bool) -> Switches:
    """Return all the names that the world's shaders are compiled with, given those of the scene."""
    is_plain = style.wireframe or style.debug_view != "none" or not style.draw_sky
    return scene | _those_on(
        HDR=not (is_plain or "SIMPLE" in scene),
        NIGHT_OR_WEATHER=night_or_weather and ("LIT" in scene or style.draw_sky),
        FOG=style.fog,
        SKY=style.draw_sky,
        WIREFRAME=style.wireframe,
        TINTED=style.debug_view != "none",
        PIXEL_ERROR=style.debug_view == "error",
    )


def _those_on(**switches: bool) -> Switches:
    return frozenset(name for name, is_on in switches.items() if is_on)
